"""The examples and templates of a domain file, as records."""

from collections.abc import Iterator, Sequence
from difflib import get_close_matches
from typing import Any, NamedTuple

import msgspec
from msgspec import UNSET, UnsetType

from entendre import limits
from entendre.domain import Domain
from entendre.formats.bots.declarations import by_name
from entendre.formats.bots.nodes import Node
from entendre.formats.bots.templates import Sampler, is_template, quotas
from entendre.formats.markup.building import build_record
from entendre.formats.markup.syntax import Mark, Piece, parse_pieces
from entendre.records import Context, Record
from entendre.validation import to_record

GROUP_KEYS = ("text", "examples", "record", "expects", "prompt", "context", "constants", "samples")


class _Settings(NamedTuple):
    """What an example takes from the groups around it."""

    intent: str | UnsetType | None
    context: Context | None = None
    constants: tuple[Piece, ...] = ()
    samples: int | None = None


class _Line(NamedTuple):
    pieces: list[Piece]
    node: Node
    settings: _Settings


def read_examples(documents: Sequence[Node], domain: Domain) -> list[Record]:
    """The documents' examples and samples of their templates, in the order written."""
    written: list[Record | _Line] = []
    for document in documents:
        for key, node in document.get("intents").pairs():
            if not (found := list(_read(node, _Settings(key.name())))):
                raise key.fault(f"the intent {key.name()!r} has no example; add some, or remove it")
            written += found
        written += _read(document.get("out_of_scope"), _Settings(None))
        written += _read(document.get("examples"), _Settings(UNSET))
    lines = [item for item in written if isinstance(item, _Line)]
    sampler = Sampler(domain.attributes, domain.language or "", _parts(documents), (line.pieces for line in lines))
    counts = iter(quotas([_width(line, sampler) for line in lines if is_template(line.pieces)]))
    records = []
    for item in written:
        records += [item] if isinstance(item, Record) else _records(item, sampler, counts)
    return records


def _lines(node: Node) -> list[Node]:
    """A scalar is one line, unless it is a block, whose lines may start with a dash."""
    if node.style != "|":
        return [node]
    lines = [line for line in node.lines() if not line.text().startswith("# ")]
    return [msgspec.structs.replace(line, content=line.text().removeprefix("- ").lstrip()) for line in lines]


def _parts(documents: Sequence[Node]) -> dict[str, list[Node]]:
    parts = {}
    for name, nodes in by_name(documents, "parts").items():
        parts[name] = [line for node in nodes for item in node.phrases() for line in _lines(item)]
        if not parts[name]:
            raise nodes[0].fault(f"the part <{name}> is empty; list the ways to say it")
    return parts


def _read(examples: Node, settings: _Settings) -> Iterator[Record | _Line]:
    for item in examples.phrases():
        if item.is_mapping:
            yield from _read_group(item, settings)
            continue
        for line in _lines(item):
            with line.blamed():
                pieces = parse_pieces(line.text(), template=True)
            root = next((piece for piece in pieces if isinstance(piece, Mark) and piece.label.sign == "!"), None)
            (root.inside if root else pieces).extend(settings.constants)
            yield _Line(pieces, line, settings)


def _read_group(group: Node, settings: _Settings) -> Iterator[Record | _Line]:
    pairs = group.pairs()
    if len(pairs) == 1 and (key := pairs[0][0].name()) not in GROUP_KEYS and not get_close_matches(key, GROUP_KEYS):
        raise group.fault(f"YAML reads {key!r} as a key; put the whole example in quotes")
    fields = group.fields(GROUP_KEYS)
    if not fields.keys() & {"text", "examples", "record"}:
        raise group.fault("found settings but no example; add `text` or `examples`")
    if fields.keys() & {"context", "expects", "prompt"}:
        settings = settings._replace(context=_context(group, settings.context))
    for constant in group.get("constants").items():
        with constant.blamed():
            marks = parse_pieces(f"[]({constant.name()})", template=False)
        settings = settings._replace(constants=(*settings.constants, *marks))
    if "samples" in fields:
        count = fields["samples"].data()
        if type(count) is not int or not 1 <= count <= limits.SAMPLES:
            raise fields["samples"].fault(f"`samples` is {count!r}; give a count from 1 to {limits.SAMPLES:,}")
        settings = settings._replace(samples=count)
    yield from _read(msgspec.structs.replace(group.get("text"), joined=False), settings)
    yield from _read(group.get("examples"), settings)
    if "record" in fields:
        fields["record"].pairs()
        given = {"context": msgspec.to_builtins(settings.context), **(fields["record"].data() or {})}
        if settings.intent is not UNSET:
            given["intent"] = settings.intent
        yield to_record(given, group.place)


def _context(group: Node, outer: Context | None) -> Context:
    group.get("context").fields(Context.__struct_fields__)
    given: dict[str, Any] = {**msgspec.to_builtins(outer or {}), **(group.get("context").data() or {})}
    if expects := group.get("expects").names():
        given["expects"] = expects
    if prompt := group.get("prompt").text():
        given["prompt"] = prompt
    try:
        return msgspec.convert(given, Context)
    except msgspec.ValidationError as error:
        raise group.fault(f"not a valid context ({error}); see docs/records.md for its keys") from None


def _width(line: _Line, sampler: Sampler) -> int:
    with line.node.blamed():
        return sampler.measure(line.pieces).width


def _records(line: _Line, sampler: Sampler, counts: Iterator[int]) -> list[Record]:
    pieces, node, settings = line
    template = node.text() if is_template(pieces) else ""
    with node.blamed():
        if template:
            quota = next(counts)
            records = sampler.sample(pieces, settings.intent, settings.samples or quota)
        else:
            records = [build_record(pieces, settings.intent)]
    for record in records:
        record.context, record.place, record.template = settings.context, node.place, template
    return records
