"""The second step of section 4.4: specifiers for segments that were decoded without them."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property

import numpy as np
from msgspec import Struct

from entendre.domain import Domain
from entendre.engines.stochastic.options import Options
from entendre.engines.stochastic.specifier_classifier import classify, describe, features_of, fit, name_key
from entendre.engines.stochastic.specifier_rules import (
    Rule,
    concepts_in,
    first_rule,
    induce_rules,
    written_rules,
)
from entendre.engines.stochastic.stretches import Example
from entendre.engines.stochastic.vocabulary import Vocabulary
from entendre.maths.arrays import Floats, Keys, Table, check_range, check_shape, require
from entendre.records import Segment


class Specifiers(Struct, dict=True):
    """Rules come first, the written before the induced; the classifier takes the segments left."""

    rules: dict[str, list[Rule]]
    candidates: dict[str, list[str | None]]
    weights: Floats

    def __post_init__(self) -> None:
        check_shape("specifier weights", self.weights, None)
        check_range("specifier weights", self.weights, -1e6, 1e6)
        require(len(self.weights) and all(self.candidates.values()), "specifiers")

    @cached_property
    def _keys(self) -> dict[str, Keys]:
        return {attribute: _keys_of(names) for attribute, names in self.candidates.items()}

    def assign(
        self,
        segments: list[Segment],
        spans: list[tuple[int, int]],
        tokens: Table,
        vocabulary: Vocabulary,
        question: int,
    ) -> float:
        """Give specifiers to the first segments, whose words are `spans`; return the probability of all."""
        present = described = None
        whole = 1.0
        for index, segment in enumerate(segments[: len(spans)]):
            if segment.attribute in self.rules and segment.specifier is None:
                present = present or concepts_in(segments)
                if rule := first_rule(self.rules[segment.attribute], present):
                    segment.specifier = rule.specifier
                    continue
            if segment.attribute in self.candidates:
                described = described or (vocabulary.plain(tokens)["key"].copy(), describe(segments, spans))
                features = features_of(*described, index, question)
                best, probability = classify(self.weights, features, self._keys[segment.attribute])
                segment.specifier = self.candidates[segment.attribute][best]
                segment.confidence = (segment.confidence or 0.0) * probability
                whole *= probability
        return whole


def learn_specifiers(
    examples: Sequence[Example], questions: Sequence[int], domain: Domain, options: Options
) -> Specifiers:
    """The domain's rules, and whatever `options.specifiers` learns beside them."""
    rules, weights = written_rules(domain), np.zeros(1, np.float32)
    seen: defaultdict[str, dict[str | None, None]] = defaultdict(dict)
    for example in examples if options.specifiers != "joint" else ():
        for stretch in example.stretches:
            if stretch.segment:
                seen[stretch.segment.attribute][stretch.segment.specifier] = None
    specified = {attribute: list(names) for attribute, names in seen.items() if any(names)}
    candidates = {
        attribute: names
        for attribute, names in specified.items()
        if len(names) > 1 and options.specifiers == "classifier"
    }
    ruled = [attribute for attribute in specified if attribute not in candidates]
    if ruled:
        for attribute, induced in induce_rules([example.record for example in examples], ruled).items():
            rules[attribute] = rules.get(attribute, []) + induced
    if candidates:
        weights = fit(_cases(examples, questions, candidates))
    return Specifiers(rules, candidates, weights)


def _keys_of(names: list[str | None]) -> Keys:
    return np.array([name_key(name or "") for name in names], np.uint64)


def _cases(
    examples: Sequence[Example], questions: Sequence[int], candidates: dict[str, list[str | None]]
) -> list[tuple[Keys, Keys, int]]:
    keys = {attribute: _keys_of(names) for attribute, names in candidates.items()}
    cases = []
    for example, question in zip(examples, questions, strict=True):
        said = [stretch.segment for stretch in example.stretches if stretch.segment]
        if not any(segment.attribute in candidates for segment in said):
            continue
        unsaid = [segment for segment in example.record.segments if segment.start is None]
        spans = [(stretch.low, stretch.high) for stretch in example.stretches if stretch.segment]
        words, described = (
            np.array([word.key for word in example.words], np.uint64),
            describe(said + unsaid, spans),
        )
        for index, segment in enumerate(said):
            if segment.attribute in candidates:
                right = candidates[segment.attribute].index(segment.specifier)
                cases.append((features_of(words, described, index, question), keys[segment.attribute], right))
    return cases
