"""The grammar as a table over the tokeniser's words, for the tagger to run in compiled code.

It marks single values: a range, or a date with its time, shows as its pieces. It knows no punctuation
and no calendar, so it also accepts "31 February".
"""

from functools import lru_cache

import msgspec
import numpy as np

from entendre.maths.arrays import Ints, Keys, check_range, check_shape, require
from entendre.values.automaton import Automaton, Place, Symbol
from entendre.values.grammar import grammar_of
from entendre.values.notation import Terminal
from entendre.values.reader import TYPES
from entendre.values.scanner import MARKS
from entendre.words.tokeniser import tokenise


class Recogniser(msgspec.Struct):
    """A deterministic automaton. Look a word up by its key, then by its shape; any other has symbol 0."""

    keys: Keys  # sorted
    symbols: Ints  # of each key
    next: Ints  # by state and symbol; -1 is dead, and state 0 starts
    accepts: Ints  # by state; bit i stands for TYPES[i]

    def __post_init__(self) -> None:
        what = "value recogniser"
        check_shape(what, self.keys, None)
        check_shape(what, self.symbols, len(self.keys))
        check_shape(what, self.accepts, None)
        check_shape(what, self.next, len(self.accepts), None)
        require(self.next.size and (self.keys[1:] > self.keys[:-1]).all(), what)
        check_range(what, self.symbols, 0, self.next.shape[1])
        check_range(what, self.next, -1, len(self.accepts))
        check_range(what, self.accepts, 0, 1 << len(TYPES))


@lru_cache(maxsize=8)
def recogniser(language: str) -> Recogniser:
    """The recogniser of a language's values."""
    grammar = grammar_of(language)
    bits = {type: 1 << index for index, type in enumerate(TYPES)}
    together = bits.pop("datetime")
    bits["date"] |= together
    bits["time"] |= together
    known = grammar.symbols
    automaton = Automaton([(bit, grammar.tree(type.capitalize())) for type, bit in bits.items()], known, MARKS)
    # A shape has the key of its figure written with zeros. The tokeniser would drop the sign of "-$".
    words = sorted(word for word in {*known, *known.shapes} if word[0] not in MARKS)
    classes = list(dict.fromkeys([frozenset(), *map(known.__getitem__, words)]))
    table, accepts = _minimise(*_determinise(automaton, classes))
    columns, merged = _distinct(table.T)
    symbol_of = dict(zip(classes, merged.tolist(), strict=True))
    tokens = tokenise(words)
    pairs = {
        int(tokens.table["key"][first]): symbol_of[known[word]]
        for word, first, count in zip(words, tokens.first, np.diff(tokens.first), strict=False)
        if count == 1 and symbol_of[known[word]]
    }
    keys = sorted(pairs)
    symbols = np.array([pairs[key] for key in keys], np.int32)
    return Recogniser(np.array(keys, np.uint64), symbols, np.ascontiguousarray(table[:, columns]), accepts)


def _determinise(automaton: Automaton, classes: list[Symbol]) -> tuple[Ints, Ints]:
    """The subset construction. A set of places is an integer, with a bit for each."""
    matched: dict[Terminal, list[int]] = {}
    for column, symbol in enumerate(classes):
        for terminal in symbol:
            matched.setdefault(terminal, []).append(column)
    terminals = frozenset(matched)
    places = list(automaton.start.places)
    bits: dict[Place, int] = {place: 1 << index for index, place in enumerate(places)}
    states = [sum(bits.values())]
    steps: list[dict[int, int]] = []
    for place in places:
        steps.append({})
        for terminal, _, after in automaton.moves(place, terminals):
            if after not in bits:
                bits[after] = 1 << len(places)
                places.append(after)
            for column in matched.get(terminal, ()):
                steps[-1][column] = steps[-1].get(column, 0) | bits[after]
    numbers = {0: -1, states[0]: 0}
    rows, accepts = [], []
    for state in states:
        targets, accepted = [0] * len(classes), 0
        while state:
            index = state.bit_length() - 1
            state ^= 1 << index
            accepted |= places[index].label
            for column, reached in steps[index].items():
                targets[column] |= reached
        for target in dict.fromkeys(targets):
            if target not in numbers:
                numbers[target] = len(states)
                states.append(target)
        rows.append(list(map(numbers.__getitem__, targets)))
        accepts.append(accepted)
    return np.array(rows, np.int32), np.array(accepts, np.int32)


def _minimise(table: Ints, accepts: Ints) -> tuple[Ints, Ints]:
    """Moore's refinement: split states until those of a block lead to the same blocks."""
    kept, blocks = _distinct(accepts[:, None])
    while True:
        leads = np.append(blocks, np.int32(-1))[table]
        count = len(kept)
        kept, blocks = _distinct(np.column_stack([blocks, leads]))
        if len(kept) == count:
            return leads[kept], accepts[kept]


def _distinct(rows: Ints) -> tuple[Ints, Ints]:
    """Where each distinct row first stands, and for every row the number of its kind."""
    kinds: dict[bytes, int] = {}
    numbers = np.array([kinds.setdefault(row.tobytes(), len(kinds)) for row in rows], np.int32)
    return np.unique(numbers, return_index=True)[1].astype(np.int32), numbers
