"""The one decoder: best paths and posteriors over a graph of arcs crossed with labels.

A path runs from node 0 to the last node and gives each of its arcs a label. Its score is

    sum of  move(previous label, label) + emit[arc, label]  over its arcs,  + final[last label].

`search` unrolls this into a trellis whose states are (node, label) pairs, optionally pruned by a beam.
`best_paths` and `posteriors` then work on the trellis alone. Scores are natural logarithms, and an
emission of -inf is a constraint: that arc cannot take that label.
"""

import math
from typing import NamedTuple

import numpy as np

from entendre.maths.arrays import (
    Doubles,
    Floats,
    Ints,
    Table,
    offsets_of,
)
from entendre.maths.compiled import kernel, leaf

NO_BEAM = math.inf
ANY_WIDTH = 1 << 30

# One step of the trellis. The last step of each path has arc, label and move -1, and the final score.
EDGE = np.dtype([("source", "i4"), ("target", "i4"), ("arc", "i4"), ("label", "i4"), ("move", "i4"), ("score", "f4")])


class Moves(NamedTuple):
    """Sparse label transitions, by the label left. The row after the last label's opens a path."""

    first: Ints  # (labels + 2,) where each row starts
    label: Ints  # the label entered
    score: Floats
    final: Floats  # (labels,) for ending a path; -inf forbids it


def moves_from(between: Table, opening: Table, final: Table) -> Moves:
    """Moves from dense scores `between[left, entered]`, in which -inf means no move."""
    scores = np.vstack([between, opening]).astype(np.float32)
    allowed = scores > -np.inf
    entered = np.nonzero(allowed)[1].astype(np.int32)
    return Moves(offsets_of(allowed.sum(axis=1)), entered, scores[allowed], final.astype(np.float32))


@kernel
def search(source: Ints, target: Ints, emit: Floats, moves: Moves, beam: float, width: int) -> Table:
    """The trellis, as EDGE rows in topological order; empty if no path survives.

    There is at least one arc. Arcs are sorted by `target`, and each has source < target. At each node,
    the labels within `beam` of the best survive, and no more than `width` of them.
    """
    first, entered, move_score, final = moves
    labels = len(final)
    last = target[len(target) - 1]
    node_first = np.empty(last + 2, np.int32)  # a node's states are consecutive
    scratch = np.empty(labels, np.float64)
    state_of = np.empty(labels, np.int32)
    states = np.empty((4 * last + labels + 1, 2), np.float64)  # best score, label
    edges = np.empty(8 * len(source) + labels, EDGE)
    states[0, 0], states[0, 1] = 0.0, labels
    node_first[0], node_first[1] = 0, 1
    count = high = 0
    for node in range(1, last + 1):
        low = high
        while high < len(target) and target[high] == node:
            high += 1
        for label in range(labels):
            scratch[label] = -np.inf
        tried = 0
        for arc in range(low, high):
            for state in range(node_first[source[arc]], node_first[source[arc] + 1]):
                left = int(states[state, 1])
                tried += first[left + 1] - first[left]
                for move in range(np.uint32(first[left]), np.uint32(first[left + 1])):
                    to = np.uint32(entered[move])
                    scratch[to] = max(scratch[to], states[state, 0] + move_score[move] + emit[arc, to])
        if node == last:
            for label in range(labels):
                scratch[label] += final[label]

        found = node_first[node]
        if found + labels > len(states):
            more_states = np.empty((2 * len(states), 2), np.float64)
            for state in range(found):
                more_states[state, 0], more_states[state, 1] = states[state, 0], states[state, 1]
            states = more_states
        if count + tried + labels > len(edges):
            more_edges = np.empty(2 * (count + tried + labels), EDGE)
            for index in range(count):
                more_edges[index] = edges[index]
            edges = more_edges
        node_first[node + 1] = _keep(scratch, beam, width, states, state_of, found)

        for arc in range(low, high):
            for state in range(node_first[source[arc]], node_first[source[arc] + 1]):
                left = int(states[state, 1])
                for move in range(np.uint32(first[left]), np.uint32(first[left + 1])):
                    to = np.uint32(entered[move])
                    if state_of[to] >= 0 and move_score[move] + emit[arc, to] > -np.inf:
                        edge = edges[count]
                        edge.source, edge.target, edge.arc, edge.label = state, state_of[to], arc, to
                        edge.move, edge.score = move, move_score[move] + emit[arc, to]
                        count += 1

    sink = node_first[last + 1]
    for state in range(node_first[last], sink):
        edge = edges[count]
        edge.source, edge.target, edge.arc, edge.label = state, sink, -1, -1
        edge.move, edge.score = -1, final[int(states[state, 1])]
        count += 1
    return edges[: count if sink > node_first[last] else 0]


@leaf
def _keep(scores: Doubles, beam: float, width: int, states: Doubles, state_of: Ints, found: int) -> int:
    """Append the surviving labels to `states`, and return the new number of states."""
    best = -np.inf
    for label in range(len(scores)):
        best = max(best, scores[label])
    kept = found
    worst = found
    for label in range(len(scores)):
        state_of[label] = -1
        score = scores[label]
        if score == -np.inf or score < best - beam:
            continue
        if kept - found < width:
            state = kept
            kept += 1
        elif score > states[worst, 0]:
            state = worst
            state_of[int(states[worst, 1])] = -1
        else:
            continue
        states[state, 0], states[state, 1], state_of[label] = score, label, state
        if kept - found == width:
            for other in range(found, kept):
                if states[other, 0] < states[worst, 0]:
                    worst = other
    return kept


@kernel
def best_paths(edges: Table, n: int) -> tuple[Doubles, Ints, Ints]:
    """The exact `n` best paths of a trellis, best first: their scores, offsets and steps.

    Path i is `steps[offsets[i]:offsets[i + 1]]`: one index into `edges` for each of its arcs, in order.
    """
    sink = edges[len(edges) - 1].target if len(edges) else 1
    score = np.empty((sink + 1, n), np.float64)
    back = np.empty((sink + 1, n, 3), np.int32)  # edge, rank at its source, steps so far
    held = np.zeros(sink + 1, np.int32)
    score[0, 0], back[0, 0, 2], held[0] = 0.0, 0, 1
    for index in range(len(edges)):
        left, state = edges[index].source, edges[index].target
        for rank in range(held[left]):
            total = score[left, rank] + edges[index].score
            if held[state] < n:
                held[state] += 1
            elif total <= score[state, n - 1]:
                break
            place = held[state] - 1
            while place > 0 and score[state, place - 1] < total:
                score[state, place] = score[state, place - 1]
                for column in range(3):
                    back[state, place, column] = back[state, place - 1, column]
                place -= 1
            score[state, place] = total
            back[state, place, 0], back[state, place, 1] = index, rank
            back[state, place, 2] = back[left, rank, 2] + 1

    offsets = np.zeros(held[sink] + 1, np.int32)
    for path in range(held[sink]):
        offsets[path + 1] = offsets[path] + back[sink, path, 2] - 1
    steps = np.empty(offsets[held[sink]], np.int32)
    for path in range(held[sink]):
        index, rank = back[sink, path, 0], back[sink, path, 1]
        for step in range(offsets[path + 1] - 1, offsets[path] - 1, -1):
            state = edges[index].source
            index, rank = back[state, rank, 0], back[state, rank, 1]
            steps[step] = index
    return score[sink, : held[sink]], offsets, steps


@kernel
def posteriors(edges: Table) -> tuple[float, Doubles, Doubles]:
    """The log of the summed weight of all paths, each edge's probability, and its share.

    An edge's share is its probability given its target state. So a run of consecutive edges has the
    probability of the last, times the shares of the others.
    """
    sink = edges[len(edges) - 1].target if len(edges) else 1
    forward = np.empty(sink + 1, np.float64)
    for state in range(sink + 1):
        forward[state] = -np.inf
    forward[0] = 0.0
    for index in range(len(edges)):
        edge = edges[index]
        old, new = forward[edge.target], forward[edge.source] + edge.score
        low, high = min(old, new), max(old, new)
        forward[edge.target] = high + math.log(1.0 + math.exp(low - high)) if low > high - 36.0 else high

    reached = np.zeros(sink + 1, np.float64)
    reached[sink] = 1.0
    probability = np.empty(len(edges), np.float64)
    share = np.empty(len(edges), np.float64)
    for index in range(len(edges) - 1, -1, -1):
        edge = edges[index]
        share[index] = math.exp(forward[edge.source] + edge.score - forward[edge.target])
        probability[index] = share[index] * reached[edge.target]
        reached[edge.source] += probability[index]
    return forward[sink], probability, share
