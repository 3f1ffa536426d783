"""When a reading is right. Scoring and calibration share this one definition.

Only what the reference labels is judged: its intent if it has one, a segment's span if it has one and
both texts are the same, a value if it gives one, and trees if it has frames.
"""

import unicodedata
from collections.abc import Hashable, Iterator, Sequence
from typing import Any

from msgspec import UNSET, UnsetType

from entendre.records import Frame, Record, Result, Segment, flat_frame, walk

Reading = Record | Result
Span = tuple[int, int]
_UNRESOLVED = ("unresolved",)


def is_right(reference: Record, reading: Reading) -> bool:
    """Whether the intent, every segment and the trees are all right."""
    intent = intent_of(reference)
    if intent is not UNSET and intent != (intent_of(reading) or None):
        return False
    expected, found = _demands(reference, reading)
    if None in found or len(set(found)) < len(set(expected)):
        return False
    return not reference.frames or trees_match(reference, reading)


def segments_are_right(reference: Record, reading: Reading) -> list[bool]:
    """Whether the reference holds each of the reading's segments."""
    return [demand is not None for demand in _demands(reference, reading)[1]]


def trees_match(reference: Record, reading: Reading, *, frame_spans: bool = False) -> bool:
    """Whether the same frames hold the same segments, in any order; and span the same words, if asked."""
    expected, found = _demands(reference, reading)
    numbers: dict[Hashable, int] = {}
    return _forest(reference, expected, numbers, frame_spans) == _forest(reading, found, numbers, frame_spans)


def intent_of(reading: Reading) -> str | UnsetType | None:
    """The intent as labelled, or as the frames imply."""
    return reading.frames[0].name if reading.frames else reading.intent


def frames_of(reading: Reading) -> list[Frame]:
    """The trees as labelled, or as the intent implies."""
    return reading.frames or ([flat_frame(reading.intent, reading.segments)] if reading.intent else [])


def same_text(reference: Record, reading: Reading) -> bool:
    """Whether offsets into one text also hold in the other."""
    first, second = reference.text or "", reading.text or ""
    return first == second or first.rstrip().lower() == second.rstrip().lower()


def span_of(part: Segment | Frame, text: str | None) -> Span | None:
    """The offsets, without the spaces at either end."""
    if part.start is None or part.end is None:
        return None
    words = (text or "")[part.start : part.end]
    start = part.end - len(words.lstrip())
    return start, start + len(words.strip())


def words_key(segment: Segment, text: str | None) -> Hashable:
    """The segment's words, in a form that can be compared."""
    return _frozen(segment.text if segment.start is None or not text else text[segment.start : segment.end])


def value_key(segment: Segment, text: str | None) -> Hashable:
    """The segment's value, or else its words, in a form that can be compared."""
    if segment.unresolved:
        return _UNRESOLVED
    return words_key(segment, text) if segment.value is UNSET else _frozen(segment.value)


def _frozen(value: Any) -> Hashable:
    if isinstance(value, str):
        return " ".join(unicodedata.normalize("NFC", value).casefold().split())
    if isinstance(value, dict):
        return frozenset((key, _frozen(item)) for key, item in value.items())
    if isinstance(value, list):
        return ("list", *map(_frozen, value))
    return ("truth", value) if isinstance(value, bool) else value


def _reference_demands(reference: Record, reading: Reading) -> Iterator[Hashable]:
    comparable = same_text(reference, reading)
    for segment in reference.segments:
        label = segment.mode, segment.attribute, segment.specifier
        span = span_of(segment, reference.text) if comparable else None
        if segment.value is not UNSET:
            yield label, span, "value", value_key(segment, reference.text)
        elif span:
            yield label, span
        else:
            yield label, "words", words_key(segment, reference.text)


def _offers(segment: Segment, text: str | None) -> Iterator[Hashable]:
    """Each demand that the segment meets, the most exacting first."""
    label = segment.mode, segment.attribute, segment.specifier
    span, value = span_of(segment, text), value_key(segment, text)
    yield label, span, "value", value
    yield label, span
    yield label, None, "value", value
    yield label, "words", words_key(segment, text)
    yield label, "words", value


def _demands(reference: Record, reading: Reading) -> tuple[list[Hashable], list[Hashable]]:
    """What each reference segment demands, and the demand that each segment of the reading meets, or None."""
    expected = list(_reference_demands(reference, reading))
    known = set(expected)
    offers = (_offers(segment, reading.text) for segment in reading.segments)
    return expected, [next((offer for offer in each if offer in known), None) for each in offers]


def _forest(
    reading: Reading, segments: Sequence[Hashable], numbers: dict[Hashable, int], frame_spans: bool
) -> list[int]:
    """A number for each root, the same for equal trees.

    A shared frame is numbered once, so neither its `id` nor which parent nests it matters.
    """
    roots = frames_of(reading)
    named = {frame.id: frame for frame in walk(roots) if frame.id is not None}
    done: dict[int, int] = {}
    held: set[int] = set()
    stack = list(roots)
    while stack:  # A chain of refs may be longer than Python's recursion allows.
        frame = stack[-1]
        inner = [element.frame or (None if element.ref is None else named[element.ref]) for element in frame.elements]
        if waiting := [child for child in inner if child and id(child) not in done]:
            stack += waiting
            continue
        held.update(id(child) for child in inner if child)
        fillers = [
            (element.name, () if element.segment is None else segments[element.segment], done.get(id(child)))
            for element, child in zip(frame.elements, inner, strict=True)
        ]
        elements = sorted(numbers.setdefault(filler, len(numbers)) for filler in fillers)
        whole = len(roots) == 1 and frame is roots[0]  # A lone root spans the turn, stated or not.
        shape = (
            frame.name,
            tuple(elements),
            span_of(frame, reading.text) if frame_spans and not whole else None,
        )
        done[id(stack.pop())] = numbers.setdefault(("frame", shape), len(numbers))
    return sorted(done[id(root)] for root in roots if id(root) not in held)
