"""Reading the one value of a segment, and finding all those of a text."""

from typing import Any

from entendre.errors import EntendreError
from entendre.values.automaton import Automaton, Parts, Symbol
from entendre.values.grammar import BARE, Grammar, grammar_of
from entendre.values.resolution import resolve
from entendre.values.scanner import scan, scan_with_offsets
from entendre.values.setting import Now, Setting

TYPES = ("number", "ordinal", "percentage", "date", "time", "datetime", "duration", "money", "temperature")
CLOCK_TYPES = frozenset(["date", "time", "datetime"])

_Match = tuple[int, int, int, Parts]  # first word, end, SURE or BARE, captures


def read(type: str, text: str, *, language: str, now: Now = None, past: bool = False) -> Any:
    """The JSON value of that type in the text. None if there is none, an impossible one, or several.

    `now` is the time in the speaker's zone, or a function that gives it and is called only if the value
    depends on it. With `past`, an unsaid year or week is the last one instead of the next.
    """
    grammar = _grammar(type, language)
    automaton = grammar.automaton(type, expected=True)
    setting = Setting(grammar, now, past)
    words = scan(text)
    symbols = list(map(grammar.lexicon.__getitem__, words))
    end, label, parts = automaton.longest(symbols, words, 0)
    if label and end == len(words):
        return resolve(type, parts, setting)
    matches = _trusted(type, _matches(automaton, symbols, words), words, grammar)
    values = [resolve(type, parts, setting) for *_, parts in matches]
    return values[0] if values and values.count(values[0]) == len(values) else None


def find(type: str, text: str, *, language: str, now: Now = None, past: bool = False) -> list[tuple[int, int, Any]]:
    """The start, end and value of each longest match. A bare "7" is a number here, and not a time."""
    grammar = _grammar(type, language)
    setting = Setting(grammar, now, past)
    words, spans = scan_with_offsets(text)
    symbols = list(map(grammar.lexicon.__getitem__, words))
    found = []
    for first, end, _, parts in _matches(grammar.automaton(type, expected=False), symbols, words):
        start = spans[first][0]
        in_code = text[start - 1 : start].isascii() and text[start - 1 : start].isalnum()  # "A320"
        is_article = end - first == 1 and words[first] in grammar.articles and end < len(words)
        if not in_code and not is_article and (value := resolve(type, parts, setting)) is not None:
            found.append((start, spans[end - 1][1], value))
    return found


def _grammar(type: str, language: str) -> Grammar:
    if type not in TYPES:
        raise EntendreError(f"unknown value type {type!r}; use one of {', '.join(TYPES)}")
    return grammar_of(language)


def _matches(automaton: Automaton, symbols: list[Symbol], words: list[str]) -> list[_Match]:
    matches = []
    opening, end = automaton.start, 0
    for start, symbol in enumerate(symbols):
        if start >= end and opening[symbol][1]:
            end, label, parts = automaton.longest(symbols, words, start)
            if label:
                matches.append((start, end, label, parts))
    return matches


def _trusted(type: str, matches: list[_Match], words: list[str], grammar: Grammar) -> list[_Match]:
    """The matches that give the text's value: none, if the words left over may be part of that value."""
    if len(matches) > 1:
        matches = [m for m in matches if m[1] - m[0] > 1 or words[m[0]] not in grammar.articles] or matches
        matches = [m for m in matches if m[2] != BARE] or matches
    rest: list[str] = []
    previous = 0
    for start, end, label, _ in matches:
        rest += words[previous:start]
        previous = end
        neighbours = words[start - 1 : start] + words[end : end + 1]
        if _has_number(neighbours, grammar):
            return []
        if label == BARE and type not in ("number", "ordinal") and not grammar.fillers.issuperset(neighbours):
            return []
    rest += words[previous:]
    if not grammar.blockers(type).isdisjoint(rest):
        return []
    is_list = not grammar.conjunctions.isdisjoint(rest) and _has_number(rest, grammar)  # "3 or 4 May"
    return [] if is_list else matches


def _has_number(words: list[str], grammar: Grammar) -> bool:
    for word in words:
        if word[-1].isdecimal() or (word in grammar.numerals and word not in grammar.articles):
            return True
    return False
