"""Synthetic variants of a small corpus: the same sentences, with one another's values and frames.

They teach that a role is told by the words around a value, and not by the value.
"""

import random
import re
from collections import defaultdict
from collections.abc import Mapping, Sequence

from entendre.dictionary.dictionary import Dictionary
from entendre.engines.learned.chunks import Chunk
from entendre.engines.learned.labels import Label
from entendre.engines.learned.marks import LISTED
from entendre.engines.learned.substitutes import Substitutes
from entendre.records import Record

_SWAP_VALUE = 0.45
_SWAP_FRAME = 0.25
_FRAGMENT, _LISTED_FRAGMENT = 0.02, 0.12  # A listed value is known without any words around it.
_DECOY = 0.4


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
        self._substitutes = Substitutes(records, dictionary, self._random)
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
        name = label.attribute or ""
        if name in self._fixed or self._random.random() >= _SWAP_VALUE:
            return said
        if other := self._substitutes.substitute(name, said, self._donors):
            return other
        # The words may hold the role or the mode ("from Monday", "no pool"), so only the same label's will do.
        text, chunk = self._borrow(label)
        return text[chunk.start : chunk.end]

    def _borrow(self, label: Label) -> tuple[str, Chunk]:
        donor, text, chunk = self._random.choice(self._wholes[label])
        self._donors.append(donor)
        return text, chunk
