"""What the examples show about the rules: above all, where a cue does not negate."""

from collections import Counter, defaultdict
from collections.abc import Sequence

from msgspec.structs import replace

from entendre.dialogue.cues import cues_of
from entendre.dialogue.dates import backward_dates
from entendre.dialogue.draft import Draft
from entendre.dialogue.extents import borders_of, cuts, may_be_cut, surroundings
from entendre.dialogue.habits import Habits, role_of
from entendre.dialogue.negation import WINDOW, negate, scopes, settle_cues
from entendre.dialogue.retraction import retract
from entendre.dialogue.rules import Dialogue
from entendre.dictionary.call import call_for
from entendre.dictionary.carriers import margins
from entendre.dictionary.dictionary import Dictionary
from entendre.dictionary.runs import covering, spell
from entendre.records import Record, Result, value_of
from entendre.words.tokeniser import split_all

_ANSWERED = 30  # contexts that expect a role, from which the engine has learned its answers
_SEEN = 1000  # values kept of an open attribute
_ORDINARY = 5000
_PROSE = 3  # the mean number of words past which values are free text
_EXHAUSTIVE = 0.9
_USUAL = 0.75  # of an intent's examples


def learn_dialogue(dictionary: Dictionary, records: Sequence[Record]) -> Dialogue:
    """The rules for a dictionary and its tidied, aligned examples."""
    habits = _vocabulary(dictionary, records)
    habits = replace(habits, borders=_borders(dictionary, records, habits), usual=_usual(dictionary, records))
    habits = replace(habits, harmless=_harmless(dictionary, records, habits))
    return Dialogue(dictionary.language, replace(habits, exhaustive=_exhaustive(dictionary, records, habits)))


def _vocabulary(dictionary: Dictionary, records: Sequence[Record]) -> Habits:
    language = cues_of(dictionary.language)
    ordinary: Counter[str] = Counter()
    near: dict[bool, set[str]] = {False: set(), True: set()}  # by whether the segment is negated
    capitals: Counter[str] = Counter()
    lengths: Counter[str] = Counter()
    prose: dict[str, None] = {}
    seen: defaultdict[str, Counter[str]] = defaultdict(Counter)
    prepositions: defaultdict[str, set[str]] = defaultdict(set)
    for record, words in zip(records, split_all([record.text or "" for record in records]), strict=True):
        said = [word.folded for word in words]
        outside = said.copy()
        for segment in record.segments:
            if segment.start is None or segment.end is None:
                continue
            name, lexicon = segment.attribute, dictionary.attributes[segment.attribute]
            low, high = covering(words, segment.start, segment.end)
            outside[low:high] = [""] * (high - low)
            near[segment.mode == "-"].update(said[max(0, low - WINDOW) : high])
            core = low + margins(words[low:high], language.minor, ())[0]
            lead = [word for word in outside[max(0, low - 2) : low] + said[low:core] if word in language.prepositions]
            prepositions[role_of(name, segment.specifier)].update(lead[-1:])
            capitals[name] += 1 if (record.text or "")[words[core].start].isupper() else -1
            if lexicon.open and not lexicon.reader:
                lengths[name] += high - low - _PROSE
                if segment.mode == "+" and high - low > 1 and language.may_occur(segment.text or ""):
                    prose[name] = None
                leading, trailing = margins(words[low:high], lexicon.before, lexicon.after)
                seen[name][spell(words[low + leading : high - trailing])] += 1
        ordinary.update(filter(None, outside))
    for name, phrases in dictionary.listed().items():
        capitals[name] = sum(1 if phrase[:1].isupper() else -1 for phrase in phrases[:_SEEN])
    asked = Counter(name for record in records if record.context for name in record.context.expects or ())
    return Habits(
        negative=sorted(near[True] - near[False] - language.close),
        answered=[name for name, count in asked.items() if count >= _ANSWERED],
        prepositions={role: sorted(words) for role, words in prepositions.items() if words},
        names=list(+capitals),
        prose=list(prose | dict.fromkeys(+lengths)),
        unordered=sorted(
            {first.attribute for record in records for first, _ in backward_dates(record.segments, dictionary)}
        ),
        seen={name: [key for key, _ in keys.most_common(_SEEN)] for name, keys in seen.items()},
        ordinary=[word for word, _ in ordinary.most_common(_ORDINARY)] if dictionary.attributes else [],
    )


def _draft(dictionary: Dictionary, record: Record, habits: Habits) -> Draft:
    """An example as the rules would meet it, had the engine found its segments."""
    call = call_for(record.context)
    segments = [replace(segment, value=value_of(segment, record.text)) for segment in record.segments]
    for segment, labelled in zip(segments, record.segments, strict=True):
        if segment.start is not None and labelled.value is not segment.value:
            dictionary.normalise(segment, call)
    draft = Draft(Result(text=record.text or "", segments=segments), call, dictionary, habits)
    settle_cues(draft)
    return draft


def _borders(dictionary: Dictionary, records: Sequence[Record], habits: Habits) -> dict[str, list[str]]:
    """The words beside each typed attribute's spans, and any others that the rules would wrongly add to them."""
    readers = dictionary.readers
    borders: dict[str, set[str]] = {name: set() for name in readers}
    for record in records if readers else ():
        text, segments = record.text or "", record.segments
        typed = [
            (at, one.attribute) for at, one in enumerate(segments) if one.start is not None and one.attribute in readers
        ]
        for at, name in typed:
            borders[name].update(borders_of(surroundings(text, segments, at, readers[name]), readers[name]))
        if any(may_be_cut(text, segments, at, readers[name], borders[name]) for at, name in typed):
            for placed, _, _, added, _ in cuts(_draft(dictionary, record, habits)):
                borders[placed.segment.attribute].update(added or ())
    return {name: sorted(words) for name, words in borders.items()}


def _usual(dictionary: Dictionary, records: Sequence[Record]) -> dict[str, list[str]]:
    examples = Counter(record.intent for record in records)
    having: Counter[tuple[str, str]] = Counter()
    for record in records if dictionary.readers else ():
        if isinstance(record.intent, str):
            said = {one.attribute: None for one in record.segments if one.start is not None and not one.specifier}
            having.update((record.intent, name) for name in said if name in dictionary.readers)
    usual: dict[str, list[str]] = {}
    for (intent, name), count in having.items():
        if count >= max(2, _USUAL * examples[intent]):
            usual.setdefault(intent, []).append(name)
    return usual


def _harmless(dictionary: Dictionary, records: Sequence[Record], habits: Habits) -> list[str]:
    """One example clears a cue before its own words; it takes two wordings to clear it more generally."""
    language = cues_of(dictionary.language)
    balance: Counter[str] = Counter()
    wordings: defaultdict[str, set[str]] = defaultdict(set)
    for record in records:
        if record.segments and language.may_occur(record.text or ""):
            draft = _draft(dictionary, record, habits)
            for scope in scopes(draft):
                general, particular = scope.uses(draft)
                vote = {"+": 1, "-": -1}.get(scope.segments[0].segment.mode, 0)
                balance.update({general: vote, particular: vote})
                if vote > 0:
                    wordings[general].add(particular)
    return [use for use in +balance if use not in wordings or len(wordings[use]) > 1]


def _exhaustive(dictionary: Dictionary, records: Sequence[Record], habits: Habits) -> bool:
    """Whether the rules would leave the labelled negations standing."""
    language = cues_of(dictionary.language)
    labelled = lifted = 0
    for record in records:
        if any(segment.mode == "-" for segment in record.segments) and language.may_occur(record.text or ""):
            draft = _draft(dictionary, record, replace(habits, exhaustive=True))
            negated = [placed for placed in draft.placed() if placed.segment.mode == "-"]
            negate(draft)
            retract(draft)
            labelled += len(negated)
            lifted += sum(placed.segment.mode != "-" for placed in negated)
    return lifted <= (1 - _EXHAUSTIVE) * labelled
