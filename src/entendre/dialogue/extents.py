"""The whole of a typed value. An engine may cut one short, and "quarter to [eight]" is not 8:00.

The grammar's match replaces the segment if it means something else, unless the examples leave out all the words
that it would add: they may label "under [$20]" so, and tell the bound in another way.
"""

from bisect import bisect_right
from collections.abc import Container, Iterator, Sequence
from itertools import takewhile
from operator import itemgetter
from typing import Any

from entendre.dialogue.draft import Draft, Placed
from entendre.dictionary.runs import Run, covering
from entendre.dictionary.typed import Reader
from entendre.records import Segment
from entendre.words.tokeniser import PAUSE

_REACH = 20  # characters on each side of a segment, in which its value may go on
_WORDY = ("number", "ordinal", "date", "datetime")  # Their bare forms would take in any word: "a", "May", "2".
JOINED = ""  # among an attribute's borders: the examples cut one match into several segments

Match = tuple[int, int, Any]


def surroundings(text: str, segments: Sequence[Segment], at: int, reader: Reader) -> tuple[list[str], list[str]]:
    """The grammar's words before a segment and after it, nearest first, as far as the next segments."""
    start, end = segments[at].start or 0, segments[at].end or 0
    low = max(start - _REACH, (segments[at - 1].end or 0) if at else 0)
    high = min(end + _REACH, (segments[at + 1].start or len(text)) if at + 1 < len(segments) else len(text))
    words = reader.rules.grammar.scanner.words
    return words(text[low:start])[::-1] if low < start else [], words(text[end:high]) if end < high else []


def may_be_cut(text: str, segments: Sequence[Segment], at: int, reader: Reader, borders: Container[str]) -> bool:
    """False if nothing beside a segment can belong to its value, which is so of most."""
    segment, rules = segments[at], reader.rules
    start, end, grammar = segment.start or 0, segment.end or 0, rules.grammar
    if (start and text[start - 1] in grammar.scanner.signs) or text[end : end + 1] == "-":
        return True
    before, after = surroundings(text, segments, at, reader)
    for words, beside in ((before, at - 1), (after, at + 1)):
        for word in words:
            if word not in rules.vocabulary and not word[-1].isdecimal():
                break
            if word not in borders:
                return True
        else:
            if 0 <= beside < len(segments) and _may_share(segment, segments[beside], reader, borders):
                return True
    return len(after) > 2 and after[2] in grammar.closers and after[2] not in borders  # "[3] stars or more"


def _may_share(segment: Segment, other: Segment, reader: Reader, borders: Container[str]) -> bool:
    if other.attribute == segment.attribute:
        return other.specifier == segment.specifier and JOINED not in borders
    grammar = reader.rules.grammar
    return reader.type == "time" and not grammar.halves.isdisjoint(grammar.scanner.words(other.text or ""))


def bordering(sides: tuple[list[str], list[str]], reader: Reader) -> Iterator[str]:
    """Of a labelled segment's surroundings, the words that might have been part of it."""
    rules = reader.rules
    for words in sides:
        yield from takewhile(lambda word: word in rules.vocabulary and word not in rules.grammar.numerals, words)


def complete(draft: Draft) -> None:
    """Give each typed segment the rest of its value."""
    for placed, reader, run, added, value in cuts(draft):
        segment = placed.segment
        if added is None:
            draft.set_value(placed, value)
        elif not added or not draft.habits.borders_of(segment.attribute, reader) >= added:
            draft.put(run, segment.attribute, segment.specifier, segment.mode)


def cuts(draft: Draft) -> Iterator[tuple[Placed, Reader, Run, set[str] | None, Any]]:
    """Each segment within a match of another value, with the match's run, added words and value.

    No words are added to a time that only takes its half of the day from another segment: "[tonight] at [8]".
    """
    found: dict[Reader, list[Match]] = {}
    for placed in draft.placed():
        segment = placed.segment
        reader = draft.dictionary.readers.get(segment.attribute)
        if reader is None or not placed.low < placed.high or draft.owners[placed.low] is not placed:
            continue
        if reader not in found:
            found[reader] = reader.rules.search(draft.text, draft.call.clock, reader.past, reader.type not in _WORDY)
        matches = found[reader]
        at = bisect_right(matches, segment.start or 0, key=itemgetter(0)) - 1
        if at < 0 or matches[at][1] < (segment.end or 0) - draft.text.endswith(".", 0, segment.end):
            continue
        start, end, value = matches[at]
        if segment.value in (value, str(value)) or (segment.value is None and not segment.unresolved):
            continue
        run = covering(draft.words, start, end)
        others = [other.segment for other in draft.placed(*run) if other is not placed]
        if any((other.attribute, other.specifier) != (segment.attribute, segment.specifier) for other in others):
            if reader.type == "time" and isinstance(value, str) and value[2:] == str(segment.value)[2:]:
                yield placed, reader, run, None, value
        elif _is_one_value(draft, placed, reader, run, value, others):
            words = reader.rules.grammar.scanner.words
            added = {*words(draft.text[start : segment.start]), *words(draft.text[segment.end : end])}
            if added or start < (segment.start or 0):
                yield placed, reader, run, {JOINED} if others else added, value


def _is_one_value(draft: Draft, placed: Placed, reader: Reader, run: Run, value: Any, others: list[Segment]) -> bool:
    (low, high), grammar = run, reader.rules.grammar
    if any(draft.words[at].gap >= PAUSE for at in range(low + 1, high) if not placed.low < at < placed.high):
        return False
    if any(owner.low < low or high < owner.high for owner in draft.placed(low, high)):
        return False
    last = draft.said[high - 1]
    counts = high > placed.high and (last in grammar.numerals or last.isdecimal()) and not draft.ends_phrase(high)
    if counts and reader.type != "number":
        return False  # "at [five] twenty people"
    if not (isinstance(value, dict) and "from" in value):
        return True
    # A role or a second segment tells a bound already, and "turn it up to [21]" has none.
    beside = draft.said[low : placed.low][-1:] + draft.said[placed.high : high][:1]
    return not (others or placed.segment.specifier) and grammar.arrows.isdisjoint(beside)
