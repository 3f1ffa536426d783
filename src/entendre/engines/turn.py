"""What an engine is asked to read."""

from msgspec import Struct

from entendre.dictionary.call import Call
from entendre.records import Segment
from entendre.words.heard import Heard


class Turn(Struct, gc=False):
    """One string of words. A recogniser's output becomes several turns, which share `call` and `heard`."""

    text: str
    call: Call
    heard: Heard | None = None
    segments: list[Segment] | None = None  # given by the caller: only frames remain to be found
