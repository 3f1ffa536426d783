"""Phrases and the values that they stand for, whatever their case, accents, hyphens and spaces."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import Any

import msgspec
import numpy as np
from msgspec import Struct

from entendre.dictionary.spelling import SoundIndex, closest, index_sounds
from entendre.domain import Entry
from entendre.maths.arrays import require
from entendre.words.tokeniser import tokenise

Found = tuple[Any, float]  # a value, and how sure it is that the words mean it

_RESPELLED = 0.97  # the same letters, with other accents, hyphens or spaces
_MISHEARD = 0.85  # the same sounds; each edit costs as much again


class Phrasebook(Struct, dict=True):
    """Phrase i has the key `keys[i]` and means `values[i]`. Of two equal phrases, the first counts."""

    phrases: list[str]
    values: list[Any]
    keys: list[str]
    sounds: SoundIndex | None = None

    def __post_init__(self) -> None:
        require(len(self.phrases) == len(self.values) == len(self.keys), "a list of phrases")
        require(self.sounds is None or len(self.sounds.sounds) == len(self.keys), "a list's sounds")

    @cached_property
    def rows(self) -> dict[str, int]:
        """The first row of each key."""
        rows = dict(zip(reversed(self.keys), range(len(self.keys) - 1, -1, -1), strict=True))
        rows.pop("", None)
        return rows

    @cached_property
    def _homographs(self) -> dict[str, int]:
        """Rows that only their spelling tells from an earlier one, as "Côte" after "Cote"."""
        rows, phrases = self.rows, self.phrases
        found: dict[str, int] = {}
        if len(rows) < len(self.keys):
            for row, key in enumerate(self.keys):
                if (first := rows.get(key, row)) != row:
                    for spelling in (str, str.lower):
                        found.setdefault(spelling(phrases[first]), first)
                        found.setdefault(spelling(phrases[row]), row)
        return found

    def exact(self, key: str, text: str) -> Found:
        """The value of the phrase `text`, whose key is one of `rows`."""
        row = self.rows[key]
        if text == self.phrases[row]:
            return self.values[row], 1.0
        lower = text.lower()
        row = self._homographs.get(text, self._homographs.get(lower, row))
        return self.values[row], 1.0 if lower == self.phrases[row].lower() else _RESPELLED

    def near(self, key: str, language: str, strict: bool) -> Found | None:
        """The value of the phrase that a recogniser would spell so, unless two values are as close."""
        rows, edits = closest(key, self.keys, self.sounds, language, strict)
        if not rows or any(self.values[row] != self.values[rows[0]] for row in rows):
            return None
        return self.values[rows[0]], _MISHEARD ** (1 + edits)


def phrasebook(phrases: list[str], values: list[Any], language: str | None = None) -> Phrasebook:
    """A book of these phrases. Given their language, it is also indexed by sound."""
    keys = keys_of(phrases)
    sounds = index_sounds(keys, language) if language else None
    return Phrasebook(phrases, values, keys, sounds)


def phrases_of(entries: Iterable[Entry]) -> tuple[list[str], list[Any]]:
    """Each phrase of a list, with its value. Values come first: none is hidden by another's synonym."""
    entries = list(entries)
    named = [entry.value for entry in entries if type(entry.value) in (str, int, float)]
    phrases = [*map(str, named), *(synonym for entry in entries for synonym in entry.synonyms)]
    return phrases, named + [entry.value for entry in entries for _ in entry.synonyms]


def keys_of(texts: Sequence[str]) -> list[str]:
    """Each text's key: the folded letters of its words, with nothing between them."""
    first, table, letters = tokenise(texts)
    ends = np.append(table["low"], len(letters))[first[1:]]
    return np.insert(letters, ends, 0).tobytes().decode("utf-32-le").split("\0")[:-1]


def key_of(text: str) -> str:
    """The key of one text."""
    key = text.replace(" ", "")
    if key.isascii() and key.isalnum():
        return key.lower()
    return tokenise((text,)).letters.tobytes().decode("utf-32-le")


def identity(value: Any) -> bytes:
    """A hashable stand-in for any JSON value."""
    return msgspec.json.encode(value, order="sorted")
