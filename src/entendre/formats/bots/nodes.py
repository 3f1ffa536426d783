"""YAML as a tree whose every node knows its line.

Only libyaml's events are used, and never its types: a scalar is text until a reader asks for a value, so
`no`, `on`, `007` and `12:30` stay as written, and no tag builds an object.
"""

import re
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from difflib import get_close_matches
from typing import Any

import yaml
from msgspec import Struct

from entendre import limits
from entendre.errors import EntendreError
from entendre.formats.markup.syntax import literal
from entendre.formats.text import composed

_MOST_LEVELS = 5 * limits.DEPTH  # A frame within a frame takes three.
_WRAPPED = 60  # characters, at least, on a line that was broken for its length
_NO_BREAK = re.compile(r"^ *(?:-|[\w-]+:)?\xa0", re.MULTILINE)  # as pasted from a page
_QUOTE = "quote a line that starts with [ or { or holds ': '"


def suggestion(name: str, known: Collection[str]) -> str:
    """What to do about a name that is not among those known."""
    if close := get_close_matches(name.lower(), known, 1):
        return f"did you mean {close[0]!r}?"
    return f"use one of: {', '.join(list(known)[:20])}" if known else "declare it"


class Node(Struct, gc=False):
    """A scalar (text), a sequence (list) or a mapping (a tuple of keys and values in turn)."""

    content: "str | list[Node] | tuple[Node, ...]"
    file: str
    line: int
    style: str = ""  # of a scalar: a quote, | or >, or nothing
    joined: bool = False  # this scalar looks like a list without its dashes

    @property
    def place(self) -> str:
        return f"{self.file}:{self.line}"

    @property
    def is_mapping(self) -> bool:
        return isinstance(self.content, tuple)

    @property
    def is_empty(self) -> bool:
        return self.content == "" and not self.style

    def fault(self, problem: str) -> EntendreError:
        return EntendreError(problem, self.place)

    @contextmanager
    def blamed(self) -> Iterator[None]:
        """Give this node's place to an error that has none."""
        try:
            yield
        except EntendreError as error:
            raise error.at(self.place) from None

    def text(self) -> str:
        if not isinstance(self.content, str):
            raise self.fault(f"found {'keys' if self.is_mapping else 'a list'} where text belongs; {_QUOTE}")
        return composed(self.content)

    def name(self) -> str:
        """Text that is not blank."""
        if not (name := self.text().strip()):
            raise self.fault("found nothing where a name or phrase belongs; write one, or remove the entry")
        return name

    def names(self) -> list[str]:
        return [item.name() for item in self.items()]

    def flag(self) -> bool:
        word = self.text().lower()
        if word not in ("true", "yes", "on", "false", "no", "off"):
            raise self.fault(f"found {word!r} where true or false belongs; write one of them")
        return word in ("true", "yes", "on")

    def items(self) -> "list[Node]":
        """A list's items. Anything else is a list of one, and an empty node of none."""
        return self.content if isinstance(self.content, list) else [] if self.is_empty else [self]

    def phrases(self) -> "list[Node]":
        """The items of a list of sentences or values, whose dashes are easily forgotten."""
        if self.joined:
            raise self.fault("YAML joins these lines into one; start each with `- `")
        return self.items()

    def lines(self) -> "Iterator[Node]":
        """The lines of a scalar that are not blank, each with its own place."""
        for offset, line in enumerate(self.text().split("\n")):
            if line.strip():
                yield Node(line.strip(), self.file, self.line + (offset + 1) * (self.style == "|"), '"')

    def pairs(self) -> "list[tuple[Node, Node]]":
        """A mapping's keys and values. A key may stand only once."""
        if self.is_empty:
            return []
        if not isinstance(self.content, tuple):
            found = "a list" if isinstance(self.content, list) else repr(self.content[:40])
            raise self.fault(f"found {found} where `name: ...` entries belong; check the indentation")
        pairs = list(zip(self.content[::2], self.content[1::2], strict=True))
        seen: dict[str, int] = {}
        for key, _ in pairs:
            if (name := key.name()) in seen:
                raise key.fault(f"duplicate name {name!r}, first on line {seen[name]}; merge the two")
            seen[name] = key.line
        return pairs

    def fields(self, known: Collection[str] | None = None) -> "dict[str, Node]":
        """A mapping by key. Keys other than those `known` are refused."""
        fields = {}
        for key, value in self.pairs():
            if known is not None and key.name() not in known:
                raise key.fault(f"unknown key {key.name()!r}; {suggestion(key.name(), known)}")
            fields[key.name()] = value
        return fields

    def get(self, key: str) -> "Node":
        """The value of a mapping's key, or an empty node."""
        if isinstance(self.content, tuple):
            for index in range(0, len(self.content), 2):
                if self.content[index].content == key:
                    return self.content[index + 1]
        return Node("", self.file, self.line)

    def data(self) -> Any:
        """The node as JSON data."""
        if isinstance(self.content, str):
            return self.content if self.style else literal(self.content or "null")
        if isinstance(self.content, list):
            return [item.data() for item in self.content]
        return {key.text(): value.data() for key, value in self.pairs()}


def parse_yaml(text: str, file: str) -> list[Node]:
    """The documents of a YAML text that are not empty."""
    try:
        return [document for document in _compose(text, file) if not document.is_empty]
    except yaml.MarkedYAMLError as error:
        marks = [mark.line + 1 for mark in (error.context_mark, error.problem_mark) if mark]
        # An unclosed quote or bracket is noticed far below the line to mend.
        unclosed = any(word in (error.context or "") for word in ("quoted", "flow", "simple key"))
        line, remedy = marks[0 if unclosed else -1], f"indent with spaces, close quotes and brackets, and {_QUOTE}"
        if found := _NO_BREAK.search(text):
            remedy += f"; line {text.count(chr(10), 0, found.end()) + 1} has a no-break space for a plain one"
        problem = f"not valid YAML ({error.problem} {error.context or 'here'}); {remedy}"
        raise EntendreError(problem, f"{file}:{line}") from None
    except yaml.reader.ReaderError as error:
        line = text.encode()[: error.position].count(b"\n") + 1
        raise EntendreError(f"not valid YAML ({error.reason}); remove it", f"{file}:{line}") from None


def _compose(text: str, file: str) -> list[Node]:
    # An alias shares its node. `size` counts what a reader will walk, so a bomb is refused before it is.
    held: list[Node] = []
    stack: list[tuple[list[Node], Any, int]] = []
    anchors: dict[str, tuple[Node, int]] = {}
    lines: list[str] = []
    size = repeated = 0
    event: Any
    for event in yaml.parse(text, yaml.CBaseLoader):
        line, before = event.start_mark.line + 1, size
        if getattr(event, "tag", None) and not event.tag.startswith("tag:yaml.org,2002:str"):
            raise EntendreError(f"found the YAML tag {event.tag}; quote the text", f"{file}:{line}")
        if isinstance(event, yaml.ScalarEvent):
            node = Node(event.value, file, line, event.style or ('"' if event.tag else ""))
            if not event.style and event.end_mark.line >= line and held and held[-1].line < line:  # type: ignore[union-attr]
                lines = lines or text.split("\n")
                node.joined = any(len(row) < _WRAPPED for row in lines[line - 1 : event.end_mark.line])  # type: ignore[union-attr]
            size += 10 + len(event.value)
        elif isinstance(event, yaml.CollectionStartEvent):
            if len(stack) == _MOST_LEVELS:
                raise EntendreError(f"nested over {_MOST_LEVELS} deep; flatten it", f"{file}:{line}")
            stack.append((held, event, size))
            held, size = [], size + 10
            continue
        elif isinstance(event, yaml.CollectionEndEvent):
            content = tuple(held) if isinstance(event, yaml.MappingEndEvent) else held
            held, event, before = stack.pop()
            node = Node(content, file, event.start_mark.line + 1)
        elif isinstance(event, yaml.AliasEvent):
            if event.anchor not in anchors:
                problem = f"the alias *{event.anchor} has no complete anchor above it; add one, or quote it"
                raise EntendreError(problem, f"{file}:{line}")
            node, weight = anchors[event.anchor]
            size, repeated = size + weight, repeated + weight
            if repeated > limits.ALIASED_CHARACTERS or len(stack) + _height(node) > _MOST_LEVELS:
                raise EntendreError(
                    f"aliases repeat over {limits.ALIASED_CHARACTERS:,} characters or nest over "
                    f"{_MOST_LEVELS} deep; use fewer, and put a long list in a file",
                    f"{file}:{line}",
                )
            held.append(node)
            continue
        else:
            continue
        if event.anchor:
            anchors[event.anchor] = node, size - before
        held.append(node)
    return held


def _height(node: Node) -> int:
    return 0 if isinstance(node.content, str) else 1 + max(map(_height, node.content), default=0)
