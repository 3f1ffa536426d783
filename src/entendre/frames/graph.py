"""A turn's frames while they are being composed, and the well-formed trees that they become."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

from entendre import limits
from entendre.frames.stretches import Stretch
from entendre.records import Element, Frame


@dataclass(slots=True, eq=False)
class Node:
    """A frame, or with an `owner` one of its elements."""

    name: str
    anchor: int | None = None  # the stretch that evoked it
    owner: "Node | None" = None
    target: "Node | None" = None  # the frame that an element takes as its value
    elements: "list[Node]" = field(default_factory=list)

    def add(self, name: str, anchor: int | None = None, target: "Node | None" = None) -> "Node":
        """Give this frame one more element."""
        element = Node(name, anchor, self, target)
        self.elements.append(element)
        return element

    def reaches(self, other: "Node") -> bool:
        """Whether `other` is this frame or stands under it."""
        seen, waiting = {self}, [self]
        while waiting and other not in seen:
            for element in waiting.pop().elements:
                if element.target and element.target not in seen:
                    seen.add(element.target)
                    waiting.append(element.target)
        return other in seen


@dataclass(slots=True, eq=False)
class Graph:
    """Frames whose links may still be missing, shared or circular."""

    stretches: list[Stretch]
    intent: str | None = None
    frames: list[Node] = field(default_factory=list)

    def add(self, name: str, anchor: int | None = None) -> Node:
        """One more frame."""
        frame = Node(name, anchor)
        self.frames.append(frame)
        return frame

    def elements(self) -> Iterator[Node]:
        """The elements of every frame."""
        return (element for frame in self.frames for element in frame.elements)

    def roots(self) -> list[Node]:
        """The frames that no element takes."""
        held = {element.target for element in self.elements()}
        return [frame for frame in self.frames if frame not in held]

    def main_frame(self) -> Node:
        """The frame that the intent names, which is made if there is none."""
        named = (frame for frame in (*self.roots(), *self.frames) if frame.name == self.intent)
        return next(named, None) or self.add(self.intent or "")

    def trees(self) -> list[Frame]:
        """Trees in spoken order, the intent's first.

        A shared frame stands under the element that is met first, and the others refer to it. A link
        that would close a cycle, or nest past the limit, is left out.
        """
        return _Writer(self).write()


def shape(frames: Sequence[Frame]) -> tuple[Any, ...]:
    """What equal trees have in common: names, segments and nesting, in any order, without spans or ids."""
    return tuple(
        sorted(
            (frame.name, _sortable(frame.segment), tuple(sorted(map(_element_shape, frame.elements))))
            for frame in frames
        )
    )


def _element_shape(element: Element) -> tuple[Any, ...]:
    below = shape([element.frame]) if element.frame else ()
    return element.name, _sortable(element.segment), element.ref is not None, below


def _sortable(segment: int | None) -> int:
    return -1 if segment is None else segment


class _Writer:
    def __init__(self, graph: Graph) -> None:
        self.graph = graph
        self.written: dict[Node, Frame] = {}
        self.unfinished: set[Node] = set()
        self.first_stretch: dict[Node, int] = {}
        self.ids = 0

    def write(self) -> list[Frame]:
        graph = self.graph
        first = [] if graph.intent is None else [graph.main_frame()]
        waiting = (*first, *sorted(graph.roots(), key=self._position), *graph.frames)
        return [self._frame(frame) for frame in waiting if frame not in self.written]

    def _position(self, node: Node, depth: int = 0) -> int:
        if node not in self.first_stretch:
            own = self.first_stretch[node] = len(self.graph.stretches) if node.anchor is None else node.anchor
            if depth < 2 * limits.DEPTH:
                below = [node.target] if node.target else node.elements
                self.first_stretch[node] = min([own, *(self._position(each, depth + 1) for each in below)])
        return self.first_stretch[node]

    def _frame(self, node: Node) -> Frame:
        frame = self.written[node] = Frame(node.name, [], segment=self._segment(node))
        if node.anchor is not None and frame.segment is None:
            words = self.graph.stretches[node.anchor].words
            if words:
                frame.start, frame.end = words[0].start, words[-1].end
        self.unfinished.add(node)
        for element in sorted(node.elements, key=self._position):
            segment, target = self._segment(element), element.target
            if target and target not in self.written and len(self.unfinished) < limits.DEPTH:
                frame.elements.append(Element(element.name, segment, self._frame(target)))
            elif target and target in self.written and target not in self.unfinished:
                frame.elements.append(Element(element.name, segment, ref=self._id(self.written[target])))
            elif not target or segment is not None:
                frame.elements.append(Element(element.name, segment))
        self.unfinished.remove(node)
        return frame

    def _segment(self, node: Node) -> int | None:
        return None if node.anchor is None else self.graph.stretches[node.anchor].position

    def _id(self, frame: Frame) -> str | int:
        if frame.id is None:
            self.ids += 1
            frame.id = f"f{self.ids}"
        return frame.id
