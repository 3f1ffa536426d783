"""Labels that are spelled in several ways, as typing, pasting and spreadsheets leave them."""

import unicodedata
from collections.abc import Iterator, Sequence

from entendre.errors import EntendreError
from entendre.records import Record


def misspellings(records: Sequence[Record]) -> dict[str, list[EntendreError]]:
    """By kind, the labels that differ from an earlier one only in case, spaces, accents' form or a final stop."""
    places: dict[str, dict[str, str]] = {"intent": {}, "attribute": {}}
    intents, attributes = places.values()
    for record in records:
        if record.intent:
            intents.setdefault(record.intent, record.place)
        for segment in record.segments:
            attributes.setdefault(segment.attribute, record.place)
    return {kind: list(_later_spellings(kind, found)) for kind, found in places.items()}


def _later_spellings(kind: str, places: dict[str, str]) -> Iterator[EntendreError]:
    spellings: dict[str, str] = {}
    for label, place in places.items():
        first = spellings.setdefault(unicodedata.normalize("NFKC", label).casefold().strip().rstrip("."), label)
        if first != label:
            show = ascii if unicodedata.normalize("NFC", first) == unicodedata.normalize("NFC", label) else repr
            yield EntendreError(
                f"the {kind} {show(label)} is {show(first)} at {places[first]}; spell it one way", place
            )
