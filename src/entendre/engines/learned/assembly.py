"""From the chunks that the tagger finds to frames."""

from collections.abc import Sequence

from entendre.engines.learned.labels import EVOKES, SEVERAL, Label
from entendre.engines.learned.reading import Row
from entendre.records import Element, Frame, Segment


def frames_of(root: Label, rows: Sequence[Row], labels: Sequence[Label], segments: Sequence[Segment]) -> list[Frame]:
    """The trees of the chunks, over `segments`. Any segment that no chunk accounts for joins the first root."""
    loose = dict.fromkeys(range(len(segments)))
    ending = {segment.end: index for index, segment in enumerate(segments) if segment.end is not None}
    top = Frame(root.frame or "", [])
    owners = [top]
    for number, start, end, position, _ in rows:
        label, owner = labels[number], owners[position]
        if label.frame:
            inner = Frame(label.frame, [], start=start, end=end)
            owners.append(inner)
            owner.elements.append(Element(label.element or "", frame=inner))
            continue
        owners.append(top)
        index = ending.get(end)
        if index is None:  # A segment may end in punctuation.
            within = (at for at in loose if (segments[at].start or 0) < end <= (segments[at].end or 0) + 1)
            index = next(within, None)
        if index not in loose:
            continue
        del loose[index]
        if label.element == EVOKES and owner.segment is None:
            owner.segment = index
        elif label.element:
            owner.elements.append(Element(label.element, index))
    roots = [element.frame for element in top.elements if element.frame] if root == SEVERAL else [top]
    if roots:
        roots[0].elements += [Element(segments[index].attribute, index) for index in loose]
    return roots
