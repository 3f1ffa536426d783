"""What a recogniser heard, as the engines take it: a few likely strings, and counts over all of them."""

from struct import pack
from typing import Any, Literal, TypeAlias

import numpy as np
from msgspec import Struct

from entendre import limits
from entendre.errors import EntendreError
from entendre.maths.arrays import Floats, Keys
from entendre.validation import check_length
from entendre.words.alternatives import weigh
from entendre.words.characters import CHARACTERS, code_points
from entendre.words.graphs import SILENCE, Graph, Hypothesis, check_size, ranked
from entendre.words.recognisers import LISTS, NETWORKS, READERS, named

Source: TypeAlias = Literal["1best", "nbest", "network"]

_DERIVED_HYPOTHESES = 10  # in an n-best list that is drawn from a network
# A prefix outside the best few may yet gather weight from other paths, the more so in a dense lattice.
_FEWEST_SPARE, _MOST_SPARE, _ARCS_A_SPARE, _MOST_WORK = 8, 64, 16, 2_000_000
_PREFERENCE = {None: NETWORKS + LISTS, "network": NETWORKS, "nbest": LISTS + NETWORKS}
_PREFERENCE["1best"] = _PREFERENCE["nbest"]


class Heard(Struct, gc=False):
    """A turn's alternatives.

    `paths` are (text, probability), distinct in words, best first. Their probabilities are shares of all
    the alternatives, so they may add up to less than 1. `keys` and `counts` are the expected counts of words
    and of pairs, `extend_key(first, second)`, where key 0 stands before the first word and after the last.
    """

    paths: list[tuple[str, float]]
    keys: Keys
    counts: Floats


def hear(asr: dict[str, Any], source: Source | None = None, *, scale: float = 1.0, paths: int = 1) -> Heard:
    """Read a record's `asr`, by default its richest evidence, with log-probabilities times `scale`."""
    name, graph = _choose(asr, source)
    try:
        if source == "1best" or (source == "nbest" and name in NETWORKS):
            best = _weigh(graph, 1.0, 1 if source == "1best" else max(paths, _DERIVED_HYPOTHESES)).paths
            graph = ranked([[Hypothesis(text, p) for text, p in best]])
        return _weigh(graph, scale, paths)
    except EntendreError as error:
        raise _within(name, error) from None


def _choose(asr: dict[str, Any], source: Source | None) -> tuple[str, Graph]:
    asr = named(asr)
    empty = ""
    for name in _PREFERENCE[source]:
        if name in asr and asr[name] is not None:
            try:
                graph = READERS[name](asr[name])
            except EntendreError as error:
                raise _within(name, error) from None
            if graph is not SILENCE:
                return name, graph
            empty = name
    held = [name for name in LISTS if asr.get(name)]
    if held and not empty and _choose(asr, None)[1] is not SILENCE:
        raise EntendreError(
            f'a network was asked for, and "asr" holds only "{held[0]}"; ask for nbest or 1best, '
            "or add a network or a lattice"
        )
    return empty, SILENCE


def _within(name: str, error: EntendreError) -> EntendreError:
    return EntendreError(f"in asr.{name}: {error}")


def _weigh(graph: Graph, scale: float, paths: int) -> Heard:
    words, source, target, score = graph
    size, spelled = len(words), "".join(words)
    check_size(len(spelled), limits.HEARD_CHARACTERS, "characters")
    spare = min(size // _ARCS_A_SPARE, _MOST_SPARE, _MOST_WORK // size)
    arcs = np.frombuffer(pack(f"{4 * size}d", *map(len, words), *source, *target, *score))
    longest, shares, offsets, steps, keys, counts = weigh(
        code_points(spelled), CHARACTERS, arcs, float(scale), paths, paths + max(spare, _FEWEST_SPARE), limits.WORDS
    )
    check_size(longest, limits.WORDS, "words in a row")
    said, bounds = [words[arc] for arc in steps.tolist()], offsets.tolist()
    best = [(" ".join(said[bounds[rank] : bounds[rank + 1]]), p) for rank, p in enumerate(shares.tolist()) if p]
    if len(spelled) + size > limits.CHARACTERS:
        for text, _ in best:
            check_length(text)
    return Heard(best, keys, counts)
