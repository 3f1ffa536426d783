"""A language's grammar: its own file, laid over the rules common to all and over Babel's names."""

import re
import tomllib
from collections.abc import Callable, Iterable
from functools import lru_cache
from importlib.resources import files
from itertools import product
from typing import Any

from entendre.languages import base_language, facts
from entendre.values import locales
from entendre.values.automaton import Automaton, Symbol
from entendre.values.notation import Capture, Chain, Choice, Node, Terminal, choice, parse, phrases
from entendre.values.numerals import Numerals

SURE, BARE = 1, 2  # A bare match, such as "7" for a time, is a value only where one is expected.
_ZEROS = str.maketrans("123456789", "000000000")
_LETTERS = "a"  # the shape of any word without digits


class Lexicon(dict[str, Symbol]):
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


class Grammar:
    """The rules of one language, with an automaton for each use of each type."""

    def __init__(self, language: str) -> None:
        common = tomllib.loads((files(__package__) / "common.toml").read_text("utf-8"))
        own = facts(language, "values")
        locale = locales.locale_of(language)
        self.day_first = locales.is_day_first(locale)
        self.dollar = locales.local_dollar(locale)
        self.dayparts: dict[str, list[int]] = common["dayparts"] | own.get("dayparts", {})
        self._trees: dict[str, Node] = {name: frozenset([name]) for name in common["shapes"]}
        self._rules: dict[str, list[str]] = {}
        self._tables: dict[str, dict[str, Any]] = {}
        babel: dict[str, Any] = {"tables": locales.names(locale, common["currencies"])}
        for source in (babel, common, own):
            for name, rules in source.get("rules", {}).items():
                self._rules[name] = ([rules] if isinstance(rules, str) else rules) + self._rules.get(name, [])
            for name, table in source.get("tables", {}).items():
                self._tables.setdefault(name, {}).update(table)
        self._values: dict[str, dict[str, Any]] = {}
        spellings: dict[str, str] = {}
        self._numerals = Numerals(base_language(language), locales.decimal_mark(locale), spellings)
        for name, table in own.get("spellings", {}).items():
            self._tables[name] = table
            self.tree(name)
            spellings.update(self._values.pop(name))
        self.lexicon = Lexicon(_terminals([self.tree(name) for name in self._rules]), common["shapes"])
        self.fillers, self.articles = self._words("Filler"), self._words("Article")
        self.numerals, self.conjunctions = self._words("NumberWord"), self._words("Conjunction")
        self._automata: dict[tuple[str, bool], Automaton] = {}
        self._blockers: dict[str, frozenset[str]] = {}

    def automaton(self, type: str, *, expected: bool) -> Automaton:
        """Matches values of the type and their ranges; bare ones too, if a value is `expected`."""
        if (type, expected) not in self._automata:
            name = type.capitalize()
            roots = [(SURE, f"Amid{name}" if expected and f"Amid{name}" in self._rules else f"Any{name}")]
            if expected:
                roots.append((BARE, f"AnyBare{name}"))
            trees = [(label, self.tree(root)) for label, root in roots if root in self._rules]
            self._automata[type, expected] = Automaton(trees)
        return self._automata[type, expected]

    def blockers(self, type: str) -> frozenset[str]:
        """Words that change a value of the type, and so may not be left over beside one."""
        if type not in self._blockers:
            self._blockers[type] = self._words(f"{type.capitalize()}Blocker")
        return self._blockers[type]

    def tree(self, name: str) -> Node:
        """The tree of a rule or table."""
        if name not in self._trees:
            if name in self._tables:
                entries = [(self._parse(rule), value) for rule, value in self._tables[name].items()]
                self._values[name] = {" ".join(p): value for tree, value in entries for p in phrases(tree)}
                self._trees[name] = choice(tree for tree, _ in entries)
            else:
                self._trees[name] = choice(map(self._parse, self._rules[name]))
        return self._trees[name]

    def _parse(self, rule: str) -> Node:
        return parse(rule, self.tree, self._evaluator)

    def _evaluator(self, name: str) -> Callable[[str], Any]:
        if name in self._tables:
            self.tree(name)
        return self._values[name].get if name in self._values else self._numerals.value

    def _words(self, name: str) -> frozenset[str]:
        return frozenset(word for phrase in phrases(self.tree(name)) for word in phrase)


def _terminals(trees: list[Node]) -> set[Terminal]:
    seen: set[Node] = set()
    while trees:
        node = trees.pop()
        if node not in seen:
            seen.add(node)
            if isinstance(node, Chain):
                trees += node.head, node.tail
            elif isinstance(node, Choice):
                trees += node.options
            elif isinstance(node, Capture):
                trees.append(node.node)
    return {node for node in seen if isinstance(node, frozenset)}


@lru_cache(maxsize=64)
def grammar_of(language: str) -> Grammar:
    """The grammar of a language such as `fr` or `en-GB`, loaded once."""
    return Grammar(language)
