"""Self-correction within a turn: in "deux, non, trois", the three takes the place of the two."""

from entendre.dialogue.answers import is_bare
from entendre.dialogue.cues import CORRECTION, Cue
from entendre.dialogue.draft import Draft, Placed, Run

_NOUN = 2  # words between a value and the cue that retracts it, as "rooms" in "two rooms, no, three"
_LEAD = 4  # words between the cue and the new value
_RECENT = 30  # words within which a value can be taken back


def separate(draft: Draft) -> None:
    """Split a segment that runs over a correction, or over a negation, and holds a value on each side."""
    for placed in draft.placed():
        if draft.cued.isdisjoint(range(placed.low + 1, placed.high - 1)):
            continue
        segment = placed.segment
        runs = [run for run in draft.values_of(draft.lexicon(placed)) if placed.low <= run[0] < placed.high]
        if len(runs) > 1 and not draft.cued.isdisjoint(range(runs[0][1], runs[-1][0])):
            for run in runs:
                draft.put(run, segment.attribute, segment.specifier)


def retract(draft: Draft) -> None:
    """Negate each value that the speaker replaces, and give its role to a bare replacement."""
    for cue in draft.cues:
        if cue.kind == CORRECTION and cue.low and (pair := _pair(draft, cue)):
            old, new = pair
            if old.segment.mode == "+" and (new.segment.mode == "-") == (
                new.segment.value == old.segment.value
            ):
                draft.set_mode(old, "-")


def _pair(draft: Draft, cue: Cue) -> tuple[Placed, Placed] | None:
    """The value taken back and its replacement, either of which the engine may have missed or mislabelled."""
    start = cue.high
    while start < len(draft.said) and not draft.owners[start] and start - cue.high < _LEAD:
        if start not in draft.cued and draft.said[start] not in draft.language.padding:
            break
        start += 1
    new = draft.owners[start] if start < len(draft.said) else None
    earlier = [placed for placed in draft.placed(max(0, cue.low - _RECENT), cue.low) if placed is not new]
    for old in reversed(earlier):
        if old is not earlier[-1] and cue.low - earlier[-1].high > _NOUN + _LEAD:
            break
        if replacement := _replacement(draft, cue, old, new, start):
            return old, replacement
    if new and (run := _bare_before(draft, cue, new)):
        return draft.put(run, new.segment.attribute, new.segment.specifier), new
    return None


def _replacement(draft: Draft, cue: Cue, old: Placed, new: Placed | None, start: int) -> Placed | None:
    attribute, specifier, lexicon = old.segment.attribute, old.segment.specifier, draft.lexicon(old)
    if new and (new.segment.attribute, new.segment.specifier) == (attribute, specifier):
        return new
    runs = [
        run
        for run in draft.values_of(lexicon)
        if cue.high <= run[0] <= start < run[1] or (new and new.low <= run[0] < new.high)
    ]
    if (
        not runs
        and new
        and (new.segment.attribute == attribute or (lexicon.open and draft.lexicon(new).plain))
    ):
        runs = [(new.low, new.high)]
    if runs and is_bare(draft, runs[0], lexicon, specifier, cue.high):
        run = (new.low, new.high) if new and new.low <= runs[0][0] and runs[0][1] <= new.high else runs[0]
        return draft.put(run, attribute, specifier, new.segment.mode if new else "+")
    return None


def _bare_before(draft: Draft, cue: Cue, new: Placed) -> Run | None:
    """In "two, no, three nights", the two."""
    end = cue.low
    while end and draft.said[end - 1] in draft.language.fillers | draft.language.disjunctions:
        end -= 1
    lexicon = draft.lexicon(new)
    runs = [run for run in draft.values_of(lexicon) if run[1] == end]
    return next((run for run in runs if is_bare(draft, run, lexicon, new.segment.specifier)), None)
