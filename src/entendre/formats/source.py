"""A file as a reader sees it, and the names of a corpus's splits."""

import os
import re
import unicodedata
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from entendre.errors import EntendreError
from entendre.formats.text import read_text

_SPLITS = {
    **dict.fromkeys(("train", "training"), "train"),
    **dict.fromkeys(("dev", "devel", "development", "eval", "val", "valid", "validate", "validation"), "dev"),
    **dict.fromkeys(("test", "testing"), "test"),
}
_MEDIA_SPLITS = {r"media_lot\d": "train", "media_testhc_a_blanc": "dev", "media_testhc": "test"}


@dataclass
class Source:
    """What to read. The text is loaded once, though both telling its format and reading it need it."""

    path: Path
    split: str | None
    encoding: str

    @cached_property
    def raw(self) -> str:
        return read_text(self.path, self.encoding)

    @property
    def is_folder(self) -> bool:
        return os.path.isdir(self.path)  # noqa: PTH112 (`Path.is_dir` raises on a name that is too long)

    @cached_property
    def lines(self) -> list[str]:
        """The lines with composed accents, so that a label has one spelling."""
        return unicodedata.normalize("NFC", self.raw).split("\n")

    def place(self, line: int) -> str:
        return f"{self.path}:{line}"

    def filled_lines(self, *, raw: bool = False) -> Iterator[tuple[str, str]]:
        """Each line that is not blank, and its place. `raw` keeps accents as written, for given offsets."""
        name, lines = str(self.path), self.raw.split("\n") if raw else self.lines
        return ((line, f"{name}:{number}") for number, line in enumerate(lines, 1) if line.strip())


def split_name(name: str) -> str:
    """The usual name of a split: "validation" is "dev"."""
    return _SPLITS.get(name.lower(), name)


def split_of(path: Path) -> str | None:
    """The split that a file or folder is named for, as `dev`, `test.jsonl` and `weather_train.tsv` are."""
    name = path.name.lower()
    for pattern, split in _MEDIA_SPLITS.items():
        if re.fullmatch(rf"{pattern}\.xml(\.gz)?", name):
            return split
    named = {_SPLITS[word] for word in re.findall("[a-z]+", name) if word in _SPLITS}
    return named.pop() if len(named) == 1 else None


def missing_split(source: Source, present: Iterable[str]) -> EntendreError:
    """The error for a corpus that lacks the split asked for."""
    return EntendreError(
        f"there is no {source.split!r} split, only {', '.join(sorted(set(present)))}; give one to --split",
        str(source.path),
    )
