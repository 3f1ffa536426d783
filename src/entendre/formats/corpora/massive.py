"""MASSIVE's JSON Lines: `utt`, `intent`, and slots marked in `annot_utt` as `[name : words]`."""

import re

import msgspec
from msgspec import UNSET, Struct, UnsetType

from entendre.domain import Corpus, Domain
from entendre.errors import EntendreError
from entendre.formats.folders import missing_split, split_name
from entendre.formats.jsonl import decode_line
from entendre.formats.source import Source
from entendre.records import Record, Segment
from entendre.validation import to_record

MARKUP_KEY = '"annot_utt"'
_SLOT = re.compile(r"\[\s*([^\[\]:\s]+)\s*:([^\[\]]*)\]")


class _Row(Struct):
    annot_utt: str
    utt: str | None = None
    id: str | int | UnsetType = UNSET
    locale: str | None = None
    partition: str | None = None
    intent: str | UnsetType = UNSET


_ROW = msgspec.json.Decoder(_Row)


def looks_like_massive(source: Source) -> bool:
    """Whether the first line has MASSIVE's markup."""
    return MARKUP_KEY in source.raw.lstrip().partition("\n")[0]


def read_massive(source: Source) -> Corpus:
    """The rows of one partition. Their locale gives the language."""
    rows = [(decode_line(_ROW, line, place), place) for line, place in source.filled_lines()]
    present = {split_name(row.partition) for row, _ in rows if row.partition}
    notes = []
    if present and source.split is not None:
        if others := ", ".join(map(repr, sorted(present - {"train", "dev", "test", source.split}))):
            notes.append(f"{source.path}: rows not read, as their partition is no usual split: {others}")
        if source.split not in present:
            raise missing_split(source.path, source.split, present)
        rows = [(row, place) for row, place in rows if split_name(row.partition or "train") == source.split]
    locales = {row.locale for row, _ in rows if row.locale}
    language = locales.pop().partition("-")[0] if len(locales) == 1 else None
    return Corpus(records=[_record(row, place) for row, place in rows], domain=Domain(language=language), notes=notes)


def _record(row: _Row, place: str) -> Record:
    text, segments = "", []
    pieces = _SLOT.split(row.annot_utt)
    for before, name, words in zip(pieces[::3], pieces[1::3], pieces[2::3], strict=False):
        start = len(text) + len(before)
        text += before + words.strip()
        segments.append(Segment(attribute=name, start=start, end=len(text)))
    text += pieces[-1]
    if text.count("[") + text.count("]") > (row.utt or "").count("[") + (row.utt or "").count("]"):
        raise EntendreError('"annot_utt" has a stray bracket; write each slot as [name : words]', place)
    if row.utt is not None and row.utt != text and "".join(row.utt.split()) == "".join(text.split()):
        _move(segments, text, row.utt)  # The markup adds spaces, in scripts that have none.
        text = row.utt
    return to_record(Record(id=row.id, text=text, intent=row.intent, segments=segments, place=place))


def _move(segments: list[Segment], spaced: str, text: str) -> None:
    old, new = ([at for at, letter in enumerate(each) if not letter.isspace()] for each in (spaced, text))
    moved = dict(zip(old, new, strict=True))
    for segment in segments:
        start, end = segment.start or 0, segment.end or 0
        segment.start, segment.end = (moved[start], moved[end - 1] + 1) if start < end else (0, 0)
