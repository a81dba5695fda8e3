"""The one place that imports OpenVINO."""

import sys
from functools import cache
from typing import Any


def _import_openvino() -> Any:
    """Imports OpenVINO without its telemetry, which would report the import over the network."""
    if "openvino_telemetry" in sys.modules:  # the host program has made its own choice
        return __import__("openvino")
    sys.modules["openvino_telemetry"] = None  # type: ignore[assignment]
    try:
        return __import__("openvino")
    finally:
        del sys.modules["openvino_telemetry"]


ov = _import_openvino()


@cache
def shared_core() -> Any:
    """Each core installs a signal handler, and freeing them out of order leaves a dangling one."""
    return ov.Core()
