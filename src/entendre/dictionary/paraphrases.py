"""The learned normaliser: new wordings of a value, by their nearest labelled phrase.

A word weighs w = log(1 + V / v), for V values of which v are said with it; a function word weighs less, and
an unseen word as much as the rarest. The likeness of two phrases is Dice's: twice the weight of their
shared words, over the weight of both. The nearest phrase gives its value when it is near, and nearer than
any rival.
"""

from collections import defaultdict
from functools import cached_property
from math import log
from typing import Any

from msgspec import Struct

from entendre.dictionary.carriers import function_words, negators
from entendre.dictionary.phrases import Found, identity
from entendre.maths.arrays import require

_NEAR = 0.55
_MARGIN = 0.05
_FUNCTION_WORD = 0.4


class Paraphrases(Struct, dict=True):
    """Labelled phrases, as words, that neither a list nor a type explains."""

    language: str
    phrases: list[list[str]]
    values: list[Any]

    def __post_init__(self) -> None:
        require(len(self.phrases) == len(self.values), "paraphrases")

    @cached_property
    def _rows(self) -> dict[str, list[int]]:
        rows = defaultdict(list)
        for row, phrase in enumerate(self.phrases):
            for word in dict.fromkeys(phrase):
                rows[word].append(row)
        return dict(rows)

    @cached_property
    def _weights(self) -> dict[str, float]:
        """By word. The empty word stands for those unseen."""
        names = [identity(value) for value in self.values]
        count = len(set(names))
        weights = {word: log(1 + count / len({names[row] for row in rows})) for word, rows in self._rows.items()}
        weights[""] = log(1 + count)
        for word in function_words(self.language):
            weights[word] = _FUNCTION_WORD * weights.get(word, weights[""])
        return weights

    @cached_property
    def _totals(self) -> list[float]:
        return [sum(self._weights[word] for word in dict.fromkeys(phrase)) for phrase in self.phrases]

    def nearest(self, words: list[str]) -> Found | None:
        """The value that these words paraphrase."""
        shared: dict[int, float] = defaultdict(float)
        total = 0.0
        for word in dict.fromkeys(words):
            weight = self._weights.get(word) or self._weights[""]
            total += weight
            for row in self._rows.get(word, ()):
                shared[row] += weight
        opposite = negators(self.language)
        if opposite.isdisjoint(words):  # "cher" is no paraphrase of "pas cher"
            shared = {row: both for row, both in shared.items() if opposite.isdisjoint(self.phrases[row])}
        ranked = sorted([(2 * both / (total + self._totals[row]), row) for row, both in shared.items()])
        if not ranked or ranked[-1][0] < _NEAR:
            return None
        likeness, value = ranked[-1][0], self.values[ranked[-1][1]]
        rival = next((score for score, row in reversed(ranked) if self.values[row] != value), 0.0)
        return (value, 0.5 + 0.45 * likeness) if likeness - rival >= _MARGIN else None
