"""The record: one JSON shape for a training example, a request and a result.

Offsets count code points into `text`, end exclusive.
"""

from collections.abc import Iterator, Sequence
from typing import Any, Literal

import msgspec
from msgspec import UNSET, Struct, UnsetType, field

Mode = Literal["+", "-", "?", "~"]
MODES: tuple[Mode, ...] = ("+", "-", "?", "~")


class Segment(Struct, kw_only=True, gc=False):
    """One unit of flat meaning. Without offsets it belongs to the whole turn."""

    mode: Mode = "+"
    attribute: str
    specifier: str | None = None
    value: Any = UNSET  # UNSET, in an example: the value is the segment's words. None is a value.
    start: int | None = None
    end: int | None = None
    text: str | None = None
    confidence: float | None = None
    unresolved: bool | UnsetType = UNSET


class Element(Struct, omit_defaults=True, frozen=True, gc=False):
    """A frame's role, filled by a segment (an index), a nested frame, or the `id` of another frame."""

    name: str
    segment: int | None = None
    frame: "Frame | None" = None
    ref: str | int | None = None


class Frame(Struct, omit_defaults=True, gc=False):
    """A node of the meaning tree. `segment` is the index of the segment that evoked it."""

    name: str
    elements: list[Element]
    id: str | int | None = None
    start: int | None = None
    end: int | None = None
    segment: int | None = None


class Context(Struct, omit_defaults=True, frozen=True):
    """What the dialogue knows before the caller speaks."""

    prompt: str | None = None
    expects: list[str] | None = None
    previous: list[Segment] | None = None
    now: str | None = None
    timezone: str | None = None
    lists: dict[str, list[Any] | dict[str, list[str]]] | None = None
    intents: list[str] | None = None


class Record(Struct, omit_defaults=True, kw_only=True):
    """A training example or a request. An UNSET `intent` is unlabelled; None is out of scope."""

    id: Any = UNSET
    text: str | None = None
    asr: dict[str, Any] | None = None
    context: Context | None = None
    intent: str | UnsetType | None = UNSET
    segments: list[Segment] = []
    frames: list[Frame] | None = None
    # Readers set these two and writers drop them: "file:line", and the template that made the example.
    place: str = field(default="", name="_place")
    template: str = field(default="", name="_template")


class Result(Struct, kw_only=True, gc=False):
    """One reading of a turn. With n-best, the further readings are its `alternatives`."""

    id: Any = UNSET
    text: str
    intent: str | UnsetType | None = UNSET
    confidence: float = 1.0
    segments: list[Segment] = []
    frames: list[Frame] = []
    context: Context | UnsetType = UNSET
    alternatives: "list[Result] | UnsetType" = UNSET

    def to_dict(self) -> dict[str, Any]:
        """The result as plain JSON data."""
        plain: dict[str, Any] = msgspec.to_builtins(self)
        return plain

    def _repr_html_(self) -> str:
        from entendre.drawing import notebook_html

        return notebook_html(self)


def value_of(segment: Segment, text: str | None) -> Any:
    """The segment's labelled value, or else its words in `text`."""
    if segment.value is not UNSET:
        return segment.value
    if text is None or segment.start is None:
        return segment.text
    return text[segment.start : segment.end]


def flat_frame(intent: str, segments: Sequence[Segment]) -> Frame:
    """What an intent without frames stands for: one frame that holds every segment."""
    return Frame(intent, [Element(segment.attribute, index) for index, segment in enumerate(segments)])


def walk(frames: Sequence[Frame]) -> Iterator[Frame]:
    """Every frame of the trees, parents first."""
    for frame in frames:
        yield frame
        yield from walk([element.frame for element in frame.elements if element.frame])
