"""The flat meaning, scored by place (spans) and by content (triples of mode, attribute and value)."""

from collections.abc import Hashable, Iterator, Sequence
from typing import NamedTuple

from msgspec import UNSET

from entendre.drawing.outline import label
from entendre.readings.correctness import span_of, value_key, words_key
from entendre.records import Segment
from entendre.scoring.pairing import Pair
from entendre.scoring.tally import Tally


class Triple(NamedTuple):
    """A segment, and the value by which it is compared."""

    segment: Segment
    value: Hashable


Triples = tuple[list[Triple], list[Triple]]  # A turn's reference, then its reading.


def label_of(segment: Segment) -> str:
    """Mode, attribute and specifier as the domain file's markup writes them: `-city/destination`."""
    return segment.mode.strip("+") + label(segment)


def triples_of(pair: Pair) -> Triples:
    """Both sides' triples. Where the reference gives words and no value, the reading's words count."""
    reference, reading = pair.reference, pair.reading
    expected = [Triple(segment, value_key(segment, reference.text)) for segment in reference.segments]
    values = {(segment.attribute, value) for segment, value in expected if segment.value is not UNSET}
    said = {value for segment, value in expected if segment.value is UNSET}
    proposed = []
    for segment in reading.segments:
        value = value_key(segment, reading.text)
        if said and value not in said and (segment.attribute, value) not in values:
            words = words_key(segment, reading.text)
            value = words if words in said else value
        proposed.append(Triple(segment, value))
    return expected, proposed


def tally_triples(pairs: Sequence[Pair], turns: Sequence[Triples]) -> tuple[Tally, float]:
    """The triples of each turn compared as sets, and the share of turns whose sets are equal."""
    tally, equal = Tally(), 0
    for pair, turn in zip(pairs, turns, strict=True):
        expected, proposed = ({(label_of(segment), value) for segment, value in side} for side in turn)
        tally.add(expected, proposed)
        equal += expected == proposed and not pair.failed
    return tally, equal / len(pairs)


def tally_spans(pairs: Sequence[Pair]) -> Tally:
    """Labelled spans. One that may be a reference's segment without a span is neither right nor wrong."""
    placed = {segment.attribute for segment in _expected(pairs) if segment.start is not None}
    never_placed = {segment.attribute for segment in _expected(pairs)} - placed
    tally = Tally()
    for reference, reading, _, _ in pairs:
        unplaced = {segment.attribute for segment in reference.segments if segment.start is None}
        expected = _spans(reference.segments, reference.text)
        judged = {
            item
            for item, segment in _spans(reading.segments, reading.text).items()
            if item in expected or not (segment.attribute in unplaced or segment.attribute in never_placed)
        }
        tally.add(set(expected), judged)
    return tally


def values_on_right_spans(pairs: Sequence[Pair]) -> Iterator[bool]:
    """For each rightly found span whose value the reference gives, whether the value is right."""
    for reference, reading, _, _ in pairs:
        valued = [segment for segment in reference.segments if segment.value is not UNSET]
        found = _spans(reading.segments, reading.text) if valued else {}
        for item, segment in _spans(valued, reference.text).items():
            if item in found:
                yield value_key(segment, reference.text) == value_key(found[item], reading.text)


def _expected(pairs: Sequence[Pair]) -> Iterator[Segment]:
    return (segment for pair in pairs for segment in pair.reference.segments)


def _spans(segments: Sequence[Segment], text: str | None) -> dict[tuple[str, Hashable], Segment]:
    return {(label_of(segment), span): segment for segment in segments if (span := span_of(segment, text))}
