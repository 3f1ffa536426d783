"""N-best lists, confusion networks and lattices as one kind of weighted graph.

A path's weight is the product of its arcs' weights. An n-best list is two nodes joined by one arc for each
hypothesis, and a confusion network is a chain of such pairs.
"""

import math
import sys
from collections import defaultdict
from collections.abc import Iterable, Sequence
from graphlib import CycleError, TopologicalSorter
from typing import Annotated, Any, NamedTuple, TypeAlias, TypeVar

import msgspec
from msgspec import Meta, Struct

from entendre import limits
from entendre.errors import EntendreError

# Stands for log 0. Being finite, it leaves a best path where every path has an arc of probability 0.
NEVER = -1e4
# Rounded or pruned posteriors still balance at each node, to within this share of the whole.
_IMBALANCE = 0.02

Probability: TypeAlias = Annotated[float, Meta(ge=0, le=sys.float_info.max)]
LogProbability: TypeAlias = Annotated[float, Meta(le=sys.float_info.max)]
Shape = TypeVar("Shape")
Node: TypeAlias = int | str
Link: TypeAlias = tuple[Node, Node, str, float]  # from, to, words, log weight


class Graph(NamedTuple):
    """Arcs sorted by target, each with source < target, and each on a path from node 0 to the last."""

    words: list[str]
    source: list[int]
    target: list[int]
    score: list[float]  # natural logarithms


SILENCE = Graph([""], [0], [1], [0.0])


class Hypothesis(Struct, gc=False):
    """One line of an n-best list."""

    text: str
    p: Probability | None = None
    logp: LogProbability | None = None


class Choice(Struct, array_like=True, forbid_unknown_fields=True, gc=False):
    """One word of a bin."""

    word: str
    p: Probability | None = None


class Arc(Struct, array_like=True, forbid_unknown_fields=True, gc=False):
    """One arc of a lattice."""

    source: Node
    target: Node
    word: str
    p: Probability | None = None


class _Asr(Struct, gc=False):
    """msgspec keeps what it has worked out of a struct's types, and not of a bare list's."""

    nbest: Sequence[Hypothesis | str] = ()
    network: Sequence[list[Choice]] = ()
    lattice: Sequence[Arc] = ()


def read_nbest(data: Any) -> Graph:
    """The graph of `[{"text", "p"}, ...]`."""
    if isinstance(data, list):
        check_size(len(data), limits.HYPOTHESES, "hypotheses")
    listed = shaped({"nbest": data}, _Asr, '[{"text": "two rooms", "p": 0.9}, ...]').nbest
    return ranked([[Hypothesis(item) if isinstance(item, str) else item for item in listed]])


def read_network(data: Any) -> Graph:
    """The graph of `[[[word, p], ...], ...]`."""
    if isinstance(data, list):
        check_size(sum([len(row) for row in data if isinstance(row, list)]), limits.ARCS, "arcs")
    return chain(shaped({"network": data}, _Asr, '[[["two", 0.9], ["", 0.1]], ...], a list for each bin').network)


def read_lattice(data: Any) -> Graph:
    """The graph of `[[from, to, word, p], ...]`."""
    if isinstance(data, list):
        check_size(len(data), limits.ARCS, "arcs")
    arcs = shaped({"lattice": data}, _Asr, '[[0, 1, "two", 0.9], ...], each arc from, to, word, p').lattice
    if _are_posteriors(arcs):
        return connect(transitions(arcs))
    return connect([(arc.source, arc.target, arc.word, 0.0 if arc.p is None else log(arc.p)) for arc in arcs])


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


def ranked(portions: Iterable[Sequence[Hypothesis]]) -> Graph:
    """Consecutive portions of speech, each with its own n-best list."""
    words: list[str] = []
    source: list[int] = []
    target: list[int] = []
    scores: list[float] = []
    for node, hypotheses in enumerate(filter(None, portions)):
        words += [item.text for item in hypotheses]
        source += [node] * len(hypotheses)
        target += [node + 1] * len(hypotheses)
        scores += _relative([item.logp if item.p is None else log(item.p) for item in hypotheses])
    return Graph(words, source, target, scores) if words else SILENCE


def chain(bins: Sequence[list[Choice]]) -> Graph:
    """A confusion network. Normalising whole paths also normalises each bin."""
    words, source, target, scores = [], [], [], []
    try:
        for node, row in enumerate(filter(None, bins)):
            for choice in row:
                words.append(choice.word)
                source.append(node)
                target.append(node + 1)
                scores.append(math.log(choice.p))  # type: ignore[arg-type]
    except (TypeError, ValueError):  # A probability is missing, or 0.
        return ranked([Hypothesis(choice.word, choice.p) for choice in row] for row in bins)
    return Graph(words, source, target, scores) if words else SILENCE


def _relative(given: list[Any]) -> list[float]:
    """Scores as differences from the best, since recognisers' own are too large for single precision."""
    if None in given or max(given) <= NEVER:
        given = _completed(given)
    best = max(given)
    return [score - best if score - best > NEVER else NEVER for score in given]


def _completed(given: list[float | None]) -> list[float]:
    """Scores for all: one without gets half of what is left of 1, and at most half the one before."""
    if given.count(NEVER) + given.count(-math.inf) + given.count(None) == len(given):
        return [rank * math.log(0.5) for rank in range(len(given))]
    left = max(0.0, 1.0 - sum(math.exp(min(score, 0.0)) for score in given if score is not None))
    scores: list[float] = []
    for score in given:
        if score is None:
            score = min([log(left), *scores[-1:]]) + math.log(0.5)
            left /= 2
        scores.append(score)
    return scores


def _are_posteriors(arcs: Sequence[Arc]) -> bool:
    """Whether as much probability leaves each inner node as enters it."""
    entering: defaultdict[Node, float] = defaultdict(float)
    leaving: defaultdict[Node, float] = defaultdict(float)
    for arc in arcs:
        if arc.p is None:
            return False
        entering[arc.target] += arc.p
        leaving[arc.source] += arc.p
    whole = sum(mass for node, mass in leaving.items() if node not in entering)
    inner = entering.keys() & leaving.keys()
    return whole < math.inf and all(abs(entering[at] - leaving[at]) <= _IMBALANCE * whole for at in inner)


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
    arcs: list[tuple[str, int, int, float]] = []
    last = 0
    for node in order:
        reached = [link for link in entering[node] if link[0] in number]
        if reached and node in useful:
            number[node] = last = last + 1
            arcs += [(word, number[source], last, score) for source, _, word, score in reached]
    arcs += [("", number[node], last + 1, 0.0) for node in ends if node in number]
    if not arcs:
        raise EntendreError("no path leads from the start node to the end node; check the links between them")
    return Graph(*map(list, zip(*arcs, strict=True)))


def _in_order(entering: dict[Node, list[Link]]) -> list[Node]:
    sorter = TopologicalSorter({node: [link[0] for link in links] for node, links in entering.items()})
    try:
        return list(sorter.static_order())
    except CycleError as error:
        nodes = [f"{node!r:.20}" for node in error.args[1]]
        cycle = " -> ".join(nodes if len(nodes) < 9 else [*nodes[:6], "...", nodes[-1]])
        raise EntendreError(f"the lattice has a cycle ({cycle}); remove the arc that leads back") from None
