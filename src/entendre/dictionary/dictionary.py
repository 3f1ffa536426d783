"""The semantic dictionary: every attribute, declared or seen, with its lexicon."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from datetime import datetime
from functools import cached_property
from typing import Any

from msgspec import UNSET, Struct
from msgspec.structs import replace

from entendre.dictionary.call import Call, call_for
from entendre.dictionary.learning import learn_lexicon
from entendre.dictionary.lexicon import Lexicon
from entendre.dictionary.patterns import matches
from entendre.dictionary.runs import Spellings
from entendre.dictionary.typed import Example, Reader
from entendre.domain import Attribute, Domain
from entendre.errors import EntendreError
from entendre.records import Context, Record, Segment
from entendre.values import TYPES
from entendre.words.tokeniser import split

_SHOWN = 12  # names in an error


class Dictionary(Struct, dict=True):
    """`asked` holds what the training contexts expected, which may go beyond the attributes."""

    language: str
    attributes: dict[str, Lexicon]
    asked: list[str] = []

    @cached_property
    def plain(self) -> frozenset[str]:
        """The attributes whose value is just their words, unless the call has lists."""
        return frozenset(name for name, lexicon in self.attributes.items() if lexicon.plain)

    @cached_property
    def knows_values(self) -> bool:
        """Whether any attribute has a type or a list."""
        return any(lexicon.reader or lexicon.listed for lexicon in self.attributes.values())

    @cached_property
    def has_patterns(self) -> bool:
        """Whether `pattern_matches` can find anything."""
        return any(lexicon.patterns for lexicon in self.attributes.values())

    @cached_property
    def readers(self) -> dict[str, Reader]:
        """The reader of each typed attribute."""
        return {name: lexicon.reader for name, lexicon in self.attributes.items() if lexicon.reader}

    @cached_property
    def everywhere(self) -> list[str]:
        """The attributes of which every match is a segment. Of equal matches, the earlier type's wins."""
        ranks = {kind: rank for rank, kind in enumerate((*TYPES, None))}
        wanted = [lexicon for lexicon in self.attributes.values() if lexicon.everywhere]
        return [lexicon.name for lexicon in sorted(wanted, key=lambda lexicon: ranks[lexicon.type])]

    @cached_property
    def roles(self) -> dict[str, tuple[str, str | None]]:
        """The attribute and specifier of each thing that a context may expect."""
        roles: dict[str, tuple[str, str | None]] = {}
        for name in self.asked:
            attribute, _, specifier = name.partition("/")
            roles[name], roles[attribute] = (attribute, specifier or None), (attribute, None)
        for name, lexicon in self.attributes.items():
            roles |= {f"{name}/{specifier}": (name, specifier) for specifier in lexicon.specifiers}
        return roles | {name: (name, None) for name in self.attributes}

    def listed(self) -> dict[str, list[str]]:
        """Every declared phrase, values and synonyms alike, by attribute."""
        return {name: lexicon.listed.phrases for name, lexicon in self.attributes.items() if lexicon.listed}

    def pattern_matches(self, text: str) -> list[tuple[str, int, int]]:
        """The attribute, start and end of each match of a declared pattern."""
        return [
            (name, start, end)
            for name, lexicon in self.attributes.items()
            if lexicon.patterns
            for start, end in matches(lexicon.expressions, text)
        ]

    def list_matches(self, text: str, call: Call) -> list[tuple[str, int, int]]:
        """The attribute, start and end of each phrase of the call's own lists."""
        words = split(text)
        spellings = Spellings(words)
        return [
            (name, words[low].start, words[high - 1].end)
            for name in call.listed
            if name in self.attributes and (book := call.book(name))
            for low, high in spellings.of(book.rows.keys())
        ]

    def open_call(self, context: Context | None) -> Call:
        """Check a context, and hold what one call derives from it."""
        if context is None:
            return Call()
        for name in context.expects or ():
            if name not in self.roles:
                raise _unknown("expects", name, self.roles)
        for name in context.lists or ():
            if name not in self.attributes and self.roles.get(name) != (name, None):
                raise _unknown("lists", name, self.attributes)
        return call_for(context)

    def normalise(self, segment: Segment, call: Call) -> None:
        """Set the segment's value from its text, and lower its confidence if the value is unsure."""
        lexicon = self.attributes.get(segment.attribute)
        found = lexicon.resolve(segment.text or "", segment.mode, call) if lexicon else (segment.text, 1.0)
        if found is None:
            segment.value, segment.unresolved = None, True
            return
        value, certainty = found
        segment.value = value if type(value) is str else _own(value)
        segment.unresolved = UNSET
        if certainty < 1.0 and segment.confidence is not None:
            segment.confidence *= certainty


def learn_dictionary(domain: Domain, records: Sequence[Record], language: str) -> Dictionary:
    """The dictionary of a domain and of its tidied, aligned examples."""
    examples: dict[str, list[Example]] = {name: [] for name in domain.attributes}
    unsaid: defaultdict[str, list[Any]] = defaultdict(list)
    specifiers = defaultdict(list, {name: list(entry.specifiers) for name, entry in domain.attributes.items()})
    for rule in domain.specifier_rules:
        for name in rule.attributes:
            specifiers[name].append(rule.specifier)
    asked: dict[str, None] = {}
    for record in records:
        now = reference_time(record)
        asked |= dict.fromkeys((record.context and record.context.expects) or ())
        for segment in record.segments:
            said = examples.setdefault(segment.attribute, [])
            if segment.specifier:
                specifiers[segment.attribute].append(segment.specifier)
            if segment.start is not None and record.text:
                said.append(Example(record.text[segment.start : segment.end], segment.value, segment.mode, now))
            elif segment.value is not UNSET and segment.value is not None:
                unsaid[segment.attribute].append(segment.value)
    attributes = {}
    for name, said in examples.items():
        lexicon = learn_lexicon(name, domain.attributes.get(name, Attribute()), said, unsaid[name], language)
        attributes[name] = replace(lexicon, specifiers=list(dict.fromkeys(specifiers[name])))
        attributes[name].expressions  # noqa: B018  (a faulty pattern is refused now, not in a parse)
    return Dictionary(language, attributes, list(asked))


def reference_time(record: Record) -> datetime | None:
    """The time at which an example was said, if its context tells."""
    try:
        return call_for(record.context).moment
    except EntendreError as error:
        raise error.at(record.place) from None


def _own(value: Any) -> Any:
    """A copy that the caller may change without changing the model."""
    if isinstance(value, dict):
        return {key: _own(item) for key, item in value.items()}
    return [_own(item) for item in value] if isinstance(value, list) else value


def _unknown(key: str, name: str, known: Iterable[str]) -> EntendreError:
    from difflib import get_close_matches

    names = get_close_matches(name[:80], list(known), _SHOWN, cutoff=0)
    advice = f"use one of {', '.join(names)}" if names else "it has no attributes, so leave the key out"
    return EntendreError(f"context.{key} names {name[:80]!r}, which this model does not know; {advice}")
