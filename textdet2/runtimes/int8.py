"""Moves an OpenVINO graph's heavy convolutions to 8-bit integers, given their inputs' ranges."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from textdet2.model_zoo.file import Range
from textdet2.runtimes.openvino_core import ov

_MIN_CHANNELS = 32  # Lighter layers spend more on converting than they save.
_MAX_WEIGHT = 63  # One bit is spare: without VNNI, a sum of two products must fit in 16 bits.


def heavy_convolutions(model: Any) -> dict[str, Any]:
    """The nodes that gain from integers, by name. Pointwise and depthwise ones do not."""
    found = {}
    for node in model.get_ordered_ops():
        if node.get_type_name() == "Convolution":
            weights = node.input_value(1).get_node()
            _, channels, *kernel = weights.get_output_shape(0)
            is_heavy = channels >= _MIN_CHANNELS and np.prod(kernel) > 1
            if is_heavy and weights.get_type_name() == "Constant":
                found[node.get_friendly_name()] = node
    return found


def quantize(model: Any, ranges: Mapping[str, Range]) -> None:
    """Rewrites, in place, the heavy convolutions whose inputs are known."""
    for name, node in heavy_convolutions(model).items():
        low, high = ranges.get(name, (0, 0))
        if low < high:
            _quantize_input(node.input_value(0), low, high)
            _quantize_weights(node.input(1))


def _quantize_input(source: Any, low: float, high: float) -> None:
    """A shortcut takes the rounded values too, so that the whole block stays in integers."""
    reach = max(-low, high)  # Zero must be a level, or the fast kernels would not do.
    limits = np.float32(-reach * 128 / 127 if low < 0 else 0), np.float32(reach)
    consumers = source.get_target_inputs()
    rounded = ov.opset13.fake_quantize(source, *limits, *limits, levels=256)
    for consumer in consumers:
        consumer.replace_source_output(rounded.output(0))


def _quantize_weights(port: Any) -> None:
    ops, weights = ov.opset13, port.get_source_output().get_node().data
    scales = np.abs(weights).max((1, 2, 3), keepdims=True).clip(1e-9) / _MAX_WEIGHT
    levels = ops.convert(ops.constant(_round_evenly(weights / scales).astype(np.int8)), "f32")
    port.replace_source_output(ops.multiply(levels, ops.constant(scales)).output(0))


def _round_evenly(filters: np.ndarray) -> np.ndarray:
    """Rounds so that each 2D filter keeps its sum. Neighbouring inputs are alike, so errors that
    cancel within a filter do less harm."""
    taps = filters.reshape(-1, filters.shape[2] * filters.shape[3])
    rounded = taps.round()
    errors = rounded - taps
    excess = errors.sum(1, keepdims=True).round()
    ranks = (-errors * np.sign(excess)).argsort(1).argsort(1)
    rounded -= np.sign(excess) * (ranks < np.abs(excess))
    return rounded.reshape(filters.shape)
