"""Requests to parse, one at a time. Records and plain text are read in constant memory."""

# ruff: noqa: PTH110, PTH112, PTH113 (unlike those of `Path`, these tests never raise)
import os
import sys
from collections.abc import Iterator
from contextlib import nullcontext
from io import TextIOWrapper
from itertools import count
from typing import Any

from entendre import limits
from entendre.errors import EntendreError
from entendre.formats.jsonl import EXTENSIONS, decode_request
from entendre.formats.massive import MARKUP_KEY
from entendre.formats.reading import read
from entendre.formats.text import FilePath, decode, extension, opened, undecodable
from entendre.records import Record
from entendre.validation import to_record

STANDARD_INPUT = "-"


def requests(
    path: FilePath, *, format: str | None = None, encoding: str = "utf-8", split: str | None = None
) -> Iterator[Record | EntendreError]:
    """Each request of a file, or of standard input for "-". An error stands in a bad line's place."""
    piped = str(path) == STANDARD_INPUT
    format = format or (None if piped else streamed_format(path, encoding))
    if format in ("records", "text") and not os.path.isdir(path):
        yield from _items(_lines(path, encoding), format)
    elif format is None and (piped or is_pipe(path)):
        yield from _items(_lines(path, encoding), None)
    elif piped:
        raise EntendreError(f"standard input takes records or text, not {format}; give a file instead")
    else:
        yield from read(path, split=split, format=format, encoding=encoding).records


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
    first = next((str(line) for line, _ in _lines(path, encoding) if str(line).strip()), "")
    return "records" if MARKUP_KEY not in first and (suffix or first.lstrip().startswith("{")) else None


def _items(
    numbered: Iterator[tuple[str | EntendreError, str]], format: str | None
) -> Iterator[Record | EntendreError]:
    """Without a format, lines are text until one starts as a record does."""
    blanks = 0  # Whether these are utterances depends on the line that follows them.
    for line, place in numbered:
        if isinstance(line, EntendreError):
            yield line
        elif format == "text":
            yield _request(line, place, is_json=False)
        elif not line.strip():
            blanks += 1
        elif format or line.lstrip().startswith("{"):
            format = "records"
            yield _request(line, place, is_json=True)
        else:
            yield from (Record(text="") for _ in range(blanks))
            blanks = 0
            yield _request(line, place, is_json=False)


def _request(line: str, place: str, *, is_json: bool) -> Record | EntendreError:
    try:
        return decode_request(line, place) if is_json else to_record(Record(text=line, place=place))
    except EntendreError as error:
        return error


def _lines(path: FilePath, encoding: str) -> Iterator[tuple[str | EntendreError, str]]:
    piped = str(path) == STANDARD_INPUT
    name = "standard input" if piped else str(path)
    decode(b"\0\0\0\0", encoding, name)  # Refuses an unknown encoding.
    source: Any = nullcontext(sys.stdin.buffer) if piped else opened(path)
    with source as stream:
        # Bad bytes come through as lone surrogates, so that one line fails and the others go on.
        text = TextIOWrapper(stream, encoding, "surrogateescape")
        try:
            for number in count(1):
                if not (line := text.readline(limits.LINE_CHARACTERS)):
                    break
                place = f"{name}:{number}"
                yield _checked(line, text, place), place
        except UnicodeError as error:
            raise EntendreError(
                f"not {encoding} text ({error}); check --encoding", f"{name}:{number}"
            ) from None
        finally:
            text.detach()


def _checked(line: str, text: TextIOWrapper, place: str) -> str | EntendreError:
    if len(line) == limits.LINE_CHARACTERS:
        while line and not line.endswith("\n"):
            line = text.readline(limits.LINE_CHARACTERS)
        limit = f"{limits.LINE_CHARACTERS:,}"
        return EntendreError(f"the line has {limit} characters or more; write one turn on each line", place)
    if not line.isascii():
        try:
            line.encode()
        except UnicodeEncodeError as error:
            return undecodable(ord(line[error.start]) & 0xFF, text.encoding, place)
    return line.removesuffix("\n").removeprefix("\ufeff")
