"""The first step of annotation (section 3): lexical and conceptual units evoke frames and elements.

Each stretch that holds one of a frame's own units opens a new frame. An element joins the last frame of
its kind opened so far, or else the first one to come, or else one made for it.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from itertools import count
from typing import NamedTuple, TypeAlias

from entendre.domain import ElementType, FrameType
from entendre.frames.graph import Graph, Node, check_nodes
from entendre.frames.stretches import Stretch, value_text
from entendre.words.tokeniser import split_all

Evoked: TypeAlias = tuple[str, str | None]  # a frame, and perhaps one of its elements


class _Phrases(NamedTuple):
    """The lexical units that begin with some words."""

    evoked: dict[Evoked, int]  # by those words alone, each with its place in the knowledge base
    longer: "dict[str, _Phrases]"  # by the next word


class Units:
    """A knowledge base, indexed by what evokes its frames and elements."""

    def __init__(self, frames: Mapping[str, FrameType]) -> None:
        self._concepts: dict[str, dict[Evoked, None]] = defaultdict(dict)
        self._phrases, self._places = _Phrases({}, {}), count()
        for name, frame in frames.items():
            self._index(frame, (name, None))
            for role, element in frame.elements.items():
                self._index(element, (name, role))
        self.read_values = any("=" in concept for concept in self._concepts)

    def evoke(self, stretches: list[Stretch], intent: str | None) -> Graph:
        """The turn's frames, with their elements and no links. An intent evokes the frame of its name."""
        graph = Graph(stretches, intent)
        evoked, nodes = [], 0
        for each in stretches:
            evoked.append(dict.fromkeys((*self._by_concept(each), *self._by_words(each))))
            check_nodes(nodes := nodes + len(evoked[-1]), "the domain's units")
        opened = [
            [graph.add(name, anchor) for name, role in found if role is None] for anchor, found in enumerate(evoked)
        ]
        current: dict[str, Node] = {frame.name: frame for frame in reversed(graph.frames)}
        if intent is not None and intent not in current:
            current[intent] = graph.add(intent)
        for anchor, found in enumerate(evoked):
            current.update((frame.name, frame) for frame in opened[anchor])
            for name, role in found:
                if role is not None:
                    if name not in current:
                        current[name] = graph.add(name)
                    current[name].add(role, anchor)
        return graph

    def _index(self, units: FrameType | ElementType, evoked: Evoked) -> None:
        for concept in units.concepts:
            self._concepts[_spelling(concept)][evoked] = None
        for words in split_all(units.words) if units.words else ():
            phrases = self._phrases
            for word in words:
                phrases = phrases.longer.setdefault(word.folded, _Phrases({}, {}))
            phrases.evoked.setdefault(evoked, next(self._places))

    def _by_concept(self, stretch: Stretch) -> Iterator[Evoked]:
        """Every frame that a segment matches, but only the elements that it matches most closely."""
        if stretch.segment is None:
            return
        attribute, specifier = stretch.segment.attribute, stretch.segment.specifier
        names = [f"{attribute}/{specifier}", attribute] if specifier else [attribute]
        if self.read_values:
            names = [f"{name}={value_text(stretch.value)}" for name in names] + names
        filled = False
        for concept in names:
            found = self._concepts.get(_spelling(concept), ())
            yield from (evoked for evoked in found if evoked[1] is None or not filled)
            filled = filled or any(role for _, role in found)

    def _by_words(self, stretch: Stretch) -> list[Evoked]:
        """What the stretch's phrases evoke, in spoken order."""
        begun: list[tuple[int, _Phrases]] = []
        met: dict[int, tuple[int, _Phrases]] = {}
        for at, (word, _, _, _) in enumerate(stretch.words):
            begun = [(start, each.longer[word]) for start, each in (*begun, (at, self._phrases)) if word in each.longer]
            for found in begun:
                met.setdefault(id(found[1]), found)
        places = [(start, place, evoked) for start, each in met.values() for evoked, place in each.evoked.items()]
        return [evoked for _, _, evoked in sorted(places)]


def _spelling(concept: str) -> str:
    # The paper writes one concept as "localisation-ville" in Table 2 and "localisation_ville" in Table 4.
    return concept.replace("_", "-")
