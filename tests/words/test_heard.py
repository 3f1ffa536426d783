"""Hearing, against the enumeration of every path."""

import math
import random
from collections import Counter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from entendre import limits
from entendre.errors import EntendreError
from entendre.words.heard import hear
from entendre.words.tokeniser import split, tokenise

VOCABULARY = ["", "", "a", "A", "b", "a b", "l'a", "?"]


def pair_key(first, second):
    mixed = (first + second + 1) * 0x9E3779B97F4A7C15 % 2**64
    return mixed ^ (mixed >> 29)


def spelled(text):
    return tuple(word.folded for word in split(text))


def every_path(arcs, node):
    leaving = [arc for arc in arcs if arc[0] == node]
    if not leaving:
        yield "", 1.0
    for _, target, word, p in leaving:
        for rest, weight in every_path(arcs, target):
            yield f"{word} {rest}", p * weight


def assert_sums_paths(asr, paths, scale):
    total = sum(weight**scale for _, weight in paths)
    strings, counts = Counter(), Counter()
    for text, weight in paths:
        keys = tokenise([text]).table["key"].tolist()
        strings[spelled(text)] += weight**scale / total
        for key in keys + list(map(pair_key, [0, *keys], [*keys, 0])):
            counts[key] += weight**scale / total

    heard = hear(asr, scale=scale, paths=len(paths))
    assert len(heard.paths) == len(strings)
    assert {spelled(text): p for text, p in heard.paths} == pytest.approx(dict(strings), abs=1e-5)
    assert [p for _, p in heard.paths] == sorted((p for _, p in heard.paths), reverse=True)
    found = dict(zip(heard.keys.tolist(), heard.counts.tolist(), strict=True))
    assert len(found) == len(heard.keys)
    assert set(found) <= set(counts)
    assert {key: found.get(key, 0.0) for key in counts} == pytest.approx(dict(counts), abs=1e-4)
    assert spelled(hear(asr, scale=scale, paths=1).paths[0][0]) == strings.most_common(1)[0][0]


@pytest.mark.parametrize("seed", range(40))
def test_a_network_agrees_with_enumeration(seed):
    draw = random.Random(seed)
    bins = [
        [[draw.choice(VOCABULARY), draw.uniform(0.05, 2)] for _ in range(draw.randint(1, 3))]
        for _ in range(draw.randint(1, 5))
    ]
    arcs = [(node, node + 1, word, p) for node, row in enumerate(bins) for word, p in row]
    assert_sums_paths({"network": bins}, list(every_path(arcs, 0)), draw.choice([1, 0.6]))


@pytest.mark.parametrize("seed", range(40))
def test_a_lattice_in_any_order_agrees_with_enumeration(seed):
    draw = random.Random(seed)
    names = draw.sample(range(100), 6)
    pairs = [(node, node + 1) for node in range(5)] + [sorted(draw.sample(range(6), 2)) for _ in range(6)]
    arcs = [[names[a], names[b], draw.choice(VOCABULARY), draw.uniform(0.05, 1)] for a, b in pairs]
    draw.shuffle(arcs)
    assert_sums_paths({"lattice": arcs}, list(every_path(arcs, names[0])), draw.choice([1, 0.6]))


@pytest.mark.parametrize("seed", range(10))
def test_an_nbest_list_agrees_with_enumeration(seed):
    draw = random.Random(seed)
    paths = [(" ".join(draw.choices(VOCABULARY, k=3)), draw.uniform(0.01, 5)) for _ in range(8)]
    assert_sums_paths({"nbest": [{"text": text, "p": p} for text, p in paths]}, paths, 0.6)
    assert_sums_paths({"nbest": [{"text": text, "logp": math.log(p) - 9e4} for text, p in paths]}, paths, 1)


def best(asr, source=None):
    return [(text, round(p, 3)) for text, p in hear(asr, source, paths=4).paths]


def test_equal_spellings_outweigh_the_best_path_and_keep_the_likelier_form():
    listed = [{"text": "no", "p": 0.4}, {"text": "lyon", "p": 0.25}, {"text": "Lyon.", "p": 0.35}]
    assert best({"nbest": listed}) == [("Lyon.", 0.6), ("no", 0.4)]


def test_arc_posteriors_count_a_doubt_once():
    arcs = [[0, 1, "new", 0.6], [1, 2, "york", 0.6], [0, 2, "newark", 0.4]]
    assert best({"lattice": arcs}) == [("new york", 0.6), ("newark", 0.4)]


def test_zero_and_missing_probabilities_fall_back_on_rank():
    by_rank = [("a", 0.667), ("b", 0.333)]
    assert best({"nbest": [{"text": "a"}, {"text": "b"}]}) == by_rank
    assert best({"nbest": [{"text": "a", "p": 0}, {"text": "b", "p": 0}]}) == by_rank
    assert best({"network": [[["a", 0], ["b", 0]]]}) == best({"network": [[["a"], ["b", None]]]}) == by_rank
    assert best({"nbest": [{"text": "a", "p": 0}, {"text": "b", "p": 1e-9}]}) == [("b", 1.0)]
    assert best({"lattice": [[0, 1, "a", 0], [1, 2, "b", 0.3], [1, 2, "c", 0.1]]}) == [
        ("a b", 0.75),
        ("a c", 0.25),
    ]


@pytest.mark.parametrize("source", [None, "1best", "nbest", "network"])
@pytest.mark.parametrize(
    "asr",
    [{}, {"nbest": []}, {"network": [[], []]}, {"lattice": []}, {"network": [[["", 1]]]}, {"nbest": None}],
)
def test_nothing_heard_is_silence(asr, source):
    assert best(asr, source) == [("", 1.0)]


def test_the_richest_evidence_is_used_unless_another_is_asked_for():
    asr = {"nbest": [{"text": "a", "p": 0.3}, {"text": "b", "p": 0.1}], "network": [[["c", 1]]]}
    assert best(asr) == best(asr, "network") == [("c", 1.0)]
    assert best(asr, "nbest") == [("a", 0.75), ("b", 0.25)]
    assert best(asr, "1best") == [("a", 1.0)]
    assert best(asr | {"network": []}) == best(asr, "nbest")


def test_a_poorer_source_is_derived_and_a_richer_one_refused():
    asr = {"network": [[["a", 0.2], ["b", 0.8]], [["c", 1]]]}
    assert best(asr, "1best") == [("b c", 1.0)]
    assert len(hear(asr, "1best").keys) == 5
    assert best(asr, "nbest") == [("b c", 0.8), ("a c", 0.2)]
    with pytest.raises(EntendreError, match='holds only "nbest"'):
        hear({"nbest": [{"text": "a"}]}, "network")


def test_more_paths_than_atoms_cost_no_more_than_their_arcs():
    heard = hear({"network": [[["a", 0.4], ["b", 0.35], ["", 0.25]]] * 3000}, paths=4)
    assert len({text for text, p in heard.paths if p > 0}) == 4
    (key,) = tokenise(["a"]).table["key"]
    assert heard.counts[heard.keys == key] == pytest.approx([1200], rel=1e-3)


@pytest.mark.parametrize(
    ("asr", "message"),
    [
        ({"lattice": [[0, 1, "a", 1], [1, 2, "b", 1], [2, 1, "c", 1]]}, r"cycle \(1 -> 2 -> 1\)"),
        ({"lattice": [[0, 0, "a", 1]]}, "cycle"),
        ({"network": [[["a", 1], ["b", -0.1]]]}, r"asr.network.*\[0\]\[1\]\[1\].* negative"),
        ({"nbest": [{"text": "a", "p": math.nan}]}, "not finite"),
        ({"nbest": [{"text": "a", "logp": math.inf}]}, "not finite"),
        ({"lattice": [[0, 1, "a", math.inf]]}, "not finite"),
        ({"lattice": [[0, 1, "a", 10**400]]}, "not finite"),
        ({"network": [["a", 1]]}, "wrong shape"),
        ({"nbest": "a"}, "wrong shape"),
        ({"kaldi": []}, "'kaldi'.*give one of lattice"),
        ({"nbest": ["a"] * (limits.HYPOTHESES + 1)}, "1,001 hypotheses"),
        ({"network": [[["a", 1]] * (limits.ARCS + 1)]}, "200,001 arcs"),
        ({"lattice": [[0, 1, "a"]] * (limits.ARCS + 1)}, "200,001 arcs"),
        ({"network": [[["a", 1]]] * (limits.WORDS + 1)}, "5,001 words"),
        ({"nbest": [{"text": "a " * (limits.WORDS + 1)}]}, "5,001 words"),
        ({"nbest": [{"text": "a" * (limits.CHARACTERS + 1)}]}, "50,001 characters"),
        ({"nbest": [{"text": "a" * limits.CHARACTERS}] * 41}, "2,050,000 characters"),
    ],
)
def test_bad_input_is_named(asr, message):
    with pytest.raises(EntendreError, match=message):
        hear(asr)


words = st.sampled_from([*VOCABULARY, "\ud800", "é\u0301"])
weights = st.one_of(st.none(), st.floats(), st.floats(0, 1), st.sampled_from([0, 1e308, 5e-324]))
nodes = st.integers(0, 4)
shapes = {
    "nbest": st.lists(st.fixed_dictionaries({"text": words}, optional={"p": weights, "logp": weights})),
    "network": st.lists(st.lists(st.tuples(words, weights), max_size=3), max_size=4),
    "lattice": st.lists(st.tuples(nodes, nodes, words, weights), max_size=6),
}


@settings(derandomize=True, deadline=None)
@given(st.fixed_dictionaries({}, optional=shapes), st.sampled_from([None, "1best", "nbest", "network"]))
def test_any_alternatives_give_probabilities_or_an_error(asr, source):
    try:
        heard = hear(asr, source, scale=0.7, paths=3)
    except EntendreError:
        return
    assert 0 < sum(p for _, p in heard.paths) <= 1.001
    assert (heard.counts > 0).all()
    assert (heard.counts < 100).all()
