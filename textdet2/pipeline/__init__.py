"""Everything before, between and after the networks. Every runtime shares it."""
