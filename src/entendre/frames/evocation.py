"""The first step of annotation (section 3): lexical and conceptual units evoke frames and elements.

Each stretch that holds one of a frame's own units opens a new frame. An element joins the last frame of
its kind opened so far, or else the first one to come, or else one made for it.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from typing import TypeAlias

from entendre.domain import ElementType, FrameType
from entendre.frames.graph import Graph, Node
from entendre.frames.stretches import Stretch, value_text
from entendre.words.tokeniser import split_all

Evoked: TypeAlias = tuple[str, str | None]  # a frame, and perhaps one of its elements


class Units:
    """A knowledge base, indexed by what evokes its frames and elements."""

    def __init__(self, frames: Mapping[str, FrameType]) -> None:
        self._concepts: dict[str, list[Evoked]] = defaultdict(list)
        self._phrases: dict[str, list[tuple[list[str], Evoked]]] = defaultdict(list)  # by first word
        for name, frame in frames.items():
            self._index(frame, (name, None))
            for role, element in frame.elements.items():
                self._index(element, (name, role))

    def evoke(self, stretches: list[Stretch], intent: str | None) -> Graph:
        """The turn's frames, with their elements and no links. An intent evokes the frame of its name."""
        graph = Graph(stretches, intent)
        evoked = [dict.fromkeys((*self._by_concept(each), *self._by_words(each))) for each in stretches]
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
            self._concepts[_spelling(concept)].append(evoked)
        for words in split_all(units.words) if units.words else ():
            if words:
                self._phrases[words[0].folded].append(([word.folded for word in words], evoked))

    def _by_concept(self, stretch: Stretch) -> Iterator[Evoked]:
        """Every frame that a segment matches, but only the elements that it matches most closely."""
        if stretch.segment is None:
            return
        attribute, specifier = stretch.segment.attribute, stretch.segment.specifier
        names = [f"{attribute}/{specifier}", attribute] if specifier else [attribute]
        value = value_text(stretch.value)
        filled = False
        for concept in (*(f"{name}={value}" for name in names), *names):
            found = self._concepts.get(_spelling(concept), ())
            yield from (evoked for evoked in found if evoked[1] is None or not filled)
            filled = filled or any(role for _, role in found)

    def _by_words(self, stretch: Stretch) -> Iterator[Evoked]:
        words = [word.folded for word in stretch.words]
        for at, word in enumerate(words):
            for phrase, evoked in self._phrases.get(word, ()):
                if words[at : at + len(phrase)] == phrase:
                    yield evoked


def _spelling(concept: str) -> str:
    # The paper writes one concept as "localisation-ville" in Table 2 and "localisation_ville" in Table 4.
    return concept.replace("_", "-")
