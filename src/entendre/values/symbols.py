"""The classes of words that a grammar tells apart: its own words, and the shapes of figures."""

import re
from collections.abc import Iterable
from itertools import product

from entendre.values.automaton import Symbol
from entendre.values.notation import Terminal

_ZEROS = str.maketrans("123456789", "000000000")
_LETTERS = "a"  # the shape of any word without digits


class Symbols(dict[str, Symbol]):
    """The symbol of any word: its own if the grammar names it, or else that of its shape."""

    def __init__(self, terminals: Iterable[Terminal], shapes: dict[str, str]) -> None:
        self._patterns = {name: re.compile(pattern) for name, pattern in shapes.items()}
        self._symbols: dict[Symbol, Symbol] = {}
        self._terminals: dict[str, set[Terminal]] = {}
        for terminal in terminals:
            for atom in terminal:
                self._terminals.setdefault(atom, set()).add(terminal)
        self.shapes = {shape: self._of_shape(shape) for shape in (_LETTERS, *_usual_shapes())}
        for word, own in self._terminals.items():
            if word not in shapes:
                self[word] = self._intern(self[word] | own)

    def __missing__(self, word: str) -> Symbol:
        shape = word.translate(_ZEROS) if "0" <= word[-1] <= "9" else _LETTERS
        symbol = self.shapes.get(shape)
        return self._of_shape(shape) if symbol is None else symbol

    def _of_shape(self, shape: str) -> Symbol:
        names = [name for name, pattern in self._patterns.items() if pattern.fullmatch(shape)]
        return self._intern(frozenset().union(*[self._terminals.get(name, ()) for name in names]))

    def _intern(self, symbol: Symbol) -> Symbol:
        return self._symbols.setdefault(symbol, symbol)


def _usual_shapes() -> list[str]:
    runs = ["0" * length for length in range(1, 13)]
    short = ["0", "00", "0000"]
    pairs = [mark.join(pair) for mark in ".,:/" for pair in product(runs[:4], repeat=2)]
    triples = [mark.join(triple) for mark in ".:/" for triple in product(short, runs[:2], short)]
    tails = ("{0}000{0}000", "{0}000{1}00", "{0}000{1}0")
    grouped = [run + tail.format(*marks) for run in runs[:3] for tail in tails for marks in (".,", ",.")]
    return runs + pairs + triples + grouped
