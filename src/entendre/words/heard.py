"""What a recogniser heard, as the engines take it: a few likely strings, and counts over all of them."""

from struct import pack
from typing import Any, Literal, TypeAlias

from msgspec import Struct

from entendre import limits
from entendre.errors import EntendreError
from entendre.maths.arrays import Floats, Keys
from entendre.validation import check_length
from entendre.words.alternatives import weigh
from entendre.words.characters import CHARACTERS, code_bytes
from entendre.words.graphs import SILENCE, Graph, Hypothesis, chain, check_size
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
    asr = named(asr)
    try:
        for name in _PREFERENCE[source]:
            if name in asr and asr[name] is not None and (graph := READERS[name](asr[name])) is not SILENCE:
                if source == "1best" or (source == "nbest" and name in NETWORKS):
                    best = _weigh(graph, 1.0, 1 if source == "1best" else max(paths, _DERIVED_HYPOTHESES)).paths
                    graph = chain([[Hypothesis(text, p) for text, p in best]])
                return _weigh(graph, scale, paths)
    except EntendreError as error:
        raise EntendreError(f"in asr.{name}: {error}") from None
    if source == "network" and all(asr.get(name) is None for name in NETWORKS) and hear(asr).paths != [("", 1.0)]:
        raise EntendreError(
            f'a network was asked for, and "asr" holds only "{next(filter(asr.get, LISTS))}"; ask for nbest or 1best, '
            "or add a network or a lattice"
        )
    return _weigh(SILENCE, scale, paths)


def _weigh(graph: Graph, scale: float, paths: int) -> Heard:
    words, sources = graph.words, graph.sources
    size, spelled = len(words), "".join(words)
    is_long = len(spelled) + size > limits.WORDS  # A shorter turn is near no limit.
    if is_long:
        check_size(len(spelled), limits.HEARD_CHARACTERS, "characters")
    spare = _FEWEST_SPARE
    if size > _FEWEST_SPARE * _ARCS_A_SPARE:
        spare = max(spare, min(size // _ARCS_A_SPARE, _MOST_SPARE, _MOST_WORK // size))
    numbers = [*map(len, words), *graph.weights, graph.logarithmic, not sources, *sources, *graph.entering]
    packed = pack(f"{len(numbers)}d", *numbers)
    longest, strings, arcs, keys, counts = weigh(
        code_bytes(spelled), CHARACTERS, packed, size, float(scale), paths, paths + spare
    )
    said = [words[arc] for arc in arcs]
    best = [(" ".join(said[low:high]), p) for p, low, high in strings if p]
    if is_long:
        check_size(longest, limits.WORDS, "words in a row")
        for text, _ in best:
            check_length(text)
    return Heard(best, keys, counts)
