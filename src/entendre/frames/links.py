"""Links that nothing stated, restored from which elements take which frames (section 4.3)."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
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


def restore_links(graph: Graph, links: Sequence[Link]) -> None:
    """Give each root, bar the intent, the nearest parent that can take it, and share what is shared."""
    named: dict[str, list[Node]] = {}
    for frame in graph.frames:
        named.setdefault(frame.name, []).append(frame)
    roots = graph.roots()
    orphans = set(roots) - {next((root for root in roots if root.name == graph.intent), None)}
    for link in links:
        if link.frame not in named or link.target not in named:
            continue
        if link.shared:
            for frame in named[link.frame]:
                if not any(each.name == link.element and each.target for each in frame.elements):
                    any(_join(frame, link, target) for target in _nearest(frame, named[link.target]))
            continue
        for target in named[link.target]:
            if target in orphans and any(_join(each, link, target) for each in _nearest(target, named[link.frame])):
                orphans.remove(target)


def hold_segments(graph: Graph) -> None:
    """Put every segment that no frame holds in the first one, as a flat intent does, so that none is lost."""
    held = {node.anchor for node in (*graph.frames, *graph.elements())}
    loose = [(at, each.segment) for at, each in enumerate(graph.stretches) if each.segment and at not in held]
    if loose and graph.intent is not None:
        root = graph.main_frame()
        for anchor, segment in loose:
            root.add(segment.attribute, anchor)


def _nearest(node: Node, others: list[Node]) -> list[Node]:
    return sorted(others, key=lambda other: abs((other.anchor or 0) - (node.anchor or 0)))


def _join(frame: Node, link: Link, target: Node) -> bool:
    waiting = [each for each in frame.elements if each.name == link.element and not each.target]
    if (link.evoked and not waiting) or target.reaches(frame):
        return False
    (waiting[0] if link.evoked else frame.add(link.element)).target = target
    return True
