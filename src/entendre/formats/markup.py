"""Inline markup: one line that holds an utterance and its meaning.

    [words](-element>attribute/specifier=value)    a segment; all but the attribute is optional
    [](attribute=value)                            a segment that no words express
    [words and marks](element>@frame)              a nested frame; the element is optional
    [words and marks](!intent)                     one of several root frames

Templates add `(this|that|)`, `<part>` and `{attribute}`. A backslash makes any sign plain text.
"""

import json
import re
from collections.abc import Sequence
from typing import Any, NamedTuple, TypeAlias

from msgspec import UNSET, UnsetType

from entendre import limits
from entendre.errors import EntendreError
from entendre.records import Element, Frame, Record, Segment, flat_frame, walk
from entendre.validation import check_length, to_record


class Label(NamedTuple):
    """What follows a bracket. `sign` is "@" for a frame, "!" for a root frame, and else a mode."""

    sign: Any
    name: str
    element: str | None = None
    specifier: str | None = None
    value: Any = UNSET


class Mark(NamedTuple):
    label: Label
    inside: "list[Piece]"


class Choice(NamedTuple):
    options: "list[list[Piece]]"


class Part(NamedTuple):
    name: str


class Placeholder(NamedTuple):
    label: Label


Piece: TypeAlias = str | Mark | Choice | Part | Placeholder

FRAME_SIGNS = ("@", "!")
_NAME = r"""[^\s()\[\]{}<>=/@!:|"\\?~+-][^\s()\[\]{}<>=/@!:|"\\]*"""
_LABEL = re.compile(
    rf"\s*(?:(?:(?P<holder>{_NAME})>)?(?P<kind>[@!])(?P<frame>[^\s()\[\]{{}}]+)"
    rf"|(?P<mode>[-+?~]?)(?:(?P<element>{_NAME})>)?(?P<name>{_NAME})(?:/(?P<specifier>{_NAME}))?"
    r"\s*(?P<equals>=?))\s*"
)
_LITERAL = re.compile(r"-?(?:0|[1-9][0-9]{0,14})(?:\.[0-9]{1,20})?(?:e[-+][0-9]{2})?|true|false|null")
_MARKUP_SIGNS = re.compile(r"\\[^\w\s]|[\[\]]")
_TEMPLATE_SIGNS = re.compile(r"\\[^\w\s]|[\[\]()|{}]|<[\w.-]+>")
_NEEDS_ESCAPE = re.compile(r"[\\\[\]{}|<]")
_MOST_BRACKETS = 4 * limits.DEPTH


def parse_markup(line: str, intent: str | UnsetType | None = UNSET) -> Record:
    """The example that a line describes."""
    return build_record(parse_pieces(line, template=False), intent)


def parse_pieces(line: str, *, template: bool) -> list[Piece]:
    """The line as a tree of text and marks and, in a template, of choices, parts and placeholders."""
    check_length(line)
    return _Parser(line, _TEMPLATE_SIGNS if template else _MARKUP_SIGNS).sequence("", 0)[0][0]


def literal(word: str) -> Any:
    """The JSON number, boolean or null that an unquoted word spells, or else the word: `007` is text."""
    return json.loads(word) if _LITERAL.fullmatch(word) else word


class _Parser:
    def __init__(self, line: str, signs: re.Pattern[str]) -> None:
        self.line, self.signs, self.at = line, signs, 0

    def fault(self, problem: str, at: int, remedy: str) -> EntendreError:
        return EntendreError(f"{problem} at {self.line[at : at + 40]!r}; {remedy}")

    def sequence(self, closer: str, depth: int) -> tuple[list[list[Piece]], bool]:
        """The alternatives up to `closer`, and whether it was met."""
        if depth > _MOST_BRACKETS:
            raise self.fault(f"brackets are nested over {_MOST_BRACKETS} deep", self.at, "flatten them")
        options: list[list[Piece]] = [[]]
        while found := self.signs.search(self.line, self.at):
            pieces, sign, start = options[-1], found[0], found.start()
            if start > self.at:
                pieces.append(self.line[self.at : start])
            self.at = found.end()
            if sign == closer:
                return options, True
            if sign == "]" and closer == ")":
                self.at = start
                return options, False
            if sign == "|" and closer:
                options.append([])
            else:
                pieces += self.opened_by(sign, start, depth + 1)
        if self.at < len(self.line):
            options[-1].append(self.line[self.at :])
        self.at = len(self.line)
        return options, False

    def opened_by(self, sign: str, start: int, depth: int) -> list[Piece]:
        as_text = f"or write \\{sign} for the sign itself"
        if sign == "[":
            options, closed = self.sequence("]", depth)
            if not closed:
                raise self.fault("unclosed [", start, f"write [words](attribute), {as_text}")
            if not self.line.startswith("(", self.at):
                remedy = "write [words](attribute), (words|) for optional words, or \\[words\\] for text"
                raise self.fault("brackets with no label", start, remedy)
            self.at += 1
            return [Mark(self.label(")", start), options[0] if len(options) == 1 else [Choice(options)])]
        if sign == "(":
            options, closed = self.sequence(")", depth)
            if len(options) == 1:
                return ["(", *options[0], ")" if closed else ""]
            if not closed:
                raise self.fault("unclosed (", start, "end the alternatives with )")
            return [Choice(options)]
        if sign == "{":
            label = self.label("}", start)
            if label.sign in FRAME_SIGNS:
                raise self.fault("a frame as a placeholder", start, "write [words](@frame)")
            return [Placeholder(label)]
        if sign == "|":
            raise self.fault("| outside parentheses", start, f"write (this|that), {as_text}")
        if sign in ("]", "}"):
            raise self.fault(f"{sign} closes nothing", max(0, start - 20), f"remove it, {as_text}")
        return [Part(sign[1:-1]) if sign[0] == "<" else sign[-1]]

    def label(self, closer: str, start: int) -> Label:
        if found := _LABEL.match(self.line, self.at):
            self.at = found.end()
            value = self.value(closer, start) if found["equals"] else UNSET
            if self.line.startswith(closer, self.at):
                self.at += 1
                if found["kind"]:
                    return Label(found["kind"], found["frame"], found["holder"])
                return Label(found["mode"] or "+", found["name"], found["element"], found["specifier"], value)
        problem = "unreadable label" if closer in self.line[self.at :] else "unclosed label"
        form = "[words](-attribute/specifier=value)" if closer == ")" else "{-attribute/specifier}"
        raise self.fault(problem, start, f"write {form}, where all but the attribute is optional")

    def value(self, closer: str, start: int) -> Any:
        if self.line.startswith(('"', "{", "["), self.at):
            try:
                value, self.at = json.JSONDecoder().raw_decode(self.line, self.at)
                json.dumps(value, allow_nan=False, ensure_ascii=False).encode()
            except (ValueError, RecursionError):
                raise self.fault("the value is not valid JSON", start, "check its quotes") from None
            return value
        word = self.line[self.at :].partition(closer)[0]
        self.at += len(word)
        if self.at < len(self.line) and (not word.strip() or "(" in word):
            raise self.fault("empty or unclosed value", start, 'close it; quote a value as in ="a (b)"')
        return literal(word.strip())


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


def to_markup(record: Record) -> str:
    """The record as a line. Frames that brackets cannot draw (shared, crossing) are left out."""
    text, frames = record.text or "", record.frames or []
    flat = [flat_frame(frames[0].name if frames else "", record.segments)]
    if len(frames) == 1:
        marks = _marks(frames[0], record)
    else:
        marks = [_frame_mark(frame, f"!{frame.name}", record) for frame in frames]
    try:
        if frames and _count_segments(frames) == len(record.segments):
            return _write(text, marks, 0, len(text), strict=True)
    except _CrossingError:
        pass
    return _write(text, _marks(flat[0], record), 0, len(text), strict=False)


class _CrossingError(Exception):
    pass


class _Bracket(NamedTuple):
    start: int | None
    end: int | None
    label: str
    inside: "list[_Bracket]"


def _count_segments(frames: list[Frame]) -> int:
    return sum(element.segment is not None for frame in walk(frames) for element in frame.elements)


def _marks(frame: Frame, record: Record) -> list[_Bracket]:
    marks = []
    for element in frame.elements:
        if element.frame:
            holder = "" if element.name == element.frame.name else f"{element.name}>"
            marks.append(_frame_mark(element.frame, f"{holder}@{element.frame.name}", record))
        elif element.segment is not None:
            segment = record.segments[element.segment]
            marks.append(_Bracket(segment.start, segment.end, _segment_label(segment, element, record), []))
    return marks


def _frame_mark(frame: Frame, label: str, record: Record) -> _Bracket:
    inside = _marks(frame, record)
    bounds = [frame.start, frame.end, *(at for mark in inside for at in (mark.start, mark.end))]
    ends = [at for at in bounds if at is not None]
    return _Bracket(min(ends, default=None), max(ends, default=None), label, inside)


def _segment_label(segment: Segment, element: Element, record: Record) -> str:
    label = segment.mode.strip("+") + ("" if element.name == segment.attribute else f"{element.name}>")
    label += segment.attribute + (f"/{segment.specifier}" if segment.specifier else "")
    value = segment.value
    if value is UNSET:
        return label
    bare = isinstance(value, str) and re.fullmatch(r'[^\s"{\[()](?:[^()\n]*[^\s()])?', value)
    return f"{label}={value if bare and literal(value) == value else json.dumps(value, ensure_ascii=False)}"


def _write(text: str, marks: list[_Bracket], at: int, stop: int, *, strict: bool) -> str:
    line, unsaid = "", ""
    for start, end, label, inside in sorted(marks, key=lambda mark: mark.start or 0):
        if start is None or end is None:
            unsaid += f"[{_write(text, inside, 0, 0, strict=strict)}]({label})"
        elif start >= at:
            line += f"{escape(text[at:start])}[{_write(text, inside, start, end, strict=strict)}]({label})"
            at = end
        elif strict:
            raise _CrossingError
    return line + escape(text[at:stop]) + unsaid


def escape(text: str) -> str:
    """The text, written so that none of it is read as markup."""
    return _NEEDS_ESCAPE.sub(r"\\\g<0>", text)
