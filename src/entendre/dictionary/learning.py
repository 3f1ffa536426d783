"""An attribute's lexicon, from what is declared of it and from its examples."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import Any, NamedTuple

from msgspec import UNSET
from msgspec.structs import replace

from entendre.dictionary.carriers import function_words, negators
from entendre.dictionary.lexicon import Lexicon
from entendre.dictionary.paraphrases import Paraphrases
from entendre.dictionary.patterns import matches
from entendre.dictionary.phrases import identity, key_of, phrasebook, phrases_of
from entendre.dictionary.runs import Run, covering, spell, stretches
from entendre.dictionary.typed import Example, Reader, choose_reader
from entendre.domain import Attribute
from entendre.records import MODES, Mode
from entendre.words.tokeniser import Word, split_all

_OPEN = 0.3  # the share of values that are their own words, from which an undeclared attribute is open
_CONSTANT = 3  # wordings of an attribute's only value, from which any other wording means it too
_WORDY = 3  # distinct carriers, function words apart
_NOVEL = 0.005  # the chance of a new value, under which an open attribute is nearly closed
_DATE = re.compile(r"\d{4}-\d\d-\d\d")


class _Usage(NamedTuple):
    """A distinct example, whose value is spelled by `words[low:high]`, if any of them spell it."""

    example: Example
    count: int  # type: ignore[assignment]
    words: list[Word]
    core: Run | None


def _declared(name: str, declared: Attribute, examples: Sequence[Example], language: str) -> Lexicon:
    """The lexicon without its labelled phrases."""
    return Lexicon(
        name=name,
        language=language,
        modes=declared.modes or list(MODES),
        everywhere=declared.everywhere,
        reader=choose_reader(name, declared, examples, language),
        patterns=declared.patterns,
        listed=phrasebook(*phrases_of(declared.values), language) if declared.values else None,
    )


def learn_lexicon(
    name: str, declared: Attribute, examples: Sequence[Example], unsaid: Sequence[Any], language: str
) -> Lexicon:
    """The whole lexicon. `unsaid` holds the values of the attribute's segments that have no span."""
    lexicon = _declared(name, declared, examples, language)
    restricted = bool(declared.values or declared.patterns or lexicon.reader)
    if not restricted and not unsaid and all(e.value is UNSET or e.value == e.text for e in examples):
        return replace(lexicon, open=True)
    usages = _usages(lexicon, declared, examples)
    valued = [usage for usage in usages if usage.example.value is not None]
    literal = sum(usage.core is not None for usage in valued)
    is_open = declared.open or (not restricted and literal >= _OPEN * len(valued) and not (unsaid and not valued))
    before, after = _carriers(valued, is_open and not lexicon.reader)
    content = {*before, *after} - function_words(language)
    lexicon = replace(lexicon, open=is_open, before=before, after=after)
    phrases, values = _labelled_phrases(lexicon, valued, [] if restricted else unsaid)
    return replace(
        lexicon,
        labelled=phrasebook(phrases, values, language) if phrases else None,
        paraphrases=_paraphrases(lexicon, valued),
        settled=_is_settled(valued),
        blanks=_blanks(usages),
        wordy=not is_open and not lexicon.reader and len(content) >= _WORDY,
        defaults=_defaults(usages, constant=not restricted and not is_open),
    )


def _usages(lexicon: Lexicon, declared: Attribute, examples: Sequence[Example]) -> list[_Usage]:
    alike = defaultdict(list)
    for example in examples:
        alike[example.text, example.mode, example.value is UNSET or identity(example.value)].append(example)
    usages = []
    for group, words in zip(alike.values(), split_all([text for text, _, _ in alike]), strict=True):
        example = group[0]
        if example.value is not UNSET:
            example = example._replace(value=_canonical(lexicon, example.value))
        example, core = _explain(lexicon, example, words, declared.open)
        usages.append(_Usage(example, len(group), words, core))
    return usages


def _canonical(lexicon: Lexicon, value: Any) -> Any:
    """A label as the list or the type writes it."""
    if not isinstance(value, str):
        return value
    if lexicon.listed and (key := key_of(value)) in lexicon.listed.rows:
        return lexicon.listed.exact(key, value)[0]
    if lexicon.reader and re.fullmatch(r"-?\d+(\.\d+)?", value) and not lexicon.reader.moves(value):
        read = lexicon.reader.at(value, None)
        return value if read is None else read
    return value


def _explain(lexicon: Lexicon, example: Example, words: list[Word], is_open: bool) -> tuple[Example, Run | None]:
    """The example, with any value that the list gives it, and the words that spell its value."""
    listed, reader, unlabelled = lexicon.listed, lexicon.reader, example.value is UNSET
    if listed:
        runs = sorted(stretches(words, listed.rows.keys()), key=lambda run: run[0] - run[1])
        for low, high in runs:
            value = listed.values[listed.rows[spell(words[low:high])]]
            # In an open list that holds "York", "New York" is a value of its own.
            sure = not is_open or all(word.folded in lexicon.carriers for word in words[:low] + words[high:])
            if value == example.value or (unlabelled and sure and not reader):
                return example._replace(value=value), (low, high)
    spans = matches(lexicon.expressions, example.text) if lexicon.patterns else []
    spans = [(start, end) for start, end in spans if unlabelled or example.text[start:end] == example.value]
    if reader and not spans and (unlabelled or reader.agrees(example)):
        spans = [(start, end) for start, end, _ in reader.find(example.text, example.now)]
    for start, end in spans:
        low, high = covering(words, start, end)
        if low < high:
            return example, (low, high)
    if unlabelled and not reader:
        if listed and not is_open:
            near = listed.near(spell(words), lexicon.language, strict=False)
            example = example._replace(value=near[0] if near else example.text)
        return example, (0, len(words))
    if isinstance(example.value, str) and not reader:
        return example, min(stretches(words, {key_of(example.value)}), default=None)
    return example, None


def _carriers(usages: list[_Usage], strips: bool) -> tuple[list[str], list[str]]:
    """The words before values and after them. If they are to be stripped from unknown values, the
    examples must show them outside a value more often than at its edge, as "la" is in "La Rochelle".
    """
    before: Counter[str] = Counter()
    after: Counter[str] = Counter()
    for _, _, words, core in usages:
        if core and words:
            low, high = core
            before.update(word.folded for word in words[:low])
            after.update(word.folded for word in words[high:])
            if strips:
                before[words[low].folded] -= 1
                after[words[high - 1].folded] -= 1
    return sorted(+before), sorted(+after)


def _labelled_phrases(lexicon: Lexicon, usages: list[_Usage], unsaid: Sequence[Any]) -> tuple[list[str], list[Any]]:
    """Each labelled phrase with its commonest value, then the values as phrases for themselves."""
    votes: defaultdict[str, Counter[bytes]] = defaultdict(Counter)
    examples: dict[tuple[str, bytes], Example] = {}
    for example, count, words, _ in usages:
        if example.value is not UNSET and _lasts(lexicon.reader, example):
            key, name = spell(words), identity(example.value)
            votes[key][name] += count
            examples.setdefault((key, name), example)
    chosen = [examples[key, names.most_common(1)[0][0]] for key, names in votes.items()]
    phrases = {example.text: example.value for example in chosen}
    for value in [*(example.value for example in chosen), *unsaid]:
        if isinstance(value, str) and not (lexicon.reader and any(map(str.isdigit, value))):
            phrases.setdefault(value, value)
    return list(phrases), list(phrases.values())


def _lasts(reader: Reader | None, example: Example) -> bool:
    """Whether the label will still be true on another day."""
    return reader is None or not (_DATE.search(str(example.value)) or reader.moves(example.text))


def _paraphrases(lexicon: Lexicon, usages: list[_Usage]) -> Paraphrases | None:
    phrases: dict[tuple[str, ...], Any] = {}
    for example, _, words, core in sorted(usages, key=lambda usage: -usage.count):
        if core or example.value is UNSET or not _lasts(lexicon.reader, example):
            continue
        dropped = negators(lexicon.language) if example.mode == "-" else ()
        said = tuple(word.folded for word in words if word.folded not in dropped)
        # A name that resembles a known one is another name.
        if not (lexicon.open and any(len(word) > 3 and word in key_of(str(example.value)) for word in said)):
            phrases.setdefault(said, example.value)
    return Paraphrases(lexicon.language, list(map(list, phrases)), list(phrases.values())) if phrases else None


def _is_settled(usages: list[_Usage]) -> bool:
    """Good and Turing's estimate: the chance of a new value is the share of those seen once."""
    counts: Counter[bytes] = Counter()
    for example, count, _, _ in usages:
        counts[identity(example.text if example.value is UNSET else example.value)] += count
    return 1 + list(counts.values()).count(1) < _NOVEL * counts.total()


def _blanks(usages: list[_Usage]) -> list[tuple[Mode, str]]:
    balance: Counter[tuple[Mode, str]] = Counter()
    for example, count, words, _ in usages:
        balance[example.mode, spell(words)] += count if example.value is None else -count
    return list(+balance)


def _defaults(usages: list[_Usage], constant: bool) -> dict[Mode, Any]:
    defaults: dict[Mode, Any] = {}
    values = {usage.example.value is UNSET or identity(usage.example.value): usage.example.value for usage in usages}
    values.pop(identity(None), None)
    for mode in MODES:
        said = [usage for usage in usages if usage.example.mode == mode]
        blank = sum(usage.count for usage in said if usage.example.value is None)
        if 2 * blank > sum(usage.count for usage in said):
            defaults[mode] = None
        elif constant and len(values) == 1 and True not in values and len(said) >= _CONSTANT:
            (defaults[mode],) = values.values()
    return defaults
