"""A Rasa project as a corpus.

A role is a specifier, a group is a nested frame, and `a+b` is two root frames. Rasa's synonyms are global and
ours belong to an attribute, so each goes to the attributes whose examples or lookups use it.
"""

from collections import defaultdict
from collections.abc import Sequence

from msgspec import UNSET

from entendre.dictionary.patterns import compile_pattern
from entendre.domain import Attribute, Corpus, Domain, Entry
from entendre.errors import EntendreError
from entendre.formats.bots.lists import label_with_synonyms, merged
from entendre.formats.bots.rasa.json_file import add_json
from entendre.formats.bots.rasa.project import Example, Listing, Project
from entendre.formats.bots.rasa.text_files import add_markdown, add_yaml
from entendre.formats.source import Source
from entendre.formats.text import YAML_EXTENSIONS, composed, extension
from entendre.records import Element, Frame, Record, Segment, value_of
from entendre.validation import to_record

_DUCKLING_TYPES = {
    "amount-of-money": "money",
    "duration": "duration",
    "number": "number",
    "ordinal": "ordinal",
    "temperature": "temperature",
    "time": "datetime",
}
_DUCKLING_PATTERNS = {
    "email": r"[\pL\d._%+-]+@[\pL\d-]+(?:\.[\pL\d-]+)+",
    "url": r"(?:https?://|www\.)\S*[\pL\d/]",
    "phone-number": r"\+?\(?\d(?:[ .()-]{0,2}\d){6,14}",
    "credit-card-number": r"\d{4}(?:[ -]?\d){9,15}",
}


def read_rasa(files: Sequence[Source]) -> Corpus:
    """The project that these files make together."""
    project = Project()
    for source in files:
        suffix = extension(source.path)
        if suffix == ".json" or (source.raw.lstrip()[:1] == "{" and '"rasa_nlu_data"' in source.raw):
            add_json(project, source)
        else:
            (add_yaml if suffix in YAML_EXTENSIONS else add_markdown)(project, source)
    records = _records(project)
    attributes = _attributes(project, records)
    label_with_synonyms(records, attributes)
    return Corpus(
        records=records,
        domain=Domain(language=project.language, attributes=attributes),
        notes=_notes(project),
        places={str(listing.name): listing.place for listing in project.listings if listing.kind != "synonym"},
    )


def _records(project: Project) -> list[Record]:
    used = {(example.intent, entity.entity) for example, _ in project.examples for entity in example.entities or ()}
    return [to_record(_record(example, used), place) for example, place in project.examples]


def _record(example: Example, used: set[tuple[str | None, str]]) -> Record:
    entities = sorted(example.entities or (), key=lambda entity: entity.start)
    intents = _intents((example.intent or "").strip())
    roots = [Frame(name, []) for name in intents]
    groups: dict[str, Frame] = {}
    segments = []
    for index, entity in enumerate(entities):
        said = example.text[entity.start : entity.end]
        segments.append(
            Segment(
                attribute=entity.entity,
                specifier=None if entity.role is None else str(entity.role),
                value=UNSET if entity.value == said else entity.value,
                start=entity.start,
                end=entity.end,
            )
        )
        if not roots:
            continue
        # Rasa does not say which of `a+b` an entity serves: the first that has it in its own examples.
        holder = next((root for root in roots if (root.name, entity.entity) in used), roots[0])
        if entity.group is not None:
            if str(entity.group) not in groups:
                groups[str(entity.group)] = Frame("group", [])
                holder.elements.append(Element("group", frame=groups[str(entity.group)]))
            holder = groups[str(entity.group)]
        holder.elements.append(Element(entity.entity, index))
    frames = roots if groups or len(roots) > 1 else None
    return Record(text=example.text, intent=intents[0] if intents else UNSET, segments=segments, frames=frames)


def _intents(name: str) -> list[str]:
    """`a+b` is two intents, and `ask_c++` is one."""
    parts = [part.strip() for part in name.split("+")]
    return parts if all(parts) else [name] * bool(name)


def _attributes(project: Project, records: list[Record]) -> dict[str, Attribute]:
    attributes: dict[str, Attribute] = defaultdict(lambda: Attribute(open=True))
    known: dict[str, set[str]] = defaultdict(set)  # each attribute's words and values, in lower case
    for record in records:
        for segment in record.segments:
            said = (record.text or "")[segment.start : segment.end].strip()
            known[segment.attribute] |= {said.casefold(), str(value_of(segment, record.text)).casefold()}
            if segment.value is not UNSET and said:
                attributes[segment.attribute].values.append(Entry(segment.value, [said]))
    duckling = _duckling(project, set(known))
    for name in duckling:
        attributes[name].type, attributes[name].everywhere = _DUCKLING_TYPES.get(name), True
        attributes[name].patterns += [_DUCKLING_PATTERNS[name]] if name in _DUCKLING_PATTERNS else []
    labelled = set(known)
    for listing in sorted(project.listings, key=lambda listing: listing.kind == "synonym"):
        _add_listing(listing, attributes, known, project)
    if records and (lost := [name for name in project.entities if name not in {*labelled, *duckling}]):
        project.notes.append(f"no example labels these entities, so they are not found: {', '.join(lost)}")
    for attribute in attributes.values():
        attribute.values = merged(attribute.values)
    return dict(attributes)


def _duckling(project: Project, labelled: set[str]) -> list[str]:
    """The entities that Duckling supplied. One that is labelled too is, unless the pipeline rules it out."""
    extractors = [step for step in project.pipeline if "duckling" in step.get("name").text().lower()]
    named = [name for step in extractors for name in step.get("dimensions").names()]
    alone = project.pipeline and (not extractors or named)
    candidates = [*named, *(name for name in project.entities if not (alone and name in labelled))]
    return [name for name in dict.fromkeys(candidates) if name in _DUCKLING_TYPES or name in _DUCKLING_PATTERNS]


def _add_listing(
    listing: Listing, attributes: dict[str, Attribute], known: dict[str, set[str]], project: Project
) -> None:
    kind, name, place = listing.kind, listing.name, listing.place
    phrases = [composed(phrase.strip()) for phrase in listing.phrases if phrase.strip()]
    folded = {phrase.casefold() for phrase in phrases}
    if kind == "synonym":
        value = str(name).casefold()
        owners = [owner for owner, words in known.items() if value in words]
        owners = owners or [owner for owner in known if not folded.isdisjoint(known[owner])]
    elif name in known or name in project.entities:
        owners = [name]
    elif kind == "lookup":
        owners = [owner for owner in known if 2 * len(folded & known[owner]) >= len(known[owner])]
    else:
        owners = []
    if phrases and not owners:
        project.notes.append(f"{place}: not carried over: the {kind} {name!r}, which belongs to no entity")
    for owner in owners:
        if kind == "synonym":
            attributes[owner].values.append(Entry(name, list(phrases)))
        elif kind == "lookup":
            attributes[owner].values += map(Entry, phrases)
            known[owner] |= folded
        else:
            for pattern in phrases:
                try:
                    compile_pattern(pattern, owner)
                    attributes[owner].patterns.append(pattern)
                except EntendreError as error:
                    project.notes.append(f"{place}: not carried over: {error}")


def _notes(project: Project) -> list[str]:
    notes = project.notes
    if places := project.stray_brackets:
        more = f" (also at {', '.join(places[1:4])}; {len(places)} in all)" if places[1:] else ""
        notes.append(f"{places[0]}: brackets that are no markup stay text, as in Rasa{more}")
    if left := [*project.dialogue, *(["pipeline"] if project.pipeline else [])]:
        notes.append(f"not carried over, since a model only understands turns: {', '.join(left)}")
    return notes
