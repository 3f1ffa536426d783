"""Self-correction within a turn: in "deux, non, trois", the three takes the place of the two."""

from itertools import pairwise

from entendre.dialogue.bare import is_bare
from entendre.dialogue.cues import CORRECTION, Cue
from entendre.dialogue.draft import Draft, Placed
from entendre.dictionary.runs import Run

_NOUN = 2  # words between a value and the cue that retracts it, as "rooms" in "two rooms, no, three"
_LEAD = 4  # words between the cue and the new value
_RECENT = 30  # words within which a value can be taken back


def retract(draft: Draft) -> None:
    """Negate each value that the speaker replaces, and give its role to a bare replacement."""
    for cue in draft.cues:
        if cue.kind == CORRECTION and cue.low and (pair := _pair(draft, cue)):
            old, new = pair
            if old.segment.mode == "+" and (new.segment.mode == "-") == (new.segment.value == old.segment.value):
                draft.set_mode(old, "-")


def contrast(draft: Draft) -> None:
    """In "not two nights, three", give the bare value the role of the one denied."""
    for old, new in pairwise(draft.placed()):
        alike = draft.lexicon(old).type == draft.lexicon(new).type and (
            draft.lexicon(old).type or old.segment.attribute == new.segment.attribute
        )
        if (old.segment.mode, new.segment.mode) == ("-", "+") and new.low - old.high <= _LEAD and alike:
            _replacement(draft, old.high, old, new, new.low)


def _pair(draft: Draft, cue: Cue) -> tuple[Placed, Placed] | None:
    """The value taken back and its replacement, either of which the engine may have missed or mislabelled."""
    start = cue.high
    while start < len(draft.said) and not draft.owners[start] and start - cue.high < _LEAD:
        if start not in draft.cued and draft.said[start] not in draft.language.padding:
            break
        start += 1
    new = draft.owners[start] if start < len(draft.said) else None
    earlier = [placed for placed in draft.placed(max(0, cue.low - _RECENT), cue.low) if placed is not new]
    for old in reversed(earlier) if earlier and _follows(draft, earlier[-1], cue) else ():
        if replacement := _replacement(draft, cue.high, old, new, start):
            return old, replacement
    if new and (run := _bare_before(draft, cue, new)):
        return draft.put(run, new.segment.attribute, new.segment.specifier), new
    return None


def _follows(draft: Draft, last: Placed, cue: Cue) -> bool:
    """Whether the cue comes right after a value, unlike that of "call Ann and say sorry to Bob"."""
    between = {draft.said[at] for at in range(last.high, cue.low) if at not in draft.cued}
    return len(between - draft.language.padding) <= _NOUN and between.isdisjoint(draft.language.conjunctions)


def _replacement(draft: Draft, after: int, old: Placed, new: Placed | None, start: int) -> Placed | None:
    """The value at `start`, in the role of `old`, if the words from `after` on give it no other."""
    attribute, specifier, lexicon = old.segment.attribute, old.segment.specifier, draft.lexicon(old)
    if new and (new.segment.attribute, new.segment.specifier) == (attribute, specifier):
        return new
    end = new.high if new else start + 1
    runs = [run for run in draft.values_in(lexicon, start, end) if after <= run[0]]
    if new and not runs:
        stranger = lexicon.open and draft.is_unknown(new)
        runs = [(new.low, new.high)] if stranger or new.segment.attribute == attribute else []
    if runs and is_bare(draft, runs[0], lexicon, specifier, after):
        return draft.reassign(runs[0], attribute, specifier)
    return None


def _bare_before(draft: Draft, cue: Cue, new: Placed) -> Run | None:
    """In "two, no, three nights", the two."""
    end = cue.low
    while end and draft.said[end - 1] in draft.language.fillers | draft.language.disjunctions:
        end -= 1
    lexicon = draft.lexicon(new)
    runs = [run for run in draft.values_in(lexicon, end - 1, end) if run[1] == end]
    return next((run for run in runs if is_bare(draft, run, lexicon, new.segment.specifier)), None)
