"""From untrusted JSON data to a record that every later stage can rely on."""

from typing import Any

import msgspec
from msgspec import UNSET

from entendre import limits
from entendre.errors import EntendreError
from entendre.records import Frame, Record, walk


def to_record(data: Any, place: str = "") -> Record:
    """A checked record, from a text, a record, a result or their JSON data."""
    try:
        record = _convert(data)
        _check(record)
    except EntendreError as error:
        raise error.at(place or getattr(data, "place", "")) from None
    return msgspec.structs.replace(record, place=place) if place else record


def check_length(text: str) -> None:
    """Refuse a text past the limit."""
    if len(text) > limits.CHARACTERS:
        raise EntendreError(
            f"the text has {len(text):,} characters, and the limit is {limits.CHARACTERS:,}; split it into turns"
        )


def _convert(data: Any) -> Record:
    if isinstance(data, Record):
        return data
    if isinstance(data, str):
        return Record(text=data)
    try:
        return msgspec.convert(data.to_dict() if hasattr(data, "to_dict") else data, Record)
    except (msgspec.ValidationError, UnicodeError) as error:
        raise EntendreError(f"not a valid record ({error}); see docs/records.md for its keys") from None
    except RecursionError:
        raise _too_deep() from None


def _check(record: Record) -> None:
    if record.text is None and record.asr is None:
        raise EntendreError('the record has neither "text" nor "asr"; add what was said')
    text = record.text or ""
    check_length(text)
    if record.context and record.context.prompt:
        check_length(record.context.prompt)
    for segment in record.segments:
        if not segment.attribute:
            raise EntendreError('a segment has an empty "attribute"; name it')
        _check_span(f"segment {segment.attribute!r}", segment.start, segment.end, text)
        if isinstance(segment.value, dict | list):
            _check_value(segment.value)
    if record.frames:
        _check_depth(record.frames)
        _check_frames(record.frames, len(record.segments), text)
        if record.intent is not UNSET and record.intent != record.frames[0].name:
            raise EntendreError(
                f"the intent is {record.intent!r} but the first frame is {record.frames[0].name!r}; "
                "make them agree, or leave the intent out"
            )


def _check_value(value: Any) -> None:
    level = [value]
    for _ in range(limits.VALUE_DEPTH):
        inner = (item for one in level for item in (one.values() if isinstance(one, dict) else one))
        if not (level := [item for item in inner if isinstance(item, dict | list)]):
            return
    raise EntendreError(f"a segment's value is nested more than {limits.VALUE_DEPTH} deep; flatten it")


def _check_span(owner: str, start: int | None, end: int | None, text: str) -> None:
    if start is None and end is None:
        return
    if start is None or end is None:
        raise EntendreError(f'{owner} has only one of "start" and "end"; give both or neither')
    if not 0 <= start <= end <= len(text):
        raise EntendreError(
            f"{owner} spans {start} to {end}, outside its text of {len(text)} characters; "
            "offsets count code points, end exclusive"
        )


def _check_depth(frames: list[Frame]) -> None:
    for _ in range(limits.DEPTH):
        if not (frames := [element.frame for frame in frames for element in frame.elements if element.frame]):
            return
    raise _too_deep()


def _too_deep() -> EntendreError:
    return EntendreError(f"frames are nested more than {limits.DEPTH} deep; flatten the tree")


def _check_frames(roots: list[Frame], segments: int, text: str) -> None:
    named: dict[str | int, Frame] = {}
    for frame in walk(roots):
        _check_span(f"frame {frame.name!r}", frame.start, frame.end, text)
        if frame.id is not None and named.setdefault(frame.id, frame) is not frame:
            raise EntendreError(f"two frames have the id {frame.id!r}; give each its own")
        for index in (frame.segment, *(element.segment for element in frame.elements)):
            if index is not None and not 0 <= index < segments:
                raise EntendreError(
                    f"frame {frame.name!r} points to segment {index}, and the record has {segments}; "
                    "segments are counted from 0"
                )
    if any(element.ref is not None for frame in walk(roots) for element in frame.elements):
        _check_refs(roots, named)


def _check_refs(roots: list[Frame], named: dict[str | int, Frame]) -> None:
    from graphlib import CycleError, TopologicalSorter

    graph: TopologicalSorter[int] = TopologicalSorter()
    for frame in walk(roots):
        for element in frame.elements:
            if element.ref is not None and element.ref not in named:
                raise EntendreError(
                    f"element {element.name!r} of frame {frame.name!r} refers to {element.ref!r}, "
                    "which is no frame's id; correct the ref"
                )
            held = (element.frame, None if element.ref is None else named[element.ref])
            graph.add(id(frame), *(id(inner) for inner in held if inner))
    try:
        graph.prepare()
    except CycleError as error:
        names = {id(frame): frame.name for frame in walk(roots)}
        cycle = " < ".join(names[key] for key in error.args[1])
        raise EntendreError(f"the frames form a cycle ({cycle}); remove one of its refs") from None
