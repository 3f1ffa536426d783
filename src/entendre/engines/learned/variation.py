"""Synthetic variants of a small corpus: the same sentences, with one another's values and frames.

They teach that a role is told by the words around a value, and not by the value.
"""

import random
import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from datetime import datetime

from entendre.dictionary.dictionary import Dictionary
from entendre.engines.learned.chunks import Chunk
from entendre.engines.learned.labels import Label
from entendre.engines.learned.marks import LISTED
from entendre.languages import facts
from entendre.records import Record
from entendre.values import find

_SWAP_VALUE = 0.45
_SWAP_FRAME = 0.25
_ANY_DAY = datetime(2001, 1, 1)  # Only where a value stands matters here.
_FRAGMENT, _LISTED_FRAGMENT = 0.02, 0.12  # A listed value is known without any words around it.
_DECOY = 0.4
_FROM_LIST = 0.5
_FROM_SAMPLES, _FEW_VALUES = 0.2, 15  # A typed value may take a form that none of so few examples has.
_DOUBLED = 0.05  # A value outside an open list may be longer than any in it.
_MANY_VALUES = 6
_INVENTED = 0.04  # A new name may look like no example's, and only the words around it tell what it is.
_SYLLABLES = [start + vowel + end for start in "bdgklmnprstvz" for vowel in "aeiou" for end in ("", "", "n", "r", "z")]
_LONGEST_CORE = 6  # words


class Variation:
    """Holds what may be swapped for what."""

    def __init__(
        self,
        records: Sequence[Record],
        roots: Sequence[Chunk],
        dictionary: Dictionary,
        fixed: set[str],
        seed: int,
    ) -> None:
        """`fixed` names the attributes whose values must stay."""
        self._random = random.Random(seed)
        self._fixed = fixed
        self._listed = dictionary.listed()
        known = {name: {phrase.casefold() for phrase in run} for name, run in self._listed.items()}
        samples = facts(dictionary.language, "samples")
        self._samples = {name: samples.get(one.type, ()) for name, one in dictionary.attributes.items() if one.type}
        self._open = {name for name, one in dictionary.attributes.items() if one.open and one.listed and not one.type}
        self._cores: dict[tuple[str, str], tuple[int, int]] = {}
        self._values: dict[str, list[tuple[int, str]]] = defaultdict(list)
        self._wholes: dict[Label, list[tuple[int, str, Chunk]]] = defaultdict(list)
        self._said_alone: set[str] = set()
        self._donors: list[int] = []
        for index, (record, root) in enumerate(zip(records, roots, strict=True)):
            text = record.text or ""
            for chunk in root.walk():
                self._wholes[chunk.label].append((index, text, chunk))
            for segment in record.segments:
                name, said = segment.attribute, text[segment.start or 0 : segment.end or 0]
                if said and len(text.split()) <= len(said.split()) + 1:
                    self._said_alone.add(name)
                bare = name in dictionary.plain and segment.mode == "+"
                labelled = {segment.value.casefold()} if isinstance(segment.value, str) else set()
                core = (0, len(said)) if bare and said else _core(said, known.get(name, set()), labelled)
                if not core and (kind := dictionary.attributes[name].type):
                    matches = find(kind, said, language=dictionary.language, now=_ANY_DAY)
                    core = matches[0][:2] if len(matches) == 1 and not isinstance(matches[0][2], dict) else None
                if core:
                    self._cores[name, said] = core
                    self._values[name].append((index, said[slice(*core)]))
        self._names = {
            name
            for name, run in self._values.items()
            if name in self._open
            or (
                name not in self._samples and len(known.get(name, set()).union(said for _, said in run)) >= _MANY_VALUES
            )
        }

    def vary(self, text: str, root: Chunk) -> tuple[str, Chunk, list[int]]:
        """A variant of an example, and the examples that it borrows from."""
        self._donors = []
        pieces: list[str] = []
        varied = self._copy(text, root, 0, pieces)
        text = "".join(pieces)
        if varied.children:
            text, varied = self._fragment(text, varied)
        return text, varied, self._donors

    def _fragment(self, text: str, root: Chunk) -> tuple[str, Chunk]:
        """Now and then, one value said alone, as callers do, unless the examples have their own view of that."""
        child = self._random.choice(root.children)
        name, size = child.label.attribute, child.end - child.start
        drawn = self._random.random() < (_LISTED_FRAGMENT if name in self._listed else _FRAGMENT)
        if not drawn or not name or name in self._said_alone or self._fixed:
            return text, root
        return text[child.start : child.end], Chunk(root.label, 0, size, [Chunk(child.label, 0, size)])

    def decoys(self, text: str, root: Chunk, attributes: Mapping[str, int]) -> list[tuple[int, int, int, int, int]]:
        """Now and then, a mark that says a word of no segment is listed, as "will" is in a list of names."""
        leaves = [chunk for chunk in root.walk() if chunk.label.attribute]
        listed = [name for chunk in leaves if (name := chunk.label.attribute) in self._listed and name]
        if not listed or self._random.random() >= _DECOY:
            return []
        start, end = self._random.choice([word.span() for word in re.finditer(r"\w+", text)] or [(0, 0)])
        outside = not any(chunk.start < end and start < chunk.end for chunk in leaves)
        return [(0, start, end, LISTED, attributes[self._random.choice(listed)])] if outside else []

    def _copy(self, text: str, chunk: Chunk, start: int, pieces: list[str], depth: int = 0) -> Chunk:
        if chunk.label.attribute:
            pieces.append(self._words(text[chunk.start : chunk.end], chunk.label))
            return Chunk(chunk.label, start, start + len(pieces[-1]))
        if 0 < depth < 3 and not self._fixed and self._random.random() < _SWAP_FRAME:
            text, chunk = self._borrow(chunk.label)
        children, read, written = [], chunk.start, start
        for child in chunk.children:
            pieces.append(text[read : child.start])
            children.append(self._copy(text, child, written + len(pieces[-1]), pieces, depth + 1))
            read, written = child.end, children[-1].end
        pieces.append(text[read : chunk.end])
        return Chunk(chunk.label, start, written + len(pieces[-1]), children)

    def _words(self, said: str, label: Label) -> str:
        name, choose = label.attribute or "", self._random.choice
        if name in self._fixed or self._random.random() >= _SWAP_VALUE:
            return said
        if core := self._cores.get((name, said)):
            if name in self._names and self._random.random() < _INVENTED:
                value = "".join(choose(_SYLLABLES) for _ in range(self._random.randint(2, 3)))
            elif name in self._listed and self._random.random() < _FROM_LIST:
                value = choose(self._listed[name])
            elif self._samples.get(name) and len(self._values[name]) < _FEW_VALUES and self._random.random() < _FROM_SAMPLES:
                value = choose(self._samples[name])
            else:
                value = self._value(name)
            if name in self._open and self._random.random() < _DOUBLED:
                value += " " + self._value(name)
            return said[: core[0]] + value + said[core[1] :]
        # The words may hold the role or the mode ("from Monday", "no pool"), so only the same label's will do.
        text, chunk = self._borrow(label)
        return text[chunk.start : chunk.end]

    def _value(self, name: str) -> str:
        donor, value = self._random.choice(self._values[name])
        self._donors.append(donor)
        return value

    def _borrow(self, label: Label) -> tuple[str, Chunk]:
        donor, text, chunk = self._random.choice(self._wholes[label])
        self._donors.append(donor)
        return text, chunk


def _core(said: str, *known: set[str]) -> tuple[int, int] | None:
    """The longest run of words that is a known value."""
    starts = [at for at in range(len(said)) if not said[at].isspace() and (at == 0 or not said[at - 1].isalnum())]
    ends = [at + 1 for at in range(len(said)) if not said[at + 1 : at + 2].isalnum()]
    runs = [(start, end) for start in starts[:_LONGEST_CORE] for end in ends[-_LONGEST_CORE:] if start < end]
    found = [run for run in runs if any(said[slice(*run)].casefold() in values for values in known)]
    return max(found, key=lambda run: run[1] - run[0], default=None)
