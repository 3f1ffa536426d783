"""The engine: topics and concepts are decoded first, then values, then specifiers (Figure 1)."""

import math
from collections.abc import Iterable, Sequence
from copy import deepcopy
from typing import NamedTuple

from msgspec import UNSET, Struct

from entendre.dictionary.dictionary import Dictionary
from entendre.domain import Domain
from entendre.engines.stochastic.concepts import Concept, ConceptModel, check_concepts, learn_concepts
from entendre.engines.stochastic.decoding import BEAM, WIDTH, decode
from entendre.engines.stochastic.normalisation import Normaliser, learn_normaliser
from entendre.engines.stochastic.options import Options
from entendre.engines.stochastic.specifiers import Specifiers, learn_specifiers
from entendre.engines.stochastic.stretches import prepare
from entendre.engines.stochastic.tokens import Vocabulary
from entendre.engines.stochastic.topics import Topic, TopicModel, learn_topics
from entendre.engines.stochastic.trees import ROOT, rebuild
from entendre.engines.turn import Turn
from entendre.maths.arrays import Table
from entendre.progress import Progress, silent
from entendre.records import Frame, Record, Result, Segment, flat_frame
from entendre.words.tokeniser import tokenise

_TOPICS, _TOPIC_BEAM = 3, 4.0  # how many topics are decoded, and how far below the best they may rank
_DOMAIN_WEIGHT, _WORD_BONUS = 0.3, 2.0  # in rescoring a recogniser; the bonus keeps long paths in the race
_PATHS_A_READING = 4  # paths repeat a meaning, by way of a class or of other bounds

_Span = tuple[int, int, int, int, int]  # concept, low, high, start, end
_Path = tuple[_Span, ...]


class _Decoded(NamedTuple):
    """One topic's best segmentations, each with its probability given the topic."""

    topic: Topic
    score: float
    paths: list[tuple[_Path, float]]
    spans: dict[_Span, float]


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

    def read(self, turns: Sequence[Turn], dictionary: Dictionary, n: int) -> list[list[Result]]:
        """Up to `n` readings of each turn, best first."""
        first, words, _ = tokenise([turn.text for turn in turns])
        bounds = first.tolist()
        return [
            self._read(turn, words[bounds[index] : bounds[index + 1]], dictionary, n)
            for index, turn in enumerate(turns)
        ]

    def weigh_paths(self, turn: Turn, dictionary: Dictionary) -> list[tuple[str, float]]:
        """The texts to read, with the recogniser's probabilities shifted towards what this domain says."""
        if turn.heard is None or len(turn.heard.paths) == 1 or len(self.topics.topics) == 1:
            return turn.heard.paths if turn.heard else [(turn.text, 1.0)]
        paths, question = turn.heard.paths, self.topics.question(turn.call.context)
        scores = []
        for text, _ in paths:
            tokens = self.vocabulary.tokens(text, tokenise([text]).table, dictionary)
            [(_, score)] = self.topics.rank(tokens, self.vocabulary.first_word, question, None, 1)
            scores.append(_DOMAIN_WEIGHT * (score + _WORD_BONUS * (tokens["high"][-1] if len(tokens) else 0)))
        weights = [p * math.exp(score - max(scores)) for (_, p), score in zip(paths, scores, strict=True)]
        scale = sum(p for _, p in paths) / (sum(weights) or 1.0)
        return [(text, weight * scale) for (text, _), weight in zip(paths, weights, strict=True)]

    def _read(self, turn: Turn, words: Table, dictionary: Dictionary, n: int) -> list[Result]:
        context = turn.call.context
        tokens = self.vocabulary.tokens(turn.text, words, dictionary, turn.call)
        question = self.topics.question(context)
        allowed = context.intents if context else None
        ranked = self.topics.rank(tokens, self.vocabulary.first_word, question, allowed, max(_TOPICS, n))
        # Topics beyond the beam only lengthen an n-best list, so the best reading does not depend on n.
        floor = ranked[0][1] - _TOPIC_BEAM
        near = [self._decode(tokens, question, *topic, n) for topic in ranked[:_TOPICS] if topic[1] >= floor]
        top = max([found.score for found in near])
        total = top + math.log(sum([math.exp(found.score - top) for found in near]))
        weighted = [(math.exp(found.score - total), found) for found in near]

        def reading(share: float, topic: Topic, path: _Path, probability: float) -> Result:
            result = self._reading(turn, tokens, question, topic, path, weighted, dictionary)
            result.confidence *= min(share * probability, 1.0)
            if allowed is not None and result.intent and result.intent not in allowed:
                result.intent = None
            result.frames = self._frames(result, dictionary)
            return result

        share, found = max(weighted, key=lambda item: item[0] * item[1].paths[0][1])
        best = reading(share, found.topic, *found.paths[0])
        if n == 1:
            return [best]
        most = _PATHS_A_READING * n
        candidates: list[tuple[float, Topic, _Path, float]] = []
        for index, topic in enumerate(ranked):
            # A topic that is less likely than the last candidate has no path to add.
            least = candidates[-1][0] * candidates[-1][3] if len(candidates) == most else 0.0
            floor = total + math.log(least) if least else -math.inf
            found = near[index] if index < len(near) else self._decode(tokens, question, *topic, n, floor)
            share = math.exp(min(found.score, top) - total)
            candidates += [(share, found.topic, *path) for path in found.paths]
            candidates = sorted(candidates, key=lambda candidate: -candidate[0] * candidate[3])[:most]
        return _distinct(best, (reading(*candidate) for candidate in candidates), n)

    def _decode(
        self, tokens: Table, question: int, topic: int, score: float, n: int, floor: float = -math.inf
    ) -> _Decoded:
        if not len(tokens):
            return _Decoded(self.topics.topics[topic], score, [((), 1.0)], {})
        vocabulary = self.vocabulary
        likelihood, wholes, found = decode(
            self.model,
            tokens,
            vocabulary.first_word,
            question,
            topic,
            vocabulary.size + topic,
            self.options.shortlist,
            BEAM,
            WIDTH,
            1 if n == 1 else _PATHS_A_READING * n,
            floor - score,
        )
        score += max(likelihood, -1e9)
        if not len(wholes) or (self.topics.has_intents and self.topics.topics[topic].intent is None):
            return _Decoded(self.topics.topics[topic], score, [((), 1.0)], {})  # Out of scope has no segments.
        paths: list[list[_Span]] = [[] for _ in range(len(wholes))]
        spans = {}
        for row in found.tolist():
            paths[row[0]].append(row[1:6])
            spans[row[1:6]] = row[6]
        segmentations = dict(zip(map(tuple, paths), wholes.tolist(), strict=True))
        return _Decoded(self.topics.topics[topic], score, list(segmentations.items()), spans)

    def _reading(
        self,
        turn: Turn,
        tokens: Table,
        question: int,
        topic: Topic,
        path: _Path,
        weighted: list[tuple[float, _Decoded]],
        dictionary: Dictionary,
    ) -> Result:
        """A reading without frames, whose confidence is that of its values and specifiers alone."""
        intent = topic.intent if self.topics.has_intents else UNSET
        if turn.segments is not None:
            return Result(text=turn.text, intent=intent, segments=turn.segments)
        segments = []
        whole = 1.0
        for span in path:
            mode, attribute, specifier = self.concepts[span[0]]
            start, end = span[3:]
            said = turn.text[start:end]
            segment = Segment(
                mode=mode,
                attribute=attribute,
                specifier=specifier,
                value=said,
                start=start,
                end=end,
                text=said,
                confidence=1.0,
            )
            if attribute not in dictionary.plain or turn.call.listed:
                self.normaliser.normalise(segment, dictionary, turn.call)
            certainty = segment.confidence or 0.0
            whole *= certainty
            segment.confidence = certainty * min(sum([p * found.spans.get(span, 0.0) for p, found in weighted]), 1.0)
            segments.append(segment)
        for unsaid in topic.segments:
            mode, attribute, specifier, value = unsaid
            if not any(s.attribute == attribute and s.mode == mode and s.value == value for s in segments[: len(path)]):
                probability = min(sum([p for p, found in weighted if unsaid in found.topic.segments]), 1.0)
                value = deepcopy(value) if isinstance(value, dict | list) else value
                segments.append(
                    Segment(
                        mode=mode,
                        attribute=attribute,
                        specifier=specifier,
                        value=value,
                        confidence=probability,
                    )
                )
        if self.specifiers.rules or self.specifiers.candidates:
            whole *= self.specifiers.assign(segments, [s[1:3] for s in path], tokens, self.vocabulary, question)
        return Result(text=turn.text, intent=intent, segments=segments, confidence=whole)

    def _frames(self, reading: Result, dictionary: Dictionary) -> list[Frame]:
        if reading.intent is None:
            return []
        if self.nests and any(segment.specifier for segment in reading.segments):
            return [rebuild(reading.intent or ROOT, reading.segments, dictionary.roles)]
        return [flat_frame(reading.intent, reading.segments)] if reading.intent else []


def train_stochastic(
    records: Sequence[Record],
    dictionary: Dictionary,
    domain: Domain,
    options: Options,
    progress: Progress = silent,
) -> StochasticEngine:
    """The engine of tidied, aligned records."""
    step = "Counting n-grams"
    progress(step, 0, 4)
    vocabulary, examples, types = prepare(records, dictionary, options)
    progress(step, 1, 4)
    topics, situations = learn_topics(examples, vocabulary.size, options)
    concepts, model = learn_concepts(examples, situations, len(topics.topics), vocabulary, types, dictionary, options)
    progress(step, 2, 4)
    normaliser = learn_normaliser(records, dictionary, options)
    progress(step, 3, 4)
    specifiers = learn_specifiers(examples, [question for question, _ in situations], domain, options)
    progress(step, 4, 4)
    nests = not any(record.frames for record in records)
    null_modes = {"+"} | {s.mode for example in examples for s in example.stretches if not s.segment}
    count = len(concepts) + len(null_modes)
    return StochasticEngine(options, vocabulary, topics, concepts, model, normaliser, specifiers, nests, count)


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
    return reading.intent, frozenset(repr((s.mode, s.attribute, s.specifier, s.value)) for s in reading.segments)
