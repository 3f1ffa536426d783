"""Any corpus as a domain file. An example is written as markup if that reads back the same, else whole."""

from pathlib import Path
from typing import Any

import msgspec
import yaml
from msgspec import UNSET

from entendre.domain import Attribute, Corpus, Entry
from entendre.errors import EntendreError
from entendre.files import replacing
from entendre.formats.bots.domain_file import VERSION
from entendre.formats.finding import AROUND_RASA, kind_of
from entendre.formats.folders import is_file
from entendre.formats.jsonl import plain_record
from entendre.formats.markup import to_markup
from entendre.formats.markup.building import build_record
from entendre.formats.markup.syntax import parse_pieces
from entendre.formats.source import Source
from entendre.formats.text import composed
from entendre.records import Frame, Record, flat_frame


def write_domain(corpus: Corpus, path: str | Path) -> list[str]:
    """Write the corpus to one file, and say what the file does not keep."""
    domain = corpus.domain
    if not domain.language:
        raise EntendreError("a domain file gives its language, and the data does not; add --language", str(path))
    _check_replaceable(Path(path))
    intents: dict[Any, list[Any]] = {}
    for record in corpus.records:
        intent = record.frames[0].name if record.frames else record.intent
        intents.setdefault(intent, []).append(_example(msgspec.structs.replace(record, intent=intent)))
    whole = sum("record" in item for held in intents.values() for item in held if isinstance(item, dict))
    document = {
        "format": VERSION,
        "language": domain.language,
        "attributes": {name: _attribute(attribute) for name, attribute in domain.attributes.items()},
        "intents": {name: held for name, held in intents.items() if isinstance(name, str)},
        "out_of_scope": intents.get(None),
        "examples": intents.get(UNSET),
        "specifier_rules": msgspec.to_builtins(domain.specifier_rules),
        "frames": msgspec.to_builtins(domain.frames),
        "rules": [_Block(rules.text) for rules in domain.rules],
    }
    kept = {key: value for key, value in document.items() if value}
    text = yaml.dump(kept, Dumper=_Dumper, sort_keys=False, allow_unicode=True, width=2**30)
    with replacing(path) as stream:
        stream.write(text.encode())
    counts = {
        "examples that markup cannot express are written as records": whole,
        "examples lose their ids": sum(record.id is not UNSET for record in corpus.records),
        "samples stand in place of their templates": sum(bool(record.template) for record in corpus.records),
    }
    return [f"{path}: {what} ({count:,})" for what, count in counts.items() if count]


def _check_replaceable(path: Path) -> None:
    """A Rasa project has a `domain.yml` too, with responses that no conversion keeps."""
    if is_file(path) and kind_of(Source(path, None, "latin-1")) in ("rasa", "snips", AROUND_RASA):
        raise EntendreError(
            "this is a file of Rasa's or Snips's, and is left as it is; name another to write", str(path)
        )


class _Block(str):
    """Text to write as a block, line for line."""


class _Inline(list[Any]):
    """A list to write on one line."""


class _Dumper(yaml.CSafeDumper):
    def ignore_aliases(self, data: Any) -> bool:
        return True


_Dumper.add_representer(_Block, lambda to, text: to.represent_scalar("tag:yaml.org,2002:str", str(text), "|"))
_Dumper.add_representer(_Inline, lambda to, items: to.represent_sequence("tag:yaml.org,2002:seq", items, True))


def _attribute(attribute: Attribute) -> dict[str, Any]:
    written: dict[str, Any] = msgspec.to_builtins(msgspec.structs.replace(attribute, values=[]))
    if attribute.values:
        written["values"] = [_entry(entry) for entry in attribute.values]
    return written


def _entry(entry: Entry) -> Any:
    if not isinstance(entry.value, str) or not entry.value or entry.value != composed(entry.value.strip()):
        return {"value": entry.value, "synonyms": _Inline(entry.synonyms)}
    return {entry.value: _Inline(entry.synonyms)} if entry.synonyms else entry.value


def _example(record: Record) -> Any:
    line = to_markup(record)
    context = msgspec.to_builtins(record.context)
    if record.asr is None and _reads_back(line, record):
        return {"text": line, "context": context} if context else line
    return {"record": plain_record(msgspec.structs.replace(record, id=UNSET, intent=UNSET))}


def _reads_back(line: str, record: Record) -> bool:
    try:
        again = build_record(parse_pieces(composed(line), template=True), record.intent)
    except EntendreError:
        return False
    return meaning(again) == meaning(record)


def meaning(record: Record) -> tuple[str | None, list[str], list[str]]:
    """The record's words and labels, whatever the order of its lists and the offsets of its frames."""
    segments = [
        repr((s.mode, s.attribute, s.specifier, s.value, s.start, s.end, s.unresolved)) for s in record.segments
    ]

    def tree(frame: Frame) -> str:
        elements = sorted(
            repr((e.name, e.segment is None or segments[e.segment], e.frame and tree(e.frame), e.ref))
            for e in frame.elements
        )
        return f"{frame.name!r} {frame.id!r} {frame.segment is None or segments[frame.segment]} {elements}"

    flat = [flat_frame(record.intent, record.segments)] if record.intent else []
    return record.text, sorted(segments), [tree(frame) for frame in record.frames or flat]
