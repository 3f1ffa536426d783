"""What the examples show about the rules: above all, where a cue does not negate."""

from collections import Counter, defaultdict
from collections.abc import Sequence

from msgspec.structs import replace

from entendre.dialogue.borders import bordering, may_be_cut
from entendre.dialogue.cues import cues_of
from entendre.dialogue.draft import Draft
from entendre.dialogue.extents import cuts
from entendre.dialogue.habits import Habits
from entendre.dialogue.negation import negate, scopes, settle_cues
from entendre.dialogue.retraction import retract
from entendre.dialogue.rules import Dialogue
from entendre.dialogue.vocabulary import learn_vocabulary
from entendre.dictionary.call import call_for
from entendre.dictionary.dictionary import Dictionary
from entendre.records import Record, Result, value_of

_EXHAUSTIVE = 0.9
_USUAL = 0.75  # of an intent's examples


def learn_dialogue(dictionary: Dictionary, records: Sequence[Record]) -> Dialogue:
    """The rules for a dictionary and its tidied, aligned examples."""
    habits = learn_vocabulary(dictionary, records)
    habits = replace(habits, borders=_borders(dictionary, records, habits), usual=_usual(dictionary, records))
    habits = replace(habits, harmless=_harmless(dictionary, records, habits))
    return Dialogue(dictionary.language, replace(habits, exhaustive=_exhaustive(dictionary, records, habits)))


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
            borders[name].update(bordering(text, segments, at, readers[name]))
        if any(may_be_cut(text, segments, at, readers[name], borders[name]) for at, name in typed):
            for cut in cuts(_draft(dictionary, record, habits)):
                borders[cut.placed.segment.attribute].update(cut.added)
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
        if record.segments and record.segments[0].start is not None and language.may_occur(record.text or ""):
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
