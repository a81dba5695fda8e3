"""The lexicons of the spotting benchmarks: one for a whole dataset, or one for each image."""

from collections.abc import Callable, Iterable
from pathlib import Path

from textdet2.document import Page
from textdet2.errors import InputError
from textdet2.io.formats.label_files import open_files
from textdet2.io.formats.names import image_key
from textdet2.text.lexicon import Lexicon

LexiconSource = Callable[[Page], Lexicon]


def load_lexicons(source: str, truths: Iterable[Page], pairs: bool = False) -> LexiconSource:
    """A function that gives an image's lexicon.

    Args:
        source: "full" for all the words of `truths`; a word list, such as ICDAR2015's weak and
            generic ones; or a folder or zip with a list for each image, such as its strong ones.
        pairs: each line holds an entry, a space, and the spelling that the entry stands for.
    """
    if source == "full":
        words = (word for page in truths for word in page.words if not word.ignore)
        full = Lexicon(word.text for word in words if word.text)
        return lambda page: full
    path = Path(source)
    if not path.is_dir() and path.suffix.lower() != ".zip":
        shared = Lexicon.from_file(path, pairs)
        return lambda page: shared
    with open_files(path) as files:
        texts = {image_key(file.location): (file.text(), file.location) for file in files}

    def of_image(page: Page) -> Lexicon:
        if image_key(page.image) not in texts:
            raise InputError(f"{path}: holds no lexicon for {page.image}")
        return Lexicon.from_text(*texts[image_key(page.image)], pairs)

    return of_image
