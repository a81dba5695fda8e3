"""Charsets, lexicons and reading order."""
