"""Probabilities from the tables of `ngrams`, for many labels at once.

Python calls `log_probabilities`, and a kernel `probabilities`. Both list the runs that their rows need, locate
them, and then combine them from the empty node upwards.
"""

import numpy as np

from entendre.maths.arrays import Floats, Ints, Keys, Table
from entendre.maths.compiled import kernel, leaf
from entendre.maths.lanes import prefetch
from entendre.maths.ngrams import CHILD, HALF, NODE, SALTS, NGrams
from entendre.maths.scratch import Scratch, take

_ONE = np.uint64(1)
_LEAST, _CERTAIN = np.float32(1e-37), np.float32(1)  # Estimates lie between these, and so must a forged file's.
# A context's run of λ, or its child's of f, that one row of queries needs at one node; `offset` is the row's label.
_RUN = np.dtype(
    [("key", "u8"), ("low", "u4"), ("high", "u4"), ("row", "i4"), ("offset", "i4")]
    + [(name, "i2") for name in ("node", "of_child", "labelled")],
    align=True,
)


def log_probabilities(model: NGrams, children: Table, parents: Table, width: int | None = None) -> Floats:
    """log P(child | parents) for each row; with `width`, for that many labels from the row's own."""
    queries = np.ascontiguousarray(np.column_stack([children, parents]), np.int32)
    scores: Floats = np.log(probabilities(model, queries, np.arange(width or 1, dtype=np.int32)))
    return scores[:, 0] if width is None else scores


@kernel
def probabilities(model: NGrams, queries: Ints, chosen: Ints, scratch: Scratch | None = None) -> Floats:
    """[i, j]: P(child | parents) for the row `queries[i]` of a child and its parents, `chosen[j]` added to the label.

    `chosen` ascends. What a row has in common with the one before is not looked up again, so keep like rows together.
    """
    found: Floats = take(scratch, (len(queries), len(chosen)), np.float32)
    runs = take(scratch, 2 * len(model.nodes) * len(queries), _RUN)
    runs = runs[: _plan(model, queries, runs, take(scratch, len(model.nodes), np.uint64))]
    _locate(model, runs)
    _combine(model, runs, chosen, take(scratch, (2 * len(model.nodes), len(chosen)), np.float32), found)
    return found


@leaf
def _plan(model: NGrams, queries: Ints, runs: Table, contexts: Keys) -> int:
    """List the runs that the queries need, and count them. `contexts` keeps each node's last."""
    count = 0
    for row in range(len(queries)):
        for node in range(len(model.nodes)):
            key, labelled, offset = np.uint64(node + 1) * SALTS[NODE], False, 0
            for column in range(queries.shape[1] - 1):
                if model.nodes[node] >> column & 1 and column == model.label:
                    labelled, offset = True, queries[row, 1 + column]
                elif model.nodes[node] >> column & 1:
                    key += np.uint64(queries[row, 1 + column] + 1) * SALTS[column]
            context = key + np.uint64(offset) * SALTS[max(model.label, 0)]
            same = row > 0 and context == contexts[node]
            contexts[node] = context
            for of_child in range(same + (same and queries[row, 0] == queries[row - 1, 0]), 2):
                run = runs[count]
                run.key = key + np.uint64(of_child * (queries[row, 0] + 1)) * SALTS[CHILD]
                run.row, run.node, run.of_child, run.labelled, run.offset = row, node, of_child, labelled, offset
                count += 1
    return count


@leaf
def _locate(model: NGrams, runs: Table) -> None:
    """Find the runs. Each step misses the cache, so all runs take it before the next, and their waits overlap."""
    _, _, _, _, buckets, keys, first, labels, weights = model
    for index in range(len(runs)):
        run = runs[index]
        bucket = (run.key >> HALF) * np.uint64(len(keys) + 1) >> HALF
        run.low, run.high = buckets[bucket], buckets[bucket + _ONE]
        prefetch(keys[:, None], run.low, 0)
        prefetch(first[:, None], run.low, 0)
    for index in range(len(runs)):
        run = runs[index]
        low, high, run.low, run.high = run.low, run.high, 0, 0
        for at in range(low, high):
            if keys[at] == run.key:
                run.low, run.high = first[at], first[at + 1]
                prefetch(labels[:, None], run.low, 0)
                prefetch(weights[:, None], run.low, 0)
                break


@leaf
def _combine(model: NGrams, runs: Table, chosen: Ints, work: Floats, found: Floats) -> None:
    """`work` has a row of P for each node, and then one of λ."""
    size, _, nodes, mixture, _, _, _, labels, weights = model
    count, width, done = len(nodes), len(chosen), 0
    for row in range(len(found) if width else 0):
        while done < len(runs) and runs[done].row == row:
            run = runs[done]
            done += 1
            node, low, high = np.uint64(run.node), np.uint64(run.low), np.uint64(run.high)
            scale = np.uint64(count) + node
            common = np.float32(1 - run.of_child) if run.labelled or low == high else weights[low]
            if run.of_child:
                uniform = np.float32(0 if node else 1 / size)
                for place in range(width):
                    work[node, place] = common + uniform * work[scale, place]
                for lower in range(node):
                    share = mixture[node, lower]
                    for place in range(width if share > 0 else 0):
                        work[node, place] += share * work[lower, place] * work[scale, place]
            else:
                for place in range(width):
                    work[scale, place] = common
            if run.labelled and low < high:
                target = node if run.of_child else scale
                _spread(labels, weights, low, high, chosen, run.offset, work, target, np.float32(run.of_child))
        for place in range(width):
            found[row, place] = min(max(work[count - 1, place], _LEAST), _CERTAIN)


@leaf
def _spread(
    labels: Ints,
    weights: Floats,
    low: np.uint64,
    high: np.uint64,
    chosen: Ints,
    offset: int,
    work: Floats,
    row: np.uint64,
    kept: np.float32,
) -> None:
    """Add a run's weights to `kept` times what `work[row]` holds, at the labels chosen. The shorter list leads."""
    if high - low < np.uint64(len(chosen)):
        for item in range(low, high):
            at = _seek(chosen, np.uint64(0), np.uint64(len(chosen)), labels[item] - offset)
            if chosen[at] == labels[item] - offset:
                work[row, at] = kept * work[row, at] + weights[item]
    else:
        for place in range(len(chosen)):
            at = _seek(labels, low, high, offset + chosen[place])
            if labels[at] == offset + chosen[place]:
                work[row, place] = kept * work[row, place] + weights[at]


@leaf
def _seek(items: Ints, low: np.uint64, high: np.uint64, wanted: int) -> np.uint64:
    """The index of the last item that is not above `wanted`, or else `low`. The search itself does not branch."""
    guess = low + np.uint32(wanted - items[low])  # right in a run without gaps
    if guess < high and items[guess] == wanted:
        return guess
    size = high - low
    while size > _ONE:
        half = size >> _ONE
        low += half * np.uint64(items[low + half] <= wanted)
        size -= half
    return low
