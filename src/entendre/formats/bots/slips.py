"""A domain's labels held to its declarations: what contradicts them is refused, and likely slips are noted."""

from collections.abc import Iterator, Sequence
from difflib import get_close_matches

from entendre.domain import Domain
from entendre.errors import EntendreError
from entendre.formats.bots.nodes import Node, suggestion
from entendre.records import Record, value_of


def reconcile(records: Sequence[Record], domain: Domain) -> list[str]:
    """Check each label, spell a listed number as its list does, and note the names that look mistyped."""
    undeclared: dict[str, str] = {}
    texts = {
        name: {entry.value for entry in attribute.values if isinstance(entry.value, str)}
        for name, attribute in domain.attributes.items()
    }
    for record in records:
        for segment in record.segments:
            name = segment.attribute
            if (attribute := domain.attributes.get(name)) is None:
                undeclared.setdefault(name, record.place)
                continue
            if segment.specifier and attribute.specifiers and segment.specifier not in attribute.specifiers:
                advice = suggestion(segment.specifier, attribute.specifiers)
                raise EntendreError(f"{name!r} has no specifier {segment.specifier!r}; {advice}", record.place)
            if attribute.modes and segment.mode not in attribute.modes:
                problem = f"{name!r} does not allow the mode {segment.mode}; add it to its `modes`"
                raise EntendreError(problem, record.place)
            if type(segment.value) in (int, float) and not attribute.type and str(segment.value) in texts[name]:
                segment.value = str(segment.value)
    return [
        f"{place}: the attribute {name!r} is not declared, so it is free text; did you mean {close[0]!r}?"
        for name, place in undeclared.items()
        if (close := get_close_matches(name, domain.attributes, 1, 0.75))
    ]


def unbracketed_lists(attributes: dict[str, list[Node]], records: Sequence[Record]) -> Iterator[str]:
    """`values: a, b` is one value to YAML. That is an error if an example shows that several were meant."""
    for name, nodes in attributes.items():
        for node in (declaration.get("values") for declaration in nodes):
            if isinstance(node.content, str) and not node.style and "," in node.content:
                fault = node.fault("YAML reads these values as one; write them in [brackets], or quote the one")
                parts = {part.strip().casefold() for part in node.text().split(",")}
                segments = ((segment, record.text) for record in records for segment in record.segments)
                if any(
                    each.attribute == name and str(value_of(each, text)).casefold() in parts for each, text in segments
                ):
                    raise fault
                yield str(fault)
