"""Runs of words, and the phrases that they spell."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence, Set
from functools import cached_property
from itertools import accumulate
from operator import attrgetter

from entendre.words.tokeniser import Word

Run = tuple[int, int]  # words[low:high]

_PHRASE = 12  # words in a listed phrase that is looked for among others
_FEW = 200  # keys that are quicker to look for one by one
_START, _END = attrgetter("start"), attrgetter("end")


class Spellings:
    """The keys that runs of some words spell. Looking for a long list costs no more than for a short one."""

    def __init__(self, words: Sequence[Word]) -> None:
        said = [word.folded for word in words]
        self._letters = "".join(said)
        self._bounds = [0, *accumulate(map(len, said))]

    @cached_property
    def _keys(self) -> set[str]:
        letters, bounds = self._letters, self._bounds
        return {letters[start:end] for at, start in enumerate(bounds) for end in bounds[at + 1 : at + 1 + _PHRASE]}

    @cached_property
    def _places(self) -> dict[int, int]:
        return {bound: at for at, bound in enumerate(self._bounds)}

    def of(self, keys: Set[str]) -> list[Run]:
        """Every run that spells one of the keys, in order."""
        runs = []
        for key in keys if len(keys) <= _FEW else filter(keys.__contains__, self._keys):
            start = self._letters.find(key) if key else -1
            while start >= 0:
                if start in self._places and start + len(key) in self._places:
                    runs.append((self._places[start], self._places[start + len(key)]))
                start = self._letters.find(key, start + 1)
        return sorted(runs)


def longest(runs: Iterable[Run]) -> list[Run]:
    """Runs that do not overlap: from left to right, the longest each time."""
    kept: list[Run] = []
    for low, high in sorted(runs, key=lambda run: (run[0], -run[1])):
        if low < high and (not kept or kept[-1][1] <= low):
            kept.append((low, high))
    return kept


def stretches(words: Sequence[Word], keys: Set[str]) -> list[Run]:
    """The longest runs of these words that spell one of the keys."""
    return longest(Spellings(words).of(keys))


def spell(words: Sequence[Word]) -> str:
    """The key of these words."""
    return "".join([word.folded for word in words])


def covering(words: Sequence[Word], start: int, end: int) -> Run:
    """The run of words that a span of characters touches."""
    return bisect_right(words, start, key=_END), bisect_left(words, end, key=_START)
