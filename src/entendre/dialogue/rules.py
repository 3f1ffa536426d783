"""The dialogue rules, in the order in which they apply."""

from collections.abc import Sequence
from functools import cached_property

from msgspec import Struct

from entendre.dialogue.answers import Role, answer
from entendre.dialogue.cues import Cues, cues_of
from entendre.dialogue.draft import BY_RULE, Draft
from entendre.dialogue.habits import Habits
from entendre.dialogue.negation import negate, settle_cues
from entendre.dialogue.repair import recover, repair
from entendre.dialogue.retraction import contrast, retract
from entendre.dialogue.typed import add_everywhere, keep_order, share_ranges
from entendre.dictionary.call import Call
from entendre.dictionary.dictionary import Dictionary
from entendre.records import Result, Segment


class Dialogue(Struct, dict=True):
    """The rules of a language, with what the examples say about them."""

    language: str
    habits: Habits

    @cached_property
    def _cues(self) -> Cues:
        return cues_of(self.language)

    def apply(self, result: Result, call: Call, dictionary: Dictionary) -> None:
        """Apply the rules to one reading, in place."""
        context, segments = call.context, result.segments
        expected: Sequence[Role] = ()
        previous: Sequence[Segment] = ()
        if context is not None:
            previous = context.previous or ()
            if context.expects:
                answered = self.habits.answered
                expected = [dictionary.roles[name] for name in context.expects if name not in answered]
        busy = expected or dictionary.everywhere
        cued = bool(busy or previous or (segments and segments[0].start is not None)) and self._cues.may_occur(
            result.text
        )
        if cued or dictionary.everywhere or (expected and not _is_answered(segments, expected)):
            draft = Draft(result, call, dictionary, self.habits)
            if cued:
                repair(draft)
                settle_cues(draft)
                recover(draft)
            if expected or previous:
                answer(draft, expected, previous)
            if dictionary.everywhere:
                add_everywhere(draft, dictionary.everywhere)
            if cued:
                negate(draft)
                retract(draft)
                contrast(draft)
            draft.finish()
        if dictionary.clock_readers and len(result.segments) > 1 and result.segments[1].start is not None:
            share_ranges(result, call, dictionary)
            keep_order(result.segments, dictionary, self.habits.unordered)


def _is_answered(segments: Sequence[Segment], expected: Sequence[Role]) -> bool:
    """Whether the engine is sure of what was asked for, and found nothing else."""
    return bool(segments) and all(
        not segment.unresolved
        and (segment.confidence or 0.0) >= BY_RULE
        and ((segment.attribute, segment.specifier) in expected or (segment.attribute, None) in expected)
        for segment in segments
    )
