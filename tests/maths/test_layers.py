"""The compiled products and the recurrent layer, against NumPy and finite differences."""

import numpy as np
import pytest

from entendre.maths.compiled import kernel
from entendre.maths.linear import multiply, multiply_row
from entendre.maths.logistic import fit_logistic
from entendre.maths.quantised import quantise, times
from entendre.maths.recurrent import Recurrent, run, unwind
from entendre.maths.scratch import close, open_scratch

random = np.random.default_rng(0)


def normal(*shape, scale=1.0):
    return random.normal(0, scale, shape).astype(np.float32)


@kernel
def products(whole, by_row, left, right):
    multiply(whole, left, right)
    for row in range(len(left)):
        multiply_row(by_row, row, left, row, right)


@kernel
def forward_and_back(layer, gradient, inputs, output_slopes, input_slopes):
    scratch = open_scratch()
    outputs, gates, states = run(layer, inputs, scratch)
    unwind(layer, gradient, inputs, gates, states, output_slopes, input_slopes)
    kept = outputs.copy()
    close(scratch)
    return kept


@kernel
def forward(layer, inputs):
    scratch = open_scratch()
    kept = run(layer, inputs, scratch)[0].copy()
    close(scratch)
    return kept


@pytest.mark.parametrize(("rows", "depth", "columns"), [(1, 1, 16), (3, 7, 48), (4, 0, 32), (9, 33, 112)])
def test_products_equal_numpys_at_ragged_sizes(rows, depth, columns):
    left, right, start = normal(rows, depth), normal(depth, columns), normal(rows, columns)
    whole, by_row = start.copy(), start.copy()
    products(whole, by_row, left, right)
    assert whole == pytest.approx(start + left @ right, abs=1e-4)
    assert by_row == pytest.approx(start + left @ right, abs=1e-4)


def test_a_quantised_product_is_within_two_percent():
    left, right = normal(37, 32), normal(32, 16)
    table, scale = times(quantise(left), right)
    assert np.abs(table * scale[:, None] - left @ right).max() < 0.02 * np.abs(left @ right).max()


def recur(entering, carrying, bias, inputs):
    units = carrying.shape[1]
    sides = []
    for side, order in enumerate((inputs, inputs[::-1])):
        state, states = np.zeros(units), []
        for row in order:
            gates = np.tanh(row @ entering[side] + state @ carrying[side] + bias[side])
            keep = (1 + gates[:units]) / 2
            state = keep * state + (1 - keep) * gates[units:]
            states.append(state)
        sides.append(states[::-1] if side else states)
    return np.hstack(sides)


def test_the_recurrent_layer_and_its_gradient_follow_the_equations():
    layer = Recurrent(normal(2, 16, 32, scale=0.15), normal(2, 16, 32, scale=0.2), normal(2, 32, scale=0.2))
    inputs, wanted = normal(5, 16), normal(5, 32)
    gradient, input_slopes = Recurrent(*map(np.zeros_like, layer)), np.zeros_like(inputs)
    outputs = forward_and_back(layer, gradient, inputs, wanted.copy(), input_slopes)
    arguments = [array.astype(np.float64) for array in (*layer, inputs)]
    assert outputs == pytest.approx(recur(*arguments), abs=0.04)  # tanh is approximated

    for argument, found in zip(arguments, (*gradient, input_slopes), strict=True):
        expected = np.zeros_like(argument)
        base = (recur(*arguments) * wanted).sum()
        for index in np.ndindex(argument.shape):
            argument[index] += 1e-6
            expected[index] = ((recur(*arguments) * wanted).sum() - base) / 1e-6
            argument[index] -= 1e-6
        assert np.linalg.norm(found - expected) < 0.05 * np.linalg.norm(expected)


def test_a_committees_layer_gives_each_members_outputs_side_by_side():
    members = [Recurrent(normal(2, 16, 32), normal(2, 16, 32), normal(2, 32)) for _ in range(3)]
    inputs = [normal(700, 16) for _ in members]
    joined = forward(Recurrent(*map(np.concatenate, zip(*members, strict=True))), np.hstack(inputs))
    assert (joined == np.hstack(list(map(forward, members, inputs)))).all()


def test_logistic_regression_recovers_its_coefficients_and_falls_back_on_its_prior():
    x = random.normal(size=20_000)
    outcomes = random.random(len(x)) < 1 / (1 + np.exp(1 - 2 * x))
    assert fit_logistic(x, outcomes, (0, 0), (0.1, 0.1)) == pytest.approx([2, -1], abs=0.1)
    assert fit_logistic([], [], (0.7, -0.3), (1, 1)) == [0.7, -0.3]
