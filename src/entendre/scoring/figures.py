"""What `score` returns. Rates run from 0 to 1. A figure that the reference cannot support is None."""

from collections.abc import Iterable
from typing import Any

import msgspec
from msgspec import Struct


def share(part: float, whole: float) -> float:
    """A rate, which is 0 when there is nothing to count."""
    return part / whole if whole else 0.0


def accuracy(verdicts: Iterable[bool]) -> float | None:
    """The share that is true, or None if there are none."""
    listed = list(verdicts)
    return sum(listed) / len(listed) if listed else None


class Rates(Struct):
    """Precision, recall and their harmonic mean."""

    precision: float
    recall: float
    f1: float


class Matches(Rates):
    """Pooled rates, and the counts behind them."""

    right: int
    proposed: int
    expected: int

    @classmethod
    def of(cls, right: int, proposed: int, expected: int) -> "Matches":
        f1 = share(2 * right, proposed + expected)
        return cls(share(right, proposed), share(right, expected), f1, right, proposed, expected)


class Confusion(Struct):
    """How often one label was read as another. None is no intent, or no segment."""

    expected: str | None
    found: str | None
    count: int


class ErrorRate(Struct):
    """(substitutions + deletions + insertions) / expected. It can exceed 1."""

    rate: float
    substitutions: int
    deletions: int
    insertions: int
    expected: int


class Understanding(Struct):
    """The understanding error rate, from the strictest comparison to the loosest."""

    full: ErrorRate
    simplified: ErrorRate
    relaxed: ErrorRate
    values: ErrorRate


class TreePart(Struct):
    """Rates over the whole corpus, and the mean of each turn's own."""

    pooled: Matches
    by_turn: Rates


class Trees(Struct, omit_defaults=True):
    """`elements` counts only those of correct frames; `pairs` counts every (frame, element)."""

    frames: TreePart
    elements: TreePart
    links: TreePart
    pairs: TreePart
    exact_match: float
    exact_match_with_frame_spans: float | None = None


class Bin(Struct):
    """The predictions whose confidence is in one tenth of the scale."""

    low: float
    count: int
    confidence: float
    accuracy: float


class Calibration(Struct):
    """The expected calibration error, and its bins that are not empty."""

    error: float
    bins: list[Bin]


class Coverage(Struct):
    """The share of turns with at least this confidence, and how many of those are right."""

    threshold: float
    coverage: float
    accuracy: float


class Scores(Struct, kw_only=True, omit_defaults=True):
    """Every figure of one evaluation. docs/evaluation.md defines each."""

    turns: int
    sentence_accuracy: float
    failures: int = 0
    intent_accuracy: float | None = None
    in_scope_accuracy: float | None = None
    out_of_scope_recall: float | None = None
    spans: Matches | None = None
    value_accuracy: float | None = None
    triples: Matches | None = None
    turn_accuracy: float | None = None
    understanding: Understanding | None = None
    trees: Trees | None = None
    calibration: Calibration | None = None
    segment_calibration: Calibration | None = None
    oracle_accuracy: list[float] = []  # item i: the right reading is among the first i + 1
    coverage: list[Coverage] = []
    intents: dict[str, Matches] = {}
    labels: dict[str, Matches] = {}
    intent_confusions: list[Confusion] = []
    label_confusions: list[Confusion] = []
    notes: list[str] = []

    def to_dict(self) -> dict[str, Any]:
        """The figures as plain JSON data, without those that do not apply."""
        plain: dict[str, Any] = msgspec.to_builtins(self)
        return plain
