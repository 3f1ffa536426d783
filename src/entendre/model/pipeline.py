"""The trained stages, and the way of a turn through them."""

from collections.abc import Sequence
from functools import cached_property

from msgspec import UNSET, Struct

from entendre.dialogue import Dialogue
from entendre.dictionary.call import Call
from entendre.dictionary.dictionary import Dictionary
from entendre.engines.learned.engine import LearnedEngine
from entendre.engines.stochastic import StochasticEngine
from entendre.engines.turn import Readings, Turn
from entendre.frames.composers import Composer
from entendre.maths.arrays import require
from entendre.model.commands import Commands
from entendre.model.composing import compose
from entendre.model.turns import PATHS
from entendre.readings.calibration import Calibration
from entendre.readings.merging import distinct, pooled
from entendre.readings.ranking import rank
from entendre.records import Context, Result

_PLAUSIBLE = 0.02  # as a share of the best reading's probability
_OUT_OF_SCOPE = "out_of_scope"  # Rasa bots have an intent of this name, and expect it back.


class Pipeline(Struct, dict=True):
    """`scale` weighs a recogniser's log-probabilities against the engine's."""

    dictionary: Dictionary
    engine: LearnedEngine | StochasticEngine
    dialogue: Dialogue | None
    composer: LearnedEngine | Composer | None
    calibration: Calibration
    scale: float
    commands: Commands | None = None

    def __post_init__(self) -> None:
        if isinstance(self.engine, LearnedEngine):
            require(self.engine.attributes == list(self.dictionary.attributes), "attributes")

    @cached_property
    def intents(self) -> list[str]:
        """The intents that the engine tells apart."""
        return self.engine.intents

    @cached_property
    def paths(self) -> int:
        """How many of a recogniser's paths are tagged. Acts learned from all of them leave the tagger little to add."""
        engine = self.engine
        return 2 if isinstance(engine, LearnedEngine) and engine.acts and engine.weights.heard > 0.5 else PATHS

    @cached_property
    def _all_plain(self) -> bool:
        return len(self.dictionary.plain) == len(self.dictionary.attributes)

    def understand(self, turns: Sequence[Turn], n: int) -> list[Result]:
        """The result of each turn, with `n` readings at most."""
        found, commands, calibrate = self.interpret(turns, n), self.commands, self.calibration.apply
        for index, turn in enumerate(turns):
            readings = found[index]
            if turn.segments is None and not readings.empty:
                whole = readings.in_scope[0]
                several = commands and commands.may_join(whole.text) and commands.separately(turn, whole, self.best)
                if several:
                    readings.in_scope, readings.stray = [several, *readings.in_scope][:n], 0.0
                calibrate(readings.in_scope)
        if self.composer:
            compose(self.composer, self.dictionary, turns, found, n)
        results = []
        for index, turn in enumerate(turns):
            readings, call = found[index], turn.call
            result = rank(readings.in_scope, readings.stray, n) if readings.stray or n > 1 else readings.in_scope[0]
            result.id = turn.id
            if call.context or call.consulted:
                result.context = call.echo()
            results.append(result)
        return results

    def best(self, turns: Sequence[Turn]) -> list[Readings]:
        """Each turn's one best reading, uncalibrated."""
        return self.interpret(turns, 1)

    def interpret(self, turns: Sequence[Turn], n: int) -> list[Readings]:
        """Each turn's distinct readings, uncalibrated and best first. There is always one."""
        dictionary, dialogue, engine = self.dictionary, self.dialogue, self.engine
        asked = n if n == 1 else n + (1 if self._all_plain else 2)  # Some will mean the same.
        found = engine.read(turns, dictionary, asked)
        for index, readings in enumerate(found):
            turn = turns[index]
            call, run = turn.call, readings.in_scope
            if not run or (call.context and call.context.intents == [] and self.intents):
                nothing = Result(text=turn.text, intent=None if self.intents else UNSET, segments=turn.segments or [])
                readings.in_scope, readings.stray, readings.empty = [nothing], 0.0, True
                continue
            if dialogue and turn.segments is None:
                if not self._all_plain and any([segment.unresolved for segment in run[0].segments]):
                    run = self._resolved_first(turn, run)[:asked]
                    readings.in_scope = run
                for reading in run:
                    if call.context:
                        _apply_in_context(dialogue, reading, call, dictionary)
                    else:
                        dialogue.apply(reading, call, dictionary)
            if len(run) > 1:
                readings.in_scope = (pooled if turn.heard else distinct)(run)[:n]
            if readings.stray and _is_in_scope(call.context, readings.in_scope[0]):
                readings.stray = 0.0
        return found

    def _resolved_first(self, turn: Turn, run: list[Result]) -> list[Result]:
        """Prefer a plausible reading in which the unresolved words are part of a value that can be read."""
        if turn.heard or not isinstance(self.engine, LearnedEngine):
            return run
        best = run[0]
        for other in self.engine.read([turn], self.dictionary, 4)[0].in_scope:
            same_words = len(other.segments) == len(best.segments) and all(
                (old.text or "") in (new.text or "") for old, new in zip(best.segments, other.segments, strict=True)
            )
            plausible = other.confidence > _PLAUSIBLE * best.confidence
            if same_words and plausible and not any(one.unresolved for one in other.segments):
                other.confidence, best.confidence = best.confidence, other.confidence
                return [other, *run]
        return run


def _apply_in_context(dialogue: Dialogue, reading: Result, call: Call, dictionary: Dictionary) -> None:
    """Where the rules decide what a reply means, the engine's doubt about its own guess no longer counts."""
    before = [(segment.attribute, segment.specifier) for segment in reading.segments]
    dialogue.apply(reading, call, dictionary)
    if reading.segments and before != [(segment.attribute, segment.specifier) for segment in reading.segments]:
        reading.confidence = min([segment.confidence or 0.0 for segment in reading.segments])


def _is_in_scope(context: Context | None, reading: Result) -> bool:
    """Whether the reading answers the system's question, corrects the turn before, or is the bot's own refusal."""
    if context is None or reading.intent == _OUT_OF_SCOPE:
        return reading.intent == _OUT_OF_SCOPE
    topical = {name.partition("/")[0] for name in context.expects or ()}
    topical.update(segment.attribute for segment in context.previous or ())
    return any(segment.attribute in topical and not segment.unresolved for segment in reading.segments)
