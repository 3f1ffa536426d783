"""Stochastic gradient descent over examples, compiled.

The loss is the tagger's negative log-likelihood in each frame, with a margin, plus that of each of the
classifier's two models. Weights that every example touches follow Adam; the others follow AdaGrad.
"""

import math

import numpy as np

from entendre.engines.learned.batch import GRAMS, PROMPTED, TEXTS, Batch
from entendre.engines.learned.classifier import ACT_BIAS, Classifier, Summary, classify, summarise
from entendre.engines.learned.dropout import draw, drop_out, hide
from entendre.engines.learned.encoder import inputs_of, learn_rows
from entendre.engines.learned.network import Network
from entendre.engines.learned.observation import Observation, observe
from entendre.engines.learned.optimiser import SMALL, Optimiser, Rates, Targets
from entendre.engines.learned.tagger_descent import learn_frame
from entendre.maths.arrays import Floats, Ints, Longs
from entendre.maths.compiled import kernel, leaf
from entendre.maths.hashed import learn
from entendre.maths.linear import adagrad, adam, add_row, multiply, softmax
from entendre.maths.recurrent import run, unwind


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
        marks, expected, prompt = hide(seen, targets.own[batch.first[text] :], rates, clock)
        seen = Observation(
            seen.facts,
            seen.pieces,
            seen.pauses,
            seen.marks[:marks],
            seen.expected[:expected],
            seen.prompt[:prompt],
        )
        inputs, vectors, uses = inputs_of(encoder, seen)
        drop_out(inputs, inputs, rates.drop_input, noise, clock)
        outputs, gates, states = run(encoder.layer, inputs)
        drop_out(outputs, outputs, rates.drop_output, noise, clock)

        slopes = np.zeros(outputs.shape, np.float32)
        summary = summarise(network.classifier.vectors, encoder.slots, batch, example, seen, outputs)
        heard = batch.turns[example + 1, GRAMS] > batch.turns[example, GRAMS]
        if heard and draw(clock) < 0.5:  # The vectors are those of the likeliest path, which may be wrong.
            for column in range(summary.vector.shape[1]):
                summary.vector[0, column] = 0
        for index in range(0 if heard else len(summary.values)):
            summary.values[index] *= (draw(clock) >= rates.drop_turn) / (1 - rates.drop_turn)
        scores = classify(network.classifier, summary)
        _turn_slopes(scores, len(network.layout.roots), targets, example, rates.turn_margin)
        active = np.empty(scores.shape[1], np.int32)
        _learn_turn(network.classifier, optimiser, rates, pace, summary, scores, active, slopes)
        for frame in range(targets.examples[example, 1], targets.examples[example + 1, 1]):
            learn_frame(network.layout, network.tagger, optimiser, rates, pace, seen, outputs, targets, frame, slopes)

        input_slopes = np.zeros(inputs.shape, np.float32)
        drop_out(slopes, outputs, -rates.drop_output, noise, clock)
        unwind(encoder.layer, optimiser.layer, inputs, gates, states, slopes, input_slopes)
        drop_out(input_slopes, inputs, -rates.drop_input, noise, clock)
        learn_rows(encoder.rows, optimiser.rows, uses, input_slopes, rates.rows * pace)
        multiply(optimiser.projection, vectors.T, input_slopes)
        clock[0] += 1
        if clock[0] % int(rates.group) == 0:
            dense = optimiser.dense
            adam(dense[0], dense[1], dense[2], dense[3], rates.dense * pace, clock[0] // int(rates.group))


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
                1 / (1 + math.exp(ACT_BIAS - row[output])) if roots <= output < roots + targets.act_count else 0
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
        if abs(slope) > SMALL:
            active[count] = output
            count += 1
            step = adagrad(optimiser.heads, 2 * output, slope * slope, rates.by_vector * pace)
            add_row(classifier.by_vector, output, -step * slope, summary.vector, 0)
        else:
            slopes[0, output] = 0
        slope = np.float64(slopes[1, output])
        if abs(slope) > SMALL:
            for unit in range(len(summary.peaks)):
                output_slopes[summary.peaks[unit], unit] += rates.turn_share * slope * classifier.by_state[output, unit]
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
