"""A video's frames, decoded by PyAV and shown as a player shows them."""

import re
import sys
from collections.abc import Generator, Iterator
from contextlib import contextmanager
from typing import Any, BinaryIO

import numpy as np

from textdet2.errors import InputError, import_extra
from textdet2.io.exif import UPRIGHT, Turn
from textdet2.io.sources.base import Source, checked_size
from textdet2.io.sources.raster import is_heif

# FFmpeg is told the container and never left to guess, since it also knows playlists and scripts,
# which name other files and URLs.
_SIGNATURES = {
    "mov": rb".{4}(ftyp|moov|mdat|wide|free)",
    "matroska": rb"\x1a\x45\xdf\xa3",
    "avi": rb"RIFF.{4}AVI ",
    "mpegts": rb"(\x47.{187}){5}|(.{4}\x47.{187}){5}",
    "mpeg": rb"\0\0\x01\xba",
    "flv": rb"FLV\x01",
    "asf": rb"\x30\x26\xb2\x75",
    "ogg": rb"OggS",
}
_INDEXED = ("mov", "matroska", "avi")  # These state their length, and seek exactly.
_RUN_UP = 5.0  # seconds that other containers get after a seek, to find a key frame and the time
_SLACK = 0.5  # seconds by which time stamps may be off in an undamaged file

Frame = tuple[int, Any]  # the millisecond at which it appears, and PyAV's frame


class VideoSource(Source):
    """A page for each millisecond, which is the frame on display then.

    Counting frames instead would mean decoding all that come before one, as their rate may vary.

    Attributes:
        damage: the second at which `frames` first met damage or an early end, if it has.
    """

    def __init__(self, file: BinaryIO, container: str) -> None:
        self._av = import_extra("av", "video")
        self._file, self._container = file, container
        self._turn, self._pixel_aspect = UPRIGHT, 1.0
        self.damage: float | None = None

    def __len__(self) -> int:
        return sys.maxsize  # The end is known only once it is reached.

    def size(self, index: int) -> tuple[int, int]:
        height, width, _ = self.load(index).shape
        return width, height

    def load(self, index: int, exif: bool = True) -> np.ndarray:
        return self.pixels(next(self.frames(index))[1])

    def frames(self, start: int = 0) -> Iterator[Frame]:
        """The frame on display at `start`, and the rest."""
        frames = self._decode(seek_to=start)
        shown = next(frames, None)
        if start and (shown is None or shown[0] > start):  # Some containers seek only roughly.
            frames.close()
            frames = self._decode()
            shown = next(frames, None)
        if shown is None:
            raise InputError("the video has no frame that can be decoded")
        while shown[0] < start and (following := next(frames, None)):
            if following[0] > start:
                yield shown
            shown = following
        yield shown
        yield from frames

    def pixels(self, frame: Any) -> np.ndarray:
        """A frame as (H, W, 3) uint8 RGB, with square pixels and turned as its file says."""
        width, height = checked_size(round(frame.width * self._pixel_aspect), frame.height)
        rgb = frame.to_ndarray(format="rgb24", width=width, height=height)
        return self._turn.show(np.array(rgb, order="C"))  # It may be the decoder's own buffer.

    @contextmanager
    def _open(self) -> Generator[tuple[Any, Any]]:
        self._file.seek(0)
        try:
            container = self._av.open(
                self._file, "r", self._container, container_options={"protocol_whitelist": "none"}
            )
        except (self._av.FFmpegError, OSError):
            raise InputError("the video is damaged, or cut short before its index") from None
        with container:
            cover = self._av.stream.Disposition.attached_pic
            streams = [s for s in container.streams.video if not s.disposition & cover]
            if not streams or streams[0].codec_context is None:
                raise InputError("the file holds no video that can be decoded")
            decoder = streams[0].codec_context
            checked_size(decoder.width, decoder.height)
            decoder.thread_type = "AUTO"
            self._pixel_aspect = float(streams[0].sample_aspect_ratio or 1)
            yield container, streams[0]

    def _decode(self, seek_to: int = 0) -> Generator[Frame]:
        """Frames with rising times, even where the file's own are missing or start again."""
        with self._open() as (container, stream):
            origin, last = _origin(container), -1
            step, tick = 1 / float(stream.guessed_rate or 25), stream.time_base
            if (target := seek_to / 1000 - _RUN_UP * (self._container not in _INDEXED)) > 0:
                try:
                    container.seek(int((origin + target) / float(tick)), stream=stream)
                except self._av.FFmpegError:
                    return
            for frame in self._intact_frames(container, stream):
                if last < 0 and (matrix := frame.side_data.get("DISPLAYMATRIX")):
                    self._turn = _turn_for(matrix)
                expected = last / 1000 + step if last >= 0 else 0
                # AVI has no times of display, and FFmpeg's guesses at them may be out of order.
                stamp = frame.dts if self._container == "avi" else frame.pts
                time = expected if stamp is None else float(stamp * tick) - origin
                if last >= 0 and time < last / 1000 - _SLACK:
                    origin, time = origin + time - expected, expected
                last = max(round(1000 * time), last + 1)
                yield last, frame

    def _intact_frames(self, container: Any, stream: Any) -> Iterator[Any]:
        """Goes on past damage, and notes where it began."""
        end, self.damage = 0.0, None

        def note_damage() -> None:
            if self.damage is None:
                self.damage = max(end - _origin(container), 0)

        try:
            for packet in container.demux():  # Sound may outlast the picture, and counts too.
                if (stamp := packet.dts if packet.pts is None else packet.pts) is not None:
                    end = max(end, float((stamp + (packet.duration or 0)) * packet.time_base))
                if packet.size and packet.stream.index == stream.index:
                    if packet.is_corrupt or (frames := self._decoded(stream, packet)) is None:
                        note_damage()
                    else:
                        yield from frames
        except self._av.FFmpegError:
            note_damage()
        yield from self._decoded(stream, None) or ()
        if self._container in _INDEXED and end < (container.duration or 0) / 1e6 - _SLACK:
            note_damage()

    def _decoded(self, stream: Any, packet: Any) -> list[Any] | None:
        try:
            return stream.decode(packet)
        except self._av.FFmpegError:
            return None


def video_container(header: bytes) -> str | None:
    """FFmpeg's name for the container that a file starts with, if it is a video's."""
    matches = (name for name, start in _SIGNATURES.items() if re.match(start, header, re.DOTALL))
    return None if is_heif(header) else next(matches, None)


def _origin(container: Any) -> float:
    """The time stamp that a player shows as 0, in seconds."""
    return (container.start_time or 0) / 1e6


def _turn_for(display_matrix: Any) -> Turn:
    """The matrix shows the stored point (x, y) at (a x + c y, b x + d y)."""
    a, b, _, c, d = np.frombuffer(display_matrix, np.int32)[:5].tolist()
    return Turn(True, c < 0, b < 0) if abs(b) > abs(a) else Turn(False, a < 0, d < 0)
