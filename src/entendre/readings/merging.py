"""Readings that mean the same are one reading."""

from collections.abc import Sequence
from operator import attrgetter

from msgspec import json

from entendre.records import Frame, Result

_encode = json.Encoder(order="sorted").encode
_CONFIDENCE = attrgetter("confidence")


def distinct(readings: Sequence[Result]) -> list[Result]:
    """The first reading, then the likeliest of each other meaning.

    Probabilities are not added, so that the best reading is the same however many are asked for.
    """
    found: dict[object, Result] = {}
    for reading in (readings[0], *sorted(readings[1:], key=_CONFIDENCE, reverse=True)):
        found.setdefault(_meaning(reading, _segment_meanings(reading)), reading)
    return list(found.values())


def pooled(readings: Sequence[Result]) -> list[Result]:
    """One reading for each meaning, best first, with the evidence of all the recogniser's paths added up."""
    found: dict[object, tuple[Result, list[object]]] = {}
    support: dict[object, float] = {}
    total = 1e-300
    for reading in sorted(readings, key=_CONFIDENCE, reverse=True):
        meanings, weight = _segment_meanings(reading), reading.confidence
        total += weight
        for meaning in set(meanings):
            support[meaning] = support.get(meaning, 0.0) + weight
        first = found.setdefault(_meaning(reading, meanings), (reading, meanings))[0]
        if first is not reading:
            first.confidence += weight
    for reading, meanings in found.values():
        for segment, meaning in zip(reading.segments, meanings, strict=True):
            segment.confidence = min(segment.confidence or 0.0, support[meaning] / total)
    return sorted((reading for reading, _ in found.values()), key=_CONFIDENCE, reverse=True)


def _segment_meanings(reading: Result) -> list[object]:
    meanings: list[object] = []
    for one in reading.segments:
        value = one.value.casefold() if type(one.value) is str else _encode((one.value, one.unresolved is True))
        meanings.append((one.mode, one.attribute, one.specifier, value))
    return meanings


def _meaning(reading: Result, segments: list[object]) -> object:
    frames = reading.frames
    nested = len(frames) > 1
    for element in frames[0].elements if frames else ():
        nested |= element.frame is not None
    if nested:
        return frozenset(segments), *[_shape(frame, segments) for frame in frames]
    return reading.intent, frozenset(segments)


def _shape(frame: Frame, segments: list[object]) -> object:
    return frame.name, frozenset(
        [
            (
                one.name,
                one.segment is not None and segments[one.segment],
                one.frame and _shape(one.frame, segments),
            )
            for one in frame.elements
        ]
    )
