import itertools
import math
import random
from collections import Counter
from functools import cache

import pytest
from frames.building import drawn, pizzeria, spelled, turn
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

import entendre
from entendre import formats, limits
from entendre.domain import Corpus, Domain
from entendre.errors import EntendreError
from entendre.formats.markup import parse_markup
from entendre.frames.annotation import with_trees
from entendre.frames.composers import NETWORKS, project_corpus, train_composer
from entendre.frames.decoding import Beam
from entendre.frames.graph import shape
from entendre.frames.projection import project
from entendre.frames.stretches import cut
from entendre.frames.variables import interleave, learn_variables
from entendre.hotel import domain_path
from entendre.records import Element, Frame, Result, Segment, walk
from entendre.validation import to_record

LINES = {
    "go": [
        "drive to [[Lyon](city)](to>@place)",
        "drive from [[Nice](city)](from>@place) to [[Paris](city)](to>@place)",
        "leave from [[Lyon](city)](from>@place) [now](time)",
        "drive to [the [station](kind) in [Nice](city)](to>@place) [today](time)",
        "drive [home](to>@home)",
    ],
    "weather": [
        "rain in [[Paris](city)](at>@place) [today](time)",
        "rain [now](time)",
        "sun at [the [beach](kind)](at>@place)",
    ],
}
RECORDS = with_trees([parse_markup(line, intent=intent) for intent, lines in LINES.items() for line in lines], Domain())
networks = pytest.mark.parametrize("name", NETWORKS)


def reading(record, **fields):
    return Result(text=record.text, segments=record.segments, **fields)


def kneser_ney(events, size):
    """P(child | parents), dropping parents from the left, straight from Chen & Goodman's definition."""
    orders = [Counter(events)]
    while events and len(next(iter(orders[0]))) > 1:
        orders.insert(0, Counter((child, *rest) for child, _, *rest in orders[0]))

    def discounts(counts):
        n = Counter(counts.values())
        if not all(n[k] for k in (1, 2, 3, 4)):
            return [0.5, 1, 1.5]
        found = [k - (k + 1) * n[1] / (n[1] + 2 * n[2]) * n[k + 1] / n[k] for k in (1, 2, 3)]
        return found if min(found) > 0 else [0.5, 1, 1.5]

    @cache
    def probability(child, *parents):
        result = 1 / size
        for kept, counts in enumerate(orders):
            seen = {key[0]: count for key, count in counts.items() if key[1:] == parents[len(parents) - kept :]}
            if seen:
                taken = {key: discounts(counts)[min(count, 3) - 1] for key, count in seen.items()}
                left = seen.get(child, 0) - taken.get(child, 0)
                result = (left + sum(taken.values()) * result) / sum(seen.values())
        return result

    return probability


def events(stretches, hidden, order):
    """The arguments of each factor of section 4.2; `order` lists the hidden parents of concepts and words."""
    found = {"first": [], "second": [], "concept": [], "word": []}
    before, last_concept, last_word = ("<s>", "<s>"), "<s>", "<s>"
    for stretch, values in zip(stretches, hidden, strict=True):
        concept = stretch.segment and stretch.segment.attribute
        parents = [values[column] for column in order]
        found["first"].append((values[0], before[0]))
        if len(order) == 2:
            found["second"].append((values[1], before[1], values[0]))
        found["concept"].append((concept, last_concept, *parents))
        for word in stretch.words:
            found["word"].append((word.folded, last_word, concept, *parents))
            last_word = word.folded
        before, last_concept = values, concept
    found["first"].append(("</s>", before[0]))
    return found


def joint(values_of, order):
    """The joint probability of a turn and its classes, estimated on RECORDS."""
    training = {"first": [], "second": [], "concept": [], "word": []}
    for stretches, classes, _ in project_corpus(RECORDS, Domain())[0]:
        for factor, rows in events(stretches, map(values_of, classes), order).items():
            training[factor] += rows
    spare = {"first": 1, "second": 2, "concept": 1, "word": 1}  # values that no example has
    tables = {
        factor: kneser_ney(rows, len({row[0] for row in rows}) + spare[factor]) for factor, rows in training.items()
    }
    return lambda stretches, classes: math.prod(
        tables[factor](*row)
        for factor, rows in events(stretches, map(values_of, classes), order).items()
        for row in rows
    )


def whole(branches):
    return branches, None


def halves(branches):
    return tuple(each[::2] for each in branches), tuple(each[1::2] for each in branches)


JOINTS = {"compact": (whole, [0]), "factored": (halves, [1, 0]), "two-level": (halves, [0, 1])}


@networks
@pytest.mark.parametrize("seed", range(3))
def test_n_best_and_probabilities_agree_with_enumeration(name, seed):
    chance = random.Random(seed)
    words = ["drive", "to", "from", "rain", "in", "home", "unheard"]
    record = turn(" ".join(chance.sample(words, 2)), ("Lyon", "city"), *chance.choice([["to"], [("now", "time")]]))
    network = train_composer(name, RECORDS, Domain())
    variables, [stretches] = network.variables, cut([record])
    observed = variables.observe([stretches])
    seen = set(map(tuple, variables.with_concept.tolist()))
    allowed = [
        [pair for pair, second in enumerate(variables.pairs[:, 1].tolist()) if (concept, second) in seen]
        for concept in observed.concepts[:, 0].tolist()
    ]

    probability = joint(*JOINTS[name])
    weights = {}
    for pairs in itertools.product(*allowed):
        classes = [variables.branches(pair) for pair in pairs]
        if len({branches[0][0] for branches in classes}) == 1:  # one root
            weights[pairs] = probability(stretches, classes)
    expected = {pairs: weight / sum(weights.values()) for pairs, weight in weights.items()}
    if name == "two-level":
        first_level = joint(halves, [0])
        frames = {pairs: tuple(halves(variables.branches(pair))[0] for pair in pairs) for pairs in weights}
        outer = {frames[pairs]: first_level(stretches, [variables.branches(at) for at in pairs]) for pairs in weights}
        for pairs, weight in weights.items():
            inner = weight / sum(weights[other] for other in weights if frames[other] == frames[pairs])
            expected[pairs] = inner * outer[frames[pairs]] / sum(outer.values())

    found = network.decode(observed, None, 7, 0.0, Beam(math.inf, 1 << 30, 1 << 30))
    assert [share for share, _ in found] == pytest.approx(
        [*sorted(expected.values())[::-1], *[0] * 7][: len(found)], rel=1e-3, abs=1e-9
    )
    assert len(found) >= min(len(expected), 7)
    for share, pairs in found:
        assert share == pytest.approx(expected.get(tuple(pairs), 0), rel=1e-3, abs=1e-9)


@networks
def test_a_trees_score_is_the_product_of_the_papers_factors(name):
    network, probability = train_composer(name, RECORDS, Domain()), joint(*JOINTS[name])
    for record, stretches in zip(RECORDS, cut(RECORDS), strict=True):
        expected = math.log(probability(stretches, project(record.frames, stretches)))
        assert network.log_probability(record, record.frames) == pytest.approx(expected, abs=1e-3)


@networks
def test_training_trees_come_back_first_among_distinct_scored_trees(name):
    network = train_composer(name, RECORDS * 3, Domain())
    composed = network.compose([[reading(record)] for record in RECORDS], 4)
    assert max(map(len, composed)) > 1
    for record, found in zip(RECORDS, composed, strict=True):
        shares = [share for share, _ in found]
        assert shape(found[0][1]) == shape(record.frames)
        assert len({shape(frames) for _, frames in found}) == len(found)
        assert shares == sorted(shares, reverse=True) and sum(shares) <= 1.001


@networks
def test_another_systems_trees_are_ranked(name):
    network = train_composer(name, RECORDS, Domain())
    right, wrong, strange = (
        parse_markup(f"drive to [[Nice](city)]({role})", intent="go")
        for role in ("to>@place", "from>@place", "by>@sea")
    )
    ranked = network.rank(right, [strange.frames, wrong.frames, right.frames])
    assert [frames for _, frames in ranked] == [right.frames, wrong.frames, strange.frames]
    assert sum(share for share, _ in ranked) == pytest.approx(1)


def test_only_the_factored_variables_recombine_an_unseen_pair():
    lines = [
        "to [[Lyon](city)](to>@place)",
        "from [[the bar](kind)](from>@place)",
        "from [[Nice](city)](from>@area)",
    ]
    records = [parse_markup(line, intent="go") for line in lines]
    unseen = ((".go", ".from", ".place", "!city"),)
    for name in ("factored", "compact"):
        variables = train_composer(name, records, Domain()).variables
        assert (unseen in map(variables.branches, range(len(variables.pairs)))) == (name == "factored")


def test_every_pair_whose_steps_were_seen_recombines():
    def steps(branches):
        return {(at % 2, *step) for branch in branches for at, step in enumerate(itertools.pairwise((*branch, "")))}

    corpus = formats.read([domain_path("en")])
    turns, _ = project_corpus(corpus.records[::3], corpus.domain)
    seen = steps(branch for _, classes, _ in turns for branches in classes for branch in branches)
    variables = learn_variables(turns, split=True)
    assert variables.pairs.tolist() == [
        [first, second]
        for (first, frames), (second, elements) in itertools.product(
            *map(enumerate, (variables.first, variables.second))
        )
        if (branches := interleave(frames, elements)) is not None and steps(branches) <= seen
    ]


@networks
def test_the_best_tree_does_not_depend_on_how_many_are_asked_for(name):
    network = train_composer(name, RECORDS, Domain())
    given = [reading(record, confidence=0.5**at) for at, record in enumerate(RECORDS)]
    assert [found[:1] for found in network.compose([given], 5)] == network.compose([given], 1)


def test_null_stretches_carry_frames_without_elements():
    record = RECORDS[4]
    [[branch]] = project(record.frames, cut([record])[0])
    assert spelled(branch) == "home-to-go"


def test_frames_repeated_side_by_side_survive_the_round_trip():
    record = parse_markup("via [[Lyon](city)](via>@place) and [[Nice](city)](via>@place)", intent="go")
    record.frames[0].start, record.frames[0].end = 0, len(record.text)
    turns, recomposer = project_corpus([record], Domain())
    assert drawn(recomposer.recompose(turns)[0]) == "go(via:place(city=0), via:place(city=1))"


def test_a_frame_whose_elements_are_apart_survives_the_round_trip():
    place = Frame("place", [Element("kind", 0), Element("city", 2)])
    frames = [Frame("go", [Element("to", frame=place), Element("time", 1)])]
    record = turn(("bar", "kind"), ("now", "time"), "in", ("Nice", "city"), frames=frames)
    turns, recomposer = project_corpus([record], Domain())
    assert recomposer.recompose(turns) == [frames]


@networks
def test_the_readings_intent_is_kept(name):
    network = train_composer(name, RECORDS, Domain())
    given = [reading(RECORDS[0], intent=intent) for intent in ("weather", "unheard", None)]
    weather, unheard, nothing = (found[0][1] for found in network.compose([given], 1))
    assert (drawn(weather), unheard[0].name, nothing) == ("weather(at:place(city=0))", "unheard", [])


@networks
def test_flat_examples_are_annotated_by_the_domain_first(name):
    records = [turn(("two", "count"), "with", ("ham", "topping"), intent="order")]
    longer = turn(("one", "count"), ("egg", "topping"), ("two", "count"), ("ham", "topping"))
    [[(_, frames)]] = train_composer(name, records, pizzeria()).compose([[reading(longer)]], 1)
    assert drawn(frames) == "order(item:pizza(count=0, topping=1), item:pizza(count=2, topping=3))"


def test_a_network_needs_something_to_learn_from():
    with pytest.raises(EntendreError, match="no example has frames or an intent"):
        train_composer("compact", [turn(("two", "count"))], Domain())


def test_a_turn_too_long_for_its_network_is_refused(monkeypatch):
    network = train_composer("compact", RECORDS, Domain())
    monkeypatch.setattr(limits, "BRANCH_CELLS", 3 * len(network.variables.pairs))
    with pytest.raises(EntendreError, match="4 stretches, and this network takes 3"):
        network.compose([[reading(RECORDS[1])]], 1)


def test_stored_classes_outside_their_tables_are_refused():
    variables = train_composer("factored", RECORDS, Domain()).variables
    with pytest.raises(EntendreError, match="inconsistent"):
        type(variables)(
            *[getattr(variables, name) for name in variables.__struct_fields__[:-1]],
            variables.with_intent + 99,
        )


@pytest.mark.parametrize(("name", "engine"), [("compact", "default"), *((name, "2+1") for name in NETWORKS)])
def test_each_network_follows_either_engine_and_is_saved(name, engine):
    model = entendre.train(Corpus(records=RECORDS * 2), engine=engine, composer=name, vectors="none")
    loaded = type(model).from_bytes(model.to_bytes())
    assert drawn(loaded.parse("drive from Nice to Paris").frames) == "go(from:place(city=0), to:place(city=1))"


@pytest.mark.parametrize("name", ["learned", "compact"])
def test_no_composer_gives_an_intent_to_a_turn_out_of_scope(name):
    records = [*RECORDS, turn("sing me a song", intent=None)] * 2
    model = entendre.train(Corpus(records=records), engine="2+1", composer=name, vectors="none")
    result = model.parse("sing me a song", nbest=3)
    assert (result.intent, result.frames) == (None, [])
    assert all(other.frames[0].name == other.intent for other in result.alternatives)


_PIECES = st.one_of(
    st.sampled_from(["drive to", "rain", "home", "?", "zzz"]),
    st.tuples(st.sampled_from(["Lyon", "now", "!"]), st.sampled_from(["city", "time", "kind", "unheard"])),
)


@networks
def test_any_reading_gives_well_formed_trees_that_hold_every_segment(name):
    network = train_composer(name, RECORDS, Domain())

    @settings(derandomize=True, deadline=None, max_examples=60)
    @given(st.lists(_PIECES, max_size=6), st.booleans())
    def check(pieces, unsaid):
        record = turn(*pieces)
        record.segments += [Segment(attribute="time", value="now")] * unsaid
        for _, frames in network.compose([[reading(record, intent="go")]], 3)[0]:
            trees = list(walk(to_record(replace(record, frames=frames)).frames))
            held = {node.segment for frame in trees for node in (frame, *frame.elements)}
            assert held - {None} == set(range(len(record.segments)))

    check()
