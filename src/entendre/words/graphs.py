"""N-best lists, confusion networks and lattices as one kind of weighted graph.

A path's weight is the product of its arcs' weights. An n-best list is two nodes joined by one arc for each
hypothesis, and a confusion network is a chain of such pairs.
"""

import math
import sys
from collections import defaultdict
from collections.abc import Sequence
from graphlib import CycleError, TopologicalSorter
from itertools import islice
from typing import Annotated, Any, ClassVar, TypeAlias, TypeVar

import msgspec
from msgspec import Meta, Struct

from entendre import limits
from entendre.errors import EntendreError

# Stands for log 0. Being finite, it leaves a best path where every path has an arc of probability 0.
NEVER = -1e4

Probability: TypeAlias = Annotated[float, Meta(ge=0, le=sys.float_info.max)]
LogProbability: TypeAlias = Annotated[float, Meta(le=sys.float_info.max)]
Shape = TypeVar("Shape")
Node: TypeAlias = int | str
Link: TypeAlias = tuple[Node, Node, str, float]  # from, to, words, log weight


class Graph(Struct, gc=False):
    """Arcs in the order of their target nodes. Each leads forwards, and is on a path from node 0 to the last."""

    words: list[str]
    weights: list[Any]
    logarithmic: bool  # whether the weights are natural logarithms, as a lattice's always are
    sources: Sequence[int]  # none in a chain, whose arcs come from the node before
    entering: list[int]  # how many arcs enter each node after the first; a count of 0 is no node


SILENCE = Graph([""], [1.0], False, (), [1])


class Hypothesis(Struct, gc=False):
    """One line of an n-best list."""

    text: str
    p: Probability | None = None
    logp: LogProbability | None = None


class Choice(Struct, array_like=True, forbid_unknown_fields=True, gc=False):
    """One word of a bin."""

    text: str
    p: Probability | None = None
    logp: ClassVar[None] = None


class Arc(Struct, array_like=True, forbid_unknown_fields=True, gc=False):
    """One arc of a lattice."""

    source: Node
    target: Node
    word: str
    p: Probability | None = None


def shaped(data: Any, shape: type[Shape], example: str) -> Shape:
    """The data as `shape`, or an error that points to the fault and shows `example`."""
    try:
        return msgspec.convert(data, shape)
    except (msgspec.ValidationError, UnicodeError, RecursionError) as error:
        fault, _, where = str(error).partition(" - at ")
        if fault.startswith(("Expected `float` >=", "Expected `float` <=", "Number out of range")):
            raise EntendreError(
                f"the probability at {where} is negative or not finite; give a finite number, from 0 up"
            ) from None
        raise EntendreError(f"wrong shape ({error}); write {example}") from None


def check_size(found: int, limit: int, what: str) -> None:
    """Refuse more of `what` than the limit."""
    if found > limit:
        raise EntendreError(
            f"found {found:,} {what}, and the limit is {limit:,}; prune the output, or split it into turns"
        )


def log(probability: float) -> float:
    """The natural logarithm, with NEVER for 0."""
    return math.log(probability) if probability else NEVER


def chain(bins: Sequence[Sequence[Hypothesis | Choice]]) -> Graph:
    """Consecutive sets of alternatives. Normalising whole paths also normalises each set."""
    choices = [choice for row in bins for choice in row]
    check_size(len(choices), limits.ARCS, "arcs")
    return chain_of(choices, list(map(len, bins)))


def chain_of(choices: Sequence[Hypothesis | Choice], sizes: list[int]) -> Graph:
    """The same, for sets of these sizes that stand end to end."""
    if not choices:
        return SILENCE
    words, weights = [choice.text for choice in choices], [choice.p for choice in choices]
    if all(weights):
        return Graph(words, weights, False, (), sizes)
    given = (choice.logp if choice.p is None else log(choice.p) for choice in choices)
    return Graph(words, [score for size in sizes for score in _completed(list(islice(given, size)))], True, (), sizes)


def _completed(given: list[float | None]) -> Sequence[float | None]:
    """Scores for all: one without gets half of what is left of 1, and at most half the one before."""
    if given.count(NEVER) + given.count(-math.inf) + given.count(None) == len(given):
        return [rank * math.log(0.5) for rank in range(len(given))]
    if None not in given:
        return given
    left = max(0.0, 1.0 - sum(math.exp(min(score, 0.0)) for score in given if score is not None))
    scores: list[float] = []
    for score in given:
        if score is None:
            score = min([log(left), *scores[-1:]]) + math.log(0.5)
            left /= 2
        scores.append(score)
    return scores


def transitions(arcs: Sequence[Arc]) -> list[Link]:
    """Links from arc posteriors, whose product would count a doubt again at each word of a branch."""
    entered = {arc.target for arc in arcs}
    leaving: defaultdict[Node, float] = defaultdict(float)
    for arc in arcs:
        if arc.source in entered:
            leaving[arc.source] += arc.p or 0.0
    return [(arc.source, arc.target, arc.word, log((arc.p or 0.0) / (leaving[arc.source] or 1.0))) for arc in arcs]


def connect(links: list[Link], start: Node | None = None, end: Node | None = None) -> Graph:
    """A lattice. By default, paths start wherever no arc enters, and end wherever none leaves."""
    if not links:
        return SILENCE
    entering: dict[Node, list[Link]] = {}
    for link in links:
        entering.setdefault(link[0], [])
        entering.setdefault(link[1], []).append(link)
    order = _in_order(entering)
    left = {link[0] for link in links}
    ends = [node for node in order if node not in left] if end is None else [end]

    useful = set(ends)
    for node in reversed(order):
        if node in useful:
            useful.update([link[0] for link in entering[node]])
    number = {node: 0 for node in order if not entering[node]} if start is None else {start: 0}
    arcs: list[tuple[int, str, float]] = []
    sizes: list[int] = []
    for node in order:
        if node in useful and (reached := [(number[s], word, w) for s, _, word, w in entering[node] if s in number]):
            arcs += reached
            sizes.append(len(reached))
            number[node] = len(sizes)
    closing = [(number[node], "", 0.0) for node in ends if node in number]
    if not closing:
        raise EntendreError("no path leads from the start node to the end node; check the links between them")
    sources, words, weights = zip(*arcs, *closing, strict=True)
    return Graph(list(words), list(weights), True, sources, [*sizes, len(closing)])


def _in_order(entering: dict[Node, list[Link]]) -> list[Node]:
    sorter = TopologicalSorter({node: [link[0] for link in links] for node, links in entering.items()})
    try:
        return list(sorter.static_order())
    except CycleError as error:
        nodes = [f"{node!r:.20}" for node in error.args[1]]
        cycle = " -> ".join(nodes if len(nodes) < 9 else [*nodes[:6], "...", nodes[-1]])
        raise EntendreError(f"the lattice has a cycle ({cycle}); remove the arc that leads back") from None
