"""A bare value corrects `context.previous` if the turn holds a correction, and else answers `context.expects`."""

from collections.abc import Callable, Sequence
from itertools import islice

from entendre.dialogue.bare import is_bare
from entendre.dialogue.cues import CORRECTION, EXCLUSION, IDIOM, NEGATION
from entendre.dialogue.draft import Draft
from entendre.dialogue.habits import Role
from entendre.dictionary.lexicon import Lexicon
from entendre.dictionary.runs import Run, spell
from entendre.records import Segment

_NAME = 4  # words in an unknown value
_LONG = 24  # words in a turn that is no longer an answer


def answer(draft: Draft, expected: Sequence[Role], previous: Sequence[Segment]) -> None:
    """Give the turn's bare values to the role that they correct, or else to the one asked for."""
    if len(draft.words) <= _LONG and _answer_briefly(draft, expected, previous):
        return
    if dictated := [role for role in expected if role[0] in draft.habits.prose]:
        _dictate(draft, *dictated[0])


def _answer_briefly(draft: Draft, expected: Sequence[Role], previous: Sequence[Segment]) -> bool:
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
                return True
    return False


def _dictate(draft: Draft, attribute: str, specifier: str | None) -> None:
    """Where free text was asked for, the whole turn is that text, unless it is a request or gives a known value."""
    core = _core(draft)
    if core is None or draft.said[core[0]] in draft.language.requests:
        return
    if draft.habits.ordinary_set.issuperset(draft.said):
        return  # "hang up"
    if any(cue.kind == IDIOM and cue.low <= core[0] and core[1] <= cue.high for cue in draft.cues):
        return  # "I don't know"
    if all(draft.is_unknown(placed) and placed.segment.attribute != attribute for placed in draft.placed()):
        draft.put((0, len(draft.words)), attribute, specifier)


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
    if lexicon.reader:
        low, high = core or whole
        if not 0 < high - low <= _NAME:
            return []
        if numerals := draft.numerals_of(lexicon):
            return numerals
        readable = (run for run in (core, whole) if run and lexicon.reader.rules.is_whole(draft.between(*run)))
        return list(islice(readable, 1))  # "a couple", "just me"
    return [core] if core and lexicon.recognise(draft.between(*core), draft.call) else []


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
