"""Fine-tuning on a user's labels: the choices that a config file would otherwise hold."""

import logging
import os
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from detectron2.config import CfgNode

from textdet2.config import get_config
from textdet2.data.batches import size_keys
from textdet2.data.catalog import register_pages
from textdet2.document import Page
from textdet2.errors import InputError
from textdet2.io.formats import Labels
from textdet2.io.formats.crops import is_crop
from textdet2.model_zoo import DEFAULT_MODEL
from textdet2.modeling.weights import build_charset
from textdet2.synth import Synthesizer
from textdet2.synth.vocabulary import ENGLISH
from textdet2.text.charset import Charset

TRAIN, VALIDATION = "training_images", "held_out_images"
CONFIG = "config.yaml"
PARTS = {"detector": "IMS_PER_BATCH", "reader": "WORDS_PER_BATCH", "rectifier": "BOXES_PER_BATCH"}

_HELD_OUT_SHARE = 0.1
_MAX_HELD_OUT_WORDS = 2000
_MAX_HELD_OUT_PAGES = 100
_FEW_PHRASES = 0.05

_RECIPE: dict[str, Any] = {
    "MODEL.PARTIAL_LOAD": True,
    "INPUT.AUG.SCALE_BY": "text",
    "INPUT.AUG.TEXT_HEIGHT": (12, 56),
    "INPUT.AUG.MIN_VISIBLE": 0.3,
    "INPUT.WORD.END_JITTER": (0.08, 0.15),
    "DATASETS.TRAIN": (TRAIN,),
    "DATASETS.TEST": (VALIDATION,),
    "DATASETS.SYNTH.REUSE": 4,
    "LOSS.BIREG.KERNEL_WEIGHT": 1.0,
    "LOSS.BIREG.ORIENTATION_WEIGHT": 0.2,
    "LOSS.BIREG.BCE_WEIGHT": 1.0,
    "LOSS.BIREG.BATCH_OHEM": True,
    "LOSS.BIREG.REFERENCE_SIZE": 30.0,
    "SOLVER.OPTIMIZER": "Muon",
    "SOLVER.BASE_LR": 2e-4,
    "SOLVER.BETAS": (0.9, 0.99),
    "SOLVER.WEIGHT_DECAY": 0.01,
    "SOLVER.MAX_GRAD_NORM": 3.0,
    "SOLVER.WARMUP_ITERS": 20,
    "SOLVER.LR_SCHEDULER_NAME": "WarmupPolyLR",
    "SOLVER.POLY_LR_POWER": 1.0,
    "SOLVER.HOLD": 0.2,
    "SOLVER.END_FACTOR": 0.01,
    "SOLVER.EMA_DECAY": 0.99,
    "SOLVER.LOG_PERIOD": 5,
    "TEST.EVAL_PERIOD": 2000,
    "TEST.TEXT.CASE_SENSITIVE": True,
}
_ON_CPU = {
    "INPUT.AUG.SIZE": (256, 256),
    "SOLVER.IMS_PER_BATCH": 2,
    "SOLVER.WORDS_PER_BATCH": 48,
    "SOLVER.BOXES_PER_BATCH": 24,
    "INPUT.WORD.GROUPS": (0.4, 0.4, 0.2),
    "SOLVER.CHECKPOINT_PERIOD": 100,
}
_ON_GPU = {
    "INPUT.AUG.SIZE": (512, 512),
    "SOLVER.IMS_PER_BATCH": 8,
    "SOLVER.WORDS_PER_BATCH": 256,
    "SOLVER.BOXES_PER_BATCH": 128,
    "SOLVER.CHECKPOINT_PERIOD": 500,
}

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class FineTuning:
    """What to fine-tune, and for how long.

    Args:
        parts: keys of `PARTS`. By default, all that the model has and the labels can teach.
        iterations: if positive, this and not `minutes` ends the run.
        synthetic: the share of word crops that are rendered, half of them with the labels' own
            words and half in English, so that the reader does not forget what it knew.
        overrides: alternating config keys and values, applied last.
    """

    model: str = DEFAULT_MODEL
    parts: Sequence[str] = ()
    minutes: float = 15.0
    iterations: int = 0
    synthetic: float = 0.3
    fonts: Sequence[str | Path] = ()
    device: str | None = None
    overrides: Sequence[Any] = ()

    def configure(self, labels: Labels, validation: Labels | None, folder: Path) -> CfgNode:
        """Register the datasets and return the config of a run that works in `folder`."""
        device = ["MODEL.DEVICE", self.device] if self.device else []
        cfg = get_config(self.model, [*device, *self.overrides])
        pages, held = _register(labels, validation)
        crops = labels.crops
        texts = [w.text for page in pages for w in page.words if w.text and not w.ignore]
        parts = self._choose_parts(cfg, crops, transcribed=bool(texts))
        keys = _RECIPE | _for_device(cfg.MODEL.DEVICE) | _for_parts(cfg, parts, texts)
        keys |= {"SOLVER.MAX_ITER": self.iterations} if self.iterations else {}
        keys |= {"SOLVER.MAX_MINUTES": 0.0 if self.iterations else float(self.minutes)}
        cfg.merge_from_list([item for pair in keys.items() for item in pair])
        cfg.OUTPUT_DIR, cfg.SEED = str(folder), 0
        folder.mkdir(parents=True, exist_ok=True)
        (folder / CONFIG).touch()  # Marks the folder as a run's, whatever fails next.
        if "reader" in parts:
            charset = build_charset(cfg).extended(texts)
            cfg.MODEL.CHARSET = _write_lines(folder / "charset.txt", list(charset.characters))
            self._add_synthetic_words(cfg, charset, texts)
            # Joining words relies on reading spaces, which a reader that meets none forgets.
            cfg.INFERENCE.JOIN_WORDS &= bool(cfg.DATASETS.WORDS) or any(" " in t for t in texts)
        if "detector" in parts:  # Unless the labels show that they are words, they may be lines.
            cfg.INFERENCE.SPLIT_WORDS &= sum(" " in t for t in texts) < _FEW_PHRASES * len(texts)
        if crops and not cfg.DATASETS.WORDS:
            cfg.SOLVER.BOXES_PER_BATCH = 0
        cfg.TEST.BEST_METRIC = _best_metric(held, parts)
        cfg.merge_from_list(list(self.overrides))
        (folder / CONFIG).write_text(cfg.dump(), encoding="utf-8")
        return cfg

    def _choose_parts(self, cfg: CfgNode, crops: bool, transcribed: bool) -> set[str]:
        obstacles = {"detector": "the images are single words"} if crops else {}
        if not transcribed:
            obstacles |= dict.fromkeys(("reader", "rectifier"), "the labels have no transcriptions")
        obstacles |= dict.fromkeys(PARTS.keys() - _parts_of(cfg), "the model has none")
        parts = set(self.parts) or PARTS.keys() - obstacles or _parts_of(cfg)
        if cfg.MODEL.META_ARCHITECTURE == "BoundarySpotter":  # Its reader shares the features.
            parts.add("detector")
        if part := min(parts & obstacles.keys(), default=None):
            raise InputError(f"the {part} cannot be trained: {obstacles[part]}")
        return parts

    def _add_synthetic_words(self, cfg: CfgNode, charset: Charset, texts: list[str]) -> None:
        if not self.synthetic:
            return
        folder = Path(cfg.OUTPUT_DIR)
        files = [
            _write_lines(folder / "own_words.txt", texts),
            _write_lines(folder / "english_words.txt", ENGLISH),
        ]
        try:
            Synthesizer(self.fonts, files, charset=charset)
        except InputError as error:
            if self.fonts:
                raise
            logger.warning("training without synthetic words: %s", error)
            return
        cfg.DATASETS.SYNTH.FONTS = tuple(str(Path(font)) for font in self.fonts)
        cfg.DATASETS.SYNTH.WORDS = tuple(files)
        cfg.DATASETS.WORDS = (TRAIN, "synthetic_word")
        cfg.DATASETS.WORD_WEIGHTS = (1 - self.synthetic, self.synthetic)


def hold_out(pages: Sequence[Page]) -> tuple[list[Page], list[Page]]:
    """Split pages for training and validation, alike on every call. Both get a page with words."""
    words = np.array([sum(not word.ignore for word in page.words) for page in pages])
    if np.count_nonzero(words) < 2:
        raise InputError(
            "training needs at least two images with words, so that one can be held out; "
            "or name labels for validation"
        )
    order = np.random.default_rng(0).permutation(np.flatnonzero(words))
    count = min(
        _HELD_OUT_SHARE * len(order), words[order].cumsum().searchsorted(_MAX_HELD_OUT_WORDS)
    )
    if words.max() > 1:
        count = min(count, _MAX_HELD_OUT_PAGES)
    held = set(order[: max(round(count), 1)].tolist())
    return [p for i, p in enumerate(pages) if i not in held], [pages[i] for i in sorted(held)]


def _register(labels: Labels, validation: Labels | None) -> tuple[list[Page], list[Page]]:
    """Register the training and the validation pages, and return both."""
    pages = labels.attach_images()
    if validation is None:
        validation, (pages, held) = labels, hold_out(pages)
    else:
        held = validation.attach_images()
    if not any(not word.ignore for page in pages for word in page.words):
        raise InputError(f"{labels.path} has no words to train on")
    register_pages(TRAIN, pages, labels.exif, crops=labels.crops)
    register_pages(VALIDATION, held, validation.exif, crops=validation.crops)
    return pages, held


def _best_metric(validation: Sequence[Page], parts: set[str]) -> str:
    if all(map(is_crop, validation)):
        return "recognition/exact"
    reads = parts != {"detector"} and any(page.text for page in validation)
    return "end_to_end/hmean" if reads else "detection/hmean"


def _for_device(device: str) -> dict[str, Any]:
    cores = (
        len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    )
    if device == "cpu":
        return _ON_CPU | {"DATALOADER.NUM_WORKERS": min(cores // 8, 4)}
    return _ON_GPU | {"DATALOADER.NUM_WORKERS": min(cores - 1, 8)}


def _parts_of(cfg: CfgNode) -> set[str]:
    model = cfg.MODEL
    if model.META_ARCHITECTURE == "BoundarySpotter":
        return {"detector", "reader"} if model.BOUNDARY.READ else {"detector"}
    return {part for part, size in PARTS.items() if size in size_keys(cfg)}


def _for_parts(cfg: CfgNode, parts: set[str], texts: Sequence[str]) -> dict[str, Any]:
    """A reader has everything to learn of a new alphabet, while a detector knows most text."""
    known, characters = set(build_charset(cfg).characters), "".join(texts)
    is_new = sum(character not in known for character in characters) > 0.05 * len(characters)
    reader = 12.0 if is_new else 3.0
    factors = {"backbone.": 0.5} if "detector" in parts else {}
    if "reader" in parts and cfg.MODEL.META_ARCHITECTURE == "BoundarySpotter":
        factors["attention_reader."] = reader
    elif "reader" in parts:
        factors |= {"reader.": reader, "reader.classifier.": 4 * reader}
    return {
        **{f"SOLVER.{size}": 0 for part, size in PARTS.items() if part not in parts},
        "SOLVER.LR_FACTORS": tuple(factors.items()),
        # A few crops of one kind of image would spoil these statistics.
        "SOLVER.FREEZE_NORM": ("backbone.",) * ("detector" in parts),
    }


def _write_lines(path: Path, lines: Sequence[str]) -> str:
    path.write_text("\n".join(lines), encoding="utf-8")
    return str(path)
