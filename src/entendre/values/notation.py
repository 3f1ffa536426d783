"""The notation of grammar rules, and the trees that it denotes.

    the? day:Day (of month:Month | figures=Slashed)

Lower-case words stand for themselves and capitalised ones for other rules. `field:X` captures the
value of X, and `field=X` its words. There is no repetition, so every match has a bounded length.
"""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any, TypeAlias

from entendre.values.scanner import scan

Terminal: TypeAlias = frozenset[str]  # any one of these words or shapes
Node: TypeAlias = "Terminal | Chain | Choice | Capture | None"  # None matches no words at all


@dataclass(eq=False, slots=True)
class Chain:
    head: Node
    tail: Node


@dataclass(eq=False, slots=True)
class Choice:
    options: list[Node]  # of two ways to match the same words, the earlier wins


@dataclass(eq=False, slots=True)
class Capture:
    field: str
    evaluate: Callable[[str], Any]  # from the words, joined by spaces
    node: Node


_TOKEN = re.compile(r"[()|?]|[a-z_]+[:=]|[^\s()|?]+")


def choice(options: Iterable[Node]) -> Node:
    """Any of the options. Single words are pooled, which keeps word classes few."""
    kept: list[Node] = []
    pool = None
    for option in options:
        if not isinstance(option, frozenset):
            kept.append(option)
        elif pool is None:
            pool = len(kept)
            kept.append(option)
        else:
            kept[pool] |= option  # type: ignore[operator]
    return kept[0] if len(kept) == 1 else Choice(kept)


def phrases(node: Node) -> list[tuple[str, ...]]:
    """Every sequence of words that the node matches."""
    if node is None:
        return [()]
    if isinstance(node, frozenset):
        return [(word,) for word in node]
    if isinstance(node, Chain):
        tails = phrases(node.tail)
        return [head + tail for head in phrases(node.head) for tail in tails]
    if isinstance(node, Choice):
        return [phrase for option in node.options for phrase in phrases(option)]
    return phrases(node.node)


def terminals(trees: list[Node]) -> set[Terminal]:
    """Every terminal of the trees."""
    seen: set[Node] = set()
    while trees:
        node = trees.pop()
        if node not in seen:
            seen.add(node)
            if isinstance(node, Chain):
                trees += node.head, node.tail
            elif isinstance(node, Choice):
                trees += node.options
            elif isinstance(node, Capture):
                trees.append(node.node)
    return {node for node in seen if isinstance(node, frozenset)}


def parse(rule: str, named: Callable[[str], Node], evaluator: Callable[[str], Callable[[str], Any]]) -> Node:
    """The tree of a rule. `named` gives another rule's tree, and `evaluator` the way to its value."""
    tokens = [")", *reversed(_TOKEN.findall(rule))]

    def alternatives() -> Node:
        options = [sequence()]
        while tokens.pop() == "|":
            options.append(sequence())
        return choice(options)

    def sequence() -> Node:
        items = []
        while tokens[-1] not in "|)":
            items.append(item())
            if tokens[-1] == "?":
                tokens.pop()
                items[-1] = Choice([items[-1], None])
        return _chain(items)

    def item() -> Node:
        token = tokens.pop()
        if token == "(":
            return alternatives()
        if token[-1] in ":=":
            return Capture(token[:-1], evaluator(tokens[-1]) if token[-1] == ":" else str, item())
        if token[0].isupper():
            return named(token)
        # A mark such as "-" is a word only between others, so it stands for itself here.
        return _chain([frozenset([word]) for word in scan(token) or [token]])

    return alternatives()


def _chain(items: list[Node]) -> Node:
    node = items.pop() if items else None
    while items:
        node = Chain(items.pop(), node)
    return node
