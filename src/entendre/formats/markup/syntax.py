"""A line of markup, or a template, as a tree of pieces."""

import json
import re
from typing import Any, NamedTuple, TypeAlias

from msgspec import UNSET

from entendre import limits
from entendre.errors import EntendreError
from entendre.validation import check_length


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
_LITERAL = re.compile(r"-?(?:0|[1-9][0-9]{0,14})(?:\.[0-9]{1,20})?(?:e[-+][0-9]{2}|e-[0-9]{3})?|true|false|null")
_MARKUP_SIGNS = re.compile(r"\\[^\w\s]|[\[\]]")
_TEMPLATE_SIGNS = re.compile(r"\\[^\w\s]|[\[\]()|{}]|<[\w.-]+>")
_MOST_BRACKETS = 4 * limits.DEPTH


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
