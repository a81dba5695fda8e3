import io
import socket
import threading
from contextlib import ExitStack

import httpx
import pytest
import uvicorn

from textdet2.serve.app import create_app
from textdet2.serve.limits import Limits


@pytest.fixture
def serve(reader):
    """Starts a real server on a free port, and gives a client of it."""

    def start(reader=reader, **limits):
        listener = stack.enter_context(socket.create_server(("127.0.0.1", 0)))
        app = create_app(reader, Limits(**limits))
        server = uvicorn.Server(uvicorn.Config(app, log_config=None, timeout_graceful_shutdown=5))
        (thread := threading.Thread(target=server.run, args=([listener],))).start()
        stack.callback(thread.join)
        stack.callback(setattr, server, "should_exit", True)
        url = f"http://127.0.0.1:{listener.getsockname()[1]}"
        return stack.enter_context(httpx.Client(base_url=url, timeout=120, trust_env=False))

    with ExitStack() as stack:
        yield start


@pytest.fixture(scope="session")
def printed(print_text):
    """The bytes of a file with a page for each text."""

    def encode(*texts, format="PNG"):
        first, *rest = map(print_text, texts)
        several = {"save_all": True, "append_images": rest} if rest else {}
        first.save(buffer := io.BytesIO(), format, resolution=200, **several)
        return buffer.getvalue()

    return encode
