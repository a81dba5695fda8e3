"""Synthetic training data: scenes, documents and single words. It needs no torch."""

from textdet2.synth.synthesizer import KINDS, Synthesizer

__all__ = ["KINDS", "Synthesizer"]
