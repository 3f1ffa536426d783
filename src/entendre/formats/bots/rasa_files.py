"""What each file of a Rasa project holds, in YAML, Markdown or JSON."""

import os
import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

import msgspec
from msgspec import UNSET, Struct
from msgspec.structs import replace

from entendre.errors import EntendreError
from entendre.formats.bots.declarations import language_code
from entendre.formats.bots.json_files import JsonFile
from entendre.formats.bots.nodes import Node, parse_yaml, suggestion
from entendre.formats.keys import DIALOGUE_KEYS, ITEM_KINDS, SECTION, margin_keys
from entendre.formats.source import Source
from entendre.formats.text import YAML_EXTENSIONS, composed, extension, read_text
from entendre.validation import check_length

_READ_KEYS = {"nlu", "entities", "pipeline", "language"}
_CONFIGURATION_KEYS = {"nlu", "pipeline", "policies", "recipe"}
_COMMENT = re.compile(r"<!--.*?(--!*>|\Z)", re.DOTALL)
# Rasa reads an emoji that is escaped as in JSON, which YAML forbids.
_SURROGATES = re.compile(r"\\ud[89ab][0-9a-f]{2}\\ud[c-f][0-9a-f]{2}", re.IGNORECASE)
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

    def add(self, source: Source) -> None:
        """Add a file of any of the three formats."""
        if extension(source.path) == ".json" or (source.raw.lstrip()[:1] == "{" and '"rasa_nlu_data"' in source.raw):
            self._add_json(source.path, source.raw, source.encoding)
        elif extension(source.path) in YAML_EXTENSIONS:
            self._add_yaml(source)
        else:
            self._add_markdown(source.path, source.raw, source.encoding)

    def _add_yaml(self, source: Source) -> None:
        keys = margin_keys(source.raw)
        self.dialogue |= {key: None for key in keys if key in DIALOGUE_KEYS}
        if keys and _READ_KEYS.isdisjoint(keys):
            return  # It holds stories, or it is another tool's, and perhaps no valid YAML.
        text = _SURROGATES.sub(lambda pair: msgspec.json.decode(f'"{pair[0]}"', type=str), source.raw)
        for document in parse_yaml(text, str(source.path)):
            self._add_language(document, source.path)
            self._add_document(document)

    def _add_language(self, document: Node, path: Path) -> None:
        """Of several configurations, `config.yml` is the one that Rasa uses."""
        node = document.get("language")
        configures = path.name.startswith("config") or not _CONFIGURATION_KEYS.isdisjoint(document.fields())
        if configures and not node.is_empty and (self.language is None or path.name == "config.yml"):
            parts = node.name().split("_")  # Before Rasa 3, it could name a spaCy model: en_core_web_md.
            self.language = language_code(replace(node, content=parts[0]) if len(parts) > 2 else node)

    def _add_document(self, document: Node) -> None:
        self.pipeline += document.get("pipeline").items()
        for entity in document.get("entities").items():
            self.entities |= dict.fromkeys(entity.fields() if entity.is_mapping else [entity.name()])
        for item in document.get("nlu").items():
            fields = item.fields()
            if not (kind := next((kind for kind in ITEM_KINDS if kind in fields), None)):
                advice = suggestion(next(iter(fields), ""), ITEM_KINDS)
                raise item.fault(f"the item is no intent, synonym, regex or lookup; {advice}")
            if "examples" not in fields:
                raise item.fault(f"the {kind} has no `examples`; add them, or remove it")
            self._add_section(kind, fields[kind], self._yaml_lines(fields["examples"]))

    def _yaml_lines(self, examples: Node) -> list[Node]:
        if isinstance(examples.content, list):
            if any(item.get("metadata").content for item in examples.items()):
                self.dialogue["metadata"] = None
            return [item.get("text") if item.is_mapping else item for item in examples.items()]
        lines = []
        for line in examples.lines():
            if line.text().startswith("-"):
                lines.append(replace(line, content=line.text()[1:]))
            elif not line.text().startswith("#"):
                self.notes.append(f"{line.place}: skipped, as Rasa does, since it does not start with `- `")
        return lines

    def _add_markdown(self, path: Path, text: str, encoding: str) -> None:
        """Add the `## intent:name` sections of a file, and their like."""
        text = _COMMENT.sub(lambda found: "\n" * found[0].count("\n") if found[1] else found[0], text)
        sections: list[tuple[str, Node, list[Node]]] = []
        kind = ""
        for line in Node(text, str(path), 0, "|").lines():
            words = line.text()
            if found := SECTION.match(words):
                kind = found[1].lower()
                sections.append((kind, Node(found[2], line.file, line.line, '"'), []))
            elif words.startswith("##") and ":" in words:
                kind = ""
                self.notes.append(f"{line.place}: skipped: the section {words[:60]!r}, which is of no known kind")
            elif words.startswith("#"):
                continue  # As in Rasa, a plain heading ends no section.
            elif kind and words[0] in "-*+":
                sections[-1][2].append(Node(words[1:], line.file, line.line))
            elif kind == "lookup":
                sections[-1][2].extend(Node(said, "", 0) for said in self._lookup_file(line, encoding))
            elif kind:
                self.notes.append(f"{line.place}: skipped, as Rasa does, since it does not start with `- `")
        for section in sections:
            self._add_section(*section)

    def _add_json(self, path: Path, text: str, encoding: str) -> None:
        """Add a `rasa_nlu_data` file."""
        data = JsonFile(path, text, "Rasa").whole(_Json).rasa_nlu_data
        for examples in filter(None, (data.common_examples, data.intent_examples, data.entity_examples)):
            file = JsonFile(path, text, "Rasa")
            for example, place in (file.item(raw, Example) for raw in examples):
                self.examples.append((_composed(example), place))
        data, place = JsonFile(path, composed(text), "Rasa").whole(_Json).rasa_nlu_data, str(path)
        self.listings += [Listing("synonym", s.value, s.synonyms, place) for s in data.entity_synonyms]
        self.listings += [Listing("regex", r.name, [r.pattern], place) for r in data.regex_features]
        for table in data.lookup_tables:
            said = table.elements
            phrases = self._lookup_file(Node(said, place, 1), encoding) if isinstance(said, str) else said
            self.listings.append(Listing("lookup", table.name, phrases, place))

    def _lookup_file(self, name: Node, encoding: str) -> list[str]:
        # Rasa starts from the folder it runs in, which is the file's or a little above.
        for folder in Path(name.file).absolute().parents[:3]:
            if os.path.isfile(path := folder / name.name()):  # noqa: PTH113 (never raises)
                return read_text(path, encoding).split("\n")
        self.notes.append(f"{name.place}: not carried over: the lookup file {name.name()!r}, which is missing")
        return []

    def _add_section(self, kind: str, name: Node, lines: list[Node]) -> None:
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


def _composed(example: Example) -> Example:
    """The example with its accents composed. Its values show whether its offsets already count them so."""
    text, entities = composed(example.text), example.entities or []
    for entity in entities:
        entity.entity = composed(entity.entity)
        entity.value = composed(entity.value) if isinstance(entity.value, str) else entity.value
    if text != example.text and not any(
        text[e.start : e.end] == e.value != composed(example.text[e.start : e.end]) for e in entities
    ):
        for entity in entities:
            entity.start, entity.end = (
                at - len(example.text[:at]) + len(composed(example.text[:at])) for at in (entity.start, entity.end)
            )
    return Example(text, example.intent and composed(example.intent), entities)


class _Synonym(Struct):
    value: Any
    synonyms: list[str] = []


class _Regex(Struct):
    name: str
    pattern: str


class _Lookup(Struct):
    name: str
    elements: str | list[str]


class _Data(Struct):
    common_examples: list[msgspec.Raw] = []
    intent_examples: list[msgspec.Raw] = []  # These two are from before Rasa 1.
    entity_examples: list[msgspec.Raw] = []
    entity_synonyms: list[_Synonym] = []
    regex_features: list[_Regex] = []
    lookup_tables: list[_Lookup] = []


class _Json(Struct):
    rasa_nlu_data: _Data
