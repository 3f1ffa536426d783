"""The networks' variables (Table 6): words, concepts, and classes of branches, as integers.

The compact network has one hidden variable, a stretch's branches. The other two split it into the
branches' frames and their elements. Such a pair recombines, seen or not, when its frames and elements
interleave into branches whose every step was seen in training.
"""

from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from msgspec import Struct

from entendre import limits
from entendre.errors import EntendreError
from entendre.frames.projection import Branches
from entendre.frames.recomposition import Projected
from entendre.frames.stretches import Stretch
from entendre.maths.arrays import Ints, Table, check_range, check_shape, require

EDGE = -2  # the value of any variable before the first stretch
NULL = 0  # the concept of words between segments


class Observed(NamedTuple):
    """The observed variables of one turn, or of several laid end to end."""

    concepts: Ints  # a row for each stretch: the concept, the one before
    words: Ints  # a row for each word: the word, the one before, the concept
    stretch_of: Ints  # for each word


class Variables(Struct, dict=True):
    """The values of each variable. One more than the last stands for any value that training lacked."""

    words: list[str]
    concepts: list[str]
    intents: list[str]
    first: list[list[list[str]]]  # classes of whole branches, or else of their frames
    second: list[list[list[str]]]  # classes of their elements; none in the compact network
    pairs: Ints  # rows of (first, second) that recombine; in the compact network, (first, first)
    with_concept: Ints  # rows of (concept, second) seen in training
    with_intent: Ints  # rows of (intent, first)

    def __post_init__(self) -> None:
        seconds = len(self.second or self.first)
        require(self.concepts and 0 < len(self.first) <= limits.BRANCH_CLASSES, "branch classes")
        for table, left, right in (
            (self.pairs, len(self.first), seconds),
            (self.with_concept, len(self.concepts), seconds),
            (self.with_intent, len(self.intents), len(self.first)),
        ):
            check_shape("branch classes", table, None, 2)
            check_range("branch classes", table[:, 0], 0, left)
            check_range("branch classes", table[:, 1], 0, right)
        require(len(self.pairs), "branch classes")
        require(all(each and all(each) for found in self.branches for each in found), "branches")

    @cached_property
    def branches(self) -> list[Branches]:
        """Of each pair."""
        if not self.second:
            return [tuple(map(tuple, self.first[first])) for first in self.pairs[:, 0]]
        return [interleave(self.first[first], self.second[second]) or () for first, second in self.pairs.tolist()]

    def observe(self, turns: Iterable[Sequence[Stretch]]) -> Observed:
        """The words and concepts of these turns."""
        word_ids, concept_ids = self._ids[:2]
        concepts: list[tuple[int, int]] = []
        words: list[tuple[int, int, int, int]] = []
        for stretches in turns:
            concept = word = EDGE
            for stretch in stretches:
                before, concept = concept, concept_ids.get(_concept(stretch), len(self.concepts))
                for spoken in stretch.words:
                    last, word = word, word_ids.get(spoken.folded, len(self.words))
                    words.append((word, last, concept, len(concepts)))
                concepts.append((concept, before))
        table = np.array(words, np.int32).reshape(-1, 4)
        return Observed(np.array(concepts, np.int32), table[:, :3], table[:, 3])

    def hidden(self, classes: Iterable[Branches]) -> Ints:
        """A row of (first, second) for each stretch's branches."""
        firsts, seconds = self._ids[2:]
        split = (_split(each, bool(self.second)) for each in classes)
        rows = [(firsts.get(one, len(firsts) + 1), seconds.get(other, len(seconds) + 1)) for one, other in split]
        return np.array(rows, np.int32).reshape(-1, 2)

    def allowed(self, concepts: Table, intent: str | None) -> Table:
        """[stretch, pair]: whether its elements were seen with the concept, and its frames with the intent.

        A concept that this leaves no pair is read as `null`, and failing that as anything.
        """
        by_concept, by_intent = self._masks
        possible = by_intent.get(intent, np.ones(len(self.pairs), bool))
        allowed: Table = by_concept[concepts] & possible
        for fallback in (by_concept[NULL] & possible, True):
            allowed[~allowed.any(axis=1)] = fallback
        return allowed

    def strangers(self) -> Table:
        """[first, first]: whether no intent was seen with both classes."""
        seen = self._intents().astype(np.float32)
        apart: Table = seen.T @ seen == 0
        return apart

    def _intents(self) -> Table:
        seen = np.zeros((len(self.intents), len(self.first)), bool)
        seen[tuple(self.with_intent.T)] = True
        return seen

    @cached_property
    def _ids(self) -> tuple[dict[str, int], dict[str, int], dict[Branches, int], dict[Branches, int]]:
        first, second = (
            {tuple(map(tuple, each)): index for index, each in enumerate(classes)}
            for classes in (self.first, self.second or self.first)
        )
        words, concepts = ({name: at for at, name in enumerate(names)} for names in (self.words, self.concepts))
        return words, concepts, first, second

    @cached_property
    def _masks(self) -> tuple[Table, dict[str | None, Table]]:
        concepts = np.zeros((len(self.concepts) + 1, len(self.second or self.first)), bool)
        concepts[tuple(self.with_concept.T)] = True
        by_intent = np.ascontiguousarray(self._intents()[:, self.pairs[:, 0]])
        return np.ascontiguousarray(concepts[:, self.pairs[:, 1]]), dict(zip(self.intents, by_intent, strict=True))


def learn_variables(turns: Sequence[Projected], *, split: bool) -> Variables:
    """The values seen in these turns."""
    words: dict[str, None] = {}
    concepts: dict[str, int] = {"": NULL}
    intents: dict[str, int] = {}
    firsts: dict[Branches, int] = {}
    seconds: dict[Branches, int] = {}
    with_concept, with_intent = set(), set()
    steps: set[tuple[int, str, str]] = set()
    for stretches, classes, intent in turns:
        for stretch, branches in zip(stretches, classes, strict=True):
            words.update((word.folded, None) for word in stretch.words)
            frames, elements = _split(branches, split)
            first, second = firsts.setdefault(frames, len(firsts)), seconds.setdefault(elements, len(seconds))
            with_concept.add((concepts.setdefault(_concept(stretch), len(concepts)), second))
            with_intent.add((intents.setdefault(intent or "", len(intents)), first))
            steps.update(_steps(branches))
    if max(len(firsts), len(seconds)) > limits.BRANCH_CLASSES:
        raise EntendreError(
            f"the trees have more than {limits.BRANCH_CLASSES:,} kinds of branch, the limit of the Bayesian "
            "networks; use the learned composer"
        )
    pairs = [(index, index) for index in range(len(firsts))]
    if split:
        joined = (
            (first, second, interleave(frames, elements))
            for frames, first in firsts.items()
            for elements, second in seconds.items()
        )
        pairs = [(one, other) for one, other, found in joined if found is not None and steps.issuperset(_steps(found))]
    return Variables(
        list(words),
        list(concepts),
        list(intents),
        [list(map(list, each)) for each in firsts],
        [list(map(list, each)) for each in seconds if split],
        *(np.array(sorted(rows), np.int32) for rows in (pairs, with_concept, with_intent)),
    )


def interleave(frames: Sequence[Sequence[str]], elements: Sequence[Sequence[str]]) -> Branches | None:
    """The branches with these frames and these elements, or None if their lengths do not fit."""
    if len(frames) != len(elements):
        return None
    branches = []
    for upper, lower in zip(frames, elements, strict=True):
        if not 0 <= len(upper) - len(lower) <= 1:
            return None
        branch = [*upper, *lower]
        branch[::2], branch[1::2] = upper, lower
        branches.append(tuple(branch))
    return tuple(branches)


def _split(branches: Branches, split: bool) -> tuple[Branches, Branches]:
    if not split:
        return branches, branches
    return tuple(branch[::2] for branch in branches), tuple(branch[1::2] for branch in branches)


def _steps(branches: Branches) -> Iterable[tuple[int, str, str]]:
    return ((at % 2, *step) for branch in branches for at, step in enumerate(pairwise((*branch, ""))))


def _concept(stretch: Stretch) -> str:
    segment = stretch.segment
    if segment is None:
        return ""
    return f"{segment.attribute}/{segment.specifier}" if segment.specifier else segment.attribute
