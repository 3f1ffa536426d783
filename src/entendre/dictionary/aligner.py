"""Spans for the segments that were labelled without one.

A concept is a mode, an attribute and a value. Its words are an anchor, where the value is said outright, or
else a cue: a word or pair that EM gives to the concept, and that is seldom said without it. A concept gets
spans only if these cover nearly all of its examples, and of its attribute's. Any other is a meaning of the
whole turn.
"""

from collections import Counter, defaultdict
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from typing import NamedTuple

from msgspec import UNSET
from msgspec.structs import replace

from entendre.dictionary.anchors import Anchors
from entendre.dictionary.association import associate
from entendre.dictionary.carriers import function_words
from entendre.dictionary.phrases import identity
from entendre.dictionary.runs import Run, covering
from entendre.dictionary.tidy import with_segments
from entendre.domain import Domain
from entendre.records import Record, Segment
from entendre.words.tokeniser import Word, split_all

_NULL = identity(None)
_SUPPORT = 3  # turns in which a cue meets its concept
_DEVIATIONS = 4  # from chance, for a cue that is not in most of the examples
_PRECISION = 0.8  # of a cue
_POSTERIOR = 0.4  # of a cue's concept
_COVERED = 0.9  # the share of examples that must have words
_ANCHORED = 0.5  # or that must have an anchor, for a concept
_ANCHORED_KIN = 0.75  # and for its attribute


class _Concept(NamedTuple):
    mode: str
    attribute: str
    value: bytes


@dataclass(slots=True)
class _Need:
    """A segment without a span, and the words chosen for it."""

    index: int
    concept: _Concept
    anchors: list[Run]
    run: Run | None = None
    anchored: bool = False

    @property
    def source(self) -> Hashable:
        """Where the value is said, what remains to be learned is the attribute's own words."""
        return self.concept.attribute if self.anchors else self.concept


@dataclass(slots=True)
class _Turn:
    record: Record
    words: list[Word]
    free: list[bool]
    needs: list[_Need] = field(default_factory=list)
    units: list[str] = field(default_factory=list)

    def take(self, run: Run) -> bool:
        """Reserve the words, if all are free."""
        low, high = run
        available = low < high and all(self.free[low:high])
        if available:
            self.free[low:high] = [False] * (high - low)
        return available


def align(records: Sequence[Record], domain: Domain, language: str) -> list[Record]:
    """The tidied records, with a span for each segment that particular words express."""
    if all(segment.start is not None for record in records for segment in record.segments):
        return list(records)
    anchors = Anchors(domain, records, language)
    texts = [record.text or "" for record in records]
    turns = [_turn(record, words, anchors) for record, words in zip(records, split_all(texts), strict=True)]
    spoken = [turn for turn in turns if turn.words]
    shares = associate([(turn.units, [need.source for need in turn.needs]) for turn in spoken])
    cues = _cues(spoken, shares, function_words(language))
    for turn in spoken:
        _place_anchors(turn, shares)
        for need in turn.needs:
            if not need.run and not cues.get(need.concept, {}).keys().isdisjoint(turn.units):
                need.run = _place_cue(turn, cues[need.concept])
    expressed = _expressed(spoken)
    return [_aligned(turn, expressed) for turn in turns]


def _concept(segment: Segment) -> _Concept:
    return _Concept(segment.mode, segment.attribute, _NULL if segment.value is UNSET else identity(segment.value))


def _turn(record: Record, words: list[Word], anchors: Anchors) -> _Turn:
    turn = _Turn(record, words, [True] * len(words))
    for index, segment in enumerate(record.segments):
        if segment.start is not None and segment.end is not None:
            turn.take(covering(words, segment.start, segment.end))
        else:
            runs = [(low, high) for low, high in anchors.of(segment, record, words) if all(turn.free[low:high])]
            turn.needs.append(_Need(index, _concept(segment), runs))
    said = [word.folded if free else "" for word, free in zip(words, turn.free, strict=True)]
    pairs = [f"{first} {second}" for first, second in pairwise(said) if first and second]
    turn.units = list(dict.fromkeys(filter(None, said + pairs)))
    return turn


def _cues(
    turns: list[_Turn], shares: dict[tuple[Hashable, str], float], minor: frozenset[str]
) -> dict[_Concept, dict[str, float]]:
    """Each concept's cues, with their strength."""
    said = Counter(unit for turn in turns for unit in turn.units)
    examples: Counter[tuple[str, bytes | None]] = Counter()
    together: defaultdict[tuple[str, bytes | None], Counter[str]] = defaultdict(Counter)
    for turn in turns:
        meanings = {(need.concept.attribute, value) for need in turn.needs for value in (need.concept.value, None)}
        examples.update(meanings)
        for meaning in meanings:
            together[meaning].update(turn.units)
    variety = Counter(attribute for attribute, value in together if value not in (None, _NULL))
    cues: defaultdict[_Concept, dict[str, float]] = defaultdict(dict)
    for (concept, unit), share in shares.items():
        if not isinstance(concept, _Concept) or share < _POSTERIOR or minor.issuperset(unit.split()):
            continue
        _, attribute, value = concept
        support = together[attribute, value][unit]
        # A question and its answer share their words: "wifi" asks for it, and asks about it.
        shared = together[attribute, None][unit] if value == _NULL or variety[attribute] == 1 else support
        chance = examples[attribute, value] / len(turns)
        striking = (support - chance * said[unit]) ** 2 >= _DEVIATIONS**2 * said[unit] * chance * (1 - chance)
        attested = support >= _SUPPORT and (striking or 2 * support > examples[attribute, value])
        if (attested or unit == attribute) and shared >= _PRECISION * said[unit]:
            cues[concept][unit] = support * share
    return cues


def _place_anchors(turn: _Turn, shares: dict[tuple[Hashable, str], float]) -> None:
    """Of equal values, as in "2 rooms for 2", each goes to the attribute whose words are beside it."""

    def affinity(need: _Need, low: int, high: int) -> float:
        around = ((high, 1.0), (high + 1, 0.5), (low - 1, 0.5), (low - 2, 0.25))
        return sum(
            weight * shares.get((need.source, turn.words[at].folded), 0.0)
            for at, weight in around
            if 0 <= at < len(turn.words)
        )

    choices = [(need, run) for need in turn.needs for run in need.anchors]
    if len(choices) > 1:
        choices.sort(key=lambda choice: (choice[1][0] - choice[1][1], -affinity(choice[0], *choice[1])))
    for need, run in choices:
        if not need.run and turn.take(run):
            need.run, need.anchored = run, True


def _place_cue(turn: _Turn, cues: dict[str, float]) -> Run | None:
    """The strongest cue, with the one-word cues that touch it."""
    said = [word.folded if free else "" for word, free in zip(turn.words, turn.free, strict=True)]
    found = [(cues.get(word, 0.0), -at, at + 1) for at, word in enumerate(said)]
    found += [(cues.get(" ".join(pair), 0.0) / 2, -at, at + 2) for at, pair in enumerate(pairwise(said))]
    strength, low, high = max(found)
    if not strength:
        return None
    low = -low
    while low and said[low - 1] in cues:
        low -= 1
    while high < len(said) and said[high] in cues:
        high += 1
    turn.take((low, high))
    return low, high


def _expressed(turns: list[_Turn]) -> set[_Concept]:
    needs: defaultdict[_Concept, list[_Need]] = defaultdict(list)
    kin: defaultdict[tuple[str, bool], list[_Need]] = defaultdict(list)
    for turn in turns:
        for need in turn.needs:
            needs[need.concept].append(need)
            kin[need.concept.attribute, need.concept.value == _NULL].append(need)
    worded = {group for group, members in kin.items() if _has_words(members, _ANCHORED_KIN)}
    constants = _constants(turns)
    return {
        concept
        for concept, members in needs.items()
        if (concept.attribute, concept.value == _NULL) in worded
        and concept not in constants
        and _has_words(members, _ANCHORED)
    }


def _has_words(needs: list[_Need], anchored_share: float) -> bool:
    covered, anchored = sum(need.run is not None for need in needs), sum(need.anchored for need in needs)
    return covered >= _COVERED * len(needs) or anchored >= anchored_share * len(needs)


def _constants(turns: list[_Turn]) -> set[_Concept]:
    """The concepts that their intents always have, said or not."""
    examples = Counter(turn.record.intent for turn in turns)
    met = Counter((concept, turn.record.intent) for turn in turns for concept in {need.concept for need in turn.needs})
    varying = {concept for (concept, intent), count in met.items() if not intent or count < max(2, examples[intent])}
    return {concept for concept, _ in met if concept.value != _NULL} - varying


def _aligned(turn: _Turn, expressed: set[_Concept]) -> Record:
    if not turn.needs:
        return turn.record
    segments = dict(enumerate(turn.record.segments))
    for need in turn.needs:
        segment = segments[need.index]
        if need.run and (need.concept in expressed or (segment.text and need.anchored)):
            start, end = turn.words[need.run[0]].start, turn.words[need.run[1] - 1].end
            segment = replace(segment, start=start, end=end, text=(turn.record.text or "")[start:end])
        elif segment.text is not None:
            segment = replace(segment, text=None, value=segment.text if segment.value is UNSET else segment.value)
        if segment.value is UNSET and not need.anchored:
            segment = replace(segment, value=None)
        segments[need.index] = segment
    return with_segments(turn.record, segments)
