"""The server's routes."""

import asyncio
from functools import partial
from pathlib import Path
from typing import Annotated, Any

from fastapi import FastAPI, File, Form, HTTPException, Request, Response, UploadFile
from fastapi.concurrency import run_in_threadpool
from fastapi.exceptions import RequestValidationError
from fastapi.responses import FileResponse, JSONResponse
from fastapi.staticfiles import StaticFiles

from textdet2 import __version__
from textdet2.errors import InputError
from textdet2.io.files import encode_text
from textdet2.io.formats import jsonl
from textdet2.io.sources import Remainder, load_pages
from textdet2.reader import Reader
from textdet2.serve.batcher import Batcher, Job
from textdet2.serve.gate import Gate
from textdet2.serve.limits import Limits
from textdet2.serve.schema import ANSWERS
from textdet2.serve.uploads import count_pages

_STATIC = Path(__file__).with_name("static")
_PAGE_HEADERS = {"Content-Security-Policy": "default-src 'self'; img-src blob: data:"}


def create_app(reader: Reader, limits: Limits = Limits()) -> FastAPI:  # noqa: B008 (it is frozen)
    """An ASGI application. The reader's own options hold where a request gives none."""
    app = FastAPI(
        title="textdet2",
        version=__version__,
        docs_url=None,  # Both documentation pages would load their scripts from a CDN.
        redoc_url=None,
        exception_handlers={InputError: _refuse, RequestValidationError: _refuse},
    )
    app.add_middleware(Gate, limits=limits)
    app.mount("/static", StaticFiles(directory=_STATIC))
    batcher = Batcher(reader)

    @app.get("/", include_in_schema=False)
    async def page() -> Response:
        return FileResponse(_STATIC / "index.html", headers=_PAGE_HEADERS)

    @app.get("/health")
    async def health() -> dict[str, str]:
        """Answers once the model is loaded, however full the queue is."""
        return {"status": "ok", "version": __version__}

    @app.post("/spot", responses=ANSWERS)
    async def spot(
        request: Request,
        file: Annotated[UploadFile, File(description="an image, a TIFF or a PDF")],
        lexicon: Annotated[str | None, Form(description="words to correct to, one a line")] = None,
        allow: Annotated[str | None, Form(description="read only these characters")] = None,
        size: Annotated[int | None, Form(description="search at this short side")] = None,
        upright: Annotated[bool | None, Form(description="no text is upside down")] = None,
    ) -> Response:
        """Finds and reads the words of a file."""
        if size is not None and size > ((most := limits.megapixels) * 1e6) ** 0.5:
            raise HTTPException(413, f"size {size} is past the limit of {most:g} megapixels")
        # Always a list: `Reader` would take a string for the path of a file.
        words = lexicon.splitlines() if lexicon else None
        given = {"lexicon": words, "allow": allow, "size": size, "upright": upright}
        options: dict[str, Any] = {k: value for k, value in given.items() if value is not None}
        name, results = file.filename or "upload", []
        count = await run_in_threadpool(count_pages, file.file, name, limits)
        pages = load_pages(Remainder(file.file, name=name))
        for _ in range(count):  # One at a time, so that a long PDF keeps nobody else waiting.
            job = Job(partial(next, pages), options)
            results.append(await asyncio.wrap_future(batcher.submit(job)))
            if len(results) < count and await request.is_disconnected():
                break
        if all(result.error for result in results):
            raise InputError(results[0].error)
        kind = "application/json" if count == 1 else "application/x-ndjson"
        return Response(encode_text("".join(jsonl.write(results))), media_type=kind)

    return app


async def _refuse(request: Request, error: Exception) -> Response:
    """Gives every refusal one form: a sentence in `detail`."""
    if isinstance(error, RequestValidationError):
        detail = "; ".join(f"{fault['loc'][-1]}: {fault['msg']}" for fault in error.errors())
    else:
        detail = str(error)
    return JSONResponse({"detail": detail}, 422)
