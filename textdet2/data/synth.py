"""The manual's name for the generator behind the `synthetic_*` datasets. It needs no torch."""

from textdet2.synth import Synthesizer

__all__ = ["Synthesizer"]
