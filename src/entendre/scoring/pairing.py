"""Each reference beside the hypothesis that answers it."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from msgspec import UNSET
from msgspec.structs import replace

from entendre.errors import EntendreError
from entendre.readings.correctness import Reading, intent_of, is_right
from entendre.records import Record, Result, flat_frame
from entendre.validation import to_record

Hypothesis = Record | Result | EntendreError


class Pair(NamedTuple):
    """A turn. A hypothesis that is an error stands as an empty reading, which is never right."""

    reference: Record
    reading: Result
    right: bool
    failed: bool


def pair_up(references: Iterable[Reading], hypotheses: Iterable[Hypothesis]) -> list[Pair]:
    """Pairs in the references' order: by `id` if both sides have ids, or else by position."""
    labelled = [item if isinstance(item, Record) else to_record(item) for item in references]
    answers = list(hypotheses)
    if not labelled:
        raise EntendreError("the reference has no records; give labelled examples to score against")
    if len(answers) != len(labelled):
        raise EntendreError(
            f"there are {len(labelled):,} references and {len(answers):,} hypotheses; "
            "give one hypothesis for each reference, and check --split"
        )
    has_segments = any(record.segments for record in labelled)
    if not has_segments and all(intent_of(record) is UNSET for record in labelled):
        raise EntendreError(
            "the reference has no intents, segments or frames; give labelled examples to score against",
            labelled[0].place,
        )
    pairs = []
    for reference, answer in zip(labelled, _ordered(labelled, answers), strict=True):
        if isinstance(answer, EntendreError):
            pairs.append(Pair(reference, Result(text=reference.text or "", confidence=0.0), False, True))
            continue
        reading = answer if isinstance(answer, Result) else as_result(answer)
        if not has_segments and not reference.frames:
            reading = _intent_alone(reading)
        try:
            pairs.append(Pair(reference, reading, is_right(reference, reading), False))
        except RecursionError:
            raise EntendreError("a value is nested too deeply to compare; flatten it", reference.place) from None
    return pairs


def as_result(record: Record) -> Result:
    """A record's labels, as a reading that states no doubt."""
    return Result(
        id=record.id,
        text=record.text or "",
        intent=record.intent,
        segments=record.segments,
        frames=record.frames or [],
    )


def _intent_alone(reading: Result) -> Result:
    """A corpus without any segment labels intents only, so it cannot tell that a segment is wrong."""
    intent = intent_of(reading)
    return replace(
        reading,
        segments=[],
        frames=[flat_frame(intent, [])] if intent else [],
        alternatives=[_intent_alone(other) for other in reading.alternatives or ()],
    )


def _ordered(references: Sequence[Record], answers: Sequence[Hypothesis]) -> Sequence[Hypothesis]:
    readings = [answer for answer in answers if not isinstance(answer, EntendreError)]
    if any(item.id is UNSET or item.id is None for side in (references, readings) for item in side):
        return answers
    in_place = zip(references, answers, strict=True)
    if all(isinstance(answer, EntendreError) or str(answer.id) == str(ref.id) for ref, answer in in_place):
        return answers  # Ids may repeat, as they do across the files of one corpus.
    places: dict[str, int] = {}
    for index, reference in enumerate(references):
        if places.setdefault(str(reference.id), index) != index:
            raise EntendreError(
                f"the id {reference.id!r} is used twice; make ids unique, or keep both files in one order",
                reference.place,
            )
    ordered: list[Hypothesis] = [EntendreError("no reading")] * len(references)
    for reading in readings:
        place = places.pop(str(reading.id), None)
        if place is None:
            raise EntendreError(
                f"a hypothesis has the id {reading.id!r}, which is repeated or in no reference; "
                "give each the id of its reference, or no ids at all"
            )
        ordered[place] = reading
    return ordered
