"""The `textdet2` command: one module for each subcommand."""
