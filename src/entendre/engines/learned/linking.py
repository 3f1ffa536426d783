"""What tagging words cannot express of a tree, restored afterwards as the examples usually have it.

That is: a frame that something else interrupts, an element that refers to a frame standing elsewhere, and an
element without words.
"""

from collections import Counter
from collections.abc import Sequence
from functools import cached_property

from msgspec import Struct

from entendre.engines.learned.chunks import Chunk
from entendre.records import Element, Frame, Record, walk


class Links(Struct, dict=True):
    """Each item starts with the names of a frame and of one of its elements."""

    rejoined: list[tuple[str, str, str]] = []  # several such nested frames are pieces of one
    shared: list[tuple[str, str, str]] = []  # refers to the nearest frame of that name
    wordless: list[tuple[str, str, str | None]] = []  # is there, empty or with an empty frame

    @cached_property
    def any(self) -> bool:
        """Whether there is anything to restore."""
        return bool(self.rejoined or self.shared or self.wordless)

    def restore(self, roots: list[Frame]) -> None:
        """Complete the trees, in place."""
        for frame in walk(roots):
            self._rejoin(frame)
        for frame in list(walk(roots)):
            for owner, element, inner in self.wordless:
                if owner == frame.name and not _has(frame, element):
                    frame.elements.append(Element(element, frame=Frame(inner, []) if inner else None))
        frames = list(walk(roots))
        for position, frame in enumerate(frames):
            for owner, element, name in self.shared:
                if owner == frame.name and not _has(frame, element):
                    nearest = sorted(range(len(frames)), key=lambda other: abs(other - position))
                    for other in nearest:
                        if frames[other].name == name and not _reaches(frames[other], frame, frames):
                            frames[other].id = other
                            frame.elements.append(Element(element, ref=other))
                            break

    def _rejoin(self, frame: Frame) -> None:
        pieces: dict[tuple[str, str, str], Frame] = {}
        kept = []
        for element in frame.elements:
            if element.frame and (key := (frame.name, element.name, element.frame.name)) in self.rejoined:
                first = pieces.setdefault(key, element.frame)
                if first is not element.frame:
                    first.elements += element.frame.elements
                    first.end = element.frame.end
                    first.segment = element.frame.segment if first.segment is None else first.segment
                    continue
            kept.append(element)
        frame.elements = kept


def _has(frame: Frame, element: str) -> bool:
    return any(inner.name == element for inner in frame.elements)


def _reaches(start: Frame, goal: Frame, frames: Sequence[Frame]) -> bool:
    """Whether a reference from `goal` to `start` would close a cycle. A frame's id is its position."""
    waiting, seen = [start], set()
    while waiting:
        frame = waiting.pop()
        if frame is goal:
            return True
        if id(frame) not in seen:
            seen.add(id(frame))
            waiting += [inner.frame for inner in frame.elements if inner.frame]
            waiting += [frames[inner.ref] for inner in frame.elements if isinstance(inner.ref, int)]
    return False


def learn_links(records: Sequence[Record], roots: Sequence[Chunk]) -> Links:
    """What holds in most of the examples in which it could."""
    split: Counter[tuple[str, str, str]] = Counter()
    repeated: Counter[tuple[str, str, str]] = Counter()
    refers: Counter[tuple[str, str, str]] = Counter()
    empty: Counter[tuple[str, str, str | None]] = Counter()
    trees = []
    for record, root in zip(records, roots, strict=True):
        frames = list(walk(record.frames or ()))
        if not frames:
            continue
        trees.append(frames)
        named = {frame.id: frame.name for frame in frames}
        nested: Counter[tuple[str, str, str]] = Counter()
        pieces = Counter(
            (chunk.label.frame or "", inner.label.element or "", inner.label.frame or "")
            for chunk in root.walk()
            for inner in chunk.children
        )
        for frame in frames:
            keys = [(frame.name, inner.name, inner.frame.name) for inner in frame.elements if inner.frame]
            nested.update(keys)
            repeated.update({key for key in keys if keys.count(key) > 1})
            refers.update(
                (frame.name, inner.name, named[inner.ref]) for inner in frame.elements if inner.ref is not None
            )
            empty.update(
                (frame.name, inner.name, None)
                for inner in frame.elements
                if inner.segment is None and inner.frame is None and inner.ref is None
            )
        split.update(key for key in nested if pieces[key] > nested[key])
        empty.update(key for key in nested if not pieces[key])

    def lacking(owner: str, element: str, needs: str | None = None) -> int:
        able = (tree for tree in trees if needs is None or any(frame.name == needs for frame in tree))
        return sum(frame.name == owner and not _has(frame, element) for tree in able for frame in tree)

    return Links(
        [key for key, count in split.items() if count > repeated[key]],
        [key for key, count in refers.items() if count > lacking(*key)],
        [key for key, count in empty.items() if count > lacking(*key[:2])],
    )
