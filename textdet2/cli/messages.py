"""What a command says beside its results."""

import sys


def say(message: object) -> None:
    print(f"textdet2: {message}", file=sys.stderr)
