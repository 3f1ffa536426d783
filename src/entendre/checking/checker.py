"""A whole check: the data's faults, then what models trained on it reveal."""

from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from msgspec import UNSET
from msgspec.structs import replace

from entendre import api
from entendre.checking.faults import FEWEST_EXAMPLES, describe, find_faults
from entendre.checking.folds import assign_folds
from entendre.checking.log import least_confident
from entendre.checking.report import Finding, Report
from entendre.dictionary.tidy import arrange, tidy
from entendre.domain import Corpus, Domain
from entendre.errors import EntendreError
from entendre.progress import Progress, silent
from entendre.readings.correctness import intent_of, is_right
from entendre.records import Record, Result
from entendre.scoring import score

_SURE = 0.8  # A model that never saw an example must be this sure of another reading to doubt its label.


def check(
    corpus: Corpus,
    *,
    folds: int = 5,
    threshold: float | None = None,
    log: Path | None = None,
    unsure: int = 20,
    progress: Progress = silent,
    **training: Any,
) -> Report:
    """Check a corpus. No `folds` skips cross-validation; `training` holds the options of `entendre.train`."""
    if folds == 1 or folds < 0:
        raise EntendreError(f"cannot cross-validate with {folds} fold; give 2 or more, or 0 to skip it")
    if threshold is not None and not 0 <= threshold <= 1:
        raise EntendreError(f"the threshold is {threshold}; give an accuracy from 0 to 1")
    if threshold is not None and not folds:
        raise EntendreError("a threshold needs cross-validation; give 2 or more folds")
    report = Report(examples=len(corpus.records), findings=find_faults(corpus), threshold=threshold)
    if log is not None:
        report.unsure = least_confident(log, unsure, corpus.records)
    progress("Checking", 0, folds + 1)
    records = tidy(corpus.records)[0]
    readings = _readings(api.train(corpus, **training), records, corpus.domain)
    report.findings += _misparsed(records, readings)
    if folds:
        _cross_validate(report, Corpus(records=records, domain=corpus.domain), folds, progress, training)
    progress("Checking", folds + 1, folds + 1)
    if threshold is not None:
        scores = report.cross_validation
        report.passed = scores is not None and scores.sentence_accuracy >= threshold
    return report


def held_out_readings(
    corpus: Corpus, folds: Sequence[int], progress: Progress = silent, **training: Any
) -> list[Result]:
    """Each example as read by a model trained on the other folds."""
    readings: dict[int, Result] = {}
    count = max(folds) + 1
    for fold in range(count):
        progress("Checking", fold + 1, count + 1)
        kept = [record for record, own in zip(corpus.records, folds, strict=True) if own != fold]
        held = [index for index, own in enumerate(folds) if own == fold]
        model = api.train(Corpus(records=kept, domain=corpus.domain), **training)
        readings |= zip(held, _readings(model, [corpus.records[at] for at in held], corpus.domain), strict=True)
    return [readings[index] for index in range(len(folds))]


def _cross_validate(report: Report, corpus: Corpus, count: int, progress: Progress, training: dict[str, Any]) -> None:
    records = corpus.records
    folds = assign_folds(records, count, training.get("seed", 0))
    if not max(folds):
        report.notes.append("No cross-validation: it needs two examples or templates that differ.")
        return
    try:
        readings = held_out_readings(corpus, folds, progress, **training)
    except EntendreError as error:
        report.notes.append(f"No cross-validation: without one of its folds, {error.problem}.")
        return
    report.folds, report.cross_validation = max(folds) + 1, score(records, readings)
    report.findings += _mislabelled(records, readings, folds)
    spread = Counter(intent for intent, _ in set(zip(map(intent_of, records), folds, strict=True)))
    if lonely := sorted(intent for intent, held in spread.items() if held == 1 and intent):
        report.notes.append(f"Intents with one example or template fail when it is held out: {', '.join(lonely)}.")


def _readings(model: "api.Model", records: Sequence[Record], domain: Domain) -> list[Result]:
    """The model's readings. One that it refuses, for a context that names what it never saw, is empty."""
    everywhere = {name for name, attribute in domain.attributes.items() if attribute.everywhere}
    readings = []
    for record, result in zip(records, model.parse_many(map(_request, records), errors="yield"), strict=True):
        if isinstance(result, EntendreError):
            result = Result(text=record.text or "", intent=None, confidence=0.0)
        elif everywhere:  # Their matches are wanted whether or not examples label them.
            labelled = {at for segment in record.segments for at in range(segment.start or 0, segment.end or 0)}
            kept = {
                index: found
                for index, found in enumerate(result.segments)
                if found.attribute not in everywhere or not labelled.isdisjoint(range(found.start or 0, found.end or 0))
            }
            result.segments, result.frames = arrange(kept, result.frames)
        readings.append(result)
    return readings


def _request(record: Record) -> Record:
    asr = None if record.text is not None else record.asr
    return replace(record, asr=asr, intent=UNSET, segments=[], frames=None)


def _misparsed(records: Sequence[Record], readings: Sequence[Result]) -> Iterator[Finding]:
    for record, reading in zip(records, readings, strict=True):
        unresolved = [segment for segment in reading.segments if segment.unresolved]
        if not is_right(record, reading):
            yield Finding("misparsed", record.place, f"{describe(record)} is read as {describe(reading)}")
        elif unresolved:
            said, name = unresolved[0].text, unresolved[0].attribute
            yield Finding("misparsed", record.place, f"{said!r} is no value of {name!r}; list it, or label its value")


def _mislabelled(records: Sequence[Record], readings: Sequence[Result], folds: Sequence[int]) -> Iterator[Finding]:
    intents = list(map(intent_of, records))
    totals, held = Counter(intents), Counter(zip(intents, folds, strict=True))
    doubts = [
        (record, reading)
        for record, reading, intent, fold in zip(records, readings, intents, folds, strict=True)
        if reading.confidence >= _SURE
        and totals[intent] - held[intent, fold] >= FEWEST_EXAMPLES
        and (intent_of(reading) is not None)  # Unusual words are no wrong label.
        and not record.template
        and not is_right(record, reading)
    ]
    for record, reading in sorted(doubts, key=lambda doubt: -doubt[1].confidence):
        message = f"{describe(record)}: the others suggest {describe(reading)} ({reading.confidence:.2f})"
        yield Finding("mislabelled", record.place, message)
