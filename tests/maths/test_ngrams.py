import itertools
from collections import Counter

import numpy as np
import pytest

from entendre.errors import EntendreError
from entendre.maths.backoff import log_probabilities, probabilities
from entendre.maths.ngrams import check_ngrams, estimate

SMOOTHINGS = ["witten-bell", "kneser-ney"]
GRAPHS = [[(0, 1, 2)], [(2, 0, 1)], [(0, 1, 2), (1, 0, 2)], list(itertools.permutations(range(3)))]


def observations(count, seed=0, size=12):
    random = np.random.default_rng(seed)
    return np.minimum(random.geometric(0.3, count), size - 1) - 1, random.geometric(0.45, (count, 3)) - 2


def probability(model, child, *parents):
    return float(np.exp(log_probabilities(model, [child], [parents]))[0])


def by_definition(children, parents, size, paths, smoothing):
    """The same distribution, written from the formulas with counters."""
    edges = {(frozenset(path[at:]), frozenset(path[at + 1 :])) for path in paths for at in range(len(path))}

    def grams(node):
        rows = zip(children.tolist(), parents.tolist(), strict=True)
        return Counter((child, frozenset((at, row[at]) for at in node)) for child, row in rows)

    def score(node, child, row):
        lowers = [score(lower, child, row) for upper, lower in edges if upper == node] or [1 / size]
        counts = grams(node)
        uppers = [upper for upper, lower in edges if lower == node]
        if smoothing == "kneser-ney" and uppers:
            above = grams(max(uppers, key=lambda upper: sum(1 << at for at in upper)))
            counts = Counter((w, frozenset(item for item in h if item[0] in node)) for w, h in above)
        here = {w: count for (w, h), count in counts.items() if h == {(at, row[at]) for at in node}}
        total = sum(here.values())
        if not here:
            return np.mean(lowers)
        if smoothing == "witten-bell":
            return (here.get(child, 0) + len(here) * np.mean(lowers)) / (total + len(here))
        n = Counter(counts.values())
        discount = [0, 0.5, 1, 1.5]
        if all(n[k] for k in (1, 2, 3, 4)):
            found = [k - (k + 1) * n[1] / (n[1] + 2 * n[2]) * n[k + 1] / n[k] for k in (1, 2, 3)]
            discount = [0, *found] if min(found) > 0 else discount
        left = sum(discount[min(count, 3)] for count in here.values())
        return (here.get(child, 0) - discount[min(here.get(child, 0), 3)] + left * np.mean(lowers)) / total

    return lambda child, row: score(frozenset(paths[0]), child, row)


@pytest.mark.parametrize("smoothing", SMOOTHINGS)
@pytest.mark.parametrize("paths", GRAPHS)
@pytest.mark.parametrize("count", [0, 1, 2, 7, 600])
def test_every_distribution_sums_to_one_and_leaves_no_child_out(count, paths, smoothing):
    model = estimate(*observations(count), size=12, backoff=paths, smoothing=smoothing)
    check_ngrams(model, 3)
    rows = np.array(list(itertools.product([-1, 0, 1, 99], [-1, 0, 2, 99], [-1, 0, 1, 99], range(12))))
    found = np.exp(log_probabilities(model, rows[:, 3], rows[:, :3])).reshape(-1, 12)
    assert found.min() > 0
    assert found.sum(axis=1) == pytest.approx(1, abs=1e-5)


@pytest.mark.parametrize("smoothing", SMOOTHINGS)
@pytest.mark.parametrize("paths", GRAPHS)
def test_scores_follow_the_definition(paths, smoothing):
    children, parents = observations(250)
    model = estimate(children, parents, size=12, backoff=paths, smoothing=smoothing)
    expected = by_definition(children, parents, 12, paths, smoothing)
    for child, row in zip(*observations(12, seed=1), strict=True):
        assert probability(model, child, *row) == pytest.approx(expected(child, row), rel=1e-4)


def test_witten_bell_matches_counts_worked_out_here():
    model = estimate(np.array([0, 0, 1, 2]), np.array([[7], [7], [7], [8]]), size=4)
    unigram = (2 + 3 / 4) / (4 + 3)
    assert probability(model, 0, 7) == pytest.approx((2 + 2 * unigram) / (3 + 2), rel=1e-5)
    assert probability(model, 0, 8) == pytest.approx(unigram / 2, rel=1e-5)
    assert probability(model, 0, 9) == pytest.approx(unigram, rel=1e-5)


def test_kneser_ney_on_a_tiny_corpus_counts_contexts_and_uses_fixed_discounts():
    model = estimate(np.array([0, 0, 0, 1, 1]), np.array([[7], [7], [7], [7], [8]]), size=4, smoothing="kneser-ney")
    unigram = (1 - 0.5 + (0.5 + 1) / 4) / 3  # Child 0 follows one context, and child 1 two.
    assert probability(model, 0, 7) == pytest.approx((3 - 1.5 + (1.5 + 0.5) * unigram) / 4, rel=1e-5)


def test_a_model_without_parents_is_a_unigram():
    model = estimate(np.array([0, 0, 1]), np.empty((3, 0), int), size=3)
    check_ngrams(model, 0)
    assert probability(model, 0) == pytest.approx((2 + 2 / 3) / 5, rel=1e-5)


@pytest.mark.parametrize("label", [0, 1, 2])
def test_all_labels_at_once_score_as_each_alone(label):
    model = estimate(*observations(400), size=12, backoff=GRAPHS[3], label=label)
    children, parents = observations(30, seed=2)
    alone = [log_probabilities(model, children, parents + np.eye(3, dtype=int)[label] * j) for j in range(6)]
    assert log_probabilities(model, children, parents, 6) == pytest.approx(np.column_stack(alone), rel=1e-5)


@pytest.mark.parametrize("smoothing", SMOOTHINGS)
def test_trigrams_agree_with_nltk_above_the_unigram(smoothing):
    from nltk import lm

    words = np.random.default_rng(3).integers(0, 9, 60).tolist()
    rows = np.column_stack([words[:-2], words[1:-1], words[2:]])
    if smoothing == "kneser-ney":
        # NLTK has one discount, which is ours when every trigram and continuation is seen once.
        rows = rows[np.unique(rows[:, 1:], axis=0, return_index=True)[1]]
    model = estimate(rows[:, 2], rows[:, :2], size=9, smoothing=smoothing)
    other = lm.WittenBellInterpolated(3) if smoothing == "witten-bell" else lm.KneserNeyInterpolated(3, 0.5)
    grams = [tuple(map(str, row[cut:])) for row in rows.tolist() for cut in range(3)]
    other.fit([grams], map(str, range(9)))
    # NLTK leaves its unigram unsmoothed.
    other.estimator.unigram_score = lambda word: probability(model, int(word), -1, -1)
    for first, second, child in itertools.product(range(9), repeat=3):
        expected = other.score(str(child), (str(first), str(second)))
        assert probability(model, child, first, second) == pytest.approx(expected, rel=1e-4)


@pytest.mark.parametrize("paths", [[(0, 1)], [(0, 1), (1, 0)]])
def test_chosen_labels_of_like_rows_score_as_each_does_alone(paths):
    random = np.random.default_rng(4)
    model = estimate(random.integers(0, 5, 300), random.integers(0, [3, 60], (300, 2)), size=5, backoff=paths)
    for share in (0, 0.05, 0.3, 1):
        queries = random.integers(0, [2, 2, 2], (20, 3)).astype(np.int32)
        chosen = np.flatnonzero(random.random(70) < share).astype(np.int32)
        alone = [[probability(model, child, one, label + j) for j in chosen] for child, one, label in queries]
        assert probabilities(model, queries, chosen) == pytest.approx(np.array(alone), rel=1e-5)


def test_a_parent_that_no_path_names_is_ignored():
    children, parents = observations(100)
    model = estimate(children, parents, size=12, backoff=[(0, 2)], smoothing="kneser-ney")
    without = estimate(children, parents[:, ::2], size=12, smoothing="kneser-ney")
    expected = log_probabilities(without, children, parents[:, ::2])
    assert log_probabilities(model, children, parents) == pytest.approx(expected)


def test_a_path_that_forgets_a_parent_is_refused():
    with pytest.raises(ValueError, match="drops each"):
        estimate(*observations(5), size=12, backoff=[(0, 1, 2), (0, 1)])


@pytest.mark.parametrize("field", ["nodes", "mixture", "buckets", "keys", "first", "labels", "weights"])
def test_a_truncated_model_is_refused(field):
    model = estimate(*observations(50), size=12)
    with pytest.raises(EntendreError):
        check_ngrams(model._replace(**{field: getattr(model, field)[:-1]}), 3)
