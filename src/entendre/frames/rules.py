"""The two-step annotation of section 3, as a composer."""

from collections.abc import Sequence
from functools import cached_property
from pathlib import PurePath

from msgspec import Struct, structs

from entendre.domain import Domain, FrameType, Rules
from entendre.errors import EntendreError
from entendre.frames.evocation import Units
from entendre.frames.graph import Graph
from entendre.frames.links import Linker, declared_links, hold_segments
from entendre.frames.logic import Program
from entendre.frames.stretches import cut
from entendre.records import Frame, Record, Result

Proposals = list[tuple[float, list[Frame]]]  # a turn's trees and their probabilities, best first


class RulesComposer(Struct, tag="rules", dict=True):
    """A knowledge base and its logic rules. With no rules, frames are linked as their elements declare."""

    frames: dict[str, FrameType]
    rules: list[Rules]

    def __post_init__(self) -> None:
        for link in declared_links(self.frames):
            if link.target not in self.frames:
                raise EntendreError(
                    f"element {link.element!r} of frame {link.frame!r} takes the unknown frame "
                    f"{link.target!r}; declare it under `frames`"
                )
        self.program  # noqa: B018 - reading the rules checks them

    @classmethod
    def of(cls, domain: Domain) -> "RulesComposer":
        """The domain's composer. It keeps its files' names, but not their folders."""
        composer = cls(domain.frames, domain.rules)
        composer.rules = [structs.replace(block, file=PurePath(block.file).name) for block in domain.rules]
        return composer

    def compose(self, turns: Sequence[Sequence[Result]], n: int) -> list[Proposals]:
        """The trees of each reading of each turn. Rules give one answer, however many are asked for."""
        return [[(1.0, frames)] for frames in self.trees([reading for readings in turns for reading in readings])]

    def trees(self, readings: Sequence[Result | Record]) -> list[list[Frame]]:
        """What the units and the rules make of each reading's segments."""
        graphs = [
            Graph(stretches) if turn.intent is None else self._units.evoke(stretches, turn.intent or None)
            for turn, stretches in zip(readings, cut(readings), strict=True)
        ]
        for graph in graphs:
            hold_segments(graph)
        self.program.run([graph for graph in graphs if graph.frames])
        for graph in graphs:
            if not self.rules:
                self._linker.restore(graph)
            if graph.intent is not None and graph.intent not in self.frames:
                _hold_roots(graph)
        return [graph.trees() for graph in graphs]

    @property
    def reads_values(self) -> bool:
        """Whether a unit or a rule asks what a segment's value is."""
        return self._units.read_values or self.program.reads_values

    @cached_property
    def program(self) -> Program:
        """The checked rules."""
        return Program(self.rules, self.frames)

    @cached_property
    def _units(self) -> Units:
        return Units(self.frames)

    @cached_property
    def _linker(self) -> Linker:
        return Linker(declared_links(self.frames))


def _hold_roots(graph: Graph) -> None:
    """An intent that is no declared frame has no rules to link it, so it takes every other root."""
    main = graph.main_frame()
    for root in graph.roots():
        if root is not main:
            main.add(root.name, target=root)
