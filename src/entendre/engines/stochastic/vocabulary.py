"""The words, fillers and phrases that the engine knows, and the tokens that they make of a text."""

from collections.abc import Mapping
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from msgspec import Struct

from entendre.dictionary.call import Call
from entendre.dictionary.dictionary import Dictionary
from entendre.engines.stochastic.tokens import (
    FILLER,
    FIRST_ATTRIBUTE,
    LEAST_SCORE,
    LONGEST,
    TOKEN,
    UNKNOWN,
    Tables,
    find_tokens,
)
from entendre.maths.arrays import Floats, Ints, Keys, Table, check_offsets, check_range, check_shape, offsets_of
from entendre.maths.compiled import kernel
from entendre.maths.hashing import index_of
from entendre.maths.held import Held
from entendre.values.recogniser import Recogniser
from entendre.words.characters import CHARACTERS, code_points
from entendre.words.tokeniser import extend_key, tokenise

_GIVEN = -3.0  # log P(words | class) for a pattern's match, or a phrase of the call's own list


class Phrases(NamedTuple):
    """The classes of each phrase. A phrase's beginnings are listed too, so that a search can stop early."""

    keys: Keys
    first: Ints
    ids: Ints
    scores: Floats


class Vocabulary(Struct, dict=True):
    """The known words and phrases. `attributes` names the classes that follow those of the types."""

    attributes: list[str]
    words: Keys  # a word's key, or the shape of its digits
    fillers: Keys
    phrases: Phrases
    recogniser: Recogniser

    def __post_init__(self) -> None:
        for keys in (self.words, self.fillers, self.phrases.keys, self.phrases.ids):
            check_shape("vocabulary", keys, None)
        check_shape("class scores", self.phrases.scores, len(self.phrases.ids))
        check_range("class scores", self.phrases.scores, LEAST_SCORE, 1)
        check_offsets("class phrases", self.phrases.first, len(self.phrases.keys), len(self.phrases.ids))
        check_range("classes", self.phrases.ids, FIRST_ATTRIBUTE, self.first_word)

    @property
    def first_word(self) -> int:
        """The id that follows the classes'."""
        return FIRST_ATTRIBUTE + len(self.attributes)

    @property
    def size(self) -> int:
        """How many ids there are."""
        return self.first_word + len(self.words)

    @cached_property
    def class_of(self) -> dict[str, int]:
        """The id of each attribute's class."""
        return {name: FIRST_ATTRIBUTE + index for index, name in enumerate(self.attributes)}

    @cached_property
    def _held(self) -> Any:
        return Held(self._tables)

    @cached_property
    def _tables(self) -> Tables:
        ids = np.concatenate([np.arange(self.first_word, self.size), np.full(len(self.fillers), FILLER)])
        words = index_of(np.concatenate([self.words, self.fillers]), ids)
        types = self.recogniser
        symbols = index_of(types.keys, types.symbols.astype(np.int64))
        return Tables(words, index_of(self.phrases.keys), *self.phrases[1:], symbols, types.next, types.accepts)

    def tokens(self, text: str, dictionary: Dictionary, call: Call | None = None) -> Table:
        """The TOKEN rows of a text, sorted by `low`, each word before its classes."""
        tokens = find_tokens(self._held, code_points(text), CHARACTERS)
        if not dictionary.has_patterns and not (call and call.listed):
            return tokens
        found = [tokens, self._patterned(text, tokens, dictionary)]
        if call and call.listed:
            found.append(self._given(text, call.listed))
        tokens = np.concatenate(found)
        return tokens[np.argsort(tokens["low"], kind="stable")]

    def plain(self, tokens: Table) -> Table:
        """The tokens that are words."""
        words: Table = tokens[(tokens["id"] == UNKNOWN) | (tokens["id"] >= self.first_word)]
        return words

    def _patterned(self, text: str, tokens: Table, dictionary: Dictionary) -> Table:
        words = self.plain(tokens)
        rows = []
        for name, start, end in dictionary.pattern_matches(text):
            low, high = words["end"].searchsorted(start, "right"), words["start"].searchsorted(end)
            if low < high and name in self.class_of:
                rows.append((0, low, high, start, end, self.class_of[name], _GIVEN))
        return np.array(rows, TOKEN)

    def _given(self, text: str, listed: dict[str, list[str]]) -> Table:
        scored = {
            (phrase, self.class_of[name]): _GIVEN
            for name, texts in listed.items()
            if name in self.class_of
            for phrase in phrase_keys(texts)
        }
        keys, first, ids, scores = phrases_from(scored)
        tables = self._tables._replace(phrases=index_of(keys), first=first, ids=ids, scores=scores)
        tokens = find_tokens(Held(tables), code_points(text), CHARACTERS)
        given: Table = tokens[(tokens["id"] >= FIRST_ATTRIBUTE) & (tokens["id"] < self.first_word)]
        return given


def phrase_keys(texts: list[str]) -> list[tuple[int, ...]]:
    """The keys of each text's words."""
    first, table, _ = tokenise(texts)
    keys, bounds = table["key"].tolist(), first.tolist()
    return [tuple(keys[bounds[index] : bounds[index + 1]]) for index in range(len(texts))]


def phrases_from(scored: Mapping[tuple[tuple[int, ...], int], float]) -> Phrases:
    """The table of log P(phrase | class), given by the phrase's word keys and the class's id."""
    entries = [entry for entry in scored if 0 < len(entry[0]) <= LONGEST]
    first = offsets_of([len(phrase) for phrase, _ in entries])
    prefixes = _prefixes(np.array([key for phrase, _ in entries for key in phrase], np.uint64), first)
    keys, row_of = np.unique(prefixes, return_inverse=True)
    rows = row_of[first[1:] - 1]
    order = np.argsort(rows, kind="stable")
    ids = np.array([token for _, token in entries], np.int32)
    scores = np.array([scored[entry] for entry in entries], np.float32)
    return Phrases(keys, offsets_of(np.bincount(rows, minlength=len(keys))), ids[order], scores[order])


@kernel
def _prefixes(keys: Keys, first: Ints) -> Keys:
    for phrase in range(len(first) - 1):
        key = np.uint64(0)
        for index in range(first[phrase], first[phrase + 1]):
            keys[index] = key = extend_key(key, keys[index])
    return keys
