"""A record's own three shapes of alternatives: `nbest`, `network` and `lattice`."""

import math
from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from msgspec import Struct

from entendre import limits
from entendre.words.graphs import (
    Arc,
    Choice,
    Graph,
    Hypothesis,
    Node,
    chain,
    chain_of,
    check_size,
    connect,
    log,
    shaped,
    transitions,
)

# Rounded or pruned posteriors still balance at each node, to within this share of the whole.
_IMBALANCE = 0.02


class _Asr(Struct, gc=False):
    """msgspec keeps what it has worked out of a struct's types, and not of a bare list's."""

    nbest: Sequence[Hypothesis | str] = ()
    network: Sequence[list[Choice]] = ()
    lattice: Sequence[Arc] = ()


def read_nbest(data: Any) -> Graph:
    """The graph of `[{"text", "p"}, ...]`."""
    listed = shaped({"nbest": data}, _Asr, '[{"text": "two rooms", "p": 0.9}, ...]').nbest
    check_size(len(listed), limits.HYPOTHESES, "hypotheses")
    return chain_of([item if isinstance(item, Hypothesis) else Hypothesis(item) for item in listed], [len(listed)])


def read_network(data: Any) -> Graph:
    """The graph of `[[[word, p], ...], ...]`."""
    return chain(shaped({"network": data}, _Asr, '[[["two", 0.9], ["", 0.1]], ...], a list for each bin').network)


def read_lattice(data: Any) -> Graph:
    """The graph of `[[from, to, word, p], ...]`."""
    arcs = shaped({"lattice": data}, _Asr, '[[0, 1, "two", 0.9], ...], each arc from, to, word, p').lattice
    check_size(len(arcs), limits.ARCS, "arcs")
    if _are_posteriors(arcs):
        return connect(transitions(arcs))
    return connect([(arc.source, arc.target, arc.word, 0.0 if arc.p is None else log(arc.p)) for arc in arcs])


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
