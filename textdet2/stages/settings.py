"""What a model fixes about inference, and what each caller may choose."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, fields, replace
from typing import TYPE_CHECKING, Any, Literal, get_args

from textdet2.errors import InputError
from textdet2.ops.grouping import GroupingRule
from textdet2.text.charset import Charset

if TYPE_CHECKING:
    from textdet2.text.lexicon import Lexicon

MIN_SIZE, MAX_SIZE = 32, 16_384
MODEL_SETTINGS = {
    "MODEL.BIREG.STRIDE": "stride",
    "MODEL.RECTIFIER.NUM_POINTS": "num_points",
    "MODEL.BOUNDARY.LONG_SIDE": "long_side",
}
# What only BiReg's maps and the recognizers of crops have a use for.
BIREG_SETTINGS = (
    *(
        "region_threshold",
        "kernel_threshold",
        "reach",
        "cone",
        "min_cells",
        "expression",
        "outline",
    ),
    *("end_margin", "link_gap", "columns_per_height"),
)

Expression = Literal["bireg", "msr"]
OutlineMethod = Literal["closing", "alpha", "rectangle"]


@dataclass(frozen=True)
class Settings:
    """The `INFERENCE` keys of a config, in lower case, with their defaults."""

    # The short side at which to search for text. Zero chooses it from the image and its text.
    size: int = 0
    # These three follow from the model: the pixels of the detector's input for each cell of its
    # maps, the boundary points on each side of a word, and MODEL.BOUNDARY.LONG_SIDE.
    stride: int = 2
    num_points: int = 7
    long_side: int = 0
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
    outline: OutlineMethod = "closing"
    # The least `score` of a word that is only detected.
    score_threshold: float = 0.76
    # The least `score` and `text_score` of a word that is read too.
    spot_threshold: float = 0.72
    text_threshold: float = 0.7
    # Below 1, a cap on those two for a mostly plain image, which has few things that look like text
    # and are not.
    print_threshold: float = 1.0
    # How far past each end of a line the recognizer is shown, in its heights, for the marks and
    # letters that the outlines lack. This and the next two are what it was trained with.
    end_margin: float = 0.0
    # Words this near, in their heights, are read together as a line. At 0 each is read alone.
    link_gap: float = 0.0
    # The width of the recognizer's crop, 32 high, for each height of the text's length.
    columns_per_height: float = 25.0
    # How much a word's frequency, mostly in English, counts where the recognizer is in doubt.
    spelling_weight: float = 0.5
    # Cut an outline in which the recognizer sees spaces. Not for a detector of whole lines.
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
            "link_gap": 0 <= self.link_gap <= 10,
            "columns_per_height": 4 <= self.columns_per_height <= 128,
            "expression": self.expression in get_args(Expression),
            "outline": self.outline in get_args(OutlineMethod),
        }
        for name in (name for name, holds in checks.items() if not holds):
            raise InputError(f"INFERENCE.{name.upper()} cannot be {getattr(self, name)!r}")

    @classmethod
    def from_config(cls, keys: Mapping[str, Any]) -> "Settings":
        """The settings among the dotted config keys that a model file stores."""
        names = {f"INFERENCE.{field.name.upper()}": field.name for field in fields(cls)}
        names |= MODEL_SETTINGS
        return cls(**{name: keys[key] for key, name in names.items() if key in keys})

    def for_charset(self, charset: Charset) -> "Settings":
        """A recognizer that cannot write a space reads each word alone."""
        return self if " " in charset.characters else replace(self, link_gap=0.0)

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
        lexicon: a doubtful reading becomes the entry that it could be.
        upright: text is never read upside down, nor a page as turned.
    """

    size: int | None = None
    allow: str | None = None
    lexicon: "Lexicon | None" = None
    upright: bool = False

    def __post_init__(self) -> None:
        if self.size is not None and not MIN_SIZE <= self.size <= MAX_SIZE:
            raise InputError(f"size must be from {MIN_SIZE} to {MAX_SIZE} pixels, not {self.size}")
        if not isinstance(self.allow, str | None):
            raise InputError(f"allow must be a string of characters, not {self.allow!r}")
