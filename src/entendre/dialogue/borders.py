"""What stands beside a typed segment. Mostly it shows at once that the segment holds its whole value."""

from collections.abc import Container, Iterator, Sequence
from itertools import takewhile

from entendre.dictionary.typed import Reader
from entendre.records import Segment

JOINED = ""  # among an attribute's borders: the examples cut one match into several segments

_REACH = 20  # characters on each side of a segment, in which its value may go on


def may_be_cut(text: str, segments: Sequence[Segment], at: int, reader: Reader, borders: Container[str]) -> bool:
    """False if nothing beside a segment can belong to its value, but for words that examples leave outside."""
    segment, rules = segments[at], reader.rules
    start, end, grammar = segment.start or 0, segment.end or 0, rules.grammar
    if (start and text[start - 1] in grammar.scanner.signs) or text[end : end + 1] == "-":
        return True
    before, after = _sides(text, segments, at, reader)
    for words, beside in ((before, at - 1), (after, at + 1)):
        for word in words:
            if word not in rules.vocabulary and not word[-1].isdecimal():
                break
            if word not in borders:
                return True
        else:
            if 0 <= beside < len(segments) and _may_share(text, segment, segments[beside], reader, borders):
                return True
    return len(after) > 2 and after[2] in grammar.closers and after[2] not in borders  # "[3] stars or more"


def bordering(text: str, segments: Sequence[Segment], at: int, reader: Reader) -> Iterator[str]:
    """The words beside a labelled segment that might have been part of it."""
    rules = reader.rules
    for words in _sides(text, segments, at, reader):
        yield from takewhile(lambda word: word in rules.vocabulary and word not in rules.grammar.numerals, words)


def tells_half(text: str, other: Segment, reader: Reader) -> bool:
    """Whether a time may take its half of the day from this segment, or from the next words: "[Friday] evening"."""
    if reader.type != "time" or other.end is None:
        return False
    grammar = reader.rules.grammar
    rest = grammar.scanner.words(text[other.end : other.end + _REACH])[:1]
    return not grammar.halves.isdisjoint(grammar.scanner.words(text[other.start : other.end]) + rest)


def _sides(text: str, segments: Sequence[Segment], at: int, reader: Reader) -> tuple[list[str], list[str]]:
    """The grammar's words before a segment and after it, nearest first, as far as the next segments."""
    start, end = segments[at].start or 0, segments[at].end or 0
    before = text[segments[at - 1].end if at else 0 : start][-_REACH:]
    after = text[end : segments[at + 1].start if at + 1 < len(segments) else None][:_REACH].rstrip(" .?!")
    words = reader.rules.grammar.scanner.words
    return words(before)[::-1] if before else [], words(after) if after else []


def _may_share(text: str, segment: Segment, other: Segment, reader: Reader, borders: Container[str]) -> bool:
    if other.unresolved or segment.unresolved:
        return True
    if other.attribute == segment.attribute:
        return other.specifier == segment.specifier and JOINED not in borders
    return tells_half(text, other, reader)
