"""A language's words of negation and correction, and where they stand in a turn."""

import string
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

from entendre.dictionary.carriers import function_words
from entendre.languages import facts
from entendre.words.tokeniser import split, split_all

# The kinds of cue, named as in dialogue.toml.
NEGATION, EXCLUSION, DETERMINER, EXCEPTIVE = "negations", "exclusions", "determiners", "exceptives"
REFUSAL, CORRECTION, IDIOM, BREAK = "refusals", "corrections", "idioms", "breaks"
PREFIX = "prefixes"
_ACTIVE = (NEGATION, EXCLUSION, DETERMINER, PREFIX, EXCEPTIVE, REFUSAL, CORRECTION)

# Most turns hold no cue. A rough split of their bytes shows it in a tenth of the tokeniser's time: UTF-8's
# punctuation and spaces start with one of two bytes, and other bytes beyond ASCII are dropped.
_SEPARATORS = string.punctuation.encode() + b"\xc2\xe2"
_ROUGHLY = bytes.maketrans(_SEPARATORS, b" " * len(_SEPARATORS)).lower()
_DROPPED = bytes(byte for byte in range(128, 256) if byte not in _SEPARATORS)


class Cue(NamedTuple):
    """The phrase `words[low:high]`."""

    kind: str
    phrase: str
    low: int
    high: int


class Cues:
    """The folded words and phrases of a language's dialogue.toml."""

    def __init__(self, language: str) -> None:
        known = facts(language, "dialogue")
        self.minor = function_words(language)
        self.fillers = _words(known.get("fillers", []))
        self.universals = _words(known.get("universals", []))
        self.disjunctions = _words(known.get("disjunctions", []))
        self.conjunctions = _words(known.get("conjunctions", []))
        self.prepositions = _words([known.get("prepositions", "")])
        self.articles = _words([known.get("articles", "")])
        self.particles = self.articles | _words([known.get("particles", "")])
        self.requests = _words([known.get("requests", "")])
        self.auxiliaries = _words([known.get("auxiliaries", "")])
        self.subjects = _words([known.get("subjects", "")])
        self.openers = self.fillers | _words([known.get("openers", "")])
        self.close = self.minor | _words([known.get("wanting", "")])
        self.padding = self.minor | _words([known.get("padding", "")])
        self._kinds: dict[tuple[str, ...], str] = {}
        triggers: set[tuple[bytes, ...]] = set()  # rough phrases, all of which a turn must hold to hold a cue
        for kind in (*_ACTIVE, IDIOM, BREAK):
            phrases = known.get(kind, [])
            phrases = [*phrases, *(phrase.replace("'", "") for phrase in phrases if "'" in phrase)]
            for phrase, words in zip(phrases, split_all(phrases), strict=True):
                folded = tuple(word.folded for word in words)
                self._kinds[folded] = kind
                for company in self.universals if kind == EXCEPTIVE else [""] * (kind in _ACTIVE):
                    spellings = (phrase, " ".join(folded))
                    triggers.update((_rough(spelling), *[_rough(company)] * bool(company)) for spelling in spellings)
        self._longest = {spelled[0]: len(spelled) for spelled in sorted(self._kinds, key=len)}
        self._triggers: dict[bytes, list[tuple[bytes, ...]]] = {}  # by a telling word
        for trigger in sorted(triggers):
            if not any(len(other) == 1 and other[0] != trigger[0] and other[0] in trigger[0] for other in triggers):
                telling = max(trigger[0].split(), key=lambda word: (word.decode() not in self.close, len(word)))
                self._triggers.setdefault(telling, []).append(trigger)
        self._telling = frozenset(self._triggers)

    def may_occur(self, text: str) -> bool:
        """False if the text holds no negation and no correction."""
        words = _rough_words(text)
        if self._telling.isdisjoint(words):
            return False
        said = b" %b " % b" ".join(words)
        for word in self._telling.intersection(words):
            for trigger in self._triggers[word]:
                if all(map(said.__contains__, trigger)):
                    return True
        return False

    def find(self, said: Sequence[str]) -> list[Cue]:
        """The cues among these folded words: from left to right, the longest each time."""
        found: list[Cue] = []
        for low, word in enumerate(said):
            if word in self._longest and not (found and low < found[-1].high):
                for high in range(min(len(said), low + self._longest[word]), low, -1):
                    if kind := self._kinds.get(tuple(said[low:high])):
                        found.append(Cue(kind, " ".join(said[low:high]), low, high))
                        break
        return found


cues_of = cache(Cues)


def _words(phrases: list[str]) -> frozenset[str]:
    return frozenset(word.folded for word in split(" ".join(phrases)))


def _rough_words(text: str) -> list[bytes]:
    return text.encode("utf-8", "replace").translate(_ROUGHLY, _DROPPED).split()


def _rough(phrase: str) -> bytes:
    return b" %b " % b" ".join(_rough_words(phrase))
