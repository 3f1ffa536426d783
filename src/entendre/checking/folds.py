"""Folds for cross-validation.

Samples of one template share a fold, and so do examples with the same words: apart, they would test the model
on what it has seen. Each intent is spread over the folds as evenly as these groups allow.
"""

from collections import Counter, defaultdict
from collections.abc import Hashable, Sequence
from random import Random

from entendre.checking.faults import wordings
from entendre.readings.correctness import intent_of
from entendre.records import Record


def assign_folds(records: Sequence[Record], count: int, seed: int = 0) -> list[int]:
    """Each record's fold. With fewer groups than `count`, only the first folds are used."""
    groups = _groups(records)
    Random(seed).shuffle(groups)
    folds = [0] * len(records)
    sizes: Counter[Hashable] = Counter()  # by fold, and by intent and fold
    for group in sorted(groups, key=len, reverse=True):
        intent = intent_of(records[group[0]])
        fold = min(range(min(count, len(groups))), key=lambda fold: (sizes[intent, fold], sizes[fold]))
        sizes.update({fold: len(group), (intent, fold): len(group)})
        for index in group:
            folds[index] = fold
    return folds


def _groups(records: Sequence[Record]) -> list[list[int]]:
    leaders = list(range(len(records)))

    def leader(index: int) -> int:
        while leaders[index] != index:
            leaders[index] = leaders[leaders[index]]
            index = leaders[index]
        return index

    first: dict[Hashable, int] = {}
    for index, (record, wording) in enumerate(zip(records, wordings(records), strict=True)):
        for key in (wording, record.template) if record.template else (wording,):
            leaders[leader(index)] = leader(first.setdefault(key, index))
    groups = defaultdict(list)
    for index in range(len(records)):
        groups[leader(index)].append(index)
    return list(groups.values())
