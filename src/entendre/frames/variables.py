"""The networks' variables (Table 6): words, concepts, and classes of branches, as integers.

The compact network has one hidden variable, a stretch's branches. The other two split it into the
branches' frames and their elements. Such a pair recombines, seen or not, when its frames and elements
interleave into branches whose every step was seen in training.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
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
from entendre.maths.arrays import Ints, Longs, check_range, check_shape, offsets_of, require

EDGE = -2  # the value of any variable before the first stretch
NULL = 0  # the concept of words between segments


class Observed(NamedTuple):
    """The observed variables of one turn, or of several laid end to end."""

    concepts: Ints  # a row for each stretch: the concept, the one before
    words: Ints  # a row for each word: the word, the one before, the concept
    first: Ints  # where each stretch's words start, and where the last one's end


class Habits(NamedTuple):
    """What training saw together, for compiled code."""

    pairs: Ints
    seconds: int  # how many classes the second variable has
    first_seen: Ints  # by concept, the unknown one last: where its row of `seen` starts
    seen: Ints  # classes of the second variable
    intents: Longs  # by class of the first variable, a bit for each intent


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
        require(self.concepts and self.first and max(len(self.first), seconds) <= limits.BRANCH_CLASSES, "classes")
        for table, left, right in (
            (self.pairs, len(self.first), seconds),
            (self.with_concept, len(self.concepts), seconds),
            (self.with_intent, len(self.intents), len(self.first)),
        ):
            check_shape("branch classes", table, None, 2)
            check_range("branch classes", table[:, 0], 0, left)
            check_range("branch classes", table[:, 1], 0, right)
        require(len(self.pairs) and len(self.intents) <= len(self.with_intent), "branch classes")
        require((np.diff(self.pairs[:, 0].astype(np.int64) * seconds + self.pairs[:, 1]) > 0).all(), "branch classes")
        for branch in (branch for each in (*self.first, *self.second) for branch in each):
            require(len(branch) <= 2 * limits.DEPTH and all(branch), "branches")
        require(all(branch for each in self.first for branch in each), "branches")

    def branches(self, pair: int) -> Branches:
        """The branches of a pair."""
        first, second = self.pairs[pair]
        if not self.second:
            return tuple(map(tuple, self.first[first]))
        return interleave(self.first[first], self.second[second]) or ()

    def observe(self, turns: Iterable[Sequence[Stretch]]) -> Observed:
        """The words and concepts of these turns."""
        word_ids, concept_ids = self._ids[:2]
        concepts: list[int] = []
        words: list[int] = []
        first = [0]
        for stretches in turns:
            concept = word = EDGE
            for stretch in stretches:
                before, concept = concept, concept_ids.get(_concept(stretch), len(self.concepts))
                for spoken in stretch.words:
                    last, word = word, word_ids.get(spoken.folded, len(self.words))
                    words += word, last, concept
                concepts += concept, before
                first.append(len(words) // 3)
        by_stretch, by_word = np.array(concepts, np.int32).reshape(-1, 2), np.array(words, np.int32).reshape(-1, 3)
        return Observed(by_stretch, by_word, np.array(first, np.int32))

    def hidden(self, classes: Iterable[Branches]) -> Ints:
        """A row of (first, second) for each stretch's branches."""
        firsts, seconds = self._ids[2:]
        split = (_split(each, bool(self.second)) for each in classes)
        rows = [(firsts.get(one, len(firsts) + 1), seconds.get(other, len(seconds) + 1)) for one, other in split]
        return np.array(rows, np.int32).reshape(-1, 2)

    @cached_property
    def intent_ids(self) -> dict[str | None, int]:
        """The number of each intent."""
        return {intent: at for at, intent in enumerate(self.intents)}

    def habits(self) -> Habits:
        """What was seen with what."""
        concepts, seconds = self.with_concept[self.with_concept[:, 0].argsort()].T
        intents, firsts = self.with_intent.T
        bits = np.zeros((len(self.first), len(self.intents) // 64 + 1), np.int64)
        np.bitwise_or.at(bits, (firsts, intents // 64), np.int64(1) << intents.astype(np.int64) % 64)
        rows = offsets_of(np.bincount(concepts, minlength=len(self.concepts) + 1))
        return Habits(self.pairs, len(self.second or self.first), rows, seconds.copy(), bits)

    @cached_property
    def _ids(self) -> tuple[dict[str, int], dict[str, int], dict[Branches, int], dict[Branches, int]]:
        first, second = (
            {tuple(map(tuple, each)): index for index, each in enumerate(classes)}
            for classes in (self.first, self.second or self.first)
        )
        words, concepts = ({name: at for at, name in enumerate(names)} for names in (self.words, self.concepts))
        return words, concepts, first, second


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
    pairs = list(_recombined(firsts, seconds, steps)) if split else [(index, index) for index in range(len(firsts))]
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


def _recombined(
    firsts: dict[Branches, int], seconds: dict[Branches, int], steps: set[tuple[int, str, str]]
) -> Iterator[tuple[int, int]]:
    """The pairs whose every step was seen. Classes are indexed by their last step, so that few pairs are tried."""
    ending: defaultdict[tuple[int, ...], defaultdict[str, list[Branches]]] = defaultdict(lambda: defaultdict(list))
    for elements in seconds:
        shape = (len(elements), len(elements[0])) if elements else ()
        ending[shape][elements[0][-1] if elements and elements[0] else ""].append(elements)
    following: defaultdict[str, list[str]] = defaultdict(list)
    for side, step, after in steps:
        if side == 0 and after:
            following[step].append(after)
    for frames, first in firsts.items():
        tried = [] if frames else list(ending[()][""])
        for depth in (len(frames[0]), len(frames[0]) - 1) if frames else ():
            by_last = ending[len(frames), depth]
            lasts = following[frames[0][depth - 1]] if depth else [""]
            tried += [elements for last in lasts for elements in by_last.get(last, ())]
        for elements in tried:
            if (branches := interleave(frames, elements)) is not None and steps.issuperset(_steps(branches)):
                yield first, seconds[elements]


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
