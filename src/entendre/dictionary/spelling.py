"""A recogniser's spelling of a name.

Two keys are near when their sounds, given by the language's rewriting rules, are a few edits apart: none
for a short name, two at most for a long one. In a long list, only names that share the first or the second
half of the sound are compared. One edit always leaves a half whole, so that search misses no name at
distance 1.
"""

import re
from bisect import bisect_left
from collections.abc import Callable, Iterable
from functools import cache, cached_property

import numpy as np
from msgspec import Struct

from entendre.languages import facts
from entendre.maths.arrays import Ints, check_range, check_shape

# The lengths of sound from which one edit, then two, are allowed. An open list is strict, since a name that
# it lacks is no error.
_LENGTHS = {False: (5, 10), True: (8, 14)}
_LONGEST = 100  # letters in a name that may be misspelled
_CANDIDATES = 6
_DOUBLED = re.compile(r"([^\W\d])(?=\1)")
_DIGITS = re.compile(r"\d+")


class SoundIndex(Struct, dict=True):
    """A list's sounds in order, the row of each, and their order when read backwards."""

    sounds: list[str]
    rows: Ints
    backwards: Ints

    def __post_init__(self) -> None:
        for order in (self.rows, self.backwards):
            check_shape("a list's sounds", order, len(self.sounds))
            check_range("a list's sounds", order, 0, len(self.sounds))

    @cached_property
    def _mirrored(self) -> tuple[list[str], Ints]:
        return [self.sounds[place][::-1] for place in self.backwards.tolist()], self.rows[self.backwards]

    def block(self, key: str, language: str) -> list[int]:
        """The rows that sound most like the key."""
        from rapidfuzz.distance import OSA
        from rapidfuzz.process import extract

        sound = sounder(language)(key[:_LONGEST])
        most, half = _allowed(len(sound), strict=False), len(sound) // 2
        found: list[int] = []
        for query, shared, (sounds, rows) in (
            (sound, half, (self.sounds, self.rows)),
            (sound[::-1], len(sound) - half - 1, self._mirrored),
        ):
            prefix = query[:shared] if most else query
            low = bisect_left(sounds, prefix)
            high = bisect_left(sounds, prefix + ("\U0010ffff" if most else "\0"), low)
            matches = extract(
                query, sounds[low:high], scorer=OSA.distance, score_cutoff=most, limit=_CANDIDATES
            )
            found += [rows.item(low + place) for _, _, place in matches]
        return found


def index_sounds(keys: list[str], language: str) -> SoundIndex:
    """The index of a long list."""
    sounds = list(map(sounder(language), keys))
    rows = sorted(range(len(keys)), key=sounds.__getitem__)
    sounds.sort()
    backwards = sorted(range(len(keys)), key=lambda place: sounds[place][::-1])
    return SoundIndex(sounds, np.array(rows, np.int32), np.array(backwards, np.int32))


def look_alikes(key: str, keys: list[str]) -> Iterable[int]:
    """The rows of a list without an index that are spelled most like the key."""
    from rapidfuzz.fuzz import ratio
    from rapidfuzz.process import extract

    return [
        row for _, _, row in extract(key[:_LONGEST], keys, scorer=ratio, score_cutoff=40, limit=_CANDIDATES)
    ]


def closest(key: str, candidates: dict[int, str], language: str, strict: bool) -> tuple[list[int], int]:
    """The candidates nearest in sound, if near enough, and their distance. Digits are never misspelled."""
    from rapidfuzz.distance import OSA

    if not candidates or not 3 <= len(key) <= _LONGEST:
        return [], 0
    sound_of = sounder(language)
    sound, digits = sound_of(key), _DIGITS.findall(key)
    distances = {}
    for row, other in candidates.items():
        heard = sound_of(other)
        edits = OSA.distance(sound, heard)
        if edits <= _allowed(min(len(sound), len(heard)), strict) and _DIGITS.findall(other) == digits:
            distances[row] = edits, OSA.distance(key, other)
    best = min(distances.values(), default=(0, 0))
    return [row for row, distance in distances.items() if distance == best], best[0]


@cache
def sounder(language: str) -> Callable[[str], str]:
    """The function from a key to its rough sound."""
    rules = facts(language, "dictionary").get("sounds", [])
    pattern = re.compile("|".join(f"({letters})" for letters, _ in rules) or "(?!)")
    sounds = ["", *(sound for _, sound in rules)]

    def rewrite(match: re.Match[str]) -> str:
        return str(sounds[match.lastindex or 0])

    return lambda key: _DOUBLED.sub("", pattern.sub(rewrite, key))


def _allowed(length: int, strict: bool) -> int:
    one, two = _LENGTHS[strict]
    return (length >= one) + (length >= two)
