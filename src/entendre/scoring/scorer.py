"""All the figures that a reference can support."""

from collections.abc import Iterable, Sequence

from msgspec import UNSET

from entendre import limits
from entendre.readings.correctness import Reading, intent_of, same_text
from entendre.scoring import confidence, segments
from entendre.scoring.figures import Scores, accuracy
from entendre.scoring.pairing import Hypothesis, Pair, pair_up
from entendre.scoring.tally import Tally
from entendre.scoring.trees import score_trees
from entendre.scoring.understanding import understanding


def score(references: Iterable[Reading], hypotheses: Iterable[Hypothesis]) -> Scores:
    """Score any system's records or results. An error in a hypothesis's place counts as a wrong turn."""
    return score_pairs(pair_up(references, hypotheses))


def score_pairs(pairs: Sequence[Pair]) -> Scores:
    """The figures for turns that are already paired."""
    scores = Scores(
        turns=len(pairs),
        sentence_accuracy=sum(pair.right for pair in pairs) / len(pairs),
        failures=sum(pair.failed for pair in pairs),
        oracle_accuracy=confidence.oracle_accuracy(pairs),
    )
    if scores.failures:
        scores.notes.append(f"Errors in place of a reading, counted as wrong: {scores.failures:,}.")
    _add_intents(scores, [pair for pair in pairs if intent_of(pair.reference) is not UNSET])
    if any(pair.reference.segments for pair in pairs):
        _add_segments(scores, pairs)
    if any(pair.reference.frames for pair in pairs):
        scores.trees = score_trees([pair for pair in pairs if intent_of(pair.reference) is not UNSET])
    _add_confidence(scores, pairs)
    return scores


def _add_intents(scores: Scores, pairs: Sequence[Pair]) -> None:
    tally = Tally()
    in_scope: list[bool] = []
    out_of_scope: list[bool] = []
    for pair in pairs:
        expected, found = intent_of(pair.reference) or None, intent_of(pair.reading) or None
        tally.add({(expected, None)} if expected else set(), {(found, None)} if found else set())
        (in_scope if expected else out_of_scope).append(expected == found and not pair.failed)
    scores.intent_accuracy = accuracy(in_scope + out_of_scope)
    scores.intents, scores.intent_confusions = tally.by_label(), tally.confusions()
    if out_of_scope:
        scores.in_scope_accuracy, scores.out_of_scope_recall = accuracy(in_scope), accuracy(out_of_scope)


def _add_segments(scores: Scores, pairs: Sequence[Pair]) -> None:
    turns = [segments.triples_of(pair) for pair in pairs]
    tally, scores.turn_accuracy = segments.tally_triples(pairs, turns)
    scores.triples = tally.total()
    if all(len(side) <= limits.ALIGNED_SEGMENTS for turn in turns for side in turn):
        scores.understanding = understanding(turns)
    else:  # Alignment takes the square of the length.
        scores.notes.append(f"No understanding error rate: a turn has over {limits.ALIGNED_SEGMENTS:,} segments.")
    placed = {segment.start is not None for pair in pairs for segment in pair.reference.segments}
    reworded = sum(not same_text(pair.reference, pair.reading) for pair in pairs)
    if True in placed and reworded:
        # Scoring only the turns that were heard rightly would flatter the system.
        scores.notes.append(f"No span figures: the texts differ in {reworded:,} of {len(pairs):,} turns.")
    elif True in placed:
        spans = segments.tally_spans(pairs)
        scores.spans, scores.value_accuracy = spans.total(), accuracy(segments.values_on_right_spans(pairs))
        if False not in placed:
            tally = spans
    scores.labels, scores.label_confusions = tally.by_label(), tally.confusions()


def _add_confidence(scores: Scores, pairs: Sequence[Pair]) -> None:
    readings, parts = confidence.reading_predictions(pairs), confidence.segment_predictions(pairs)
    if not confidence.are_probabilities(readings + parts):
        scores.notes.append("No calibration figures: some confidences are not between 0 and 1.")
        return
    scores.calibration, scores.coverage = confidence.calibration(readings), confidence.coverage(readings)
    scores.segment_calibration = confidence.calibration(parts)
