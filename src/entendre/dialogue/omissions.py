"""Values that the turn says, and that the engine missed."""

from collections import defaultdict
from collections.abc import Sequence

from entendre.dialogue.cues import EXCLUSION
from entendre.dialogue.draft import Draft
from entendre.dictionary.runs import Run, covering

_PARTICLES = 2  # words between an exclusion and its noun


def add_excluded(draft: Draft) -> None:
    """After "without", take a listed value that the engine missed, if one attribute alone lists it."""
    for cue in draft.cues:
        if cue.kind != EXCLUSION or cue.high == len(draft.words) or draft.owners[cue.high]:
            continue
        found = [
            (run, lexicon.name)
            for lexicon in draft.dictionary.attributes.values()
            if (lexicon.listed or lexicon.name in draft.call.listed) and not lexicon.reader
            for run in draft.values_in(lexicon, cue.high, cue.high + _PARTICLES + 1)
            if cue.high <= run[0] and draft.language.particles.issuperset(draft.said[cue.high : run[0]])
        ]
        if len(found) == 1 and not draft.placed(*found[0][0]) and not draft.pause_before(cue.high):
            draft.put(*found[0], None)


def add_everywhere(draft: Draft, attributes: Sequence[str]) -> None:
    """Make a segment of each match that touches none, the longest first."""
    found = [
        (start - end, start, rank, end, name)
        for rank, name in enumerate(attributes)
        for start, end in draft.dictionary.attributes[name].spans(draft.text, draft.call)
    ]
    for _, start, _, end, name in sorted(found):
        low, high = covering(draft.words, start, end)
        owners = draft.placed(low, high)
        # A bare number gives way to a longer match, as "100" does to "$100".
        partial = all(
            low <= owner.low
            and owner.high <= high
            and owner.high - owner.low < high - low
            and draft.lexicon(owner).everywhere
            and not owner.segment.specifier
            for owner in owners
        )
        if low < high and partial:
            draft.put((low, high), name, None)


def add_usual(draft: Draft, attributes: Sequence[str]) -> None:
    """Give an intent a typed attribute that it seldom lacks, if the turn has one spare value that fits nothing else."""
    found = {placed.segment.attribute for placed in draft.placed()}
    claims: defaultdict[Run, list[str]] = defaultdict(list)
    for name in attributes:
        if name in found or not (lexicon := draft.dictionary.attributes.get(name)):
            continue
        runs = [run for run in draft.values_of(lexicon) if _is_spare(draft, run)]
        bare = [] if runs else [run for run in draft.numerals_of(lexicon) if _is_spare(draft, run)]
        if len(runs) == 1 or (len(bare) == 1 and _is_amount(draft, bare[0])):
            claims[(runs or bare)[0]].append(name)
    for run, names in claims.items():
        if len(names) == 1 and _is_spare(draft, run):
            draft.put(run, names[0], None)


def _is_spare(draft: Draft, run: Run) -> bool:
    low, high = run
    return all(low <= owner.low and owner.high <= high and draft.is_unknown(owner) for owner in draft.placed(*run))


def _is_amount(draft: Draft, run: Run) -> bool:
    """Whether a number follows the verb, a preposition or a segment, and counts nothing. Not so in "dim light 2"."""
    low, high = run
    led = low <= 1 or draft.said[low - 1] in draft.language.prepositions or draft.owners[low - 1] is not None
    return led and draft.ends_phrase(high)
