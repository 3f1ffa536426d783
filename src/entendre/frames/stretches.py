"""A turn as the paper sees it: a sequence of concepts, with `null` for the words of no segment."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from operator import attrgetter
from typing import Any, NamedTuple

import msgspec

from entendre.records import Record, Result, Segment, value_of
from entendre.words.tokeniser import Word, split_all

_START, _END = attrgetter("start"), attrgetter("end")


class Stretch(NamedTuple):
    """The words of one segment, or those between two segments."""

    words: list[Word]
    position: int | None = None  # of the segment, in the turn's list
    segment: Segment | None = None
    value: Any = None


def cut(turns: Sequence[Record | Result]) -> list[list[Stretch]]:
    """Each turn's stretches in spoken order: at least one, with span-less segments last."""
    texts = [turn.text or "" for turn in turns]
    return [_cut(turn, words) for turn, words in zip(turns, split_all(texts), strict=True)]


def value_text(value: Any) -> str:
    """A value as a unit or a rule writes it."""
    return value if isinstance(value, str) else msgspec.json.encode(value, order="sorted").decode()


def _cut(turn: Record | Result, words: list[Word]) -> list[Stretch]:
    spoken = sorted((segment.start, index) for index, segment in enumerate(turn.segments) if segment.start is not None)
    stretches = []
    done = 0
    for start, index in spoken:
        segment = turn.segments[index]
        low = bisect_right(words, start, done, key=_END)
        if low > done:
            stretches.append(Stretch(words[done:low]))
        done = bisect_left(words, segment.end or 0, low, key=_START)
        stretches.append(Stretch(words[low:done], index, segment, value_of(segment, turn.text)))
    if done < len(words) or not stretches:
        stretches.append(Stretch(words[done:]))
    stretches += [
        Stretch([], index, segment, value_of(segment, turn.text))
        for index, segment in enumerate(turn.segments)
        if segment.start is None
    ]
    return stretches
