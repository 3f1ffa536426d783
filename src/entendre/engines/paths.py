"""Recogniser output for the paper's engine, which reads one string of words at a time."""

from collections.abc import Sequence

from msgspec.structs import replace

from entendre.dictionary.dictionary import Dictionary
from entendre.engines.stochastic import StochasticEngine
from entendre.engines.turn import Readings, Turn
from entendre.records import Result
from entendre.words.tokeniser import split


def read_paths(engine: StochasticEngine, turns: Sequence[Turn], dictionary: Dictionary, n: int) -> list[Readings]:
    """Each turn's readings: up to `n` of each of its paths, weighted by the recogniser."""
    paths = [engine.weigh_paths(turn, dictionary) for turn in turns]
    singles = [replace(turn, text=text) for turn, run in zip(turns, paths, strict=True) for text, _ in run]
    read = iter(engine.read(singles, dictionary, n))
    found = []
    for run in paths:
        readings, total = Readings(), sum([weight for _, weight in run])
        for (text, weight), results in zip(run, read, strict=False):
            for result in results if text[:1].isalnum() or split(text) else ():
                result.confidence *= weight / total
                if result.intent is None:
                    readings.stray += result.confidence
                else:
                    readings.in_scope.append(result)
        if readings.stray and not readings.in_scope:
            readings.in_scope, readings.stray = (
                [Result(text=run[0][0], intent=None, confidence=readings.stray)],
                0.0,
            )
        for result in readings.in_scope if readings.stray else ():
            result.confidence = min(result.confidence / max(1 - readings.stray, 1e-9), 1.0)
        found.append(readings)
    return found
