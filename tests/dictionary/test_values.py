"""From a segment's words to its value. The data is synthetic."""

import random
import time
from datetime import datetime

import msgspec
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec import UNSET
from rapidfuzz.distance import OSA

from entendre import limits
from entendre.dictionary.dictionary import learn_dictionary
from entendre.dictionary.phrases import key_of, keys_of, phrasebook
from entendre.dictionary.tidy import tidy
from entendre.domain import Attribute, Domain, Entry
from entendre.errors import EntendreError
from entendre.formats.markup import parse_markup
from entendre.records import Context, Segment

NOW = "2027-03-10T09:00:00"
UNRESOLVED = object()


def learned(*lines, language="en", now=NOW, **attributes):
    records = [msgspec.structs.replace(parse_markup(line), context=Context(now=now)) for line in lines]
    return learn_dictionary(Domain(attributes=attributes), tidy(records)[0], language)


def listing(*values, **keys):
    return Attribute(values=[Entry(*v) if isinstance(v, tuple) else Entry(v) for v in values], **keys)


def normalised(dictionary, text, attribute="x", mode="+", **context):
    segment = Segment(mode=mode, attribute=attribute, text=text, confidence=1.0)
    dictionary.normalise(segment, dictionary.open_call(Context(**{"now": NOW, **context})))
    return segment


def value(*arguments, **keys):
    segment = normalised(*arguments, **keys)
    assert not segment.unresolved or segment.value is None
    return UNRESOLVED if segment.unresolved else segment.value


def test_a_value_comes_back_as_listed():
    cities = learned(language="fr", x=listing("Lyon", ("Saint-Étienne", ["Sainté"]), "Le Mans", "L'Haÿ-les-Roses"))
    assert value(cities, "LYON") == value(cities, "à Lyon") == value(cities, "pas à Lyon svp") == "Lyon"
    assert value(cities, "sainte") == value(cities, "Saint-E\u0301tienne") == "Saint-Étienne"
    assert value(cities, "vers le mans") == "Le Mans"
    assert value(cities, "l’hay les roses") == "L'Haÿ-les-Roses"
    assert value(cities, "Brest") is value(cities, "") is value(cities, "?") is UNRESOLVED


def test_a_synonym_belongs_to_one_attribute():
    dictionary = learned(month=listing(("April", ["APR"])), rate=listing(("annual rate", ["apr"])))
    assert value(dictionary, "apr", "month") == "April"
    assert value(dictionary, "APR", "rate") == "annual rate"


def test_values_that_differ_only_in_spelling_stay_apart():
    dictionary = learned(x=listing("Cote", "Côte", "US", "us"))
    assert [value(dictionary, text) for text in ("cote", "côte", "US", "us")] == ["Cote", "Côte", "US", "us"]


def test_a_name_that_holds_a_listed_one_is_another_name():
    assert value(learned(x=listing("York")), "New York") is UNRESOLVED
    assert value(learned("[New York](x)", x=listing("York", open=True)), "New York") == "New York"


def test_an_open_attribute_loses_the_lead_ins_that_examples_show():
    cities = learned("[à Lyon](x)", "[la Rochelle](x)", language="fr", x=listing("Lyon", open=True))
    assert value(cities, "à Brest") == "Brest"
    assert value(cities, "à La Ciotat") == "La Ciotat"
    assert value(learned("[in Paris](x=Paris)"), "in O'Fallon, Illinois") == "O'Fallon, Illinois"


def test_an_attribute_whose_values_are_its_words_is_plain():
    dictionary = learned("[the Who](x)", "[Blur](x=Blur)", '[42](code="42")', "[NYC](city=New York)", "[Rome](city)")
    assert dictionary.plain == {"x", "code"}
    assert [value(dictionary, text, "city") for text in ("nyc", "new york", "Oslo")] == [
        "New York",
        "New York",
        "Oslo",
    ]


@pytest.mark.parametrize(
    ("language", "listed", "heard"),
    [
        ("fr", "Montpellier", "mont pellier"),
        ("fr", "Saint-Étienne", "saint etienne"),
        ("fr", "Saint-Étienne", "sainte étienne"),
        ("fr", "Bordeaux", "bordo"),
        ("fr", "Lyon", "à lion"),
        ("fr", "Philippe", "filip"),
        ("en", "John Smith", "jon smyth"),
        ("en", "Catherine", "kathryn"),
        ("en", "Stephen", "steven"),
        ("en", "Coldplay", "cold play"),
        ("de", "Düsseldorf", "duseldorf"),
    ],
)
def test_a_recognisers_spelling_reaches_the_value_with_lower_confidence(language, listed, heard):
    dictionary = learned(language=language, x=listing(listed, "Paris", "Mary Jones"))
    segment = normalised(dictionary, heard)
    assert segment.value == listed
    assert 0.5 < segment.confidence < normalised(dictionary, listed.lower()).confidence == 1


@pytest.mark.parametrize("heard", ["Tom", "Mark", "Austria", "room 102", "Bob Smith", "John", "Martine Blanc"])
def test_an_unrelated_name_does_not(heard):
    names = listing("Tim", "Mary", "Australia", "room 101", "John Smith", "Martina Blanc", "Martino Blanc")
    assert value(learned(x=names), heard) is UNRESOLVED


def test_blocking_misses_no_name_that_a_full_scan_finds_at_one_edit():
    rng = random.Random(0)
    names = sorted({"".join(rng.choice("bdlmrt") + rng.choice("aio") for _ in range(4)) for _ in range(700)})
    book = phrasebook(names, names, "xx")
    assert book.sounds
    for name in rng.sample(names, 100):
        at = rng.randrange(len(name))
        heard = name[:at] + rng.choice(["u" if at % 2 else "", "u" + name[at], ""]) + name[at + 1 :]
        if any(map(str.__eq__, heard, heard[1:])):
            continue  # a doubled letter sounds single, which would be a second edit
        near = [other for other in names if OSA.distance(heard, other) <= 1]
        found = book.near(heard, "xx", strict=False)
        if near == [name]:
            assert found and found[0] == name
        else:
            assert not found or found[0] in near


def test_a_sound_is_only_taken_for_one_of_its_kind():
    dictionary = learned(x=listing("Mason", "bathroom", "Martin", "Steven"))
    assert value(dictionary, "jason") is value(dictionary, "ballroom") is value(dictionary, "marvin") is UNRESOLVED
    assert [value(dictionary, text) for text in ("stefan", "bathrom", "matrin")] == ["Steven", "bathroom", "Martin"]


def test_a_calls_own_phrases_are_found_in_a_text():
    dictionary = learned(x=listing("Lyon"))
    call = dictionary.open_call(Context(lists={"x": ["Zoë", "Mary Jane", "Jane", "", "?"]}))
    assert dictionary.list_matches("😀 zoe, mary-jane", call) == [("x", 2, 5), ("x", 7, 16), ("x", 12, 16)]


def test_a_pattern_gives_the_matched_text_and_cuts_no_word():
    dictionary = learned(x=Attribute(patterns=[r"[A-Z]{2}\d{4}"]))
    assert value(dictionary, "number ab1234") == "ab1234"
    assert value(dictionary, "AB12345") is value(dictionary, "\ud800") is UNRESOLVED
    assert dictionary.pattern_matches("😀 é AB1234, XAB1234") == [("x", 4, 10)]


def test_a_pattern_cannot_hang():
    dictionary = learned(x=Attribute(patterns=["(a+)+b", "a*c|a"]))
    assert dictionary.pattern_matches("a" * limits.CHARACTERS) == []


def test_a_faulty_pattern_is_refused_in_training():
    with pytest.raises(EntendreError, match=r"\(\?=a\).*'x'.*RE2"):
        learned(x=Attribute(patterns=["(?=a)"]))


def test_a_type_is_inferred_from_most_of_the_labels():
    guests = learned("[two](x=2)", "[3 people](x=3)", "[five](x=5)", "[me and my wife](x=2)", "[any](x=dontcare)")
    assert guests.attributes["x"].type == "number"
    assert [value(guests, text) for text in ("for nine", "Me and my wife", "any")] == [9, 2, "dontcare"]
    assert value(guests, "many people") is UNRESOLVED


def test_numbers_labelled_as_strings_come_back_as_strings_unless_the_type_is_declared():
    lines = ('[two](x="2")', '[3](x="3")', '[just me](x="1")')
    assert [value(learned(*lines), text) for text in ("nine", "just me")] == ["9", "1"]
    assert [value(learned(*lines, x=Attribute(type="number")), text) for text in ("nine", "just me")] == [
        9,
        1,
    ]


def test_examples_show_that_dates_look_back():
    assert value(learned("[March 3](x=2027-03-03)", "[Monday](x=2027-03-08)"), "May 1") == "2026-05-01"
    assert value(learned("[March 3](x=2028-03-03)", "[Monday](x=2027-03-15)"), "May 1") == "2027-05-01"


@pytest.mark.parametrize("now", [NOW, None])
def test_a_labelled_date_is_not_remembered(now):
    dates = learned("[tomorrow](x=2027-03-11)", "[May 2](x=2027-05-02)", "[my birthday](x=2027-04-01)", now=now)
    assert value(dates, "tomorrow", now="2030-01-01") == "2030-01-02"
    assert value(dates, "my birthday") is value(dates, "31 February") is UNRESOLVED


def test_paraphrases_are_learned_and_strangers_are_not_guessed():
    lines = (
        "[peu importe](x=dontcare)",
        "[ça m'est égal](x=dontcare)",
        "[pas trop cher](x=bas)",
        "[luxe](x=haut)",
    )
    prices = learned(*lines, language="fr", x=listing("bas", "haut"))
    assert value(prices, "peu m'importe") == value(prices, "cela m'est égal") == "dontcare"
    assert value(prices, "trop cher") is value(prices, "un peu bruyant") is value(prices, "vert") is UNRESOLVED


def test_a_question_may_have_no_value():
    prices = learned("[how much](?x=null)", "[the price](?x=null)", x=Attribute(type="money"))
    assert value(prices, "the cost of one night", mode="?") is None
    assert value(prices, "80 euros", mode="?") == {"amount": 80, "currency": "EUR"}


def test_a_calls_lists_count_for_that_call_only():
    dictionary = learned(x=listing("Anna"))
    assert value(dictionary, "zoe", lists={"x": ["Zoë"]}) == "Zoë"
    assert value(dictionary, "to mum", lists={"x": {"Zoë": ["Mum"]}}) == "Zoë"
    assert value(dictionary, "anna", lists={"x": [7, {"Zoë": ["Mum"]}]}) == "Anna"
    assert value(dictionary, "zoe") is UNRESOLVED


def test_changing_a_result_leaves_the_model_alone():
    dictionary = learned(x=listing(({"ids": [1]}, ["home"])))
    value(dictionary, "home")["ids"].append(2)
    assert value(dictionary, "home") == {"ids": [1]}


def test_today_is_the_callers():
    dates = learned(x=Attribute(type="date"))
    assert value(dates, "tomorrow", now="2027-03-10T23:30:00Z", timezone="Asia/Tokyo") == "2027-03-12"
    assert value(dates, "tomorrow", now="2027-03-10T23:30:00", timezone="Asia/Tokyo") == "2027-03-11"


def test_the_clock_is_echoed_only_if_a_value_depended_on_it():
    dates = learned(x=Attribute(type="date"))
    call = dates.open_call(None)
    dates.normalise(Segment(attribute="x", text="3 May 2030"), call)
    assert call.echo() is UNSET
    dates.normalise(Segment(attribute="x", text="tomorrow"), call)
    assert datetime.fromisoformat(call.echo().now).timestamp() == pytest.approx(time.time(), abs=600)
    assert dates.open_call(Context(expects=["x"], lists={"x": ["a"]})).echo() == Context(expects=["x"])


@pytest.mark.parametrize(
    ("context", "named"),
    [
        ({"timezone": "Mars/Olympus"}, "Mars/Olympus"),
        ({"timezone": "../zone"}, "../zone"),
        ({"timezone": "Europe"}, "Europe"),
        ({"now": "yesterday"}, "yesterday"),
        ({"now": "9999-12-31T23:00Z", "timezone": "Asia/Tokyo"}, "9999"),
        ({"expects": ["nihgts"]}, "nihgts.*nights"),
        ({"expects": ["nights/first"]}, "nights/first"),
        ({"lists": {"town": ["Lyon"]}}, "town"),
        ({"lists": {"nights": [["a"]]}}, "nights"),
        ({"lists": {"nights": ["a"] * (limits.CALL_PHRASES + 1)}}, "limit"),
    ],
)
def test_a_faulty_context_is_refused_by_name(context, named):
    with pytest.raises(EntendreError, match=named):
        learned("[two](nights)").open_call(Context(**context))


def test_what_training_contexts_expect_is_known():
    record = msgspec.structs.replace(parse_markup("yes"), context=Context(expects=["consent/terms"]))
    dictionary = learn_dictionary(Domain(), [record], "en")
    assert dictionary.open_call(Context(expects=["consent", "consent/terms"])).context


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.lists(st.text(max_size=12) | st.text("aB 1.-", max_size=8), max_size=4))
def test_keys_are_the_same_one_by_one_and_together(texts):
    assert keys_of(texts) == [key_of(text) for text in texts]


JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.text(max_size=6),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.text(max_size=3), inner, max_size=2),
    max_leaves=4,
)
CONTEXTS = st.builds(
    Context,
    now=st.none() | st.text(max_size=8) | st.datetimes().map(datetime.isoformat),
    timezone=st.sampled_from([None, None, "Pacific/Apia", "", "\0"]),
    lists=st.none() | st.dictionaries(st.sampled_from("xdp"), st.lists(JSON, max_size=3), max_size=1),
)


@pytest.fixture(scope="module")
def varied():
    attributes = {
        "x": listing("Lyon", open=True),
        "d": Attribute(type="date"),
        "p": Attribute(patterns=[r"\d*"]),
    }
    return learned("[in Lyon](x)", "[any day at all](d=dontcare)", **attributes)


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.sampled_from("xdp"), st.text(max_size=20) | st.sampled_from(["tomorrow", "in", "in in"]), CONTEXTS)
def test_any_words_in_any_context_give_a_value_or_a_refusal(varied, attribute, text, context):
    segment = Segment(attribute=attribute, text=text)
    try:
        call = varied.open_call(context)
    except EntendreError:
        return
    varied.normalise(segment, call)
    assert segment.value is not UNSET
