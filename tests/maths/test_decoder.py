"""The decoder against enumeration of every path of tiny random graphs."""

import math

import numpy as np
import pytest

from entendre.maths.decoder import best_paths, moves_from, posteriors, search


def random_problem(seed):
    rng = np.random.default_rng(seed)
    last, labels = rng.integers(1, 6), rng.integers(1, 5)
    arcs = [(rng.integers(0, node), node) for node in rng.integers(1, last + 1, 4)]
    arcs += [(node, node + 1) for node in range(last) if node == last - 1 or rng.random() < 0.9]
    arcs.sort(key=lambda arc: arc[1])

    def scores(*shape):
        return np.where(rng.random(shape) < 0.2, -np.inf, rng.normal(0, 2, shape)).astype(np.float32)

    return arcs, scores(len(arcs), labels), scores(labels, labels), scores(labels), scores(labels)


def enumerate_paths(arcs, emit, between, opening, final):
    def extend(node, path, score):
        if node == arcs[-1][1]:
            yield score + float(final[path[-1][1]]), path
        for arc, (source, target) in enumerate(arcs):
            for label in range(len(final)) if source == node else ():
                move = between[path[-1][1], label] if path else opening[label]
                yield from extend(target, (*path, (arc, label)), score + float(move + emit[arc, label]))

    return sorted((found for found in extend(0, (), 0.0) if found[0] > -math.inf), reverse=True)


def trellis(arcs, emit, between, opening, final, beam=np.inf, width=1 << 30):
    source, target = (np.array(column, np.int32) for column in zip(*arcs, strict=True))
    return search(source, target, emit, moves_from(between, opening, final), beam, width)


def decoded(edges, n):
    scores, offsets, steps = best_paths(edges, n)
    paths = [edges[steps[offsets[rank] : offsets[rank + 1]]] for rank in range(len(scores))]
    return list(scores), [tuple(path[["arc", "label"]].tolist()) for path in paths]


@pytest.mark.parametrize("seed", range(60))
def test_n_best_and_posteriors_equal_enumeration(seed):
    problem = random_problem(seed)
    expected = enumerate_paths(*problem)
    edges = trellis(*problem)
    for n in (1, 7):
        scores, paths = decoded(edges, n)
        assert scores == pytest.approx([score for score, _ in expected[:n]], abs=1e-5)
        assert paths == [path for _, path in expected[:n]]

    total = sum(math.exp(score) for score, _ in expected)
    log_total, probability, _ = posteriors(edges)
    assert math.exp(log_total) == pytest.approx(total, rel=1e-5)
    for arc, label in np.ndindex(problem[1].shape) if expected else ():
        through = sum(math.exp(score) for score, path in expected if (arc, label) in path) / total
        found = probability[(edges["arc"] == arc) & (edges["label"] == label)].sum()
        assert found == pytest.approx(through, abs=1e-5)


@pytest.mark.parametrize("seed", range(30))
def test_a_beam_gives_real_paths_with_their_true_scores(seed):
    problem = random_problem(seed)
    true_scores = {path: score for score, path in enumerate_paths(*problem)}
    scores, paths = decoded(trellis(*problem, beam=3.0, width=2), 5)
    assert scores == pytest.approx([true_scores[path] for path in paths], abs=1e-5)


def test_width_keeps_the_best_labels():
    emit = np.array([[1, 5, 2, 4, 3]], np.float32)
    edges = trellis([(0, 1)], emit, np.zeros((5, 5)), np.zeros(5), np.zeros(5), width=3)
    assert decoded(edges, 5)[0] == [5, 4, 3]


def test_a_long_ambiguous_chain_does_not_overflow():
    arcs = [(node, node + 1) for node in range(3000)]
    edges = trellis(arcs, np.zeros((3000, 4), np.float32), np.zeros((4, 4)), np.zeros(4), np.zeros(4))
    assert posteriors(edges)[0] == pytest.approx(3000 * math.log(4))
