"""Two commands in one breath, for a model whose examples each hold one.

The turn is cut at a conjunction that a typical first word follows, and each part is read alone. If every part
is a likely command, each gives a root frame. Examples that would be cut so, and are labelled as one command,
turn this off.
"""

import math
from collections.abc import Callable, Sequence
from functools import cached_property
from itertools import pairwise

from msgspec import Struct
from msgspec.structs import replace

from entendre.engines.turn import Readings, Turn
from entendre.languages import facts
from entendre.records import Frame, Record, Result
from entendre.words.tokeniser import split, split_all

Reader = Callable[[Sequence[Turn]], list[Readings]]
_LIKELY = 0.6
_MOST_PARTS = 4
_TRIED = 300  # examples with a conjunction


class Commands(Struct, dict=True):
    """`openers` are the folded words with which commands begin."""

    conjunctions: list[str]
    articles: list[str]
    openers: list[str]

    @cached_property
    def _openers(self) -> frozenset[str]:
        return frozenset(self.openers).difference(self.articles)

    def may_join(self, text: str) -> bool:
        """False if the text holds no conjunction."""
        lower = text.lower()
        for conjunction in self.conjunctions:
            if conjunction in lower and conjunction in lower.split():
                return True
        return False

    def separately(self, turn: Turn, whole: Result, read: Reader) -> Result | None:
        """The reading with a root frame for each command, if the turn holds several."""
        spans = self._parts(whole)
        if not 1 < len(spans) <= _MOST_PARTS:
            return None
        found = read([Turn(whole.text[start:end], turn.call) for start, end in spans])
        parts = [readings.in_scope[0] for readings in found]
        chances = [part.confidence * (1 - one.stray) for part, one in zip(parts, found, strict=True)]
        if min(chances) < _LIKELY or not all(part.frames for part in parts):
            return None
        if any(one.intent == two.intent and not _repeats(one, two) for one, two in pairwise(parts)):
            return None
        return _joined(whole, parts, [start for start, _ in spans], math.prod(chances))

    def _parts(self, whole: Result) -> list[tuple[int, int]]:
        words = split(whole.text)
        taken = [(one.start, one.end or 0) for one in whole.segments if one.start is not None]
        spans: list[tuple[int, int]] = []
        low = 0
        for at, word in enumerate(words):
            if word.folded in self.conjunctions and at >= low + 2 and len(spans) <= _MOST_PARTS:
                opener = at + 1 + (at + 1 < len(words) and words[at + 1].folded in self.conjunctions)
                opens = opener + 1 < len(words) and words[opener].folded in self._openers
                if opens and not any(start <= word.start < end for start, end in taken):
                    spans.append((words[low].start, word.start))
                    low = opener
        return [*spans, (words[low].start, len(whole.text))] if spans else []


def _repeats(one: Result, two: Result) -> bool:
    """Whether two parts of one intent give the same attribute, and so cannot be one command said at length."""
    return len({segment.attribute for segment in one.segments} & {segment.attribute for segment in two.segments}) > 1


def _joined(whole: Result, parts: Sequence[Result], offsets: Sequence[int], confidence: float) -> Result:
    placed = [(segment, offset) for part, offset in zip(parts, offsets, strict=True) for segment in part.segments]
    placed.sort(key=lambda one: one[0].start is None)
    numbers = {id(segment): number for number, (segment, _) in enumerate(placed)}

    def moved(frame: Frame, part: Result, offset: int) -> Frame:
        elements = [
            replace(
                element,
                segment=None if element.segment is None else numbers[id(part.segments[element.segment])],
                frame=element.frame and moved(element.frame, part, offset),
                ref=None if element.ref is None else f"{offset}.{element.ref}",
            )
            for element in frame.elements
        ]
        return Frame(
            frame.name,
            elements,
            None if frame.id is None else f"{offset}.{frame.id}",
            None if frame.start is None else frame.start + offset,
            None if frame.end is None else frame.end + offset,
            None if frame.segment is None else numbers[id(part.segments[frame.segment])],
        )

    frames = [moved(frame, part, offset) for part, offset in zip(parts, offsets, strict=True) for frame in part.frames]
    for segment, offset in placed:
        if segment.start is not None and segment.end is not None:
            segment.start, segment.end = segment.start + offset, segment.end + offset
    segments = [segment for segment, _ in placed]
    return replace(whole, intent=frames[0].name, confidence=confidence, segments=segments, frames=frames)


def learn_commands(
    records: Sequence[Record], language: str, turns: Callable[[Record], Turn], read: Reader
) -> Commands | None:
    """How to cut turns, or None if the examples show several root frames themselves, or speak against cutting."""
    known = facts(language, "commands")
    meant = [record for record in records if record.intent and record.text]
    if not known or not meant or any(len(record.frames or ()) > 1 for record in meant):
        return None
    firsts = [" ".join((record.text or "").split()[:2]) for record in meant if not _opens_with_segment(record)]
    openers = sorted({words[0].folded for words in split_all(list(set(firsts))) if len(words) > 1})
    commands = Commands(known["conjunctions"], known["articles"], openers)
    tried = [turns(record) for record in meant if commands.may_join(record.text or "")][:_TRIED]
    wholes = (readings.in_scope[0] for readings in read(tried))
    return None if any(commands.separately(*pair, read) for pair in zip(tried, wholes, strict=True)) else commands


def _opens_with_segment(record: Record) -> bool:
    return bool(record.segments) and record.segments[0].start == 0
