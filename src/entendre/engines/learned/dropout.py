"""Hiding part of an example, so that the network learns not to lean on any one thing."""

import numpy as np

from entendre.engines.learned.marks import SEEN, TYPED
from entendre.engines.learned.observation import FORM, Observation
from entendre.engines.learned.optimiser import Rates
from entendre.maths.arrays import Floats, Ints, Longs
from entendre.maths.compiled import leaf
from entendre.words.tokeniser import extend_key


@leaf
def draw(clock: Longs) -> float:
    """A uniform random number."""
    clock[1] += 1
    return float(extend_key(extend_key(np.uint64(0), clock[1]), 0) >> np.uint64(11)) / (1 << 53)


@leaf
def drop_out(values: Floats, kept: Floats, rate: float, noise: Floats, clock: Longs) -> None:
    """Zero a random share of the values; or, for a negative rate, those that are zero in `kept`."""
    gain, share = np.float32(1 / (1 - abs(rate))), np.float32(rate)
    for row in range(len(values)):
        draws = noise[int(draw(clock) * (len(noise) - values.shape[1])) :]
        for column in range(values.shape[1]):
            keep = (draws[column] >= share) & (kept[row, column] != 0)
            values[row, column] *= gain if keep else np.float32(0)


@leaf
def hide(seen: Observation, own: Ints, rates: Rates, clock: Longs) -> tuple[int, int, int]:
    """Make an example look like a new turn. Return how many marks and keys of the context remain."""
    facts, marks = seen.facts, seen.marks
    unmarked, contextless, kept = draw(clock) < rates.drop_mark, draw(clock) < rates.drop_context, draw(clock)
    for word in range(len(facts)):
        if draw(clock) < rates.drop_word:
            for fact in range(FORM if draw(clock) < 0.5 else 1):
                facts[word, fact] = 0
    for index in range(len(seen.pieces)):
        if draw(clock) < rates.drop_vector:
            seen.pieces[index].weight = 0
    count = 0
    for index in range(len(marks)):
        mark = marks[index]
        # A value is not known from the example in which it is being learned.
        alone = mark.count == 1 and own[mark.low, 0] == mark.what and own[mark.low, 1] == mark.high
        if mark.source == TYPED or not (unmarked or (mark.source == SEEN and alone)):
            marks[count] = mark
            count += 1
    if contextless:
        return count, len(seen.expected) if kept < 0.3 else 0, len(seen.prompt) if kept > 0.8 else 0
    return count, len(seen.expected), len(seen.prompt)
