"""Factored n-grams with generalised parallel backoff (Bilmes & Kirchhoff, 2003).

A child w is predicted from any parents h. A node of the backoff graph is a subset of the parents, and an
edge drops one. At each node, with C the count of its context and T the context's distinct children,

    P(w | h) = f(w, h) + λ(h) · mean of P(w | lower node) over the node's edges,

    Witten-Bell:          f = c / (C + T)       λ = T / (C + T)
    modified Kneser-Ney:  f = (c − D(c)) / C    λ = Σ D(c) / C

An unseen context has λ = 1, and below the empty node lies the uniform distribution. Under Kneser-Ney, a
lower node counts the distinct values of the dropped parent instead of occurrences.

Children and parents are integers. One parent, the `label`, is the one that a decoder searches over: counts
are stored in runs sorted by it, so that two look-ups a node score every label at once (see `backoff`).

    model = estimate(words, np.column_stack([previous_words, concepts]), size=vocabulary)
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

Smoothing = Literal["witten-bell", "kneser-ney"]

MOST_PARENTS = 8
# A run's key is a sum of (item + 1) · salt over its node, child and parents, modulo 2^64.
SALTS = np.random.PCG64(0).random_raw(MOST_PARENTS + 2) | np.uint64(1)
NODE, CHILD = MOST_PARENTS, MOST_PARENTS + 1
HALF = np.uint64(32)  # A key's upper half chooses its bucket.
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
    salted_children = _salt(children, CHILD)
    events: dict[int, Table] = {}  # by node: one observation of each distinct n-gram
    runs = []
    for node in reversed(range(len(nodes))):
        kept = [column for column in range(columns) if nodes[node] >> column & 1]
        uppers = np.flatnonzero(mixture[:, node])
        continued = smoothing == "kneser-ney" and len(uppers) > 0
        rows = events[uppers[-1]] if continued else np.arange(len(children))
        contexts = salted[rows][:, kept].sum(axis=1, dtype=np.uint64) + _salt(np.array([node]), NODE)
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
    bucket_of = ((keys >> HALF) * np.uint64(len(keys) + 1) >> HALF).astype(np.int64)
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


def _salt(items: Table, position: int | slice) -> Keys:
    salted: Keys = (items.astype(np.int64) + 1).astype(np.uint64) * SALTS[position]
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
