"""From text and marks to the example that they describe."""

import re
from collections.abc import Sequence

from msgspec import UNSET, UnsetType

from entendre.errors import EntendreError
from entendre.formats.markup.syntax import FRAME_SIGNS, Label, Mark, Piece, parse_pieces
from entendre.records import Element, Frame, Record, Segment
from entendre.validation import to_record


def parse_markup(line: str, intent: str | UnsetType | None = UNSET) -> Record:
    """The example that a line describes."""
    return build_record(parse_pieces(line, template=False), intent)


def build_record(pieces: Sequence[Piece], intent: str | UnsetType | None = UNSET, *, squeeze: bool = False) -> Record:
    """The example that text and marks describe. `squeeze` closes the gaps that absent words leave."""
    builder = _Builder(squeeze or _has_empty_mark(pieces))
    loose = builder.add(pieces, None)
    text = builder.text.rstrip(" ") if builder.squeeze else builder.text
    if not text.strip():
        raise EntendreError("the example has no words; write what is said, or make some of it compulsory")
    frames = builder.roots or None
    if frames and loose:
        raise EntendreError(
            f"{loose[0].name!r} is outside every root frame; once one is marked with (!intent), mark them all"
        )
    if builder.nested and not frames:
        if not intent:
            raise EntendreError("a frame needs an intent to hold it; list the example under one")
        frames = [Frame(intent, loose)]
    if frames and intent is UNSET:
        intent = frames[0].name
    return to_record(Record(text=text, intent=intent, segments=builder.segments, frames=frames))


def _has_empty_mark(pieces: Sequence[Piece]) -> bool:
    return any(isinstance(piece, Mark) and (not piece.inside or _has_empty_mark(piece.inside)) for piece in pieces)


class _Builder:
    def __init__(self, squeeze: bool) -> None:
        self.squeeze, self.text, self.nested = squeeze, "", False
        self.segments: list[Segment] = []
        self.roots: list[Frame] = []

    def add(self, pieces: Sequence[Piece], outer: Label | None) -> list[Element]:
        """Append the pieces' words, and return the elements that they give the frame around them."""
        elements = []
        for piece in pieces:
            if isinstance(piece, str):
                if self.squeeze:
                    piece = re.sub(r"\s+", " ", piece)
                    piece = piece.lstrip(" ") if self.text[-1:] in ("", " ") else piece
                self.text += piece
            elif isinstance(piece, Mark) and (element := self.add_mark(piece, outer)):
                elements.append(element)
        return elements

    def add_mark(self, mark: Mark, outer: Label | None) -> Element | None:
        label, first = mark.label, len(self.text)
        if outer and label.sign == "!":
            raise EntendreError(f"the root frame {label.name!r} is inside {outer.name!r}; move it out")
        if outer and outer.sign not in FRAME_SIGNS:
            raise EntendreError(
                f"{label.name!r} is inside the segment {outer.name!r}, and only frames hold others; "
                f"write (@{outer.name}) for a frame"
            )
        inner = self.add(mark.inside, label)
        words = self.text[first:]
        start = len(self.text) - len(words.lstrip()) if words.strip() else None
        end = None if start is None else first + len(words.rstrip())
        name = label.element or label.name
        if label.sign == "!":
            self.roots.append(Frame(label.name, inner, start=start, end=end))
            return None
        if label.sign == "@":
            self.nested = True
            return Element(name, frame=Frame(label.name, inner, start=start, end=end))
        if start is None and mark.inside and label.value is UNSET:
            return None  # Its words were optional, and are absent.
        if start is None and label.value is UNSET and label.sign != "?":
            raise EntendreError(f"[]({label.name}) has neither words nor a value; write []({label.name}=value)")
        value = None if start is None and label.value is UNSET else label.value
        self.nested |= name != label.name
        self.segments.append(
            Segment(
                mode=label.sign,
                attribute=label.name,
                specifier=label.specifier,
                value=value,
                start=start,
                end=end,
            )
        )
        return Element(name, len(self.segments) - 1)
