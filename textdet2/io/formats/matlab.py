"""MATLAB files, in which Total-Text, SynthText and IIIT5K are published.

After its header, such a file is a series of elements: a type and a size, then the content, padded
to eight bytes. An array is an element that holds further ones: its flags, its shape, its name and
its data. `iter_cells` follows that much, and leaves all decoding to SciPy.
"""

import io
import struct
import zlib
from collections.abc import Generator, Iterator
from contextlib import contextmanager
from typing import IO, Any

import numpy as np

from textdet2.errors import InputError
from textdet2.io.formats.label_files import LabelFile

_HEADER_BYTES = 128
_TAG = struct.Struct("<II")
_INT8, _INT32, _ARRAY, _COMPRESSED = 1, 5, 14, 15
_CELLS_AT_ONCE = 4096


@contextmanager
def _open(file: LabelFile) -> Generator[IO[bytes]]:
    with file.open() as stream:
        try:
            yield stream
        except Exception as error:  # SciPy raises a dozen kinds on damaged files.
            raise InputError(f"{file}: not a readable MATLAB file ({error})") from None


def variable_names(file: LabelFile) -> list[str]:
    from scipy.io import whosmat  # Slow to import, and most formats do without it.

    with _open(file) as stream:
        return [name for name, _, _ in whosmat(stream)]


def load_variables(file: LabelFile) -> dict[str, np.ndarray]:
    """All the arrays in a file."""
    from scipy.io import loadmat

    with _open(file) as stream:
        variables = loadmat(stream)
    return {name: value for name, value in variables.items() if not name.startswith("__")}


def to_string(cell: np.ndarray) -> str:
    """A MATLAB string, which SciPy wraps in an array of one element or of none."""
    return "".join(map(str, cell.ravel()))


def iter_cells(file: LabelFile, name: str) -> Iterator[np.ndarray]:
    """The cells of a long cell array. SciPy loads only whole arrays, so it is given short ones."""
    from scipy.io import loadmat

    with _open(file) as stream:
        header = stream.read(_HEADER_BYTES)
        array, flags, count = _find_array(stream, name)
        for start in range(0, count, _CELLS_AT_ONCE):
            cells = [_read_element(array) for _ in range(min(_CELLS_AT_ONCE, count - start))]
            shape = _element(_INT32, struct.pack("<ii", 1, len(cells)))
            part = _element(_ARRAY, b"".join([flags, shape, _element(_INT8, b"part"), *cells]))
            yield from loadmat(io.BytesIO(header + part))["part"].ravel()


def _find_array(stream: IO[bytes], name: str) -> tuple[IO[bytes], bytes, int]:
    """A stream at an array's data, the array's flags, and the number of its items."""
    while tag := stream.read(_TAG.size):
        kind, size = _TAG.unpack(tag)
        end, array = stream.tell() + size, stream
        if kind == _COMPRESSED:
            array = io.BufferedReader(_Inflater(stream))
            array.read(_TAG.size)
        flags, shape, found = (_read_element(array) for _ in range(3))
        if _content(found) == name.encode():
            return array, flags, int(np.frombuffer(_content(shape), "<i4").prod())
        stream.seek(end)
    raise ValueError(f"it has no `{name}`")


def _element(kind: int, content: bytes) -> bytes:
    return _TAG.pack(kind, len(content)) + content + bytes(-len(content) % 8)


def _read_element(stream: IO[bytes]) -> bytes:
    kind, size = _TAG.unpack(tag := stream.read(_TAG.size))
    return tag if kind >> 16 else tag + stream.read(size + -size % 8)


def _content(element: bytes) -> bytes:
    """Up to four bytes may stand in the place of the size, which then joins the type."""
    kind, size = _TAG.unpack_from(element)
    return element[4 : 4 + (kind >> 16)] if kind >> 16 else element[8 : 8 + size]


class _Inflater(io.RawIOBase):
    """Reads zlib data from where a stream stands."""

    def __init__(self, stream: IO[bytes]) -> None:
        self._stream, self._zlib = stream, zlib.decompressobj()

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        data, packed = b"", None
        while not data and packed != b"" and not self._zlib.eof:
            packed = self._zlib.unconsumed_tail or self._stream.read(io.DEFAULT_BUFFER_SIZE)
            data = self._zlib.decompress(packed, len(buffer))
        buffer[: len(data)] = data
        return len(data)
