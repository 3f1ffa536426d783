"""The networks' conditional tables (section 4.2).

The transition variables are observed: they are 1 at the first word of each stretch, where the hidden
variables and the concept take new values, and 0 elsewhere, where those stay as they were. So a stretch
emits one concept and all of its words.
"""

import numpy as np
from msgspec import Struct

from entendre.frames.variables import EDGE, Observed, Variables
from entendre.maths.arrays import Ints, Table, require
from entendre.maths.backoff import log_probabilities
from entendre.maths.ngrams import NGrams, check_ngrams, estimate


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
        return cls(count_table(np.column_stack([children, np.concatenate([before, last])]), size + 2))

    def log_probability(self, values: Ints) -> float:
        """Of one turn's sequence."""
        return log_product(
            self.table, np.column_stack([np.append(values, self.table.size - 2), np.append(EDGE, values)])
        )


class Emissions(Struct):
    """P(c | c₋₁, hidden…) and P(m | m₋₁, c, hidden…), each dropping its parents from left to right."""

    concepts: NGrams
    words: NGrams

    @classmethod
    def count(cls, variables: Variables, observed: Observed, hidden: Ints) -> "Emissions":
        """From a row of `hidden` values for each stretch."""
        concepts, words = _events(observed, hidden)
        return cls(count_table(concepts, len(variables.concepts) + 1), count_table(words, len(variables.words) + 1))

    def check(self, hidden: int) -> None:
        """Refuse stored tables that do not have this many hidden parents."""
        check_ngrams(self.concepts, 1 + hidden)
        check_ngrams(self.words, 2 + hidden)

    def log_probability(self, observed: Observed, hidden: Ints) -> float:
        """Of one turn's concepts and words, given a row of `hidden` values for each stretch."""
        concepts, words = _events(observed, hidden)
        return log_product(self.concepts, concepts) + log_product(self.words, words)


def count_table(events: Table, size: int) -> NGrams:
    """The table of these rows, each a child and its parents.

    The paper names no discount. Kneser-Ney finds more frames on held-out trees than Witten-Bell.
    """
    return estimate(events[:, 0], events[:, 1:], size=size, smoothing="kneser-ney")


def log_product(table: NGrams, events: Table) -> float:
    """The log-probability of all these rows."""
    return float(log_probabilities(table, events[:, 0], events[:, 1:]).sum(dtype=np.float64))


def _events(observed: Observed, hidden: Ints) -> tuple[Table, Table]:
    by_word = np.repeat(hidden, np.diff(observed.first), axis=0)
    return np.hstack([observed.concepts, hidden]), np.hstack([observed.words, by_word])
