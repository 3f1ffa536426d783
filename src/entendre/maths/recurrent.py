"""A bidirectional recurrent layer, with one gate (Collins, Sohl-Dickstein and Sussillo, 2017).

In each direction, from the input x and the state h of the step before:

    [a, b] = x W + h U + bias        keep = (1 + squash(a)) / 2        h' = keep h + (1 - keep) squash(b)

It costs two thirds of a GRU. `squash` is a rational function close to tanh, which vectorises.
"""

from typing import NamedTuple

import numpy as np

from entendre.maths.arrays import Floats
from entendre.maths.compiled import leaf
from entendre.maths.lanes import LANES, blend, load, squash, store
from entendre.maths.linear import add_row, dot, multiply, multiply_row
from entendre.maths.scratch import Scratch, take, take_zeros

_ONE, _HALF = np.float32(1), np.float32(0.5)


class Recurrent(NamedTuple):
    """The weights, or their gradients. The first axis is the direction, for each member of a committee."""

    entering: Floats  # (2 * members, inputs, 2 * units)
    carrying: Floats  # (2 * members, units, 2 * units)
    bias: Floats  # (2 * members, 2 * units)


@leaf
def run(layer: Recurrent, inputs: Floats, scratch: Scratch) -> tuple[Floats, Floats, Floats]:
    """Each step's output, and the gates and states that `unwind` needs.

    The members' inputs stand side by side, and so do their outputs in each direction.
    """
    steps, (blocks, width, _), units = len(inputs), layer.entering.shape, layer.carrying.shape[1]
    outputs = take(scratch, (steps, blocks * units), np.float32)
    gates = take(scratch, (2, steps, 2 * units), np.float32)
    states = take_zeros(scratch, (2, steps + 2, units), np.float32)  # one empty state at each end
    own = take(scratch, (steps, width), np.float32)
    for first in range(0, blocks, 2):
        for step in range(steps):
            for column in range(0, width, LANES):
                store(own, step, column, load(inputs, step, first // 2 * width + column))
        for side in range(2):
            for step in range(steps):
                for column in range(0, 2 * units, LANES):
                    store(gates[side], step, column, load(layer.bias, first + side, column))
            multiply(gates[side], own, layer.entering[first + side])
        for count in range(steps):
            for side in range(2):  # Each step waits for the one before, so the two directions take turns.
                gate, state = gates[side], states[side]
                step = steps - 1 - count if side else count
                before = step + 2 * side
                if count:
                    multiply_row(gate, step, state, before, layer.carrying[first + side])
                for unit in range(0, units, LANES):
                    keep, fresh = squash(load(gate, step, unit)), squash(load(gate, step, units + unit))
                    new = blend(fresh, load(state, before, unit), keep)
                    store(gate, step, unit, keep)
                    store(gate, step, units + unit, fresh)
                    store(state, step + 1, unit, new)
                    store(outputs, step, (first + side) * units + unit, new)
    return outputs, gates, states


@leaf
def unwind(
    layer: Recurrent,
    gradient: Recurrent,
    inputs: Floats,
    gates: Floats,
    states: Floats,
    output_slopes: Floats,
    input_slopes: Floats,
) -> None:
    """Back-propagate through one member: add to `gradient` and `input_slopes`.

    This overwrites `gates` and `output_slopes`.
    """
    steps, units = len(inputs), states.shape[2]
    for side in range(2):
        gate, state = gates[side], states[side]
        carrying, entering = layer.carrying[side], layer.entering[side]
        for count in range(steps - 1, -1, -1):
            step = steps - 1 - count if side else count
            keeps, fresh = gate[step], gate[step, units:]
            old, slope = state[step + 2 * side], output_slopes[step, side * units :]
            for unit in range(units):
                a, b = keeps[unit], fresh[unit]
                keep = _HALF * (_ONE + a)
                keeps[unit] = slope[unit] * (old[unit] - b) * _HALF * (_ONE - a * a)
                fresh[unit] = slope[unit] * (_ONE - keep) * (_ONE - b * b)
                slope[unit] *= keep
            if count:
                earlier = output_slopes[step + 2 * side - 1, side * units :]
                for unit in range(units):
                    earlier[unit] += slope[unit] + dot(gate, step, carrying, unit)
            add_row(gradient.bias, side, 1.0, gate, step)
        for column in range(inputs.shape[1]):
            for step in range(steps):
                input_slopes[step, column] += dot(gate, step, entering, column)
        multiply(gradient.entering[side], inputs.T, gate)
        multiply(gradient.carrying[side], state[2 * side : 2 * side + steps].T, gate)
