"""What may stand in the place of an example's value: another example's, a listed one, or a made-up one."""

import random
from collections import defaultdict
from collections.abc import Sequence
from datetime import datetime

from entendre.dictionary.dictionary import Dictionary
from entendre.languages import facts
from entendre.records import Record
from entendre.values import find

_FROM_LIST = 0.5
_FROM_SAMPLES, _FEW_VALUES = 0.2, 15  # A typed value may take a form that none of so few examples has.
_DOUBLED = 0.05  # A value outside an open list may be longer than any in it.
# Where an attribute has this many values, a new one may look like none, and only the words around it tell what it is.
_INVENTED, _MANY_VALUES = 0.04, 6
_SYLLABLES = [start + vowel + end for start in "bdgklmnprstvz" for vowel in "aeiou" for end in ("", "", "n", "r", "z")]
_ANY_DAY = datetime(2001, 1, 1)  # Only where a value stands matters here.
_LONGEST_CORE = 6  # words


class Substitutes:
    """Knows the core of each segment: the words of its value, without those that lead up to it."""

    def __init__(self, records: Sequence[Record], dictionary: Dictionary, draw: random.Random) -> None:
        self._random, self._listed = draw, dictionary.listed()
        known = {name: {phrase.casefold() for phrase in self._listed.get(name, ())} for name in dictionary.attributes}
        self._cores: dict[tuple[str, str], tuple[int, int]] = {}
        self._values: dict[str, list[tuple[int, str]]] = defaultdict(list)
        for index, record in enumerate(records):
            for segment in record.segments:
                name, said = segment.attribute, (record.text or "")[segment.start or 0 : segment.end or 0]
                bare = name in dictionary.plain and segment.mode == "+"
                labelled = {segment.value.casefold()} if isinstance(segment.value, str) else set()
                core = (0, len(said)) if bare and said else _core(said, known[name], labelled)
                if not core and (kind := dictionary.attributes[name].type):
                    matches = find(kind, said, language=dictionary.language, now=_ANY_DAY)
                    core = matches[0][:2] if len(matches) == 1 and not isinstance(matches[0][2], dict) else None
                if core:
                    self._cores[name, said] = core
                    self._values[name].append((index, said[slice(*core)]))

        self._samples: dict[str, list[str]] = {}
        self._open_lists: set[str] = set()
        self._names: set[str] = set()
        for name, run in self._values.items():
            lexicon = dictionary.attributes[name]
            if lexicon.type:
                if len(run) < _FEW_VALUES:
                    self._samples[name] = facts(dictionary.language, "samples").get(lexicon.type, [])
            elif lexicon.open and lexicon.listed:
                self._open_lists.add(name)
                self._names.add(name)
            elif len(known[name].union(said for _, said in run)) >= _MANY_VALUES:
                self._names.add(name)

    def substitute(self, name: str, said: str, donors: list[int]) -> str | None:
        """A segment's words with another core, or None if it has none. Examples that lend one join `donors`."""
        if not (core := self._cores.get((name, said))):
            return None
        chance, choose = self._random.random, self._random.choice
        if name in self._names and chance() < _INVENTED:
            value = "".join(choose(_SYLLABLES) for _ in range(self._random.randint(2, 3)))
        elif name in self._listed and chance() < _FROM_LIST:
            value = choose(self._listed[name])
        elif self._samples.get(name) and chance() < _FROM_SAMPLES:
            value = choose(self._samples[name])
        else:
            value = self._borrow(name, donors)
        if name in self._open_lists and chance() < _DOUBLED:
            value += " " + self._borrow(name, donors)
        return said[: core[0]] + value + said[core[1] :]

    def _borrow(self, name: str, donors: list[int]) -> str:
        donor, value = self._random.choice(self._values[name])
        donors.append(donor)
        return value


def _core(said: str, *known: set[str]) -> tuple[int, int] | None:
    """The longest run of words that is a known value."""
    starts = [at for at in range(len(said)) if not said[at].isspace() and (at == 0 or not said[at - 1].isalnum())]
    ends = [at + 1 for at in range(len(said)) if not said[at + 1 : at + 2].isalnum()]
    runs = [(start, end) for start in starts[:_LONGEST_CORE] for end in ends[-_LONGEST_CORE:] if start < end]
    found = [run for run in runs if any(said[slice(*run)].casefold() in values for values in known)]
    return max(found, key=lambda run: run[1] - run[0], default=None)
