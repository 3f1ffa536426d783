"""An example's meaning as nested runs of characters, which is what the tagger learns to find."""

from collections.abc import Iterator, Sequence

from msgspec import UNSET, Struct

from entendre.engines.learned.labels import EVOKES, OUT_OF_SCOPE, SEVERAL, UNNAMED, Label
from entendre.records import Frame, Record, Segment


class Chunk(Struct, gc=False):
    """A label over `text[start:end]`. Its children are in order, and do not overlap."""

    label: Label
    start: int
    end: int
    children: Sequence["Chunk"] = ()

    def walk(self) -> Iterator["Chunk"]:
        """This chunk and all those inside it, parents first."""
        yield self
        for child in self.children:
            yield from child.walk()


def chunk_of(record: Record) -> Chunk:
    """The root chunk of a tidied example."""
    length = len(record.text or "")
    if record.intent is None:
        return Chunk(OUT_OF_SCOPE, 0, length)
    spoken = {index: segment for index, segment in enumerate(record.segments) if segment.start is not None}
    if not record.frames:
        label = UNNAMED if record.intent is UNSET else Label(frame=record.intent)
        return Chunk(label, 0, length, [_leaf(segment.attribute, segment) for segment in spoken.values()])
    # Each segment goes to the first place that names it; `_paths` takes it out of `spoken`.
    paths = [path for frame in record.frames for path in _paths(frame, None, (), spoken)]
    if len(record.frames) > 1:
        return Chunk(SEVERAL, 0, length, _nest(paths, 0))
    paths += [((), _leaf(None, segment)) for segment in spoken.values()]
    return Chunk(Label(frame=record.frames[0].name), 0, length, _nest(paths, 1))


_Path = tuple[tuple[tuple[Label, Frame], ...], Chunk | None]  # the frames above a leaf, or above no leaf


def _leaf(element: str | None, segment: Segment) -> Chunk:
    label = Label(element, None, segment.attribute, segment.specifier, segment.mode)
    return Chunk(label, segment.start or 0, segment.end or 0)


def _paths(
    frame: Frame, role: str | None, above: tuple[tuple[Label, Frame], ...], spoken: dict[int, Segment]
) -> list[_Path]:
    above = (*above, (Label(role, frame.name), frame))
    paths = [path for inner in frame.elements if inner.frame for path in _paths(inner.frame, inner.name, above, spoken)]
    for name, index in [*((inner.name, inner.segment) for inner in frame.elements), (EVOKES, frame.segment)]:
        if index in spoken:
            paths.append((above, _leaf(name, spoken.pop(index))))
    return paths or ([(above, None)] if frame.start != frame.end else [])


def _extent(path: _Path) -> tuple[int, int]:
    above, leaf = path
    return (leaf.start, leaf.end) if leaf else (above[-1][1].start or 0, above[-1][1].end or 0)


def _nest(paths: list[_Path], depth: int) -> list[Chunk]:
    """Group neighbours that share a frame. A frame that something else interrupts becomes several chunks."""
    runs: list[list[_Path]] = []
    for path in sorted(paths, key=_extent):
        previous = runs[-1][-1][0] if runs else ()
        if min(len(previous), len(path[0])) > depth and previous[depth][1] is path[0][depth][1]:
            runs[-1].append(path)
        elif len(path[0]) > depth or path[1]:
            runs.append([path])
    chunks: list[Chunk] = []
    for position, run in enumerate(runs):
        above, leaf = run[0]
        start, end = _extent(run[0])[0], max(_extent(path)[1] for path in run)
        free = chunks[-1].end if chunks else 0
        if start < free:
            continue
        if len(above) <= depth and leaf:
            chunks.append(leaf)
            continue
        label, frame = above[depth]
        if frame.start is not None and frame.end is not None:
            limit = _extent(runs[position + 1][0])[0] if position + 1 < len(runs) else frame.end
            start, end = min(start, max(frame.start, free)), max(end, min(frame.end, limit))
        chunks.append(Chunk(label, start, end, _nest(run, depth + 1)))
    return chunks
