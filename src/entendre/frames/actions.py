"""What a rule's conclusion does to a turn's frames. Doing one twice changes nothing more."""

from collections.abc import Iterable
from typing import Any, NamedTuple

from entendre.frames.graph import Graph, Node


class Action(NamedTuple):
    """A conclusion whose terms are nodes and names, and the place of its rule."""

    verb: str
    terms: list[Any]
    place: str


def apply(actions: Iterable[Action], graph: Graph) -> Action | None:
    """Apply one round's actions in order, and return the last one that changed something."""
    editor = _Editor(graph)
    last = None
    for action in actions:
        if getattr(editor, action.verb)(*action.terms):
            last = action
    editor.finish()
    return last


class _Editor:
    """Each verb returns whether it changed the graph."""

    def __init__(self, graph: Graph) -> None:
        self.graph = graph
        self.merged: dict[Node, Node] = {}
        self.deleted: set[Node] = set()

    def create(self, *terms: Any) -> bool:
        if len(terms) == 3:
            frame, name, beside = terms
            if any(each.name == name and each.anchor == beside.anchor for each in frame.elements):
                return False
            return bool(frame.add(name, beside.anchor))
        name, anchor = terms[0], terms[1].anchor if len(terms) == 2 else None
        if any(each.name == name and anchor in (None, each.anchor) for each in self.graph.frames):
            return False
        return bool(self.graph.add(name, anchor))

    def rename(self, node: Node, name: str) -> bool:
        changed = node.name != name
        node.name = name
        return changed

    def move(self, element: Node, frame: Node) -> bool:
        if element.owner is None or element.owner is frame:
            return False
        element.owner.elements.remove(element)
        frame.elements.append(element)
        element.owner = frame
        return True

    def link(self, *terms: Any) -> bool:
        if len(terms) == 2:
            element, target = terms
            if element.target or target is element.owner:
                return False
            element.target = target
            return True
        frame, name, target = terms
        if frame is target or any(each.name == name and each.target is target for each in frame.elements):
            return False
        return bool(frame.add(name, target=target))

    def merge(self, one: Node, other: Node) -> bool:
        kept, gone = self._survivor(one), self._survivor(other)
        if kept is gone:
            return False
        self.merged[gone] = kept
        if kept.anchor is None:
            kept.anchor = gone.anchor
        for element in list(gone.elements):
            self.move(element, kept)
        return True

    def delete(self, node: Node) -> bool:
        self.deleted.add(node)
        return True

    def finish(self) -> None:
        """Drop what was deleted or merged, and the links that this leaves empty or doubled."""
        if not self.deleted and not self.merged:
            return
        graph = self.graph
        graph.frames = [each for each in graph.frames if each not in self.deleted and each not in self.merged]
        for frame in graph.frames:
            kept: dict[tuple[str, int | None, Node | None], Node] = {}
            for element in frame.elements:
                if element.target:
                    element.target = self._survivor(element.target)
                    if element.target in self.deleted or element.target is frame:
                        element.target = None
                        if element.anchor is None:
                            continue
                if element not in self.deleted:
                    kept.setdefault((element.name, element.anchor, element.target), element)
            frame.elements = list(kept.values())

    def _survivor(self, frame: Node) -> Node:
        while frame in self.merged:
            frame = self.merged[frame]
        return frame
