"""The trained engine: turns in, readings out."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property
from operator import attrgetter

import numpy as np
from msgspec import UNSET, Struct

from entendre.dictionary.dictionary import Dictionary
from entendre.engines.learned.acts import Act, Key, key_of, likeliest_sets
from entendre.engines.learned.assembly import Row, frames_of, segments_of
from entendre.engines.learned.batch import Request, pack
from entendre.engines.learned.beam import read_turns
from entendre.engines.learned.labels import SEVERAL, Inventory
from entendre.engines.learned.linking import Links
from entendre.engines.learned.network import Network, StoredLexicon, Weights
from entendre.engines.learned.requests import request_for
from entendre.engines.turn import Turn
from entendre.maths.arrays import Floats
from entendre.records import Element, Frame, Result, Segment

_Tree = tuple[int, int, float, list[Row]]  # the text that it reads, its root, its probability, its chunks
_FAINT = 0.002  # A smaller chance of being out of scope is not reported.
_START = attrgetter("start")


class LearnedEngine(Struct, tag="default", dict=True):
    """`types` gives each attribute's value type as the lexicon's recogniser numbers them, or -1."""

    attributes: list[str]
    types: list[int]
    inventory: Inventory
    acts: list[Act]
    links: Links
    lexicon: StoredLexicon
    weights: Weights

    def __post_init__(self) -> None:
        self._network  # noqa: B018  (Unpacking checks every array.)

    @cached_property
    def _network(self) -> Network:
        layout, parts = self.inventory.lay_out(self.attributes)
        types = np.array([self.types[at] for at in range(len(self.attributes))], np.int32)
        return self.weights.unpack(self.lexicon.unpack(len(types)), layout, parts, types, len(self.acts))

    @cached_property
    def intents(self) -> list[str]:
        """The frames that may stand at the root."""
        labels, held = self.inventory.labels, self.inventory.held
        roots = [[root] if labels[root] != SEVERAL else held[root] for root in self.inventory.roots]
        return list(dict.fromkeys(name for run in roots for root in run if (name := labels[root].frame)))

    @cached_property
    def _nested(self) -> bool:
        """Whether a tree can be more than an intent with its segments."""
        labels = (self.inventory.labels[label] for held in self.inventory.held for label in held)
        return self.links.any or any(label.frame or label.element != label.attribute for label in labels)

    @cached_property
    def _attribute_numbers(self) -> dict[str, int]:
        return {name: number for number, name in enumerate(self.attributes)}

    @cached_property
    def _root_numbers(self) -> dict[str | None, int]:
        return {self.inventory.labels[root].frame: number for number, root in enumerate(self.inventory.roots)}

    @cached_property
    def _act_numbers(self) -> dict[Key, int]:
        return {key_of(act): number for number, act in enumerate(self.acts)}

    def read(self, turns: Sequence[Turn], dictionary: Dictionary, n: int) -> list[list[Result]]:
        """Each turn's readings: up to `n` for each string of words, then the out-of-scope one if it is not faint.

        The last has the probability of being out of scope; the others have theirs given that the turn is not.
        """
        given = bool(turns) and turns[0].segments is not None
        width = n + 1 if self._nested else n
        trees, chunks, acts, _ = read_turns(self._network, pack(self._requests(turns, dictionary)), n, width, given)
        rows = chunks.tolist()
        found: list[list[_Tree]] = [[] for _ in turns]
        stray = [0.0] * len(turns)
        start = 0
        for turn, path, end, root, probability, stray[turn] in trees.tolist():
            found[turn].append((path, root, probability, rows[start:end]))
            start = end
        chances: dict[int, dict[int, float]] = defaultdict(dict)
        for turn, act, chance in acts.tolist():
            chances[turn][act] = chance

        outcome = []
        for index, turn in enumerate(turns):
            if self.acts and not given:
                readings = self._with_acts(turn, found[index], chances[index], dictionary, n)
            else:
                readings = [
                    self._reading(turn, tree, self._segments(turn, tree, dictionary)) for tree in found[index]
                ]
            if stray[index] > _FAINT and not given:
                readings.append(Result(text=turn.text, intent=None, confidence=stray[index]))
            outcome.append(readings)
        return outcome

    def strengths(self, turns: Sequence[Turn], dictionary: Dictionary) -> Floats:
        """For each turn, the scores from which its being out of scope is judged."""
        return read_turns(self._network, pack(self._requests(turns, dictionary)), 1, 1, False)[3]

    def _requests(self, turns: Sequence[Turn], dictionary: Dictionary) -> list[Request | str]:
        plain = not dictionary.has_patterns
        return [
            turn.text
            if plain and turn.call.context is None and turn.heard is None and turn.segments is None
            else request_for(turn, dictionary, self._attribute_numbers, self._root_numbers)
            for turn in turns
        ]

    def _segments(self, turn: Turn, tree: _Tree, dictionary: Dictionary) -> list[Segment]:
        if turn.segments is not None:
            return turn.segments
        text = turn.heard.paths[tree[0]][0] if turn.heard else turn.text
        segments = segments_of(text, tree[3], self.inventory.labels)
        if self._nested:
            segments.sort(key=_START)
        call, plain = turn.call, dictionary.plain
        for segment in segments:
            if segment.attribute not in plain or call.listed:
                dictionary.normalise(segment, call)
        return segments

    def _reading(self, turn: Turn, tree: _Tree, segments: list[Segment]) -> Result:
        path, root, probability, rows = tree
        text, weight = turn.heard.paths[path] if turn.heard else (turn.text, 1.0)
        label = self.inventory.labels[root]
        if self._nested and (label.frame or label == SEVERAL):
            frames = frames_of(label, rows, self.inventory.labels, segments)
            if self.links.any:
                self.links.restore(frames)
        elif label.frame:
            frames = [Frame(label.frame, [Element(one.attribute, at) for at, one in enumerate(segments)])]
        else:
            frames = []
        intent = frames[0].name if frames else None if self.intents else UNSET
        return Result(text=text, intent=intent, confidence=probability * weight, segments=segments, frames=frames)

    def _with_acts(
        self, turn: Turn, trees: list[_Tree], classified: dict[int, float], dictionary: Dictionary, n: int
    ) -> list[Result]:
        weights = [weight for _, weight in turn.heard.paths] if turn.heard else [1.0]
        total = sum(weights)
        tagged: dict[int, float] = defaultdict(float)
        parted = []
        last_path = -1
        for tree in trees:
            path, root, probability, rows = tree
            spoken = []
            for segment in self._segments(turn, tree, dictionary):
                act = self._act_numbers.get(key_of(segment), -1)
                spoken.append((act, segment))
                if act >= 0:  # Its uncertainty is counted once, below.
                    probability /= max(segment.confidence or 0.0, probability, 1e-9)
                    if path != last_path:
                        tagged[act] += (segment.confidence or 0.0) * weights[path] / total
            parted.append(((path, root, probability / total, rows), spoken))
            last_path = path
        chances = {
            act: (1 - (share := self.acts[act].tagged)) * classified.get(act, 0.0) + share * min(tagged[act], 1.0)
            for act in classified | tagged
        }
        readings = []
        for rank, (likelihood, chosen) in enumerate(likeliest_sets(chances, n)):
            for (path, root, probability, rows), spoken in parted:
                segments, missing = [], dict.fromkeys(chosen)
                for act, segment in spoken:
                    if act < 0 or act in missing:
                        segments.append(segment.__copy__() if rank else segment)
                    if act in missing:
                        segments[-1].confidence = chances[act]
                        del missing[act]
                segments += [self.acts[act].segment(chances[act]) for act in missing]
                readings.append(self._reading(turn, (path, root, probability * likelihood, rows), segments))
        return readings
