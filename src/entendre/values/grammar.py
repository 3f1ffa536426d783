"""A language's grammar: its own file, laid over the rules common to all and over Babel's names."""

import tomllib
from collections.abc import Callable
from functools import lru_cache
from importlib.resources import files
from typing import Any

from entendre.languages import base_language, facts
from entendre.values import locales
from entendre.values.notation import Node, choice, parse, phrases, terminals
from entendre.values.numerals import Numerals
from entendre.values.scanner import MARKS, Scanner
from entendre.values.symbols import Symbols


class Grammar:
    """The rules of one language."""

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
        self.symbols = Symbols(terminals([self.tree(name) for name in self._rules]), common["shapes"])
        self.fillers, self.articles = self.words("Filler"), self.words("Article")
        self.numerals, self.conjunctions = self.words("NumberWord"), self.words("Conjunction")
        self.links, self.closers = self.words("To", "And"), self.words("BoundAfter")
        self.arrows = self.words("To") - MARKS  # "to" may as well tell a change: "from 5 to 3"
        self.bounds = self.words("Bound", "BoundAfter", "When", "WhenAfter") - self.fillers - self.conjunctions
        self.halves = self.words("PartOfDay", "Tonight") - self.fillers
        self.scanner = Scanner(self.words("Dashed") - self.numerals)  # The "sept" of "dix-sept" is no month.

    def __contains__(self, name: str) -> bool:
        return name in self._rules

    def words(self, *names: str) -> frozenset[str]:
        """The words that these rules name."""
        return frozenset().union(*terminals(list(map(self.tree, names)))).intersection(self.symbols)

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


@lru_cache(maxsize=64)
def grammar_of(language: str) -> Grammar:
    """The grammar of a language such as `fr` or `en-GB`, loaded once."""
    return Grammar(language)
