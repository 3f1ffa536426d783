"""The trained engine: turns in, readings out."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property
from operator import attrgetter
from typing import Any

import numpy as np
from msgspec import UNSET, Struct, UnsetType

from entendre.dictionary.dictionary import Dictionary
from entendre.engines.learned.acts import Act, Repertoire
from entendre.engines.learned.assembly import frames_of
from entendre.engines.learned.batch import Request, pack
from entendre.engines.learned.labels import SEVERAL, Inventory, Label
from entendre.engines.learned.linking import Links
from entendre.engines.learned.network import StoredLexicon, Weights
from entendre.engines.learned.reading import Row, read_turns
from entendre.engines.learned.requests import request_for
from entendre.engines.learned.tails import true_end
from entendre.engines.learned.wording import StoredWording, no_wording
from entendre.engines.turn import Readings, Turn
from entendre.maths.arrays import Floats
from entendre.maths.held import Held
from entendre.records import Element, Frame, Result, Segment
from entendre.words.characters import CHARACTERS

_Source = tuple[int, int, list[Row]]  # of a reading: the recogniser's path, the root, the chunks
_FAINT = 0.005  # A smaller chance of being out of scope is not reported.
_START = attrgetter("start")


class LearnedEngine(Struct, tag="default", dict=True):
    """`types` gives each attribute's value type as the lexicon's recogniser numbers them, or -1."""

    attributes: list[str]
    types: list[int]
    inventory: Inventory
    acts: list[Act]
    links: Links
    tails: dict[str, list[str]]
    lexicon: StoredLexicon
    weights: Weights
    wording: StoredWording | None = None  # A model of intents alone has none, nor has format 1.

    def __post_init__(self) -> None:
        self._network  # noqa: B018  (Unpacking checks every array.)

    @cached_property
    def _network(self) -> Any:
        layout = self.inventory.lay_out(self.attributes)
        types = np.array([self.types[at] for at in range(len(self.attributes))], np.int32)
        network = self.weights.unpack(self.lexicon.unpack(len(types)), layout, types, len(self.acts))
        wording = self.wording.unpack(self.inventory.kinds()) if self.wording else no_wording()
        return Held((network, wording, CHARACTERS))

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
    def _habits(self) -> tuple[bool, bool, list[Label], dict[str, list[str]], UnsetType | None]:
        return (
            self._nested,
            bool(self.acts),
            self.inventory.labels,
            self.tails,
            None if self.intents else UNSET,
        )

    @cached_property
    def _attribute_numbers(self) -> dict[str, int]:
        return {name: number for number, name in enumerate(self.attributes)}

    @cached_property
    def _root_numbers(self) -> dict[str | None, int]:
        return {self.inventory.labels[root].frame: number for number, root in enumerate(self.inventory.roots)}

    @cached_property
    def _repertoire(self) -> Repertoire:
        return Repertoire(self.acts, self.weights.heard)

    def read(self, turns: Sequence[Turn], dictionary: Dictionary, n: int) -> list[Readings]:
        """Each turn's readings, up to `n` for each string of words."""
        # Every parse runs this method, which is why it calls so little.
        given = bool(turns) and turns[0].segments is not None
        nested, acted, labels, tails, no_intent = self._habits
        acted &= not given
        plain, patterned = dictionary.plain, dictionary.has_patterns
        requests: list[Request | str] = []
        outcome = []
        for turn in turns:
            bare = not (given or patterned or turn.call.context or turn.heard)
            requests.append(turn.text if bare else self._request(turn, dictionary))
            outcome.append(Readings())
        width = n + nested * (6 if given else 1)
        trees, every_row, acts = read_turns(self._network, pack(requests), n, width, len(self.acts), given)

        sources: dict[int, list[_Source]] = {}
        first = 0
        for index, path, last, root, probability, stray in trees:
            turn, rows, first = turns[index], every_row[first:last], last
            text, call = turn.text, turn.call
            if turn.heard:
                text, weight = turn.heard.paths[path]
                probability *= weight
            segments: list[Segment] = []
            elements = []
            for number, start, end, _, chance in () if given else rows:
                label = labels[number]
                if attribute := label.attribute:
                    if text[end : end + 1] in tails:
                        end = true_end(text, start, end, tails)
                    said = text[start:end]
                    segment = Segment(
                        mode=label.mode,
                        attribute=attribute,
                        specifier=label.specifier,
                        value=said,
                        start=start,
                        end=end,
                        text=said,
                        confidence=chance,
                    )
                    if attribute not in plain or call.listed:
                        dictionary.normalise(segment, call)
                        probability *= (segment.confidence or 0.0) / (chance or 1.0)
                    elements.append(Element(attribute, len(segments)))
                    segments.append(segment)
            name = labels[root].frame
            reading = Result(text=text, intent=name or no_intent, confidence=probability, segments=segments)
            if given:
                reading.segments = turn.segments or []
            elif nested:
                segments.sort(key=_START)
            if acted:
                sources.setdefault(index, []).append((path, root, rows))
            elif nested or given:
                self._compose(reading, root, rows)
            elif name:
                reading.frames.append(Frame(name, elements))
            outcome[index].in_scope.append(reading)
            if stray > _FAINT and not given:
                outcome[index].stray = stray
        if acted:
            self._add_acts(turns, outcome, sources, acts, n)
        return outcome

    def strengths(self, turns: Sequence[Turn], dictionary: Dictionary) -> Floats:
        """For each turn, the scores from which its being out of scope is judged."""
        packed = pack([self._request(turn, dictionary) for turn in turns])
        strengths = np.zeros((len(turns), 4), np.float32)
        for turn, column, strength in read_turns(self._network, packed, 0, 1, 0, False)[2]:
            strengths[turn, column] = strength
        return strengths

    def _request(self, turn: Turn, dictionary: Dictionary) -> Request:
        return request_for(turn, dictionary, self._attribute_numbers, self._root_numbers)

    def _compose(self, reading: Result, root: int, rows: list[Row]) -> None:
        label = self.inventory.labels[root]
        if label.frame or label == SEVERAL:
            reading.frames = frames_of(label, rows if self._nested else [], self.inventory.labels, reading.segments)
            if self.links.any:
                self.links.restore(reading.frames)
            reading.intent = reading.frames[0].name if reading.frames else None

    def _add_acts(
        self,
        turns: Sequence[Turn],
        outcome: list[Readings],
        sources: dict[int, list[_Source]],
        classified: list[tuple[int, int, float]],
        n: int,
    ) -> None:
        chances: dict[int, dict[int, float]] = defaultdict(dict)
        for index, act, chance in classified:
            chances[index][act] = chance
        for index, run in sources.items():
            heard = turns[index].heard
            weights = [weight for _, weight in heard.paths] if heard else None
            tagged = zip(outcome[index].in_scope, [path for path, _, _ in run], strict=True)
            outcome[index].in_scope = []
            for position, reading in self._repertoire.combine(list(tagged), weights, chances[index], n):
                self._compose(reading, *run[position][1:])
                outcome[index].in_scope.append(reading)
