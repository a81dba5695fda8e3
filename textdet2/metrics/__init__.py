"""The evaluation protocols of the text detection and spotting benchmarks."""

from textdet2.metrics.pairing import pair_pages
from textdet2.metrics.protocols import PROTOCOLS, Scorer, evaluate
from textdet2.metrics.tally import Tally

__all__ = ["PROTOCOLS", "Scorer", "Tally", "evaluate", "pair_pages"]
