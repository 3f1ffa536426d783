"""A bidirectional recurrent layer, with one gate (Collins, Sohl-Dickstein and Sussillo, 2017).

In each direction, from the input x and the state h of the step before:

    [a, b] = x W + h U + bias        keep = (1 + squash(a)) / 2        h' = keep h + (1 - keep) squash(b)

It costs two thirds of a GRU. `squash` is a rational function close to tanh, which vectorises.
"""

from typing import NamedTuple

import numpy as np

from entendre.maths.arrays import Floats
from entendre.maths.compiled import inner, leaf
from entendre.maths.linear import add_row, dot, multiply, multiply_row

_ONE, _HALF, _EDGE = np.float32(1), np.float32(0.5), np.float32(3)


class Recurrent(NamedTuple):
    """The weights, or their gradients. The first axis is the direction."""

    entering: Floats  # (2, inputs, 2 * units)
    carrying: Floats  # (2, units, 2 * units)
    bias: Floats  # (2, 2 * units)


@inner
def run(layer: Recurrent, inputs: Floats) -> tuple[Floats, Floats, Floats]:
    """Each step's output (both directions, side by side), and the gates and states that `unwind` needs."""
    steps, units = len(inputs), layer.carrying.shape[1]
    outputs = np.empty((steps, 2 * units), np.float32)
    gates = np.empty((2, steps, 2 * units), np.float32)
    states = np.empty((2, steps + 2, units), np.float32)  # one empty state at each end
    _run(layer, inputs, outputs, gates, states)
    return outputs, gates, states


@leaf
def _run(layer: Recurrent, inputs: Floats, outputs: Floats, gates: Floats, states: Floats) -> None:
    steps, units = len(inputs), states.shape[2]
    for side in range(2):
        gate, state = gates[side], states[side]
        for unit in range(units):
            state[0, unit] = state[steps + 1, unit] = 0
        for step in range(steps):
            for unit in range(2 * units):
                gate[step, unit] = layer.bias[side, unit]
        multiply(gate, inputs, layer.entering[side])
        for count in range(steps):
            step = steps - 1 - count if side else count
            before = step + 2 * side
            if count:
                multiply_row(gate, step, state, before, layer.carrying[side])
            row = gate[step]
            for unit in range(2 * units):
                x = min(max(row[unit], -_EDGE), _EDGE)
                row[unit] = x * (np.float32(27) + x * x) / (np.float32(27) + np.float32(9) * x * x)
            fresh, old, new, output = (
                row[units:],
                state[before],
                state[step + 1],
                outputs[step, side * units :],
            )
            for unit in range(units):
                new[unit] = fresh[unit] + _HALF * (_ONE + row[unit]) * (old[unit] - fresh[unit])
            for unit in range(units):
                output[unit] = new[unit]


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
    """Back-propagate: add to `gradient` and `input_slopes`. This overwrites `gates` and `output_slopes`."""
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
