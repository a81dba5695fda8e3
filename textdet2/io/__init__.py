"""Images, labels and results on disk."""
