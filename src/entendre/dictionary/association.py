"""Which words go with which meanings, by expectation-maximisation (IBM model 1).

Each unit u of a turn, a word or a pair of words, is drawn from one of the turn's sources s or from the
background b, which is the units' frequency in the whole corpus:

    E step   P(s | u, turn) = t(u | s) / (B b(u) + sum over the turn's sources s' of t(u | s'))
    M step   t(u | s) is proportional to the sum of P(s | u, turn) over the corpus

So a meaning does not keep a word that another meaning of the same turns explains better.
"""

from collections.abc import Hashable, Sequence
from typing import TypeVar

import numpy as np

Source = TypeVar("Source", bound=Hashable)

_BACKGROUND = 2.0
_ROUNDS = 8
_FAINT = 0.1


def associate(turns: Sequence[tuple[Sequence[str], Sequence[Source]]]) -> dict[tuple[Source, str], float]:
    """For each source and unit, the mean posterior of the source where they meet, unless it is faint."""
    units: dict[str, int] = {}
    sources: dict[Source, int] = {}
    tokens = np.array([units.setdefault(unit, len(units)) for said, _ in turns for unit in said], np.int64)
    meant = np.array([sources.setdefault(one, len(sources)) for _, some in turns for one in some], np.int64)
    if not len(tokens) or not len(meant):
        return {}
    # One link for each token and each source of its turn.
    lengths, widths = np.array([(len(said), len(some)) for said, some in turns]).T
    fan = np.repeat(widths, lengths)
    token = np.repeat(np.arange(len(tokens)), fan)
    slot = np.arange(len(token)) + np.repeat(np.repeat(widths.cumsum() - widths, lengths) - fan.cumsum() + fan, fan)
    pairs, pair, meetings = np.unique(meant[slot] * len(units) + tokens[token], False, True, True)
    source, unit = np.divmod(pairs, len(units))

    background = _BACKGROUND * np.bincount(tokens)[tokens] / len(tokens)
    expected = meetings.astype(float)
    for _ in range(_ROUNDS):
        drawn = (expected / np.bincount(source, expected)[source])[pair]
        expected = np.bincount(pair, drawn / (background + np.bincount(token, drawn, len(tokens)))[token])

    shares = expected / meetings
    kept = shares >= _FAINT
    source_names, unit_names = list(sources), list(units)
    rows = zip(source[kept].tolist(), unit[kept].tolist(), shares[kept].tolist(), strict=True)
    return {(source_names[row], unit_names[column]): share for row, column, share in rows}
