"""The server's answers, for its OpenAPI description. `Page.to_dict` makes the records."""

from typing import Any

from pydantic import BaseModel, Field


class Word(BaseModel):
    polygon: list[tuple[float, float]] = Field(description="x and y, clockwise from the top left")
    score: float = Field(description="the confidence, from 0 to 1, that this is a word")
    text: str | None = Field(None, description="absent if the model only outlines words")
    text_score: float | None = Field(None, description="the confidence in the text")
    line: int = Field(description="from 0, in reading order")
    block: int | None = Field(None, description="from 0, in reading order")


class Record(BaseModel):
    """A page, as a line of `textdet2 spot --format jsonl`."""

    image: str = Field(description="the name that the upload was given")
    page: int | None = Field(None, description="from 1, in a file of several pages")
    width: int | None = None
    height: int | None = None
    words: list[Word] | None = Field(None, description="in reading order")
    error: str | None = Field(None, description="why this page, unlike others, could not be read")


class Refusal(BaseModel):
    detail: str = Field(description="the cause")


_REFUSALS = {
    400: "The body is not a multipart form",
    408: "The upload stalled",
    413: "The upload is past the limit on bytes, pixels or pages",
    415: "The file is a video",
    422: "The file cannot be read, or an option is wrong",
    503: "The queue is full",
}
ANSWERS: dict[int | str, dict[str, Any]] = {
    200: {
        "model": Record,
        "description": "The page's record or, for several pages, a line each",
        "content": {"application/x-ndjson": {}},
    },
    **{status: {"model": Refusal, "description": cause} for status, cause in _REFUSALS.items()},
}
