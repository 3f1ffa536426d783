"""The "+1" level: a decoded segment's value, by rewrite rules (4.1) or by equation 2 (4.2).

    value = argmax over V of  P(V | concept) · Π P(word | previous word, concept, V) · penalty(V)

The penalty is a malus if none of the words was ever seen with V, a bonus if they spell V, and otherwise 1.
Its sizes are fitted on held-out segments. These methods choose among the values of the examples; numbers,
dates, patterns and new names are left to the dictionary.
"""

from collections import defaultdict
from collections.abc import Callable
from functools import cached_property, lru_cache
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
from entendre.maths.backoff import log_probabilities
from entendre.maths.ngrams import NGrams, check_ngrams
from entendre.records import Segment
from entendre.words.tokeniser import split_all

Said = tuple[str, ...]

_UNSEEN, _SPELLED, _NEITHER = range(3)
BOUNDARY, UNKNOWN = range(2)
SIZES = (0.0, 1.0, 2.0, 4.0, 8.0, 16.0)  # tried for the malus and the bonus, as natural logarithms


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
    """`concepts` is keyed by what `group_of` gives."""

    options: Options
    concepts: dict[str, list[Value]]
    words: list[str]
    bigrams: NGrams  # P(word | previous word, concept and value, concept)
    malus: float = 0.0
    bonus: float = 0.0

    def __post_init__(self) -> None:
        check_ngrams(self.bigrams, 3)
        for values in self.concepts.values():
            require(values and all(phrases for _, phrases in values), "values")
            require(all(0 < count < 2**31 for _, phrases in values for count in phrases.values()), "values")
        require(0 <= self.malus <= SIZES[-1] and 0 <= self.bonus <= SIZES[-1], "penalties")

    def normalise(self, segment: Segment, dictionary: Dictionary, call: Call) -> float:
        """Set the value of a segment from its text, and return the probability of that value."""
        segment.confidence = 1.0
        dictionary.normalise(segment, call)
        group = group_of(segment, self.options)
        lexicon = dictionary.attributes.get(segment.attribute)
        if group not in self.concepts or not lexicon or segment.attribute in call.listed:
            return segment.confidence
        names = lexicon.open or lexicon.listed
        if names and (segment.unresolved or repr(segment.value) not in self._choices[group].known):
            return segment.confidence
        if chosen := self._choose(group, segment.text or "", dictionary.language):
            value, probability = chosen
            if not lexicon.listed or value == encoded(segment.value) or not is_listed(segment, dictionary):
                segment.value, segment.unresolved = msgspec.json.decode(value), UNSET
                return probability
        return segment.confidence

    def scores(self, group: str, words: Said) -> tuple[Floats, Longs]:
        """log P(words, value | concept) for each of a concept's values, and the case of its penalty."""
        choices = self._choices[group]
        ids = [BOUNDARY, *(self._ids.get(word, UNKNOWN) for word in words), BOUNDARY]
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
        choices, (words,) = self._choices[group], folded([text])
        rule = choices.rules.get(" ".join(words))
        if self.options.values == "rules":
            return None if rule is None else (encoded(self.concepts[group][rule].value), 1.0)
        scores, cases = self.scores(group, words)
        scores = scores + np.array([-self.malus, self.bonus, 0.0])[cases]
        best = int(scores.argmax())
        content = set(words) - function_words(language)
        supported = cases[best] == _SPELLED or any(best in choices.seen_with.get(w, ()) for w in content)
        if rule is None and not supported:
            return None
        return encoded(self.concepts[group][best].value), float(1 / np.exp(scores - scores[best]).sum())

    @cached_property
    def _ids(self) -> dict[str, int]:
        return {word: UNKNOWN + 1 + index for index, word in enumerate(self.words)}

    @cached_property
    def _choices(self) -> dict[str, _Choices]:
        choices, first = {}, 0
        for number, (group, values) in enumerate(self.concepts.items()):
            seen_with, spelled = defaultdict(list), defaultdict(list)
            for index, name in enumerate(folded([str(value) for value, _ in values])):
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


def group_of(segment: Segment, options: Options) -> str:
    """Whose values a segment draws on. Rules are shared across modes and specifiers."""
    if options.values == "rules":
        return segment.attribute
    shared = options.share_values or options.specifiers != "joint"
    return f"{segment.mode}{segment.attribute}/{'' if shared else segment.specifier or ''}"


def is_listed(segment: Segment, dictionary: Dictionary) -> bool:
    """Whether its attribute's list has the segment's words."""
    listed = dictionary.attributes[segment.attribute].listed
    return listed is not None and key_of(segment.text or "") in listed.rows


def encoded(value: Any) -> bytes:
    """A value as JSON, the same for equal values."""
    return msgspec.json.encode(value, order="sorted")


def folded(texts: list[str]) -> list[Said]:
    """The words of each text, without case or accents."""
    return [tuple(word.folded for word in words) for words in split_all(texts)]
