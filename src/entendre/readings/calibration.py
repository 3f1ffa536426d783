"""From an engine's probabilities to the chance of being right, as measured on held-out examples.

    confidence = sigmoid(slope * logit(probability) + intercept)

There is one such curve for readings and one for segments. Each is drawn towards a cautious default, which
is what a handful of examples leave it near.
"""

import math
from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

from msgspec import Struct

from entendre.maths.logistic import fit_logistic
from entendre.readings.correctness import is_right, segments_are_right
from entendre.records import Record, Result

_EDGE = 1e-5  # Nearer 0 or 1, an engine's probabilities are rounding and pruning.
_WHOLE = 1 + _EDGE
_PRIOR, _FIRMNESS = (0.7, -0.3), (10.0, 1.0)
_FLATTEST = 0.1


class Curve(NamedTuple):
    """An increasing map of probabilities."""

    slope: float = _PRIOR[0]
    intercept: float = _PRIOR[1]


class Calibration(Struct, dict=True):
    """The two curves."""

    reading: Curve = Curve()
    segment: Curve = Curve()

    def __post_init__(self) -> None:
        if not all(0 < slope < 20 and abs(intercept) < 100 for slope, intercept in (self.reading, self.segment)):
            raise ValueError("calibration is out of range")

    def apply(self, readings: Sequence[Result]) -> None:
        """Calibrate readings and their segments, in place."""
        slope, odds, segment_slope, segment_odds = self._terms
        for reading in readings:
            p = reading.confidence
            reading.confidence = 1 / (1 + odds * (abs(_WHOLE - p) / (p + _EDGE)) ** slope)
            for segment in reading.segments:
                p = segment.confidence or 0.0
                segment.confidence = 1 / (1 + segment_odds * (abs(_WHOLE - p) / (p + _EDGE)) ** segment_slope)

    @cached_property
    def _terms(self) -> tuple[float, float, float, float]:
        reading, segment = self.reading, self.segment
        return reading.slope, math.exp(-reading.intercept), segment.slope, math.exp(-segment.intercept)


def fit_calibration(trials: Sequence[tuple[Record, Result]]) -> Calibration:
    """The curves that best fit these held-out examples and their uncalibrated readings."""
    readings = [(result.confidence, is_right(reference, result)) for reference, result in trials]
    segments = [
        (segment.confidence or 0.0, right)
        for reference, result in trials
        for segment, right in zip(result.segments, segments_are_right(reference, result), strict=True)
    ]
    return Calibration(_fit(readings), _fit(segments))


def _fit(points: Sequence[tuple[float, bool]]) -> Curve:
    logits = [math.log((min(p, 1) + _EDGE) / (_WHOLE - min(p, 1))) for p, _ in points]
    slope, intercept = fit_logistic(logits, [right for _, right in points], _PRIOR, _FIRMNESS)
    return Curve(max(slope, _FLATTEST), intercept)
