"""What a model fixes about inference, and what each caller may choose."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, fields
from typing import TYPE_CHECKING, Any, Literal, get_args

from textdet2.errors import InputError
from textdet2.ops.grouping import GroupingRule

if TYPE_CHECKING:
    from textdet2.text.lexicon import Lexicon

MIN_SIZE, MAX_SIZE = 32, 16_384

Expression = Literal["bireg", "msr"]
Outline = Literal["closing", "alpha", "rectangle"]


@dataclass(frozen=True)
class Settings:
    """The `INFERENCE` keys of a config, in lower case, with their defaults."""

    # The short side at which to search for text. Zero chooses it from the image and its text.
    size: int = 0
    # Pixels of the detector's input for each cell of its maps; it follows from the model.
    stride: int = 2
    # Cells are text, and kernel, above these probabilities.
    region_threshold: float = 0.5
    kernel_threshold: float = 0.5
    # Equation 4's gamma, in cells, and the half-angle of its cone, in degrees.
    reach: float = 3.0
    cone: float = 25.0
    # Kernels of fewer cells are noise.
    min_cells: int = 6
    # Whose offsets draw the outline: the border's, or, as in MSR, the kernel's.
    expression: Expression = "bireg"
    # How points become an outline. "alpha" is the paper's; "rectangle" suits ICDAR2015 and TD500.
    outline: Outline = "closing"
    # The least `score` of a word that is only detected.
    score_threshold: float = 0.76
    # The least `score` and `text_score` of a word that is read too.
    spot_threshold: float = 0.72
    text_threshold: float = 0.7
    # How far past each end of a word the reader is shown, in word heights, lest the outline have
    # cut a letter. It must have been trained so, to pass over the neighbours that then show.
    end_margin: float = 0.0
    # How much a word's frequency, mostly in English, counts where the CTC reader is in doubt.
    spelling_weight: float = 0.5
    # Join neighbours between which the reader sees no space. It must have been trained on spaces.
    join_words: bool = True
    # Cut an outline in which the reader sees spaces. Not for a detector of whole lines.
    split_words: bool = False

    def __post_init__(self) -> None:
        checks = {
            "size": self.size == 0 or MIN_SIZE <= self.size <= MAX_SIZE,
            "region_threshold": 0 < self.region_threshold < 1,
            "kernel_threshold": 0 < self.kernel_threshold < 1,
            "reach": 0 <= self.reach <= 1000,
            "cone": 0 <= self.cone <= 90,
            "min_cells": self.min_cells >= 1,
            "end_margin": 0 <= self.end_margin <= 1,
            "expression": self.expression in get_args(Expression),
            "outline": self.outline in get_args(Outline),
        }
        for name in (name for name, holds in checks.items() if not holds):
            raise InputError(f"INFERENCE.{name.upper()} cannot be {getattr(self, name)!r}")

    @classmethod
    def from_config(cls, keys: Mapping[str, Any]) -> "Settings":
        """The settings among the dotted config keys that a model file stores."""
        names = {f"INFERENCE.{field.name.upper()}": field.name for field in fields(cls)}
        names["MODEL.BIREG.STRIDE"] = "stride"
        return cls(**{name: keys[key] for key, name in names.items() if key in keys})

    @property
    def grouping_rule(self) -> GroupingRule:
        region, kernel = (
            math.log(p / (1 - p)) for p in (self.region_threshold, self.kernel_threshold)
        )
        return GroupingRule(region, kernel, self.reach, math.cos(math.radians(self.cone)))


@dataclass(frozen=True)
class Options:
    """A caller's choices.

    Attributes:
        size: the short side at which to search for text, in place of the model's own choice.
        allow: the only characters that may be read.
        lexicon: readings near one of its entries become that entry.
    """

    size: int | None = None
    allow: str | None = None
    lexicon: "Lexicon | None" = None

    def __post_init__(self) -> None:
        if self.size is not None and not MIN_SIZE <= self.size <= MAX_SIZE:
            raise InputError(f"size must be from {MIN_SIZE} to {MAX_SIZE} pixels, not {self.size}")
