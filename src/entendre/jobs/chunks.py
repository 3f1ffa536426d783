"""The input, cut into runs of whole lines that any process can decode.

The reader does nothing for each line, so that it keeps up with many workers. A chunk is whatever one read
brings, so that a line which arrives alone on a pipe is answered alone.
"""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple, TypeAlias

from entendre import limits
from entendre.errors import EntendreError
from entendre.formats.jsonl import decode_request
from entendre.formats.reading import read
from entendre.formats.stream import STANDARD_INPUT, blocks, is_pipe, name_of, streamed_format
from entendre.formats.text import FilePath, undecodable
from entendre.records import Record

_RECORDS = 1024  # in one chunk of a file that is read whole
_BLANK_CHUNKS = 100  # after which the input counts as text
_RECORD_LINE = re.compile(r"^[ \t]*\{", re.MULTILINE)
_BAD_BYTE = re.compile("[\udc80-\udcff]")

Request: TypeAlias = str | Record | EntendreError


class Lines(NamedTuple):
    """Lines of the file `name`, each with its line end. The first is line number `first`."""

    text: str
    name: str
    first: int
    are_records: bool


Chunk: TypeAlias = Lines | list[Request]


def chunks(path: FilePath, format: str | None, encoding: str) -> Iterator[Chunk]:
    """The requests of a file, or of standard input for "-". Records and text take constant memory."""
    piped = str(path) == STANDARD_INPUT
    format = format or (None if piped else streamed_format(path, encoding))
    if format in ("records", "text") and (piped or not Path(path).is_dir()):
        yield from _line_chunks(path, encoding, format == "records")
    elif format is None and (piped or is_pipe(path)):
        yield from _told_apart(_line_chunks(path, encoding, False))
    elif piped:
        raise EntendreError(f"standard input takes records or text, not {format}; give a file instead")
    else:
        records = read(path, split=None, format=format, encoding=encoding).records
        for start in range(0, len(records), _RECORDS):
            yield [*records[start : start + _RECORDS]]


def requests_of(chunk: Chunk, encoding: str) -> list[Request]:
    """A request or an error for each line. A blank line is an empty utterance, but no record."""
    if not isinstance(chunk, Lines):
        return chunk
    lines = chunk.text.split("\n")[:-1]
    clean = chunk.text.isascii() or not _BAD_BYTE.search(chunk.text)
    if clean and not chunk.are_records:
        return [*lines]
    requests: list[Request] = []
    for number, line in enumerate(lines, chunk.first):
        if not clean and (bad := _BAD_BYTE.search(line)):
            requests.append(undecodable(ord(bad[0]) & 0xFF, encoding, f"{chunk.name}:{number}"))
        elif not chunk.are_records:
            requests.append(line)
        elif line.strip():
            try:
                requests.append(decode_request(line.removeprefix("\ufeff"), f"{chunk.name}:{number}"))
            except EntendreError as error:
                requests.append(error)
    return requests


def _line_chunks(path: FilePath, encoding: str, are_records: bool) -> Iterator[Chunk]:
    name = name_of(path)
    number = 1
    begun: list[str] = []  # the line whose end is still to come
    length = 0
    for block in blocks(path, encoding):
        end = block.find("\n")
        if length + (end if end >= 0 else len(block)) >= limits.LINE_CHARACTERS:
            begun, length = [], limits.LINE_CHARACTERS
            if end < 0:
                continue
            problem = f"the line has {length:,} characters or more; write one turn on each line"
            yield [EntendreError(problem, f"{name}:{number}")]
            number, length, block = number + 1, 0, block[end + 1 :]
        if cut := block.rfind("\n") + 1:
            text = "".join([*begun, block[:cut]])
            yield Lines(text.removeprefix("\ufeff") if number == 1 else text, name, number, are_records)
            number, begun, length = number + text.count("\n"), [], 0
        begun.append(block[cut:])
        length += len(block) - cut


def _told_apart(unknown: Iterator[Chunk]) -> Iterator[Chunk]:
    """Lines are text until one starts as a record does. Blank lines before any other wait to be told."""
    are_records = are_text = False
    waiting: list[Lines] = []
    for chunk in unknown:
        if not isinstance(chunk, Lines):
            yield chunk
            continue
        if are_records:
            yield chunk._replace(are_records=True)
            continue
        record = _RECORD_LINE.search(chunk.text)
        text = chunk.text[: record.start()] if record else chunk.text
        if text:
            waiting.append(chunk._replace(text=text))
        are_text = are_text or bool(text.strip()) or len(waiting) > _BLANK_CHUNKS
        if are_text or record:
            yield from waiting if are_text else ()
            waiting = []
        if record:
            are_records = True
            yield Lines(chunk.text[len(text) :], chunk.name, chunk.first + text.count("\n"), True)
    yield from waiting
