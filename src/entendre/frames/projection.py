"""Tree projection (section 4.3 and Annexe 3): from trees to the branches of each stretch.

A branch climbs from a node for as long as the parents belong to the same stretch, or to none. It is kept
from the top down, frames and elements in turn, each name after one of the marks below. A shared frame is
climbed through its primary parent, the element that holds it.

Two additions keep what the paper's algorithm would lose. A leaf that no segment evoked, such as a frame
without elements, goes to the stretch that has its words. And a `null` stretch that has nothing else carries
the branch of the deepest frame around it, and the element that it leads into: its words are then evidence
for both, as "from" is for a source.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from typing import NamedTuple, TypeAlias

from entendre.frames.stretches import Stretch
from entendre.records import Frame

OWN = "!"  # evoked by this stretch
FREE = "."  # evoked by none
FOREIGN = "^"  # another stretch's frame, named only to say whose element follows
AHEAD = ">"  # the element through which the next stretch goes down; it adds nothing to the tree

Branch: TypeAlias = tuple[str, ...]
Branches: TypeAlias = tuple[Branch, ...]  # of one stretch: a class of the networks


class _Step(NamedTuple):
    name: str
    anchor: int | None


_Path: TypeAlias = tuple[_Step, ...]


def project(frames: Sequence[Frame], stretches: Sequence[Stretch]) -> list[Branches]:
    """The branches of each stretch."""
    projector = _Projector(stretches)
    for root in frames:
        projector.visit(root, ())
    return [projector.branches(anchor) for anchor in range(len(stretches))]


class _Projector:
    def __init__(self, stretches: Sequence[Stretch]) -> None:
        self.stretches = stretches
        self.anchors = {each.position: at for at, each in enumerate(stretches) if each.segment}
        self.spoken = [at for at, each in enumerate(stretches) if each.words]
        self.first_null = next((at for at, each in enumerate(stretches) if not each.segment), 0)
        self.ends: list[list[_Path]] = [[] for _ in stretches]  # paths from a root to each stretch's nodes
        self.around: dict[int, _Path] = {}
        self.first_root: _Path = ()

    def visit(self, frame: Frame, above: _Path) -> None:
        anchor = self.anchors.get(frame.segment)
        elements = [each for each in frame.elements if each.ref is None or each.segment is not None]
        if anchor is None and not elements and above:
            anchor = next((at for at in self._overlapping(frame) if not self.stretches[at].segment), None)
        path = (*above, _Step(frame.name, anchor))
        self.first_root = self.first_root or path
        for at in self._overlapping(frame):
            words = self.stretches[at].words
            if (frame.start or 0) <= words[0].start and words[-1].end <= (frame.end or 0):
                self.around[at] = path
        if anchor is not None or not elements:
            self._end(path, frame)
        for element in elements:
            below = (*path, _Step(element.name, self.anchors.get(element.segment)))
            if element.segment is not None or not element.frame:
                self._end(below, frame)
            if element.frame:
                self.visit(element.frame, below)

    def branches(self, anchor: int) -> Branches:
        paths = self.ends[anchor]
        if not paths and self.first_root and not self.stretches[anchor].segment:
            return (self._carried(anchor),)
        found = {_climb(path, anchor) for path in paths}
        inner = {branch[:length] for branch in found for length in range(1, len(branch))}
        return tuple(sorted(found - inner))

    def _carried(self, anchor: int) -> Branch:
        path = self.around.get(anchor, self.first_root)
        following = (each for paths in self.ends[anchor + 1 : anchor + 2] for each in paths)
        ahead = [each[len(path)] for each in following if len(each) > len(path) + 1 and each[: len(path)] == path]
        branch = _climb(path, anchor)
        return (*branch, AHEAD + ahead[0].name) if ahead else branch

    def _end(self, path: _Path, frame: Frame) -> None:
        """File a path under its last node's stretch, or the best home for a node that has none."""
        if path[-1].anchor is not None:
            self.ends[path[-1].anchor].append(path)
            return
        evoked = [step.anchor for step in reversed(path) if step.anchor is not None]
        self.ends[(self._overlapping(frame) or evoked or [self.first_null])[0]].append(path)

    def _overlapping(self, frame: Frame) -> list[int]:
        if frame.start is None or frame.end is None:
            return []
        low = bisect_right(self.spoken, frame.start, key=lambda at: self.stretches[at].words[-1].end)
        high = bisect_left(self.spoken, frame.end, key=lambda at: self.stretches[at].words[0].start)
        return self.spoken[low:high]


def _climb(path: _Path, anchor: int) -> Branch:
    top = len(path)
    while top and path[top - 1].anchor in (anchor, None):
        top -= 1
    branch = tuple((FREE if step.anchor is None else OWN) + step.name for step in path[top:])
    return (FOREIGN + path[top - 1].name, *branch) if top % 2 else branch
