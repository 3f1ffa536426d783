"""The faults that show in the data alone, with no model."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence

from msgspec import UNSET

from entendre.checking.report import Finding
from entendre.domain import Corpus
from entendre.formats.bots.lists import phrases
from entendre.formats.markup import to_markup
from entendre.readings.correctness import frames_of, intent_of, value_key
from entendre.records import Record, Result, walk
from entendre.scoring.tables import NO_INTENT
from entendre.validation import to_record
from entendre.words.tokeniser import Word, split_all

FEWEST_EXAMPLES = 5


def describe(reading: Record | Result) -> str:
    """The intent and the marked-up words."""
    intent, line = intent_of(reading), to_markup(to_record(reading))
    return repr(line) if intent is UNSET else f"{intent or NO_INTENT} {line!r}"


def wordings(records: Sequence[Record]) -> list[Hashable]:
    """What a model is given of each record, which is blind to case, accents and punctuation."""
    return list(map(_wording, records, split_all([record.text or "" for record in records])))


def _wording(record: Record, words: list[Word]) -> Hashable:
    return tuple(word.folded for word in words) or repr((record.text, record.asr)), repr(record.context)


def find_faults(corpus: Corpus) -> list[Finding]:
    """Every such fault."""
    records = corpus.records
    words = split_all([record.text or "" for record in records])
    said = list(map(_wording, records, words))
    return [
        *_repeats(records, words, said),
        *_thin_intents(records, said),
        *_cut_words(records, words),
        *_lists(corpus),
    ]


def _repeats(records: Sequence[Record], words: Sequence[list[Word]], said: Sequence[Hashable]) -> Iterator[Finding]:
    earlier: dict[Hashable, list[int]] = defaultdict(list)  # one example for each meaning of a wording
    meanings = list(map(_meaning, records, words))
    typed: dict[Hashable, Record] = {}
    for index, (record, wording) in enumerate(zip(records, said, strict=True)):
        others = earlier[wording]
        if not any(_agree(meanings[other], meanings[index]) for other in others):
            if others:
                first = records[others[0]]
                message = f"{describe(record)} contradicts {describe(first)} at {first.place}"
                yield Finding("contradiction", record.place, message)
            others.append(index)
        elif not record.template and record.asr is None and (twin := typed.get(wording)):
            yield Finding("duplicate", record.place, f"{record.text!r} repeats {twin.place or 'another'}")
        if not record.template:  # Templates may overlap at no cost.
            typed.setdefault(wording, record)


_Meaning = tuple[Hashable, dict[Hashable, Hashable]]


def _meaning(record: Record, words: list[Word]) -> _Meaning:
    """The labels, placed by word and not by offset, and apart from them the values that are given."""
    labels = []
    values: dict[Hashable, Hashable] = {}
    starts, ends = [word.start for word in words], [word.end for word in words]
    for segment in record.segments:
        start, end = segment.start, segment.end
        covered = () if start is None or end is None else (bisect_right(ends, start), bisect_left(starts, end))
        labels.append(f"{segment.mode} {segment.attribute} {segment.specifier} {covered}")
        if segment.value is not UNSET:
            value = value_key(segment, record.text)
            values[labels[-1] if covered else (labels[-1], value)] = value
    unsaid = frozenset(key for key in values if isinstance(key, tuple))
    frames = tuple(frame.name for frame in walk(frames_of(record)))
    return (intent_of(record), frames, tuple(sorted(labels)), unsaid), values


def _agree(first: _Meaning, second: _Meaning) -> bool:
    return first[0] == second[0] and all(second[1].get(key, value) == value for key, value in first[1].items())


def _thin_intents(records: Sequence[Record], said: Sequence[Hashable]) -> Iterator[Finding]:
    examples: dict[str, dict[Hashable, str]] = defaultdict(dict)
    for record, wording in zip(records, said, strict=True):
        for frame in frames_of(record):
            examples[frame.name].setdefault(wording, record.place)
    for intent, places in examples.items():
        if len(places) < FEWEST_EXAMPLES:
            message = f"{intent!r} has {len(places)}; write at least {FEWEST_EXAMPLES} that differ"
            yield Finding("thin_intent", next(iter(places.values())), message)


def _cut_words(records: Sequence[Record], words: Sequence[list[Word]]) -> Iterator[Finding]:
    for record, said in zip(records, words, strict=True):
        text = record.text or ""
        # The final dot of "p.m." belongs to the word, but leaving it out cuts nothing.
        inner = {at: word for word in said for at in range(word.start + 1, word.end - (text[word.end - 1] == "."))}
        for segment in record.segments:
            if word := inner.get(segment.start or 0) or inner.get(segment.end or 0):
                span, whole = text[segment.start : segment.end], text[word.start : word.end]
                message = f"{span!r} ({segment.attribute}) cuts {whole!r}; label the whole word"
                yield Finding("cut_word", record.place, message)


def _lists(corpus: Corpus) -> Iterator[Finding]:
    used = {segment.attribute for record in corpus.records for segment in record.segments}
    for name, attribute in corpus.domain.attributes.items():
        place = corpus.places.get(name, "")
        if name not in used and not attribute.everywhere:
            message = f"no example labels {name!r}, so the model cannot learn where it is said; add some"
            yield Finding("unused_list", place, message)
        owners: dict[str, object] = {}
        for entry in attribute.values:
            for phrase in phrases(entry):
                if (owner := owners.setdefault(phrase.casefold(), entry.value)) is not entry.value and (
                    str(owner).casefold() != str(entry.value).casefold()
                ):
                    message = f"{phrase!r} stands for both {owner!r} and {entry.value!r} in {name!r}; keep one"
                    yield Finding("ambiguous_phrase", place, message)
