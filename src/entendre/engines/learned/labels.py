"""What the tagger may say inside each frame, and how its tags share weights.

A label is a segment or a frame, in the role that an element gives it. The words of a frame are tagged with
the labels that it may hold: tag 0 is outside them all, and label k has tags 1 + 4k + (ALONE, BEGIN, INSIDE,
END). A tag's score is the sum of its parts' scores. The parts of "origin city, negated, BEGIN" include
"city, BEGIN", "origin" and "negated", so what is learned of one role or mode serves the others.
"""

from functools import cache
from typing import NamedTuple

import numpy as np
from msgspec import Struct

from entendre.maths.arrays import Floats, Ints, offsets_of, require
from entendre.maths.decoder import Moves, moves_from
from entendre.maths.linear import padded
from entendre.records import Mode

ALONE, BEGIN, INSIDE, END = range(4)
PARTS = 7  # of one tag, at most; part 0 is padding, and scores 0


class Label(Struct, frozen=True, array_like=True, cache_hash=True):
    """A segment if it has an attribute, else a frame. Without an element, it is no frame's element."""

    element: str | None = None
    frame: str | None = None
    attribute: str | None = None
    specifier: str | None = None
    mode: Mode = "+"


EVOKES = ""  # as an element: the segment evokes its frame
OUT_OF_SCOPE = Label()
UNNAMED = Label(frame="")  # holds the segments of a turn whose intent is not labelled
SEVERAL = Label(element="", frame="")  # holds the root frames of a turn that has more than one


class Layout(NamedTuple):
    """The inventory, as compiled code reads it. Rows of `first` say where a label's runs start."""

    first: Ints  # columns: held labels, tags, tags with their padding, move rows, moves
    held: Ints
    move_first: Ints
    move_label: Ints
    final: Floats
    attribute: Ints  # by label; -1 for a frame
    roots: Ints


HELD, TAG, COLUMN, ROW, MOVE = range(5)


class Inventory(Struct):
    """Every label, those that each may hold, and those that may stand for a whole turn."""

    labels: list[Label]
    held: list[list[int]]
    roots: list[int]

    def __post_init__(self) -> None:
        known = range(len(self.labels))
        require(self.roots and len(self.held) == len(known), "labels")
        require(all(label in known for run in (*self.held, self.roots) for label in run), "labels")
        require(all(self.labels[root].attribute is None for root in self.roots), "root labels")

    def lay_out(self, attributes: list[str]) -> Layout:
        """The layout. Stored weights follow its order."""
        moves = [_bioes(len(held)) for held in self.held]
        sizes = [
            (
                len(held),
                len(move.final),
                padded(len(move.final)) * bool(held),
                len(move.first),
                len(move.label),
            )
            for held, move in zip(self.held, moves, strict=True)
        ]
        position = {attribute: index for index, attribute in enumerate(attributes)}
        require(all(label.attribute in position for label in self.labels if label.attribute), "attributes")
        return Layout(
            np.column_stack([offsets_of(column) for column in zip(*sizes, strict=True)]),
            np.array([label for held in self.held for label in held], np.int32),
            np.concatenate([move.first for move in moves]),
            np.concatenate([move.label for move in moves]),
            np.concatenate([move.final for move in moves]),
            np.array([position.get(label.attribute or "", -1) for label in self.labels], np.int32),
            np.array(self.roots, np.int32),
        )

    def kinds(self) -> Ints:
        """For each label, a number that it shares with those of the same attribute or frame."""
        numbers: dict[object, int] = {}
        return np.array([numbers.setdefault((one.attribute, one.frame), len(numbers)) for one in self.labels], np.int32)

    def tag_parts(self) -> Ints:
        """The parts of every holder's tags, numbered from 1."""
        numbers: dict[object, int] = {None: 0}
        tags = [tag for holder in range(len(self.labels)) for tag in self._tag_parts(holder, numbers)]
        return np.array([tag + [0] * (PARTS - len(tag)) for tag in tags], np.int32)

    def _tag_parts(self, holder: int, numbers: dict[object, int]) -> list[list[int]]:
        if not self.held[holder]:
            return [[0]]
        around = self.labels[holder]
        tags: list[list[object]] = [["outside", ("outside", holder)]]
        for label in (self.labels[held] for held in self.held[holder]):
            kind = (label.attribute, label.frame)
            shared: list[object] = [("kind", kind), ("within", around.frame, label)]
            if label.element != label.attribute:
                shared.append(("element", label.element))
            if label.specifier:
                shared.append(("specifier", label.specifier))
            if label.mode != "+":
                shared.append(("mode", label.mode))
            tags += [[("place", place), ("kind", kind, place), *shared] for place in range(4)]
        return [[numbers.setdefault(part, len(numbers)) for part in tag] for tag in tags]


@cache
def _bioes(labels: int) -> Moves:
    """The moves that keep a run of tags well formed."""
    place = np.array([ALONE] + [ALONE, BEGIN, INSIDE, END] * labels)
    label = np.repeat(np.arange(labels + 1), [1] + [4] * labels)
    closed = (place == ALONE) | (place == END)
    opens = (place == ALONE) | (place == BEGIN)
    between = np.outer(closed, opens) | (np.outer(~closed, ~opens) & (label[:, None] == label))
    return moves_from(*(np.where(allowed, 0.0, -np.inf) for allowed in (between, opens, closed)))
