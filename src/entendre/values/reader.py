"""Reading the one value of a segment, and finding all those of a text."""

from datetime import datetime
from functools import lru_cache
from typing import Any

from entendre.errors import EntendreError
from entendre.values.automaton import Automaton, Match
from entendre.values.grammar import grammar_of
from entendre.values.resolution import resolve
from entendre.values.setting import Now, Setting

TYPES = ("number", "ordinal", "percentage", "date", "time", "datetime", "duration", "money", "temperature")
CLOCK_TYPES = frozenset(["date", "time", "datetime"])

_SURE, _BARE = 1, 2  # A bare match, such as "7" for a time, is a value only where one is expected.
_WORDY = ("number", "ordinal", "date", "datetime")  # Their bare forms turn up in any text: "a", "May", "2".


def read(type: str, text: str, *, language: str, now: Now = None, past: bool = False) -> Any:
    """The JSON value of that type in the text. None if there is none, an impossible one, or several.

    `now` is the time in the speaker's zone, or a function that gives it and is called only if the value
    depends on it. With `past`, an unsaid year or week is the last one instead of the next.
    """
    return _checked(type, text, language, now).read(text, now, past)


def find(type: str, text: str, *, language: str, now: Now = None, past: bool = False) -> list[tuple[int, int, Any]]:
    """The start, end and value of each longest match. A bare "7" is a number here, and not a time."""
    return [match for match in _checked(type, text, language, now).search(text, now, past) if match[2] is not None]


def _checked(type: str, text: object, language: object, now: object) -> "TypeReader":
    if not (isinstance(text, str) and isinstance(language, str)):
        raise EntendreError(f"the text is {text!r:.80} and the language {language!r:.80}; give both as strings")
    if not (now is None or isinstance(now, datetime) or callable(now)):
        raise EntendreError(f"now is {now!r:.80}; give a datetime, as in datetime(2027, 3, 1, 9)")
    return reader_of(type, language)


class TypeReader:
    """One type in one language."""

    def __init__(self, type: str, language: str) -> None:
        if type not in TYPES:
            raise EntendreError(f"unknown value type {type!r}; use one of {', '.join(TYPES)}")
        self.type = type
        self.grammar = grammar = grammar_of(language)
        name = type.capitalize()
        sure, amid, bare = f"Any{name}", f"Amid{name}", f"AnyBare{name}"
        expected = [(_SURE, grammar.tree(amid if amid in grammar else sure)), (_BARE, grammar.tree(bare))]
        self._anywhere = Automaton([(_SURE, grammar.tree(sure))], grammar.symbols)
        self._expected = Automaton(expected, grammar.symbols)
        self._nearby = Automaton(expected[:1], grammar.symbols) if type in _WORDY else self._expected
        self._blockers = grammar.words(f"{name}Blocker")
        self.vocabulary = grammar.words(sure)  # the words that a match may hold, figures apart

    def read(self, text: str, now: Now, past: bool) -> Any:
        """The text's one value, or None."""
        setting = Setting(self.grammar, now, past)
        words = self.grammar.scanner.words(text)
        end, label, parts = self._expected.longest(words, 0)
        if label and end == len(words):
            return resolve(self.type, parts, setting)
        values = [resolve(self.type, match[3], setting) for match in self._trusted(words)]
        return values[0] if values and values.count(values[0]) == len(values) else None

    def is_whole(self, text: str) -> bool:
        """Whether the text is one match and nothing more. An article alone is none."""
        words = self.grammar.scanner.words(text)
        return not self.grammar.fillers.issuperset(words) and self._expected.longest(words, 0)[0] == len(words)

    def search(self, text: str, now: Now, past: bool, known: bool = False) -> list[tuple[int, int, Any]]:
        """As `find`, with None for a match that names no value. If one is `known` to be there, more forms match."""
        grammar = self.grammar
        words = grammar.scanner.words(text)
        matches = (self._nearby if known else self._anywhere).matches(words)
        spans = grammar.scanner.spans(text) if matches else []
        setting = Setting(grammar, now, past)
        found = []
        for first, end, _, parts in matches:
            start = spans[first][0]
            in_code = text[start - 1 : start].isascii() and text[start - 1 : start].isalnum()  # "A320"
            is_article = end - first == 1 and words[first] in grammar.articles and end < len(words)
            if not in_code and not is_article:
                found.append((start, spans[end - 1][1], resolve(self.type, parts, setting)))
        return found

    def _trusted(self, words: list[str]) -> list[Match]:
        """The matches that give the text's value: none, if the words left over may be part of that value."""
        grammar, matches = self.grammar, self._expected.matches(words)
        if len(matches) > 1:
            matches = [m for m in matches if m[1] - m[0] > 1 or words[m[0]] not in grammar.articles] or matches
            matches = [m for m in matches if m[2] != _BARE] or matches
        counts = self.type in ("number", "ordinal")  # Any noun may follow these.
        rest: list[str] = []
        previous = 0
        for start, end, label, _ in matches:
            rest += words[previous:start]
            previous = end
            neighbours = words[start - 1 : start] + words[end : end + 1]
            if self._has_number(neighbours):
                return []
            if label == _BARE and not counts and not grammar.fillers.issuperset(neighbours):
                return []
        rest += words[previous:]
        is_list = not grammar.conjunctions.isdisjoint(rest) and self._has_number(rest)  # "3 or 4 May"
        return [] if is_list or not self._blockers.isdisjoint(rest) else matches

    def _has_number(self, words: list[str]) -> bool:
        for word in words:
            if word[-1].isdecimal() or (word in self.grammar.numerals and word not in self.grammar.articles):
                return True
        return False


reader_of = lru_cache(maxsize=256)(TypeReader)
