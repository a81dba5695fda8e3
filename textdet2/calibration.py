"""Measures the ranges that let a model compute in 8-bit integers, and stores them in its file."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from textdet2.errors import InputError
from textdet2.io.formats import Labels
from textdet2.io.images import load_image
from textdet2.model_zoo.file import Range, read_tensors, write_model
from textdet2.pipeline import Pipeline
from textdet2.runtimes.exported import ExportedModel
from textdet2.runtimes.int8 import heavy_convolutions
from textdet2.runtimes.openvino import OpenVINONetworks
from textdet2.runtimes.openvino_core import ov
from textdet2.spec import export
from textdet2.stages.settings import Options, Settings

# Of crops: what is read from each set of labels, and the least in all that shows the ranges.
ENOUGH, MIN_CROPS = 1000, 200


def calibrate(path: Path, datasets: Iterable[Labels], threads: int | None = None) -> bool:
    """Rewrites a model file. Returns whether the images held enough text to give it ranges."""
    exported = export(path)
    networks, info = _WatchedNetworks(exported, threads), exported.info
    pipeline = Pipeline.from_networks(networks, Settings.from_config(info.config), info.charset)
    for labels in datasets:
        pages, goal = labels.attach_images(), networks.crops + ENOUGH
        read = pipeline.recognize if labels.crops else pipeline.spot
        for i in np.random.default_rng(0).permutation(len(pages))[:ENOUGH]:
            with suppress(InputError):  # Training passes over a damaged image too.
                read([load_image(pages[i].image, labels.exif, pages[i].page)], Options())
            if networks.crops >= goal:
                break
    ranges = networks.ranges if networks.crops >= MIN_CROPS else {}
    write_model(path, replace(info, ranges=ranges), read_tensors(path))
    return bool(ranges)


class _WatchedNetworks(OpenVINONetworks):
    """Also notes the least and the greatest input of heavy convolutions, but the rectifier's."""

    def __init__(self, exported: ExportedModel, threads: int | None) -> None:
        super().__init__(exported.graphs, threads, exact=True)
        self.ranges: dict[str, Range] = {}
        self.crops = 0
        self._watched: dict[str, list[str]] = {}

    def _adapt(self, part: str, model: Any) -> None:
        nodes = heavy_convolutions(model) if part != "rectifier" else {}
        self._watched[part] = list(nodes)
        for node in nodes.values():
            for reduce in (ov.opset13.reduce_min, ov.opset13.reduce_max):
                model.add_results([ov.opset13.result(reduce(node.input_value(0), np.arange(4)))])

    def _infer(self, part: str, pixels: np.ndarray) -> tuple[np.ndarray, ...]:
        outputs = super()._infer(part, pixels)
        self.crops += len(pixels) * (part == "recognizer")
        count = len(outputs) - 2 * len(names := self._watched[part])
        for name, (low, high) in zip(names, np.reshape(outputs[count:], (-1, 2)), strict=True):
            least, most = self.ranges.get(name, (0.0, 0.0))
            self.ranges[name] = min(least, float(low)), max(most, float(high))
        return outputs[:count]
