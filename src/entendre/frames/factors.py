"""The networks' conditional tables (section 4.2), and their searches on the one decoder.

The transition variables are observed: they are 1 at the first word of each stretch, where the hidden
variables and the concept take new values, and 0 elsewhere, where those stay as they were. So a stretch is
one arc, which emits one concept and all of its words.
"""

from typing import NamedTuple

import numpy as np
from msgspec import Struct

from entendre.frames.variables import EDGE, Observed
from entendre.maths import decoder
from entendre.maths.arrays import Doubles, Floats, Ints, Table, offsets_of, require
from entendre.maths.ngrams import NGrams, check_ngrams, estimate, log_probabilities


class Beam(NamedTuple):
    """How much of a search survives each stretch."""

    margin: float = 16.0  # below the best, in nats
    width: int = 48
    frames: int = 4  # classes of frames that the factored network crosses with classes of elements


EXACT = Beam(decoder.NO_BEAM, decoder.ANY_WIDTH, decoder.ANY_WIDTH)


class Chain(Struct):
    """P(x | x₋₁) over the first hidden variable. The value after its last one ends a turn."""

    table: NGrams

    def __post_init__(self) -> None:
        check_ngrams(self.table, 1)
        require(self.table.label == 0, "transitions")

    @classmethod
    def count(cls, values: Ints, before: Ints, size: int) -> "Chain":
        """From turns laid end to end, each opening where `before` is EDGE."""
        last = values[np.roll(before == EDGE, -1)]
        children = np.concatenate([values, np.full(len(last), size)])
        return cls(count_table(children, np.concatenate([before, last])[:, None], size + 2))

    def log_probability(self, values: Ints) -> float:
        """Of one turn's sequence."""
        children, parents = np.append(values, self.table.size - 2), np.append(EDGE, values)
        return float(log_probabilities(self.table, children, parents[:, None]).sum())

    def dense(self) -> Floats:
        """[left, entered] in logarithms. The last row opens a turn, and the last column ends it."""
        size = self.table.size - 2
        children, zeros = np.arange(size + 1), np.zeros((size + 1, 1))
        between = log_probabilities(self.table, children, zeros, size).T
        return np.vstack([between, log_probabilities(self.table, children, zeros + EDGE)])


class Emissions(Struct):
    """P(c | c₋₁, hidden…) and P(m | m₋₁, c, hidden…), each dropping its parents from left to right."""

    concepts: NGrams
    words: NGrams

    @classmethod
    def count(cls, observed: Observed, hidden: Ints, concepts: int, words: int) -> "Emissions":
        """From a row of `hidden` values for each stretch."""
        by_concept = np.hstack([observed.concepts, hidden])
        by_word = np.hstack([observed.words, hidden[observed.stretch_of]])
        return cls(
            count_table(by_concept[:, 0], by_concept[:, 1:], concepts + 1),
            count_table(by_word[:, 0], by_word[:, 1:], words + 1),
        )

    def check(self, hidden: int) -> None:
        """Refuse stored tables that do not have this many hidden parents."""
        check_ngrams(self.concepts, 1 + hidden)
        check_ngrams(self.words, 2 + hidden)

    def of_all(self, observed: Observed, size: int) -> Floats:
        """[stretch, value], for tables with one hidden parent."""
        concepts, words = (
            log_probabilities(table, rows[:, 0], np.column_stack([rows[:, 1:], np.zeros(len(rows))]), size)
            for table, rows in ((self.concepts, observed.concepts), (self.words, observed.words))
        )
        for stretch, scores in zip(observed.stretch_of.tolist(), words, strict=True):
            concepts[stretch] += scores
        return concepts

    def of_some(self, observed: Observed, stretches: Table, hidden: Table) -> Doubles:
        """For each i, the score of stretch `stretches[i]` with the values `hidden[i]`."""
        rows = np.hstack([observed.concepts[stretches], hidden])
        scores = log_probabilities(self.concepts, rows[:, 0], rows[:, 1:])
        first = np.searchsorted(observed.stretch_of, np.arange(len(observed.concepts) + 1))
        owner, word = runs(first[stretches], first[stretches + 1])
        rows = np.hstack([observed.words[word], hidden[owner]])
        total = scores + np.bincount(owner, log_probabilities(self.words, rows[:, 0], rows[:, 1:]), len(scores))
        return total.astype(np.float64)


def count_table(children: Table, parents: Table, size: int) -> NGrams:
    """The paper names no discount. Kneser-Ney finds more frames on held-out trees than Witten-Bell."""
    return estimate(children, parents, size=size, smoothing="kneser-ney")


def runs(low: Table, high: Table) -> tuple[Table, Table]:
    """Every (i, j) with low[i] <= j < high[i]."""
    sizes = high - low
    owner = np.repeat(np.arange(len(sizes)), sizes)
    return owner, np.arange(len(owner)) + (low - offsets_of(sizes)[:-1])[owner]


def trellis(emit: Floats, moves: decoder.Moves, beam: Beam) -> Table:
    """The search over a turn whose stretch i has the scores `emit[i]`."""
    nodes = np.arange(len(emit) + 1, dtype=np.int32)
    return decoder.search(nodes[:-1], nodes[1:], emit, moves, beam.margin, beam.width)


def best_sequences(edges: Table, n: int) -> list[tuple[float, Ints]]:
    """The `n` likeliest label sequences of a trellis, with their posterior probabilities."""
    scores, offsets, steps = decoder.best_paths(edges, n)
    probabilities = np.exp(np.minimum(scores - decoder.posteriors(edges)[0], 0.0)).tolist()
    labels = edges["label"][steps]
    return [(probability, labels[offsets[at] : offsets[at + 1]]) for at, probability in enumerate(probabilities)]
