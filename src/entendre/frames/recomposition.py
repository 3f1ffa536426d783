"""From the branches of each stretch back to trees (section 4.3)."""

from collections.abc import Sequence
from functools import cached_property
from typing import TypeAlias

from msgspec import Struct

from entendre.frames.graph import Graph, Node, check_nodes, shape
from entendre.frames.links import Link, Linker, hold_segments, learn_links
from entendre.frames.projection import AHEAD, FOREIGN, OWN, Branch, Branches
from entendre.frames.rules import RulesComposer
from entendre.frames.stretches import Stretch
from entendre.records import Frame

Projected: TypeAlias = tuple[list[Stretch], Sequence[Branches], str | None]  # with the intent, if it is known
_SAMPLE = 2_000  # turns on which the two ways of joining are compared


class Recomposer(Struct, dict=True):
    """Joins branches where they name the same frames, then restores the links that projection lost."""

    links: list[Link]
    contiguous: bool  # a nested frame that a stretch leaves is closed, and naming it again opens another
    rules: RulesComposer | None

    def recompose(self, turns: Sequence[Projected]) -> list[list[Frame]]:
        """Each turn's trees."""
        graphs = [_Joiner(Graph(stretches, intent), self.contiguous).join(found) for stretches, found, intent in turns]
        for graph in graphs:
            hold_segments(graph)
        if self.rules:
            self.rules.program.run(graphs)
        for graph in graphs:
            self._linker.restore(graph)
        return [graph.trees() for graph in graphs]

    @cached_property
    def _linker(self) -> Linker:
        return Linker(self.links)


def learn_recomposer(
    turns: Sequence[Projected], forests: Sequence[list[Frame]], rules: RulesComposer | None
) -> Recomposer:
    """The recomposer that gives back the most of these trees from their projections."""
    links = learn_links(forests)
    stride = len(turns) // _SAMPLE + 1

    def recovered(contiguous: bool) -> int:
        found = Recomposer(links, contiguous, None).recompose(turns[::stride])
        return sum(shape(one) == shape(other) for one, other in zip(found, forests[::stride], strict=True))

    return Recomposer(links, max(False, True, key=recovered), rules)


class _Joiner:
    def __init__(self, graph: Graph, contiguous: bool) -> None:
        self.graph = graph
        self.contiguous = contiguous
        self.tops: dict[str, Node] = {}  # by name, the last frame that headed a branch
        self.evoked: dict[str, Node] = {}  # and the last that a stretch evoked, or is expected to
        self.open: dict[tuple[Node | None, Branch], Node] = {}  # by parent frame, and the steps from it
        self.touched: dict[tuple[Node | None, Branch], Node] = {}

    def join(self, classes: Sequence[Branches]) -> Graph:
        check_nodes(sum(map(len, classes)), "the network's branches")
        for anchor, branches in enumerate(classes):
            self.touched = {}
            for branch in branches:
                frame = self._top(branch[0], anchor)
                for at in range(1, len(branch) - (branch[-1][0] == AHEAD), 2):
                    frame = self._descend(frame, branch[at : at + 2], anchor)
            if self.contiguous:
                self.open = {}
            for key, node in self.touched.items():
                if key[1][0][0] != OWN and key[1][-1][0] != OWN:
                    self.open[key] = node
        return self.graph

    def _top(self, step: str, anchor: int) -> Node:
        key, name = (None, (step,)), step[1:]
        if key not in self.touched:
            if step[0] == OWN:
                frame = self.tops[name] = self._evoke(name, anchor, self.evoked.get(name) or self.tops.get(name))
            elif step[0] == FOREIGN:
                frame = self.evoked[name] = self.evoked.get(name) or self.tops.get(name) or self.graph.add(name)
                self.tops.setdefault(name, frame)
            else:
                frame = self.tops[name] = self.tops.get(name) or self.graph.add(name)
            self.touched[key] = frame
        return self.touched[key]

    def _descend(self, frame: Node, steps: Branch, anchor: int) -> Node:
        """Add an element, and return the frame that follows it; a last element returns its own."""
        key = (frame, steps)
        found = self.touched.get(key) or self.open.get(key)
        if found is None:
            element = frame.add(steps[0][1:], anchor if steps[0][0] == OWN else None)
            if len(steps) == 2:
                name, own = steps[1][1:], steps[1][0] == OWN
                element.target = self._evoke(name, anchor, self.evoked.get(name)) if own else self.graph.add(name)
            found = element.target or frame
        self.touched[key] = found
        return found

    def _evoke(self, name: str, anchor: int, expected: Node | None) -> Node:
        frame = expected if expected and expected.anchor is None else self.graph.add(name)
        frame.anchor = anchor
        self.evoked[name] = frame
        return frame
