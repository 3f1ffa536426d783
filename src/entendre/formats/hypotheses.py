"""A system's output, read for scoring. Unlike a corpus, it has confidences, alternatives and errors."""

from pathlib import Path
from typing import Any

import msgspec
from msgspec import Struct

from entendre.errors import EntendreError
from entendre.formats.corpora import tell_format
from entendre.formats.folders import is_folder
from entendre.formats.jsonl import decode_line, decode_record
from entendre.formats.reading import read
from entendre.formats.source import Source
from entendre.formats.text import FilePath
from entendre.records import Record, Result


class _Extras(Struct):
    confidence: float | None = None
    alternatives: list[msgspec.Raw] | None = None
    error: Any = None


_EXTRAS = msgspec.json.Decoder(_Extras)


def read_hypotheses(
    path: FilePath, *, format: str | None = None, encoding: str = "utf-8", split: str | None = "test"
) -> list[Record | Result | EntendreError]:
    """Each line's result, or an error for a line with an `error` key. Other formats give records."""
    source = Source(Path(path), split, encoding)
    if is_folder(source.path) or (format or tell_format(source)) not in ("records", None):
        return [*read(path, split=split, format=format, encoding=encoding).records]
    hypotheses: list[Record | Result | EntendreError] = []
    for line, place in source.filled_lines(raw=True):
        extras = decode_line(_EXTRAS, line, place)
        if extras.error:
            hypotheses.append(EntendreError(str(extras.error), place))
            continue
        best = _result(line, place)
        if extras.alternatives:
            best.alternatives = [_result(bytes(other).decode(), place) for other in extras.alternatives]
        hypotheses.append(best)
    return hypotheses


def _result(line: str, place: str) -> Result:
    record, confidence = decode_record(line, place), decode_line(_EXTRAS, line, place).confidence
    return Result(
        id=record.id,
        text=record.text or "",
        intent=record.intent,
        confidence=1.0 if confidence is None else confidence,
        segments=record.segments,
        frames=record.frames or [],
    )
