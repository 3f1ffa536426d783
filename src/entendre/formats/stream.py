"""Text as it arrives from a file or a pipe, and which files can be read that way."""

# ruff: noqa: PTH110, PTH112, PTH113 (unlike those of `Path`, these tests never raise)
import codecs
import os
import sys
from collections.abc import Iterator
from contextlib import nullcontext
from io import IncrementalNewlineDecoder
from typing import Any

from entendre.errors import EntendreError
from entendre.formats.corpora.massive import MARKUP_KEY
from entendre.formats.jsonl import EXTENSIONS
from entendre.formats.text import FilePath, decode, extension, opened

STANDARD_INPUT = "-"
_BYTES = 1 << 16  # in one read
_OPENING = 1 << 16  # characters of a first line that tell its format


def name_of(path: FilePath) -> str:
    """The input, as an error names it."""
    return "standard input" if str(path) == STANDARD_INPUT else str(path)


def is_pipe(path: FilePath) -> bool:
    """Whether the path is a pipe or a device, which can be read only once."""
    return os.path.exists(path) and not os.path.isdir(path) and not os.path.isfile(path)


def streamed_format(path: FilePath, encoding: str) -> str | None:
    """The format of a file that can be read line by line: "records" or "text"."""
    suffix = extension(path)
    if not os.path.isfile(path) or suffix not in ("", ".txt", *EXTENSIONS):
        return None
    if suffix == ".txt":
        return "text"
    first = ""
    for block in blocks(path, encoding):
        first, ended, _ = (first + block).removeprefix("\ufeff").lstrip().partition("\n")
        if ended or len(first) > _OPENING:
            break
    return "records" if MARKUP_KEY not in first and (suffix or first.startswith("{")) else None


def blocks(path: FilePath, encoding: str) -> Iterator[str]:
    """The text as it arrives, ending in a line end. Bad bytes become lone surrogates, to fail one line."""
    name = name_of(path)
    decode(b"\0\0\0\0", encoding, name)  # Refuses an unknown encoding.
    decoder = IncrementalNewlineDecoder(codecs.getincrementaldecoder(encoding)("surrogateescape"), True)
    source: Any = nullcontext(sys.stdin.buffer) if str(path) == STANDARD_INPUT else opened(path)
    last = "\n"
    with source as stream:
        try:
            while data := stream.read1(_BYTES):
                yield (block := decoder.decode(data))
                last = block or last
            block = decoder.decode(b"", final=True)
        except UnicodeError as error:
            raise EntendreError(f"not {encoding} text ({error}); check --encoding", name) from None
    yield block if (block or last).endswith("\n") else block + "\n"
