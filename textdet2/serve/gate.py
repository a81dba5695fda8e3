"""Refuses a request that is too large, or one too many, without waiting for its body."""

import asyncio

from fastapi import HTTPException
from fastapi.responses import JSONResponse
from starlette.datastructures import Headers
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from textdet2.serve.limits import Limits


class Gate:
    """ASGI middleware for POST requests. FastAPI would take in a whole form before any check."""

    def __init__(self, app: ASGIApp, limits: Limits) -> None:
        self._app, self._limits, self._admitted = app, limits, 0

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope.get("method") != "POST":
            return await self._app(scope, receive, send)
        try:
            self._check_size(int(Headers(scope=scope).get("content-length", 0)))
            self._check_queue()
        except HTTPException as error:
            refusal = JSONResponse({"detail": error.detail}, error.status_code, error.headers)
            return await refusal(scope, receive, send)
        self._admitted += 1
        try:
            return await self._app(scope, self._watched(receive), send)
        finally:
            self._admitted -= 1

    def _check_size(self, size: int) -> None:
        if size > (limit := self._limits.megabytes) * 1e6:
            raise HTTPException(413, f"the upload is larger than the limit of {limit:g} MB")

    def _check_queue(self) -> None:
        if self._admitted >= self._limits.queue:
            message = f"the queue is full, with {self._admitted} requests; try again shortly"
            raise HTTPException(503, message, {"Retry-After": "1"})

    def _watched(self, receive: Receive) -> Receive:
        """Counts and times the body as it arrives, since a chunked one states no length."""
        size, is_whole, seconds = 0, False, self._limits.stall_seconds

        async def watched() -> Message:
            nonlocal size, is_whole
            if is_whole:
                return await receive()
            try:
                message = await asyncio.wait_for(receive(), seconds)
            except TimeoutError:
                detail = f"the upload sent nothing for {seconds:g} s"
                raise HTTPException(408, detail, {"Connection": "close"}) from None
            size, is_whole = size + len(message.get("body", b"")), not message.get("more_body")
            self._check_size(size)
            return message

        return watched
