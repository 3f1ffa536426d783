"""Acts: segments that examples give without a span, and that the turn classifier therefore learns.

Where the aligner found an act's words, the tagger learns it too. The two opinions are then averaged, and
the tagger's gives the offsets.
"""

import math
from collections import Counter
from collections.abc import Sequence
from typing import Any, TypeAlias

from msgspec import UNSET, Struct, json

from entendre.records import Mode, Record, Segment

_MOST_ACTS = 2_000
_TAGGER_SHARE = 0.5  # of the opinion on an act whose words were found in every example
Key: TypeAlias = tuple[str, str, str | None, object]


class Act(Struct, array_like=True, frozen=True):
    """A meaning, and how much the tagger's opinion of it counts."""

    mode: Mode
    attribute: str
    specifier: str | None
    value: Any
    tagged: float

    def segment(self, confidence: float) -> Segment:
        """The act as a segment of the whole turn."""
        value = json.decode(json.encode(self.value)) if isinstance(self.value, dict | list) else self.value
        return Segment(
            mode=self.mode, attribute=self.attribute, specifier=self.specifier, value=value, confidence=confidence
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


def likeliest_sets(chances: dict[int, float], n: int) -> list[tuple[float, list[int]]]:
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
