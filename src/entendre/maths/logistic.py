"""Logistic regression in a few variables, with a Gaussian prior, by Newton's method."""

from collections.abc import Sequence
from typing import Any

import numpy as np


def fit_logistic(
    features: Any, outcomes: Any, prior: Sequence[float], firmness: Sequence[float], weights: Any = 1.0
) -> list[float]:
    """The likeliest coefficients, the intercept last. `prior` is their mean and `firmness` their precision."""
    x = np.column_stack([np.reshape(features, (len(outcomes), len(prior) - 1)), np.ones(len(outcomes))])
    y, mean, precision = (np.array(values, np.float64) for values in (outcomes, prior, firmness))

    def loss(coefficients: Any) -> float:
        scores = (x * coefficients).sum(axis=1)
        misfit = (weights * (np.logaddexp(0, scores) - y * scores)).sum()
        return float(misfit + 0.5 * (precision * (coefficients - mean) ** 2).sum())

    found = mean
    for _ in range(50):
        p = 0.5 + 0.5 * np.tanh(0.5 * (x * found).sum(axis=1))
        slope = np.einsum("n,ni->i", weights * (p - y), x) + precision * (found - mean)
        curvature = np.einsum("n,ni,nj->ij", weights * p * (1 - p), x, x) + np.diag(precision)
        step = np.linalg.solve(curvature, slope)
        if np.abs(step).max() < 1e-7:
            break
        before = loss(found)
        while loss(found - step) > before:  # Far from the optimum, a full step overshoots.
            step /= 2
        found = found - step
    return [round(coefficient, 5) for coefficient in found.tolist()]
