"""An act is likelier when its own words were heard, however faintly.

Most values are too rare to learn that each for itself. So an act's score gains a function of the expected count m
of its words, with weights that it shares with the acts of its mode and attribute, and with all acts:

    w · [1, m > 0, m^(1/4), m^(1/2), m]
"""

import math
from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from msgspec import Struct

from entendre.engines.learned.acts import Act, key_of
from entendre.maths.arrays import Floats, Ints, Keys, Longs, Table, check_range, check_shape
from entendre.maths.compiled import kernel, leaf
from entendre.maths.hashing import ABSENT, find, index_of
from entendre.maths.linear import adagrad
from entendre.maths.scratch import Scratch, take_zeros
from entendre.records import Record
from entendre.words.tokeniser import extend_key, tokenise

TERMS = 5


class Echoes(NamedTuple):
    """What compiled code reads."""

    slots: Longs  # from a word or a pair to its phrase's number
    acts: Ints  # columns: the classifier's output, its phrase, its row of weights
    weights: Floats  # the first row is for all acts


class StoredEchoes(Struct):
    """Each phrase is one word or two, by its key among the expected counts."""

    phrases: Keys
    acts: Ints
    weights: Floats

    def unpack(self, outputs: int) -> Echoes:
        """The form that compiled code reads."""
        check_shape("echoes", self.phrases, None)
        check_shape("echoes", self.acts, None, 3)
        check_shape("echoes", self.weights, None, TERMS)
        for column, bound in enumerate((outputs, len(self.phrases), len(self.weights))):
            check_range("echoes", self.acts[:, column], 0, bound)
        return Echoes(index_of(self.phrases), self.acts, self.weights)


def find_echoes(acts: Sequence[Act], aligned: Sequence[Record], roots: int) -> StoredEchoes:
    """Each act's value if it is said as it is written, or else its commonest wording; and weights of 0."""
    wordings: dict[object, Counter[str]] = defaultdict(Counter)
    for record in aligned if acts else ():
        for segment in record.segments:
            if segment.start is not None and record.text:
                wordings[key_of(segment)][record.text[segment.start : segment.end].casefold()] += 1
    phrases: list[str] = []
    for act in acts:
        said = "".join(phrase for phrase, _ in wordings[key_of(act)].most_common(1))
        phrases.append(act.value if isinstance(act.value, str) and (not said or act.value.casefold() in said) else said)
    keys = _opening_keys(*tokenise(phrases)[:2]) if acts else np.zeros(0, np.uint64)
    worded = np.flatnonzero(keys)
    keys, numbers = np.unique(keys[worded], return_inverse=True)
    groups: dict[object, int] = {None: 0}
    rows = [groups.setdefault((acts[at].mode, acts[at].attribute), len(groups)) for at in worded.tolist()]
    table = np.column_stack([roots + worded, numbers, rows]).astype(np.int32)
    return StoredEchoes(keys, table, np.zeros((len(groups), TERMS), np.float32))


@kernel
def _opening_keys(first: Ints, words: Table) -> Keys:
    """The key of each phrase's only word or first pair; 0 if it has no word."""
    keys: Keys = take_zeros(None, len(first) - 1, np.uint64)
    for phrase in range(len(keys)):
        for word in range(first[phrase], min(first[phrase] + 2, first[phrase + 1])):
            keys[phrase] = extend_key(keys[phrase], words[word].key) if keys[phrase] else words[word].key
    return keys


@leaf
def count_echoes(echoes: Echoes, keys: Keys, values: Floats, scratch: Scratch) -> Floats:
    """The terms of each phrase, given the turn's words and pairs."""
    terms: Floats = take_zeros(scratch, (len(echoes.slots) // 2, TERMS), np.float32)
    for index in range(len(keys) if len(echoes.acts) else 0):
        phrase = find(echoes.slots, keys[index])
        if phrase != ABSENT:
            row = terms[phrase]
            row[4] = min(row[4] + values[index], 1)
            row[1], row[3] = 1, math.sqrt(row[4])
            row[2] = math.sqrt(row[3])
    return terms


@leaf
def add_echoes(echoes: Echoes, terms: Floats, scores: Floats) -> None:
    """Add each act's gain to its score."""
    acts, weights = echoes.acts, echoes.weights
    for act in range(len(acts)):
        output, phrase, group = acts[act, 0], acts[act, 1], acts[act, 2]
        scores[output] += weights[0, 0] + weights[group, 0]
        for term in range(1, TERMS if terms[phrase, 1] else 1):
            scores[output] += (weights[0, term] + weights[group, term]) * terms[phrase, term]


@leaf
def learn_echoes(echoes: Echoes, squares: Floats, terms: Floats, slopes: Floats, rate: float) -> None:
    """One AdaGrad step for each act whose score has a slope."""
    acts, weights = echoes.acts, echoes.weights
    for act in range(len(acts)):
        for term in range(TERMS if slopes[acts[act, 0]] else 0):
            slope = np.float64(slopes[acts[act, 0]] * (terms[acts[act, 1], term] if term else 1))
            for row in (0, int(np.int64(acts[act, 2]))):
                weights[row, term] -= adagrad(squares, row * TERMS + term, slope * slope, rate) * slope
