"""Whether confidences can be trusted, and what trusting them gains.

The expected calibration error puts predictions in ten bins of equal width, and is
sum over bins of (bin's share of predictions) * |mean confidence - accuracy|.
"""

from collections.abc import Sequence
from itertools import accumulate
from statistics import fmean

from entendre.readings.correctness import is_right, segments_are_right
from entendre.scoring.figures import Bin, Calibration, Coverage
from entendre.scoring.pairing import Pair

Prediction = tuple[float, bool]  # its confidence, and whether it is right
BINS = 10
_THRESHOLDS = (*(step / 20 for step in range(20)), 0.98, 0.99)


def reading_predictions(pairs: Sequence[Pair]) -> list[Prediction]:
    """One for each turn, or none if the system never states a doubt."""
    if all(pair.failed or pair.reading.confidence == 1 for pair in pairs):
        return []
    return [(pair.reading.confidence, pair.right) for pair in pairs]


def segment_predictions(pairs: Sequence[Pair]) -> list[Prediction]:
    """One for each segment that has a confidence."""
    return [
        (segment.confidence, right)
        for reference, reading, _, _ in pairs
        if any(segment.confidence is not None for segment in reading.segments)
        for segment, right in zip(reading.segments, segments_are_right(reference, reading), strict=True)
        if segment.confidence is not None
    ]


def are_probabilities(predictions: Sequence[Prediction]) -> bool:
    """Whether every confidence lies between 0 and 1, give or take rounding."""
    return all(0 <= confidence <= 1.00001 for confidence, _ in predictions)


def calibration(predictions: Sequence[Prediction]) -> Calibration | None:
    """The calibration error and its bins."""
    if not predictions:
        return None
    groups: list[list[Prediction]] = [[] for _ in range(BINS)]
    for prediction in predictions:
        groups[min(int(prediction[0] * BINS), BINS - 1)].append(prediction)
    bins = [
        Bin(index / BINS, len(group), *map(fmean, zip(*group, strict=True)))
        for index, group in enumerate(groups)
        if group
    ]
    error = sum(each.count * abs(each.confidence - each.accuracy) for each in bins) / len(predictions)
    return Calibration(error, bins)


def coverage(predictions: Sequence[Prediction]) -> list[Coverage]:
    """Accuracy against coverage, at each threshold that some turn reaches."""
    points = []
    for threshold in _THRESHOLDS:
        if kept := [right for confidence, right in predictions if confidence >= threshold]:
            points.append(Coverage(threshold, len(kept) / len(predictions), sum(kept) / len(kept)))
    return points


def oracle_accuracy(pairs: Sequence[Pair]) -> list[float]:
    """For n = 1, 2..., the share of turns with a right reading among the first n. Empty without n-best."""
    if not any(pair.reading.alternatives and pair.reading.intent is not None for pair in pairs):
        return []  # A rejected turn keeps its best guess even when one reading was asked for.
    longest = max(len(pair.reading.alternatives or ()) for pair in pairs)
    first_right = [0] * (longest + 1)
    for reference, reading, right, _ in pairs:
        others = (rank for rank, other in enumerate(reading.alternatives or (), 1) if is_right(reference, other))
        rank = 0 if right else next(others, None)
        if rank is not None:
            first_right[rank] += 1
    return [count / len(pairs) for count in accumulate(first_right)]
