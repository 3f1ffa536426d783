"""Specifiers by rules on the concepts present in the turn (section 4.4), written or induced.

Induction builds a decision list for each attribute. It takes the condition, of one concept or two, that most
surely gives a specifier other than the commonest; sets aside the segments that it covers; and starts again.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from itertools import combinations
from typing import NamedTuple

import msgspec

from entendre.domain import Domain
from entendre.records import Record, Segment

_LEAST_GAIN = 3  # segments that a rule must put right, beyond those that it puts wrong
_PAIRED = 12  # the commonest conditions, which are also tried in pairs
_MOST_RULES = 30  # for one attribute


class Rule(NamedTuple):
    """Gives a specifier when every concept of `when`, as `attribute` or `attribute=value`, is present."""

    when: list[str]
    specifier: str | None


def written_rules(domain: Domain) -> dict[str, list[Rule]]:
    """The domain's rules, by attribute."""
    rules = defaultdict(list)
    for rule in domain.specifier_rules:
        for attribute in rule.attributes:
            rules[attribute].append(Rule(rule.when, rule.specifier))
    return dict(rules)


def concepts_in(segments: Iterable[Segment]) -> set[str]:
    """The conditions that these segments meet."""
    present = set()
    for segment in segments:
        present.add(segment.attribute)
        if isinstance(segment.value, str):
            present.add(f"{segment.attribute}={segment.value}")
        elif isinstance(segment.value, int | float):
            present.add(f"{segment.attribute}={msgspec.json.encode(segment.value).decode()}")
    return present


def first_rule(rules: Sequence[Rule], present: set[str]) -> Rule | None:
    """The first rule that applies."""
    return next((rule for rule in rules if present.issuperset(rule.when)), None)


def induce_rules(records: Sequence[Record], attributes: Iterable[str]) -> dict[str, list[Rule]]:
    """A decision list for each of these attributes, ending in a rule with no condition."""
    cases: dict[str, list[tuple[set[str], str | None]]] = {attribute: [] for attribute in attributes}
    for record in records:
        present = concepts_in(record.segments)
        for segment in record.segments:
            if segment.attribute in cases and segment.start is not None:
                cases[segment.attribute].append((present, segment.specifier))
    return {attribute: _decision_list(attribute, found) for attribute, found in cases.items()}


def _decision_list(attribute: str, cases: list[tuple[set[str], str | None]]) -> list[Rule]:
    if len({specifier for _, specifier in cases}) == 1:
        return [Rule([], cases[0][1])]
    cases = [(present - {attribute}, specifier) for present, specifier in cases]
    frequent = Counter(concept for present, _ in cases for concept in sorted(present))
    paired = {concept for concept, _ in frequent.most_common(_PAIRED)}
    covered: defaultdict[tuple[str, ...], list[int]] = defaultdict(list)
    for index, (present, _) in enumerate(cases):
        for when in (*combinations(sorted(present), 1), *combinations(sorted(present & paired), 2)):
            covered[when].append(index)
    left = dict(enumerate(specifier for _, specifier in cases))
    usual = Counter(left.values()).most_common(1)[0][0]
    rules: list[Rule] = []
    while len(rules) < _MOST_RULES:
        candidates = []
        for when, indices in covered.items():
            if len(indices) >= _LEAST_GAIN and (counts := Counter(left[i] for i in indices if i in left)):
                specifier, right = counts.most_common(1)[0]
                # The margin over the default must also stand out from chance.
                if right - counts[usual] >= max(_LEAST_GAIN, 2 * counts.total() ** 0.5):
                    candidates.append(((right + 1) / (counts.total() + 2), -len(when), when, specifier))
        if not candidates:
            break
        *_, when, specifier = max(candidates, key=lambda candidate: candidate[:2])
        rules.append(Rule(list(when), specifier))
        for index in covered.pop(when):
            left.pop(index, None)
    return [*rules, Rule([], usual)]
