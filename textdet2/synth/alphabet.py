"""Which characters to draw."""

import logging
import string
import unicodedata
from collections.abc import Callable

from textdet2.errors import InputError
from textdet2.text.charset import NAMED_CHARSETS

logger = logging.getLogger(__name__)


def alphabet_of(lists: list[list[str]]) -> str:
    """The characters of some word lists in both cases, with digits and punctuation."""
    if not lists:
        return NAMED_CHARSETS["latin"]
    used = "".join({character for words in lists for character in set("".join(words))})
    cased = used + "".join(other for c in used if len(other := c.swapcase()) == 1)
    return "".join(sorted(set(cased + string.digits + string.punctuation)))


def usable(characters: str, drawable: Callable[[str], str]) -> str:
    """The characters that can be set one by one from left to right, and that some face draws.

    Losing some is a warning. Losing all, or every letter, is an error.
    """
    wanted = [c for c in characters if c.isprintable() and not c.isspace()]
    if not wanted:
        raise InputError("the charset has no visible character")
    simple = "".join(c for c in wanted if not _needs_shaping(c))
    kept = drawable(simple)
    losses = {
        "right-to-left letters and combining marks are not supported": set(wanted) - set(simple),
        "none of the fonts has them": set(simple) - set(kept),
    }
    message = "; ".join(
        f"cannot draw {len(lost)} characters ({''.join(sorted(lost)[:20])}): {reason}"
        for reason, lost in losses.items()
        if lost
    )
    if not kept or any(map(str.isalpha, wanted)) > any(map(str.isalpha, kept)):
        raise InputError(message)
    if message:
        logger.warning(message)
    return kept


def _needs_shaping(character: str) -> bool:
    is_mark = unicodedata.category(character).startswith("M")
    return is_mark or unicodedata.bidirectional(character) in ("R", "AL")
