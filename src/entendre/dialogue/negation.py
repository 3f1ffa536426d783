"""The scope of a negation.

A cue negates the first segment after it in its clause, and those joined to that one: by "or", by "and" if
they are alike, or as a list after an exclusion. So "not Monday, Tuesday" affirms Tuesday, with or without
its comma.
"""

from collections.abc import Iterator
from itertools import dropwhile
from typing import NamedTuple

from entendre.dialogue.cues import (
    CORRECTION,
    DETERMINER,
    EXCEPTIVE,
    EXCLUSION,
    NEGATION,
    PREFIX,
    REFUSAL,
    Cue,
)
from entendre.dialogue.draft import Draft, Placed
from entendre.dictionary.runs import spell
from entendre.words.tokeniser import HYPHEN, JOINED

WINDOW = 2  # words before a segment that may account for its mode
_REACH = 6  # words between a cue and its segment
_RECENT = 30  # words before a cue that may bear on it
_LINK = 3  # words between two segments of one scope


class Scope(NamedTuple):
    """A cue and its segments. It is `close` if only small words separate it from the first."""

    cue: Cue
    segments: list[Placed]
    close: bool

    def uses(self, draft: Draft) -> list[str]:
        """This use of the cue, from the most general description to the most particular."""
        first = self.segments[0]
        if not self.close:
            return ["…", f"{self.cue.phrase} …"]
        use = f"{self.cue.phrase} [{first.segment.attribute}]"
        return [use, f"{use} {spell(draft.words[first.low : first.high])}"]


def settle_cues(draft: Draft) -> None:
    """Give each ambiguous cue its kind, and forget those that are part of a value, as in "No Doubt"."""
    settled = []
    for cue in draft.cues:
        owner = draft.owners[cue.high - 1] or draft.owners[cue.low]
        if (
            owner
            and cue.kind in (NEGATION, EXCLUSION, DETERMINER, PREFIX, CORRECTION)
            and not _is_extra(draft, cue, owner)
        ):
            continue
        if cue.kind == DETERMINER:
            cue = cue._replace(kind=EXCLUSION if _determines(draft, cue) else CORRECTION)
        elif cue.kind == PREFIX:
            cue = cue._replace(kind=EXCLUSION if _determines(draft, cue) and _is_tied(draft, cue) else CORRECTION)
        elif cue.kind == EXCEPTIVE and _excepts(draft, cue):
            cue = cue._replace(kind=EXCLUSION)
        settled.append(cue)
    draft.set_cues(settled)


def negate(draft: Draft) -> None:
    """Negate the segments in a cue's scope, and affirm those to which the engine wrongly stretched it."""
    found = [scope for scope in scopes(draft) if draft.habits.harmless_set.isdisjoint(scope.uses(draft))]
    inside = {placed for scope in found for placed in scope.segments}
    for placed in draft.placed():
        mode = placed.segment.mode
        if placed in inside and mode == "+":
            draft.set_mode(placed, "-")
        elif placed not in inside and mode == "-" and draft.habits.exhaustive and _is_spared(draft, placed, found):
            draft.set_mode(placed, "+")


def scopes(draft: Draft) -> Iterator[Scope]:
    """The scope of each cue that has one."""
    stops = {cue.low for cue in draft.cues if draft.outside(cue) or cue.kind in (NEGATION, EXCLUSION)}
    for cue in draft.cues:
        if cue.kind == REFUSAL and cue.low and (before := draft.owners[cue.low - 1]) and draft.outside(cue):
            yield Scope(cue, [before], close=True)
        elif cue.kind in (NEGATION, EXCLUSION) and (first := _first(draft, cue, stops)):
            close = draft.language.close.issuperset(draft.said[cue.high : first.low])
            # An exclusion governs one noun phrase: "no extra cheese", and not "no parking in Lyon".
            if close or cue.kind == NEGATION or _is_modifier(draft, cue, first):
                yield Scope(cue, _joined(draft, cue, first), close)


def _is_modifier(draft: Draft, cue: Cue, first: Placed) -> bool:
    words = list(dropwhile(draft.language.close.__contains__, draft.said[cue.high : first.low + 1]))
    return len(words) <= _LINK and draft.language.minor.isdisjoint(words)


def _is_spared(draft: Draft, placed: Placed, found: list[Scope]) -> bool:
    """Whether the turn's cues are all accounted for without this segment."""
    if any(at in draft.cued for at in range(placed.low, placed.high)):
        return False
    valued = {at for run in draft.values_in(draft.lexicon(placed), placed.low, placed.high) for at in range(*run)}
    window = range(max(0, placed.low - WINDOW), placed.high)
    if any(draft.said[at] in draft.habits.negative for at in window if at not in valued and at not in draft.cued):
        return False
    return bool(found) or any(cue.kind == CORRECTION and cue.high <= placed.low for cue in draft.cues)


def _is_extra(draft: Draft, cue: Cue, owner: Placed) -> bool:
    """Whether a segment that holds a cue means the same without it, as "no parking" does."""
    if cue.low < owner.low or cue.high >= owner.high:
        return cue.low < owner.low
    rest = draft.lexicon(owner).resolve(draft.between(cue.high, owner.high), owner.segment.mode, draft.call)
    return owner.segment.unresolved is True or (rest is not None and rest[0] == owner.segment.value)


def _determines(draft: Draft, cue: Cue) -> bool:
    """Whether "no" stands before a noun. Numbers, dates and names take no determiner."""
    if draft.pause_before(cue.high) or draft.said[cue.high] in draft.language.padding:
        return False
    if draft.cues_in(cue.high, cue.high + 1):
        return False
    owner = draft.owners[cue.high]
    if owner is None:
        return not draft.said[cue.high][0].isdigit()
    lexicon = draft.lexicon(owner)
    return owner.low < cue.high or not (lexicon.reader or lexicon.patterns or lexicon.name in draft.habits.names)


def _is_tied(draft: Draft, cue: Cue) -> bool:
    """Whether "non" belongs to the next word, and is neither an answer nor a change of mind."""
    after = draft.owners[cue.high]
    if after is None or draft.owners[cue.low] or draft.words[cue.high].gap == HYPHEN:
        return after is not None
    if draft.pause_before(cue.low) or draft.language.padding.issuperset(
        draft.said[max(0, cue.low - _RECENT) : cue.low]
    ):
        return False
    earlier = [placed.segment.attribute for placed in draft.placed(max(0, cue.low - _RECENT), cue.low)]
    return not (after.segment.attribute in earlier or (earlier and after.segment.unresolved))


def _excepts(draft: Draft, cue: Cue) -> bool:
    """Whether "but" means "except": it follows a universal, and no new clause follows it."""
    if draft.language.universals.isdisjoint(draft.said[max(0, cue.low - _REACH) : cue.low]):
        return False
    following = draft.placed(cue.high, cue.high + _LINK)
    if not following or not draft.language.minor.issuperset(draft.said[cue.high : following[0].low]):
        return False
    attribute = following[0].segment.attribute
    return draft.said[cue.high] not in draft.language.prepositions or any(
        placed.segment.attribute == attribute for placed in draft.placed(max(0, cue.low - _RECENT), cue.low)
    )


def _first(draft: Draft, cue: Cue, stops: set[int]) -> Placed | None:
    for at in range(cue.high, min(len(draft.words), cue.high + _REACH + 1)):
        if draft.pause_before(at) or at in stops:
            return None
        if draft.owners[at]:
            return draft.owners[at]
    return None


def _joined(draft: Draft, cue: Cue, first: Placed) -> list[Placed]:
    language = draft.language
    scope, last = [first], first
    pending: list[Placed] = []  # items of a list, which count once "or" closes it
    lead = set(draft.said[cue.low : first.low])
    while following := draft.placed(last.high, last.high + _LINK + 1):
        placed = following[0]
        # A segment may hold its own small words, as "ou de piscine" does.
        end = placed.low
        while end < placed.high - 1 and draft.said[end] in language.minor and draft.words[end + 1].gap != JOINED:
            end += 1
        link = set(draft.said[last.high : end]) - language.fillers
        alike = placed.segment.attribute == last.segment.attribute
        if any(
            other.phrase not in language.conjunctions
            for other in draft.cues_in(last.high, end)
            if other.low >= last.high
        ):
            break
        either = not link.isdisjoint(language.disjunctions) and link <= language.minor
        both = alike and not link.isdisjoint(language.conjunctions) and link <= language.conjunctions | lead
        if either or both:
            scope += [*pending, placed]
            pending = []
        elif alike and cue.kind == EXCLUSION and link <= lead and len(scope) == 1:
            pending.append(placed)
        else:
            break
        last = placed
    return scope
