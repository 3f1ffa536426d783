"""The engine: topics and concepts are decoded first, then values, then specifiers (Figure 1)."""

import math
from collections.abc import Iterable, Sequence
from copy import deepcopy
from functools import cached_property
from operator import itemgetter
from typing import Any

import numpy as np
from msgspec import Struct

from entendre.dictionary.call import Call
from entendre.dictionary.dictionary import Dictionary
from entendre.engines.stochastic.concepts import Concept, ConceptModel, check_concepts
from entendre.engines.stochastic.normalisation import Normaliser
from entendre.engines.stochastic.options import Options
from entendre.engines.stochastic.search import PATHS_A_READING, Path, Span, Tables, best_topic_score, search
from entendre.engines.stochastic.specifiers import Specifiers
from entendre.engines.stochastic.topics import TopicModel, Unsaid
from entendre.engines.stochastic.trees import ROOT, rebuild
from entendre.engines.stochastic.vocabulary import Vocabulary
from entendre.engines.turn import Readings, Turn
from entendre.maths.arrays import Table
from entendre.maths.held import Held
from entendre.records import Result, Segment, flat_frame
from entendre.words.tokeniser import split

_DOMAIN_WEIGHT, _WORD_BONUS = 0.3, 2.0  # in rescoring a recogniser; the bonus keeps long paths in the race
_WEIGHT = itemgetter(0)


class _Near(Struct, gc=False):
    """A topic near the best: its probability, and that of each span under it."""

    share: float
    spans: dict[Span, float]


class StochasticEngine(Struct, tag="2+1", dict=True):
    """`nests` says that specifiers give results their tree. `concept_count` has one `null` for each mode."""

    options: Options
    vocabulary: Vocabulary
    topics: TopicModel
    concepts: list[Concept]
    model: ConceptModel
    normaliser: Normaliser
    specifiers: Specifiers
    nests: bool
    concept_count: int

    def __post_init__(self) -> None:
        check_concepts(self.model, len(self.concepts), self.vocabulary.size, len(self.topics.topics))

    @property
    def intents(self) -> list[str]:
        """The intents of the examples."""
        return list(dict.fromkeys(topic.intent for topic in self.topics.topics if topic.intent))

    def read(self, turns: Sequence[Turn], dictionary: Dictionary, n: int) -> list[Readings]:
        """Each turn's readings, best first: up to `n` of its text, or of each of a recogniser's paths."""
        return [
            Readings(
                self._read_heard(turn, dictionary, n) if turn.heard else self._read(turn.text, turn, dictionary, n)
            )
            for turn in turns
        ]

    def weigh_paths(self, paths: list[tuple[str, float]], call: Call, dictionary: Dictionary) -> list[float]:
        """The share of each of a recogniser's paths, shifted towards what this domain says."""
        scores = [0.0] * len(paths)
        question = self.topics.question(call.context)
        for index, (text, _) in enumerate(paths if len(paths) > 1 and len(self.topics.topics) > 1 else ()):
            tokens = self.vocabulary.tokens(text, dictionary)
            score = best_topic_score(self._held, tokens, self.topics.prior, question)
            scores[index] = _DOMAIN_WEIGHT * (score + _WORD_BONUS * (tokens["high"][-1] if len(tokens) else 0))
        weights = [p * math.exp(score - max(scores)) for (_, p), score in zip(paths, scores, strict=True)]
        return [weight / (sum(weights) or 1.0) for weight in weights]

    @cached_property
    def _held(self) -> Any:
        topics, vocabulary = self.topics, self.vocabulary
        silent = np.array([topics.has_intents and topic.intent is None for topic in topics.topics])
        sizes = vocabulary.first_word, vocabulary.size, self.options.shortlist
        return Held(Tables(self.model, topics.words, topics.asked, silent, *sizes))

    def _read_heard(self, turn: Turn, dictionary: Dictionary, n: int) -> list[Result]:
        paths = turn.heard.paths if turn.heard else []
        results = []
        for (text, _), share in zip(paths, self.weigh_paths(paths, turn.call, dictionary), strict=True):
            for result in self._read(text, turn, dictionary, n):
                result.confidence *= share
                results.append(result)
        return results

    def _read(self, text: str, turn: Turn, dictionary: Dictionary, n: int) -> list[Result]:
        """The readings of one text. A text without words has none."""
        call = turn.call
        tokens = self.vocabulary.tokens(text, dictionary, call)
        if not len(tokens) and not split(text):
            return []
        question, prior = self.topics.question(call.context), self.topics.prior_given(call.context)
        paths, count, spans = search(self._held, tokens, prior, question, n, turn.segments is None)

        firsts = {path[2]: path for path in reversed(paths[:count])}.values()  # of each near topic
        top = max(firsts, key=_WEIGHT)
        total = top[1] + math.log(sum([math.exp(path[1] - top[1]) for path in firsts]))
        near = {topic: _Near(math.exp(score - total), dict(spans[low:high])) for _, score, topic, low, high in firsts}

        def reading(path: Path) -> Result:
            weight, _, topic, low, high = path
            result = self._reading(text, turn, tokens, question, topic, spans[low:high], near, dictionary)
            result.confidence *= math.exp(min(weight - total, 0.0))
            return result

        best = reading(top)
        if n == 1:
            return [best]
        for _, _, topic, low, high in paths[:count]:
            near[topic].spans.update(spans[low:high])
        return _distinct(best, map(reading, sorted(paths, key=_WEIGHT, reverse=True)[: PATHS_A_READING * n]), n)

    def _reading(
        self,
        text: str,
        turn: Turn,
        tokens: Table,
        question: int,
        topic: int,
        spans: list[tuple[Span, float]],
        near: dict[int, _Near],
        dictionary: Dictionary,
    ) -> Result:
        """A reading whose confidence is that of its values and specifiers alone."""
        call, segments, whole = turn.call, turn.segments, 1.0
        intent, unsaid = self.topics.topics[topic]
        if segments is None:
            segments, plain = [], () if call.listed else dictionary.plain
            for span, _ in spans:
                concept, _, _, start, end = span
                mode, attribute, specifier = self.concepts[concept]
                said, support = text[start:end], 0.0
                for each in near.values():
                    support += each.share * each.spans.get(span, 0.0)
                segment = Segment(
                    mode=mode, attribute=attribute, specifier=specifier, value=said, start=start, end=end, text=said
                )
                certainty = 1.0 if attribute in plain else self.normaliser.normalise(segment, dictionary, call)
                segment.confidence = certainty * support if support < 1.0 else certainty
                whole *= certainty
                segments.append(segment)
            if unsaid:
                segments += self._unsaid(unsaid, segments, near)
            if self.specifiers.rules or self.specifiers.candidates:
                words = [span[1:3] for span, _ in spans]
                whole *= self.specifiers.assign(segments, words, tokens, self.vocabulary, question)

        if not self.topics.has_intents:
            result = Result(text=text, segments=segments, confidence=whole)
        elif intent is None or (
            call.context and call.context.intents is not None and intent not in call.context.intents
        ):
            return Result(text=text, intent=None, segments=segments, confidence=whole)
        else:
            result = Result(text=text, intent=intent, segments=segments, confidence=whole)
        if self.nests and any([segment.specifier for segment in segments]):
            result.frames = [rebuild(intent or ROOT, segments, dictionary.roles)]
        elif intent:
            result.frames = [flat_frame(intent, segments)]
        return result

    def _unsaid(self, meanings: list[Unsaid], said: list[Segment], near: dict[int, _Near]) -> list[Segment]:
        """A topic's segments, less those that the words gave."""
        segments = []
        for meaning in meanings:
            mode, attribute, specifier, value = meaning
            if not any([one.attribute == attribute and one.mode == mode and one.value == value for one in said]):
                shares = [each.share for topic, each in near.items() if meaning in self.topics.topics[topic].segments]
                value = deepcopy(value) if isinstance(value, dict | list) else value
                segment = Segment(mode=mode, attribute=attribute, specifier=specifier, value=value)
                segment.confidence = min(sum(shares), 1.0)
                segments.append(segment)
        return segments


def _distinct(best: Result, others: Iterable[Result], n: int) -> list[Result]:
    """The best reading, and the first of each other meaning."""
    readings = {_meaning(best): best}
    for other in others:
        other.confidence = min(other.confidence, best.confidence)
        readings.setdefault(_meaning(other), other)
        if len(readings) == n:
            break
    return sorted(readings.values(), key=lambda reading: -reading.confidence)


def _meaning(reading: Result) -> object:
    return reading.intent, frozenset([(s.mode, s.attribute, s.specifier, repr(s.value)) for s in reading.segments])
