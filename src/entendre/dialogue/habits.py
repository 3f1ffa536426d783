"""What the training examples say about the rules."""

from functools import cached_property

from msgspec import Struct

from entendre.dictionary.typed import Reader

Role = tuple[str, str | None]  # an attribute and its specifier


class Habits(Struct, kw_only=True, omit_defaults=True, dict=True):
    """A role is an attribute, or `attribute/specifier`. Words and keys are folded."""

    harmless: list[str] = []  # uses of a cue that do not negate: see `negation.Scope.uses`
    exhaustive: bool = False  # the rules explain the negated examples, so they may also lift a negation
    negative: list[str] = []  # words said only in or just before negated segments, as "hate" or "far"
    answered: list[str] = []  # roles expected often enough for the engine to have learned their answers
    prepositions: dict[str, list[str]] = {}  # by role, those said just before its values
    names: list[str] = []  # attributes whose values are proper names
    prose: list[str] = []  # attributes whose values are free text, in which a cue is just a word
    unordered: list[str] = []  # attributes with an example whose later role has the earlier date
    seen: dict[str, list[str]] = {}  # by open attribute, the keys of its commonest values
    ordinary: list[str] = []  # words said outside segments
    borders: dict[str, list[str]] = {}  # by typed attribute, its grammar's words that its spans leave out
    usual: dict[str, list[str]] = {}  # by intent, the typed attributes that nearly all its examples have

    @cached_property
    def harmless_set(self) -> frozenset[str]:
        """`harmless`, for look-up."""
        return frozenset(self.harmless)

    @cached_property
    def ordinary_set(self) -> frozenset[str]:
        """`ordinary`, for look-up."""
        return frozenset(self.ordinary)

    def borders_of(self, attribute: str, reader: Reader) -> frozenset[str]:
        """An attribute's `borders`. If they were never learned, any word may be one."""
        return self._borders.get(attribute, reader.rules.vocabulary)

    @cached_property
    def _borders(self) -> dict[str, frozenset[str]]:
        return {attribute: frozenset(words) for attribute, words in self.borders.items()}

    @cached_property
    def seen_sets(self) -> dict[str, frozenset[str]]:
        """`seen`, for look-up."""
        return {attribute: frozenset(keys) for attribute, keys in self.seen.items()}


def role_of(attribute: str, specifier: str | None) -> str:
    """The role as a context's `expects` writes it."""
    return f"{attribute}/{specifier}" if specifier else attribute
