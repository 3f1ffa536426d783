"""What a bot's author declares, whatever file it came from: the dictionary, the frames and the rules."""

from typing import Any

from msgspec import Struct, field

from entendre.records import Mode, Record


class Entry(Struct, array_like=True, gc=False):
    """A canonical value, and its synonyms. A value that is text also stands for itself."""

    value: Any
    synonyms: list[str] = []


class Attribute(Struct, kw_only=True, omit_defaults=True):
    """An attribute of the semantic dictionary. With no type, values or patterns, it is free text."""

    type: str | None = None  # one of entendre.values.TYPES
    values: list[Entry] = []
    patterns: list[str] = []  # RE2 syntax
    open: bool = False  # words that miss the values and patterns are kept as said, not unresolved
    specifiers: list[str] = []
    modes: list[Mode] = []  # the modes allowed; empty allows all
    past: bool | None = None  # an unsaid year or week looks back; None lets the examples decide
    everywhere: bool = False  # every match of the type is a segment, labelled in examples or not


class SpecifierRule(Struct, kw_only=True, omit_defaults=True):
    """Gives `specifier` to `attributes` when every concept of `when` is in the turn.

    A concept is written `attribute` or `attribute=value`.
    """

    specifier: str
    attributes: list[str]
    when: list[str] = []


class ElementType(Struct, kw_only=True, omit_defaults=True):
    """A frame element, the units that evoke it, and the frames that it may take as its value."""

    concepts: list[str] = []  # `attribute`, `attribute/specifier`, either with `=value`
    words: list[str] = []
    frames: list[str] = []


class FrameType(Struct, kw_only=True, omit_defaults=True):
    """A frame of the knowledge base, with its conceptual and lexical units."""

    concepts: list[str] = []
    words: list[str] = []
    elements: dict[str, ElementType] = {}


class Rules(Struct, frozen=True):
    """Logic rules as written, with the file and line of their first line."""

    text: str
    file: str = ""
    line: int = 1


class Domain(Struct, kw_only=True, omit_defaults=True):
    """Everything declared. Whatever is left out is learned from the examples."""

    language: str | None = None
    attributes: dict[str, Attribute] = {}
    specifier_rules: list[SpecifierRule] = []
    frames: dict[str, FrameType] = {}
    rules: list[Rules] = []


class Corpus(Struct, kw_only=True):
    """What readers return: examples, their domain, and notes for the user, each to be shown once."""

    records: list[Record] = []
    domain: Domain = field(default_factory=Domain)
    notes: list[str] = []
    places: dict[str, str] = {}  # where each attribute is declared
    includes: list[str] = []  # the domain files read, of which some may hold no example
