"""Stochastic gradient descent over examples, compiled.

The loss is the tagger's negative log-likelihood in each frame, with a margin, plus that of each of the
classifier's two models. Weights that every example touches follow Adam; the others follow AdaGrad.
"""

import math

import numpy as np

from entendre.engines.learned.batch import PROMPTED, TEXTS, Batch
from entendre.engines.learned.classifier import ACT_BIAS, Classifier, Summary, classify, is_heard, summarise
from entendre.engines.learned.dropout import draw, drop_out, hide
from entendre.engines.learned.echoes import learn_echoes
from entendre.engines.learned.encoder import inputs_of, learn_rows
from entendre.engines.learned.network import Network
from entendre.engines.learned.observation import Observation, observe
from entendre.engines.learned.optimiser import SMALL, Optimiser, Rates, Targets
from entendre.engines.learned.tagger import sentence_of
from entendre.engines.learned.tagger_descent import learn_frame
from entendre.maths.arrays import Floats, Longs
from entendre.maths.compiled import leaf, leaf_kernel
from entendre.maths.hashed import learn
from entendre.maths.linear import adagrad, adam, add_row, multiply, softmax
from entendre.maths.recurrent import run, unwind
from entendre.maths.scratch import Scratch, clear, close, open_scratch, take, take_zeros


@leaf_kernel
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
    encoder, noise, clock, scratch = network.encoder, optimiser.noise, optimiser.clock, open_scratch()
    for example in order:
        clear(scratch)
        text = batch.turns[example, TEXTS] + batch.turns[example, PROMPTED]
        seen = observe(network.lexicon, batch, example, text, scratch)
        marks, expected, prompt = hide(seen, targets.own[batch.first[text] :], rates, clock)
        seen = Observation(
            seen.facts, seen.pieces, seen.pauses, seen.marks[:marks], seen.expected[:expected], seen.prompt[:prompt]
        )
        inputs, vectors, uses = inputs_of(encoder, seen, scratch)
        drop_out(inputs, inputs, rates.drop_input, noise, clock)
        outputs, gates, states = run(encoder.layer, inputs, scratch)
        drop_out(outputs, outputs, rates.drop_output, noise, clock)

        slopes = take_zeros(scratch, outputs.shape, np.float32)
        summary = summarise(network.classifier, encoder.slots, batch, example, seen, outputs, scratch)
        for index in range(0 if is_heard(batch, example) else len(summary.values)):
            summary.values[index] *= (draw(clock) >= rates.drop_turn) / (1 - rates.drop_turn)
        scores = classify(network.classifier, summary, scratch)
        _turn_slopes(scores, len(network.layout.roots), targets, example, rates.turn_margin)
        _learn_turn(network.classifier, optimiser, rates, pace, summary, scores, outputs, slopes, scratch)
        sentence = sentence_of(seen, outputs, scratch)
        for frame in range(targets.examples[example, 1], targets.examples[example + 1, 1]):
            learn_frame(
                network.layout, network.tagger, optimiser, rates, pace, sentence, targets, frame, slopes, scratch
            )

        input_slopes = take_zeros(scratch, inputs.shape, np.float32)
        drop_out(slopes, outputs, -rates.drop_output, noise, clock)
        unwind(encoder.layer, optimiser.layer, inputs, gates, states, slopes, input_slopes)
        drop_out(input_slopes, inputs, -rates.drop_input, noise, clock)
        learn_rows(encoder.rows, optimiser.rows, uses, input_slopes, rates.rows * pace)
        if len(optimiser.projection):
            multiply(optimiser.projection, vectors.T, input_slopes)
        clock[0] += 1
        if clock[0] % int(rates.group) == 0:
            dense = optimiser.dense
            adam(dense[0], dense[1], dense[2], dense[3], rates.dense * pace, clock[0] // int(rates.group))
    close(scratch)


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
    outputs: Floats,
    output_slopes: Floats,
    scratch: Scratch,
) -> None:
    count, active = 0, take(scratch, slopes.shape[1], np.int32)
    state_slopes = take_zeros(scratch, summary.state.shape, np.float32)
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
            add_row(state_slopes, 0, slope, classifier.by_state, output)
            step = adagrad(optimiser.heads, 2 * output + 1, slope * slope, rates.by_state * pace)
            add_row(classifier.by_state, output, -step * slope, summary.state, 0)
    for word in range(len(outputs)):
        for unit in range(outputs.shape[1]):
            peak = state_slopes[0, unit] * (outputs[word, unit] == summary.state[0, unit])
            output_slopes[word, unit] += peak
            state_slopes[0, unit] -= peak
    if count:
        learn_echoes(classifier.echoes, optimiser.echoes, summary.echoed, slopes[0], rates.echoes * pace)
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
