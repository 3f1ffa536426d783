"""The tagger's gradient: the posterior of each tag and move, less 1 where it is right."""

import numpy as np

from entendre.engines.learned.encoder import place_in
from entendre.engines.learned.labels import END, HELD, INSIDE, MOVE, PARTS, ROW, TAG, Layout
from entendre.engines.learned.optimiser import SMALL, Optimiser, Rates, Targets
from entendre.engines.learned.tagger import (
    ACROSS,
    CUES,
    ONES,
    Sentence,
    Tagger,
    cues_at,
    emissions,
    matrix_of,
    trellis_of,
    trusts,
)
from entendre.maths.arrays import Doubles, Floats, Ints, Table
from entendre.maths.compiled import leaf, leaf_kernel
from entendre.maths.decoder import posteriors
from entendre.maths.hashed import learn
from entendre.maths.linear import adagrad, add_row
from entendre.maths.scratch import Scratch, close, open_scratch, take, take_zeros

_BEAM = 7.0


@leaf
def learn_frame(
    layout: Layout,
    tagger: Tagger,
    optimiser: Optimiser,
    rates: Rates,
    pace: float,
    sentence: Sentence,
    targets: Targets,
    frame: int,
    output_slopes: Floats,
    scratch: Scratch,
) -> None:
    """One step on the tags of a frame's words. The slope at the encoder's outputs is added to `output_slopes`."""
    holder, low, high = targets.frames[frame, 0], targets.frames[frame, 1], targets.frames[frame, 2]
    tags = targets.tags[targets.frames[frame, 3] :]
    compose(layout, optimiser.tag_parts, optimiser.part_rows, tagger.matrices, holder, scratch)
    emit = emissions(layout, tagger, sentence, holder, low, high, scratch)
    for word in range(high - low):
        emit[word, tags[word]] -= rates.margin
    edges = trellis_of(layout, tagger, holder, emit, _BEAM, scratch)
    probability = posteriors(edges, scratch)[1]
    _learn_moves(layout, tagger, optimiser.moves, rates.moves * pace, holder, edges, probability, tags, emit)
    _learn_trust(layout, tagger, optimiser.trust, 0.3 * pace, sentence, holder, low, emit)
    active = take(scratch, max(emit.shape[1], len(optimiser.parts)), np.int32)
    start, outputs = layout.first[holder, TAG], sentence.outputs
    gradient, keys = take_zeros(scratch, len(optimiser.parts), np.float32), take(scratch, CUES, np.uint64)
    for word in range(low, high):
        slopes = emit[word - low]
        if slopes[tags[word - low]] < -SMALL:
            _learn_parts(optimiser, rates.parts * pace, start, slopes, outputs, word, output_slopes, gradient, active)
            notable, cues = active[: _notable(slopes, active)], cues_at(sentence, holder, low, high, word, keys)
            learn(tagger.hashed, optimiser.tagging, cues, ONES, slopes, notable, rates.tag_sparse * pace)


@leaf
def compose(
    layout: Layout, tag_parts: Ints, part_rows: Floats, matrices: Floats, holder: int, scratch: Scratch
) -> None:
    """Set the weights of each of a holder's tags to the sum of its parts'."""
    matrix = matrix_of(layout, matrices, holder, part_rows.shape[1])
    start = layout.first[holder, TAG]
    total = take_zeros(scratch, (1, len(matrix)), np.float32)
    for tag in range(min(matrix.shape[1], layout.first[holder + 1, TAG] - start)):
        for column in range(PARTS):
            if tag_parts[start + tag, column]:
                add_row(total, 0, 1.0, part_rows, tag_parts[start + tag, column])
        for unit in range(len(matrix)):
            matrix[unit, tag], total[0, unit] = total[0, unit], 0


@leaf_kernel
def compose_all(layout: Layout, tag_parts: Ints, part_rows: Floats, matrices: Floats) -> None:
    """`compose` for every holder."""
    scratch = open_scratch()
    for holder in range(len(layout.attribute)):
        compose(layout, tag_parts, part_rows, matrices, holder, scratch)
    close(scratch)


@leaf
def _notable(slopes: Floats, active: Ints) -> int:
    """List the tags whose slope is worth a step of the hashed weights, and return how many."""
    count = 0
    for tag in range(len(slopes)):
        if abs(slopes[tag]) > 0.02:
            active[count] = tag
            count += 1
    return count


@leaf
def _learn_moves(
    layout: Layout,
    tagger: Tagger,
    squares: Floats,
    rate: float,
    holder: int,
    edges: Table,
    probability: Doubles,
    tags: Ints,
    slopes: Floats,
) -> None:
    """Learn the moves, and write the slope of the loss at each word and tag to `slopes`."""
    start = layout.first[holder]
    first, entered = layout.move_first[start[ROW] :], layout.move_label[start[MOVE] :]
    left = layout.first[holder + 1, TAG] - start[TAG]
    index = 0
    for word in range(len(slopes)):
        for tag in range(slopes.shape[1]):
            slopes[word, tag] = 0
        slopes[word, tags[word]] = -1
        right = first[left]
        while entered[right] != tags[word]:
            right += 1
        left, missing = tags[word], 1.0
        while index < len(edges) and edges[index].arc == word:
            edge, chance = edges[index], probability[index]
            slopes[word, edge.label] += chance
            if edge.move == right:
                missing -= chance
            elif chance > SMALL:
                move = start[MOVE] + edge.move
                tagger.moves[move] -= adagrad(squares, move, chance * chance, rate) * chance
            index += 1
        move = start[MOVE] + right
        tagger.moves[move] += adagrad(squares, move, missing * missing, rate) * missing


@leaf
def _learn_trust(
    layout: Layout,
    tagger: Tagger,
    squares: Floats,
    rate: float,
    sentence: Sentence,
    holder: int,
    low: int,
    slopes: Floats,
) -> None:
    labels = layout.held[layout.first[holder, HELD] : layout.first[holder + 1, HELD]]
    marks = sentence.marks
    for word in range(1, len(slopes)):
        if sentence.pauses[low + word]:
            slope = 0.0
            for held in range(len(labels)):
                slope += slopes[word, 1 + 4 * held + INSIDE] + slopes[word, 1 + 4 * held + END]
            tagger.trust[ACROSS] -= adagrad(squares, ACROSS, slope * slope, rate) * slope
    for index in range(len(marks)):
        mark = marks[index]
        if low <= mark.low and mark.high <= low + len(slopes):
            slope = 0.0
            for held in range(len(labels)):
                if trusts(layout, tagger, labels[held], mark.source, mark.what):
                    for word in range(mark.low, mark.high):
                        slope += slopes[word - low, 1 + 4 * held + place_in(mark.low, mark.high, word)]
            weight = 2 * mark.source + (mark.high - mark.low > 1)
            tagger.trust[weight] -= adagrad(squares, weight, slope * slope, rate) * slope


@leaf
def _learn_parts(
    optimiser: Optimiser,
    rate: float,
    start: int,
    slopes: Floats,
    outputs: Floats,
    word: int,
    output_slopes: Floats,
    gradient: Floats,
    active: Ints,
) -> None:
    count = 0
    for tag in range(len(slopes)):
        if abs(slopes[tag]) > SMALL:
            for column in range(PARTS):
                part = optimiser.tag_parts[start + tag, column]
                if part and gradient[part] == 0:
                    active[count] = part
                    count += 1
                if part:
                    total = gradient[part] + slopes[tag]
                    gradient[part] = total if total else 1e-12  # 0 means "not active yet"
    for part in active[:count]:
        slope = np.float64(gradient[part])
        gradient[part] = 0
        if abs(slope) > SMALL:
            add_row(output_slopes, word, slope, optimiser.part_rows, part)
            step = adagrad(optimiser.parts, part, slope * slope, rate)
            add_row(optimiser.part_rows, part, -step * slope, outputs, word)
