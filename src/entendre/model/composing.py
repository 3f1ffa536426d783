"""The trees of a turn's readings, where a composer follows the engine."""

from collections.abc import Sequence

from msgspec.structs import replace

from entendre.dictionary.dictionary import Dictionary
from entendre.engines.learned.engine import LearnedEngine
from entendre.engines.turn import Readings, Turn
from entendre.frames.composers import Composer
from entendre.frames.rules import Proposals
from entendre.readings.merging import distinct
from entendre.records import Result


def compose(
    composer: LearnedEngine | Composer, dictionary: Dictionary, turns: Sequence[Turn], found: list[Readings], n: int
) -> None:
    """Put in place of each turn's readings the `n` best that have trees."""
    meant = [(turn, readings) for turn, readings in zip(turns, found, strict=True) if not readings.empty]
    if isinstance(composer, LearnedEngine):
        forests = iter(_learned(composer, dictionary, meant, n))
    else:
        forests = iter(composer.compose([readings.in_scope for _, readings in meant], n))
    for _, readings in meant:
        trees = [one for reading in readings.in_scope for one in _with_trees(reading, next(forests))]
        readings.in_scope = distinct(trees)[:n] if len(trees) > 1 else trees


def _learned(
    composer: LearnedEngine, dictionary: Dictionary, meant: list[tuple[Turn, Readings]], n: int
) -> list[Proposals]:
    """The trees of every reading in scope. The k-th reading gets n / k, since its later ones seldom reach the list."""
    forests: list[list[Proposals]] = [[[] for _ in readings.in_scope] for _, readings in meant]
    for rank in range(max(map(len, forests), default=0)):
        given = {
            at: Turn(reading.text, turn.call, segments=reading.segments)
            for at, (turn, readings) in enumerate(meant)
            for reading in readings.in_scope[rank : rank + 1]
            if reading.intent is not None
        }
        composed = composer.read(list(given.values()), dictionary, -(-n // (rank + 1))) if given else []
        for at, trees in zip(given, composed, strict=True):
            forests[at][rank] = [(one.confidence, one.frames) for one in trees.in_scope]
    return [forest for turn in forests for forest in turn]


def _with_trees(reading: Result, forest: Proposals) -> list[Result]:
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
