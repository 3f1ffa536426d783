"""The tree that a flat reading implies (section 2): specifiers name frames, and order tells them apart.

A segment with a specifier belongs to the latest frame of that name, unless that frame already has its
attribute from an earlier run of segments: then a new one opens. So "two doubles and one single" gives two
rooms. A specifier made of known names, such as `room-booking`, is a path from the inner frame outwards.
"""

from collections.abc import Container, Sequence

from entendre import limits
from entendre.records import Element, Frame, Segment

ROOT = "turn"  # the root's name where there is no intent


def rebuild(root: str, segments: Sequence[Segment], names: Container[str]) -> Frame:
    """The tree of the segments. `names` holds the attributes and specifiers that a path may be made of."""
    tree = Frame(root, [])
    latest: dict[tuple[int, str], Frame] = {}  # by parent and name
    held: set[tuple[int, str]] = set()  # by frame and attribute
    last_segment: dict[int, Segment] = {}
    for index, segment in enumerate(segments):
        frame = tree
        path = _path(segment.specifier, names)
        for depth, name in enumerate(path, 1):
            inner = latest.get((id(frame), name))
            if inner is None or (
                depth == len(path)
                and (id(inner), segment.attribute) in held
                and last_segment[id(inner)].attribute != segment.attribute
            ):
                inner = latest[id(frame), name] = Frame(name, [])
                frame.elements.append(Element(name, frame=inner))
            frame = inner
        frame.elements.append(Element(segment.attribute, index))
        held.add((id(frame), segment.attribute))
        last_segment[id(frame)] = segment
    return tree


def _path(specifier: str | None, names: Container[str]) -> list[str]:
    """The names of the frames that hold a segment, outermost first."""
    if not specifier:
        return []
    parts = specifier.strip("-").split("-")
    return parts[::-1] if len(parts) < limits.DEPTH and all(part in names for part in parts) else [specifier]
