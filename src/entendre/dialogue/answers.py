"""Bare values: those whose words do not say what they are a value of.

A bare value corrects `context.previous` if the turn holds a correction, and else answers `context.expects`.
"""

from collections.abc import Callable, Sequence

from entendre import values
from entendre.dialogue.cues import CORRECTION, EXCLUSION, NEGATION
from entendre.dialogue.draft import Draft, Placed, Run
from entendre.dialogue.habits import role_of
from entendre.dictionary.carriers import covering, spell
from entendre.dictionary.lexicon import Lexicon
from entendre.records import Segment

Role = tuple[str, str | None]

_NAME = 4  # words in an unknown value
_LONG = 24  # words in a turn that is no longer an answer


def answer(draft: Draft, expected: Sequence[Role], previous: Sequence[Segment]) -> None:
    """Give the turn's bare values to the role that they correct, or else to the one asked for."""
    if len(draft.words) > _LONG:
        return
    corrected = [(segment.attribute, segment.specifier) for segment in _corrected(draft, previous)]
    for placed in draft.placed():
        if placed.segment.unresolved and draft.language.padding.issuperset(draft.said[placed.low : placed.high]):
            draft.remove(placed)
    attempts: list[tuple[Sequence[Role], Callable[[Draft, Lexicon], list[Run]]]] = [
        (corrected, Draft.values_of),
        (corrected, _read_whole),
        (expected, Draft.values_of),
        (expected, _read_whole),
        (corrected, _tagged),
        (expected, _tagged),
        (corrected, _unknown),
        (expected, _unknown),
    ]
    for roles, find in attempts:
        for attribute, specifier in dict.fromkeys(roles):
            lexicon = draft.dictionary.attributes.get(attribute)
            if lexicon is None:
                continue
            runs = [run for run in find(draft, lexicon) if is_bare(draft, run, lexicon, specifier)]
            for run in runs:
                _assign(draft, run, attribute, specifier, roles if roles is expected else ())
            if runs:
                return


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


def _corrected(draft: Draft, previous: Sequence[Segment]) -> list[Segment]:
    """The segments of the last turn that this one may correct, the latest first."""
    given = [segment for segment in reversed(previous) if segment.mode in "+~"]
    given.sort(key=lambda segment: segment.start is None)
    if not given:
        return []
    # "Not two, three" names the value that it corrects.
    if any(cue.kind in (NEGATION, EXCLUSION) for cue in draft.cues):
        denied = [segment for segment in given if _is_repeated(draft, segment)]
        if denied:
            return denied
    spoken = (at for at, word in enumerate(draft.said) if word not in draft.language.padding)
    content = [at for at in spoken if at not in draft.cued]
    # A correction between two values is about this turn, not the last.
    framing = [cue for cue in draft.cues if content and not content[0] < cue.low < content[-1]]
    return given if any(cue.kind == CORRECTION for cue in framing) else []


def _is_repeated(draft: Draft, segment: Segment) -> bool:
    lexicon = draft.dictionary.attributes.get(segment.attribute)
    if lexicon is None:
        return False
    found = (lexicon.resolve(draft.between(*run), "+", draft.call) for run in draft.values_of(lexicon))
    return any(value and value[0] == segment.value for value in found)


def _assign(draft: Draft, run: Run, attribute: str, specifier: str | None, allowed: Sequence[Role]) -> None:
    """The engine's role stands if it is among those asked for."""
    asked = [*allowed, (attribute, specifier)]
    for found in [owner.segment for owner in draft.placed(*run)[:1] if not owner.segment.unresolved]:
        if (found.attribute, found.specifier) in asked or (found.attribute, None) in asked:
            attribute, specifier = found.attribute, found.specifier
    draft.reassign(run, attribute, specifier)


def _core(draft: Draft) -> Run | None:
    """The turn without the padding and the cues at its ends."""
    kept = [at for at, word in enumerate(draft.said) if at not in draft.cued and word not in draft.language.padding]
    return (kept[0], kept[-1] + 1) if kept else None


def _read_whole(draft: Draft, lexicon: Lexicon) -> list[Run]:
    """Words that are a value only once it is known of what: "seven" for a time, or a misspelling."""
    whole, core = (0, len(draft.words)), _core(draft)
    if lexicon.labelled and draft.words:
        for low, high in (whole, core or whole):
            if spell(draft.words[low:high]) in lexicon.labelled.rows:
                return [(low, high)]
    if core is None:
        return []
    text = draft.between(*core)
    if lexicon.reader:
        if core[1] - core[0] > _NAME:
            return []
        numbers = values.find("number", draft.text, language=lexicon.language)
        numbers += values.find("ordinal", draft.text, language=lexicon.language)
        runs = [covering(draft.words, start, end) for start, end, _ in numbers]
        return [
            run for run in dict.fromkeys(runs) if lexicon.reader.at(draft.between(*run), draft.call.clock) is not None
        ]
    return [core] if lexicon.recognise(text, draft.call) else []


def _tagged(draft: Draft, lexicon: Lexicon) -> list[Run]:
    """What the engine found for this attribute, or for another that does not know the words."""
    takes_any = lexicon.open and not lexicon.reader
    return [
        (placed.low, placed.high)
        for placed in draft.placed()
        if placed.segment.attribute == lexicon.name
        or (takes_any and draft.lexicon(placed).open and _is_unknown(draft, (placed.low, placed.high)))
    ]


def _unknown(draft: Draft, lexicon: Lexicon) -> list[Run]:
    """For an open attribute, a few words that mean nothing else."""
    core = _core(draft)
    if core is None or not lexicon.open or lexicon.reader or core[1] - core[0] > _NAME:
        return []
    (low, high), language = core, draft.language
    said = set(draft.said[low:high]) - language.particles
    if said & draft.habits.ordinary_set or said & language.requests or said & language.padding:
        return []
    if draft.cues_in(low, high) or not _is_unknown(draft, core):
        return []
    titled = low and draft.said[low - 1] in language.articles and lexicon.name in draft.habits.names
    return [(low - 1 if titled else low, high)]


def _is_unknown(draft: Draft, run: Run) -> bool:
    for placed in draft.placed(*run):
        lexicon = draft.lexicon(placed)
        if draft.values_in(lexicon, *run) or not (lexicon.open or placed.segment.unresolved):
            return False
    return True
