"""Trees for labelled examples, from the domain's units and rules (section 3)."""

import logging
from collections.abc import Sequence

from msgspec import UNSET
from msgspec.structs import replace

from entendre.dictionary.aligner import align
from entendre.dictionary.call import call_for
from entendre.dictionary.dictionary import Dictionary, learn_dictionary
from entendre.dictionary.tidy import tidy
from entendre.domain import Domain
from entendre.errors import EntendreError
from entendre.frames.rules import RulesComposer
from entendre.progress import Progress, silent
from entendre.records import Frame, Record, flat_frame

_TURNS_AT_ONCE = 1_000


def annotator(domain: Domain) -> RulesComposer:
    """The rules composer of a domain, which must have frames."""
    if not domain.frames:
        raise EntendreError("the domain has no `frames` for rules to compose; declare some, as in docs/frames.md")
    return RulesComposer.of(domain)


def annotate(domain: Domain, records: Sequence[Record], progress: Progress = silent) -> list[Record]:
    """The records as training would have them: tidied, aligned, and with the frames that the domain gives."""
    composer = annotator(domain)
    tidied, notes = tidy(records)
    for note in notes:
        logging.getLogger("entendre").warning(note)
    return _composed(composer, domain, align(tidied, domain, domain.language or "en"), progress)


def with_trees(records: Sequence[Record], domain: Domain) -> list[Record]:
    """Tidied, aligned records, in which any without trees has those of the domain, or else its intent's frame."""
    flat = [record for record in records if record.frames is None]
    if domain.frames:
        filled = iter(_composed(annotator(domain), domain, flat, silent))
    else:
        filled = (replace(one, frames=[flat_frame(one.intent, one.segments)]) if one.intent else one for one in flat)
    return [next(filled) if record.frames is None else record for record in records]


def _composed(composer: RulesComposer, domain: Domain, records: Sequence[Record], progress: Progress) -> list[Record]:
    dictionary = learn_dictionary(domain, records, domain.language or "en") if composer.reads_values else None
    annotated = []
    for start in range(0, len(records), _TURNS_AT_ONCE):
        batch = records[start : start + _TURNS_AT_ONCE]
        valued = [_with_values(record, dictionary) for record in batch] if dictionary else batch
        for record, frames in zip(batch, _trees(composer, valued), strict=True):
            annotated.append(replace(record, frames=frames, intent=frames[0].name if frames else None))
        progress("Annotating", len(annotated), len(records))
    return annotated


def _trees(composer: RulesComposer, records: Sequence[Record]) -> list[list[Frame]]:
    try:
        return composer.trees(records)
    except EntendreError as error:
        if len(records) == 1:
            raise error.at(records[0].place) from None
    half = len(records) // 2  # The error names its record, once that stands alone.
    return _trees(composer, records[:half]) + _trees(composer, records[half:])


def _with_values(record: Record, dictionary: Dictionary) -> Record:
    """A copy whose segments have the values that a parse would give them: 2 for "two", and no synonym."""
    call, segments = call_for(record.context), list(record.segments)
    for at, segment in enumerate(segments):
        if segment.value is UNSET and segment.start is not None and record.text:
            segments[at] = replace(segment, text=record.text[segment.start : segment.end])
            dictionary.normalise(segments[at], call)
    return replace(record, segments=segments)
