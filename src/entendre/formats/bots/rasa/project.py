"""What the files of a Rasa project hold, whatever their format, and the markup of their examples."""

import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

import msgspec
from msgspec import UNSET, Struct

from entendre.errors import EntendreError
from entendre.formats.bots.nodes import Node
from entendre.formats.folders import is_file
from entendre.formats.text import read_text
from entendre.validation import check_length

_ENTITY = re.compile(
    r"\[(?P<words>[^\[\]]+)\]"
    r"(?:\((?P<entity>[^:()]+)(?::(?P<value>[^)]+))?\)|(?P<json>\{[^{}]+\}|\[\s*\{[^\[\]]*\}\s*\]))"
)


class Entity(Struct):
    entity: str
    start: int = 0
    end: int = 0
    value: Any = UNSET
    role: str | int | None = None
    group: str | int | None = None


class Example(Struct):
    text: str
    intent: str | None = None
    entities: list[Entity] | None = None


class Listing(NamedTuple):
    """A synonym, regex or lookup item."""

    kind: str
    name: Any
    phrases: list[str]
    place: str


@dataclass
class Project:
    """Everything found in a project's files, not yet interpreted."""

    examples: list[tuple[Example, str]] = field(default_factory=list)
    listings: list[Listing] = field(default_factory=list)
    language: str | None = None
    entities: dict[str, None] = field(default_factory=dict)  # named by domain.yml
    pipeline: list[Node] = field(default_factory=list)
    dialogue: dict[str, None] = field(default_factory=dict)  # the keys that are not about understanding
    stray_brackets: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    def lookup_file(self, name: Node, encoding: str) -> list[str]:
        # Rasa starts from the folder it runs in, which is the file's or a little above.
        for folder in Path(name.file).absolute().parents[:3]:
            if is_file(path := folder / name.name()):
                return read_text(path, encoding).split("\n")
        self.notes.append(f"{name.place}: not carried over: the lookup file {name.name()!r}, which is missing")
        return []

    def add_section(self, kind: str, name: Node, lines: list[Node]) -> None:
        lines = [line for line in lines if line.text().strip()]
        if kind != "intent":
            self.listings.append(Listing(kind, name.name(), [line.name() for line in lines], name.place))
            return
        for line in lines:
            with line.blamed():
                self.examples.append((self._example(line, name.name()), line.place))

    def _example(self, node: Node, intent: str) -> Example:
        line, text, at, entities = node.name(), "", 0, []
        check_length(line)
        for found in _ENTITY.finditer(line):
            text += line[at : found.start()]
            for entity in _entities(found):
                entity.start, entity.end = len(text), len(text) + len(found["words"])
                entities.append(entity)
            text, at = text + found["words"], found.end()
        text += line[at:]
        if "[" in text or "]" in text:
            self.stray_brackets.append(node.place)
        return Example(text, intent, entities)


def _entities(found: re.Match[str]) -> list[Entity]:
    if not found["json"]:
        return [Entity(found["entity"].strip(), value=found["value"].strip() if found["value"] else UNSET)]
    try:
        entities = msgspec.json.decode(found["json"], type=Entity | list[Entity])
    except (msgspec.DecodeError, RecursionError) as error:
        raise EntendreError(
            f'the label {found["json"][:80]!r} is unreadable ({error}); write {{"entity": "name"}}'
        ) from None
    return entities if isinstance(entities, list) else [entities]
