"""The dialogue rules, in the order in which they apply."""

from collections.abc import Sequence
from functools import cached_property

from msgspec import Struct

from entendre.dialogue.answers import answer
from entendre.dialogue.borders import may_be_cut
from entendre.dialogue.cues import Cues, cues_of
from entendre.dialogue.dates import keep_order, share_ranges
from entendre.dialogue.draft import BY_RULE, Draft
from entendre.dialogue.extents import complete
from entendre.dialogue.habits import Habits, Role
from entendre.dialogue.negation import negate, settle_cues
from entendre.dialogue.omissions import add_everywhere, add_excluded, add_usual
from entendre.dialogue.repair import drop_verbs, repair
from entendre.dialogue.retraction import contrast, retract
from entendre.dictionary.call import Call
from entendre.dictionary.dictionary import Dictionary
from entendre.records import Result, Segment
from entendre.values import CLOCK_TYPES

_AUXILIARY = 5  # letters, at most


class Dialogue(Struct, dict=True):
    """The rules of a language, with what the examples say about them."""

    language: str
    habits: Habits

    @cached_property
    def _cues(self) -> Cues:
        return cues_of(self.language)

    def apply(self, result: Result, call: Call, dictionary: Dictionary) -> None:
        """Apply the rules to one reading, in place. Most readings need none, and pay only to show it."""
        context, segments, habits = call.context, result.segments, self.habits
        expected: Sequence[Role] = ()
        previous: Sequence[Segment] = ()
        if context is not None:
            previous = context.previous or ()
            if context.expects:
                expected = self._left_to_rules(context.expects, segments, dictionary)
        needed = dictionary.everywhere or (expected and not _is_answered(segments, expected))
        spanned = segments and segments[0].start is not None
        doubtful, moments = False, 0
        if habits.usual or (spanned and (dictionary.knows_values or call.listed)):
            doubtful, moments = self._inspect(result, dictionary)
        cued = False
        if spanned or needed or doubtful or previous:
            if call.scanned is not result.text:  # A turn's readings mostly have the same words.
                call.scanned, call.cued = result.text, self._cues.may_occur(result.text)
            cued = call.cued
        if cued or needed or doubtful:
            draft = Draft(result, call, dictionary, habits)
            self._redraft(draft, expected, previous, cued=cued, doubtful=doubtful)
            moments = len(result.segments)
        if moments > 1:
            share_ranges(result, call, dictionary)
            keep_order(result.segments, dictionary, habits.unordered)

    def _left_to_rules(self, expects: list[str], segments: list[Segment], dictionary: Dictionary) -> list[Role]:
        """The roles whose answers the engine has not learned; and, if it found nothing, the typed ones."""
        roles, answered = dictionary.roles, self.habits.answered
        return [
            roles[name]
            for name in expects
            if name not in answered or (not segments and roles[name][0] in dictionary.readers)
        ]

    def _inspect(self, result: Result, dictionary: Dictionary) -> tuple[bool, int]:
        """Whether a segment may be cut short, missing or a mere verb; and how many are dates or times."""
        segments, readers, habits = result.segments, dictionary.readers, self.habits
        moments = 0
        for at, segment in enumerate(segments):
            if segment.start is None:
                break
            if len(said := segment.text or "") <= _AUXILIARY and said.lower() in self._cues.auxiliaries:
                return True, 0
            if reader := readers.get(segment.attribute):
                borders = habits.borders_of(segment.attribute, reader)
                if may_be_cut(result.text, segments, at, reader, borders):
                    return True, 0
                moments += reader.type in CLOCK_TYPES
        usual = habits.usual.get(result.intent or "") if habits.usual else None
        return bool(usual and not {segment.attribute for segment in segments}.issuperset(usual)), moments

    def _redraft(
        self, draft: Draft, expected: Sequence[Role], previous: Sequence[Segment], *, cued: bool, doubtful: bool
    ) -> None:
        if cued:
            repair(draft)
        if doubtful:
            drop_verbs(draft)
            complete(draft)
        if cued:
            settle_cues(draft)
            add_excluded(draft)
        if expected or previous:
            answer(draft, expected, previous)
        elif doubtful:
            add_usual(draft, self.habits.usual.get(draft.result.intent or "", ()))
        if draft.dictionary.everywhere:
            add_everywhere(draft, draft.dictionary.everywhere)
        if cued:
            negate(draft)
            retract(draft)
            contrast(draft)
        draft.finish()


def _is_answered(segments: Sequence[Segment], expected: Sequence[Role]) -> bool:
    """Whether the engine is sure of what was asked for, and found nothing else."""
    return bool(segments) and all(
        not segment.unresolved
        and (segment.confidence or 0.0) >= BY_RULE
        and ((segment.attribute, segment.specifier) in expected or (segment.attribute, None) in expected)
        for segment in segments
    )
