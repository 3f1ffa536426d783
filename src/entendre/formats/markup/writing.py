"""An example as a line of markup."""

import json
import re
from typing import NamedTuple

from msgspec import UNSET

from entendre.formats.markup.syntax import literal
from entendre.records import Element, Frame, Record, Segment, flat_frame, walk

_NEEDS_ESCAPE = re.compile(r"[\\\[\]{}|<]")


def to_markup(record: Record) -> str:
    """The record as a line. Frames that brackets cannot draw (shared, crossing) are left out."""
    text, frames = record.text or "", record.frames or []
    flat = [flat_frame(frames[0].name if frames else "", record.segments)]
    if len(frames) == 1:
        marks = _marks(frames[0], record)
    else:
        marks = [_frame_mark(frame, f"!{frame.name}", record) for frame in frames]
    try:
        if frames and _count_segments(frames) == len(record.segments):
            return _write(text, marks, 0, len(text), strict=True)
    except _CrossingError:
        pass
    return _write(text, _marks(flat[0], record), 0, len(text), strict=False)


class _CrossingError(Exception):
    pass


class _Bracket(NamedTuple):
    start: int | None
    end: int | None
    label: str
    inside: "list[_Bracket]"


def _count_segments(frames: list[Frame]) -> int:
    return sum(element.segment is not None for frame in walk(frames) for element in frame.elements)


def _marks(frame: Frame, record: Record) -> list[_Bracket]:
    marks = []
    for element in frame.elements:
        if element.frame:
            holder = "" if element.name == element.frame.name else f"{element.name}>"
            marks.append(_frame_mark(element.frame, f"{holder}@{element.frame.name}", record))
        elif element.segment is not None:
            segment = record.segments[element.segment]
            marks.append(_Bracket(segment.start, segment.end, _segment_label(segment, element, record), []))
    return marks


def _frame_mark(frame: Frame, label: str, record: Record) -> _Bracket:
    inside = _marks(frame, record)
    bounds = [frame.start, frame.end, *(at for mark in inside for at in (mark.start, mark.end))]
    ends = [at for at in bounds if at is not None]
    return _Bracket(min(ends, default=None), max(ends, default=None), label, inside)


def _segment_label(segment: Segment, element: Element, record: Record) -> str:
    label = segment.mode.strip("+") + ("" if element.name == segment.attribute else f"{element.name}>")
    label += segment.attribute + (f"/{segment.specifier}" if segment.specifier else "")
    value = segment.value
    if value is UNSET:
        return label
    bare = isinstance(value, str) and re.fullmatch(r'[^\s"{\[()](?:[^()\n]*[^\s()])?', value)
    return f"{label}={value if bare and literal(value) == value else json.dumps(value, ensure_ascii=False)}"


def _write(text: str, marks: list[_Bracket], at: int, stop: int, *, strict: bool) -> str:
    line, unsaid = "", ""
    for start, end, label, inside in sorted(marks, key=lambda mark: mark.start or 0):
        if start is None or end is None:
            unsaid += f"[{_write(text, inside, 0, 0, strict=strict)}]({label})"
        elif start >= at:
            line += f"{escape(text[at:start])}[{_write(text, inside, start, end, strict=strict)}]({label})"
            at = end
        elif strict:
            raise _CrossingError
    return line + escape(text[at:stop]) + unsaid


def escape(text: str) -> str:
    """The text, written so that none of it is read as markup."""
    return _NEEDS_ESCAPE.sub(r"\\\g<0>", text)
