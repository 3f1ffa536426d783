"""Acts: segments that examples give without a span, and that the turn classifier therefore learns.

Where the aligner found an act's words, the tagger learns it too. The two opinions are then averaged, and
the tagger's gives the offsets.
"""

import math
from collections import Counter
from collections.abc import Sequence
from heapq import nlargest
from typing import Any, TypeAlias

from msgspec import UNSET, Struct, json
from msgspec.structs import replace

from entendre.records import Mode, Record, Result, Segment

_MOST_ACTS = 2_000
_TAGGER_SHARE = 0.5  # of the opinion on an act whose words were found in every example
# The tagger sees a few of a recogniser's paths, and the classifier all. Learning from such paths halves this.
_HEARD_TRUST = 0.6
_SPARE = 8  # combinations made for each reading asked for, since some will mean the same
_RIVAL = 0.2  # A known value this likely beats one never seen.
Key: TypeAlias = tuple[str, str, str | None, object]


class Act(Struct, array_like=True, frozen=True):
    """A meaning, and how much the tagger's opinion of it counts."""

    mode: Mode
    attribute: str
    specifier: str | None
    value: Any
    tagged: float

    def own_value(self) -> Any:
        """The value, which the caller may change without changing the model."""
        return json.decode(json.encode(self.value)) if isinstance(self.value, dict | list) else self.value

    def segment(self, confidence: float) -> Segment:
        """The act as a segment of the whole turn."""
        value = self.own_value()
        return Segment(
            mode=self.mode,
            attribute=self.attribute,
            specifier=self.specifier,
            value=value,
            confidence=confidence,
        )


def key_of(meaning: Segment | Act) -> Key:
    """Equal for equal meanings."""
    value = None if meaning.value is UNSET else meaning.value
    hashable = value if value is None or isinstance(value, str) else json.encode(value, order="sorted")
    return meaning.mode, meaning.attribute, meaning.specifier, hashable


def find_acts(given: Sequence[Record], aligned: Sequence[Record], typed: set[str]) -> list[Act]:
    """The acts of these examples. A typed value that words always express is left to the tagger."""
    meanings = {key_of(segment): segment for record in given for segment in record.segments if segment.start is None}
    if not meanings:
        return []
    segments = [segment for record in aligned for segment in record.segments]
    counts = Counter(map(key_of, segments))
    unsaid = Counter(key_of(segment) for segment in segments if segment.start is None)
    acts = []
    for key, count in counts.most_common():
        if key in meanings and (5 * unsaid[key] >= count or (count > 2 and key[1] not in typed)):
            one = meanings[key]
            tagged = round(_TAGGER_SHARE * (1 - unsaid[key] / count), 3)
            acts.append(Act(one.mode, one.attribute, one.specifier, None if one.value is UNSET else one.value, tagged))
    return acts[:_MOST_ACTS]


class Repertoire:
    """A model's acts, by number."""

    def __init__(self, acts: Sequence[Act], heard: float) -> None:
        self._acts, self._heard_trust = acts, _HEARD_TRUST * (1 - heard / 2)
        self._keys = list(map(key_of, acts))
        self._numbers = {key: number for number, key in enumerate(self._keys)}

    def combine(
        self,
        tagged: list[tuple[Result, int]],
        weights: list[float] | None,
        classified: dict[int, float],
        n: int,
    ) -> list[tuple[int, Result]]:
        """The tagger's readings, each with the likeliest sets of acts; and where in `tagged` each came from.

        `tagged` gives each reading's path, `weights` the probability of each of a recogniser's paths, and
        `classified` that of each act.
        """
        acts, trust = self._acts, self._heard_trust if weights else 1.0
        weights = weights or [1.0]
        total = sum(weights)
        chances = {act: chance * (1 - trust * acts[act].tagged) for act, chance in classified.items()}
        # Readings that differ in their acts alone are one, and the likeliest stands for it.
        rests: dict[object, tuple[int, list[int], dict[int, float]]] = {}
        last_path = -1
        for position, (reading, path) in enumerate(tagged):
            share, probability = weights[path] / total, reading.confidence / weights[path]
            said, rest = [], []
            for segment in reading.segments:
                key = key_of(segment)
                act = self._numbers.get(key, -1)
                if act < 0:
                    act = self._misworded(key, classified)
                said.append(act)
                if act < 0:
                    rest.append(key)
                    continue
                sure = segment.confidence or 0.0
                probability /= max(sure, probability, 1e-9)  # Its doubt is counted once, in `chances`.
                if path != last_path:
                    chances[act] = min(chances.get(act, 0.0) + trust * acts[act].tagged * sure * share, 1.0)
            rests.setdefault((reading.intent, *rest), (position, said, {}))[2].setdefault(path, probability * share)
            last_path = path

        combined: list[tuple[int, Result]] = []
        sets, least = _likeliest_sets(chances, n), 0.0
        if len(sets) * len(rests) > _SPARE * n:
            products = (likelihood * sum(rest[2].values()) for likelihood, _ in sets for rest in rests.values())
            least = nlargest(_SPARE * n, products)[-1]
        for rank, (likelihood, chosen) in enumerate(sets):
            for position, said, by_path in rests.values():
                confidence = likelihood * sum(by_path.values())
                if confidence < least and combined:
                    continue
                reading, missing = tagged[position][0], dict.fromkeys(chosen)
                segments = []
                for act, segment in zip(said, reading.segments, strict=True):
                    if act in missing:
                        value = acts[act].own_value()
                        segments.append(replace(segment, value=value, confidence=chances[act], unresolved=UNSET))
                        del missing[act]
                    elif act < 0:
                        segments.append(replace(segment) if rank else segment)
                for act in missing:
                    segments.append(acts[act].segment(chances[act]))
                combined.append((position, replace(reading, confidence=confidence, segments=segments)))
        return combined

    def _misworded(self, key: Key, classified: dict[int, float]) -> int:
        """The act that the classifier sees in words to which the tagger gave a value never seen; or -1."""
        best, most = -1, _RIVAL
        for act, chance in classified.items():
            if chance > most and self._keys[act][:3] == key[:3] and self._acts[act].tagged:
                best, most = act, chance
        return best if key[3] is None or isinstance(key[3], str) else -1


def _likeliest_sets(chances: dict[int, float], n: int) -> list[tuple[float, list[int]]]:
    """The `n` likeliest sets of independent acts, best first, with their probabilities."""
    sure = [act for act, chance in chances.items() if chance > 0.5]
    best = math.prod([max(chance, 1 - chance) for chance in chances.values()])
    if n == 1:
        return [(best, sure)]
    sets = [(best, frozenset(sure))]
    for act in sorted(chances, key=lambda act: abs(chances[act] - 0.5))[: n - 1]:
        odds = min(chances[act], 1 - chances[act]) / max(chances[act], 1 - chances[act])
        sets += [(probability * odds, acts ^ {act}) for probability, acts in sets]
        sets = sorted(sets, key=lambda found: -found[0])[:n]
    return [(probability, sorted(acts)) for probability, acts in sets]
