"""`Reader`, the runtimes behind it, export and drawing."""
