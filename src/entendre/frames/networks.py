"""The three dynamic Bayesian networks (sections 4.1 and 4.2).

With m a word, c a concept, cs and cse classes of frames and of elements, and x a class of both, and with
each table dropping its parents from left to right:

    compact     P(x | x₋₁)                           P(c | c₋₁, x)        P(m | m₋₁, c, x)
    factored    P(cs | cs₋₁)  P(cse | cse₋₁, cs)     P(c | c₋₁, cse, cs)  P(m | m₋₁, c, cse, cs)
    two-level   P(cs | cs₋₁)                         P(c | c₋₁, cs)       P(m | m₋₁, c, cs)         and then
                P(ĉs | ĉs₋₁)  P(cse | cse₋₁, ĉs)     P(c | c₋₁, ĉs, cse)  P(m | m₋₁, c, ĉs, cse)

The search keeps to sequences that can make a tree. A stretch takes only classes seen with its concept, and
with the reading's intent if it has one. Neighbours that no intent has in common are a last resort.
"""

from collections.abc import Sequence
from functools import cached_property
from typing import Any, ClassVar, Self

import numpy as np
from msgspec import Struct

from entendre.frames.factors import Beam, Chain, Emissions, best_sequences, count_table, runs, trellis
from entendre.frames.graph import shape
from entendre.frames.projection import project
from entendre.frames.recomposition import Projected, Recomposer
from entendre.frames.rules import Proposals
from entendre.frames.stretches import cut
from entendre.frames.variables import EDGE, Observed, Variables, learn_variables
from entendre.maths import decoder
from entendre.maths.arrays import Floats, Ints, Table, offsets_of, require
from entendre.maths.ngrams import NGrams, check_ngrams, log_probabilities
from entendre.records import Frame, Record, Result

Decoded = list[tuple[float, Ints]]  # sequences of pairs, one for each stretch, with their probabilities
_PATHS_A_TREE = 6  # sequences that differ only on `null` stretches can give the same tree
_FAINT = 0.05  # of the best sequence's probability
_BEAM = Beam()
_LAST_RESORT = -100.0  # in nats


class Network(Struct, dict=True):
    """What the three networks share."""

    COLUMNS: ClassVar[list[int]]  # the hidden parents of `emissions`: 0 is cs (or x), and 1 is cse

    variables: Variables
    recomposer: Recomposer
    chain: Chain
    emissions: Emissions

    def __post_init__(self) -> None:
        self.emissions.check(len(self.COLUMNS))
        require(self.chain.table.size == len(self.variables.first) + 2, "transitions")

    @classmethod
    def train(cls, turns: Sequence[Projected], recomposer: Recomposer) -> Self:
        """Every variable is observed in training, so the tables are counts."""
        variables = learn_variables(turns, split=len(cls.COLUMNS) == 2)
        observed = variables.observe(stretches for stretches, _, _ in turns)
        hidden = variables.hidden(branches for _, classes, _ in turns for branches in classes)
        before = _before(hidden, observed)
        chain = Chain.count(hidden[:, 0], before[:, 0], len(variables.first))
        emissions = _count(variables, observed, hidden[:, cls.COLUMNS])
        return cls(variables, recomposer, chain, emissions, *cls._own_tables(variables, observed, hidden))

    def compose(self, readings: Sequence[Result | Record], n: int, beam: Beam = _BEAM) -> list[Proposals]:
        """Each reading's `n` best trees. A tree's probability sums those of its best sequences."""
        owners: list[tuple[int, float]] = []
        projected: list[Projected] = []
        for index, (reading, stretches) in enumerate(zip(readings, cut(readings), strict=True)):
            if reading.intent is None:
                continue
            intent = reading.intent or None
            observed = self.variables.observe([stretches])
            allowed = self.variables.allowed(observed.concepts[:, 0], intent)
            for probability, pairs in self.decode(observed, allowed, _PATHS_A_TREE * n, beam):
                owners.append((index, probability))
                projected.append((stretches, [self.variables.branches[pair] for pair in pairs.tolist()], intent))
        found: list[dict[Any, tuple[float, list[Frame]]]] = [{} for _ in readings]
        for (index, probability), frames in zip(owners, self.recomposer.recompose(projected), strict=True):
            key = shape(frames)
            summed, frames = found[index].get(key, (0.0, frames))
            found[index][key] = min(summed + probability, 1.0), frames
        return [sorted(trees.values(), key=lambda each: -each[0])[:n] or [(1.0, [])] for trees in found]

    def rank(self, turn: Result | Record, proposals: Sequence[list[Frame]]) -> Proposals:
        """Another system's trees for this turn's segments, best first, with probabilities that sum to 1."""
        scores = np.array([self.log_probability(turn, frames) for frames in proposals])
        shares = np.exp(scores - np.logaddexp.reduce(scores)).tolist()
        return sorted(zip(shares, proposals, strict=True), key=lambda pair: -pair[0])

    def log_probability(self, turn: Result | Record, frames: list[Frame]) -> float:
        """log P(words, concepts, branches of these trees); in the two-level network, at the second level."""
        stretches = cut([turn])[0]
        observed = self.variables.observe([stretches])
        return self._joint(observed, self.variables.hidden(project(frames, stretches)))

    def decode(self, observed: Observed, allowed: Table, n: int, beam: Beam) -> Decoded:
        """The `n` best sequences of one turn."""
        raise NotImplementedError

    @classmethod
    def _own_tables(cls, variables: Variables, observed: Observed, hidden: Ints) -> tuple[Any, ...]:
        return ()

    @cached_property
    def _transitions(self) -> Floats:
        scores = self.chain.dense()
        scores[:-1, :-1][self.variables.strangers()] += _LAST_RESORT
        return scores

    @cached_property
    def _moves(self) -> decoder.Moves:
        scores = self._transitions
        return decoder.moves_from(scores[:-1, :-1], scores[-1, :-1], scores[:-1, -1])

    def _joint(self, observed: Observed, hidden: Ints) -> float:
        emitted = self.emissions.of_some(observed, np.arange(len(hidden)), hidden[:, self.COLUMNS])
        return self.chain.log_probability(hidden[:, 0]) + float(emitted.sum())

    def _search_first(self, emit: Floats, allowed: Table, beam: Beam) -> Table:
        """The trellis over the first variable alone."""
        stretches, pairs = np.nonzero(allowed)
        cells = stretches, self.variables.pairs[pairs, 0]
        masked = np.full_like(emit, -np.inf)
        masked[cells] = emit[cells]
        return trellis(masked, self._moves, beam)


class Compact(Network, tag="compact"):
    """Figure 2: frames and elements as one variable."""

    COLUMNS: ClassVar[list[int]] = [0]

    def __post_init__(self) -> None:
        super().__post_init__()
        require(np.array_equal(self.variables.pairs[:, 0], range(len(self.variables.first))), "branch classes")

    def decode(self, observed: Observed, allowed: Table, n: int, beam: Beam) -> Decoded:
        emit = self.emissions.of_all(observed, len(self.variables.first))
        return _notable(best_sequences(self._search_first(emit, allowed, beam), n), n)


class _Paired(Network):
    """A network with a variable for the elements."""

    elements: NGrams  # P(cse | cse₋₁, cs)
    frames: Emissions  # given the frames alone: the first of two levels, or the guide of a beam

    def __post_init__(self) -> None:
        super().__post_init__()
        check_ngrams(self.elements, 2)
        self.frames.check(1)

    @classmethod
    def _own_tables(cls, variables: Variables, observed: Observed, hidden: Ints) -> tuple[Any, ...]:
        parents = np.column_stack([_before(hidden, observed)[:, 1], hidden[:, 0]])
        elements = count_table(hidden[:, 1], parents, len(variables.second) + 2)
        return elements, _count(variables, observed, hidden[:, :1])

    def _joint(self, observed: Observed, hidden: Ints) -> float:
        parents = np.column_stack([_before(hidden, observed)[:, 1], hidden[:, 0]])
        moved = log_probabilities(self.elements, hidden[:, 1], parents)
        return super()._joint(observed, hidden) + float(moved.sum())

    def _search_pairs(self, observed: Observed, allowed: Table, n: int, beam: Beam) -> Decoded:
        """Search both variables at once. The decoder's labels are the pairs that this turn allows."""
        stretches, pairs = np.nonzero(allowed)
        kept, labels = np.unique(pairs, return_inverse=True)
        hidden = np.vstack([self.variables.pairs[kept], [-1, EDGE]])  # the last label opens the turn
        emit = np.full((len(allowed), len(kept)), -np.inf, np.float32)
        emit[stretches, labels] = self.emissions.of_some(observed, stretches, hidden[labels][:, self.COLUMNS])

        befores = np.append(len(kept), labels)
        first = np.append(0, 1 + np.searchsorted(stretches, np.arange(len(allowed))))
        entering, leaving = runs(first[stretches], first[stretches + 1])
        left, entered = np.divmod(np.unique(befores[leaving] * len(kept) + labels[entering]), len(kept))
        parents = np.column_stack([hidden[left, 1], hidden[entered, 0]])
        scores = log_probabilities(self.elements, hidden[entered, 1], parents)
        scores += self._transitions[hidden[left, 0], hidden[entered, 0]]
        rows = offsets_of(np.bincount(left, minlength=len(hidden)))
        moves = decoder.Moves(rows, entered.astype(np.int32), scores, self._transitions[hidden[:-1, 0], -1])
        return [
            (share, kept[found].astype(np.int32))
            for share, found in _notable(best_sequences(trellis(emit, moves, beam), n), n)
        ]


class Factored(_Paired, tag="factored"):
    """Figure 3: two variables, decoded together by beam search."""

    COLUMNS: ClassVar[list[int]] = [1, 0]

    def decode(self, observed: Observed, allowed: Table, n: int, beam: Beam) -> Decoded:
        # A search over frames alone chooses which of them enter the beam. It adds nothing to their scores.
        emit = self.frames.of_all(observed, len(self.variables.first))
        edges = self._search_first(emit, allowed, beam)
        inner = edges["arc"] >= 0
        cells = edges["arc"][inner] * emit.shape[1] + edges["label"][inner]
        mass = np.bincount(cells, decoder.posteriors(edges)[1][inner], emit.size).reshape(emit.shape)
        least = np.sort(mass, axis=1)[:, [-min(beam.frames, emit.shape[1])]]
        survivors = (mass >= least) & (mass > 0)
        return self._search_pairs(observed, allowed & survivors[:, self.variables.pairs[:, 0]], n, beam)


class TwoLevel(_Paired, tag="two-level"):
    """Figure 4: frames are decoded first, then observed while elements are.

    A sequence has the probability P(cs | c, m) at the first level, times P(cse | ĉs, c, m) at the second.
    """

    COLUMNS: ClassVar[list[int]] = [0, 1]

    def decode(self, observed: Observed, allowed: Table, n: int, beam: Beam) -> Decoded:
        emit = self.frames.of_all(observed, len(self.variables.first))
        found = [
            (outer * inner, pairs)
            for outer, frames in _notable(best_sequences(self._search_first(emit, allowed, beam), n), n)
            for inner, pairs in self._search_pairs(
                observed, allowed & (self.variables.pairs[:, 0] == frames[:, None]), n, beam
            )
        ]
        return _notable(sorted(found, key=lambda each: -each[0])[:n], n)


def _notable(sequences: Decoded, n: int) -> Decoded:
    """Without the faint ones, when a single tree is wanted: they would cost time, and add little to it."""
    if n > _PATHS_A_TREE:
        return sequences
    return [each for each in sequences if each[0] >= _FAINT * sequences[0][0]]


def _before(hidden: Ints, observed: Observed) -> Table:
    """The hidden values of each stretch's predecessor."""
    return np.where(observed.concepts[:, 1:] == EDGE, EDGE, np.roll(hidden, 1, axis=0))


def _count(variables: Variables, observed: Observed, hidden: Ints) -> Emissions:
    return Emissions.count(observed, hidden, len(variables.concepts), len(variables.words))
