"""The materials and settings that every kind of sample shares."""

from dataclasses import dataclass

from textdet2.synth.backgrounds import Backgrounds
from textdet2.synth.text_sampler import TextSampler


@dataclass
class Resources:
    """See `Synthesizer` for the settings."""

    sampler: TextSampler
    backgrounds: Backgrounds
    word_height: tuple[float, float]
    word_count: tuple[int, int]
    curved: float
    blanks: float
