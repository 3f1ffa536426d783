"""A deterministic automaton with captures, built as it is used.

A *place* is what remains to be matched of a rule (a partial derivative, in Antimirov's sense). A *state*
is the list of places that the words so far lead to, most preferred first. Each transition also records,
for every place of its target, the place that it came from and the capture that took the word. Matching
is thus one look-up a word going forward, and one going back to collect the captures.

The whole automaton of a language would take seconds to build, and speech visits little of it. Threads
that race to build a transition build equal ones, so there is no lock.
"""

from collections.abc import Sequence
from typing import Any, TypeAlias

from entendre.values.notation import Capture, Chain, Choice, Node, Terminal

Symbol: TypeAlias = frozenset[Terminal]  # a class of words: the terminals that match them
Parts: TypeAlias = list[tuple[str, Any]]  # captured fields and their values, in spoken order
Origins: TypeAlias = tuple[tuple[int, Capture | None], ...]
Move: TypeAlias = tuple[Terminal, Capture | None, "Place"]


class Place:
    """`node`, inside `capture`, and then `after`. The last place of a root has only a label."""

    __slots__ = ("after", "capture", "label", "moves", "node")

    def __init__(self, node: Node, capture: Capture | None, after: "Place | None", label: int = 0) -> None:
        self.node, self.capture, self.after = node, capture, after
        self.label = label  # of the root that may end here; 0 if none may
        self.moves: list[Move] | None = None if after else []


class State(dict[Symbol, tuple["State", Origins]]):
    """Maps a symbol to the next state, and to the origin of each of that state's places."""

    __slots__ = ("automaton", "ending", "label", "places")

    def __init__(self, automaton: "Automaton", places: tuple[Place, ...]) -> None:
        self.automaton, self.places = automaton, places
        for place in places:
            automaton.moves(place)
        self.ending = next((index for index, place in enumerate(places) if place.label), 0)
        self.label = places[self.ending].label if places else 0

    def __missing__(self, symbol: Symbol) -> tuple["State", Origins]:
        reached: dict[Place, tuple[int, Capture | None]] = {}
        for index, place in enumerate(self.places):
            for terminal, capture, after in place.moves or ():
                if terminal in symbol and after not in reached:
                    reached[after] = index, capture
        step = self[symbol] = self.automaton.state(tuple(reached)), tuple(reached.values())
        return step


class Automaton:
    """Matches any of several roots, each with a label above 0. Words in `unseen` may be left out."""

    def __init__(self, roots: Sequence[tuple[int, Node]], unseen: frozenset[str] = frozenset()) -> None:
        self._unseen = unseen
        self._places: dict[tuple[Node, Capture | None, Place], Place] = {}
        self._states: dict[tuple[Place, ...], State] = {}
        self.start = self.state(tuple(Place(root, None, Place(None, None, None, n)) for n, root in roots))

    def longest(self, symbols: Sequence[Symbol], words: list[str], start: int) -> tuple[int, int, Parts]:
        """The longest match from `start`: its end, its root's label (0 for no match) and its captures."""
        state = final = self.start
        trail = []
        end = start
        for at in range(start, len(symbols)):
            state, origins = state[symbols[at]]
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

    def state(self, places: tuple[Place, ...]) -> State:
        """The one state that has these places."""
        known = self._states.get(places)
        return self._states.setdefault(places, State(self, places)) if known is None else known

    def moves(self, place: Place) -> list[Move]:
        """The ways to take one word from a place, most preferred first."""
        if place.moves is None:
            assert place.after
            moves: list[Move] = []
            place.label = self._expand(place.node, place.capture, place.after, moves)
            place.moves = list(dict.fromkeys(moves))
        return place.moves

    def _expand(self, node: Node, capture: Capture | None, after: Place, moves: list[Move]) -> int:
        """Add the node's first moves. Returns the root's label if no more words are needed."""
        if isinstance(node, frozenset):
            moves.append((node, capture, after))
            if self._unseen.isdisjoint(node):
                return 0
        elif isinstance(node, Chain):
            key = node.tail, capture, after
            rest = self._places.get(key) or self._places.setdefault(key, Place(*key))
            return self._expand(node.head, capture, rest, moves)
        elif isinstance(node, Choice):
            return max([self._expand(option, capture, after, moves) for option in node.options], default=0)
        elif node:
            return self._expand(node.node, capture or node, after, moves)
        moves += self.moves(after)
        return after.label
