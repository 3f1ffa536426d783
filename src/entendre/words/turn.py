"""What an engine is asked to read."""

from typing import TYPE_CHECKING

from msgspec import Struct

from entendre.records import Context, Segment

if TYPE_CHECKING:
    from entendre.words.heard import Heard


class Turn(Struct, gc=False):
    """One string of words. A recogniser's output becomes several turns, which share `heard`."""

    text: str
    context: Context | None = None
    heard: "Heard | None" = None
    segments: list[Segment] | None = None  # given by the caller: only frames remain to be found
