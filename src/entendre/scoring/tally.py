"""Counts of right, proposed and expected items by label, and of what was taken for what."""

from collections import Counter
from collections.abc import Hashable

from entendre.scoring.figures import Confusion, Matches

Item = tuple[str, Hashable]  # A label, and what it is the label of.


class Tally:
    """Compares the items of one turn after another."""

    def __init__(self) -> None:
        self._right: Counter[str] = Counter()
        self._proposed: Counter[str] = Counter()
        self._expected: Counter[str] = Counter()
        self._confused: Counter[tuple[str | None, str | None]] = Counter()

    def add(self, expected: set[Item], proposed: set[Item]) -> None:
        """Count one turn. A missed item and a wrong one that label the same thing are one confusion."""
        for item in expected:
            self._expected[item[0]] += 1
            self._right[item[0]] += item in proposed
        for label, _ in proposed:
            self._proposed[label] += 1
        if expected == proposed:
            return
        wrong: dict[Hashable, list[str]] = {}
        for label, thing in sorted(proposed - expected, key=lambda item: item[0]):
            wrong.setdefault(thing, []).append(label)
        missed: Counter[str] = Counter()
        for label, thing in sorted(expected - proposed, key=lambda item: item[0]):
            if wrong.get(thing):
                self._confused[label, wrong[thing].pop()] += 1
            else:
                missed[label] += 1
        extra = Counter(label for labels in wrong.values() for label in labels)
        # A label that is both missed and extra had the wrong words or value.
        self._confused.update({(label, label): count for label, count in (missed & extra).items()})
        self._confused.update({(label, None): count for label, count in (missed - extra).items()})
        self._confused.update({(None, label): count for label, count in (extra - missed).items()})

    def total(self) -> Matches:
        """All labels pooled."""
        return Matches.of(self._right.total(), self._proposed.total(), self._expected.total())

    def by_label(self) -> dict[str, Matches]:
        """Each label's figures, the commonest first."""
        labels = sorted({*self._expected, *self._proposed}, key=lambda name: (-self._expected[name], name))
        return {name: Matches.of(self._right[name], self._proposed[name], self._expected[name]) for name in labels}

    def confusions(self) -> list[Confusion]:
        """Every confusion, the commonest first."""
        ranked = sorted(self._confused.items(), key=lambda item: (-item[1], item[0][0] or "", item[0][1] or ""))
        return [Confusion(expected, found, count) for (expected, found), count in ranked]
