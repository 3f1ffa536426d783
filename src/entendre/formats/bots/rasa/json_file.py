"""The `rasa_nlu_data` JSON of Rasa's older bots."""

from typing import Any

import msgspec
from msgspec import Struct

from entendre.formats.bots.json_files import JsonFile
from entendre.formats.bots.nodes import Node
from entendre.formats.bots.rasa.project import Example, Listing, Project
from entendre.formats.source import Source
from entendre.formats.text import composed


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


def add_json(project: Project, source: Source) -> None:
    """Add a `rasa_nlu_data` file."""
    path, text = source.path, source.raw
    data = JsonFile(path, text, "Rasa").whole(_Json).rasa_nlu_data
    for examples in filter(None, (data.common_examples, data.intent_examples, data.entity_examples)):
        file = JsonFile(path, text, "Rasa")
        for example, place in (file.item(raw, Example) for raw in examples):
            project.examples.append((_composed(example), place))
    data, place = JsonFile(path, composed(text), "Rasa").whole(_Json).rasa_nlu_data, str(path)
    project.listings += [Listing("synonym", s.value, s.synonyms, place) for s in data.entity_synonyms]
    project.listings += [Listing("regex", r.name, [r.pattern], place) for r in data.regex_features]
    for table in data.lookup_tables:
        said = table.elements
        phrases = project.lookup_file(Node(said, place, 1), source.encoding) if isinstance(said, str) else said
        project.listings.append(Listing("lookup", table.name, phrases, place))


def _composed(example: Example) -> Example:
    """The example with its accents composed. Its values show whether its offsets already count them so."""
    text, entities = composed(example.text), example.entities or []
    for entity in entities:
        entity.entity = composed(entity.entity.strip())
        entity.value = composed(entity.value) if isinstance(entity.value, str) else entity.value
    if text != example.text and not any(
        text[e.start : e.end] == e.value != composed(example.text[e.start : e.end]) for e in entities
    ):
        for entity in entities:
            entity.start, entity.end = (
                at - len(example.text[:at]) + len(composed(example.text[:at])) for at in (entity.start, entity.end)
            )
    return Example(text, example.intent and composed(example.intent), entities)
