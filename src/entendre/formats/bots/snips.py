"""Snips datasets: JSON, YAML, and the JSON of the Snips benchmark. A slot is an attribute."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import msgspec
from msgspec import Struct

from entendre.domain import Attribute, Corpus, Domain, Entry
from entendre.errors import EntendreError
from entendre.formats.bots.declarations import language_code
from entendre.formats.bots.json_files import JsonFile
from entendre.formats.bots.lists import label_with_synonyms, merged, phrases
from entendre.formats.bots.nodes import Node, parse_yaml
from entendre.formats.source import Source
from entendre.formats.text import YAML_EXTENSIONS, composed, extension
from entendre.languages import facts
from entendre.records import Record, Segment
from entendre.validation import check_length, to_record

_BUILT_IN = {
    **{f"snips/{name}": name for name in ("number", "ordinal", "percentage", "temperature", "duration")},
    **{f"snips/{name}": name for name in ("datetime", "date", "time")},
    "snips/amountOfMoney": "money",
    "snips/datePeriod": "date",
    "snips/timePeriod": "time",
}
_SLOT = re.compile(r"\[([^\[\]:]+)(?::([^\[\]]+))?\](?:\(([^)]*)\)|(?!\())")


class _Chunk(Struct):
    text: str
    entity: str | None = None
    slot_name: str | None = None

    @property
    def slot(self) -> str:
        """The benchmark's files name only entities."""
        return composed((self.slot_name or self.entity or "").strip())


class _Utterance(Struct):
    data: list[_Chunk]


class _Value(Struct):
    value: str
    synonyms: list[str] = []


class _Entity(Struct):
    data: list[_Value] = []
    use_synonyms: bool = True
    automatically_extensible: bool = True
    matching_strictness: float = 1.0

    def entries(self) -> list[Entry]:
        rows = [[composed(said.strip()) for said in (row.value, *row.synonyms)] for row in self.data]
        rows = [said for row in rows if (said := list(filter(None, row)))]
        if self.use_synonyms:
            return [Entry(row[0], row[1:]) for row in rows]
        return [Entry(said) for row in rows for said in row]


class _Intent(Struct):
    utterances: list[msgspec.Raw]


class _Dataset(Struct):
    intents: dict[str, _Intent]
    entities: dict[str, _Entity] = {}
    language: str | None = None


class _Example(NamedTuple):
    intent: str
    chunks: list[_Chunk]
    place: str


def read_snips(files: Sequence[Source]) -> Corpus:
    """The dataset that these files make together."""
    examples: list[_Example] = []
    entities: dict[str, _Entity] = {}
    language = None
    for source in files:
        path, text = source.path, source.raw
        if extension(path) in YAML_EXTENSIONS:
            for document in parse_yaml(text, str(path)):
                if document.get("type").text() == "entity":
                    _add_entity(entities, document.get("name").name(), _yaml_entity(document))
                else:
                    examples += _yaml_examples(document)
            continue
        file = JsonFile(path, composed(text), "Snips")
        if "intents" in file.whole(dict[str, msgspec.Raw]):
            dataset = file.whole(_Dataset)
            dataset.language = dataset.language and language_code(Node(dataset.language, str(path), 1))
            if language and dataset.language not in (None, language):
                problem = f"the language is {dataset.language!r} here and {language!r} before; train them apart"
                raise EntendreError(problem, str(path))
            language = language or dataset.language
            for name, entity in dataset.entities.items():
                _add_entity(entities, name, entity)
            intents = {name: intent.utterances for name, intent in dataset.intents.items()}
        else:
            intents = file.whole(dict[str, list[msgspec.Raw]])
        for name, utterances in intents.items():
            for utterance, place in (file.item(raw, _Utterance) for raw in utterances):
                examples.append(_Example(name, utterance.data, place))
    _fill_bare_slots(examples, entities)
    records = [_record(example) for example in examples]
    attributes, notes = _attributes(examples, entities)
    label_with_synonyms(records, attributes)
    return Corpus(records=records, domain=Domain(language=language, attributes=attributes), notes=notes)


def _add_entity(entities: dict[str, _Entity], name: str, entity: _Entity) -> None:
    """Files may each declare part of an entity."""
    if (first := entities.setdefault(name, entity)) is not entity:
        first.data += entity.data
        first.automatically_extensible |= entity.automatically_extensible


def _yaml_entity(document: Node) -> _Entity:
    fields = document.fields(("type", "name", "values", *_Entity.__struct_fields__[1:]))
    rows = [row.names() for row in document.get("values").items()]
    flags = {key: fields[key].flag() for key in ("use_synonyms", "automatically_extensible") if key in fields}
    strictness = document.get("matching_strictness").data()
    return _Entity(
        [_Value(row[0], row[1:]) for row in rows if row],
        matching_strictness=strictness if isinstance(strictness, float) else 1.0,
        **flags,
    )


def _yaml_examples(document: Node) -> Iterator[_Example]:
    if (kind := document.get("type").text()) not in ("intent", ""):
        raise document.fault(f"the document's type is {kind!r}; write `type: intent` or `type: entity`")
    document.fields(("type", "name", "slots", "utterances"))
    slots = {slot.get("name").name(): slot.get("entity").name() for slot in document.get("slots").items()}
    lines = [line for line in document.get("utterances").items() if line.text().strip()]
    for line in lines:
        with line.blamed():
            check_length(line.text())
        slots |= {slot: entity for slot, entity, _ in _SLOT.findall(line.name()) if entity and slot not in slots}
    for line in lines:
        pieces = _SLOT.split(line.name())
        if any("[" in text for text in pieces[::4]):
            raise line.fault("unclosed slot; write [slot](words), [slot:entity](words) or [slot]")
        chunks = [_Chunk(pieces[0])]
        for at in range(1, len(pieces), 4):
            slot, entity, words, text = pieces[at : at + 4]
            chunks += [_Chunk(words or "", entity or slots.get(slot, slot), slot), _Chunk(text)]
        yield _Example(document.get("name").name(), chunks, line.place)


def _words_by_entity(examples: list[_Example]) -> dict[str, list[str]]:
    words = defaultdict(list)
    for example in examples:
        for chunk in example.chunks:
            if chunk.entity and chunk.text:
                words[chunk.entity].append(chunk.text)
    return words


def _fill_bare_slots(examples: list[_Example], entities: dict[str, _Entity]) -> None:
    """Give each `[slot]` the next of its entity's values, or of the words that other examples give it."""
    slots = [(chunk, example.place) for example in examples for chunk in example.chunks if chunk.entity]
    labelled = _words_by_entity(examples)
    pools: dict[str, list[str]] = {}
    turns: Counter[str] = Counter()
    for chunk, place in slots:
        if chunk.text or not (name := chunk.entity):
            continue
        if name not in pools:
            pools[name] = (
                [said for entry in entities.get(name, _Entity()).entries() for said in phrases(entry)]
                or labelled[name]
                or facts("en", "samples").get(_BUILT_IN.get(name, ""), [])
            )
        if not pools[name]:
            problem = f"nothing can fill the slot {chunk.slot_name!r}; give the entity {name!r} some values"
            raise EntendreError(problem, place)
        chunk.text = pools[name][turns[name] % len(pools[name])]
        turns[name] += 1


def _record(example: _Example) -> Record:
    text, segments = "", []
    for chunk in example.chunks:
        start, text = len(text), text + composed(chunk.text)
        if attribute := chunk.slot:
            segments.append(Segment(attribute=attribute, start=start, end=len(text)))
    return to_record(Record(text=text, intent=example.intent, segments=segments), example.place)


def _attributes(examples: list[_Example], entities: dict[str, _Entity]) -> tuple[dict[str, Attribute], list[str]]:
    uses_of: dict[str, dict[str, None]] = defaultdict(dict)  # each slot's entities
    for example in examples:
        for chunk in example.chunks:
            if chunk.entity:
                uses_of[chunk.slot][chunk.entity] = None
    labelled, attributes, notes = _words_by_entity(examples), {}, []
    for slot, uses in uses_of.items():
        types = list(dict.fromkeys(_BUILT_IN[name] for name in uses if name in _BUILT_IN))
        custom = {name: entities.get(name, _Entity()) for name in uses if name not in _BUILT_IN}
        entries = [entry for entity in custom.values() for entry in entity.entries()]
        is_open = any(entity.automatically_extensible for entity in custom.values())
        if not is_open:  # Snips adds the examples' words to a closed list.
            listed = {phrase.casefold() for entry in entries for phrase in phrases(entry)}
            others = [composed(words.strip()) for name in custom for words in dict.fromkeys(labelled[name])]
            entries += [Entry(words) for words in others if words and words.casefold() not in listed]
        if types or entries:
            attributes[slot] = Attribute(type=next(iter(types), None), values=merged(entries), open=is_open)
        if types[1:]:
            notes.append(f"the slot {slot!r} has the types {', '.join(types)}; it keeps only the first")
    used = dict.fromkeys(name for uses in uses_of.values() for name in uses)
    left = {
        "these built-in lists, so their slots are free text": [
            name for name in used if name.startswith("snips/") and name not in _BUILT_IN
        ],
        "these entities, which no slot uses": [name for name in entities if name not in used],
        "the matching_strictness of": [name for name in entities if entities[name].matching_strictness != 1],
    }
    return attributes, notes + [f"not carried over: {what}: {', '.join(n)}" for what, n in left.items() if n]
