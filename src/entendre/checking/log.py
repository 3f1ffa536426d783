"""The turns of a server's log that are most worth labelling."""

import heapq
from collections.abc import Hashable, Sequence
from pathlib import Path

import msgspec
from msgspec import Struct

from entendre.checking.report import Unsure
from entendre.errors import EntendreError
from entendre.formats.jsonl import decode_line, decode_record
from entendre.formats.markup import to_markup
from entendre.formats.source import Source
from entendre.records import Record
from entendre.words.tokeniser import split


class _Logged(Struct):
    confidence: float | None = None


def least_confident(log: Path, count: int, examples: Sequence[Record]) -> list[Unsure]:
    """The log's least confident turns, distinct in their words, without those that are examples already."""
    known = {_wording(example) for example in examples}
    decoder = msgspec.json.Decoder(_Logged)
    turns: dict[Hashable, Unsure] = {}
    for line, place in Source(Path(log), None, "utf-8").filled_lines(raw=True):
        confidence, record = decode_line(decoder, line, place).confidence, decode_record(line, place)
        if confidence is None:
            raise EntendreError("the record has no confidence; give the log of `entendre serve --log`", place)
        if not record.text or (wording := _wording(record)) in known:
            continue
        turn = Unsure(place, record.text, record.intent or None, to_markup(record), confidence)
        if earlier := turns.get(wording):
            turn = min(earlier, turn, key=lambda each: each.confidence)
            turn.times = earlier.times + 1
        turns[wording] = turn
    return heapq.nsmallest(count, turns.values(), key=lambda turn: turn.confidence)


def _wording(record: Record) -> Hashable:
    expects = record.context.expects if record.context else None
    return tuple(word.folded for word in split(record.text or "")), tuple(expects or ())
