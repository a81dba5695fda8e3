"""The public benchmarks: where their publishers put the files, and how they are split."""

import os
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from textdet2.errors import InputError
from textdet2.io.folders import natural_key
from textdet2.io.formats.names import image_name

VALIDATION_STRIDE = 12


class Layout(NamedTuple):
    """Paths below the datasets' root. A format of None is told by content."""

    labels: str
    images: str
    format: str | None = None


@dataclass(frozen=True)
class Benchmark:
    """A public dataset.

    Attributes:
        train, test: the layouts in which each part is published. The first one present is used.
        protocol: the one that its papers report for detection, or "recognition" for word crops.
        quads: its official script takes only quadrilaterals.
        boxes: it takes only upright boxes.
        exif: its labels follow the images' EXIF orientation.
        case_sensitive, punctuated: its transcriptions can be trusted in these respects.
        lines: a label may be a whole line of words.
        duplicates: training images that are also test images. No training split has them.
        unranked: training images that common mirrors lack. They do not count towards every
            twelfth image, so that validation is the same with them and without them.
    """

    train: tuple[Layout, ...]
    test: tuple[Layout, ...] = ()
    protocol: str = "iou"
    quads: bool = False
    boxes: bool = False
    exif: bool = True
    case_sensitive: bool = True
    punctuated: bool = True
    lines: bool = False
    duplicates: tuple[str, ...] = ()
    unranked: tuple[str, ...] = ()


def _totaltext(part: str) -> tuple[Layout, ...]:
    folders = (f"Groundtruth/Polygon/{part}", f"txt_format/{part}", f"{part.lower()}_gts")
    return tuple(Layout(f"totaltext/{name}", f"totaltext/Images/{part}") for name in folders)


def _one(folder: str, labels: str, images: str, format: str | None) -> tuple[Layout]:
    return (Layout(f"{folder}/{labels}", f"{folder}/{images}", format),)


BENCHMARKS = {
    "totaltext": Benchmark(
        _totaltext("Train"),
        _totaltext("Test"),
        protocol="totaltext-deteval",
        exif=False,
        case_sensitive=False,
        punctuated=False,
        duplicates=("img81", "img212", "img890"),
        unranked=("img26", "img77", "img327", "img413"),
    ),
    "ctw1500": Benchmark(
        _one("ctw1500", "train/text_label_curve", "train/text_image", "ctw1500"),
        _one("ctw1500", "test/text_label_curve", "test/text_image", "ctw1500"),
    ),
    "ctw1500v2": Benchmark(
        _one("ctw1500", "ctw1500_train_labels", "train_images", "ctw1500"),
        _one("ctw1500", "gt_ctw1500", "test_images", None),
    ),
    "icdar2013": Benchmark(
        _one(
            "icdar2013",
            "Challenge2_Training_Task1_GT",
            "Challenge2_Training_Task12_Images",
            "icdar",
        ),
        _one("icdar2013", "Challenge2_Test_Task1_GT", "Challenge2_Test_Task12_Images", "icdar"),
        protocol="icdar2013-deteval",
        boxes=True,
    ),
    "icdar2015": Benchmark(
        _one(
            "icdar2015",
            "ch4_training_localization_transcription_gt",
            "ch4_training_images",
            "icdar2015",
        ),
        _one("icdar2015", "Challenge4_Test_Task1_GT", "ch4_test_images", "icdar2015"),
        quads=True,
    ),
    "td500": Benchmark(
        _one("MSRA-TD500", "train", "train", "td500"),
        _one("MSRA-TD500", "test", "test", "td500"),
        protocol="td500",
        quads=True,
        exif=False,
    ),
    "tr400": Benchmark(
        _one("HUST-TR400", "", "", "td500"), protocol="td500", quads=True, exif=False
    ),
    "cocotext": Benchmark(
        _one("coco", "cocotext.v2.json", "train2014", "cocotext-train"),
        _one("coco", "cocotext.v2.json", "train2014", "cocotext-val"),
        boxes=True,
    ),
    "synthtext": Benchmark(_one("SynthText", "gt.mat", "", "synthtext")),
    "funsd": Benchmark(
        _one("funsd", "training_data/annotations", "training_data/images", "funsd"),
        _one("funsd", "testing_data/annotations", "testing_data/images", "funsd"),
    ),
    "born-digital": Benchmark(
        _one(
            "born-digital",
            "Challenge1_Training_Task1_GT",
            "Challenge1_Training_Task12_Images",
            "icdar",
        )
    ),
    "sroie": Benchmark(_one("sroie", "box", "img", "icdar2015"), case_sensitive=False, lines=True),
    "docbank": Benchmark(_one("docbank", "", "", "docbank")),
    "xfund-zh": Benchmark(_one("xfund-zh", "train.json", "image", "paddle"), lines=True),
    "iiit5k": Benchmark(
        _one("iiit5k", "train", "train", "crop-folder"),
        _one("iiit5k", "test", "test", "crop-folder"),
        protocol="recognition",
    ),
    "iiit5k-uncased": Benchmark(
        _one("IIIT5K", "traindata.mat", "", "iiit5k"),
        _one("IIIT5K", "testdata.mat", "", "iiit5k"),
        protocol="recognition",
        case_sensitive=False,
        punctuated=False,
    ),
}
SPLITS = {
    f"{name}_{split}": (benchmark, split)
    for name, benchmark in BENCHMARKS.items()
    for split in ("train", "val", "trainval", "test")
    if split != "test" or benchmark.test
}


@dataclass(frozen=True)
class Split:
    """A benchmark's labels as found on a disk. A `name` of None stands for all of them."""

    benchmark: Benchmark
    name: str | None
    labels: Path
    images: Path
    format: str | None

    def select(self, count: int, image: Callable[[int], str]) -> Sequence[int]:
        """The indices of the split's share of `count` pages, whose images have these names."""
        if self.name in (None, "test"):
            return range(count)
        order = sorted(range(count), key=lambda i: natural_key(image(i)))
        ranked = [i for i in order if image_name(image(i)) not in self.benchmark.unranked]
        validation = ranked[::VALIDATION_STRIDE]
        if self.name == "val":
            return validation
        held_out = set(validation) if self.name == "train" else set()
        return [
            i
            for i in order
            if i not in held_out and image_name(image(i)) not in self.benchmark.duplicates
        ]


def datasets_root() -> Path:
    """Where the benchmarks lie, by Detectron2's convention."""
    return Path(os.environ.get("DETECTRON2_DATASETS", "datasets")).expanduser()


def find_split(name: str) -> Split:
    """Locate one of `SPLITS` under `datasets_root`."""
    benchmark, split = SPLITS[name]
    root = datasets_root()
    layouts = benchmark.test if split == "test" else benchmark.train
    for layout in layouts:
        if (root / layout.labels).exists():
            return Split(
                benchmark, split, root / layout.labels, root / layout.images, layout.format
            )
    raise InputError(
        f"{name}: {root / layouts[0].labels} does not exist. Point $DETECTRON2_DATASETS at the "
        "folder that holds the benchmarks, laid out as datasets/README.md shows."
    )


def recognize_layout(labels: Path) -> Split | None:
    """The benchmark whose labels these are, if they lie beside its images as published."""
    for benchmark, layout in _layouts():
        path = labels.absolute()
        if path.match(layout.labels):
            images = path.parents[len(Path(layout.labels).parts) - 1] / layout.images
            if images.is_dir():
                return Split(benchmark, None, labels, images, None)
    return None


def _layouts() -> Iterator[tuple[Benchmark, Layout]]:
    for benchmark in BENCHMARKS.values():
        for layout in benchmark.train + benchmark.test:
            yield benchmark, layout
