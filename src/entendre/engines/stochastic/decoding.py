"""Concept decoding (section 3): the best segmentations of a turn's tokens, and their probabilities.

    segmentation = argmax over C of  P(W | C) · P(C)

Several paths of the trellis can give one segmentation, through a class or through its words, and through
different nulls. The probability of a segmentation, or of one segment, is the sum over all of them.
"""

import numpy as np

from entendre.engines.stochastic.concepts import ConceptModel
from entendre.engines.stochastic.layout import FIRST, LAST, arcs, choose_concepts, emissions, moves, usable
from entendre.maths.arrays import Doubles, Ints, Table
from entendre.maths.compiled import leaf
from entendre.maths.decoder import best_paths, posteriors, search
from entendre.maths.scratch import Scratch, take

# A segment of path number `path`, and the probability that this concept has exactly these words.
FOUND = np.dtype([(name, "i4") for name in ("path", "concept", "low", "high", "start", "end")] + [("p", "f8")])


@leaf
def decode(
    model: ConceptModel,
    tokens: Table,
    first_word: int,
    question: int,
    topic: int,
    first_topic: int,
    shortlist: int,
    beam: float,
    width: int,
    n: int,
    floor: float,
    scratch: Scratch,
) -> tuple[float, Doubles, Table]:
    """log P(words | topic), the probability of each of the `n` best paths' segmentation, and FOUND rows.

    There is at least one token. Paths that differ only in their classes or nulls have the same segmentation.
    No path is given if the first figure is below `floor`, or is infinite: the turn then has too many arcs.
    `first_topic` is the row of topic 0 among the votes.
    """
    tried, named = choose_concepts(model, tokens, first_topic + topic, shortlist, scratch)
    tokens = usable(model.classes, tokens, first_word, tried[:named], scratch)
    source, target, token_of = arcs(tokens, scratch)
    if not len(source):
        return np.inf, take(scratch, 0, np.float64), take(scratch, 0, FOUND)
    emit = emissions(model, tokens, first_word, source, token_of, topic, tried, named, scratch)
    edges = search(source, target, emit, moves(model, question, topic, tried, named, scratch), beam, width, scratch)
    likelihood, probability, share = posteriors(edges, scratch)
    if likelihood < floor or n == 0:
        return likelihood, take(scratch, 0, np.float64), take(scratch, 0, FOUND)
    _, offsets, steps = best_paths(edges, n, scratch)

    wholes = take(scratch, len(offsets) - 1, np.float64)
    found = take(scratch, len(steps), FOUND)
    segments = take(scratch, tokens[len(tokens) - 1].high, FOUND)
    segment_at = take(scratch, len(segments), np.int32)
    mass = take(scratch, (edges[len(edges) - 1].target + 1 if len(edges) else 1, 2), np.float64)
    count = 0
    for path in range(len(wholes)):
        size = _segments(edges, steps[offsets[path] : offsets[path + 1]], tokens, token_of, len(tried), segments)
        for index in range(size):
            for word in range(segments[index].low, segments[index].high):
                segment_at[word] = index
        wholes[path] = _weigh(
            edges, probability, share, tokens, token_of, len(tried), named, segments, segment_at, mass
        )
        for index in range(size):
            if segments[index].concept < named:
                found[count] = segments[index]
                found[count].path, found[count].concept = path, tried[segments[index].concept]
                count += 1
    return likelihood, wholes, found[:count]


@leaf
def _segments(edges: Table, steps: Ints, tokens: Table, token_of: Ints, size: int, segments: Table) -> int:
    """Write a path's segments, nulls included, with their index among the concepts tried; count them."""
    count = 0
    for step in steps:
        token = tokens[token_of[edges[step].arc]]
        place = edges[step].label // size
        if place & FIRST:
            segment = segments[count]
            segment.concept, segment.low, segment.start = edges[step].label % size, token.low, token.start
            segment.p = 0.0
            count += 1
        segments[count - 1].high, segments[count - 1].end = token.high, token.end
    return count


@leaf
def _weigh(
    edges: Table,
    probability: Doubles,
    share: Doubles,
    tokens: Table,
    token_of: Ints,
    size: int,
    named: int,
    segments: Table,
    segment_at: Ints,
    mass: Doubles,
) -> float:
    """Set each segment's probability, and return that of them all, summed over classes and kinds of null.

    `mass[state]` is the chance, given the state, that the path agrees so far: wholly, and in this segment.
    """
    for state in range(len(mass)):
        mass[state, 0] = mass[state, 1] = 0.0
    mass[0, 0] = 1.0
    arc, owner, place, lowest, highest = -1, 0, 0, 0, 0
    for index in range(len(edges)):
        edge = edges[index]
        if edge.arc >= 0:
            if edge.arc != arc:  # An arc's edges stand together, and one range of their labels agrees.
                arc = edge.arc
                token = tokens[token_of[arc]]
                owner = segment_at[token.low]
                segment = segments[owner]
                place = FIRST * (token.low == segment.low) + LAST * (token.high == segment.high)
                lowest = place * size + min(segment.concept, named)
                highest = lowest if segment.concept < named else (place + 1) * size - 1
                if token.high > segment.high:
                    highest = -1
            if not lowest <= edge.label <= highest:
                continue
            so_far = 1.0 if place & FIRST else mass[edge.source, 1]
            mass[edge.target, 1] += share[index] * so_far
            if place & LAST:
                segments[owner].p += probability[index] * so_far
        mass[edge.target, 0] += share[index] * mass[edge.source, 0]
    return float(mass[len(mass) - 1, 0])
