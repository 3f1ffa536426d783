"""A turn's context, lists and given segments, in the numbers that the network knows them by."""

from collections.abc import Mapping

from entendre.dictionary.dictionary import Dictionary
from entendre.engines.learned.batch import Request
from entendre.engines.learned.marks import GIVEN, LISTED
from entendre.engines.turn import Turn


def request_for(
    turn: Turn, dictionary: Dictionary, attributes: Mapping[str, int], roots: Mapping[str | None, int]
) -> Request:
    """The request for a turn."""
    texts, context = [text for text, _ in turn.heard.paths] if turn.heard else [turn.text], turn.call.context
    spans = []
    for segment in turn.segments or ():
        if segment.start is not None and segment.end is not None and segment.attribute in attributes:
            spans.append((0, segment.start, segment.end, GIVEN, attributes[segment.attribute]))
    for path, text in enumerate(texts if dictionary.has_patterns or turn.call.listed else ()):
        matches = dictionary.pattern_matches(text) if dictionary.has_patterns else []
        matches += dictionary.list_matches(text, turn.call) if turn.call.listed else []
        spans += [(path, start, end, LISTED, attributes[name]) for name, start, end in matches]
    if context is None:
        return Request(texts, None, None, turn.heard, spans)
    allowed = [roots[name] for name in context.intents if name in roots] if context.intents else []
    return Request(texts, context.prompt, context.expects, turn.heard, spans, allowed)
