"""What a picture of a reading shows, whatever the medium: stretches of words, captions and a tree."""

import json
import re
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from msgspec import UNSET

from entendre.records import Element, Frame, Result, Segment, walk

MODE_NAMES = {"+": "affirmed", "-": "negated", "?": "asked", "~": "optional"}

# Controls move a terminal's cursor, directional overrides reorder what follows them,
# and a lone surrogate cannot be encoded.
UNPRINTABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


class Node(NamedTuple):
    """A frame, a filled element or a reference, under the name of the element that holds it."""

    role: str
    frame: str | None = None
    segment: Segment | None = None
    note: str = ""
    children: Sequence["Node"] = ()


def printable(text: str) -> str:
    r"""The text with each control character spelled out, as in `\x1b`. Tabs and line ends stay."""
    return UNPRINTABLE.sub(lambda found: ascii(found[0])[1:-1], text)


def stretches(text: str, segments: Sequence[Segment]) -> Iterator[tuple[str, Segment | None]]:
    """The whole text in order, each stretch with the segment that it expresses, if any."""
    done = 0
    for segment in sorted(segments, key=lambda segment: (segment.start or 0, -(segment.end or 0))):
        if segment.start is None or segment.end is None or not done <= segment.start < segment.end:
            continue
        if done < segment.start:
            yield text[done : segment.start], None
        yield text[segment.start : segment.end], segment
        done = segment.end
    if done < len(text):
        yield text[done:], None


def label(segment: Segment) -> str:
    """`attribute`, or `attribute/specifier`."""
    return f"{segment.attribute}/{segment.specifier}" if segment.specifier else segment.attribute


def value_caption(segment: Segment) -> str:
    """The segment's value in a few characters; empty if it has none."""
    if segment.unresolved is True:
        return "unresolved"
    return _caption(segment.text if segment.value is UNSET else segment.value)


def differences(reading: Result, best: Result) -> list[tuple[Segment, bool]]:
    """Each segment of an alternative, and whether it says something that the best reading does not."""

    def meaning(segment: Segment) -> tuple[str, str, str]:
        return segment.mode, label(segment), value_caption(segment)

    known = set(map(meaning, best.segments))
    return [(segment, meaning(segment) not in known) for segment in reading.segments]


def intent_caption(reading: Result) -> str:
    """The reading's intent; empty from a model that has none."""
    if reading.intent is UNSET:
        return ""
    return "out of scope" if reading.intent is None else reading.intent


def percent(probability: float) -> str:
    """A probability, never rounded to a certainty."""
    if 0 < probability < 0.01:
        return "<1%"
    return ">99%" if 0.99 < probability < 1 else f"{probability:.0%}"


def outline(frames: Sequence[Frame], segments: Sequence[Segment]) -> list[Node]:
    """One node for each root frame. A shared frame is drawn once, and referred to by its id."""
    names = {frame.id: frame.name for frame in walk(frames)}

    def of_frame(role: str, frame: Frame) -> Node:
        # What would only be said twice is left out: a role named as its frame, an evoker that is an element.
        said = {None, *(element.segment for element in frame.elements)}
        evoker = None if frame.segment in said else segments[frame.segment or 0]
        note = "" if frame.id is None else f"#{frame.id}"
        children = [of_element(element) for element in frame.elements]
        return Node("" if role == frame.name else role, frame.name, evoker, note, children)

    def of_element(element: Element) -> Node:
        if element.frame:
            node = of_frame(element.name, element.frame)
        elif element.ref is not None:
            node = Node(element.name, note=f"→ {names.get(element.ref, '')} #{element.ref}")
        else:
            node = Node(element.name)
        return node if element.segment is None else node._replace(segment=segments[element.segment])

    return [of_frame("", frame) for frame in frames]


def _caption(value: Any) -> str:
    match value:
        case None:
            return ""
        case str():
            return value
        case {"from": None, "to": highest}:
            return f"≤ {_caption(highest)}"
        case {"from": lowest, "to": None}:
            return f"≥ {_caption(lowest)}"
        case {"from": lowest, "to": highest}:
            return f"{_caption(lowest)} → {_caption(highest)}"
        case {"amount": amount, "currency": unit} | {"amount": amount, "unit": unit}:
            return f"{_caption(amount)} {_caption(unit)}".strip()
    return json.dumps(value, ensure_ascii=False)
