"""A network's tables, laid out for the one decoder: an arc for each stretch, and a label for each class tried.

A class is a value of the first hidden variable or, in a `paired` search, a pair of values of both. Only the
moves between candidates of neighbouring stretches are scored, so the work does not grow with the square of
the network's classes.
"""

import math
from typing import NamedTuple

import numpy as np

from entendre.frames.variables import EDGE, Habits, Observed
from entendre.maths.arrays import Doubles, Floats, Ints, Table
from entendre.maths.backoff import probabilities
from entendre.maths.compiled import leaf
from entendre.maths.decoder import Moves, search
from entendre.maths.ngrams import NGrams
from entendre.maths.scratch import Scratch, close, open_scratch, take, take_zeros

COMPACT, FACTORED, TWO_LEVEL = range(3)
_LAST_RESORT = -100.0  # in nats, for neighbours that no intent has in common
_TRIED_A_SURVIVOR = 4  # a stretch tries this many times the beam's width of classes, those that best explain it


class Tables(NamedTuple):
    """A network. The compact one has no pairs to score, and never reads the last three."""

    kind: int
    habits: Habits
    chain: NGrams
    concepts: NGrams  # given the first variable alone
    words: NGrams
    elements: NGrams
    paired_concepts: NGrams
    paired_words: NGrams


@leaf
def trellis(
    tables: Tables,
    observed: Observed,
    first: Ints,
    classes: Ints,
    paired: bool,
    margin: float,
    width: int,
    scratch: Scratch,
) -> Table:
    """The search in which stretch i has the ascending candidates `classes[first[i]:first[i + 1]]`.

    Its edges have classes for labels.
    """
    stretches, pairs = len(first) - 1, tables.habits.pairs
    scores = take_zeros(scratch, len(classes), np.float64)
    label_of = take_zeros(scratch, len(pairs) if paired else len(tables.habits.intents), np.int32)
    for stretch in range(stretches):
        own, found = classes[first[stretch] : first[stretch + 1]], scores[first[stretch] : first[stretch + 1]]
        _emit(tables, observed, stretch, own, paired, found, scratch)
        keep_best(found, _TRIED_A_SURVIVOR * width, scratch)
        for index in range(len(own)):
            label_of[own[index]] |= found[index] > -np.inf

    class_of, count = take(scratch, len(label_of), np.int32), 0
    for one in range(len(label_of)):
        if label_of[one]:
            class_of[count], label_of[one] = one, count
            count += 1
    emit, nodes = take(scratch, (stretches, count), np.float32), take_zeros(scratch, stretches + 1, np.int32)
    labels, first_label = take(scratch, len(classes), np.int32), take_zeros(scratch, stretches + 1, np.int32)
    filled = 0
    for stretch in range(stretches):
        for label in range(count):
            emit[stretch, label] = -np.inf
        for index in range(first[stretch], first[stretch + 1]):
            if scores[index] > -np.inf:
                labels[filled] = label_of[classes[index]]
                emit[stretch, labels[filled]] = scores[index]
                filled += 1
        nodes[stretch + 1], first_label[stretch + 1] = stretch + 1, filled

    moves = _moves(tables, emit, first_label, labels, class_of[:count], paired, scratch)
    edges: Table = search(nodes[:-1], nodes[1:], emit, moves, margin, width, scratch)
    for index in range(len(edges)):
        if edges[index].arc >= 0:
            edges[index].label = class_of[edges[index].label]
    return edges


@leaf
def keep_best(scores: Doubles, most: int, scratch: Scratch) -> None:
    """Set all but the `most` highest scores to -inf."""
    if len(scores) <= most:
        return
    best = take(scratch, most + 1, np.int32)
    for index in range(len(scores)):
        place = min(index, most)
        while place and scores[best[place - 1]] < scores[index]:
            best[place] = best[place - 1]
            place -= 1
        best[place] = index
        if index >= most:
            scores[best[most]] = -np.inf


@leaf
def _emit(
    tables: Tables, observed: Observed, stretch: int, classes: Ints, paired: bool, scores: Doubles, scratch: Scratch
) -> None:
    hidden = take(scratch, (len(classes), 1 + paired), np.int32)
    for index in range(len(classes)):
        hidden[index, 0] = classes[index]
        for column in range(2 * paired):  # The factored network's tables name the elements before the frames.
            hidden[index, column] = tables.habits.pairs[classes[index], column ^ (tables.kind == FACTORED)]
    words = observed.words[observed.first[stretch] : observed.first[stretch + 1]]
    concept = observed.concepts[stretch : stretch + 1]
    _add_scores(tables.paired_concepts if paired else tables.concepts, concept, hidden, paired, scores)
    _add_scores(tables.paired_words if paired else tables.words, words, hidden, paired, scores)


@leaf
def _moves(
    tables: Tables, emit: Floats, first: Ints, labels: Ints, class_of: Ints, paired: bool, scratch: Scratch
) -> Moves:
    """Stretch i has the labels `labels[first[i]:first[i + 1]]`. The label after the last stands for the turn's edge."""
    count, stretches, pairs = len(class_of), len(emit), tables.habits.pairs
    values = take(scratch, (count + 1, 2), np.int32)
    for label in range(count):
        for column in range(2):
            values[label, column] = pairs[class_of[label], column] if paired else class_of[label]
    values[count, 0] = values[count, 1] = EDGE
    most = 2 * count
    for stretch in range(1, stretches):
        most += (first[stretch] - first[stretch - 1]) * (first[stretch + 1] - first[stretch])
    most = min(most, (count + 1) * (count + 1))

    # The tables score one class after many, so moves are listed by the label entered.
    lefts, scores = take(scratch, most, np.int32), take_zeros(scratch, most, np.float64)
    ends, marks = take_zeros(scratch, count + 2, np.int32), take_zeros(scratch, count + 1, np.int32)
    for entered in range(count + 1):
        for stretch in range(stretches) if entered < count else range(stretches, stretches + 1):
            if entered < count and emit[stretch, entered] == -np.inf:
                continue
            if stretch == 0:
                marks[count] = entered + 1
            for index in range(first[max(stretch - 1, 0)], first[stretch]):
                marks[labels[index]] = entered + 1
        low = high = ends[entered]
        for place in range(count + 1):
            left = place - 1 if place else count  # The edge's value is the lowest.
            if marks[left] == entered + 1:
                lefts[high] = left
                high += 1
        ends[entered + 1] = high
        _score_moves(tables, values, lefts[low:high], entered, paired, scores[low:high], scratch)
    return _turned(ends, lefts, scores, scratch)


@leaf
def _turned(ends: Ints, lefts: Ints, scores: Doubles, scratch: Scratch) -> Moves:
    """Moves by the label left, from those by the label entered. The last of these is the turn's edge."""
    count = len(ends) - 2
    rows, final = take_zeros(scratch, count + 3, np.int32), take(scratch, count, np.float32)
    for move in range(ends[count]):
        rows[lefts[move] + 2] += 1
    for left in range(count + 1):
        rows[left + 2] += rows[left + 1]
    targets, turned = take(scratch, ends[count], np.int32), take(scratch, ends[count], np.float32)
    for entered in range(count):
        final[entered] = -np.inf
        for move in range(ends[entered], ends[entered + 1]):
            place = rows[lefts[move] + 1]
            targets[place], turned[place], rows[lefts[move] + 1] = entered, scores[move], place + 1
    for move in range(ends[count], ends[count + 1]):
        final[lefts[move]] = scores[move]
    return Moves(rows[:-1], targets, turned, final)


@leaf
def _score_moves(
    tables: Tables, values: Ints, lefts: Ints, entered: int, paired: bool, scores: Doubles, scratch: Scratch
) -> None:
    edge = len(values) - 1
    child, before = take(scratch, (1, 1), np.int32), take(scratch, (len(lefts), 1), np.int32)
    child[0, 0] = tables.chain.size - 2 if entered == edge else values[entered, 0]
    for index in range(len(lefts)):
        before[index, 0] = values[lefts[index], 0]
        if entered != edge and lefts[index] != edge and _are_strangers(tables.habits, before[index, 0], child[0, 0]):
            scores[index] = _LAST_RESORT
    _add_scores(tables.chain, child, before, paired, scores)
    if paired and entered != edge:
        child[0, 0], before = values[entered, 1], take(scratch, (len(lefts), 2), np.int32)
        for index in range(len(lefts)):
            before[index, 0], before[index, 1] = values[lefts[index], 1], values[entered, 0]
        _add_scores(tables.elements, child, before, paired, scores)


@leaf
def _are_strangers(habits: Habits, one: int, other: int) -> bool:
    shared = 0
    for word in range(habits.intents.shape[1]):
        shared |= habits.intents[one, word] & habits.intents[other, word]
    return shared == 0


@leaf
def _add_scores(table: NGrams, events: Ints, hidden: Ints, paired: bool, scores: Doubles) -> None:
    """Add to `scores[j]` the log-probability of all the events, each with `hidden[j]` as its last parents.

    Unless `paired`, `hidden` is one ascending column, which the table scores all at once.
    """
    each, known, scratch = len(hidden) if paired else 1, events.shape[1], open_scratch()
    queries = take_zeros(scratch, (len(events) * each, known + hidden.shape[1]), np.int32)
    chosen = take_zeros(scratch, 1 if paired else len(hidden), np.int32)
    for row in range(len(queries)):
        for column in range(queries.shape[1] if paired else known):
            queries[row, column] = events[row // each, column] if column < known else hidden[row % each, column - known]
    for index in range(0 if paired else len(hidden)):
        chosen[index] = hidden[index, 0]
    found = probabilities(table, queries, chosen, scratch)
    for row in range(len(queries)):
        for index in range(len(chosen)):
            scores[row % each + index] += math.log(found[row, index])
    close(scratch)
