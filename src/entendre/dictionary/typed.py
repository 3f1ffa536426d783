"""An attribute's type: reading it in a call, and inferring it from labelled values."""

from collections.abc import Sequence
from datetime import datetime, timedelta
from functools import cached_property
from typing import Any, NamedTuple

from msgspec import UNSET, Struct

from entendre import values
from entendre.domain import Attribute
from entendre.errors import EntendreError
from entendre.maths.arrays import require
from entendre.records import Mode
from entendre.values.reader import TypeReader, reader_of
from entendre.values.setting import Now

_ELSEWHEN = timedelta(days=1000, hours=7, minutes=13)  # another year, month, weekday and hour
_ANY_TIME = datetime(2000, 1, 1)
_SAMPLE = 60


class Example(NamedTuple):
    """A labelled segment's words. `now` is its record's, if that has one."""

    text: str
    value: Any
    mode: Mode
    now: datetime | None


class Reader(Struct, frozen=True, dict=True):
    """A type, as one attribute uses it."""

    type: str
    language: str
    past: bool = False
    as_text: bool = False  # the examples write numbers as strings

    def __post_init__(self) -> None:
        require(self.type in values.TYPES, "a value type")

    @cached_property
    def rules(self) -> TypeReader:
        """The type's reader in the language."""
        return reader_of(self.type, self.language)

    def at(self, text: str, now: Now) -> Any:
        """The value of the words when said at `now`, or None. A clock is asked only if the value needs it."""
        value = self.rules.read(text, now, self.past)
        return str(value) if self.as_text and isinstance(value, int | float) else value

    def find(self, text: str, now: Now) -> list[tuple[int, int, Any]]:
        """Every match in the text, with its offsets."""
        return values.find(self.type, text, language=self.language, now=now, past=self.past)

    def agrees(self, example: Example) -> bool:
        """Whether the words read as labelled. Without a `now`, a relative date only has to be a date."""
        value = self.at(example.text, example.now or _ANY_TIME)
        if value is not None and example.now is None and self.moves(example.text):
            return _layout(value) == _layout(example.value)
        return value is not None and not isinstance(example.value, bool) and bool(value == example.value)

    def moves(self, text: str) -> bool:
        """Whether the words mean something else on another day."""
        return self.type in values.CLOCK_TYPES and (self.at(text, _ANY_TIME) != self.at(text, _ANY_TIME + _ELSEWHEN))


def choose_reader(name: str, declared: Attribute, examples: Sequence[Example], language: str) -> Reader | None:
    """The declared type, or else the one that agrees with most of the labelled values."""
    labelled = [example for example in examples if example.value is not UNSET and example.value is not None]
    if declared.type:
        _check_type(name, declared.type)
        readers = [Reader(declared.type, language)]
    elif ((declared.values or declared.patterns) and not declared.open) or all(
        example.value == example.text for example in labelled
    ):
        return None
    else:
        readers = [Reader(kind, language) for kind in values.TYPES]
        readers += [Reader(kind, language, as_text=True) for kind in values.TYPES if kind not in values.CLOCK_TYPES]
    sample = labelled[:: 1 + len(labelled) // _SAMPLE]
    if not declared.type and not any(char.isdigit() for example in sample for char in str(example.value)):
        return None
    looks = (False, True) if declared.past is None else (declared.past,)
    readers = [
        Reader(reader.type, language, past, reader.as_text)
        for reader in readers
        for past in (looks if reader.type in values.CLOCK_TYPES else (False,))
    ]
    scores = [sum(map(reader.agrees, sample)) for reader in readers]
    best = max(scores)
    return readers[scores.index(best)] if declared.type or 2 * best > len(sample) else None


def _check_type(name: str, kind: str) -> None:
    if kind not in values.TYPES:
        raise EntendreError(f"attribute {name!r} has the unknown type {kind!r}; use one of {', '.join(values.TYPES)}")


def _layout(value: Any) -> str:
    return "".join("0" if char.isdigit() else char for char in str(value))
