"""Runs an exported model's graphs on the CPU, with OpenVINO and without torch."""

import os
import platform
import threading
from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from textdet2.errors import InputError
from textdet2.model_zoo.file import Range
from textdet2.ops.grouping import GroupingRule, Groups, group_borders
from textdet2.runtimes.cores import usable_cores
from textdet2.runtimes.folding import fold_projections
from textdet2.runtimes.int8 import quantize
from textdet2.runtimes.networks import Networks
from textdet2.runtimes.openvino_core import ov, shared_core
from textdet2.runtimes.rounding import round_filters

_X86 = ("x86_64", "AMD64")  # The integer kernels have been tried on no other processor.
# OpenVINO can deadlock if two threads are both the first to read a constant's data.
_EDITING = threading.Lock()


class GraphInfo(NamedTuple):
    """The shapes of a graph's inputs and outputs, with None for a free side, and its metadata."""

    inputs: list[list[int | None]]
    outputs: list[list[int | None]]
    metadata: dict[str, str]


def describe_graph(path: Path) -> GraphInfo:
    try:
        model = shared_core().read_model(path)
        inputs, outputs = (
            [
                [s.get_length() if s.is_static else None for s in port.partial_shape]
                for port in ports
            ]
            for ports in (model.inputs, model.outputs)
        )
    except RuntimeError:
        raise InputError(f"{path} is not an ONNX file, or is damaged") from None
    keys = model.get_rt_info()["framework"] if model.has_rt_info("framework") else ()
    metadata = {key: model.get_rt_info(["framework", key]).astype(str) for key in keys}
    return GraphInfo(inputs, outputs, metadata)


class OpenVINONetworks(Networks):
    """The pipeline's `Networks`, in OpenVINO. Threads may share it.

    Args:
        graphs: ONNX files or their bytes, by part. They are compiled when the first is needed.
        threads: at most this many; None for every core.
        exact: compute in float32 even where the CPU has a faster type.
        ranges: of the inputs of the convolutions that may compute in 8-bit integers.
    """

    batch_pixels = 1_100_000  # More would fall out of the processor's cache.

    def __init__(
        self,
        graphs: dict[str, Path | bytes],
        threads: int | None,
        exact: bool,
        ranges: Mapping[str, Range] | None = None,
    ) -> None:
        self._graphs = graphs
        self._core = shared_core()
        capabilities = self._core.get_property("CPU", "OPTIMIZATION_CAPABILITIES")
        self._uses_bfloat16 = not exact and "BF16" in capabilities
        self._ranges = ranges if not exact and platform.machine() in _X86 else None
        # Left to itself, OpenVINO ignores a container's quota, and on ARM computes in float16.
        is_limited = (cores := usable_cores()) < (os.cpu_count() or 1)
        self._config = {
            "PERFORMANCE_HINT": "LATENCY",
            "INFERENCE_PRECISION_HINT": "bf16" if self._uses_bfloat16 else "f32",
            "INFERENCE_NUM_THREADS": threads or (cores if is_limited else 0),
            "ENABLE_CPU_PINNING": False,
            # Kernels are kept for each input size. The default lets them grow past a gigabyte.
            "CPU_RUNTIME_CACHE_CAPACITY": "2000",
        }
        self._requests: dict[str, Any] = {}
        self._threads, self._compiling = threads or cores, threading.Lock()
        self._locks = {part: threading.Lock() for part in graphs}

    def __contains__(self, part: str) -> bool:
        return part in self._graphs

    def group(self, images: np.ndarray, rule: GroupingRule) -> Groups:
        with self._locks["detector"]:
            return group_borders(self._infer("detector", images)[0], rule)

    def run(self, part: str, pixels: np.ndarray) -> tuple[np.ndarray, ...]:
        with self._locks[part]:
            return tuple(output.copy() for output in self._infer(part, pixels))

    def _infer(self, part: str, pixels: np.ndarray) -> tuple[np.ndarray, ...]:
        """The outputs are the request's own buffers, valid until its next use."""
        with self._compiling:
            self._requests = self._requests or self._make_requests()
        request = self._requests[part]
        return request.infer(ov.Tensor(pixels, shared_memory=True), share_outputs=True).to_tuple()

    def _make_requests(self) -> dict[str, Any]:
        """Compiling takes much of a cold start, and one graph keeps only one core busy."""
        with ThreadPoolExecutor(self._threads) as pool:
            compiled = zip(self._graphs, pool.map(self._compile, self._graphs), strict=True)
            return {part: model.create_infer_request() for part, model in compiled}

    def _compile(self, part: str) -> Any:
        graph = self._graphs[part]
        try:
            model = self._core.read_model(graph)
        except RuntimeError:
            if not isinstance(graph, Path):
                raise
            raise InputError(f"{graph} is damaged; export it again") from None
        with _EDITING:
            self._adapt(part, model)
        return self._core.compile_model(model, "CPU", self._config)

    def _adapt(self, part: str, model: Any) -> None:
        fold_projections(model)
        if self._uses_bfloat16:
            _round_depthwise_filters(model)
        if self._ranges:
            quantize(model, self._ranges)


def _round_depthwise_filters(model: Any) -> None:
    for node in model.get_ops():
        if node.get_type_name() == "GroupConvolution":
            weights = node.input_value(1).get_node()
            while weights.get_type_name() == "Reshape":
                weights = weights.input_value(0).get_node()
            if weights.get_type_name() == "Constant":
                ov.utils.replace_node(weights, ov.op.Constant(round_filters(weights.data)))
