"""How much a server takes on."""

from dataclasses import dataclass

from textdet2.errors import InputError


@dataclass(frozen=True)
class Limits:
    """A request past one of these is refused before any of it is decoded.

    Attributes:
        megabytes: of a request's body.
        megapixels: of each page.
        pages: of a PDF or a TIFF.
        queue: requests that are being received, waiting or being read.
        stall_seconds: for which an upload may send nothing, and keep its place in the queue.
    """

    megabytes: float = 25
    megapixels: float = 64
    pages: int = 50
    queue: int = 64
    stall_seconds: float = 30

    def __post_init__(self) -> None:
        for name, limit in vars(self).items():
            if not limit > 0:
                raise InputError(f"the limit on {name} must be above 0, not {limit}")
