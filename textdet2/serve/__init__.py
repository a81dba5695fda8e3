"""A `Reader` behind HTTP. It needs the `serve` extra, except for `limits`."""
