"""Dates and times that depend on each other: the two ends of a range, or of a stay."""

from collections.abc import Iterator, Sequence
from datetime import datetime, timedelta
from itertools import pairwise

from msgspec import UNSET

from entendre.dictionary.call import Call
from entendre.dictionary.dictionary import Dictionary
from entendre.dictionary.typed import Reader
from entendre.records import Result, Segment
from entendre.values import CLOCK_TYPES

_LINK = 20  # characters between the ends of a range
_STAY = timedelta(days=31)
_OPENER = 12  # characters before it, for "between" or "du"


def share_ranges(result: Result, call: Call, dictionary: Dictionary) -> None:
    """Read "du [3] au [5 mai]" as one range, so that its ends share their month and keep their order."""
    readers = dictionary.readers
    for first, second in pairwise(result.segments):
        reader = readers.get(first.attribute)
        if reader is None or reader.type not in CLOCK_TYPES or reader != readers.get(second.attribute):
            continue
        if first.start is None or first.end is None or second.start is None or second.start - first.end > _LINK:
            continue
        if first.mode != second.mode or isinstance(first.value, dict) or isinstance(second.value, dict):
            continue
        grammar = reader.rules.grammar
        if grammar.links.isdisjoint(grammar.scanner.words(result.text[first.start : second.end])):
            continue
        origin = max(0, first.start - _OPENER)
        text = result.text[origin : second.end]
        for start, end, value in reader.find(text, call.clock):
            spans_both = origin + start < first.end and second.start < origin + end
            if spans_both and isinstance(value, dict) and value.get("from") and value.get("to"):
                if not call.consulted:
                    reader.at(text[start:end], call.now)  # tells the call if the range depends on its clock
                first.value, second.value = value["from"], value["to"]
                first.unresolved = second.unresolved = UNSET


def keep_order(segments: Sequence[Segment], dictionary: Dictionary, unordered: Sequence[str]) -> None:
    """In "I arrive on March 12 and leave on the 15th", read the second date from the first."""
    for first, second in backward_dates(segments, dictionary):
        if first.attribute not in unordered:
            reader = dictionary.readers[first.attribute]
            second.value = _soon_after(reader, second.text or "", first.value) or second.value


def backward_dates(segments: Sequence[Segment], dictionary: Dictionary) -> Iterator[tuple[Segment, Segment]]:
    """The pairs of dates whose roles follow each other, and whose values do not."""
    dates = [one for one in segments if one.specifier and one.mode == "+" and isinstance(one.value, str)]
    for first, second in pairwise(dates):
        lexicon = dictionary.attributes.get(first.attribute)
        if lexicon and lexicon.type == "date" and second.attribute == first.attribute:
            said = [first.specifier, second.specifier]
            if second.value < first.value and [role for role in lexicon.specifiers if role in said] == said:
                yield first, second


def _soon_after(reader: Reader, text: str, start: str) -> str | None:
    """The day that the words name within a month of `start`. "Tomorrow" names none: it counts from today."""
    try:
        origin = datetime.fromisoformat(start)
        value = reader.at(text, origin)
        day = datetime.fromisoformat(str(value))
        named = all(reader.at(text, day - timedelta(days=back)) == value for back in (1, 2))
    except (ValueError, OverflowError):  # a listed value, a range, or the calendar's edge
        return None
    return str(value) if named and timedelta(0) <= day - origin <= _STAY else None
