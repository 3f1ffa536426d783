"""Real labels are untidy. Later stages rely on sorted, disjoint spans of whole words."""

from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Mapping, Sequence

from msgspec import UNSET
from msgspec.structs import replace

from entendre.records import Element, Frame, Record, Segment
from entendre.words.tokeniser import tokenise

_TRIMMED = "trimmed of spaces"
_WIDENED = "widened to whole words"
_EMPTY = "dropped for holding no word"
_OVERLAPPING = "dropped for overlapping a longer or earlier one"


def tidy(records: Sequence[Record]) -> tuple[list[Record], list[str]]:
    """Tidy copies of the records, and one note for each kind of repair."""
    first, table, _ = tokenise([record.text or "" for record in records])
    bounds, starts, ends = first.tolist(), table["start"].tolist(), table["end"].tolist()
    counts: Counter[str] = Counter()
    places: dict[str, str] = {}
    tidied = []
    for record, low, high in zip(records, bounds, bounds[1:], strict=False):
        repairs: list[str] = []
        text, words = record.text or "", (starts[low:high], ends[low:high])
        fitted = {
            index: whole
            for index, segment in enumerate(record.segments)
            if (whole := _fit(segment, text, *words, repairs))
        }
        if record.frames and record.intent is UNSET:
            record = replace(record, intent=record.frames[0].name)
        tidied.append(with_segments(record, _disjoint(fitted, len(text), repairs)))
        for repair in repairs:
            counts[repair] += 1
            places.setdefault(repair, record.place or repr(text[:60]))
    notes = [
        f"{count:,} labelled span{'s' * (count > 1)} {repair} (first: {places[repair]})"
        for repair, count in counts.items()
    ]
    return tidied, notes


def with_segments(record: Record, kept: Mapping[int, Segment]) -> Record:
    """A copy that holds these segments, given by their present index, in spoken order."""
    segments, frames = arrange(kept, record.frames or [])
    return replace(record, segments=segments, frames=frames or record.frames)


def arrange(kept: Mapping[int, Segment], frames: list[Frame]) -> tuple[list[Segment], list[Frame]]:
    """The segments in spoken order, those without a span last, and frames that point to their new places."""
    order = sorted(kept, key=lambda index: (kept[index].start is None, kept[index].start, index))
    moved = {old: new for new, old in enumerate(order)}
    return [kept[index] for index in order], [_renumber(frame, moved) for frame in frames]


def _renumber(frame: Frame, moved: Mapping[int, int]) -> Frame:
    elements = [
        Element(
            element.name,
            None if element.segment is None else moved.get(element.segment),
            element.frame and _renumber(element.frame, moved),
            element.ref,
        )
        for element in frame.elements
        if element.segment is None or element.segment in moved or element.frame or element.ref is not None
    ]
    return replace(frame, elements=elements, segment=None if frame.segment is None else moved.get(frame.segment))


def _fit(segment: Segment, text: str, starts: list[int], ends: list[int], repairs: list[str]) -> Segment | None:
    if segment.start is None or segment.end is None:
        return segment
    said = text[segment.start : segment.end]
    start = segment.start + len(said) - len(said.lstrip())
    end = start + len(said.strip())
    first, last = bisect_right(ends, start), bisect_left(starts, end) - 1
    if start == end or first > last:
        repairs.append(_EMPTY)
        return None
    if end - start < len(said):
        repairs.append(_TRIMMED)
    # The final dot of "p.m." belongs to the word, but leaving it out cuts nothing.
    if starts[first] < start or text[end : ends[last]].strip("."):
        repairs.append(_WIDENED)
    start, end = min(start, starts[first]), max(end, ends[last])
    return replace(segment, start=start, end=end, text=text[start:end])


def _disjoint(segments: dict[int, Segment], length: int, repairs: list[str]) -> dict[int, Segment]:
    spans = sorted(
        (segment.start - segment.end, segment.start, index, segment.end)
        for index, segment in segments.items()
        if segment.start is not None and segment.end is not None
    )
    taken = bytearray(length)
    for _, start, index, end in spans:
        if 1 in taken[start:end]:
            repairs.append(_OVERLAPPING)
            del segments[index]
        else:
            taken[start:end] = b"\1" * (end - start)
    return segments
