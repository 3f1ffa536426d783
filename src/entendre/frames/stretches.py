"""A turn as the paper sees it: a sequence of concepts, with `null` for the words of no segment."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import msgspec

from entendre.records import Record, Result, Segment, value_of
from entendre.words.tokeniser import Word, split_all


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
        low = done
        while low < len(words) and words[low].end <= start:
            low += 1
        if low > done:
            stretches.append(Stretch(words[done:low]))
        done = low
        while done < len(words) and words[done].start < (segment.end or 0):
            done += 1
        stretches.append(Stretch(words[low:done], index, segment, value_of(segment, turn.text)))
    if done < len(words) or not stretches:
        stretches.append(Stretch(words[done:]))
    stretches += [
        Stretch([], index, segment, value_of(segment, turn.text))
        for index, segment in enumerate(turn.segments)
        if segment.start is None
    ]
    return stretches
