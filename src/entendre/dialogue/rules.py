"""The dialogue rules, in the order in which they apply."""

from functools import cached_property

from msgspec import Struct

from entendre.dialogue.answers import answer
from entendre.dialogue.cues import Cues, cues_of
from entendre.dialogue.draft import Draft
from entendre.dialogue.habits import Habits
from entendre.dialogue.negation import negate, settle_cues
from entendre.dialogue.retraction import retract, separate
from entendre.dialogue.typed import add_everywhere, share_ranges
from entendre.dictionary.call import Call
from entendre.dictionary.dictionary import Dictionary
from entendre.dictionary.typed import Reader
from entendre.records import Result


class Dialogue(Struct, dict=True):
    """The rules, with what the examples say about them. Readers are given by attribute."""

    language: str
    habits: Habits
    everywhere: list[tuple[str, Reader]]
    ranged: dict[str, Reader]

    @cached_property
    def _cues(self) -> Cues:
        return cues_of(self.language)

    def apply(self, result: Result, call: Call, dictionary: Dictionary) -> None:
        """Apply the rules to one reading, in place."""
        context = call.context
        expected = []
        if context is not None and context.expects:
            expected = [
                dictionary.roles[name] for name in context.expects if name not in self.habits.answered
            ]
        previous = (context.previous if context is not None else None) or ()
        cued = bool(result.segments or expected or previous or self.everywhere) and self._cues.may_occur(
            result.text
        )
        if cued or expected or self.everywhere:
            draft = Draft(result, call, dictionary, self.habits)
            if cued:
                separate(draft)
                settle_cues(draft)
            if expected or previous:
                answer(draft, expected, previous)
            add_everywhere(draft, self.everywhere)
            if cued:
                negate(draft)
                retract(draft)
            draft.finish()
        if self.ranged and len(result.segments) > 1:
            share_ranges(result, call, self.ranged)
