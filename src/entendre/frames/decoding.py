"""The best sequences of classes for a turn, in each of the three networks (section 4.1).

The search keeps to sequences that can make a tree. A stretch takes only classes seen with its concept, and
with the reading's intent if it has one. Neighbours that no intent has in common are a last resort.
"""

import math
from typing import Any, NamedTuple

import numpy as np

from entendre.frames.trellis import COMPACT, FACTORED, TWO_LEVEL, keep_best, trellis
from entendre.frames.variables import NULL, Habits, Observed
from entendre.maths.arrays import Doubles, Ints, Table
from entendre.maths.compiled import kernel, leaf, unchecked
from entendre.maths.decoder import best_paths, posteriors
from entendre.maths.scratch import Scratch, clear, close, copy_rows, open_scratch, take, take_zeros

ANY_INTENT = -1


class Beam(NamedTuple):
    """How much of a search survives each stretch."""

    margin: float = 16.0  # below the best, in nats
    width: int = 48
    frames: int = 4  # classes of frames that the factored network crosses with classes of elements


@unchecked
@kernel
def decode(
    held: Any, observed: Observed, intent: int, n: int, faint: float, beam: Beam
) -> tuple[list[float], list[int]]:
    """The probabilities of some sequences, among which are the `n` best; and their pairs, laid end to end.

    `held` holds the Tables. A sequence less likely than `faint` times the best of its search is left out.
    """
    tables, stretches = held.value, len(observed.concepts)
    pairs, kind, scratch, brief = tables.habits.pairs, tables.kind, open_scratch(), open_scratch()
    first, allowed = _candidates(tables.habits, observed.concepts, intent, scratch)
    first_frame, frames = _frames_of(pairs, first, allowed, scratch)
    edges = trellis(tables, observed, first_frame, frames, False, beam.margin, beam.width, scratch)
    outer, sequences = _best(edges, stretches, n if kind != FACTORED else 1, faint, scratch)

    shares = [0.0 for _ in range(0)]
    found: list[Any] = [0 for _ in range(0)]
    weights = take(scratch, len(frames), np.float64)  # of each stretch's frames; -inf leaves one out
    for path in range(len(outer)):
        share = outer[path] if kind == TWO_LEVEL else 1.0
        better = 0
        for other in shares:
            better += other >= outer[path]
        if better >= n:
            break
        inner_shares, chosen = outer[path : path + 1], sequences[path : path + 1]
        if kind != COMPACT:
            if kind == FACTORED:  # The frames' own search only says which enter the beam, and adds nothing to a score.
                _weigh_frames(edges, first_frame, frames, len(tables.habits.intents), beam.frames, weights, scratch)
            for stretch in range(stretches if kind == TWO_LEVEL else 0):
                for index in range(first_frame[stretch], first_frame[stretch + 1]):
                    weights[index] = 0.0 if frames[index] == sequences[path, stretch] else -np.inf
            clear(brief)
            first_kept, kept = _with_frames(pairs, first, allowed, weights, brief)
            both = trellis(tables, observed, first_kept, kept, True, beam.margin, beam.width, brief)
            inner_shares, chosen = _best(both, stretches, n, faint, brief)
        for row in range(len(inner_shares)):
            shares.append(share * inner_shares[row])
            for stretch in range(stretches):
                found.append(np.int64(chosen[row, stretch]))
    close(scratch)
    close(brief)
    return shares, found


@leaf
def _candidates(habits: Habits, concepts: Ints, intent: int, scratch: Scratch) -> tuple[Ints, Ints]:
    """Offsets, and each stretch's pairs: those whose elements were seen with its concept, and frames with the intent.

    A concept that this leaves no pair is read as `null`, and failing that as anything.
    """
    pairs, first_seen, seen = habits.pairs, habits.first_seen, habits.seen
    possible, count = take(scratch, len(pairs), np.int32), 0
    for pair in range(len(pairs)):
        if intent == ANY_INTENT or habits.intents[pairs[pair, 0], intent >> 6] >> (intent & 63) & 1:
            possible[count] = pair
            count += 1
    first, found = take_zeros(scratch, len(concepts) + 1, np.int32), take(scratch, 2 * len(pairs), np.int32)
    marks = take_zeros(scratch, habits.seconds, np.int32)
    for stretch in range(len(concepts)):
        filled = first[stretch]
        if filled + len(pairs) > len(found):
            found, full = take(scratch, 2 * len(found), np.int32), found
            copy_rows(found, full, filled)
        for attempt in range(3):
            concept = NULL if attempt else concepts[stretch, 0]
            for index in range(first_seen[concept], first_seen[concept + 1]):
                marks[seen[index]] = 3 * stretch + attempt + 1
            for index in range(len(pairs) if attempt == 2 else count):
                found[filled] = index if attempt == 2 else possible[index]
                filled += attempt == 2 or marks[pairs[found[filled], 1]] == 3 * stretch + attempt + 1
            if filled > first[stretch]:
                break
        first[stretch + 1] = filled
    return first, found[: first[len(concepts)]]


@leaf
def _frames_of(pairs: Ints, first: Ints, allowed: Ints, scratch: Scratch) -> tuple[Ints, Ints]:
    """Each stretch's distinct classes of the first variable, by which pairs are sorted."""
    offsets, frames, count = take_zeros(scratch, len(first), np.int32), take(scratch, len(allowed), np.int32), 0
    for stretch in range(len(first) - 1):
        for index in range(first[stretch], first[stretch + 1]):
            if index == first[stretch] or pairs[allowed[index], 0] != frames[count - 1]:
                frames[count] = pairs[allowed[index], 0]
                count += 1
        offsets[stretch + 1] = count
    return offsets, frames[:count]


@leaf
def _with_frames(pairs: Ints, first: Ints, allowed: Ints, weights: Doubles, scratch: Scratch) -> tuple[Ints, Ints]:
    """The pairs whose frames, in the order of `_frames_of`, have a weight."""
    offsets, kept, count, frame = (
        take_zeros(scratch, len(first), np.int32),
        take(scratch, len(allowed), np.int32),
        0,
        -1,
    )
    for stretch in range(len(first) - 1):
        for index in range(first[stretch], first[stretch + 1]):
            frame += index == first[stretch] or pairs[allowed[index], 0] != pairs[allowed[index - 1], 0]
            if weights[frame] > -np.inf:
                kept[count] = allowed[index]
                count += 1
        offsets[stretch + 1] = count
    return offsets, kept[:count]


@leaf
def _weigh_frames(
    edges: Table, first: Ints, frames: Ints, classes: int, most: int, weights: Doubles, scratch: Scratch
) -> None:
    """Give the `most` likeliest frames of each stretch their probability, and the others -inf."""
    probability, mass, done = posteriors(edges, scratch)[1], take_zeros(scratch, classes, np.float64), 0
    for stretch in range(len(first) - 1):
        while edges[done].arc == stretch:
            mass[edges[done].label] += probability[done]
            done += 1
        for index in range(first[stretch], first[stretch + 1]):
            weights[index], mass[frames[index]] = mass[frames[index]] or -np.inf, 0.0
        keep_best(weights[first[stretch] : first[stretch + 1]], most, scratch)


@leaf
def _best(edges: Table, stretches: int, n: int, faint: float, scratch: Scratch) -> tuple[Doubles, Ints]:
    """The probabilities of a trellis's best paths, and a row of labels for each."""
    scores, _, steps = best_paths(edges, n, scratch)
    total, count = posteriors(edges, scratch)[0], 0
    shares, labels = take(scratch, len(scores), np.float64), take(scratch, (len(scores), stretches), np.int32)
    for path in range(len(scores)):
        shares[path] = math.exp(min(scores[path] - total, 0.0))
        count += shares[path] >= faint * shares[0]
        for stretch in range(stretches):
            labels[path, stretch] = edges[steps[path * stretches + stretch]].label
    return shares[:count], labels[:count]
