"""The declarations of a domain file: attributes, specifier rules, frames and logic rules.

Several files may declare one attribute or frame, so that languages can share a structure: lists add up,
and a setting given twice must agree.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from typing import TypeVar

from entendre.dictionary.patterns import compile_pattern
from entendre.domain import Attribute, Domain, ElementType, FrameType, Rules, SpecifierRule
from entendre.formats.bots.lists import file_entries, inline_entries, merged, named_path
from entendre.formats.bots.nodes import Node, suggestion
from entendre.formats.text import read_text
from entendre.languages import base_language
from entendre.records import MODES

ATTRIBUTE_KEYS = ("type", "values", "file", "patterns", "open", "specifiers", "modes", "past", "everywhere")
_Setting = TypeVar("_Setting")


def read_declarations(documents: Sequence[Node], encoding: str) -> Domain:
    """The domain that the documents declare together."""
    frames = by_name(documents, "frames")
    return Domain(
        language=_language(documents),
        attributes={
            name: _attribute(name, nodes, encoding) for name, nodes in by_name(documents, "attributes").items()
        },
        specifier_rules=[_specifier_rule(node) for node in _gathered(documents, "specifier_rules")],
        frames={name: _frame(nodes, frames) for name, nodes in frames.items()},
        rules=[_rules(node, encoding) for node in _gathered(documents, "rules")],
    )


def by_name(nodes: Iterable[Node], key: str) -> dict[str, list[Node]]:
    """What each name is given under `key`, in all the nodes."""
    found = defaultdict(list)
    for node in nodes:
        for name, value in node.get(key).fields().items():
            found[name].append(value)
    return dict(found)


def _gathered(nodes: Iterable[Node], key: str) -> list[Node]:
    return [item for node in nodes for item in node.get(key).items()]


def _names(nodes: Iterable[Node], key: str) -> list[str]:
    return list(dict.fromkeys(item.name() for item in _gathered(nodes, key)))


def _setting(nodes: Iterable[Node], key: str, read: Callable[[Node], _Setting]) -> _Setting | None:
    given = [value for node in nodes if not (value := node.get(key)).is_empty]
    for node in given:
        if read(node) != read(given[0]):
            raise node.fault(
                f"{key} is {node.text()!r} here and {given[0].text()!r} at {given[0].place}; "
                "make them agree, or train on one of the files"
            )
    return read(given[0]) if given else None


def _language(documents: Sequence[Node]) -> str | None:
    """`en` and `en-GB` agree, and make `en-GB`."""
    base = _setting(documents, "language", lambda node: base_language(language_code(node)))
    regional = [document for document in documents if not document.get("language").text().strip().isalpha()]
    return _setting(regional, "language", language_code) or base


def language_code(node: Node) -> str:
    """A language, as a code."""
    if not re.fullmatch(r"[A-Za-z]{2,3}([-_][A-Za-z0-9]{2,8})*", node.name()):
        raise node.fault(f"{node.name()!r} is not a language code; write one such as en, fr or en-GB")
    return node.name()


def _type(node: Node) -> str:
    from entendre.values import TYPES

    if node.name() not in TYPES:
        raise node.fault(f"unknown type {node.name()!r}; {suggestion(node.name(), TYPES)}")
    return node.name()


def _attribute(name: str, nodes: list[Node], encoding: str) -> Attribute:
    for node in nodes:
        if isinstance(node.content, list):
            raise node.fault(f"found a list as the attribute {name!r}; write {name}: {{values: [...]}}")
        node.fields(ATTRIBUTE_KEYS)
    kind = _setting(nodes, "type", _type)
    entries = inline_entries([item for node in nodes for item in node.get("values").phrases()], typed=bool(kind))
    for source in _gathered(nodes, "file"):
        entries += file_entries(source, name, typed=bool(kind), encoding=encoding)
    for pattern in _gathered(nodes, "patterns"):
        with pattern.blamed():
            compile_pattern(pattern.name(), name)
    for mode in _gathered(nodes, "modes"):
        if mode.content not in MODES:
            raise mode.fault('unknown mode; use "+", "-", "?" or "~", in quotes')
    everywhere = _setting(nodes, "everywhere", Node.flag)
    if everywhere and not kind and not _names(nodes, "patterns"):
        raise nodes[0].fault(f"{name!r} is to be found everywhere, but has no type or pattern; give it one")
    return Attribute(
        type=kind,
        values=merged(entries),
        patterns=_names(nodes, "patterns"),
        open=bool(_setting(nodes, "open", Node.flag)),
        specifiers=_names(nodes, "specifiers"),
        modes=[mode for mode in MODES if mode in _names(nodes, "modes")],
        past=_setting(nodes, "past", Node.flag),
        everywhere=bool(everywhere),
    )


def _specifier_rule(node: Node) -> SpecifierRule:
    node.fields(("specifier", "attributes", "when"))
    if node.get("specifier").is_empty or not node.get("attributes").items():
        raise node.fault("the rule lacks its `specifier` or its `attributes`; give both")
    return SpecifierRule(
        specifier=node.get("specifier").name(),
        attributes=node.get("attributes").names(),
        when=node.get("when").names(),
    )


def _frame(nodes: list[Node], frames: dict[str, list[Node]]) -> FrameType:
    for node in nodes:
        node.fields(("concepts", "words", "elements"))
    elements = {name: _element(held, frames) for name, held in by_name(nodes, "elements").items()}
    return FrameType(concepts=_names(nodes, "concepts"), words=_names(nodes, "words"), elements=elements)


def _element(nodes: list[Node], frames: dict[str, list[Node]]) -> ElementType:
    for node in nodes:
        node.fields(("concepts", "words", "frames"))
    for frame in _gathered(nodes, "frames"):
        if frame.name() not in frames:
            raise frame.fault(f"unknown frame {frame.name()!r}; {suggestion(frame.name(), frames)}")
    return ElementType(concepts=_names(nodes, "concepts"), words=_names(nodes, "words"), frames=_names(nodes, "frames"))


def _rules(node: Node, encoding: str) -> Rules:
    if not node.is_mapping:
        return Rules(node.text(), node.file, node.line + (node.style in ("|", ">")))
    node.fields(("file",))
    path = named_path(node.get("file"))
    return Rules(read_text(path, encoding), str(path))
