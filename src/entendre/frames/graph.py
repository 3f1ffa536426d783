"""A turn's frames while they are being composed, and the well-formed trees that they become."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from entendre import limits
from entendre.errors import EntendreError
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

    def elements(self) -> list[Node]:
        """The elements of every frame."""
        return [element for frame in self.frames for element in frame.elements]

    def roots(self) -> list[Node]:
        """The frames that no element takes."""
        held = {element.target for frame in self.frames for element in frame.elements}
        return [frame for frame in self.frames if frame not in held]

    def main_frame(self) -> Node:
        """The frame that the intent names, which is made if there is none."""
        named = [frame for frame in self.frames if frame.name == self.intent]
        if len(named) > 1:
            named = [root for root in self.roots() if root.name == self.intent] or named
        return named[0] if named else self.add(self.intent or "")

    def check_size(self, makers: str) -> None:
        """Refuse a graph that has grown past the limit."""
        check_nodes(len(self.frames) + sum([len(frame.elements) for frame in self.frames]), makers)

    def trees(self) -> list[Frame]:
        """Trees in spoken order, the intent's first.

        A shared frame stands under the element that is met first, and the others refer to it. A link
        that would close a cycle, or nest past the limit, is left out.
        """
        return _Writer(self).write()


def check_nodes(count: int, makers: str) -> None:
    """Refuse this many frames and elements in one turn, if they are too many."""
    if count > limits.RULE_NODES:
        raise EntendreError(
            f"{makers} make more than {limits.RULE_NODES:,} frames and elements of this turn; "
            "split the turn, or narrow them"
        )


def shape(frames: Sequence[Frame]) -> tuple[Any, ...]:
    """What equal trees have in common: names, segments and nesting, in any order, without spans or ids."""
    return tuple(sorted(map(_frame_shape, frames)))


def _frame_shape(frame: Frame) -> tuple[Any, ...]:
    elements = [
        (one.name, _sortable(one.segment), one.ref is not None, _frame_shape(one.frame) if one.frame else ())
        for one in frame.elements
    ]
    return frame.name, _sortable(frame.segment), tuple(sorted(elements))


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
        trees = [] if graph.intent is None else [self._frame(graph.main_frame())]
        if len(self.written) < len(graph.frames):
            waiting = (*sorted(graph.roots(), key=self._position), *graph.frames)
            trees += [self._frame(frame) for frame in waiting if frame not in self.written]
        return trees

    def _position(self, node: Node, depth: int = 0) -> int:
        first = self.first_stretch.get(node)
        if first is None:
            first = self.first_stretch[node] = len(self.graph.stretches) if node.anchor is None else node.anchor
            for each in () if depth == 2 * limits.DEPTH else [node.target] if node.target else node.elements:
                first = min(first, self._position(each, depth + 1))
            self.first_stretch[node] = first
        return first

    def _frame(self, node: Node) -> Frame:
        frame = self.written[node] = Frame(node.name, [], segment=self._segment(node))
        if node.anchor is not None and frame.segment is None:
            words = self.graph.stretches[node.anchor].words
            if words:
                frame.start, frame.end = words[0].start, words[-1].end
        self.unfinished.add(node)
        for element in sorted(node.elements, key=self._position) if len(node.elements) > 1 else node.elements:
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
