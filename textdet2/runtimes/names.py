"""The runtimes that a user can ask for."""

from typing import Literal, get_args

from textdet2.errors import InputError

Runtime = Literal["auto", "openvino-fp32", "torch"]


def check_runtime(name: str) -> str:
    if name not in get_args(Runtime):
        raise InputError(f"runtime must be one of {', '.join(get_args(Runtime))}, not {name!r}")
    return name
