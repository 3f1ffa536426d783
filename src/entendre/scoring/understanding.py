"""The understanding error rate of Bonneau-Maynard & Lefèvre, "A 2+1-level stochastic understanding model".

Each turn's triples are aligned in spoken order as NIST's sclite aligns words: at least cost, where a
substitution costs 4 and an insertion or deletion 3. Ties go to the diagonal, then to insertion. The rate is
(substitutions + deletions + insertions) / reference triples, over the whole corpus.
"""

from collections import Counter
from collections.abc import Callable, Hashable, Sequence

import numpy as np

from entendre.records import Segment
from entendre.scoring.figures import ErrorRate, Understanding, share
from entendre.scoring.segments import Triple, Triples

_SUBSTITUTION, _GAP = 4, 3
_VARIANTS: dict[str, Callable[[Segment], Hashable]] = {
    "full": lambda segment: (segment.mode, segment.attribute, segment.specifier),
    "simplified": lambda segment: (segment.mode == "-", segment.attribute, segment.specifier),
    "relaxed": lambda segment: (segment.mode == "-", segment.attribute),
    "values": lambda _: None,
}


def understanding(turns: Sequence[Triples]) -> Understanding:
    """The error rate in its four variants."""
    ordered = [(_spoken_order(expected), _spoken_order(proposed)) for expected, proposed in turns]
    return Understanding(**{name: _error_rate(ordered, label) for name, label in _VARIANTS.items()})


def count_edits(expected: Sequence[Hashable], proposed: Sequence[Hashable]) -> tuple[int, int, int]:
    """The substitutions, deletions and insertions that turn `expected` into `proposed`."""
    # Equal ends always align with each other, so only the stretch between them is searched.
    shorter = min(len(expected), len(proposed))
    head = next((at for at in range(shorter) if expected[at] != proposed[at]), shorter)
    tail = next((at for at in range(shorter - head) if expected[~at] != proposed[~at]), shorter - head)
    expected, proposed = expected[head : len(expected) - tail], proposed[head : len(proposed) - tail]
    if len(expected) * len(proposed) <= 1:  # Most turns end here.
        substitutions, matches = len(expected) * len(proposed), 0
    else:
        substitutions, matches = _align(expected, proposed)
    return substitutions, len(expected) - substitutions - matches, len(proposed) - substitutions - matches


def _align(expected: Sequence[Hashable], proposed: Sequence[Hashable]) -> tuple[int, int]:
    """The substitutions and matches of the alignment that saves most over deleting and inserting everything."""
    numbers = {item: number for number, item in enumerate(expected)}
    equal = np.equal.outer([numbers[item] for item in expected], [numbers.get(item, -1) for item in proposed])
    gains = np.where(equal, np.int32(2 * _GAP), np.int32(2 * _GAP - _SUBSTITUTION))
    saved = np.zeros((len(expected) + 1, len(proposed) + 1), np.int32)
    for above, row, gain in zip(saved[:-1], saved[1:], gains, strict=True):
        np.maximum.accumulate(np.maximum(above[:-1] + gain, above[1:]), out=row[1:])
    line, column, paired = len(expected), len(proposed), []
    while line and column:
        if saved[line, column] == saved[line - 1, column - 1] + gains[line - 1, column - 1]:
            line, column = line - 1, column - 1
            paired.append(equal[line, column])
        elif saved[line, column] == saved[line, column - 1]:
            column -= 1
        else:
            line -= 1
    return paired.count(False), paired.count(True)


def _spoken_order(triples: list[Triple]) -> list[Triple]:
    return sorted(triples, key=lambda triple: (triple.segment.start is None, triple.segment.start or 0))


def _error_rate(turns: Sequence[Triples], label: Callable[[Segment], Hashable]) -> ErrorRate:
    edits, total = [(0, 0, 0)], 0
    for turn in turns:
        expected, proposed = ([(label(segment), value) for segment, value in side] for side in turn)
        total += len(expected)
        if expected != proposed:
            placed = sum(triple.segment.start is not None for triple in turn[0])
            edits.append(count_edits(*_without_unplaced_matches(expected, proposed, placed)))
    substitutions, deletions, insertions = map(sum, zip(*edits, strict=True))
    rate = share(substitutions + deletions + insertions, total)
    return ErrorRate(rate, substitutions, deletions, insertions, total)


def _without_unplaced_matches(
    expected: Sequence[Hashable], proposed: Sequence[Hashable], placed: int
) -> tuple[Sequence[Hashable], Sequence[Hashable]]:
    """A reference segment without a span has no place in the order, so it is right wherever it is found."""
    if placed == len(expected):
        return expected, proposed
    unplaced, kept = Counter(expected[placed:]), []
    for triple in reversed(proposed):
        if unplaced[triple]:
            unplaced[triple] -= 1
        else:
            kept.append(triple)
    return [*expected[:placed], *unplaced.elements()], kept[::-1]
