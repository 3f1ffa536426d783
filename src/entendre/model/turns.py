"""From what a caller hands in to a checked turn."""

from typing import Any, Literal, TypeAlias, get_args

import msgspec
from msgspec import UNSET
from msgspec.structs import replace

from entendre import limits
from entendre.dictionary.call import Call
from entendre.dictionary.dictionary import Dictionary
from entendre.dictionary.tidy import tidy
from entendre.engines.turn import Turn
from entendre.errors import EntendreError
from entendre.records import Context, Record, Segment
from entendre.validation import check_length
from entendre.words.heard import hear
from entendre.words.tokeniser import tokenise

Evidence: TypeAlias = Literal["text", "1best", "nbest", "network", "segments"]
_FAINT = 0.05  # A path this much less likely than the best is not tagged.
PATHS = 4  # of a recogniser's output that are tagged; the turn classifier sees them all


def check_options(nbest: int, evidence: str | None) -> None:
    """Refuse a number of readings, or a kind of evidence, that there is not."""
    if not isinstance(nbest, int) or not 1 <= nbest <= limits.READINGS:
        raise EntendreError(f"nbest is {nbest!r}; ask for 1 to {limits.READINGS} readings")
    if evidence is not None and evidence not in get_args(Evidence):
        raise EntendreError(f"there is no evidence {evidence!r}; choose {', '.join(get_args(Evidence))}")


def check_text(text: str) -> None:
    """Refuse a text with too many characters or words."""
    check_length(text)
    if len(text) > limits.WORDS and (words := len(tokenise([text]).table)) > limits.WORDS:
        raise EntendreError(f"the text has {words:,} words, and the limit is {limits.WORDS:,}; split it into turns")


def to_context(data: Any) -> Context | None:
    """A context, from its JSON data."""
    if data is None or isinstance(data, Context):
        return data
    try:
        context = msgspec.convert(data, Context, from_attributes=True)
    except (msgspec.ValidationError, UnicodeError) as error:
        raise EntendreError(f"not a valid context ({error}); see docs/records.md for its keys") from None
    check_length(context.prompt or "")
    return context


def over(own: Context | None, default: Context | None) -> Context | None:
    """A record's context, with the default's keys, and lists, wherever it has none."""
    if own is None or default is None:
        return own or default
    keys = {key: value for key in Context.__struct_fields__ if (value := getattr(own, key)) is not None}
    if own.lists and default.lists:
        keys["lists"] = default.lists | own.lists
    return replace(default, **keys)


def turn_of(
    record: Record, call: Call, evidence: Evidence | None, scale: float, dictionary: Dictionary, paths: int = PATHS
) -> Turn:
    """The turn of a checked record, from the evidence asked for, or else from the richest."""
    if (evidence is None and record.asr) or evidence in ("1best", "nbest", "network"):
        if record.asr is None:
            raise EntendreError(f'{evidence} was asked for, and the record has no "asr"; add it, or parse from text')
        heard = hear(record.asr, evidence, scale=scale, paths=paths)
        if heard.paths != [("", 1.0)] or evidence or not record.text:
            heard.paths = [path for path in heard.paths if path[1] >= _FAINT * heard.paths[0][1]]
            return Turn(heard.paths[0][0], call, heard, None, record.id)
    if record.text is None and evidence:
        raise EntendreError(f'{evidence} was asked for, and the record has no "text"; add it, or parse from asr')
    text = record.text or ""
    check_text(text)
    if evidence != "segments":
        return Turn(text, call, None, None, record.id)
    given = tidy([Record(text=text, segments=record.segments)])[0][0].segments
    return Turn(text, call, None, [_completed(segment, text, call, dictionary) for segment in given], record.id)


def _completed(given: Segment, text: str, call: Call, dictionary: Dictionary) -> Segment:
    said = None if given.start is None else text[given.start : given.end]
    segment = replace(given, text=said, confidence=1.0 if given.confidence is None else given.confidence)
    if segment.value is UNSET and said is None:
        segment.value = None
    elif segment.value is UNSET:
        dictionary.normalise(segment, call)
    return segment
