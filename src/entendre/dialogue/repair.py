"""An engine that has seen few examples draws poor spans around the small words that they lack."""

from entendre.dialogue.cues import BREAK, CORRECTION, IDIOM, PREFIX, Cue
from entendre.dialogue.draft import Draft, Placed
from entendre.dictionary.runs import Run


def repair(draft: Draft) -> None:
    """Cut back, split or drop each segment that swallowed a cue."""
    for placed in draft.placed():
        inside = [cue for cue in draft.cues_in(placed.low, placed.high) if cue.kind != BREAK]
        runs = _mended(draft, placed, inside) if inside and placed.segment.attribute not in draft.habits.prose else None
        if runs is not None:
            draft.remove(placed)
            for run in runs:
                draft.put(run, placed.segment.attribute, placed.segment.specifier, placed.segment.mode)


def drop_verbs(draft: Draft) -> None:
    """Drop a name that its pronoun shows to be a verb: "will you call", "I may"."""
    language, said = draft.language, draft.said
    for placed in draft.placed():
        at = placed.low
        if placed.high == at + 1 and said[at] in language.auxiliaries:
            opens = draft.pause_before(at) or said[at - 1] in language.openers
            beside = at + 1 if opens else at - 1
            if not draft.pause_before(max(at, beside)) and said[beside] in language.subjects:
                draft.remove(placed)


def _mended(draft: Draft, placed: Placed, cues: list[Cue]) -> list[Run] | None:
    """The spans that should take the segment's place, or None if it is sound."""
    low, high, language = placed.low, placed.high, draft.language
    known = [run for run in draft.values_in(draft.lexicon(placed), low, high) if low <= run[0] and run[1] <= high]
    valued = {at for run in known for at in range(*run)}
    cues = [cue for cue in cues if valued.isdisjoint(range(cue.low, cue.high))]
    if not cues:
        return None
    spent = {at for cue in cues for at in range(cue.low, cue.high)}
    rest = [at for at in range(low, high) if at not in spent and draft.said[at] not in language.padding]
    if not rest:
        return [] if draft.is_unknown(placed) else None
    if all(cue.kind == IDIOM for cue in cues):
        return None
    if len(known) > 1 and any(known[0][1] <= cue.low < known[-1][0] for cue in cues):
        return known  # "two, no, three"
    if known and cues[0].low >= known[-1][1] and cues[0].low > rest[-1] and _reads_alike(draft, placed, cues[0].low):
        return [(low, cues[0].low)]  # "two, no"
    if known and valued.issuperset(rest) and draft.is_unknown(placed):
        return known  # "not Paris", as an unknown name
    if placed.segment.unresolved and cues[0].kind in (CORRECTION, PREFIX) and cues[-1].high <= rest[0]:
        return [(rest[0], high)]
    return None


def _reads_alike(draft: Draft, placed: Placed, end: int) -> bool:
    segment = placed.segment
    found = draft.lexicon(placed).resolve(draft.between(placed.low, end), segment.mode, draft.call)
    return draft.is_unknown(placed) or (found is not None and found[0] == segment.value)
