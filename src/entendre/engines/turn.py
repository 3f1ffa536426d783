"""What an engine is asked to read, and what it answers."""

from typing import Any

from msgspec import UNSET, Struct

from entendre.dictionary.call import Call
from entendre.records import Result, Segment
from entendre.words.heard import Heard


class Turn(Struct, gc=False):
    """What was said. From a recogniser, `text` is the likeliest of the paths in `heard`."""

    text: str
    call: Call
    heard: Heard | None = None
    segments: list[Segment] | None = None  # given by the caller: only frames remain to be found
    id: Any = UNSET  # the record's, which its result echoes


class Readings(Struct, gc=False):
    """A turn's readings, with their probabilities if it is in scope; and the probability that it is not."""

    in_scope: list[Result] = []
    stray: float = 0.0
    empty: bool = False  # the turn had no words, or no intent was allowed: its one reading means nothing
