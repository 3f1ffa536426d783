"""The 2+1 engine as a user meets it. All examples here are synthetic."""

import itertools
import math
from functools import cache

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

import entendre
from entendre.dictionary.dictionary import learn_dictionary
from entendre.domain import Attribute, Corpus, Domain, Entry, SpecifierRule
from entendre.engines.stochastic import TABLE_2, Options, options_from, train_stochastic
from entendre.engines.stochastic.trees import rebuild
from entendre.engines.turn import Turn
from entendre.errors import EntendreError
from entendre.formats.markup import parse_markup
from entendre.records import Context, Segment
from entendre.words.heard import hear

TOWNS = ["Lyon", "Nantes", "Paris", "Lille", "Le Havre", "Brest"]
HOTEL = Domain(
    attributes={
        "city": Attribute(values=[Entry(name) for name in [*TOWNS, "Aix en Provence", "Orange"]], open=True),
        "hotel": Attribute(values=[Entry(name) for name in ["Ibis", "Bellevue", "Ritz", "Orange"]]),
        "rooms": Attribute(type="number"),
        "code": Attribute(patterns=[r"[A-Z]{2}\d{3}"]),
    }
)
LINES = [
    *(f"je voudrais [{n}](rooms) chambres à [{town}](city)" for n in ("deux", "3") for town in TOWNS),
    *(f"je vais à [{town}](city) demain" for town in [*TOWNS, "Vesoul", "Gap"]),
    *(f"réservez l'hôtel [{name}](hotel) merci" for name in ("Ibis", "Bellevue", "Ritz") * 2),
    *(f"entre [{a}](city) [{b}](city)" for a, b in itertools.pairwise(TOWNS)),
    *(f"mon dossier est le [{code}](code)" for code in ("AB123", "XY900")),
]
PRICES = [
    *["un hôtel [pas cher](price=low)", "un hôtel [bon marché](price=low)"] * 3,
    *["un hôtel [très cher](price=high)", "un hôtel [de grand luxe](price=high)"] * 3,
    "un hôtel [de prix correct](price=moyen)",
]
ROLES = [
    f"[{verb}](task={task}) s'il vous plaît pour la ville de [{town}](city/{task})"
    for verb, task in (("réserver", "booking"), ("annuler", "cancelling"))
    for town in TOWNS * 2
]


def trained(lines, domain=None, **options):
    records = [parse_markup(line) if isinstance(line, str) else line for line in lines]
    domain = domain or Domain()
    dictionary = learn_dictionary(domain, records, "fr")
    engine = train_stochastic(records, dictionary, domain, Options(**options))

    def read(text, n=1, **context):
        call = dictionary.open_call(Context(**context) if context else None)
        readings = engine.read([Turn(text, call)], dictionary, n)[0].in_scope
        return readings if n > 1 else readings[0]

    read.engine = engine
    return read


@cache
def hotel(**options):
    return trained(LINES, HOTEL, **options)


def values(result):
    return [(segment.attribute, segment.value) for segment in result.segments]


def labelled(line, intent, *unsaid, **fields):
    record = parse_markup(line)
    extra = [Segment(attribute="act", value=value) for value in unsaid]
    return replace(record, intent=intent, segments=record.segments + extra, **fields)


@pytest.mark.parametrize("options", [{}, {"null": "single"}, {"smoothing": "witten-bell"}])
def test_numbers_and_names_never_seen_get_their_value(options):
    result = hotel(**options)("je voudrais vingt-sept chambres à Quimper")
    assert values(result) == [("rooms", 27), ("city", "Quimper")]


def test_a_name_is_a_town_or_a_hotel_by_its_concept():
    assert values(hotel()("je vais à Orange demain")) == [("city", "Orange")]
    assert values(hotel()("réservez l'hôtel Orange merci")) == [("hotel", "Orange")]


def test_a_listed_value_of_several_words_needs_no_example():
    assert values(hotel()("aix-en-provence")) == [("city", "Aix en Provence")]
    assert hotel()("aix-en-provence").confidence > 2 * hotel(classes=False)("aix-en-provence").confidence


def test_patterns_and_the_lists_of_a_call_are_classes_too():
    assert values(hotel()("QZ417")) == [("code", "QZ417")]
    assert values(hotel()("le grand cerf", lists={"hotel": ["Le Grand Cerf"]})) == [("hotel", "Le Grand Cerf")]


def test_adjacent_segments_of_one_concept_stay_two():
    assert values(hotel()("entre Brest Le Havre")) == [("city", "Brest"), ("city", "Le Havre")]


def test_fillers_are_dropped_and_offsets_kept():
    text = "euh je voudrais euh deux chambres à euh Lyon euh"
    result = hotel()(text)
    assert [text[segment.start : segment.end] for segment in result.segments] == ["deux", "Lyon"]
    assert result.confidence == pytest.approx(hotel()("je voudrais deux chambres à Lyon").confidence)
    assert hotel(drop_fillers=False)(text).confidence != pytest.approx(result.confidence)


def test_a_filler_that_the_examples_label_is_kept():
    assert values(trained(["[hum](answer=doubt)", "[oui](answer=yes)"] * 3)("hum")) == [("answer", "doubt")]


def test_readings_differ_and_the_best_does_not_depend_on_their_number():
    readings = hotel()("Orange", 5)
    assert readings[0] == hotel()("Orange")
    assert all([(name, "Orange")] in map(values, readings) for name in ("city", "hotel"))
    assert len({repr(values(reading)) for reading in readings}) == len(readings)
    confidences = [reading.confidence for reading in readings]
    assert confidences == sorted(confidences, reverse=True)
    assert sum(confidences) <= 1 + 1e-6


def test_a_shortlist_finds_the_right_concept_among_hundreds():
    names = ["".join(letters) for letters in itertools.product("bdfgklm", "aeiou", "prstvz", "ai")][:400]
    read = trained(
        [f"voici [{name}x](c{name}) et [{other}x](c{other})" for name, other in itertools.pairwise(names)] * 2
    )
    asked = names[7::57]
    result = read("voici " + " et ".join(f"{name}x" for name in asked))
    assert [segment.attribute for segment in result.segments] == [f"c{name}" for name in asked]


@pytest.mark.parametrize("method", ["rules", "stochastic", "penalties"])
def test_every_normalisation_reads_the_phrases_of_its_examples(method):
    read = trained(PRICES, values=method)
    assert values(read("un hôtel bon marché")) == [("price", "low")]
    assert values(read("un hôtel très cher")) == [("price", "high")]


def test_value_scores_are_equation_two():
    normaliser = trained(["[oui](a=yes)"] * 3 + ["[non](a=no)"], values="stochastic").engine.normaliser
    scores, _ = normaliser.scores("+a/", ("oui",))

    def backed_off(count, total, followers, lower):
        return (count + followers * lower) / (total + followers)

    # Tokens: oui 3, non 1, the end 4; of 4 ids. Backoff: previous word, value, concept.
    word = backed_off(3, 3, 1, backed_off(3, 6, 2, backed_off(3, 8, 3, backed_off(3, 8, 3, 1 / 4))))
    end = backed_off(3, 3, 1, backed_off(3, 6, 2, backed_off(4, 8, 3, backed_off(4, 8, 3, 1 / 4))))
    assert scores[0] == pytest.approx(math.log(3 / 4 * word * end), abs=1e-5)


def test_the_bonus_finds_a_value_that_is_said_as_it_is_written():
    assert values(trained(PRICES, values="penalties")("un hôtel très moyen")) == [("price", "moyen")]
    assert values(trained(PRICES, values="stochastic")("un hôtel très moyen")) == [("price", "high")]


def test_values_are_shared_across_specifiers_only_on_request():
    lines = ["[beaucoup](n/a=many)", "[peu](n/b=few)"]
    assert len(trained(lines, specifiers="joint").engine.normaliser.concepts) == 2
    assert len(trained(lines, specifiers="joint", share_values=True).engine.normaliser.concepts) == 1


def test_a_miss_in_a_closed_list_stays_unresolved():
    [segment] = hotel()("réservez l'hôtel Zanzibar merci").segments
    assert (segment.attribute, segment.value, segment.unresolved) == ("hotel", None, True)


def test_a_labelled_value_that_its_list_lacks_is_learned():
    domain = Domain(attributes={"price": Attribute(values=[Entry("low"), Entry("high")], open=True)})
    assert values(trained(PRICES, domain)("un hôtel de prix correct")) == [("price", "moyen")]


def test_a_mode_crosses_null_only_with_propagation():
    lines = ["[sans wifi](-f) et [piscine](-f)"] * 4 + ["[avec wifi](f) et [piscine](f)"] * 6
    plain, propagated = (trained(lines, null="single", propagate_modes=flag) for flag in (False, True))
    assert [segment.mode for segment in plain("sans wifi et piscine").segments] == ["-", "+"]
    assert [segment.mode for segment in propagated("sans wifi et piscine").segments] == ["-", "-"]
    assert propagated.engine.concept_count == plain.engine.concept_count + 1


@pytest.mark.parametrize("method", ["rules", "classifier"])
def test_two_steps_find_a_specifier_that_a_distant_concept_decides(method):
    read = trained(ROLES, specifiers=method)
    assert read.engine.concept_count == trained(ROLES, specifiers="joint").engine.concept_count - 1
    for verb, task in (("réserver", "booking"), ("annuler", "cancelling")):
        assert read(f"{verb} s'il vous plaît pour la ville de Nantes").segments[1].specifier == task


@pytest.mark.parametrize("method", ["joint", "rules", "classifier"])
def test_written_rules_give_specifiers_that_no_example_has(method):
    domain = Domain(specifier_rules=[SpecifierRule(specifier="stay", attributes=["city"], when=["rooms=2"])])
    read = trained(LINES, replace(domain, attributes=HOTEL.attributes), specifiers=method)
    assert read("je voudrais deux chambres à Lyon").segments[1].specifier == "stay"
    assert read("je voudrais 3 chambres à Lyon").segments[1].specifier is None


def outline(frame):
    return frame.name, [outline(one.frame) if one.frame else one.segment for one in frame.elements]


def test_specifiers_and_order_give_the_tree():
    labels = [
        ("n", "room"),
        ("type", "room"),
        ("city", None),
        ("n", "room"),
        ("type", "room"),
        ("n", "bed-room"),
    ]
    segments = [Segment(attribute=attribute, specifier=specifier) for attribute, specifier in labels]
    expected = ("book", [("room", [0, 1]), 2, ("room", [3, 4, ("bed", [5])])])
    assert outline(rebuild("book", segments, {"room", "bed"})) == expected
    assert outline(rebuild("book", [Segment(attribute="d", specifier="check-in")], {"d"}))[1] == [("check-in", [0])]
    [tree] = trained(ROLES)("annuler s'il vous plaît pour la ville de Lyon").frames
    assert outline(tree) == ("turn", [0, ("cancelling", [1])])


def test_intents_and_segments_without_words_come_from_the_whole_turn():
    read = trained(
        [labelled("merci au revoir", "close", "thanks", "bye"), labelled("quelle heure est-il", None)] * 2
        + [labelled(f"oui je vais à [{town}](city)", "go", "yes") for town in TOWNS]
    )
    result = read("oui je vais à Lyon")
    assert (result.intent, values(result)) == ("go", [("city", "Lyon"), ("act", "yes")])
    assert result.segments[1].start is None
    assert values(read("au revoir merci")) == [("act", "bye"), ("act", "thanks")]
    assert (read("quelle heure").intent, read("quelle heure").frames) == (None, [])
    assert read("oui je vais à Lyon", intents=["close"]).intent != "go"


def test_a_recognisers_paths_are_shifted_towards_what_the_domain_says():
    records = [labelled("bonjour à vous", "greet"), labelled("au revoir", "leave")] * 3
    dictionary = learn_dictionary(Domain(), records, "fr")
    heard = hear({"nbest": [{"text": "eau revoir", "p": 0.55}, {"text": "au revoir", "p": 0.45}]}, scale=1.0, paths=2)
    engine = train_stochastic(records, dictionary, Domain(), Options())
    [readings] = engine.read([Turn("eau revoir", dictionary.open_call(None), heard)], dictionary, 1)
    weights = {reading.text: reading.confidence for reading in readings.in_scope}
    assert weights["au revoir"] > weights["eau revoir"]
    assert 0.9 < sum(weights.values()) <= 1


def test_an_out_of_scope_turn_has_one_best_reading_however_many_are_asked_for():
    lines = [labelled("il pleut ici", None), labelled("il part ici", "go"), labelled("il reste ici", "stay")]
    model = entendre.train(Corpus(records=[*lines * 3, lines[0]]), language="fr", engine="2+1")
    alone, among = model.parse("il ici"), model.parse("il ici", nbest=3)
    assert (alone.intent, alone.confidence) == (None, pytest.approx(among.confidence))
    assert {among.intent, *(other.intent for other in among.alternatives)} == {None, "go", "stay"}


def test_given_segments_are_not_doubted_for_how_the_engine_would_cut_the_words():
    engine, text = hotel().engine, "Orange"
    dictionary = learn_dictionary(HOTEL, list(map(parse_markup, LINES)), "fr")
    turn = Turn(text, dictionary.open_call(None), segments=[Segment(attribute="city", value=text, start=0, end=6)])
    assert hotel()(text).confidence < 0.99
    assert [reading.confidence for reading in engine.read([turn], dictionary, 3)[0].in_scope] == [1.0]


def test_the_question_asked_decides_a_bare_answer():
    records = [
        replace(parse_markup(f"[{n}]({name}={n})"), context=Context(expects=[name]))
        for name in ("nights", "guests")
        for n in (1, 2, 3, 4)
    ]
    for name in ("nights", "guests"):
        assert trained(records)("2", expects=[name]).segments[0].attribute == name


@pytest.mark.parametrize("options", TABLE_2.values())
def test_one_example_is_enough_to_train(options):
    record = parse_markup("à [Lyon](city/to)")
    dictionary = learn_dictionary(Domain(), [record], "fr")
    engine = train_stochastic([record], dictionary, Domain(), options)
    [result] = engine.read([Turn("à Lyon", dictionary.open_call(None))], dictionary, 1)[0].in_scope
    assert [(segment.value, segment.specifier) for segment in result.segments] == [("Lyon", "to")]


def test_intents_alone_train():
    read = trained([labelled("bonjour à vous", "greet"), labelled("au revoir", "leave")])
    assert [read(text).intent for text in ("bonjour", "revoir")] == ["greet", "leave"]


def test_a_name_with_a_lone_surrogate_is_read_as_it_stands():
    assert values(hotel()("je vais à Qui\ud800mper demain", 3)[0]) == [("city", "Qui\ud800mper")]


def test_the_longest_turn_is_read_to_its_end():
    assert len(hotel()("je vais à Lyon demain " * 1000).segments) == 1000


@pytest.mark.parametrize("words", [400, 5000])
def test_lists_that_match_a_turn_in_too_many_ways_are_refused(words):
    phrases = [" ".join(["la"] * length) for length in range(1, 17)]
    with pytest.raises(EntendreError, match="more than 200,000 ways"):
        hotel()("la " * words, lists=dict.fromkeys(HOTEL.attributes, phrases))


@settings(derandomize=True, max_examples=150, deadline=None)
@given(st.lists(st.sampled_from([*TOWNS, "euh", "deux", "à", "AB123", "12", "-"]) | st.text(max_size=4)))
def test_any_text_gives_ordered_segments_with_probabilities(pieces):
    text = " ".join(pieces)
    for reading in hotel()(text, 3):
        assert 0 <= reading.confidence <= 1
        assert all(0 <= one.confidence <= 1 and one.text == text[one.start : one.end] for one in reading.segments)
        assert all(one.end <= other.start for one, other in itertools.pairwise(reading.segments))


def test_a_model_is_the_same_twice_and_after_loading():
    corpus = Corpus(records=list(map(parse_markup, LINES + PRICES + ROLES)), domain=HOTEL)
    first, second = (entendre.train(corpus, language="fr", engine="2+1") for _ in range(2))
    assert first.to_bytes() == second.to_bytes()
    loaded = type(first).from_bytes(first.to_bytes())
    for text in ("un hôtel pas cher", "annuler pour la ville de Gap", ""):
        assert loaded.parse(text, nbest=3) == first.parse(text, nbest=3)


def test_a_model_that_points_outside_its_concepts_is_refused():
    engine = hotel().engine
    fields = {name: getattr(engine, name) for name in engine.__struct_fields__}
    with pytest.raises(EntendreError, match="inconsistent"):
        type(engine)(**fields | {"model": engine.model._replace(leads=np.array([-1, 99], np.int32))})


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"values": "guess"}, "values is 'guess'; choose rules or stochastic or penalties"),
        ({"colour": 1}, "no option 'colour'; choose smoothing, null"),
        ({"shortlist": 0}, "choose 1 to 1,000"),
        ({"classes": "maybe"}, "choose true or false"),
    ],
)
def test_faulty_options_are_refused(given, message):
    with pytest.raises(EntendreError, match=message):
        options_from(given)
