"""`textdet2 train`."""

import argparse
import logging
import math
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Any

from textdet2 import register
from textdet2.errors import InputError
from textdet2.io.files import atomic_write
from textdet2.model_zoo import DEFAULT_MODEL, find_model

if TYPE_CHECKING:
    from detectron2.config import CfgNode

    from textdet2.io.formats import Labels

MODEL_FILE = "model.safetensors"
RUN_FOLDER = "run"

_SYNONYMS = {"reader": "recognizer"}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("labels", metavar="LABELS", help="a file, folder or zip of labels in any known format")
    add("--output", type=Path, required=True, metavar="DIR", help=f"gets {MODEL_FILE}")
    add("--format", metavar="NAME", help="of the labels (default: told by their content)")
    add("--images", type=Path, metavar="DIR", help="the images, if they are not near the labels")
    add("--no-exif", action="store_true", help="the labels ignore the images' EXIF rotation")
    add("--validation", metavar="LABELS", help="score on these (default: hold out a tenth)")
    add(
        "--model",
        default=DEFAULT_MODEL,
        metavar="NAME|FILE",
        help="the model to start from (default: %(default)s)",
    )
    add(
        "--part",
        action="append",
        default=[],
        type=lambda name: _SYNONYMS.get(name, name),
        choices=("detector", "recognizer", "rectifier"),
        help="train only this; may be repeated (default: all that the labels can teach)",
    )
    length = parser.add_mutually_exclusive_group().add_argument
    length("--minutes", type=float, default=15, metavar="N", help="to train (default: %(default)s)")
    length("--iterations", type=int, metavar="N", help="train this many steps instead")
    add(
        "--synthetic",
        type=float,
        default=0.3,
        metavar="SHARE",
        help="of word crops to render, which keeps what the recognizer knew (default: %(default)s)",
    )
    add(
        "--font",
        action="append",
        default=[],
        metavar="PATH",
        help="a font or folder to render with; may be repeated (default: those installed)",
    )
    add("--resume", action="store_true", help="go on with the interrupted run in DIR")
    add("--device", metavar="D", help="such as cpu or cuda (default: a GPU if there is one)")
    add("--threads", type=int, metavar="N", help="use at most this many (default: every core)")
    add(
        "--set",
        action="extend",
        nargs=2,
        default=[],
        metavar=("KEY", "VALUE"),
        help="override a config key; may be repeated",
    )


def run(args: argparse.Namespace) -> int:
    _check_numbers(args)
    folder, model_file = args.output / RUN_FOLDER, args.output / MODEL_FILE
    register()
    _check_output(args, folder, model_file)
    from textdet2.calibration import calibrate
    from textdet2.engine.hooks import BEST_MODEL, FINAL_MODEL, select_score
    from textdet2.engine.progress import QuietTrainer
    from textdet2.io.formats import parse_labels
    from textdet2.model_zoo.file import read_info

    labels = parse_labels(args.labels, args.format, args.images, exif=not args.no_exif)
    cfg = _configure(args, labels, folder)
    logging.getLogger("textdet2.data.scenes").setLevel(logging.INFO)  # the datasets' summaries
    trainer = QuietTrainer(cfg, resume=args.resume)
    before = _score(cfg, args.model)
    _print_scores("before", before)
    try:
        trainer.train()
    except FloatingPointError as error:
        raise InputError(str(error)) from None
    except KeyboardInterrupt:
        print("textdet2: interrupted; add --resume to go on", file=sys.stderr)
        raise
    chosen = folder / (BEST_MODEL if (folder / BEST_MODEL).exists() else FINAL_MODEL)
    after = _score(cfg, chosen)
    _print_scores("after", after)
    was, now = (select_score(scores, cfg.TEST.BEST_METRIC) or 0 for scores in (before, after))
    if now < was:
        print(
            f"textdet2: training did not help, so {model_file} is the model that it started from. "
            f"The trained one is {chosen}",
            file=sys.stderr,
        )
    with atomic_write(model_file) as file:
        file.write((find_model(args.model) if now < was else chosen).read_bytes())
    if now >= was and "recognizer" in read_info(model_file).parts:
        calibrate(model_file, [labels], args.threads)
    print(f"wrote {model_file}")
    return 0


def _check_numbers(args: argparse.Namespace) -> None:
    for name in ("minutes", "iterations", "threads"):
        value = getattr(args, name)
        if value is not None and not 0 < value < math.inf:
            raise InputError(f"--{name} must be a positive number, not {value}")
    if not 0 <= args.synthetic < 1:
        raise InputError(f"--synthetic must be at least 0 and below 1, not {args.synthetic}")


def _check_output(args: argparse.Namespace, folder: Path, model_file: Path) -> None:
    from textdet2.config.stored import RUN_CONFIG
    from textdet2.engine.hooks import CHECKPOINT

    start = find_model(args.model).resolve()
    if start == model_file.resolve() or start.is_relative_to(folder.resolve()):
        raise InputError(f"--output would overwrite the model {args.model}; use another folder")
    is_run = (folder / RUN_CONFIG).exists()
    if is_run and (folder / CHECKPOINT).exists():
        if not args.resume:
            raise InputError(f"{args.output} holds a run: --resume it, or use another folder")
    elif model_file.exists() or (not is_run and any(folder.glob("*"))):
        raise InputError(f"{args.output} has a {MODEL_FILE} or {RUN_FOLDER}/ that would be lost")


def _configure(args: argparse.Namespace, labels: "Labels", folder: Path) -> "CfgNode":
    import cv2
    import torch

    from textdet2.engine.finetune import FineTuning
    from textdet2.io.formats import parse_labels

    if args.threads:
        torch.set_num_threads(args.threads)
        cv2.setNumThreads(args.threads)
    validation = (
        parse_labels(args.validation, images=args.images, exif=not args.no_exif)
        if args.validation
        else None
    )
    tuning = FineTuning(
        model=args.model,
        parts=args.part,
        minutes=args.minutes,
        iterations=args.iterations or 0,
        synthetic=args.synthetic,
        fonts=args.font,
        device=args.device,
        overrides=args.set,
    )
    return tuning.configure(labels, validation, folder)


def _score(cfg: "CfgNode", model: str | Path) -> dict[str, Any]:
    """The validation scores of a model file with its own settings, in float32."""
    from textdet2.config import get_config
    from textdet2.engine.trainer import Trainer

    own = get_config(model, ["MODEL.DEVICE", cfg.MODEL.DEVICE, "MODEL.RUNTIME", "torch"])
    (scores,) = Trainer.test(cfg, Trainer.build_model(own)).values()
    return scores


def _print_scores(when: str, results: dict[str, Any]) -> None:
    for task, scores in results.items():
        figures = "  ".join(f"{name} {value:5.1f}" for name, value in scores.items())
        print(f"{when:<7} {task.replace('_', ' '):<12} {figures}", flush=True)
