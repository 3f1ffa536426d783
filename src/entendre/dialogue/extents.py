"""The whole of a typed value. An engine may cut one short, and "quarter to [eight]" is not 8:00.

The grammar's match replaces the segment if it means something else, unless the examples leave out all the words
that it would add. If they label "under [$20]" so, they tell bounds in another way, and none is added.
"""

import re
from bisect import bisect_right
from collections.abc import Iterator
from operator import itemgetter
from typing import Any, NamedTuple

from entendre.dialogue.borders import JOINED, tells_half
from entendre.dialogue.draft import Draft, Placed
from entendre.dictionary.runs import Run, covering
from entendre.dictionary.typed import Reader
from entendre.records import Segment
from entendre.words.tokeniser import PAUSE

_Match = tuple[int, int, Any]  # start, end, value
_YEAR = re.compile(r"\d{4}")  # A comma may stand before one.


class Cut(NamedTuple):
    """A segment within a match that means `value`. With no run, it keeps its span, as in "[tonight] at [8]"."""

    placed: Placed
    reader: Reader
    value: Any
    run: Run | None = None
    added: frozenset[str] = frozenset()  # none, if only a sign is missing


def complete(draft: Draft) -> None:
    """Give each typed segment the rest of its value."""
    for placed, reader, value, run, added in cuts(draft):
        segment = placed.segment
        if run is None:
            draft.set_value(placed, value)
        elif not added or not added <= draft.habits.borders_of(segment.attribute, reader):
            draft.put(run, segment.attribute, segment.specifier, segment.mode)


def cuts(draft: Draft) -> Iterator[Cut]:
    """Each typed segment that is only a part of its value. One that has meanwhile been replaced is passed over."""
    found: dict[Reader, list[_Match]] = {}
    for placed in draft.placed():
        reader = draft.dictionary.readers.get(placed.segment.attribute)
        if reader is None or draft.owners[placed.low] is not placed:
            continue
        if reader not in found:
            found[reader] = reader.rules.search(_masked(draft, reader), draft.call.clock, reader.past, known=True)
        count = bisect_right(found[reader], placed.segment.start or 0, key=itemgetter(0))
        if count and (cut := _cut(draft, placed, reader, found[reader][count - 1])):
            yield cut


def _cut(draft: Draft, placed: Placed, reader: Reader, match: _Match) -> Cut | None:
    (start, end, value), segment = match, placed.segment
    run = covering(draft.words, start, end)
    is_question = segment.value is None and not segment.unresolved
    if run[1] < placed.high or is_question or segment.value in (value, str(value)):
        return None
    others = [other.segment for other in draft.placed(*run) if other is not placed and not other.segment.unresolved]
    if any((other.attribute, other.specifier) != (segment.attribute, segment.specifier) for other in others):
        other_half = reader.type == "time" and isinstance(value, str) and value[2:] == str(segment.value)[2:]
        return Cut(placed, reader, value) if other_half else None
    words = reader.rules.grammar.scanner.words
    added = words(draft.text[start : segment.start]) + words(draft.text[segment.end : end])
    if (added or start < (segment.start or 0)) and _is_one_value(draft, placed, reader, run, value, others):
        return Cut(placed, reader, value, run, frozenset([JOINED] if others else added))
    return None


def _masked(draft: Draft, reader: Reader) -> str:
    """The text without the values of other types, lest the "2" of "for 2 tomorrow evening at 8" be the time."""
    characters = list(draft.text)
    for placed in draft.placed():
        other = placed.segment
        if not (other.unresolved or draft.lexicon(placed).reader == reader or tells_half(draft.text, other, reader)):
            characters[other.start : other.end] = "x" * len(draft.text[other.start : other.end])
    return "".join(characters)


def _is_one_value(draft: Draft, placed: Placed, reader: Reader, run: Run, value: Any, others: list[Segment]) -> bool:
    (low, high), grammar = run, reader.rules.grammar
    joints = (at for at in range(low + 1, high) if not placed.low < at < placed.high)
    if any(draft.words[at].gap >= PAUSE and not _YEAR.fullmatch(draft.said[at]) for at in joints):
        return False
    if any(owner.low < low or high < owner.high for owner in draft.placed(low, high)):
        return False
    last = draft.said[high - 1]
    counts = high > placed.high and (last in grammar.numerals or last.isdecimal()) and not draft.ends_phrase(high)
    if counts and reader.type != "number":
        return False  # "at [five] twenty people"
    if not (isinstance(value, dict) and "from" in value):
        return True
    if others or placed.segment.specifier:
        return False  # A second segment or a role tells the bound already.
    beside = draft.said[low : placed.low][-1:] + draft.said[placed.high : high][:1]
    borders = draft.habits.borders_of(placed.segment.attribute, reader)
    return grammar.bounds.isdisjoint(borders) and grammar.arrows.isdisjoint(beside)  # "turn it up to [21]"
