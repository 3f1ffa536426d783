"""Carriers: the words of a segment that stand around its value, as "pas de" before "parking"."""

from collections.abc import Container, Sequence
from functools import cache

from entendre.languages import facts
from entendre.words.tokeniser import Word, split

_CARRIERS = 6  # on each side of a value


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


def margins(words: Sequence[str], before: Container[str], after: Container[str]) -> tuple[int, int]:
    """How many of the first folded words, and of the last, are carriers. Each count leaves a word."""
    most = min(len(words) - 1, _CARRIERS)
    leading = trailing = 0
    while leading < most and words[leading] in before:
        leading += 1
    while trailing < most and words[-1 - trailing] in after:
        trailing += 1
    return leading, trailing


def cores(words: Sequence[Word], carriers: Container[str]) -> list[Sequence[Word]]:
    """What is left once some carriers are gone, longest first."""
    leading, trailing = margins([word.folded for word in words], carriers, carriers)
    size = len(words)
    found = [words[low : size - cut] for low in range(leading + 1) for cut in range(min(trailing + 1, size - low))]
    return sorted(found, key=len, reverse=True)
