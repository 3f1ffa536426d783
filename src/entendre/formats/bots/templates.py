"""Samples of templates, which are never fully expanded.

Every choice deals from a shuffled deck, reshuffled when it runs out, so its options come up equally often
and all of them before any comes twice. A list's deck is shared by all templates, which spreads its values.
A template's width is the fewest sentences that could show each of its options: the sum over a choice,
the greatest along a sequence. It gets twice that, within bounds, and less when the bot's budget is spent.
"""

from collections.abc import Hashable, Iterable, Sequence
from random import Random
from typing import Any, NamedTuple

from msgspec import UNSET, UnsetType

from entendre import limits
from entendre.domain import Attribute, Entry
from entendre.errors import EntendreError
from entendre.formats.bots.lists import phrases
from entendre.formats.bots.nodes import Node, suggestion
from entendre.formats.markup.building import build_record
from entendre.formats.markup.syntax import FRAME_SIGNS, Choice, Mark, Part, Piece, Placeholder, parse_pieces
from entendre.languages import facts
from entendre.records import Record

BUDGET = 1_000  # samples in a bot, unless it has too many templates to give each the fewest
_FEWEST, _USUAL, _MOST = 2, 8, 60  # samples of one template
_LIST_WIDTH = 5  # The engine matches whole lists, so a few values show it the way.
_STEP = 10  # characters that a choice or a placeholder counts for
_MOST_LEVELS = 6 * limits.DEPTH
_DIGITS = ["1", "2", "3", "4", "7", "10", "12", "25", "60", "150"]  # for a language with no samples of ours


class Measure(NamedTuple):
    width: int
    size: int  # the most characters and steps that one sample can take
    levels: int


def is_template(pieces: Sequence[Piece]) -> bool:
    """Whether there is anything to choose or fill."""
    return any(is_template(piece.inside) if isinstance(piece, Mark) else not isinstance(piece, str) for piece in pieces)


def quotas(widths: Sequence[int]) -> list[int]:
    """How many samples each template gets. Over the budget, the largest give way first."""
    wanted = [min(max(2 * width, _USUAL), _MOST) for width in widths]
    cap = _MOST
    while cap > _FEWEST and sum(min(count, cap) for count in wanted) > BUDGET:
        cap -= 1
    return [min(count, cap) for count in wanted]


class Sampler:
    """Fills templates from a domain's parts and lists, and from the phrases that its examples label."""

    def __init__(
        self,
        attributes: dict[str, Attribute],
        language: str,
        parts: dict[str, list[Node]],
        lines: Iterable[Sequence[Piece]],
    ) -> None:
        self._attributes, self._language, self._lines = attributes, language, parts
        self._labelled: dict[str, dict[str, Entry]] = {}
        for pieces in lines:
            self._remember(pieces)
        self._random, self._spent = Random(0), 0
        self._decks: dict[Hashable, list[int]] = {}
        self._pools: dict[str, list[Entry]] = {}
        self._parts: dict[str, tuple[Choice, Measure]] = {}
        for name in parts:
            self._part(name, (), 0)

    def _remember(self, pieces: Sequence[Piece]) -> None:
        """Keep the fixed words of each affirmed segment."""
        for piece in pieces:
            if isinstance(piece, Choice):
                for option in piece.options:
                    self._remember(option)
            elif isinstance(piece, Mark) and piece.label.sign in FRAME_SIGNS:
                self._remember(piece.inside)
            elif isinstance(piece, Mark) and piece.label.sign == "+":
                inner = piece.inside[0] if len(piece.inside) == 1 else None
                for option in inner.options if isinstance(inner, Choice) else [piece.inside]:
                    texts = [text for text in option if isinstance(text, str)]
                    if len(texts) == len(option) and (words := "".join(texts).strip()):
                        self._labelled.setdefault(piece.label.name, {})[words] = Entry(piece.label.value, [words])

    def measure(self, pieces: Sequence[Piece], within: tuple[str, ...] = (), depth: int = 0) -> Measure:
        """Check that the pieces can be filled, and size them up."""
        measures = [self._measure(piece, within, depth) for piece in pieces] or [Measure(1, 0, 0)]
        widths, sizes, levels = zip(*measures, strict=True)
        if sum(sizes) > limits.CHARACTERS:
            raise EntendreError(f"the template can grow past {limits.CHARACTERS:,} characters; shorten it")
        return Measure(min(max(widths), _MOST), sum(sizes) + 1, max(levels) + 1)

    def _measure(self, piece: Piece, within: tuple[str, ...], depth: int) -> Measure:
        if isinstance(piece, str):
            measure = Measure(1, len(piece), 0)
        elif isinstance(piece, Placeholder):
            measure = Measure(min(len(self._pool(piece.label.name)), _LIST_WIDTH), _STEP, 0)
        elif depth > _MOST_LEVELS:
            measure = Measure(1, 0, 0)
        elif isinstance(piece, Mark):
            measure = self.measure(piece.inside, within, depth + 1)
        elif isinstance(piece, Part):
            measure = self._part(piece.name, within, depth)[1]
        else:
            measure = _either([self.measure(option, within, depth + 1) for option in piece.options])
        if depth + measure.levels > _MOST_LEVELS:
            raise EntendreError(f"parts and brackets are nested over {_MOST_LEVELS} deep; flatten them")
        return measure

    def _part(self, name: str, within: tuple[str, ...], depth: int) -> tuple[Choice, Measure]:
        if name not in self._lines:
            advice = suggestion(name, self._lines) if self._lines else "declare it under `parts`"
            raise EntendreError(f"unknown part <{name}>; {advice}")
        if name in within:
            cycle = " > ".join((*within[within.index(name) :], name))
            raise EntendreError(f"the part <{name}> includes itself ({cycle}); remove one of these uses")
        if name not in self._parts:
            options, measures = [], []
            for line in self._lines[name]:
                with line.blamed():
                    options.append(parse_pieces(line.text(), template=True))
                    measures.append(self.measure(options[-1], (*within, name), depth + 1))
            self._parts[name] = Choice(options), _either(measures)
        return self._parts[name]

    def _pool(self, name: str) -> list[Entry]:
        if name not in self._pools:
            attribute = self._attributes.get(name, Attribute())
            typed = {"number": _DIGITS, **facts(self._language, "samples")}.get(attribute.type or "", [])
            pool = [entry for entry in attribute.values if phrases(entry)]
            pool += [Entry(UNSET, [words]) for words in typed]
            self._pools[name] = pool or list(self._labelled.get(name, {}).values())
        if self._pools[name]:
            return self._pools[name]
        if name in self._attributes:
            raise EntendreError(f"nothing can fill {{{name}}}; give it `values`, or label it in an example")
        advice = suggestion(name, self._attributes) if self._attributes else "declare it under `attributes`"
        raise EntendreError(f"unknown list {{{name}}}; {advice}")

    def sample(self, pieces: Sequence[Piece], intent: str | UnsetType | None, count: int) -> list[Record]:
        """Up to `count` distinct examples of a template that was measured."""
        found: dict[str | None, Record] = {}
        misses = 0
        while len(found) < count and misses < 20 + len(found):
            filled = self._fill(pieces, None)
            if _has_words(filled):
                record = build_record(filled, intent, squeeze=True)
                if found.setdefault(record.text, record) is record:
                    misses = -1
            misses += 1
        if not found:
            raise EntendreError("the template has no words; write what is said")
        return list(found.values())

    def _deal(self, deck: Hashable, size: int) -> int:
        if not self._decks.get(deck):
            self._decks[deck] = self._random.sample(range(size), min(size, BUDGET))
        return self._decks[deck].pop()

    def _fill(self, pieces: Sequence[Piece], values: list[tuple[str, Any]] | None) -> list[Piece]:
        """Text and marks only. Within a segment, placeholders give words, and their values go to `values`."""
        filled: list[Piece] = []
        self._spent += sum(len(piece) if isinstance(piece, str) else _STEP for piece in pieces)
        if self._spent > limits.SAMPLED_CHARACTERS:
            raise EntendreError(f"the samples pass {limits.SAMPLED_CHARACTERS:,} characters; ask for fewer `samples`")
        for piece in pieces:
            if isinstance(piece, str):
                filled.append(piece)
            elif isinstance(piece, Mark):
                filled += self._fill_mark(piece)
            elif isinstance(piece, Placeholder) and values is None:
                filled += self._fill_mark(Mark(piece.label, [piece]))
            elif isinstance(piece, Placeholder) and values is not None:
                name, pool = piece.label.name, self._pool(piece.label.name)
                index = self._deal(name, len(pool))
                ways = phrases(pool[index])
                filled.append(ways[self._deal((name, index), len(ways))])
                values.append((name, pool[index].value))
            elif isinstance(piece, Part | Choice):
                options = (self._parts[piece.name][0] if isinstance(piece, Part) else piece).options
                filled += self._fill(options[self._deal(id(options), len(options))], values)
        return filled

    def _fill_mark(self, mark: Mark) -> list[Piece]:
        label = mark.label
        values: list[tuple[str, Any]] = []
        inside = self._fill(mark.inside, None if label.sign in FRAME_SIGNS else values)
        if mark.inside and all(isinstance(piece, str) and not piece.strip() for piece in inside):
            return inside  # Its words were optional, and are absent.
        if label.value is UNSET and [name for name, _ in values] == [label.name]:
            label = label._replace(value=values[0][1])
        return [Mark(label, inside)]


def _either(options: Sequence[Measure]) -> Measure:
    widths, sizes, levels = zip(*options, strict=True)
    return Measure(sum(widths), max(sizes), max(levels))


def _has_words(pieces: Sequence[Piece]) -> bool:
    return any(_has_words(piece.inside) if isinstance(piece, Mark) else str(piece).strip() for piece in pieces)
