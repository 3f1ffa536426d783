"""The one decoder: best paths and posteriors over a graph of arcs crossed with labels.

A path runs from node 0 to the last node and gives each of its arcs a label. Its score is

    sum of  move(previous label, label) + emit[arc, label]  over its arcs,  + final[last label].

`search` unrolls this into a trellis whose states are (node, label) pairs, optionally pruned by a beam.
`best_paths` and `posteriors` then work on the trellis alone. Scores are natural logarithms, and an
emission of -inf is a constraint: that arc cannot take that label. Results live in the scratch, if one is given.
"""

import math
from typing import NamedTuple

import numpy as np

from entendre.maths.arrays import Doubles, Floats, Ints, Table, offsets_of
from entendre.maths.compiled import kernel, leaf
from entendre.maths.scratch import Scratch, copy_rows, take, take_zeros

# One step of the trellis. The last step of each path has arc, label and move -1, and the final score.
EDGE = np.dtype([("source", "i4"), ("target", "i4"), ("arc", "i4"), ("label", "i4"), ("move", "i4"), ("score", "f4")])
_STATE = np.dtype([("score", "f8"), ("label", "i8")])  # the score of the best path into it
_WORST, _ROUNDING = 1e300, 1e-6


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
def search(
    source: Ints, target: Ints, emit: Floats, moves: Moves, beam: float, width: int, scratch: Scratch | None = None
) -> Table:
    """The trellis, as EDGE rows in topological order; empty if no path survives.

    There is at least one arc. Arcs are sorted by `target`, and each has source < target. At each node, the
    steps within `beam` of the best survive, into no more than `width` labels.
    """
    first, entered, move_score, final = moves
    labels, last = len(final), target[len(target) - 1]
    node_first = take(scratch, last + 2, np.int32)  # a node's states are consecutive
    state_of = take_zeros(scratch, labels, np.int32)  # at this node; 0 for a label not reached
    states = take(scratch, 4 * last + labels + 1, _STATE)
    edges: Table = take(scratch, 8 * len(source) + 2 * labels, EDGE)
    states[0].score, states[0].label = 0.0, labels
    node_first[0], node_first[1] = 0, 1
    count = arc = 0
    for node in range(1, last + 1):
        opened, reached, floor = count, int(node_first[node]), -_WORST
        if reached + labels > len(states):
            states, old_states = take(scratch, 2 * len(states), _STATE), states
            copy_rows(states, old_states, reached)
        while arc < len(target) and target[arc] == node:
            for state in range(node_first[source[arc]], node_first[source[arc] + 1]):
                before, low, high = states[state].score, first[states[state].label], first[states[state].label + 1]
                if count + high - low + labels > len(edges):
                    edges, old_edges = take(scratch, 2 * (count + high - low + labels), EDGE), edges
                    copy_rows(edges, old_edges, count)
                for move in range(np.uint32(low), np.uint32(high)):
                    to = np.uint32(entered[move])
                    step = move_score[move] + emit[arc, to]
                    total = before + step + (final[to] if node == last else 0.0)
                    if total >= floor:
                        floor = max(floor, total - beam)
                        if not state_of[to]:
                            state_of[to], states[reached].label, states[reached].score = reached, to, total
                            reached += 1
                        states[state_of[to]].score = max(states[state_of[to]].score, total)
                        edge = edges[count]
                        edge.source, edge.arc, edge.label, edge.move, edge.score = state, arc, to, move, step
                        count += 1
            arc += 1
        kept = node_first[node + 1] = _keep(states, state_of, node_first[node], reached, floor, width)
        tried, count = count, opened
        for index in range(opened, tried):
            edge = edges[index]
            edge.target, ending = state_of[edge.label], final[edge.label] if node == last else 0.0
            if edge.target and states[edge.source].score + edge.score + ending > floor - _ROUNDING:
                edges[count] = edge
                count += 1
        for state in range(node_first[node], kept):
            state_of[states[state].label] = 0

    sink = node_first[last + 1]
    for state in range(node_first[last], sink):
        edge = edges[count]
        edge.source, edge.target, edge.arc, edge.label = state, sink, -1, -1
        edge.move, edge.score = -1, final[states[state].label]
        count += 1
    return edges[: count if sink > node_first[last] else 0]


@leaf
def _keep(states: Table, state_of: Ints, low: int, high: int, floor: float, width: int) -> int:
    """Close up the best `width` states from `low` to `high` that reach `floor`, and return where they end."""
    kept = worst = low
    for state in range(low, high):
        score, label = states[state].score, states[state].label
        state_of[label] = 0
        if score < floor:
            continue
        if kept - low < width:
            place = kept
            kept += 1
        elif score > states[worst].score:
            place = worst
            state_of[states[worst].label] = 0
        else:
            continue
        states[place].score, states[place].label, state_of[label] = score, label, place
        for other in range(low, kept if kept - low == width else low):
            if states[other].score < states[worst].score:
                worst = other
    return kept


@kernel
def best_paths(edges: Table, n: int, scratch: Scratch | None = None) -> tuple[Doubles, Ints, Ints]:
    """The exact `n` best paths of a trellis, best first: their scores, offsets and steps.

    Path i is `steps[offsets[i]:offsets[i + 1]]`: one index into `edges` for each of its arcs, in order.
    """
    sink = edges[len(edges) - 1].target if len(edges) else 1
    score = take(scratch, (sink + 1, n), np.float64)
    back = take(scratch, (sink + 1, n, 3), np.int32)  # edge, rank at its source, steps so far
    held = take_zeros(scratch, sink + 1, np.int32)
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

    offsets = take_zeros(scratch, held[sink] + 1, np.int32)
    for path in range(held[sink]):
        offsets[path + 1] = offsets[path] + back[sink, path, 2] - 1
    steps = take(scratch, offsets[held[sink]], np.int32)
    for path in range(held[sink]):
        index, rank = back[sink, path, 0], back[sink, path, 1]
        for step in range(offsets[path + 1] - 1, offsets[path] - 1, -1):
            state = edges[index].source
            index, rank = back[state, rank, 0], back[state, rank, 1]
            steps[step] = index
    return score[sink, : held[sink]], offsets, steps


@kernel
def posteriors(edges: Table, scratch: Scratch | None = None) -> tuple[float, Doubles, Doubles]:
    """The log of the summed weight of all paths, each edge's probability, and its share.

    An edge's share is its probability given its target state. So a run of consecutive edges has the
    probability of the last, times the shares of the others.
    """
    sink = edges[len(edges) - 1].target if len(edges) else 1
    forward = take(scratch, sink + 1, np.float64)
    for state in range(sink + 1):
        forward[state] = -np.inf
    forward[0] = 0.0
    for index in range(len(edges)):
        edge = edges[index]
        old, new = forward[edge.target], forward[edge.source] + edge.score
        low, high = min(old, new), max(old, new)
        forward[edge.target] = high + math.log(1.0 + math.exp(low - high)) if low > high - 36.0 else high

    reached = take_zeros(scratch, sink + 1, np.float64)
    reached[sink] = 1.0
    probability = take(scratch, len(edges), np.float64)
    share = take(scratch, len(edges), np.float64)
    for index in range(len(edges) - 1, -1, -1):
        edge = edges[index]
        share[index] = math.exp(forward[edge.source] + edge.score - forward[edge.target])
        probability[index] = share[index] * reached[edge.target]
        reached[edge.source] += probability[index]
    return forward[sink], probability, share
