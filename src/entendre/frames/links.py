"""Links that nothing stated, restored from which elements take which frames (section 4.3)."""

import heapq
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from entendre.domain import FrameType
from entendre.frames.graph import Graph, Node
from entendre.records import Frame, walk


class Link(NamedTuple):
    """In a `frame`, this `element` takes a `target`."""

    frame: str
    element: str
    target: str
    evoked: bool  # the element is there already, evoked by a segment; otherwise the link makes it
    shared: bool  # the target has another parent


def declared_links(frames: Mapping[str, FrameType]) -> list[Link]:
    """The links that a knowledge base allows."""
    return [
        Link(name, role, target, evoked, False)
        for evoked in (True, False)
        for name, frame in frames.items()
        for role, element in frame.elements.items()
        for target in element.frames
    ]


def learn_links(forests: Iterable[Sequence[Frame]]) -> list[Link]:
    """The links that these trees make more often than not, when they could; the commonest first."""
    made: Counter[Link] = Counter()
    met: Counter[tuple[str, str, bool]] = Counter()  # two names in one turn, and whether the second is a root
    for roots in forests:
        frames = list(walk(roots))
        names = {frame.id: frame.name for frame in frames}
        for frame in frames:
            for element in frame.elements:
                if element.frame or element.ref is not None:
                    target = element.frame.name if element.frame else names[element.ref]
                    evoked = element.segment is not None
                    made[Link(frame.name, element.name, target, evoked, not element.frame)] += 1
        present = {frame.name for frame in frames}
        met.update((name, other, False) for name in present for other in present)
        met.update((name, root.name, True) for root in roots[1:] for name in present)

    def usual(link: Link, count: int) -> bool:
        if link.shared:
            return link.evoked or 2 * count > met[link.frame, link.target, False]
        return count > met[link.frame, link.target, True]

    links = [link for link, count in made.most_common() if usual(link, count)]
    return sorted(links, key=lambda link: (link.shared, not link.evoked))


class Linker:
    """Links, in the order in which they are tried."""

    def __init__(self, links: Sequence[Link]) -> None:
        self._by_target: dict[str, list[tuple[int, Link]]] = {}
        for order, link in enumerate(links):
            self._by_target.setdefault(link.target, []).append((order, link))

    def restore(self, graph: Graph) -> None:
        """Give each root, bar the intent, the nearest parent that can take it, and share what is shared."""
        if len(graph.frames) < 2:
            return
        named: dict[str, list[Node]] = {}
        for frame in graph.frames:
            named.setdefault(frame.name, []).append(frame)
        roots = graph.roots()
        orphans = set(roots) - {next((root for root in roots if root.name == graph.intent), None)}
        for _, link in sorted(
            [one for name in named for one in self._by_target.get(name, ()) if one[1].frame in named]
        ):
            if link.shared:
                targets = _Neighbours(named[link.target])
                for frame in named[link.frame]:
                    if not any(each.name == link.element and each.target for each in frame.elements):
                        any(_join(frame, link, target) for target in targets.nearest(frame))
            elif orphans:
                parents = _Neighbours([each for each in named[link.frame] if not link.evoked or _waiting(each, link)])
                for target in named[link.target]:
                    if target in orphans and any(_join(each, link, target) for each in parents.nearest(target)):
                        orphans.remove(target)


def hold_segments(graph: Graph) -> None:
    """Put every segment that no frame holds in the first one, as a flat intent does, so that none is lost."""
    held = {node.anchor for node in (*graph.frames, *graph.elements())}
    loose = [(at, each.segment) for at, each in enumerate(graph.stretches) if each.segment and at not in held]
    if loose and graph.intent is not None:
        root = graph.main_frame()
        for anchor, segment in loose:
            root.add(segment.attribute, anchor)


class _Neighbours:
    """Frames, to be met by their distance in stretches, and then in the order given."""

    def __init__(self, frames: list[Node]) -> None:
        self._rising = sorted([(frame.anchor or 0, at, frame) for at, frame in enumerate(frames)])
        self._falling = sorted([(-anchor, at, frame) for anchor, at, frame in self._rising])

    def nearest(self, node: Node) -> Iterator[Node]:
        here, rising, falling = node.anchor or 0, self._rising, self._falling
        split = bisect_right(rising, here, key=lambda each: each[0])
        after = map(rising.__getitem__, range(split, len(rising)))
        before = map(falling.__getitem__, range(len(rising) - split, len(rising)))
        merged = heapq.merge(after, before, key=lambda each: (abs(abs(each[0]) - here), each[1]))
        return (frame for _, _, frame in merged)


def _waiting(frame: Node, link: Link) -> Node | None:
    return next((each for each in frame.elements if each.name == link.element and not each.target), None)


def _join(frame: Node, link: Link, target: Node) -> bool:
    waiting = _waiting(frame, link) if link.evoked else None
    if (link.evoked and not waiting) or target.reaches(frame):
        return False
    (waiting or frame.add(link.element)).target = target
    return True
