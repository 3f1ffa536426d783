"""One call to the model: its checked context, its clock and its own lists."""

from datetime import datetime, tzinfo
from typing import Any

import msgspec
from msgspec import UNSET, Struct, UnsetType
from msgspec.structs import replace

from entendre import limits
from entendre.dictionary.phrases import Phrasebook, phrasebook, phrases_of
from entendre.domain import Entry
from entendre.errors import EntendreError
from entendre.records import Context

_Item = str | int | float | bool | dict[str, list[str]]


class Call(Struct, gc=False):
    """Made by `Dictionary.open_call`, and shared by every reading of the turn."""

    context: Context | None = None
    listed: dict[str, list[str]] = {}  # the phrases of `context.lists`, by attribute
    meanings: dict[str, list[Any]] = {}  # the value of each of those phrases
    books: dict[str, Phrasebook] = {}
    zone: tzinfo | None = None
    moment: datetime | None = None
    consulted: bool = False  # a value depends on `moment`
    scanned: str | None = None  # the text last searched for cues, and whether it may hold any
    cued: bool = False

    def clock(self) -> datetime:
        """The reference time in the caller's zone: `context.now`, or else the time of first asking."""
        if self.moment is None:
            self.moment = datetime.now().astimezone(self.zone).replace(microsecond=0)
        return self.moment

    def now(self) -> datetime:
        """The reference time, for a value that depends on it. The result will echo it."""
        self.consulted = True
        return self.moment or self.clock()

    def book(self, attribute: str) -> Phrasebook | None:
        """This call's list for the attribute, indexed only if a segment needs it."""
        if attribute in self.listed and attribute not in self.books:
            self.books[attribute] = phrasebook(self.listed[attribute], self.meanings[attribute])
        return self.books.get(attribute)

    def echo(self) -> Context | UnsetType:
        """The context as a result carries it: without lists, and with the time that a value depended on."""
        context = self.context
        if self.consulted and (context is None or context.now is None):
            context = replace(context or Context(), now=self.clock().isoformat())
        if context is None:
            return UNSET
        return context if context.lists is None else replace(context, lists=None)


def call_for(context: Context | None) -> Call:
    """A call whose zone, time and lists are checked. Attribute names are the dictionary's to check."""
    call = Call(context)
    if context is None:
        return call
    if context.timezone is not None:
        call.zone = _zone(context.timezone)
    if context.now is not None:
        call.moment = _moment(context.now, call.zone)
    if context.lists:
        for attribute, items in context.lists.items():
            call.listed[attribute], call.meanings[attribute] = _phrases(attribute, items)
        count = sum(map(len, call.listed.values()))
        if count > limits.CALL_PHRASES:
            raise EntendreError(
                f"context.lists holds {count:,} phrases, and the limit is {limits.CALL_PHRASES:,}; "
                "put long lists in the domain file"
            )
    return call


def _zone(name: str) -> tzinfo:
    from zoneinfo import ZoneInfo

    try:
        return ZoneInfo(name)
    except (KeyError, ValueError, OSError, TypeError, ImportError, RecursionError):
        raise EntendreError(
            f"context.timezone is {name[:80]!r}, an unknown time zone; use an IANA name, as in 'Europe/Paris'"
        ) from None


def _moment(text: str, zone: tzinfo | None) -> datetime:
    try:
        moment = datetime.fromisoformat(text)
        if zone is None:
            return moment
        return moment.astimezone(zone) if moment.tzinfo else moment.replace(tzinfo=zone)
    except (ValueError, OverflowError):
        raise EntendreError(
            f"context.now is {text[:80]!r}, which is not a time; use ISO 8601, as in '2027-03-01T09:00'"
        ) from None


def _phrases(attribute: str, items: list[Any] | dict[str, list[str]]) -> tuple[list[str], list[Any]]:
    if isinstance(items, list) and set(map(type, items)) <= {str}:
        return items, items
    try:
        checked = msgspec.convert([items] if isinstance(items, dict) else items, list[_Item])
    except msgspec.ValidationError as error:
        raise EntendreError(
            f"context.lists has a faulty list for {attribute!r} ({error}); give [values] or {{value: [synonyms]}}"
        ) from None
    entries: list[Entry] = []
    for item in checked:
        entries += map(Entry, item, item.values()) if isinstance(item, dict) else [Entry(item)]
    return phrases_of(entries)
