"""The "+1" level: a decoded segment's value, by rewrite rules (4.1) or by equation 2 (4.2).

    value = argmax over V of  P(V | concept) · Π P(word | previous word, concept, V) · penalty(V)

The penalty is a malus if none of the words was ever seen with V, a bonus if they spell V, and otherwise 1.
Its sizes are fitted on held-out segments. These methods choose among the values of the examples; numbers,
dates, patterns and new names are left to the dictionary.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from functools import cached_property, lru_cache
from itertools import product
from typing import Any, NamedTuple

import msgspec
import numpy as np
from msgspec import UNSET, Struct

from entendre.dictionary.call import Call
from entendre.dictionary.carriers import function_words
from entendre.dictionary.dictionary import Dictionary
from entendre.dictionary.phrases import key_of
from entendre.engines.stochastic.options import Options
from entendre.maths.arrays import Floats, Longs, require
from entendre.maths.ngrams import NGrams, check_ngrams, estimate, log_probabilities
from entendre.records import Record, Segment
from entendre.words.tokeniser import split_all

Said = tuple[str, ...]

_UNSEEN, _SPELLED, _NEITHER = range(3)
_BOUNDARY, _UNKNOWN = range(2)
_SIZES = (0.0, 1.0, 2.0, 4.0, 8.0, 16.0)  # tried for the malus and the bonus, as natural logarithms
_USUAL = 4.0  # among sizes that do equally well, the nearest to this wins
_FOLDS, _MOST_HELD_OUT = 4, 2000


class Value(NamedTuple):
    """A value of one concept, and each way in which the examples say it, with its count."""

    value: Any
    phrases: dict[str, int]  # folded words, joined by spaces


class _Choices(NamedTuple):
    """What is derived from a concept's values, which are labels `first` and onwards."""

    number: int
    first: int
    prior: Floats
    seen_with: dict[str, list[int]]
    spelled: dict[str, list[int]]
    rules: dict[str, int]
    known: frozenset[str]  # by repr, since a new name may hold what JSON cannot


class Normaliser(Struct, dict=True):
    """`concepts` is keyed by what `_group` gives."""

    options: Options
    concepts: dict[str, list[Value]]
    words: list[str]
    bigrams: NGrams  # P(word | previous word, concept and value, concept)
    malus: float = 0.0
    bonus: float = 0.0

    def __post_init__(self) -> None:
        check_ngrams(self.bigrams, 3)
        for values in self.concepts.values():
            require(values and all(min(phrases.values(), default=0) > 0 for _, phrases in values), "values")

    def normalise(self, segment: Segment, dictionary: Dictionary, call: Call) -> float:
        """Set the value of a segment from its text, and return the probability of that value."""
        segment.confidence = 1.0
        dictionary.normalise(segment, call)
        group = _group(segment, self.options)
        lexicon = dictionary.attributes.get(segment.attribute)
        if group not in self.concepts or not lexicon or segment.attribute in call.listed:
            return segment.confidence
        names = lexicon.open or lexicon.listed
        if names and (segment.unresolved or repr(segment.value) not in self._choices[group].known):
            return segment.confidence
        if chosen := self._choose(group, segment.text or "", dictionary.language):
            value, probability = chosen
            if not lexicon.listed or value == _encode(segment.value) or not _is_listed(segment, dictionary):
                segment.value, segment.unresolved = msgspec.json.decode(value), UNSET
                return probability
        return segment.confidence

    def scores(self, group: str, words: Said) -> tuple[Floats, Longs]:
        """log P(words, value | concept) for each of a concept's values, and the case of its penalty."""
        choices = self._choices[group]
        ids = [_BOUNDARY, *(self._ids.get(word, _UNKNOWN) for word in words), _BOUNDARY]
        parents = np.array([(previous, choices.first, choices.number) for previous in ids[:-1]])
        scores = log_probabilities(self.bigrams, np.array(ids[1:]), parents, len(choices.prior)).sum(axis=0)
        cases = np.full(len(scores), _UNSEEN)
        cases[[index for word in words for index in choices.seen_with.get(word, ())]] = _NEITHER
        runs = (" ".join(words[low : low + size]) for low in range(len(words)) for size in range(1, 9))
        cases[[index for run in runs for index in choices.spelled.get(run, ())]] = _SPELLED
        return scores + choices.prior, cases

    @cached_property
    def _choose(self) -> Callable[[str, str, str], tuple[bytes, float] | None]:
        return lru_cache(4096)(self._best)

    def _best(self, group: str, text: str, language: str) -> tuple[bytes, float] | None:
        """The value as JSON with its probability, unless nothing in the words speaks for any."""
        choices, (words,) = self._choices[group], _fold([text])
        rule = choices.rules.get(" ".join(words))
        if self.options.values == "rules":
            return None if rule is None else (_encode(self.concepts[group][rule].value), 1.0)
        scores, cases = self.scores(group, words)
        scores = scores + np.array([-self.malus, self.bonus, 0.0])[cases]
        best = int(scores.argmax())
        content = set(words) - function_words(language)
        supported = cases[best] == _SPELLED or any(best in choices.seen_with.get(w, ()) for w in content)
        if rule is None and not supported:
            return None
        return _encode(self.concepts[group][best].value), float(1 / np.exp(scores - scores[best]).sum())

    @cached_property
    def _ids(self) -> dict[str, int]:
        return {word: _UNKNOWN + 1 + index for index, word in enumerate(self.words)}

    @cached_property
    def _choices(self) -> dict[str, _Choices]:
        choices, first = {}, 0
        for number, (group, values) in enumerate(self.concepts.items()):
            seen_with, spelled = defaultdict(list), defaultdict(list)
            for index, name in enumerate(_fold([str(value) for value, _ in values])):
                spelled[" ".join(name)].append(index)
                for word in {word for phrase in values[index].phrases for word in phrase.split()}:
                    seen_with[word].append(index)
            uses = [(n, -index, said) for index, value in enumerate(values) for said, n in value.phrases.items()]
            rules = {said: -index for _, index, said in sorted(uses)}
            counts = np.array([sum(value.phrases.values()) for value in values], np.float32)
            known = frozenset(repr(value) for value, _ in values)
            choices[group] = _Choices(number, first, np.log(counts / counts.sum()), seen_with, spelled, rules, known)
            first += len(values)
        return choices


def learn_normaliser(records: Sequence[Record], dictionary: Dictionary, options: Options) -> Normaliser:
    """The normaliser of the attributes whose values are neither their words, nor typed, nor patterns."""
    learned = {
        name
        for name, lexicon in dictionary.attributes.items()
        if not (lexicon.plain or lexicon.type or lexicon.patterns)
    }
    segments = [
        (segment, record.text[segment.start : segment.end])
        for record in records
        for segment in record.segments
        if segment.attribute in learned and segment.start is not None and record.text
    ]
    call = Call()
    observed = []
    for (segment, _), words in zip(segments, _fold([text for _, text in segments]), strict=True):
        value = segment.value
        if isinstance(value, str) and dictionary.attributes[segment.attribute].listed:
            # A label may be a synonym, or spelled otherwise than in the list.
            canonical = Segment(attribute=segment.attribute, text=value)
            if _is_listed(canonical, dictionary):
                dictionary.normalise(canonical, call)
                value = canonical.value
        if value is not UNSET:
            observed.append((_group(segment, options), _encode(value), words))
    malus, bonus = _fit_penalties(observed, options) if options.values == "penalties" else (0.0, 0.0)
    return msgspec.structs.replace(_estimate(observed, options), malus=malus, bonus=bonus)


def _group(segment: Segment, options: Options) -> str:
    """Whose values a segment draws on. Rules are shared across modes and specifiers."""
    if options.values == "rules":
        return segment.attribute
    shared = options.share_values or options.specifiers != "joint"
    return f"{segment.mode}{segment.attribute}/{'' if shared else segment.specifier or ''}"


def _is_listed(segment: Segment, dictionary: Dictionary) -> bool:
    listed, text = dictionary.attributes[segment.attribute].listed, segment.text or ""
    return bool(listed and listed.exact(key_of(text), text))


def _encode(value: Any) -> bytes:
    return msgspec.json.encode(value, order="sorted")


def _fold(texts: list[str]) -> list[Said]:
    return [tuple(word.folded for word in words) for words in split_all(texts)]


def _estimate(observed: list[tuple[str, bytes, Said]], options: Options) -> Normaliser:
    counts: defaultdict[str, defaultdict[bytes, Counter[Said]]] = defaultdict(lambda: defaultdict(Counter))
    for group, value, words in observed:
        counts[group][value][words] += 1
    vocabulary = sorted({word for _, _, words in observed for word in words})
    ids = {word: _UNKNOWN + 1 + index for index, word in enumerate(vocabulary)}
    rows: list[tuple[int, ...]] = []
    pairs = [(number, said) for number, values in enumerate(counts.values()) for said in values.values()]
    for label, (number, said) in enumerate(pairs if options.values != "rules" else []):
        for words, count in said.items():
            line = [_BOUNDARY, *(ids[word] for word in words), _BOUNDARY]
            rows += [(line[at + 1], line[at], label, number) for at in range(len(line) - 1)] * count
    table = np.array(rows, np.int32).reshape(-1, 4)
    # Counts this small, of words this few, give Kneser-Ney no usable discounts.
    bigrams = estimate(table[:, 0], table[:, 1:], size=len(ids) + 2, smoothing="witten-bell", label=1)
    concepts = {
        group: [
            Value(msgspec.json.decode(value), {" ".join(words): count for words, count in said.items()})
            for value, said in values.items()
        ]
        for group, values in counts.items()
    }
    return Normaliser(options, concepts, vocabulary, bigrams)


def _fit_penalties(observed: list[tuple[str, bytes, Said]], options: Options) -> tuple[float, float]:
    """The malus and bonus that get the most held-out values right."""
    tops, rights, weights = [], [], []  # by held-out phrase and case: the best score, and whether it is right
    for fold in range(_FOLDS):
        model = _estimate([item for at, item in enumerate(observed) if at % _FOLDS != fold], options)
        held_out = list(Counter(observed[fold::_FOLDS]).items())[: _MOST_HELD_OUT // _FOLDS]
        for (group, value, words), count in held_out:
            if len(values := model.concepts.get(group, ())) > 1:
                scores, cases = model.scores(group, words)
                by_case = np.where(cases == np.arange(3)[:, None], scores, -np.inf)
                tops.append(by_case.max(axis=1))
                rights.append([_encode(values[best].value) == value for best in by_case.argmax(axis=1)])
                weights.append(count)
    top, right = np.array(tops).reshape(-1, 3), np.array(rights).reshape(-1, 3)

    def merit(sizes: tuple[float, float]) -> tuple[float, float]:
        winners = (top + np.array([-sizes[0], sizes[1], 0.0])).argmax(axis=1)
        return float(right[np.arange(len(top)), winners] @ weights), -sum(abs(s - _USUAL) for s in sizes)

    return max(product(_SIZES, _SIZES), key=merit)
