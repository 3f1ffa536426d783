"""Examples, turned into the labels to learn and the arrays that descent reads."""

from collections.abc import Mapping, Sequence

import numpy as np
from msgspec import Struct

from entendre.engines.learned.batch import Batch, Request
from entendre.engines.learned.beam import CHUNK, Forest
from entendre.engines.learned.chunks import Chunk
from entendre.engines.learned.labels import (
    ALONE,
    BEGIN,
    END,
    INSIDE,
    OUT_OF_SCOPE,
    SEVERAL,
    UNNAMED,
    Inventory,
    Label,
)
from entendre.engines.learned.observation import Lexicon, facts_of
from entendre.engines.learned.optimiser import Targets
from entendre.maths.arrays import Keys
from entendre.records import Mode


class Lesson(Struct, gc=False):
    """One text, and what to learn from it."""

    request: Request
    root: Chunk
    acts: Sequence[int] = ()
    tagged: bool = True  # False where the segments are unknown: a recogniser's words, or an intent's name


def take_inventory(
    roots: Sequence[Chunk], roles: Mapping[str, tuple[Sequence[str], Sequence[Mode]]], rejects: bool
) -> Inventory:
    """The labels of these trees. Where an attribute stands, so may each of its `roles` (specifiers, modes)."""
    inside: dict[str | None, dict[Label, None]] = {}
    labels = dict.fromkeys(root.label for root in roots)
    named = [label for label in labels if label not in (UNNAMED, OUT_OF_SCOPE)] or [UNNAMED]
    named += [OUT_OF_SCOPE] if rejects else []
    labels.update(dict.fromkeys(named))
    for root in roots:
        for chunk in root.walk():
            if chunk.children:
                inside.setdefault(_family(chunk.label), {}).update((child.label, None) for child in chunk.children)
    for label in named:
        if label.frame:  # Segments of turns without an intent may belong to any.
            inside.setdefault(label.frame, {}).update(inside.get("", {}))
    for held in inside.values():
        for label in [label for label in held if label.attribute]:
            specifiers, modes = roles[label.attribute or ""]
            for specifier in dict.fromkeys((label.specifier, *specifiers)):
                for mode in dict.fromkeys((label.mode, *modes)):
                    held[Label(label.element, None, label.attribute, specifier, mode)] = None
        labels.update(held)
    number = {label: index for index, label in enumerate(labels)}
    runs = [[number[inner] for inner in inside.get(_family(label), ())] for label in labels]
    return Inventory(list(labels), runs, [number[label] for label in named])


def _family(label: Label) -> str | None:
    """A frame holds the same labels in whatever role it stands."""
    return "\0several" if label == SEVERAL else label.frame


def row_keys(lexicon: Lexicon, batch: Batch, turns: int) -> Keys:
    """The facts and keys of context that get a learned row: those that the first `turns` hold more than once."""
    keys, counts = np.unique(facts_of(lexicon, batch, turns), return_counts=True)
    return keys[counts > 1]


def targets_of(
    lessons: Sequence[Lesson], batch: Batch, inventory: Inventory, attributes: Sequence[str], act_count: int
) -> tuple[Targets, Forest]:
    """The right answers for a batch made of these lessons' requests: as tags, and as a tree each."""
    number = {label: index for index, label in enumerate(inventory.labels)}
    position = {label: index for index, label in enumerate(inventory.roots)}
    attribute = {name: index for index, name in enumerate(attributes)}
    places = [{inventory.labels[label]: index for index, label in enumerate(held)} for held in inventory.held]
    starts, ends = batch.words["start"].tolist(), batch.words["end"].tolist()
    first = batch.first.tolist()
    own = np.full((len(starts), 2), -1, np.int32)
    examples: list[tuple[int, int, int]] = []
    frames: list[tuple[int, int, int, int]] = []
    tags: list[int] = []
    acts: list[int] = []
    chunks: list[tuple[int, int, int, int, float]] = []
    roots: list[int] = []

    def add_frame(chunk: Chunk, place: int, origin: int, low: int, high: int) -> None:
        holder = number[chunk.label]
        if not places[holder]:
            return
        offset = len(tags) - low
        frames.append((holder, low - origin, high - origin, len(tags)))
        tags.extend([0] * (high - low))
        stop, inner = low, []
        for child in chunk.children:
            start = stop
            while start < high and ends[start] <= child.start:
                start += 1
            stop = start
            while stop < high and starts[stop] < child.end:
                stop += 1
            if start == stop:
                continue
            tag = 1 + 4 * places[holder][child.label]
            run = [tag + BEGIN, *[tag + INSIDE] * (stop - start - 2), tag + END]
            tags[offset + start : offset + stop] = run if stop - start > 1 else [tag + ALONE]
            chunks.append((number[child.label], start - origin, stop - origin, place, 1.0))
            if child.label.attribute:
                own[start] = attribute[child.label.attribute], stop - origin
            else:
                inner.append((child, len(chunks) - 1 - roots[-1], origin, start, stop))
        for frame in inner:
            add_frame(*frame)

    for lesson, text in zip(lessons, batch.likeliest().tolist(), strict=True):
        examples.append((position.get(number[lesson.root.label], -1), len(frames), len(acts)))
        acts += lesson.acts
        roots.append(len(chunks))
        chunks.append((number[lesson.root.label], 0, first[text + 1] - first[text], 0, 1.0))
        if lesson.tagged:
            add_frame(lesson.root, 0, first[text], first[text], first[text + 1])
    examples.append((-1, len(frames), len(acts)))
    targets = Targets(
        np.array(examples, np.int32),
        np.array(frames, np.int32).reshape(-1, 4),
        np.array(tags, np.int32),
        np.array(acts, np.int32),
        own,
        act_count,
    )
    return targets, Forest(np.array(chunks, CHUNK), np.array([*roots, len(chunks)], np.int32), np.ones(len(roots)), 0)
