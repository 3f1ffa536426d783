"""One attribute's entry in the dictionary, and the way from words to its values."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

from msgspec import Struct

from entendre import values
from entendre.dictionary.call import Call
from entendre.dictionary.carriers import cores, function_words, margins
from entendre.dictionary.paraphrases import Paraphrases
from entendre.dictionary.patterns import compile_pattern, matches
from entendre.dictionary.phrases import Found, Phrasebook, key_of
from entendre.dictionary.runs import spell, stretches
from entendre.dictionary.typed import Reader
from entendre.records import Mode
from entendre.words.tokeniser import Word, split

_AMONG_OTHERS = 0.8  # a listed phrase among words that no example shows
_BY_DEFAULT = 0.9


class Lexicon(Struct, kw_only=True, omit_defaults=True, dict=True):
    """All that is declared or learned of an attribute."""

    name: str
    language: str
    specifiers: list[str] = []
    modes: list[Mode] = []  # those allowed
    open: bool = False  # words that nothing explains are their own value
    settled: bool = False  # the examples repeat their values, so a new one is likelier a misspelling
    everywhere: bool = False
    reader: Reader | None = None
    patterns: list[str] = []
    listed: Phrasebook | None = None  # declared
    labelled: Phrasebook | None = None  # from the examples
    paraphrases: Paraphrases | None = None
    before: list[str] = []  # carriers that the examples show before the value
    after: list[str] = []
    wordy: bool = False  # the examples put all kinds of words around the value
    blanks: list[tuple[Mode, str]] = []  # the keys of phrases that have no value in a mode
    defaults: dict[Mode, Any] = {}  # what any words mean in a mode: null, for a question

    @property
    def type(self) -> str | None:
        """The declared or inferred type."""
        return self.reader.type if self.reader else None

    @property
    def plain(self) -> bool:
        """Whether the value is always the words."""
        knows = self.reader or self.patterns or self.listed or self.labelled or self.defaults or self.blanks
        return self.open and not (knows or self.before or self.after)

    @cached_property
    def expressions(self) -> list[Any]:
        """The compiled patterns."""
        return [compile_pattern(pattern, self.name) for pattern in self.patterns]

    @cached_property
    def carriers(self) -> frozenset[str]:
        """The words that may stand around a known value."""
        named = [word.folded for word in split(self.name)]
        return function_words(self.language).union(self.before, self.after, named)

    @cached_property
    def _blanks(self) -> frozenset[tuple[Mode, str]]:
        return frozenset(self.blanks)

    @cached_property
    def _own_books(self) -> list[Phrasebook]:
        return [book for book in (self.listed, self.labelled) if book]

    def books(self, call: Call) -> list[Phrasebook]:
        """The phrases known in this call, in order of precedence."""
        given = call.book(self.name) if call.listed else None
        return [given, *self._own_books] if given else self._own_books

    def resolve(self, text: str, mode: Mode, call: Call) -> Found | None:
        """The value of a segment's words, or None if they are unresolved."""
        books = self.books(call) if call.listed else self._own_books
        if books or self.blanks:
            key = key_of(text)
            if self.blanks and (mode, key) in self._blanks:
                return None, 1.0
            if mode in self.defaults and self.defaults[mode] is None and self.defaults.get("+") is not None:
                return None, _BY_DEFAULT  # "wifi" asks for it as a statement, and about it as a question
            for book in books:
                if key in book.rows:
                    return book.exact(key, text)
        return self._matched(text, mode, call) or self._worded(text, mode, call)

    def spans(self, text: str, call: Call) -> list[tuple[int, int]]:
        """The start and end of each match of the patterns and of the type."""
        found = matches(self.expressions, text) if self.patterns else []
        return found + [match[:2] for match in self.reader.find(text, call.clock)] if self.reader else found

    def recognise(self, text: str, call: Call) -> Found | None:
        """The value of words that are known to be one, as opposed to merely accepted."""
        return self._matched(text, "+", call) or self._listed(text, split(text), self.books(call))

    def _matched(self, text: str, mode: Mode, call: Call) -> Found | None:
        if self.patterns and (spans := matches(self.expressions, text)):
            start, end = max(spans, key=lambda span: span[1] - span[0])
            return text[start:end], 1.0
        if self.reader and (value := self.reader.at(text, call.now)) is not None:
            # In "how much is one night", the number is not the price.
            if mode in self.defaults and not self._is_all_typed(text, call):
                return None
            return value, 1.0
        return None

    def _is_all_typed(self, text: str, call: Call) -> bool:
        spans = self.spans(text, call)
        return all(
            word.folded in self.carriers or any(start <= word.start < end for start, end in spans)
            for word in split(text)
        )

    def _worded(self, text: str, mode: Mode, call: Call) -> Found | None:
        words, books = split(text), self.books(call)
        found = self._listed(text, words, books)
        if not found and self.reader and mode == "-" and words:
            # A reader refuses "except Monday", lest it give Monday. Here the mode carries the exception.
            inner = (text[core[0].start : core[-1].end] for core in cores(words, self.carriers))
            found = next(filter(None, (self._matched(part, mode, call) for part in inner)), None)
        if not found and self.wordy:
            found = self._among_others(words, books)
        if not found and self.paraphrases and not self._counts(text):
            found = self.paraphrases.nearest([word.folded for word in words])
        if not found and mode in self.defaults:
            found = self.defaults[mode], _BY_DEFAULT
        if not found and self.open:
            found = self._bare(text, words), 1.0
        return found

    def _counts(self, text: str) -> bool:
        """Whether typed words hold a number, which a phrase that merely resembles them may not share."""
        return self.reader is not None and bool(values.find("number", text, language=self.language))

    def _listed(self, text: str, words: list[Word], books: list[Phrasebook]) -> Found | None:
        if not books or not words:
            return None
        inner = cores(words, self.carriers)
        for core in inner:
            key = spell(core)
            for book in books:
                if key in book.rows:
                    return book.exact(key, text[core[0].start : core[-1].end])
        for book in books:
            # Typed words are not names: "fifteen" is no spelling of "fifty".
            if self.reader and book is self.labelled:
                continue
            strict = self.open and not self.settled and (book is self.listed or book is self.labelled)
            for core in inner if len(inner) <= 3 else (inner[0], *inner[-2:]):
                if found := book.near(spell(core), self.language, strict):
                    return found
        return None

    def _among_others(self, words: list[Word], books: list[Phrasebook]) -> Found | None:
        for book in books:
            runs = stretches(words, book.rows.keys())
            said = [book.values[book.rows[spell(words[low:high])]] for low, high in runs]
            if said:
                return (said[0], _AMONG_OTHERS) if all(value == said[0] for value in said) else None
        return None

    def _bare(self, text: str, words: Sequence[Word]) -> str:
        leading, trailing = margins([word.folded for word in words], self.before, self.after)
        if leading + trailing >= len(words):
            trailing = 0
        return text[words[leading].start if leading else 0 : words[-1 - trailing].end if trailing else None]
