"""The materials and settings that every kind of sample shares."""

from dataclasses import dataclass

from textdet2.data.synth.grounds import Grounds
from textdet2.data.synth.scribe import Scribe


@dataclass
class Studio:
    """See `Synthesizer` for the settings."""

    scribe: Scribe
    grounds: Grounds
    word_height: tuple[float, float]
    word_count: tuple[int, int]
    curved: float
    phrases: float
