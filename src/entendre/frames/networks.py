"""The three dynamic Bayesian networks (sections 4.1 and 4.2).

With m a word, c a concept, cs and cse classes of frames and of elements, and x a class of both, and with
each table dropping its parents from left to right:

    compact     P(x | x₋₁)                           P(c | c₋₁, x)        P(m | m₋₁, c, x)
    factored    P(cs | cs₋₁)  P(cse | cse₋₁, cs)     P(c | c₋₁, cse, cs)  P(m | m₋₁, c, cse, cs)
    two-level   P(cs | cs₋₁)                         P(c | c₋₁, cs)       P(m | m₋₁, c, cs)         and then
                P(ĉs | ĉs₋₁)  P(cse | cse₋₁, ĉs)     P(c | c₋₁, ĉs, cse)  P(m | m₋₁, c, ĉs, cse)
"""

from collections.abc import Callable, Sequence
from functools import cache, cached_property
from operator import itemgetter
from typing import Any, ClassVar, Self, TypeAlias

import numpy as np
from msgspec import Struct

from entendre import limits
from entendre.errors import EntendreError
from entendre.frames.decoding import ANY_INTENT, Beam, decode
from entendre.frames.factors import Chain, Emissions, count_table, log_product
from entendre.frames.graph import shape
from entendre.frames.projection import AHEAD, Branches, project
from entendre.frames.recomposition import Projected, Recomposer
from entendre.frames.rules import Proposals
from entendre.frames.stretches import cut
from entendre.frames.trellis import COMPACT, FACTORED, TWO_LEVEL, Tables
from entendre.frames.variables import EDGE, Observed, Variables, learn_variables
from entendre.maths.arrays import Ints, Table, require
from entendre.maths.held import Held
from entendre.maths.ngrams import NGrams, check_ngrams
from entendre.records import Frame, Record, Result

Decoded: TypeAlias = list[tuple[float, list[int]]]  # sequences of pairs, one for each stretch, the likeliest first
_PATHS_A_TREE = 6  # sequences that differ only on `null` stretches can give the same tree
_FAINT = 0.05  # A sequence this much less likely than another costs time, and adds little to it.
_BEAM = Beam()
_PROBABILITY = itemgetter(0)


class Network(Struct, dict=True):
    """What the three networks share."""

    KIND: ClassVar[int]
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
        chain = Chain.count(hidden[:, 0], _before(hidden, observed)[:, 0], len(variables.first))
        emissions = Emissions.count(variables, observed, hidden[:, cls.COLUMNS])
        return cls(variables, recomposer, chain, emissions, *cls._own_tables(variables, observed, hidden))

    def compose(self, turns: Sequence[Sequence[Result]], n: int) -> list[Proposals]:
        """The trees of each reading of each turn, among which are the turn's `n` best.

        A tree's probability sums those of its best sequences. A reading's first tree does not depend on `n`.
        """
        readings = [reading for turn in turns for reading in turn]
        stretches = cut(readings)
        observed = [self.variables.observe([each]) for each in stretches]
        leading = [
            [] if reading.intent is None else self.decode(seen, reading.intent or None, _PATHS_A_TREE, _FAINT)
            for reading, seen in zip(readings, observed, strict=True)
        ]
        further: list[Decoded] = []
        for turn in turns:
            own = slice(len(further), len(further) + len(turn))
            further += self._further(turn, observed[own], leading[own], n) if n > 1 else [[]] * len(turn)
        both = [[self._by_branches(found) for found in each] for each in zip(leading, further, strict=True)]
        projected: list[Projected] = [
            (stretches[at], branches, reading.intent or None)
            for at, reading in enumerate(readings)
            for found in both[at]
            for branches in found
        ]
        trees = iter(self.recomposer.recompose(projected))
        return [
            _proposals(*[[(share, next(trees)) for share in found.values()] for found in each])[:n] for each in both
        ]

    def rank(self, turn: Result | Record, proposals: Sequence[list[Frame]]) -> Proposals:
        """Another system's trees for this turn's segments, best first, with probabilities that sum to 1."""
        scores = np.array([self.log_probability(turn, frames) for frames in proposals])
        shares = np.exp(scores - np.logaddexp.reduce(scores)).tolist()
        return sorted(zip(shares, proposals, strict=True), key=_PROBABILITY, reverse=True)

    def log_probability(self, turn: Result | Record, frames: list[Frame]) -> float:
        """log P(words, concepts, branches of these trees); in the two-level network, at the second level."""
        stretches = cut([turn])[0]
        observed = self.variables.observe([stretches])
        return self._joint(observed, self.variables.hidden(project(frames, stretches)))

    def decode(self, observed: Observed, intent: str | None, n: int, faint: float, beam: Beam = _BEAM) -> Decoded:
        """The `n` best sequences of one turn, less those below `faint` times the best."""
        size = len(observed.concepts)
        if size > (most := limits.BRANCH_CELLS // len(self.variables.pairs)):
            raise EntendreError(f"the turn has {size:,} stretches, and this network takes {most:,}; split the turn")
        shares, pairs = decode(self._held, observed, self.variables.intent_ids.get(intent, ANY_INTENT), n, faint, beam)
        found = [(share, pairs[at * size : (at + 1) * size]) for at, share in enumerate(shares)]
        found.sort(key=_PROBABILITY, reverse=True)
        return [each for each in found[:n] if each[0] >= faint * found[0][0]]

    def _by_branches(self, sequences: Decoded) -> dict[tuple[Branches, ...], float]:
        """The probability of each sequence of branches. Many pairs differ only in what builds nothing."""
        summed: dict[tuple[Branches, ...], float] = {}
        for share, pairs in sequences:
            branches = tuple(map(self._building, pairs))
            summed[branches] = summed.get(branches, 0.0) + share
        return summed

    @cached_property
    def _building(self) -> Callable[[int], Branches]:
        branches = self.variables.branches
        return cache(
            lambda pair: tuple(each[:-1] if each[1:] and each[-1][0] == AHEAD else each for each in branches(pair))
        )

    def _further(
        self, turn: Sequence[Result], observed: list[Observed], leading: list[Decoded], n: int
    ) -> list[Decoded]:
        """Each reading's other sequences that are among the best of the whole turn."""
        tops = [
            reading.confidence * found[0][0] if found else 0.0 for reading, found in zip(turn, leading, strict=True)
        ]
        floor = _FAINT * sorted(tops)[-n] if len(tops) >= n else 0.0
        weighted = [
            (reading.confidence * share, at, share, pairs)
            for at, reading in enumerate(turn)
            if tops[at] > floor
            for share, pairs in self.decode(observed[at], reading.intent or None, _PATHS_A_TREE * n, floor / tops[at])
        ]
        further: list[Decoded] = [[] for _ in turn]
        for _, at, share, pairs in sorted(weighted, key=_PROBABILITY, reverse=True)[: _PATHS_A_TREE * n]:
            if all(pairs != other for _, other in leading[at]):
                further[at].append((share, pairs))
        return further

    @classmethod
    def _own_tables(cls, variables: Variables, observed: Observed, hidden: Ints) -> tuple[Any, ...]:
        return ()

    @cached_property
    def _held(self) -> Any:
        alone, elements = (
            (self.frames, self.elements) if isinstance(self, _Paired) else (self.emissions, self.chain.table)
        )
        tables = self.chain.table, alone.concepts, alone.words, elements, self.emissions.concepts, self.emissions.words
        return Held(Tables(self.KIND, self.variables.habits(), *tables))

    def _joint(self, observed: Observed, hidden: Ints) -> float:
        return self.chain.log_probability(hidden[:, 0]) + self.emissions.log_probability(
            observed, hidden[:, self.COLUMNS]
        )


class Compact(Network, tag="compact"):
    """Figure 2: frames and elements as one variable."""

    KIND: ClassVar[int] = COMPACT
    COLUMNS: ClassVar[list[int]] = [0]

    def __post_init__(self) -> None:
        super().__post_init__()
        require(np.array_equal(self.variables.pairs[:, 0], range(len(self.variables.first))), "branch classes")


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
        elements = count_table(_element_events(hidden, observed), len(variables.second) + 2)
        return elements, Emissions.count(variables, observed, hidden[:, :1])

    def _joint(self, observed: Observed, hidden: Ints) -> float:
        return super()._joint(observed, hidden) + log_product(self.elements, _element_events(hidden, observed))


class Factored(_Paired, tag="factored"):
    """Figure 3: two variables, decoded together by beam search."""

    KIND: ClassVar[int] = FACTORED
    COLUMNS: ClassVar[list[int]] = [1, 0]


class TwoLevel(_Paired, tag="two-level"):
    """Figure 4: frames are decoded first, then observed while elements are.

    A sequence has the probability P(cs | c, m) at the first level, times P(cse | ĉs, c, m) at the second.
    """

    KIND: ClassVar[int] = TWO_LEVEL
    COLUMNS: ClassVar[list[int]] = [0, 1]


def _proposals(leading: Proposals, further: Proposals) -> Proposals:
    """A reading's distinct trees, best first, from those of its sequences. The leading ones alone weigh the first."""
    if len(leading) + len(further) <= 1:
        return [(min(share, 1.0), frames) for share, frames in leading] or [(1.0, [])]
    summed: dict[Any, tuple[float, list[Frame]]] = {}

    def add(found: Proposals) -> None:
        for share, frames in found:
            so_far, frames = summed.get(key := shape(frames), (0.0, frames))
            summed[key] = min(so_far + share, 1.0), frames

    add(leading)
    most, best = max(summed.values(), key=_PROBABILITY)
    add(further)
    others = [(min(share, most), frames) for share, frames in summed.values() if frames is not best]
    return [(most, best), *sorted(others, key=_PROBABILITY, reverse=True)]


def _before(hidden: Ints, observed: Observed) -> Table:
    """The hidden values of each stretch's predecessor."""
    return np.where(observed.concepts[:, 1:] == EDGE, EDGE, np.roll(hidden, 1, axis=0))


def _element_events(hidden: Ints, observed: Observed) -> Table:
    return np.column_stack([hidden[:, 1], _before(hidden, observed)[:, 1], hidden[:, 0]])
