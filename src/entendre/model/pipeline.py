"""The trained stages, and the way of a turn through them."""

from collections.abc import Sequence
from functools import cached_property

from msgspec import UNSET, Struct
from msgspec.structs import replace

from entendre.dialogue import Dialogue
from entendre.dictionary.dictionary import Dictionary
from entendre.engines.learned.engine import LearnedEngine
from entendre.engines.stochastic import StochasticEngine
from entendre.engines.turn import Turn
from entendre.frames.composers import Composer
from entendre.readings.calibration import Calibration
from entendre.readings.merging import distinct, pooled
from entendre.readings.ranking import rank
from entendre.records import Frame, Result
from entendre.words.tokeniser import split

_SPARE = 2  # readings beyond those asked for, since some will mean the same


class Pipeline(Struct, dict=True):
    """`scale` weighs a recogniser's log-probabilities against the engine's."""

    dictionary: Dictionary
    engine: LearnedEngine | StochasticEngine
    dialogue: Dialogue | None
    composer: LearnedEngine | Composer | None
    calibration: Calibration
    scale: float

    @cached_property
    def intents(self) -> list[str]:
        """The intents that the engine tells apart."""
        return self.engine.intents

    def understand(self, turns: Sequence[Turn], n: int) -> list[Result]:
        """The result of each turn, with `n` readings at most."""
        found = self.interpret(turns, n)
        calibrate = self.calibration.apply
        for turn, (readings, _) in zip(turns, found, strict=True):
            if turn.segments is None and readings[0].intent is not None:
                for reading in readings:
                    calibrate(reading)
        if self.composer:
            found = self._compose(self.composer, turns, found, n)
        return [rank(readings, stray, n) for readings, stray in found]

    def interpret(self, turns: Sequence[Turn], n: int) -> list[tuple[list[Result], float]]:
        """Each turn's uncalibrated readings in scope, best first, and its chance of being out of scope."""
        dictionary, dialogue = self.dictionary, self.dialogue
        found = []
        for turn, readings in zip(turns, self._read(turns, n if n == 1 else n + _SPARE), strict=True):
            stray = 0.0
            if readings and readings[-1].intent is None:
                stray = min(sum([one.confidence for one in readings if one.intent is None and not one.segments]), 1.0)
                readings = [reading for reading in readings if reading.intent is not None]
            context = turn.call.context
            if not readings or (context and context.intents == [] and self.intents):
                nothing = Result(text=turn.text, intent=None if self.intents else UNSET, segments=turn.segments or [])
                found.append(([nothing], 0.0))
                continue
            if dialogue and turn.segments is None:
                for reading in readings:
                    dialogue.apply(reading, turn.call, dictionary)
            if len(readings) > 1:
                readings = (pooled if turn.heard else distinct)(readings)[:n]
            found.append((readings, 0.0 if stray and context and _is_reply(turn, readings[0]) else stray))
        return found

    def _read(self, turns: Sequence[Turn], n: int) -> list[list[Result]]:
        if isinstance(self.engine, LearnedEngine):
            return self.engine.read(turns, self.dictionary, n)
        # The paper's engine reads one string of words at a time.
        paths = [turn.heard.paths if turn.heard else [(turn.text, 1.0)] for turn in turns]
        singles = [replace(turn, text=text) for turn, run in zip(turns, paths, strict=True) for text, _ in run]
        read = iter(self.engine.read(singles, self.dictionary, n))
        found: list[list[Result]] = []
        for run in paths:
            found.append([])
            for (text, weight), readings in zip(run, read, strict=False):
                for reading in readings if text[:1].isalnum() or split(text) else ():
                    reading.confidence *= weight
                    found[-1].append(reading)
            if len(found[-1]) > 1:
                found[-1].sort(key=lambda reading: reading.intent is None)
        return found

    def _compose(
        self, composer: LearnedEngine | Composer, turns: Sequence[Turn], found: list[tuple[list[Result], float]], n: int
    ) -> list[tuple[list[Result], float]]:
        flat = [(turn, one) for turn, (run, _) in zip(turns, found, strict=True) for one in run if one.intent is not None]
        forests: list[list[tuple[float, list[Frame]]]]
        if isinstance(composer, LearnedEngine):
            given = [Turn(reading.text, turn.call, segments=reading.segments) for turn, reading in flat]
            forests = [[(one.confidence, one.frames) for one in run] for run in composer.read(given, self.dictionary, n)]
        else:
            forests = composer.compose([reading for _, reading in flat], n)
        trees = {id(reading): forest for (_, reading), forest in zip(flat, forests, strict=True)}
        return [
            (distinct([one for reading in run for one in _with_trees(reading, trees.get(id(reading), []))]), stray)
            for run, stray in found
        ]


def _with_trees(reading: Result, forest: list[tuple[float, list[Frame]]]) -> list[Result]:
    return [
        replace(
            reading,
            intent=frames[0].name,
            confidence=reading.confidence * probability,
            segments=[replace(segment) for segment in reading.segments],
            frames=frames,
        )
        for probability, frames in forest
        if frames
    ] or [reading]


def _is_reply(turn: Turn, reading: Result) -> bool:
    """Whether the reading answers the system's question, or corrects the turn before. Neither is off topic."""
    context = turn.call.context
    assert context
    topical = {name.partition("/")[0] for name in context.expects or ()}
    topical.update(segment.attribute for segment in context.previous or ())
    return any(segment.attribute in topical and not segment.unresolved for segment in reading.segments)
