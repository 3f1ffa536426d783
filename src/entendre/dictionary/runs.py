"""Runs of words, and the phrases that they spell."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence, Set
from operator import attrgetter

from entendre.words.tokeniser import Word

Run = tuple[int, int]  # words[low:high]

_PHRASE = 12  # words in a listed phrase that is looked for among others
_START, _END = attrgetter("start"), attrgetter("end")


class Spellings:
    """The runs of some words, by key, so that looking for a list costs no more when the list is long."""

    def __init__(self, words: Sequence[Word]) -> None:
        self._runs: dict[str, list[Run]] = {}
        said = [word.folded for word in words]
        for low in range(len(said)):
            key = ""
            for high, word in enumerate(said[low : low + _PHRASE], low + 1):
                key += word
                self._runs.setdefault(key, []).append((low, high))

    def of(self, keys: Set[str]) -> list[Run]:
        """Every run that spells one of the keys, in order."""
        few, many = sorted((keys, self._runs.keys()), key=len)
        return sorted(run for key in few if key in many for run in self._runs[key])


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
