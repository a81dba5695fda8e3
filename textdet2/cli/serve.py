"""`textdet2 serve`."""

import argparse
import socket

from textdet2.cli.messages import say
from textdet2.cli.reader_options import add_reader_options, make_reader
from textdet2.errors import InputError, import_extra
from textdet2.serve.limits import Limits

_LIMITS = {
    "megabytes": (float, "of an upload"),
    "megapixels": (float, "of an image or a page"),
    "pages": (int, "of a PDF or a TIFF"),
    "queue": (int, "requests at a time"),
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--host", default="127.0.0.1", help="the address to listen on (default: %(default)s)")
    add("--port", type=int, default=8000, help="0 takes a free one (default: %(default)s)")
    add_reader_options(parser)
    add = parser.add_argument_group("limits").add_argument
    for name, (kind, about) in _LIMITS.items():
        default = getattr(Limits, name)
        add(f"--max-{name}", type=kind, default=default, metavar="N", help=f"{about} ({default})")


def run(args: argparse.Namespace) -> int:
    uvicorn, *_ = [import_extra(m, "serve") for m in ("uvicorn", "fastapi", "python_multipart")]
    from textdet2.serve.app import create_app

    limits = Limits(**{name: getattr(args, f"max_{name}") for name in _LIMITS})
    with _listen(args.host, args.port) as listener:
        app = create_app(make_reader(args), limits)
        host, port = listener.getsockname()[:2]
        say(f"serving on http://{f'[{host}]' if ':' in host else host}:{port}")
        uvicorn.Server(uvicorn.Config(app, log_level="warning")).run([listener])
    return 0


def _listen(host: str, port: int) -> socket.socket:
    """Binds before the model loads, so that a port in use is reported at once and in one line."""
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        if not host:  # such as an unset shell variable, which would mean every interface
            raise OSError("the host is empty")
        listener = socket.create_server((host, port), family=family)
    except (OSError, OverflowError) as error:
        raise InputError(f"cannot listen on {host}:{port}: {error}") from None
    # An answer's head and body are two packets, and the second must not wait for the first's ACK.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener
