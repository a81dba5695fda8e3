"""Follows lines of text from frame to frame. `io.sources` decodes and samples the frames."""
