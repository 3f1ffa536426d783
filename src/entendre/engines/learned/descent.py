"""Stochastic gradient descent over examples, compiled.

The loss is the tagger's negative log-likelihood in each frame, with a margin, plus that of each of the
classifier's two models. Weights that every example touches follow Adam; the others follow AdaGrad.
"""

import math
from typing import NamedTuple

import numpy as np

from entendre.engines.learned.batch import PROMPTED, TEXTS, Batch
from entendre.engines.learned.classifier import ACT_BIAS, Classifier, Summary, classify, summarise
from entendre.engines.learned.encoder import inputs_of, learn_rows, place_in
from entendre.engines.learned.labels import END, HELD, INSIDE, MOVE, PARTS, ROW, TAG, Layout
from entendre.engines.learned.marks import SEEN, TYPED
from entendre.engines.learned.network import Network
from entendre.engines.learned.observation import FORM, Observation, observe
from entendre.engines.learned.tagger import (
    ACROSS,
    CUES,
    Tagger,
    cues_at,
    emissions,
    matrix_of,
    trellis_of,
    trusts,
)
from entendre.maths.arrays import Doubles, Floats, Ints, Longs, Table
from entendre.maths.compiled import inner, kernel, leaf
from entendre.maths.decoder import posteriors
from entendre.maths.hashed import learn
from entendre.maths.linear import adagrad, adam, add_row, multiply, softmax
from entendre.maths.recurrent import Recurrent, run, unwind
from entendre.words.tokeniser import extend_key

_BEAM = 7.0
_SMALL = 0.003  # a slope below this changes nothing worth its time
_ONES = np.ones(CUES, np.float32)


class Targets(NamedTuple):
    """The right answers. Rows of `examples` give the root's position (-1 if unlabelled), and two offsets."""

    examples: Ints  # columns: root, first frame, first act
    frames: Ints  # columns: holder, low, high, first tag
    tags: Ints
    acts: Ints
    own: Ints  # by word: the attribute and the end of a labelled segment that starts there
    act_count: int


class Optimiser(NamedTuple):
    """What descent remembers."""

    dense: Floats  # rows: the projection and the recurrent layer, their gradient, and Adam's two means
    projection: Floats  # this and `layer` are views of the gradient
    layer: Recurrent
    tag_parts: Ints
    part_rows: Floats
    rows: Floats  # from here to `classifying`, AdaGrad's sums of squares
    parts: Floats
    moves: Floats
    trust: Floats
    heads: Floats
    tagging: Floats
    classifying: Floats
    noise: Floats  # uniform random numbers
    clock: Longs  # examples seen, and a place in `noise`


class Rates(NamedTuple):
    """How fast each kind of weight learns, and how often each kind of input is hidden."""

    dense: float
    rows: float
    parts: float
    tag_sparse: float
    moves: float
    turn_sparse: float
    by_vector: float
    by_state: float
    margin: float
    turn_margin: float
    turn_share: float
    drop_word: float
    drop_vector: float
    drop_mark: float
    drop_context: float
    drop_input: float
    drop_output: float
    drop_turn: float
    group: float


@kernel
def descend(
    network: Network,
    optimiser: Optimiser,
    rates: Rates,
    batch: Batch,
    targets: Targets,
    order: Longs,
    pace: float,
) -> None:
    """Learn from the examples in `order`, which all have words, at `pace` times the full rates."""
    encoder, noise, clock = network.encoder, optimiser.noise, optimiser.clock
    for example in order:
        text = batch.turns[example, TEXTS] + batch.turns[example, PROMPTED]
        seen = observe(network.lexicon, batch, example, text)
        marks, expected, prompt = _hide(seen, targets.own[batch.first[text] :], rates, clock)
        seen = Observation(
            seen.facts,
            seen.pieces,
            seen.pauses,
            seen.marks[:marks],
            seen.expected[:expected],
            seen.prompt[:prompt],
        )
        inputs, vectors, uses = inputs_of(encoder, seen)
        _drop_out(inputs, inputs, rates.drop_input, noise, clock)
        outputs, gates, states = run(encoder.layer, inputs)
        _drop_out(outputs, outputs, rates.drop_output, noise, clock)

        slopes = np.zeros(outputs.shape, np.float32)
        summary = summarise(network.classifier.vectors, encoder.slots, batch, example, seen, outputs)
        for index in range(len(summary.values)):
            summary.values[index] *= (_draw(clock) >= rates.drop_turn) / (1 - rates.drop_turn)
        scores = classify(network.classifier, summary)
        _turn_slopes(scores, len(network.layout.roots), targets, example, rates.turn_margin)
        active = np.empty(scores.shape[1], np.int32)
        _learn_turn(network.classifier, optimiser, rates, pace, summary, scores, active, slopes)
        for frame in range(targets.examples[example, 1], targets.examples[example + 1, 1]):
            _learn_frame(
                network.layout, network.tagger, optimiser, rates, pace, seen, outputs, targets, frame, slopes
            )

        input_slopes = np.zeros(inputs.shape, np.float32)
        _drop_out(slopes, outputs, -rates.drop_output, noise, clock)
        unwind(encoder.layer, optimiser.layer, inputs, gates, states, slopes, input_slopes)
        _drop_out(input_slopes, inputs, -rates.drop_input, noise, clock)
        learn_rows(encoder.rows, optimiser.rows, uses, input_slopes, rates.rows * pace)
        multiply(optimiser.projection, vectors.T, input_slopes)
        clock[0] += 1
        if clock[0] % int(rates.group) == 0:
            dense = optimiser.dense
            adam(dense[0], dense[1], dense[2], dense[3], rates.dense * pace, clock[0] // int(rates.group))


@leaf
def _draw(clock: Longs) -> float:
    """A uniform random number."""
    clock[1] += 1
    return float(extend_key(extend_key(np.uint64(0), clock[1]), 0) >> np.uint64(11)) / (1 << 53)


@leaf
def _drop_out(values: Floats, kept: Floats, rate: float, noise: Floats, clock: Longs) -> None:
    """Zero a random share of the values; or, for a negative rate, those that are zero in `kept`."""
    gain, share = np.float32(1 / (1 - abs(rate))), np.float32(rate)
    for row in range(len(values)):
        draws = noise[int(_draw(clock) * (len(noise) - values.shape[1])) :]
        for column in range(values.shape[1]):
            keep = (draws[column] >= share) & (kept[row, column] != 0)
            values[row, column] *= gain if keep else np.float32(0)


@leaf
def _hide(seen: Observation, own: Ints, rates: Rates, clock: Longs) -> tuple[int, int, int]:
    """Make an example look like a new turn. Return how many marks and keys of the context remain."""
    facts, marks = seen.facts, seen.marks
    turn = _draw(clock), _draw(clock), _draw(clock)
    for word in range(len(facts)):
        draw = _draw(clock), _draw(clock)
        if draw[0] < rates.drop_word:
            for fact in range(FORM if draw[1] < 0.5 else 1):
                facts[word, fact] = 0
    for index in range(len(seen.pieces)):
        if _draw(clock) < rates.drop_vector:
            seen.pieces[index].weight = 0
    count = 0
    for index in range(len(marks)):
        mark = marks[index]
        # A value is not known from the example in which it is being learned.
        alone = mark.count == 1 and own[mark.low, 0] == mark.what and own[mark.low, 1] == mark.high
        if mark.source == TYPED or not (turn[0] < rates.drop_mark or (mark.source == SEEN and alone)):
            marks[count] = mark
            count += 1
    if turn[1] < rates.drop_context:
        return count, len(seen.expected) if turn[2] < 0.3 else 0, len(seen.prompt) if turn[2] > 0.8 else 0
    return count, len(seen.expected), len(seen.prompt)


@leaf
def _turn_slopes(scores: Floats, roots: int, targets: Targets, example: int, margin: float) -> None:
    """Replace each score by the slope of the loss there."""
    root = targets.examples[example, 0]
    for head in range(2):
        row = scores[head]
        if root >= 0:
            row[root] -= margin
            softmax(row[:roots])
            row[root] -= 1
        said = targets.acts[targets.examples[example, 2] : targets.examples[example + 1, 2]]
        for act in said:
            row[roots + act] -= margin
        for output in range(0 if root < 0 else roots, len(row)):
            row[output] = (
                1 / (1 + math.exp(ACT_BIAS - row[output]))
                if roots <= output < roots + targets.act_count
                else 0
            )
        for act in said:
            row[roots + act] -= 1


@leaf
def _learn_turn(
    classifier: Classifier,
    optimiser: Optimiser,
    rates: Rates,
    pace: float,
    summary: Summary,
    slopes: Floats,
    active: Ints,
    output_slopes: Floats,
) -> None:
    count = 0
    for output in range(len(active)):
        slope = np.float64(slopes[0, output])
        if abs(slope) > _SMALL:
            active[count] = output
            count += 1
            step = adagrad(optimiser.heads, 2 * output, slope * slope, rates.by_vector * pace)
            add_row(classifier.by_vector, output, -step * slope, summary.vector, 0)
        else:
            slopes[0, output] = 0
        slope = np.float64(slopes[1, output])
        if abs(slope) > _SMALL:
            for unit in range(len(summary.peaks)):
                output_slopes[summary.peaks[unit], unit] += (
                    rates.turn_share * slope * classifier.by_state[output, unit]
                )
            step = adagrad(optimiser.heads, 2 * output + 1, slope * slope, rates.by_state * pace)
            add_row(classifier.by_state, output, -step * slope, summary.state, 0)
    if count:
        rate = rates.turn_sparse * pace
        learn(
            classifier.hashed,
            optimiser.classifying,
            summary.keys,
            summary.values,
            slopes[0],
            active[:count],
            rate,
        )


@inner
def _learn_frame(
    layout: Layout,
    tagger: Tagger,
    optimiser: Optimiser,
    rates: Rates,
    pace: float,
    seen: Observation,
    outputs: Floats,
    targets: Targets,
    frame: int,
    output_slopes: Floats,
) -> None:
    holder, low, high = targets.frames[frame, 0], targets.frames[frame, 1], targets.frames[frame, 2]
    tags = targets.tags[targets.frames[frame, 3] :]
    compose(layout, optimiser.tag_parts, optimiser.part_rows, tagger.matrices, holder)
    emit = emissions(layout, tagger, seen, outputs, holder, low, high)
    for word in range(high - low):
        emit[word, tags[word]] -= rates.margin
    edges = trellis_of(layout, tagger, holder, emit, _BEAM)
    _learn_moves(
        layout, tagger, optimiser.moves, rates.moves * pace, holder, edges, posteriors(edges)[1], tags, emit
    )
    _learn_trust(layout, tagger, optimiser.trust, 0.3 * pace, seen, holder, low, emit)
    active = np.empty(max(emit.shape[1], len(optimiser.parts)), np.int32)
    start = layout.first[holder, TAG]
    gradient, cues = np.zeros(len(optimiser.parts), np.float32), np.empty(CUES, np.uint64)
    for word in range(low, high):
        slopes = emit[word - low]
        if slopes[tags[word - low]] < -_SMALL:
            _learn_parts(
                optimiser, rates.parts * pace, start, slopes, outputs, word, output_slopes, gradient, active
            )
            count = _notable(slopes, active)
            found = cues[: cues_at(seen, holder, low, high, word, cues)]
            learn(
                tagger.hashed,
                optimiser.tagging,
                found,
                _ONES,
                slopes,
                active[:count],
                rates.tag_sparse * pace,
            )


@inner
def compose(layout: Layout, tag_parts: Ints, part_rows: Floats, matrices: Floats, holder: int) -> None:
    """Set the weights of each of a holder's tags to the sum of its parts'."""
    matrix = matrix_of(layout, matrices, holder, part_rows.shape[1])
    start = layout.first[holder, TAG]
    total = np.zeros((1, len(matrix)), np.float32)
    for tag in range(min(matrix.shape[1], layout.first[holder + 1, TAG] - start)):
        for column in range(PARTS):
            if tag_parts[start + tag, column]:
                add_row(total, 0, 1.0, part_rows, tag_parts[start + tag, column])
        for unit in range(len(matrix)):
            matrix[unit, tag], total[0, unit] = total[0, unit], 0


@kernel
def compose_all(layout: Layout, tag_parts: Ints, part_rows: Floats, matrices: Floats) -> None:
    """`compose` for every holder."""
    for holder in range(len(layout.attribute)):
        compose(layout, tag_parts, part_rows, matrices, holder)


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
            elif chance > _SMALL:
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
    seen: Observation,
    holder: int,
    low: int,
    slopes: Floats,
) -> None:
    labels = layout.held[layout.first[holder, HELD] : layout.first[holder + 1, HELD]]
    marks = seen.marks
    for word in range(1, len(slopes)):
        if seen.pauses[low + word]:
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
        if abs(slopes[tag]) > _SMALL:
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
        if abs(slope) > _SMALL:
            add_row(output_slopes, word, slope, optimiser.part_rows, part)
            step = adagrad(optimiser.parts, part, slope * slope, rate)
            add_row(optimiser.part_rows, part, -step * slope, outputs, word)
