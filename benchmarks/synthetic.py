"""Made-up corpora of any size, and their files in each format. They serve for timing, never for accuracy."""

import json
import random
from collections.abc import Callable, Iterator, Sequence
from itertools import accumulate, product
from pathlib import Path
from typing import Any

from msgspec.structs import replace

from entendre import formats
from entendre.domain import Attribute, Corpus, Domain, ElementType, FrameType, Rules
from entendre.formats.bots import write_domain
from entendre.records import Element, Frame, Record, Result, Segment

_SYLLABLES = [first + second for first in "bdfgklmnprstvz" for second in "aeiou"]
_SMALL_WORDS = ["the", "a", "to", "for", "in", "my", "please", "with", "at", "some"]
_VALUES, _SLOTS = 100, 4  # of each attribute, and of each intent
_RULES = "merge(F, G) :- frame(F, Name), frame(G, Name), F != G."
_TYPED = {
    "number": ("two hundred and five", "forty"),
    "ordinal": ("twenty first", "third"),
    "percentage": ("twelve percent", "fifty percent"),
    "date": ("next Tuesday", "March 5"),
    "time": ("half past six pm", "noon"),
    "datetime": ("March 5 at 7 pm", "tomorrow at noon"),
    "duration": ("two hours and ten minutes", "three days"),
    "money": ("less than 80 euros", "ten dollars"),
    "temperature": ("nineteen degrees", "70 degrees fahrenheit"),
}


def corpus(examples: int, intents: int, attributes: int) -> Corpus:
    """Examples of about ten words, with flat segments, and a domain whose frames can nest them."""
    draw = random.Random(0)
    words = ["".join(parts) for parts in product(_SYLLABLES, repeat=3)]
    draw.shuffle(words)
    names = [f"slot_{words.pop()}" for _ in range(attributes)]
    values = {name: [" ".join(words.pop() for _ in range(1 + n % 2)) for n in range(_VALUES)] for name in names}
    leads = {name: f"{draw.choice(_SMALL_WORDS)} {words.pop()}" for name in names}
    verbs = {f"do_{words.pop()}": [words.pop() for _ in range(5)] for _ in range(intents)}
    slots = {intent: draw.sample(names, _SLOTS) for intent in verbs}
    zipf = list(accumulate(1 / rank for rank in range(1, _VALUES + 1)))
    records = []
    for intent in draw.choices(list(verbs), k=examples):
        text, segments = " ".join([draw.choice(_SMALL_WORDS), *draw.sample(verbs[intent], 2)]), []
        for name in draw.sample(slots[intent], draw.randint(1, 3)):
            [value] = draw.choices(values[name], cum_weights=zipf)
            text = f"{text} {leads[name]} {value}"
            segments.append(Segment(attribute=name, start=len(text) - len(value), end=len(text)))
        records.append(Record(text=text, intent=intent, segments=segments))
    frames = {f"of_{name}": FrameType(elements={name: ElementType(concepts=[name])}) for name in names}
    for intent, own in slots.items():
        frames[intent] = FrameType(elements={name: ElementType(frames=[f"of_{name}"]) for name in own})
    return Corpus(records=records, domain=Domain(language="en", frames=frames, rules=[Rules(_RULES)]))


def typed_phrase(type: str, choice: int) -> str:
    """Words that end in a value of the type."""
    return f"and the {type} is {_TYPED[type][choice]}"


def typed() -> Corpus:
    """Two values a turn, with an attribute for each type."""
    records = []
    for pair in product(product(_TYPED, range(2)), repeat=2):
        text, segments = "note", []
        for type, choice in pair:
            text = f"{text} {typed_phrase(type, choice)}"
            segments.append(Segment(attribute=type, start=len(text) - len(_TYPED[type][choice]), end=len(text)))
        records.append(Record(text=text, intent="note", segments=segments))
    attributes = {type: Attribute(type=type) for type in _TYPED}
    return Corpus(records=records[::5], domain=Domain(language="en", attributes=attributes))


def misread(records: Sequence[Record]) -> list[Result]:
    """The records as results, in which one segment in ten has another's attribute."""
    draw, names = random.Random(0), sorted({segment.attribute for record in records for segment in record.segments})

    def read(segment: Segment) -> Segment:
        name = draw.choice(names) if draw.random() < 0.1 else segment.attribute
        return replace(segment, attribute=name, confidence=draw.random())

    return [
        Result(
            text=record.text,
            intent=record.intent,
            confidence=draw.random(),
            segments=list(map(read, record.segments)),
            frames=record.frames or [],
        )
        for record in records
    ]


def nested(record: Record) -> Record:
    """The record with a tree, in which its last segment has a frame of its own."""
    *direct, last = (Element(segment.attribute, index) for index, segment in enumerate(record.segments))
    inner = Element(last.name, frame=Frame(f"of_{last.name}", [last]))
    return replace(record, frames=[Frame(record.intent, [*direct, inner])])


def joined(records: Sequence[Record], words: int) -> Record:
    """One long turn, from as many of the records as it takes."""
    text, segments = "", []
    for record in records:
        if text.count(" ") >= words:
            break
        segments += [replace(s, start=s.start + len(text), end=s.end + len(text)) for s in record.segments]
        text += f"{record.text} "
    return Record(text=text.rstrip(), intent=records[0].intent, segments=segments)


def evidence(text: str, rivals: int) -> dict[str, dict[str, Any]]:
    """Each kind of recogniser output for the text, with this many choices for each word."""
    draw, words = random.Random(0), text.split()
    bins = [[[word, 0.6], *([draw.choice(words), 0.4 / rivals] for _ in range(rivals - 1))] for word in words]
    arcs = [
        [at, min(at + 1 + rank % 2, len(bins)), word, p]
        for at, choices in enumerate(bins)
        for rank, (word, p) in enumerate(choices)
    ]
    nbest = [
        {
            "text": " ".join(draw.choice(choices)[0] if rank else choices[0][0] for choices in bins),
            "p": 1 / (1 + rank),
        }
        for rank in range(rivals)
    ]
    links = [f"J={n} S={start} E={end} W={word} p={p}" for n, (start, end, word, p) in enumerate(arcs)]
    nodes = [f"I={node}" for node in range(len(bins) + 1)]
    mesh = [f"align {at} " + " ".join(f"{word} {p}" for word, p in choices) for at, choices in enumerate(bins)]
    return {
        "n-best list": {"nbest": nbest},
        "confusion network": {"network": bins},
        "lattice": {"lattice": arcs},
        "HTK lattice": {"htk": "\n".join([f"N={len(nodes)} L={len(links)}", *nodes, *links])},
        "SRILM mesh": {"srilm": "\n".join([f"numaligns {len(bins)}", *mesh])},
    }


def _chunks(record: Record) -> Iterator[tuple[str, str | None]]:
    at = 0
    for segment in record.segments:
        yield record.text[at : segment.start], None
        yield record.text[segment.start : segment.end], segment.attribute
        at = segment.end


def _marked(record: Record, slot: str, plain: str = "{0}") -> str:
    return "".join((slot if name else plain).format(words, name) for words, name in _chunks(record))


def _tagged(record: Record) -> list[tuple[str, str]]:
    return [
        (word, f"{'I' if at else 'B'}-{name}" if name else "O")
        for words, name in _chunks(record)
        for at, word in enumerate(words.split())
    ]


def _by_intent(records: Sequence[Record]) -> Iterator[tuple[str, list[Record]]]:
    groups: dict[str, list[Record]] = {}
    for record in records:
        groups.setdefault(record.intent, []).append(record)
    yield from groups.items()


def _rasa(records: Sequence[Record]) -> Iterator[str]:
    yield "nlu:"
    for intent, group in _by_intent(records):
        yield f"- intent: {intent}\n  examples: |"
        yield from (f"    - {_marked(record, '[{0}]({1})')}" for record in group)


def _snips(records: Sequence[Record]) -> Iterator[str]:
    def utterance(record: Record) -> dict[str, Any]:
        return {"data": [{"text": words, "entity": name, "slot_name": name} for words, name in _chunks(record)]}

    intents = {intent: {"utterances": list(map(utterance, group))} for intent, group in _by_intent(records)}
    entities = {segment.attribute: {} for record in records for segment in record.segments}
    yield json.dumps({"language": "en", "intents": intents, "entities": entities}, indent=0)


def _media(records: Sequence[Record]) -> Iterator[str]:
    sem = '<sem mode="+" concept="{1}" value="{0}"><transcription>{0}</transcription></sem>'
    yield "<dialogue>"
    for record in records:
        concepts = _marked(record, sem, sem.replace("{1}", "null"))
        yield f'<turn speaker="spk"><semAnnotation>{concepts}</semAnnotation></turn>'
    yield "</dialogue>"


def _sheet(records: Sequence[Record]) -> Iterator[str]:
    yield "text,intent"
    yield from (f"{_marked(record, '[{0}]({1})')},{record.intent}" for record in records)


def _conll(record: Record) -> str:
    return f"# intent = {record.intent}\n" + "".join(f"{word} {tag}\n" for word, tag in _tagged(record))


def _top(record: Record) -> str:
    return f"{record.text}\t[IN:{record.intent} {_marked(record, '[SL:{1} {0} ]')} ]"


def _massive(record: Record) -> str:
    return json.dumps({"annot_utt": _marked(record, "[{1} : {0}]"), "intent": record.intent, "locale": "en-US"})


def _lines(lines: Callable[[Sequence[Record]], Iterator[str]]) -> Callable[[Sequence[Record], Path], object]:
    return lambda records, path: path.write_text("\n".join(lines(records)) + "\n", "utf-8")


def _each(line: Callable[[Record], str]) -> Callable[[Sequence[Record], Path], object]:
    return _lines(lambda records: map(line, records))


def _write_bio(records: Sequence[Record], folder: Path) -> None:
    folder.mkdir()
    _each(lambda record: record.text)(records, folder / "seq.in")
    _each(lambda record: " ".join(tag for _, tag in _tagged(record)))(records, folder / "seq.out")
    _each(lambda record: record.intent)(records, folder / "label")


# By file name, which also tells its format.
WRITERS = {
    "records.jsonl": formats.write_records,
    "domain.yml": lambda records, path: write_domain(Corpus(records=records, domain=Domain(language="en")), path),
    "rasa.yml": _lines(_rasa),
    "snips.json": _lines(_snips),
    "sheet.csv": _lines(_sheet),
    "bio": _write_bio,
    "tags.conll": _each(_conll),
    "massive.jsonl": _each(_massive),
    "top.tsv": _each(_top),
    "media.xml": _lines(_media),
    "plain.txt": _each(lambda record: record.text),
}
