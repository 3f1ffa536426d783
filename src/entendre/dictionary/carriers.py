"""Carriers: the words of a segment that stand around its value, as "pas de" before "parking"."""

from bisect import bisect_left, bisect_right
from collections.abc import Container, Iterator, Sequence
from functools import cache
from operator import attrgetter

from entendre.languages import facts
from entendre.words.tokeniser import Word, split

_CARRIERS = 6  # on each side of a value
_PHRASE = 12  # words in a listed phrase that is looked for among others
_START, _END = attrgetter("start"), attrgetter("end")


@cache
def function_words(language: str) -> frozenset[str]:
    """The folded words that may stand around any value."""
    text = " ".join(
        [
            facts(language, "dictionary").get("function_words", ""),
            *facts(language, "dialogue").get("fillers", []),
        ]
    )
    return frozenset(word.folded for word in split(text))


@cache
def negators(language: str) -> frozenset[str]:
    """The folded words that turn a phrase into its opposite."""
    return frozenset(word.folded for word in split(facts(language, "dictionary").get("negators", "")))


def margins(words: Sequence[Word], before: Container[str], after: Container[str]) -> tuple[int, int]:
    """How many of the first words, and of the last, are carriers. Each count leaves a word."""
    most = min(len(words) - 1, _CARRIERS)
    leading = trailing = 0
    while leading < most and words[leading].folded in before:
        leading += 1
    while trailing < most and words[-1 - trailing].folded in after:
        trailing += 1
    return leading, trailing


def cores(words: Sequence[Word], carriers: Container[str]) -> list[Sequence[Word]]:
    """What is left once some carriers are gone, longest first."""
    leading, trailing = margins(words, carriers, carriers)
    size = len(words)
    found = [words[low : size - cut] for low in range(leading + 1) for cut in range(min(trailing + 1, size - low))]
    return sorted(found, key=len, reverse=True)


def stretches(words: Sequence[Word], keys: Container[str]) -> Iterator[tuple[int, int]]:
    """The runs of words that spell one of the keys: from left to right, the longest each time."""
    low = 0
    while low < len(words):
        key, end = "", None
        for high in range(low, min(len(words), low + _PHRASE)):
            key += words[high].folded
            if key in keys:
                end = high + 1
        if end:
            yield low, end
        low = end or low + 1


def spell(words: Sequence[Word]) -> str:
    """The key of these words."""
    return "".join([word.folded for word in words])


def covering(words: Sequence[Word], start: int, end: int) -> tuple[int, int]:
    """The run of words that a span of characters touches."""
    return bisect_right(words, start, key=_END), bisect_left(words, end, key=_START)
