"""Sums over all the paths of a word graph, at a cost that grows with its arcs.

Both sums sweep the nodes in order. Each node holds the few heaviest of its keyed weights, equal keys added.

`_spellings` keys a weight by the words so far. Prefixes at one node share every continuation, so the
heaviest are the ones to keep. The result is a tree in which each string of words is one path, weighing

    W(string) = sum of the weights of the graph's paths that spell it.

`_expected_counts` keys a weight by the last word so far, which an empty arc hands on unchanged:

    count(u, v) = sum over arcs that begin with v of  P(arc) P(last word is u | the arc's source).

Both are exact until a node has more keys than it can hold.
"""

import math

import numpy as np

from entendre.limits import WORDS
from entendre.maths.arrays import Doubles, Floats, Ints, Keys, Table
from entendre.maths.compiled import inner, kernel, leaf, unchecked
from entendre.maths.decoder import EDGE, best_paths, posteriors
from entendre.maths.scratch import Scratch, address_of, array_at, close, open_scratch, take, take_zeros
from entendre.words.graphs import NEVER
from entendre.words.tokeniser import extend_key, scan

_RAREST = 1e-6  # A smaller expected count is left out.
_LEAST_LOG = -60.0  # The best path of a long, flat network still has a probability above 0.
_LAST_WORDS = 32  # held at each node
_SLOTS = 32  # of a hash table, for each entry of a node

# `step` is where a prefix last gained words, as a place among all the entries; `before` is the step before.
_ENTRY = np.dtype([("key", "u8"), ("weight", "f8"), ("step", "i4"), ("before", "i4"), ("arc", "i8")])


@unchecked
@kernel
def weigh(
    codes: bytes, described: Ints, numbers: bytes, size: int, scale: float, n: int, width: int
) -> tuple[int, list[tuple[float, int, int]], list[int], Keys, Floats]:
    """The `n` likeliest strings and the expected counts of a graph of `size` arcs, whose `codes` stand end to end.

    Returns the most words in a string; each string's probability and bounds in a list of arcs; that list; and keys
    with counts. If a string has too many words, only the best is traced.
    """
    scratch = open_scratch()
    lengths, edges = _unpack(array_at(address_of(numbers), len(numbers) // 8, np.float64), size, scale, scratch)
    first, words, _ = scan(array_at(address_of(codes), len(codes) // 4, np.int32), lengths, described, scratch)
    keys = take(scratch, len(words), np.uint64)
    for word in range(len(words)):
        keys[word] = words[word].key
    total, probability, share = posteriors(edges, scratch)
    found, counts = _expected_counts(edges, first, keys, probability, share, scratch)
    tree, deepest = _spellings(edges, first, keys, width, scratch)
    scores, offsets, steps = best_paths(tree, n if deepest <= WORDS else 1, scratch)
    total = min(total, scores[0] - _LEAST_LOG)
    strings = [(0.0, 0, 0)] * len(scores)
    for rank in range(len(scores)):
        strings[rank] = min(1.0, math.exp(scores[rank] - total)), offsets[rank], offsets[rank + 1]
    arcs = [0] * len(steps)
    for step in range(len(steps)):
        arcs[step] = tree[steps[step]].arc
    close(scratch)
    return deepest, strings, arcs, found, counts


@leaf
def _unpack(numbers: Doubles, size: int, scale: float, scratch: Scratch) -> tuple[Ints, Table]:
    """The arcs' lengths and edges. `numbers` are those lengths, then the fields of a `Graph` after its words."""
    lengths, edges = take(scratch, size, np.int32), take(scratch, size, EDGE)
    logarithmic, chained = numbers[2 * size], numbers[2 * size + 1]
    low = node = 0
    for at in range(2 * size + 2 if chained else 3 * size + 2, len(numbers)):
        high = low + int(numbers[at])
        best = -np.inf
        for arc in range(low, high):
            best = max(best, numbers[size + arc])
        for arc in range(low, high):
            edge, score = edges[arc], numbers[size + arc]
            if chained:  # A recogniser's own scores are too large for single precision.
                score = max(NEVER, score - best if logarithmic else math.log(score / best))
            edge.source = node if chained else numbers[2 * size + 2 + arc]
            lengths[arc], edge.target, edge.score = numbers[arc], node + 1, scale * score
        node += high > low
        low = high
    return lengths, edges


@leaf
def _offer(entries: Table, low: int, known: int, high: int, limit: int, key: np.uint64, weight: float) -> int:
    """Add a weight to entries[low:high], which may grow to `limit`. None from `known` on has its key.

    Returns its place if it opened the entry or outweighs what was there, and otherwise -1.
    """
    for place in range(np.uint32(low), np.uint32(known)):
        if entries[place].key == key:
            held = entries[place].weight
            entries[place].weight = held + weight
            return np.int64(place) if weight > held else -1  # type: ignore[return-value]
    lightest = high
    if high == limit:
        least = np.inf
        for place in range(np.uint32(low), np.uint32(high)):
            if entries[place].weight <= least:
                lightest, least = np.int64(place), entries[place].weight  # type: ignore[assignment]
        if weight <= least:
            return -1
    entries[lightest].key, entries[lightest].weight = key, weight
    return lightest


@leaf
def _spellings(edges: Table, first: Ints, keys: Keys, width: int, scratch: Scratch) -> tuple[Table, int]:
    """A trellis with one path for each of at most `width` strings, and the most words on such a path.

    The words of edge i have `keys[first[i]:first[i + 1]]`.
    """
    last = edges[len(edges) - 1].target
    entries = take(scratch, last * width + 1, _ENTRY)
    node_first = take(scratch, last + 2, np.int32)
    unit = take(scratch, last + 1, np.float64)  # the log of each node's unit of weight, against underflow
    entries[0].key, entries[0].weight, entries[0].step, entries[0].arc = 0, 1.0, 0, -1
    node_first[0], node_first[1], unit[0] = 0, 1, 0.0
    # Most offers are new, and too light. `last_entered` and `refused` tell so without a search of the node's entries.
    last_entered = take_zeros(scratch, _SLOTS * width, np.int32)  # the node, by a hash of the key
    stop = 0
    for node in range(1, last + 1):
        start, base, refused = stop, -np.inf, -1.0
        while stop < len(edges) and edges[stop].target == node:
            base = max(base, unit[edges[stop].source] + edges[stop].score)
            stop += 1
        low = high = node_first[node]
        for arc in range(start, stop):
            source = edges[arc].source
            factor = math.exp(unit[source] + edges[arc].score - base)
            for prefix in range(node_first[source], node_first[source + 1]):
                key = entries[prefix].key
                for word in range(first[arc], first[arc + 1]):
                    key = extend_key(key, keys[word])
                weight = entries[prefix].weight * factor
                slot = (key >> np.uint64(32)) * np.uint64(len(last_entered)) >> np.uint64(32)
                is_new = last_entered[slot] != node
                if is_new and weight <= refused:
                    continue
                place = _offer(entries, low, low if is_new else high, high, low + width, key, weight)
                if place < 0 and is_new:
                    refused = weight
                elif place >= 0:
                    last_entered[slot] = node
                    entry = entries[place]
                    entry.before, entry.arc = entries[prefix].step, arc
                    entry.step = place if first[arc] < first[arc + 1] else entry.before
                    high = max(high, place + 1)
        total = 0.0
        for place in range(low, high):
            total += entries[place].weight
        for place in range(low, high):
            entries[place].weight /= total
        node_first[node + 1], unit[node] = high, base + math.log(total)
    return _tree(entries, first, node_first[last], node_first[last + 1], unit[last], scratch)


@leaf
def _tree(entries: Table, first: Ints, low: int, high: int, unit: float, scratch: Scratch) -> tuple[Table, int]:
    """The steps that lead to entries[low:high], then an edge to the sink with each one's log weight."""
    state = take_zeros(scratch, high, np.int32)
    size = high - low
    for place in range(low, high):
        step = entries[place].step
        while step and not state[step]:
            state[step] = 1
            size += 1
            step = entries[step].before
    tree = take(scratch, size, EDGE)
    depth = take_zeros(scratch, size + 1, np.int32)
    count = deepest = 0
    for step in range(1, high):
        if state[step]:
            edge = tree[count]
            state[step] = count = count + 1
            edge.source, edge.target = state[entries[step].before], count
            edge.arc, edge.score = entries[step].arc, 0.0
            depth[count] = depth[edge.source] + first[edge.arc + 1] - first[edge.arc]
            deepest = max(deepest, depth[count])
    for place in range(low, high):
        edge = tree[count + place - low]
        edge.source, edge.target = state[entries[place].step], count + 1
        edge.arc, edge.score = -1, unit + math.log(entries[place].weight)
    return tree, deepest


@inner
def _expected_counts(
    edges: Table, first: Ints, keys: Keys, probability: Doubles, share: Doubles, scratch: Scratch
) -> tuple[Keys, Floats]:
    """Each word and pair once, with its expected count, given the edges' posteriors and shares."""
    last = edges[len(edges) - 1].target
    entries = take(scratch, last * _LAST_WORDS + 1, _ENTRY)
    node_first = take_zeros(scratch, last + 2, np.int64)
    entries[0].key, entries[0].weight = 0, 1.0
    node_first[1] = 1
    most = 2 * len(keys) + _LAST_WORDS
    for arc in range(len(edges)):
        source, node = edges[arc].source, edges[arc].target
        low = node_first[node]
        high = max(low, node_first[node + 1])
        spoken = first[arc] < first[arc + 1]
        for before in range(node_first[source], node_first[source] + 1 if spoken else node_first[source + 1]):
            key = keys[first[arc + 1] - 1] if spoken else entries[before].key
            weight = share[arc] if spoken else share[arc] * entries[before].weight
            high = max(high, _offer(entries, low, high, high, low + _LAST_WORDS, key, weight) + 1)
        node_first[node + 1] = high
        most += node_first[source + 1] - node_first[source]

    size = 16
    while size < 2 * most:
        size *= 2
    slots = take_zeros(scratch, size, np.int32)
    found, counts = take(None, most, np.uint64), take(None, most, np.float32)
    held = 0
    for arc in range(len(edges)):
        source, weight = edges[arc].source, probability[arc]
        for word in range(first[arc], first[arc + 1]):
            held = _count(slots, found, counts, held, keys[word], weight)
            if word > first[arc]:
                held = _count(slots, found, counts, held, extend_key(keys[word - 1], keys[word]), weight)
                continue
            for before in range(node_first[source], node_first[source + 1]):
                pair = extend_key(entries[before].key, keys[word])
                held = _count(slots, found, counts, held, pair, weight * entries[before].weight)
    for before in range(node_first[last], node_first[last + 1]):
        pair = extend_key(entries[before].key, np.uint64(0))
        held = _count(slots, found, counts, held, pair, entries[before].weight)
    return found[:held], counts[:held]


@leaf
def _count(slots: Ints, found: Keys, counts: Floats, held: int, key: np.uint64, weight: float) -> int:
    """Add to a key's count in a hash table of `held` keys, and return how many it then holds."""
    if weight < _RAREST:
        return held
    slot = np.int64(key) & (len(slots) - 1)
    while slots[slot]:
        if found[slots[slot] - 1] == key:
            counts[slots[slot] - 1] += weight
            return held
        slot = (slot + 1) & (len(slots) - 1)
    slots[slot], found[held], counts[held] = held + 1, key, weight
    return held + 1
