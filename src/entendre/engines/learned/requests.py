"""A turn's context, lists and given segments, in the numbers that the network knows them by."""

from collections.abc import Mapping

from entendre.dictionary.dictionary import Dictionary
from entendre.engines.learned.batch import Request
from entendre.engines.learned.marks import GIVEN, LISTED, find_phrases
from entendre.engines.turn import Turn


def request_for(
    turn: Turn, dictionary: Dictionary, attributes: Mapping[str, int], roots: Mapping[str | None, int]
) -> Request:
    """The request for a turn."""
    texts = [text for text, _ in turn.heard.paths] if turn.heard else [turn.text]
    spans = [
        (0, segment.start, segment.end, GIVEN, attributes[segment.attribute])
        for segment in turn.segments or ()
        if segment.start is not None and segment.end is not None and segment.attribute in attributes
    ]
    if dictionary.has_patterns:
        for path, text in enumerate(texts):
            matches = dictionary.pattern_matches(text)
            spans += [(path, start, end, LISTED, attributes[name]) for name, start, end in matches]
    context = turn.call.context
    if context is None:
        return Request(texts, heard=turn.heard, spans=spans)
    if listed := {attributes[name]: run for name, run in turn.call.listed.items() if name in attributes}:
        spans += find_phrases(listed, texts)
    allowed = [roots[name] for name in context.intents or () if name in roots]
    return Request(texts, context.prompt, context.expects, turn.heard, spans, allowed)
