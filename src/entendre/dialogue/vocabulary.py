"""The habits that the examples' words show by themselves, before any rule is tried on them."""

from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import compress

from entendre.dialogue.cues import cues_of
from entendre.dialogue.dates import backward_dates
from entendre.dialogue.habits import Habits, role_of
from entendre.dialogue.negation import WINDOW
from entendre.dictionary.carriers import margins
from entendre.dictionary.dictionary import Dictionary
from entendre.dictionary.lexicon import Lexicon
from entendre.records import Record
from entendre.words.tokeniser import tokenise

_ANSWERED = 30  # contexts that expect a role, from which the engine has learned its answers
_SEEN = 1000  # values kept of an open attribute
_ORDINARY = 5000
_PROSE = 3  # the mean number of words past which values are free text


def learn_vocabulary(dictionary: Dictionary, records: Sequence[Record]) -> Habits:
    """The habits of these tidied, aligned examples."""
    language = cues_of(dictionary.language)
    words = tokenise([record.text or "" for record in records])
    said, starts, ends = words.spelled(), words.table["start"].tolist(), words.table["end"].tolist()
    bounds, outside = words.first.tolist(), [True] * len(said)
    near: dict[bool, set[str]] = {False: set(), True: set()}  # by whether the segment is negated
    capitals: defaultdict[str, int] = defaultdict(int)
    prepositions: defaultdict[tuple[str, str | None], set[str]] = defaultdict(set)
    wordings: defaultdict[str, Counter[tuple[str, ...]]] = defaultdict(Counter)  # of open attributes
    affirmed: defaultdict[str, set[str]] = defaultdict(set)
    opened = {name for name, lexicon in dictionary.attributes.items() if lexicon.open and not lexicon.reader}
    for record, first, last in zip(records, bounds, bounds[1:], strict=False):
        for segment in record.segments:
            if segment.start is None or segment.end is None:
                continue
            name = segment.attribute
            low, high = bisect_right(ends, segment.start, first, last), bisect_left(starts, segment.end, first, last)
            outside[low:high] = [False] * (high - low)
            near[segment.mode == "-"].update(said[max(first, low - WINDOW) : high])
            core = low + margins(said[low:high], language.minor, ())[0] if said[low] in language.minor else low
            for at in range(core - 1, max(first, low - 2) - 1, -1):
                if said[at] in language.prepositions and (at >= low or outside[at]):
                    prepositions[name, segment.specifier].add(said[at])
                    break
            capitals[name] += 1 if (record.text or "")[starts[core]].isupper() else -1
            if name in opened:
                wordings[name][tuple(said[low:high])] += 1
                if segment.mode == "+" and high - low > 1:
                    affirmed[name].add(segment.text or "")
    for name, phrases in dictionary.listed().items():
        capitals[name] = sum(1 if phrase[:1].isupper() else -1 for phrase in phrases[:_SEEN])
    asked = Counter(name for record in records if record.context for name in record.context.expects or ())
    ordinary = Counter(compress(said, outside) if dictionary.attributes else ())
    backward = (
        pair for record in records if dictionary.readers for pair in backward_dates(record.segments, dictionary)
    )
    return Habits(
        negative=sorted(near[True] - near[False] - language.close),
        answered=[name for name, count in asked.items() if count >= _ANSWERED],
        prepositions={role_of(*role): sorted(leads) for role, leads in prepositions.items()},
        names=[name for name, balance in capitals.items() if balance > 0],
        prose=[
            name
            for name, counts in wordings.items()
            if sum((len(wording) - _PROSE) * count for wording, count in counts.items()) > 0
            or any(map(language.may_occur, affirmed[name]))
        ],
        unordered=sorted({first.attribute for first, _ in backward}),
        seen={name: _commonest(dictionary.attributes[name], counts) for name, counts in wordings.items()},
        ordinary=[word for word, _ in ordinary.most_common(_ORDINARY)],
    )


def _commonest(lexicon: Lexicon, wordings: Counter[tuple[str, ...]]) -> list[str]:
    """The keys of the commonest values, without their carriers."""
    keys: Counter[str] = Counter()
    for wording, count in wordings.items():
        leading, trailing = margins(wording, lexicon.before, lexicon.after)
        keys["".join(wording[leading : len(wording) - trailing])] += count
    return [key for key, _ in keys.most_common(_SEEN)]
