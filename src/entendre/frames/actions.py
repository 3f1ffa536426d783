"""What a rule's conclusion does to a turn's frames. Doing one twice changes nothing more."""

from collections.abc import Iterable
from functools import cached_property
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
    """Each verb returns whether it changed the graph. Actions come verb by verb, so an index serves one verb."""

    def __init__(self, graph: Graph) -> None:
        self.graph = graph
        self.merged: dict[Node, Node] = {}
        self.deleted: set[Node] = set()
        self.left: set[Node] = set()  # frames that still list an element that was moved

    @cached_property
    def _evoked(self) -> set[tuple[Node | None, str, int | None]]:
        nodes = (*self.graph.frames, *self.graph.elements())
        named = {(None, frame.name, None) for frame in self.graph.frames}
        return {(node.owner, node.name, node.anchor) for node in nodes} | named

    @cached_property
    def _linked(self) -> set[tuple[Node | None, str, Node | None]]:
        return {(element.owner, element.name, element.target) for element in self.graph.elements()}

    def create(self, *terms: Any) -> bool:
        owner, name, beside = terms if len(terms) == 3 else (None, terms[0], terms[1] if terms[1:] else None)
        anchor = beside.anchor if beside else None
        if (owner, name, anchor) in self._evoked:
            return False
        self._evoked.update([(owner, name, anchor), (owner, name, anchor if owner else None)])
        return bool((owner or self.graph).add(name, anchor))

    def rename(self, node: Node, name: str) -> bool:
        changed = node.name != name
        node.name = name
        return changed

    def move(self, element: Node, frame: Node) -> bool:
        if element.owner is None or element.owner is frame:
            return False
        self.left.add(element.owner)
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
        if frame is target or (frame, name, target) in self._linked:
            return False
        self._linked.add((frame, name, target))
        return bool(frame.add(name, target=target))

    def merge(self, one: Node, other: Node) -> bool:
        kept, gone = self._survivor(one), self._survivor(other)
        if kept is gone:
            return False
        self.merged[gone] = kept
        if kept.anchor is None:
            kept.anchor = gone.anchor
        for element in gone.elements:
            if element.owner is gone:
                self.move(element, kept)
        return True

    def delete(self, node: Node) -> bool:
        self.deleted.add(node)
        return True

    def finish(self) -> None:
        """Drop what was deleted or merged, and the links that this leaves empty or doubled."""
        for frame in self.left:
            frame.elements = [each for each in dict.fromkeys(frame.elements) if each.owner is frame]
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
            into = self.merged[frame]
            self.merged[frame] = self.merged.get(into, into)  # halves the way for the next time
            frame = self.merged[frame]
        return frame
