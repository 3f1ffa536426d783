"""Factored n-grams with generalised parallel backoff (Bilmes & Kirchhoff, 2003).

A child w is predicted from any parents h. A node of the backoff graph is a subset of the parents, and an
edge drops one. At each node, with C the count of its context and T the context's distinct children,

    P(w | h) = f(w, h) + λ(h) · mean of P(w | lower node) over the node's edges,

    Witten-Bell:          f = c / (C + T)       λ = T / (C + T)
    modified Kneser-Ney:  f = (c − D(c)) / C    λ = Σ D(c) / C

An unseen context has λ = 1, and below the empty node lies the uniform distribution. Under Kneser-Ney, a
lower node counts the distinct values of the dropped parent instead of occurrences.

Children and parents are integers. One parent, the `label`, is the one that a decoder searches over: counts
are stored in runs sorted by it, so that two look-ups a node score every label at once.

    model = estimate(words, np.column_stack([previous_words, concepts]), size=vocabulary)
    log_probabilities(model, words, parents)            # from Python: one score a row
    log_probabilities(model, words, parents, width=k)   # k scores a row: its label, the next, and so on
    probabilities(model, queries, chosen)               # from a kernel: a score for each chosen label
"""

from collections.abc import Sequence
from typing import Literal, NamedTuple

import numpy as np

from entendre.maths.arrays import (
    Doubles,
    Floats,
    Ints,
    Keys,
    Longs,
    Table,
    check_offsets,
    check_shape,
    offsets_of,
    require,
)
from entendre.maths.compiled import kernel, leaf
from entendre.maths.lanes import prefetch
from entendre.maths.scratch import Scratch, take

Smoothing = Literal["witten-bell", "kneser-ney"]

MOST_PARENTS = 8
# A run's key is a sum of (item + 1) · salt over its node, child and parents, modulo 2^64.
_SALTS = np.random.PCG64(0).random_raw(MOST_PARENTS + 2) | np.uint64(1)
_NODE, _CHILD = MOST_PARENTS, MOST_PARENTS + 1
_ONE, _HALF = np.uint64(1), np.uint64(32)
_LEAST = np.float32(1e-37)  # No estimate is this small. It keeps logarithms finite whatever a file holds.
# A context's run of λ, or its child's of f, that one row of queries needs at one node; `offset` is the row's label.
_RUN = np.dtype(
    [("key", "u8"), ("low", "u4"), ("high", "u4"), ("row", "i4"), ("offset", "i4")]
    + [(name, "i2") for name in ("node", "of_child", "labelled")],
    align=True,
)
_FALLBACK_DISCOUNTS = np.array([0.5, 1.0, 1.5])


class NGrams(NamedTuple):
    """An estimated distribution. Whatever stores one calls `check_ngrams` on loading it."""

    size: int  # children are 0 to size - 1
    label: int  # which parent is the label; -1 if there are no parents
    nodes: Ints  # each node's parents as a bit mask, the empty node first and the full one last
    mixture: Floats  # [node, lower node]: its share in the mean
    buckets: Ints  # where the keys of each equal slice of the key space start
    keys: Keys  # sorted: one for each context, and one for each (context, child), the label left out
    first: Ints  # where each key's run starts
    labels: Ints  # ascending within a run
    weights: Floats  # λ in a context's run, f in a child's


def estimate(
    children: Table,
    parents: Table,
    *,
    size: int,
    backoff: Sequence[Sequence[int]] | None = None,
    smoothing: Smoothing = "witten-bell",
    label: int | None = None,
) -> NGrams:
    """Estimate P(child | parents) from observations `children[i]` and `parents[i, :]`, which may be none.

    Each path of `backoff` lists the parents' columns in the order in which they are dropped; the default is
    one path, from left to right. A column that the paths leave out is ignored. `label` is a column, by
    default the last. Count an id for unknown children in `size`. A parent may take any value in a query.
    """
    columns = parents.shape[1]
    label = columns - 1 if label is None else label
    nodes, mixture = _graph(backoff or [range(columns)], columns)
    salted = _salt(parents, slice(columns))
    salted_children = _salt(children, _CHILD)
    events: dict[int, Table] = {}  # by node: one observation of each distinct n-gram
    runs = []
    for node in reversed(range(len(nodes))):
        kept = [column for column in range(columns) if nodes[node] >> column & 1]
        uppers = np.flatnonzero(mixture[:, node])
        continued = smoothing == "kneser-ney" and len(uppers) > 0
        rows = events[uppers[-1]] if continued else np.arange(len(children))
        contexts = salted[rows][:, kept].sum(axis=1, dtype=np.uint64) + _salt(np.array([node]), _NODE)
        _, seen, counts = np.unique(contexts + salted_children[rows], return_index=True, return_counts=True)
        events[node] = rows = rows[seen]
        contexts = contexts[seen]
        _, heads, context_of = np.unique(contexts, return_index=True, return_inverse=True)
        kept_mass, left_mass = _smooth(counts, context_of, smoothing)
        labels = np.zeros(len(rows), np.int32)
        if label in kept:
            labels, contexts = parents[rows, label].astype(np.int32), contexts - salted[rows, label]
        runs.append((contexts[heads], labels[heads], left_mass))
        runs.append((contexts + salted_children[rows], labels, kept_mass))

    keys, labels, weights = (np.concatenate(column) for column in zip(*runs, strict=True))
    order = np.lexsort((labels, keys))
    keys, sizes = np.unique(keys, return_counts=True)
    bucket_of = ((keys >> _HALF) * np.uint64(len(keys) + 1) >> _HALF).astype(np.int64)
    buckets = offsets_of(np.bincount(bucket_of, minlength=len(keys) + 1))
    weights = weights[order].astype(np.float32)
    return NGrams(size, label, nodes, mixture, buckets, keys, offsets_of(sizes), labels[order], weights)


def check_ngrams(model: NGrams, parents: int) -> None:
    """Refuse a stored model that would lead compiled code outside its arrays, given this many parents."""
    require(model.size > 0 and -1 <= model.label < parents and model.size < 1 << 31, "n-gram sizes")
    check_shape("n-gram nodes", model.nodes, None)
    require(0 < len(model.nodes) <= 1 << parents and (model.nodes >> parents == 0).all(), "n-gram nodes")
    check_shape("n-gram backoff", model.mixture, len(model.nodes), len(model.nodes))
    check_shape("n-gram keys", model.keys, None)
    check_shape("n-gram labels", model.labels, None)
    check_shape("n-gram weights", model.weights, len(model.labels))
    require(((model.weights >= 0) & (model.weights <= 1)).all(), "n-gram weights")
    require(((model.mixture >= 0) & (model.mixture <= 1)).all(), "n-gram backoff")
    check_offsets("n-gram buckets", model.buckets, len(model.keys) + 1, len(model.keys))
    check_offsets("n-gram runs", model.first, len(model.keys), len(model.labels))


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
            key, labelled, offset = np.uint64(node + 1) * _SALTS[_NODE], False, 0
            for column in range(queries.shape[1] - 1):
                if model.nodes[node] >> column & 1 and column == model.label:
                    labelled, offset = True, queries[row, 1 + column]
                elif model.nodes[node] >> column & 1:
                    key += np.uint64(queries[row, 1 + column] + 1) * _SALTS[column]
            context = key + np.uint64(offset) * _SALTS[max(model.label, 0)]
            same = row > 0 and context == contexts[node]
            contexts[node] = context
            for of_child in range(same + (same and queries[row, 0] == queries[row - 1, 0]), 2):
                run = runs[count]
                run.key = key + np.uint64(of_child * (queries[row, 0] + 1)) * _SALTS[_CHILD]
                run.row, run.node, run.of_child, run.labelled, run.offset = row, node, of_child, labelled, offset
                count += 1
    return count


@leaf
def _locate(model: NGrams, runs: Table) -> None:
    """Find the runs. Each step misses the cache, so all runs take it before the next, and their waits overlap."""
    _, _, _, _, buckets, keys, first, labels, weights = model
    for index in range(len(runs)):
        run = runs[index]
        bucket = (run.key >> _HALF) * np.uint64(len(keys) + 1) >> _HALF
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
            found[row, place] = max(work[count - 1, place], _LEAST)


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


def _salt(items: Table, position: int | slice) -> Keys:
    salted: Keys = (items.astype(np.int64) + 1).astype(np.uint64) * _SALTS[position]
    return salted


def _graph(paths: Sequence[Sequence[int]], columns: int) -> tuple[Ints, Floats]:
    used = [column for column in range(columns) if column in paths[0]]
    if columns > MOST_PARENTS or any(sorted(path) != used for path in paths):
        raise ValueError(f"every backoff path drops each of the same parents once, {MOST_PARENTS} at most")
    edges = set()
    for path in paths:
        mask = sum(1 << column for column in path)
        for column in path:
            edges.add((mask, mask ^ 1 << column))
            mask ^= 1 << column
    nodes = sorted({0} | {upper for upper, _ in edges})
    mixture = np.zeros((len(nodes), len(nodes)), np.float32)
    for upper, lower in edges:
        mixture[nodes.index(upper), nodes.index(lower)] = 1
    mixture[1:] /= mixture[1:].sum(axis=1, keepdims=True)
    return np.array(nodes, np.int32), mixture


def _smooth(counts: Longs, context_of: Longs, smoothing: Smoothing) -> tuple[Table, Table]:
    """f for each n-gram, and λ for each context."""
    totals = np.bincount(context_of, counts)
    if smoothing == "witten-bell":
        followers = np.bincount(context_of)
        return counts / (totals + followers)[context_of], followers / (totals + followers)
    discounts = _discounts(counts)[np.minimum(counts, 3) - 1]
    return (counts - discounts) / totals[context_of], np.bincount(context_of, discounts) / totals


def _discounts(counts: Longs) -> Doubles:
    """D1, D2 and D3+ (Chen & Goodman), or fixed ones where the corpus is too small to give them."""
    having = np.bincount(np.minimum(counts, 5), minlength=5)[1:5]
    if not having.all():
        return _FALLBACK_DISCOUNTS
    count = np.arange(1, 4)
    discounts: Doubles = count - (count + 1) * having[0] / (having[0] + 2 * having[1]) * having[1:] / having[:3]
    return discounts if (discounts > 0).all() else _FALLBACK_DISCOUNTS
