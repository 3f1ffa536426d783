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
_FIRST_BAND = 4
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
    band = abs(len(expected) - len(proposed)) + _FIRST_BAND
    cost, substitutions = _align(expected, proposed, band)
    # An alignment that leaves the band has more gaps than the band is wide (Ukkonen, 1985).
    while cost // _GAP > band:
        band = min(cost // _GAP, 4 * band)
        cost, substitutions = _align(expected, proposed, band)
    gaps = (cost - _SUBSTITUTION * substitutions) // _GAP
    deletions = (gaps + len(expected) - len(proposed)) // 2
    return substitutions, deletions, gaps - deletions


def _align(expected: Sequence[Hashable], proposed: Sequence[Hashable], band: int) -> tuple[int, int]:
    """The cost and substitutions of the best alignment that stays within `band` of the diagonal."""
    row = {column: (_GAP * column, 0) for column in range(min(len(proposed), band) + 1)}
    for line, wanted in enumerate(expected, 1):
        above, row = row, {0: (_GAP * line, 0)} if line <= band else {}
        for column in range(max(1, line - band), min(len(proposed), line + band) + 1):
            best = above[column - 1]
            if wanted != proposed[column - 1]:
                best = best[0] + _SUBSTITUTION, best[1] + 1
            for side in (row.get(column - 1), above.get(column)):
                if side and side[0] + _GAP < best[0]:
                    best = side[0] + _GAP, side[1]
            row[column] = best
    return row[len(proposed)]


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
