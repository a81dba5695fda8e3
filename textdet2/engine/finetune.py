"""Fine-tuning on a user's labels: the choices that a config file would otherwise hold."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from detectron2.config import CfgNode
from detectron2.data import MetadataCatalog

from textdet2.config import CONFIG_DIR, architecture_of, build_charset, get_config
from textdet2.config.defaults import merge, read_yaml
from textdet2.config.stored import RUN_CONFIG
from textdet2.data.batches import SIZE_KEYS
from textdet2.data.catalog import register_pages
from textdet2.document import Page
from textdet2.engine.hooks import CHECKPOINT, write_charset
from textdet2.errors import InputError
from textdet2.io.formats import Labels
from textdet2.io.formats.crops import is_crop
from textdet2.model_zoo import DEFAULT_MODEL
from textdet2.runtimes.cores import usable_cores
from textdet2.synth import Synthesizer
from textdet2.synth.vocabulary import ENGLISH
from textdet2.text.charset import Charset

TRAIN, VALIDATION = "training_images", "held_out_images"

_HELD_OUT_SHARE = 0.1
_MAX_HELD_OUT_WORDS = 2000
_MAX_HELD_OUT_PAGES = 100
_FEW_PHRASES = 0.05

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class FineTuning:
    """What to fine-tune, and for how long.

    Args:
        parts: among "detector", "recognizer" and "rectifier". By default, all that the model has
            and the labels can teach.
        iterations: if positive, this and not `minutes` ends the run.
        synthetic: the share of word crops that are rendered, half of them with the labels' own
            words and half in English, so that the recognizer does not forget what it knew.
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
        keys = _recipe(cfg.MODEL.DEVICE) | _for_parts(cfg, parts, texts)
        keys |= {"SOLVER.MAX_ITER": self.iterations} if self.iterations else {}
        keys |= {"SOLVER.MAX_MINUTES": 0.0 if self.iterations else float(self.minutes)}
        merge(cfg, keys, "fine-tuning recipe")
        cfg.OUTPUT_DIR, cfg.SEED = str(folder), 0
        cfg.DATASETS.TRAIN, cfg.DATASETS.TEST = (TRAIN,), (VALIDATION,)
        folder.mkdir(parents=True, exist_ok=True)
        (folder / RUN_CONFIG).touch()  # Marks the folder as a run's, whatever fails next.
        if "recognizer" in parts:
            charset = build_charset(cfg).extended(texts)
            cfg.MODEL.CHARSET = write_charset(folder, charset)
            self._add_synthetic_words(cfg, charset, texts)
        # Unless the labels show that they are words, they may be lines.
        if sum(" " in text for text in texts) >= _FEW_PHRASES * len(texts):
            if "detector" in parts:
                cfg.INFERENCE.SPLIT_WORDS = False
            else:  # The detector's words would match none of them.
                MetadataCatalog.get(VALIDATION).outlines_given = True
        if crops and not cfg.DATASETS.WORDS:
            cfg.SOLVER.BOXES_PER_BATCH = 0
        cfg.TEST.BEST_METRIC = _best_metric(held, parts)
        cfg.merge_from_list(list(self.overrides))
        if not (folder / CHECKPOINT).exists():
            (folder / RUN_CONFIG).write_text(cfg.dump(), encoding="utf-8")
        return cfg

    def _choose_parts(self, cfg: CfgNode, crops: bool, transcribed: bool) -> set[str]:
        obstacles = {"detector": "the images are single words"} if crops else {}
        if not transcribed:
            obstacles |= dict.fromkeys(
                ("recognizer", "rectifier"), "the labels have no transcriptions"
            )
        present = set(architecture_of(cfg).parts_of(cfg))
        obstacles |= dict.fromkeys(SIZE_KEYS.keys() - present, "the model has none")
        parts = set(self.parts) or present - obstacles.keys() or present
        if architecture_of(cfg).SHARES_FEATURES:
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
        kinds = ("line", "sign") if cfg.INFERENCE.LINK_GAP else ("word",)
        cfg.DATASETS.WORDS = (TRAIN, *(f"synthetic_{kind}" for kind in kinds))
        cfg.DATASETS.WORD_WEIGHTS = (
            1 - self.synthetic,
            *[self.synthetic / len(kinds)] * len(kinds),
        )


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


def _recipe(device: str) -> dict[str, Any]:
    cores = usable_cores()
    name, workers = ("cpu", min(cores // 8, 4)) if device == "cpu" else ("gpu", min(cores - 1, 8))
    keys = read_yaml(str(CONFIG_DIR / "Finetune" / f"{name}.yaml"))
    return keys | {"DATALOADER.NUM_WORKERS": workers}


def _for_parts(cfg: CfgNode, parts: set[str], texts: Sequence[str]) -> dict[str, Any]:
    """A recognizer has everything to learn of a new alphabet, while a detector knows most text."""
    known, characters = set(build_charset(cfg).characters), "".join(texts)
    is_new = sum(character not in known for character in characters) > 0.05 * len(characters)
    rate = 12.0 if is_new else 3.0
    factors = {"backbone.": 0.5} if "detector" in parts else {}
    if "recognizer" in parts and architecture_of(cfg).SHARES_FEATURES:
        factors["attention_recognizer."] = rate
    elif "recognizer" in parts:
        factors["recognizer."] = rate
        if cfg.MODEL.RECOGNIZER.NAME == "CTCRecognizer":
            factors["recognizer.classifier."] = 4 * rate
    return {
        **{f"SOLVER.{size}": 0 for part, size in SIZE_KEYS.items() if part not in parts},
        "SOLVER.LR_FACTORS": tuple(factors.items()),
        # A few crops of one kind of image would spoil these statistics.
        "SOLVER.FREEZE_NORM": ("backbone.",) * ("detector" in parts),
    }


def _write_lines(path: Path, lines: Sequence[str]) -> str:
    path.write_text("\n".join(lines), encoding="utf-8")
    return str(path)
