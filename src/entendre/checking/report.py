"""The outcome of a check, as data and in the terminal."""

from collections.abc import Iterator
from typing import Any

import msgspec
from msgspec import Struct

from entendre.scoring import Scores
from entendre.scoring.tables import NO_INTENT, headline, percent

TITLES = {
    "contradiction": "Contradictory examples",
    "duplicate": "Duplicate examples",
    "thin_intent": "Intents with few examples",
    "cut_word": "Spans that cut a word",
    "unused_list": "Unused lists",
    "ambiguous_phrase": "Phrases listed for two values",
    "misparsed": "Examples that the model does not parse as labelled",
    "mislabelled": "Examples that may be mislabelled",
}
_CONFUSIONS_SHOWN = 5


class Finding(Struct, frozen=True):
    """One fault. `kind` is a key of TITLES, and `place` is "file:line"."""

    kind: str
    place: str
    message: str


class Unsure(Struct):
    """A logged turn that is worth labelling. `markup` is the reading that the model gave."""

    place: str
    text: str
    intent: str | None
    markup: str
    confidence: float
    times: int = 1


class Report(Struct, kw_only=True):
    """`passed` is false when the cross-validated whole-sentence accuracy misses the threshold."""

    examples: int
    findings: list[Finding]
    folds: int = 0
    cross_validation: Scores | None = None
    threshold: float | None = None
    passed: bool = True
    unsure: list[Unsure] = []
    notes: list[str] = []

    def to_dict(self) -> dict[str, Any]:
        """The report as plain JSON data."""
        plain: dict[str, Any] = msgspec.to_builtins(self)
        return plain

    def lines(self) -> Iterator[tuple[str, str]]:
        """The report for a terminal: each line, with its style."""
        for kind, title in TITLES.items():
            if found := [finding for finding in self.findings if finding.kind == kind]:
                yield f"{title} ({len(found):,})", "bold"
                yield from ((f"  {f.place}{': ' * bool(f.place)}{f.message}", "") for f in found)
                yield "", ""
        if self.unsure:
            yield "The log's least confident turns", "bold"
            for turn in self.unsure:
                reading = f"{turn.intent or NO_INTENT}: {turn.markup}"
                yield f"  {turn.place}: {turn.confidence:.2f}, {turn.times:,}×, {reading}", ""
            yield "", ""
        if scores := self.cross_validation:
            yield f"Cross-validation, {self.folds} folds", "bold"
            yield from ((f"  {name:<30}{figure:>7}", "") for name, figure in headline(scores))
            for each in scores.intent_confusions[:_CONFUSIONS_SHOWN]:
                yield f"  {each.expected or NO_INTENT} read as {each.found or NO_INTENT}: {each.count:,}", "dim"
            yield "", ""
        yield from ((note, "dim") for note in self.notes)
        yield f"Examples: {self.examples:,}. Findings: {len(self.findings):,}.", "bold"
        if self.threshold is not None and scores:
            verdict, side, colour = ("Passed", "reaches", "green") if self.passed else ("Failed", "is under", "red")
            accuracy, threshold = percent(scores.sentence_accuracy), percent(self.threshold)
            yield f"{verdict}: whole-sentence accuracy of {accuracy}% {side} {threshold}%.", colour
