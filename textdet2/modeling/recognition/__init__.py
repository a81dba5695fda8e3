"""The networks that straighten and read one word."""
