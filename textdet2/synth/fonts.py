"""Finding font files, and picking a face that can draw a given text."""

import importlib.util
import os
import re
import sys
from bisect import bisect
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import accumulate, chain
from pathlib import Path

from textdet2.errors import InputError
from textdet2.synth.face import Face, Glyph
from textdet2.synth.rng import Rng
from textdet2.text.script import script_of

_SUFFIXES = frozenset({".ttf", ".otf", ".ttc", ".woff", ".woff2"})
_ICON_FONT = re.compile("icon|awesome", re.IGNORECASE)
_TRIES = 24


class FontCache:
    """A collection of faces, each opened when first picked.

    A folder's share of the picks grows with the square root of its file count, so that a family
    of sixty weights does not drown a script face that comes alone.
    """

    def __init__(self, paths: Sequence[str | Path] = ()) -> None:
        for path in map(Path, paths):
            _check_source(path)
        sources = map(Path, paths) if paths else _system_folders()
        self.files = list(dict.fromkeys(chain.from_iterable(map(_font_files, sources))))
        if not self.files:
            raise InputError("no fonts are installed; name a font file or a folder of them")
        siblings = Counter(file.parent for file in self.files)
        self._shares = list(accumulate(siblings[file.parent] ** -0.5 for file in self.files))
        self._faces: dict[Path, Face | None] = {}
        self._specimens: dict[str, str] = {}  # a drawable character of each script
        self._peers: dict[str, list[Path]] = {}

    def pick(self, rng: Rng, text: str, style: str) -> Face | None:
        """A face that draws the text, if possible in this `Face.style`. Hairline faces are rare."""
        fallback = None
        for _ in range(_TRIES):
            face = self._face(self.files[bisect(self._shares, rng.random() * self._shares[-1])])
            if face is None or not face.draws(text):
                continue
            if face.style == style and rng.chance(face.stroke / 0.11):
                return face
            fallback = face
        if fallback:
            return fallback
        peers = self._files_for_script(max(text))
        return self._first_to_draw(text, rng.sample(peers, len(peers)) + self.files)

    def icon(self, rng: Rng) -> Glyph | None:
        """A glyph from an icon font, if there is one among the files."""
        if not self._icons:
            return None
        face, characters = rng.choice(self._icons)
        return face.glyph(rng.choice(characters))

    @cached_property
    def _icons(self) -> list[tuple[Face, str]]:
        named = (file for file in self.files if _ICON_FONT.search(file.name))
        faces = (face for face in map(self._face, named) if face)
        return [(face, icons) for face in faces if (icons := face.icons())]

    def drawable(self, characters: Iterable[str]) -> str:
        """Those of the characters that some face draws."""
        found, face = [], None
        for character in characters:
            if not (face and face.draws(character)):
                face = self._first_to_draw(character, self.files) or face
            if face and face.draws(character):
                found.append(character)
                self._specimens.setdefault(script_of(character), character)
        return "".join(found)

    def _files_for_script(self, character: str) -> list[Path]:
        """Where to look first, which spares seeking each ideograph in every Latin face."""
        specimen = self._specimens.get(script_of(character), character)
        if specimen not in self._peers:
            self._peers[specimen] = [f for f in self.files if self._first_to_draw(specimen, [f])]
        return self._peers[specimen]

    def _first_to_draw(self, text: str, files: list[Path]) -> Face | None:
        return next((face for face in map(self._face, files) if face and face.draws(text)), None)

    def _face(self, file: Path) -> Face | None:
        if file not in self._faces:
            try:
                self._faces[file] = Face(file)
            except OSError:  # a bitmap font, or a damaged one
                self._faces[file] = None
        return self._faces[file]


def _check_source(path: Path) -> None:
    if path.is_dir():
        if not _font_files(path):
            raise InputError(f"{path} holds no font files ({', '.join(sorted(_SUFFIXES))})")
    elif not path.exists():
        raise InputError(f"{path}: no such font file or folder")
    else:
        try:
            Face(path)
        except OSError as error:
            raise InputError(f"{path} is not a scalable font: {error}") from None


def _font_files(source: Path) -> list[Path]:
    files = sorted(source.rglob("*")) if source.is_dir() else [source]
    return [f.resolve() for f in files if f.is_file() and (f == source or _is_font(f))]


def _is_font(file: Path) -> bool:
    return file.suffix.lower() in _SUFFIXES and not file.name.startswith(".")


def _system_folders() -> Iterator[Path]:
    shared = ("/usr/share/fonts", "/usr/local/share/fonts", "/usr/share/texmf/fonts")
    yield from map(Path, (*shared, "/System/Library/Fonts", "/Library/Fonts"))
    yield from (Path.home() / name for name in (".fonts", ".local/share/fonts", "Library/Fonts"))
    if "WINDIR" in os.environ:
        yield Path(os.environ["WINDIR"], "Fonts")
    yield Path(sys.prefix, "fonts")
    if (matplotlib := importlib.util.find_spec("matplotlib")) and matplotlib.origin:
        # Its other faces are for mathematics, and put symbols in the place of punctuation.
        yield from sorted(Path(matplotlib.origin).parent.glob("mpl-data/fonts/ttf/DejaVu*"))
