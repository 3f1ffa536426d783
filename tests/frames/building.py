from entendre.domain import Domain, ElementType, FrameType, Rules
from entendre.frames.projection import FREE, OWN
from entendre.records import Record, Segment


def turn(*pieces, **fields):
    """A record from pieces: plain words, or (words, attribute, other fields of the segment)."""
    text, segments = "", []
    for piece in pieces:
        words, *label = (piece,) if isinstance(piece, str) else piece
        if label:
            rest = label[1] if len(label) > 1 else {}
            segments.append(Segment(attribute=label[0], start=len(text), end=len(text) + len(words), **rest))
        text += words + " "
    return Record(text=text.strip(), segments=segments, **fields)


def drawn(frames):
    """Trees on one line: `name#id(element=segment, element:frame, element>ref)`."""

    def of_element(element):
        segment = "" if element.segment is None else f"={element.segment}"
        nested = f":{drawn([element.frame])}" if element.frame else ""
        return element.name + segment + nested + ("" if element.ref is None else f">{element.ref}")

    return " ".join(
        f"{frame.name}{'#' + frame.id if frame.id else ''}({', '.join(map(of_element, frame.elements))})"
        for frame in frames
    )


def spelled(branch):
    """A branch as the paper writes it: `location_event-LOCATION-lodging_location-LODGING`."""
    return "-".join(step[1:] for step in reversed(branch) if step[0] in (OWN, FREE))


def pizzeria(rules=""):
    frames = {
        "order": FrameType(elements={"item": ElementType(frames=["pizza"]), "to": ElementType(frames=["address"])}),
        "pizza": FrameType(
            concepts=["count"],
            elements={
                "count": ElementType(concepts=["count"]),
                "topping": ElementType(concepts=["topping"]),
                "half": ElementType(concepts=["topping/half"]),
                "without": ElementType(),
            },
        ),
        "address": FrameType(words=["at home"], elements={"street": ElementType(concepts=["street"])}),
    }
    return Domain(frames=frames, rules=[Rules(rules, "shop/pizza.lp", 10)] if rules else [])
