"""Bare values: those whose words do not say what they are a value of."""

from entendre.dialogue.draft import Draft, Placed
from entendre.dialogue.habits import role_of
from entendre.dictionary.lexicon import Lexicon
from entendre.dictionary.runs import Run
from entendre.records import Segment


def is_bare(draft: Draft, run: Run, lexicon: Lexicon, specifier: str | None, start: int = 0) -> bool:
    """Whether no word from `start` on makes these words a value of something else."""
    low, high = run
    owners = draft.placed(low, high)
    if sum(low <= owner.low and owner.high <= high for owner in owners) > 1 and lexicon.reader:
        return False  # the two ends of a range, which the engine told apart
    if any(owner.segment.mode == "?" and owner.segment.value is None for owner in owners):
        return False
    if owners and _is_quantity(draft, owners[-1]):
        return False

    def is_silent(at: int) -> bool:
        word = draft.said[at]
        small = at in draft.cued or word in draft.language.padding or word in lexicon.carriers
        return small or bool(draft.values_in(lexicon, at, at + 1))

    if not all(is_silent(at) for owner in owners for at in range(owner.low, owner.high) if not low <= at < high):
        return False
    for step, at in ((-1, low - 1), (1, high)):
        while start <= at < len(draft.said) and not draft.pause_before(at + (step < 0)) and at not in draft.cued:
            if draft.owners[at] and draft.owners[at] not in owners:
                break
            if not is_silent(at):
                return False
            at += step
    return not (owners and _is_told(draft, run, owners[0].segment, role_of(lexicon.name, specifier)))


def _is_quantity(draft: Draft, placed: Placed) -> bool:
    """Whether a number counts the segment after it, as in "two doubles"."""
    noun = None if draft.pause_before(placed.high) else draft.owners[placed.high]
    if noun is None or draft.lexicon(placed).type != "number" or draft.said[noun.low] in draft.language.padding:
        return False
    return not (draft.lexicon(noun).reader or draft.is_unknown(noun) or noun.segment.attribute in draft.habits.names)


def _is_told(draft: Draft, run: Run, found: Segment, role: str) -> bool:
    """Whether a preposition speaks for the role that the engine found, as "from" does in "from Paris"."""
    near = draft.language.prepositions.intersection(draft.said[max(0, run[0] - 2) : run[0] + 1])
    known = draft.habits.prepositions
    theirs = known.get(role_of(found.attribute, found.specifier), ())
    return found.attribute != role and any(word in theirs and word not in known.get(role, ()) for word in near)
