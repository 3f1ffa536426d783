"""A deterministic automaton with captures, built as it is used.

A *place* is what remains to be matched of a rule (a partial derivative, in Antimirov's sense). A *state*
is the list of places that the words so far lead to, most preferred first. Each transition also records,
for every place of its target, the place that it came from and the capture that took the word. Matching
is thus one look-up a word going forward, and one going back to collect the captures.

The whole automaton of a language would take seconds to build, and speech visits little of it. Threads
that race to build a transition build equal ones, so there is no lock.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, TypeAlias

from entendre.values.notation import Capture, Chain, Choice, Node, Terminal

Symbol: TypeAlias = frozenset[Terminal]  # a class of words: the terminals that match them
Parts: TypeAlias = list[tuple[str, Any]]  # captured fields and their values, in spoken order
Match: TypeAlias = tuple[int, int, int, Parts]  # first word, end, label, captures
Origins: TypeAlias = tuple[tuple[int, Capture | None], ...]
Move: TypeAlias = tuple[Terminal, Capture | None, "Place"]


@dataclass(eq=False, slots=True)
class Place:
    """`node`, inside `capture`, and then `after`, which is None at the end of a root."""

    node: Node
    capture: Capture | None
    after: "Place | None"
    label: int  # of the root, if it may end here; otherwise 0


class State(dict[str, tuple["State", Origins]]):
    """Maps a word to the next state, and to the origin of each of that state's places."""

    __slots__ = ("_steps", "automaton", "ending", "label", "places")

    def __init__(self, automaton: "Automaton", places: tuple[Place, ...]) -> None:
        self.automaton, self.places = automaton, places
        self.ending = next((index for index, place in enumerate(places) if place.label), 0)
        self.label = places[self.ending].label if places else 0
        self._steps: dict[Symbol, tuple[State, Origins]] = {}

    def __missing__(self, word: str) -> tuple["State", Origins]:
        symbols = self.automaton.symbols
        step = self._steps.get(symbol := symbols[word]) or self._steps.setdefault(symbol, self._step(symbol))
        if word in symbols or (len(word) <= 2 and word.isdecimal()):  # Other words are without number.
            self[word] = step
        return step

    def _step(self, symbol: Symbol) -> tuple["State", Origins]:
        reached: dict[Place, tuple[int, Capture | None]] = {}
        for index, place in enumerate(self.places):
            for _, capture, after in self.automaton.moves(place, symbol):
                reached.setdefault(after, (index, capture))
        return self.automaton.state(tuple(reached)), tuple(reached.values())


class Automaton:
    """Matches any of several roots, each with a label above 0. Words in `unseen` may be left out."""

    def __init__(
        self, roots: Sequence[tuple[int, Node]], symbols: Mapping[str, Symbol], unseen: frozenset[str] = frozenset()
    ) -> None:
        self.symbols, self._unseen = symbols, unseen
        self._places: dict[tuple[Node, Capture | None, Place], Place] = {}
        self._states: dict[tuple[Place, ...], State] = {}
        self._openings: dict[Node, tuple[Symbol, bool]] = {None: (frozenset(), True)}
        ends = [(root, Place(None, None, None, label)) for label, root in roots]
        self.start = self.state(tuple(self._place(root, None, end) for root, end in ends))

    def longest(self, words: list[str], start: int) -> tuple[int, int, Parts]:
        """The longest match from `start`: its end, its root's label (0 for no match) and its captures."""
        state = final = self.start
        trail = []
        end = start
        for at in range(start, len(words)):
            state, origins = state[words[at]]
            if not origins:
                break
            trail.append(origins)
            if state.label:
                final, end = state, at + 1
        parts: Parts = []
        place, current, said = final.ending, None, ""
        for at in range(end - 1, start - 1, -1):
            place, capture = trail[at - start][place]
            if capture is not current:
                if current:
                    parts.append((current.field, current.evaluate(said)))
                current, said = capture, words[at]
            elif capture:
                said = f"{words[at]} {said}"
        if current:
            parts.append((current.field, current.evaluate(said)))
        parts.reverse()
        return end, final.label if end > start else 0, parts

    def matches(self, words: list[str]) -> list[Match]:
        """The longest matches, from left to right."""
        found = []
        opening, end = self.start, 0
        for start, word in enumerate(words):
            if start >= end and opening[word][1]:
                end, label, parts = self.longest(words, start)
                if label:
                    found.append((start, end, label, parts))
        return found

    def state(self, places: tuple[Place, ...]) -> State:
        """The one state that has these places."""
        known = self._states.get(places)
        return self._states.setdefault(places, State(self, places)) if known is None else known

    def moves(self, place: Place, terminals: Symbol) -> list[Move]:
        """The ways to take one of these terminals from a place, most preferred first."""
        moves: list[Move] = []
        self._expand(place.node, place.capture, place.after, terminals, moves)
        return moves

    def _expand(
        self, node: Node, capture: Capture | None, after: Place | None, terminals: Symbol, moves: list[Move]
    ) -> None:
        if after is None:
            return
        firsts, optional = self._openings.get(node) or self._opening(node)
        if not firsts.isdisjoint(terminals):
            if isinstance(node, Chain):
                self._expand(node.head, capture, self._place(node.tail, capture, after), terminals, moves)
            elif isinstance(node, Capture):
                self._expand(node.node, capture or node, after, terminals, moves)
            elif isinstance(node, Choice):
                for option in node.options:
                    self._expand(option, capture, after, terminals, moves)
            elif node:
                moves.append((node, capture, after))
        if optional and (isinstance(node, frozenset) or firsts.isdisjoint(terminals)):
            self._expand(after.node, after.capture, after.after, terminals, moves)

    def _place(self, node: Node, capture: Capture | None, after: Place) -> Place:
        key = node, capture, after
        if key not in self._places:
            self._places.setdefault(key, Place(*key, after.label if self._opening(node)[1] else 0))
        return self._places[key]

    def _opening(self, node: Node) -> tuple[Symbol, bool]:
        """The terminals that may start the node, and whether it may match no words."""
        if node in self._openings:
            return self._openings[node]
        if isinstance(node, Capture):
            firsts, optional = self._opening(node.node)
        elif isinstance(node, Choice):
            options = [self._opening(option) for option in node.options]
            firsts = frozenset().union(*[terminals for terminals, _ in options])
            optional = any(may for _, may in options)
        elif isinstance(node, Chain):
            firsts, optional = self._opening(node.head)
            if optional:
                more, optional = self._opening(node.tail)
                firsts |= more
        else:
            assert node
            firsts, optional = frozenset([node]), not self._unseen.isdisjoint(node)
        self._openings[node] = firsts, optional
        return firsts, optional
