"""A recogniser's spelling of a name.

Two keys are near when their sounds, given by the language's rewriting rules, are a few edits apart: none
for a short name, two at most for a long one. In a long list, only names that share the first or the second
half of the sound are compared. One edit always leaves a half whole, so that search misses no name at
distance 1.

An ear takes a sound for one of its kind, so any other replacement is two edits: "Jason" is not "Mason".
"""

import re
from bisect import bisect_left
from collections.abc import Callable
from functools import cache, cached_property
from typing import Any

import numpy as np
from msgspec import Struct

from entendre.languages import facts
from entendre.maths.arrays import Ints, check_range, check_shape

# The lengths of sound from which one edit, then two, are allowed. An open list is strict, since a name that
# it lacks is no error.
_LENGTHS = {False: (5, 10), True: (8, 14)}
_LONGEST = 100  # letters in a name that may be misspelled
_CANDIDATES = 6
_SCANNED = 200  # names in a list that is compared whole
_DOUBLED = re.compile(r"([^\W\d])(?=\1)")
# Vowels, then consonants that differ only by voicing, by hiss, or as two nasals. Capitals are the rules' own.
_KINDS = str.maketrans(
    {sound: kind[0] for kind in ("aeiouyEU", "bp", "dt", "gk", "fvw", "szSCj", "mn") for sound in kind}
)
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

    def block(self, sound: str) -> dict[int, str]:
        """The rows that sound most like this, with their sounds."""
        most, half = _allowed(len(sound), strict=False), len(sound) // 2
        if len(self.sounds) <= _SCANNED:
            return {self.rows.item(place): heard for heard, _, place in _within(sound, self.sounds, most)}
        found = {}
        for step, shared, (sounds, rows) in (
            (1, half, (self.sounds, self.rows)),
            (-1, len(sound) - half - 1, self._mirrored),
        ):
            query = sound[::step]
            prefix = query[:shared] if most else query
            low = bisect_left(sounds, prefix)
            high = bisect_left(sounds, prefix + ("\U0010ffff" if most else "\0"), low)
            for heard, _, place in _within(query, sounds[low:high], most):
                found[rows.item(low + place)] = heard[::step]
        return found


def index_sounds(keys: list[str], language: str) -> SoundIndex:
    """The index of a list."""
    sounds = list(map(sounder(language), keys))
    rows = sorted(range(len(keys)), key=sounds.__getitem__)
    sounds.sort()
    backwards = sorted(range(len(keys)), key=lambda place: sounds[place][::-1])
    return SoundIndex(sounds, np.array(rows, np.int32), np.array(backwards, np.int32))


def closest(key: str, keys: list[str], index: SoundIndex | None, language: str, strict: bool) -> tuple[list[int], int]:
    """The rows nearest in sound, if near enough, and their distance. Digits are never misspelled."""
    if not 3 <= len(key) <= _LONGEST:
        return [], 0
    fuzz, sound_of = _rapidfuzz(), sounder(language)
    sound, distance = sound_of(key), fuzz.distance.OSA.distance
    if index:
        candidates = index.block(sound)
    else:  # A call's list has no time for an index: only the likeliest spellings are sounded out.
        alike = fuzz.process.extract(key, keys, scorer=fuzz.fuzz.ratio, score_cutoff=40, limit=_CANDIDATES)
        candidates = {row: sound_of(other) for other, _, row in alike}
    distances = {}
    for row, heard in candidates.items():
        edits = distance(sound, heard) + _unlike(sound, heard)
        near = edits <= _allowed(min(len(sound), len(heard)), strict)
        if near and _DIGITS.findall(keys[row]) == _DIGITS.findall(key):
            distances[row] = edits, distance(key, keys[row])
    best = min(distances.values(), default=(0, 0))
    return [row for row, found in distances.items() if found == best], best[0]


@cache
def sounder(language: str) -> Callable[[str], str]:
    """The function from a key to its rough sound."""
    rules = facts(language, "dictionary").get("sounds", [])
    pattern = re.compile("|".join(f"({letters})" for letters, _ in rules) or "(?!)")
    sounds = ["", *(sound for _, sound in rules)]

    def rewrite(match: re.Match[str]) -> str:
        return str(sounds[match.lastindex or 0])

    return lambda key: _DOUBLED.sub("", pattern.sub(rewrite, key))


@cache
def _rapidfuzz() -> Any:
    import rapidfuzz

    return rapidfuzz


def _within(sound: str, sounds: list[str], edits: int) -> Any:
    fuzz = _rapidfuzz()
    return fuzz.process.extract(sound, sounds, scorer=fuzz.distance.OSA.distance, score_cutoff=edits, limit=None)


def _unlike(sound: str, heard: str) -> int:
    """How many sounds give way to one of another kind. Two that change places do not."""
    if sorted(sound) == sorted(heard):
        return 0
    metrics, kinds = _rapidfuzz().distance, (sound.translate(_KINDS), heard.translate(_KINDS))
    return int(metrics.Indel.distance(*kinds) - metrics.Levenshtein.distance(*kinds))


def _allowed(length: int, strict: bool) -> int:
    one, two = _LENGTHS[strict]
    return (length >= one) + (length >= two)
