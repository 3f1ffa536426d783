"""The understanding error rate of Bonneau-Maynard & Lefèvre, "A 2+1-level stochastic understanding model".

Each turn's triples are aligned in spoken order as NIST's sclite aligns words: at least cost, where a
substitution costs 4 and an insertion or deletion 3. Ties go to the diagonal, then to insertion. The rate is
(substitutions + deletions + insertions) / reference triples, over the whole corpus.
"""

from collections import Counter
from collections.abc import Callable, Hashable, Sequence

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
    row = [(_GAP * column, 0) for column in range(len(proposed) + 1)]  # cost, substitutions
    for wanted in expected:
        above, row = row, [(row[0][0] + _GAP, 0)]
        for column, found in enumerate(proposed):
            best = above[column]
            if wanted != found:
                best = best[0] + _SUBSTITUTION, best[1] + 1
            for cost, substitutions in (row[column], above[column + 1]):
                if cost + _GAP < best[0]:
                    best = cost + _GAP, substitutions
            row.append(best)
    cost, substitutions = row[-1]
    gaps = (cost - _SUBSTITUTION * substitutions) // _GAP
    deletions = (gaps + len(expected) - len(proposed)) // 2
    return substitutions, deletions, gaps - deletions


def _spoken_order(triples: list[Triple]) -> list[Triple]:
    return sorted(triples, key=lambda triple: (triple.segment.start is None, triple.segment.start or 0))


def _error_rate(turns: Sequence[Triples], label: Callable[[Segment], Hashable]) -> ErrorRate:
    substitutions = deletions = insertions = total = 0
    for turn in turns:
        expected, proposed = ([(label(segment), value) for segment, value in side] for side in turn)
        total += len(expected)
        if expected != proposed:
            placed = sum(triple.segment.start is not None for triple in turn[0])
            edits = count_edits(*_without_unplaced_matches(expected, proposed, placed))
            substitutions, deletions, insertions = (
                substitutions + edits[0],
                deletions + edits[1],
                insertions + edits[2],
            )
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
