"""A file as a reader sees it."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from entendre.formats.text import composed, read_text


@dataclass
class Source:
    """What to read. The text is loaded once, though both telling its format and reading it need it."""

    path: Path
    split: str | None
    encoding: str

    @cached_property
    def raw(self) -> str:
        return read_text(self.path, self.encoding)

    @cached_property
    def lines(self) -> list[str]:
        """The lines with composed accents, so that a label has one spelling."""
        return composed(self.raw).split("\n")

    def at(self, path: Path) -> "Source":
        """Another path, to be read in the same way."""
        return Source(path, self.split, self.encoding)

    def place(self, line: int) -> str:
        return f"{self.path}:{line}"

    def filled_lines(self, *, raw: bool = False) -> Iterator[tuple[str, str]]:
        """Each line that is not blank, and its place. `raw` keeps accents as written, for given offsets."""
        name, lines = str(self.path), self.raw.split("\n") if raw else self.lines
        return ((line, f"{name}:{number}") for number, line in enumerate(lines, 1) if line.strip())
