"""The rules alone. Markup stands for what an engine found, right or wrong. The data is synthetic."""

from functools import cache

import msgspec
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from entendre.dialogue import learn_dialogue
from entendre.dictionary.dictionary import learn_dictionary
from entendre.dictionary.tidy import tidy
from entendre.domain import Attribute, Domain, Entry
from entendre.formats.markup import parse_markup
from entendre.records import Context, Element, Frame, Result, Segment, flat_frame

EXAMPLES = {
    "en": (
        "from [Paris](city/from) to [Lyon](city/to)",
        "[two](nights) nights for [three](guests) people",
        "at [7 pm](time) on [Monday](date/arrival)",
        "my name is [Anna Smith](name)",
        "play [No Doubt](artist)",
        "cancel the booking",
    ),
    "fr": ("[deux nuits](nights) à [Lyon](city/to) pour [trois personnes](guests)", "[lundi](date/arrival)"),
}


def listing(*values, **keys):
    return Attribute(values=[Entry(value) for value in values], **keys)


ATTRIBUTES = {
    "city": listing("Paris", "Lyon", "Nice", open=True),
    "topping": listing("ham", "olives", "cheese", "jambon"),
    "room": listing("kitchen", "garage", "cuisine"),
    "facility": listing("parking", "piscine", "smoking", "fumeur", "no pets"),
    "size": listing("large", modes=["+"]),
    "nights": Attribute(type="number"),
    "guests": Attribute(type="number"),
    "date": Attribute(type="date", specifiers=["arrival", "departure"]),
    "time": Attribute(type="time"),
    "price": Attribute(type="money"),
    "wait": Attribute(type="duration"),
}
EVERYWHERE = {kind: Attribute(type=kind, everywhere=True) for kind in ("number", "money", "date")}
EVERYWHERE["email"] = Attribute(patterns=[r"\S+@\S+"], everywhere=True)


@cache
def trained(language="en", extra=(), everywhere=False):
    records, _ = tidy([parse_markup(line) for line in (*EXAMPLES[language], *extra)])
    dictionary = learn_dictionary(Domain(attributes=EVERYWHERE if everywhere else ATTRIBUTES), records, language)
    return dictionary, learn_dialogue(dictionary, records)


def applied(line, model=None, frames=None, **context):
    dictionary, dialogue = model or trained()
    (record,), _ = tidy([parse_markup(line)])
    call = dictionary.open_call(msgspec.convert({"now": "2027-03-01T09:00", **context}, Context))
    for segment in record.segments:
        segment.confidence = 1.0
        if segment.start is not None:
            dictionary.normalise(segment, call)
    frames = frames or [flat_frame("book", record.segments)]
    result = Result(text=record.text, intent="book", segments=record.segments, frames=frames)
    dialogue.apply(result, call, dictionary)
    return result


def meaning(line, model=None, **context):
    result = applied(line, model, **context)
    assert result.frames == [flat_frame("book", result.segments)]
    return " ".join(
        f"{s.mode.strip('+')}{s.attribute}{'/' + s.specifier if s.specifier else ''}={s.value}" for s in result.segments
    )


def modes(line, model=None):
    return "".join(segment.mode for segment in applied(line, model).segments)


ENGLISH_SCOPES = [
    ("not [Paris](city)", "-"),
    ("not [Monday](date), [Tuesday](date)", "-+"),
    ("[Tuesday](date), not [Monday](date)", "+-"),
    ("not [Monday](date) but [Tuesday](date)", "-+"),
    ("not [Monday](date) or [Tuesday](date), [Friday](date)", "--+"),
    ("[Tuesday](date) instead of [Monday](date)", "+-"),
    ("[Monday](date) doesn’t work, [Tuesday](date) then", "-+"),
    ("everything except the [kitchen](room)", "-"),
    ("all the lights but the [kitchen](room) and the [garage](room)", "--"),
    ("any day but [Monday](date)", "-"),
    ("any day but in [Paris](city)", "+"),
    ("no [ham](topping) or [olives](topping)", "--"),
    ("no [ham](topping), [cheese](topping) or [olives](topping)", "---"),
    ("neither [ham](topping) nor [olives](topping)", "--"),
    ("[cheese](topping), no [ham](topping)", "+-"),
    ("no [ham](topping) and extra [cheese](topping)", "-+"),
    ("without [ham](topping) and with [olives](topping)", "-+"),
    ("without [parking](facility) in [Paris](city)", "-+"),
    ("[no parking](facility)", "-"),
    ("[no pets](facility)", "+"),
    ("I don't want to go to [Paris](city), I want [Lyon](city)", "-+"),
    ("I don't want a hotel in [Paris](city)", "-"),
    ("not, uh, [Paris](city)", "-"),
    ("no, [Paris](city)", "+"),
    ("no, in [Paris](city)", "+"),
    ("no, [Tuesday](date)", "+"),
    ("no, not [Tuesday](date)", "-"),
    ("no, I want [ham](topping)", "+"),
    ("why not [Paris](city)?", "+"),
    ("I don't know, [Paris](city)", "+"),
    ("don't forget the [olives](topping)", "+"),
    ("play [No Doubt](artist) in the [kitchen](room)", "++"),
    ("is it not in [Paris](?city)", "?"),
    ("not [Monday](-date), [Tuesday](-date)", "-+"),
    ("I hate [olives](-topping)", "-"),
    ("[two](nights), no, [three](nights)", "-+"),
    ("[Paris](city), no, [Lyon](city), sorry, [Nice](city)", "--+"),
    ("call [Ann](name) and say sorry to [Bob](name)", "++"),
    ("[two](nights), no, wait, [three](nights)", "-+"),
    ("[Lyon](city), no, not [Paris](city)", "+-"),
    ("[Paris](city), no, not [Paris](city), [Lyon](city)", "--+"),
    ("[Paris](city), sorry, for [two](nights) nights", "++"),
    ("from [Paris](city/from), sorry, to [Lyon](city/to)", "++"),
]
FRENCH_SCOPES = [
    ("pas [lundi](date), [mardi](date)", "-+"),
    ("[mardi](date), pas [lundi](date)", "+-"),
    ("[mardi](date) et non [lundi](date)", "+-"),
    ("[à Lyon](city) mais [pas de parking](facility)", "+-"),
    ("[pas de parking](facility) [ou de piscine](facility)", "--"),
    ("pas de [parking](facility) ni de [piscine](facility)", "--"),
    ("pas de [parking](facility) et une [piscine](facility)", "-+"),
    ("sans [jambon](topping), avec des [olives](topping)", "-+"),
    ("tout sauf la [cuisine](room)", "-"),
    ("je ne veux pas aller à [Paris](city)", "-"),
    ("je ne veux plus de [parking](facility)", "-"),
    ("[Lyon](city) PLUTÔT QUE [Paris](city)", "+-"),
    ("[Lyon](city) ou plutot [Paris](city)", "-+"),
    ("un hôtel pas cher à [Paris](city)", "+"),
    ("non, [Paris](city)", "+"),
    ("non, [piscine](facility)", "+"),
    ("[parking](facility), non, [piscine](facility)", "-+"),
    ("une chambre non [fumeur](facility)", "-"),
    ("[non-fumeur](facility)", "-"),
    ("[deux](nights), non, [trois](nights)", "-+"),
    ("non, pas [mardi](date), plutôt [jeudi](date) pour [deux](guests)", "-++"),
]


@pytest.mark.parametrize(
    ("language", "line", "expected"),
    [("en", *case) for case in ENGLISH_SCOPES] + [("fr", *case) for case in FRENCH_SCOPES],
)
def test_scope_is_the_same_with_or_without_punctuation(language, line, expected):
    assert modes(line, trained(language)) == expected
    assert modes(line.replace(",", "").lower(), trained(language)) == expected


def test_punctuation_decides_where_the_words_cannot():
    assert modes("no, [ham](topping)") == "+"
    assert modes("[cheese](topping), no, [ham](topping)") == "-+"


def test_a_cue_that_the_engine_swallowed_is_cut_out():
    assert meaning("[not Paris](city)") == "-city=Paris"
    assert meaning("[not](name) [Paris](city)") == "-city=Paris"
    assert meaning("[two, no, three](nights)") == "-nights=2 nights=3"
    assert meaning("[two no](nights) [three](nights)") == "-nights=2 nights=3"
    assert meaning("[two](nights), [uh no](name) sorry, [three](nights)") == "-nights=2 nights=3"
    assert meaning("[à Lyon](city) [non Brest](facility)", trained("fr")) == "-city=Lyon city=Brest"


def test_a_cue_may_be_a_value():
    model = trained(extra=("[no](answer)", "[yes](answer)"))
    assert meaning("[no](answer), in [Lyon](city)", model) == "answer=no city=Lyon"
    assert meaning("no", model, expects=["answer"]) == "answer=no"


def test_free_text_keeps_its_cues():
    model = trained(extra=("say [I will be rather late tonight](message)", "say [hello](message)"))
    assert meaning("say [not hello](message)", model) == "message=not hello"
    assert meaning("say [sorry](message)", model) == "message=sorry"


def test_an_excluded_value_that_the_engine_missed_is_found():
    assert meaning("without ham [with olives](topping)") == "-topping=ham topping=olives"
    assert meaning("no sauna in [Lyon](city)") == "city=Lyon"


def test_an_example_switches_a_cue_off_for_its_own_words_only():
    model = trained(extra=("a no [smoking](facility) room",))
    assert modes("no [smoking](facility) please", model) == "+"
    assert modes("no [parking](facility) please", model) == "-"


def test_two_examples_switch_a_cue_off_for_their_attribute():
    model = trained(extra=("no [ham](topping)", "no [cheese](topping)"))
    assert modes("no [olives](topping)", model) == "+"
    assert modes("not [olives](topping)", model) == modes("no [parking](facility)", model) == "-"


def test_a_negation_that_the_examples_taught_is_not_lifted():
    model = trained(extra=("I hate [cheese](-topping)",))
    assert modes("no [ham](-topping), and I hate [olives](-topping)", model) == "--"
    assert modes("no [ham](-topping), and I want [olives](-topping)", model) == "-+"


def test_a_typed_value_is_read_past_its_negation():
    assert meaning("any day [except Monday](-date)") == meaning("[except Monday](date)") == "-date=2027-03-08"


def test_a_forbidden_negation_makes_the_reading_doubtful():
    result = applied("not [large](size)")
    assert result.segments[0].mode == "+"
    assert max(result.confidence, result.segments[0].confidence) < 0.2


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("[two](nights) nights, no, [three](guests)", "-nights=2 nights=3"),
        ("[two](nights) nights, no, three", "-nights=2 nights=3"),
        ("not [two](nights) nights, [three](guests)", "-nights=2 nights=3"),
        ("two, no, [three](nights) nights", "-nights=2 nights=3"),
        ("[two](guests), no, [three](nights) nights", "-nights=2 nights=3"),
        ("[two](nights) nights, sorry, [three](guests) people", "nights=2 guests=3"),
        ("from [Paris](city/from), no, [Lyon](city/to)", "-city/from=Paris city/from=Lyon"),
        ("[two](nights) nights in [Nice](city), no, three", "-nights=2 city=Nice nights=3"),
    ],
)
def test_a_replacement_takes_the_role_of_what_it_retracts(line, expected):
    assert meaning(line) == expected


@pytest.mark.parametrize(
    ("line", "expects", "expected"),
    [
        ("two", "nights", "nights=2"),
        ("[two](nights)", "guests", "guests=2"),
        ("uh, I'd say [two](nights), please", "guests", "guests=2"),
        ("we will be two", "guests", "guests=2"),
        ("[two](nights) nights", "guests", "nights=2"),
        ("in [Lyon](city/to)", "nights", "city/to=Lyon"),
        ("[two](guests), in [Lyon](city)", "nights", "nights=2 city=Lyon"),
        ("at [7](time)", "guests", "time=07:00"),
        ("[7](guests)", "time", "time=07:00"),
        ("[Lyon](city/to)", "city/from", "city/from=Lyon"),
        ("from [Lyon](city/from)", "city/to", "city/from=Lyon"),
        ("[Tuesday](date/arrival)", "date/departure", "date/departure=2027-03-02"),
        ("[Tuesday](date/arrival)", "date", "date/arrival=2027-03-02"),
        ("[March 3](date)", "nights", "date=2027-03-03"),
        ("two, no, three", "nights", "-nights=2 nights=3"),
        ("not two, three", "nights", "-nights=2 nights=3"),
        ("Brest", "city/to", "city/to=Brest"),
        ("it's John Doe", "name", "name=John Doe"),
        ("[John](artist)", "name", "name=John"),
        ("[tomorrow](date)", "name", "date=2027-03-02"),
        ("olivs", "topping", "topping=olives"),
        ("banana", "topping", ""),
        ("banana", "nights", ""),
        ("a couple", "nights", "nights=2"),
        ("just me", "guests", "guests=1"),
        ("a", "nights", ""),
        ("cancel", "name", ""),
        ("help", "name", ""),
        ("[two](guests) [olives](topping)", "nights", "guests=2 topping=olives"),
        ("the Hague", "city", "city=the Hague"),
        ("Saint-[Jean-de-Luz](-topping)", "city", "city=Saint-Jean-de-Luz"),
        ("[two](nights) of [us](topping)", "guests", "guests=2"),
        ("thank you", "name", ""),
        ("I don't know", "name", ""),
        ("tell me a joke", "name", ""),
        ("give me one good reason", "nights", ""),
        ("?", "name", ""),
    ],
)
def test_a_bare_answer_goes_to_what_was_asked(line, expects, expected):
    assert meaning(line, expects=[expects]) == expected


PREVIOUS = [
    {"attribute": "guests", "value": 4},
    {"attribute": "nights", "value": 2},
    {"attribute": "city", "specifier": "from", "value": "Paris"},
]


@pytest.mark.parametrize(
    ("language", "line", "expected"),
    [
        ("fr", "non, plutôt [trois](guests)", "nights=3"),
        ("fr", "non plutôt trois", "nights=3"),
        ("fr", "[trois](nights)", "guests=3"),
        ("fr", "non, [trois personnes](guests)", "guests=3"),
        ("fr", "cinq, non, trois", "-guests=5 guests=3"),
        ("en", "no, make it [three](guests)", "nights=3"),
        ("en", "not two, three", "-nights=2 nights=3"),
        ("en", "not four, three", "-guests=4 guests=3"),
        ("en", "actually [Lyon](city/to)", "city/from=Lyon"),
        ("en", "sorry, I meant Brest", "city/from=Brest"),
        ("en", "no", ""),
    ],
)
def test_a_correction_takes_the_latest_compatible_role(language, line, expected):
    assert meaning(line, trained(language), previous=PREVIOUS, expects=["guests"]) == expected


def test_the_ends_of_a_range_share_their_month_and_keep_their_order():
    french = meaning("du [3](date/arrival) au [5 mai](date/departure)", trained("fr"))
    assert french == "date/arrival=2027-05-03 date/departure=2027-05-05"
    english = meaning("from [Friday](date/arrival) to [Tuesday](date/departure)")
    assert english == "date/arrival=2027-03-05 date/departure=2027-03-09"


@pytest.mark.parametrize(
    ("line", "last"),
    [
        ("I arrive on [May 12](date/arrival) and leave on [the 15th](date/departure)", "2027-05-15"),
        ("arriving [Friday](date/arrival), leaving [Tuesday](date/departure)", "2027-03-09"),
        ("leaving [Friday](date/departure), arriving [Tuesday](date/arrival)", "2027-03-02"),
        ("arriving [Friday](date/arrival), leaving [tomorrow](date/departure)", "2027-03-02"),
    ],
)
def test_a_later_role_is_read_from_the_earlier_one(line, last):
    assert applied(line).segments[-1].value == last


def test_examples_may_show_that_roles_have_no_order():
    model = trained(extra=("[May 9](date/arrival=2027-05-09), or [May 2](date/departure=2027-05-02)",))
    assert applied("[May 12](date/arrival), then [the 15th](date/departure)", model).segments[-1].value == "2027-03-15"


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("at quarter to [eight](time)", "time=07:45"),
        ("seven in the [evening](time)", "time=19:00"),
        ("[tonight](date) at [8](time)", "date=2027-03-01 time=20:00"),
        ("[2](guests) [tomorrow](date) [evening](date) at [8](time)", "guests=2 date=2027-03-02 time=20:00"),
        ("at [7](time) [tomorrow](date) evening", "time=19:00 date=2027-03-02"),
        ("[May 5](date), 2029", "date=2029-05-05"),
        ("at [least](size) [3](guests)", "guests={'from': 3, 'to': None}"),
        ("[an hour](wait) and [a half](wait)", "wait=PT1H30M"),
        ("two and a [half minutes](wait)", "wait=PT2M30S"),
        ("[two](guests) dozen", "guests=24"),
        ("it is -[2](nights)", "nights=-2"),
        ("pay -[€5](price)", "price={'amount': -5, 'currency': 'EUR'}"),
        ("[3](nights) nights or more", "nights={'from': 3, 'to': None}"),
        ("between 1 and [5 May](date)", "date={'from': '2027-05-01', 'to': '2027-05-05'}"),
        ("every [Friday](date)", "date=None"),
        ("February [30](date)", "date=None"),
        ("not quarter to [eight](time)", "-time=07:45"),
    ],
)
def test_a_typed_value_that_the_engine_cut_is_read_whole(line, expected):
    assert meaning(line) == expected


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("change it from 5 to [3](guests)", "guests=3"),
        ("[4](nights) days from [May 1](date)", "nights=4 date=2027-05-01"),
        ("turn it up to [21](guests)", "guests=21"),
        ("at [five](time) twenty people", "time=05:00"),
        ("[twenty](guests), five rooms", "guests=20"),
        ("[twenty](guests) [five](nights)", "guests=20 nights=5"),
        ("before [Friday](date/departure)", "date/departure=2027-03-05"),
    ],
)
def test_words_of_another_meaning_stay_out_of_a_value(line, expected):
    assert meaning(line) == expected


def test_examples_may_leave_a_values_words_outside_its_span():
    assert meaning("under [3](nights)") == "nights={'from': None, 'to': 3}"
    model = trained(extra=("under [5](nights)", "[2 hours](wait) [5 minutes](wait)"))
    assert meaning("under [3](nights)", model) == meaning("more than [3](nights)", model) == "nights=3"
    assert meaning("[1 hour](wait) [9 minutes](wait)", model) == "wait=PT1H wait=PT9M"


def test_a_verb_is_no_name():
    assert meaning("[will](city) you go to [Lyon](city)") == meaning("I [will](city) go to [Lyon](city)") == "city=Lyon"
    assert meaning("[May](date) I come") == ""
    assert meaning("tell [Will](name) I am late") == meaning("[Will](name), I think") == "name=Will"


def test_an_intent_gets_the_typed_value_that_it_seldom_lacks():
    records = [parse_markup(line) for line in ("pay [$5](price)", "send [ten euros](price)")]
    records, _ = tidy([msgspec.structs.replace(record, intent="book") for record in records])
    dictionary = learn_dictionary(Domain(attributes=ATTRIBUTES), records, "en")
    model = dictionary, learn_dialogue(dictionary, records)
    assert meaning("pay 50 to [Bob](name)", model) == "price={'amount': 50, 'currency': None} name=Bob"
    assert meaning("pay 2 bills", model) == meaning("pay 5 or 6", model) == meaning("pay this one", model) == ""


def test_free_text_that_was_asked_for_is_the_whole_turn():
    model = trained(extra=("say [I will be home rather late tonight](message)",))
    assert meaning("call me when you can", model, expects=["message"]) == "message=call me when you can"
    for line in ("cancel that please", "I don't know", "play the booking"):
        assert meaning(line, model, expects=["message"]) == ""


def test_a_type_wanted_everywhere_needs_no_label():
    found = meaning("send $100 to [Bob](name) tomorrow, 2 times, cc 7@b.example", trained(everywhere=True))
    assert found == "money={'amount': 100, 'currency': 'USD'} name=Bob date=2027-03-02 number=2 email=7@b.example"


def test_trees_follow_their_segments():
    tree = Frame("book", [Element("where", frame=Frame("place", [Element("city", 0)]))])
    result = applied("two, in [Lyon](city)", frames=[tree], expects=["nights"])
    place = Element("where", frame=Frame("place", [Element("city", 1)]))
    assert result.frames == [Frame("book", [place, Element("nights", 0)])]


WORDS = "no not , . or and but two 3 Paris ham Monday to from sorry uh the any except doesn't work é 😀 No Doubt"
PIECES = st.tuples(st.sampled_from(WORDS.split()), st.sampled_from([None, None, "more", *ATTRIBUTES, "name"]))


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.lists(PIECES, max_size=9), st.lists(st.sampled_from([*ATTRIBUTES, "name"]), max_size=2), st.booleans())
def test_any_reading_stays_well_formed(pieces, expects, corrects):
    dictionary, dialogue = trained()
    text, segments = "", []
    for word, label in pieces:
        if label == "more" and segments:
            segments[-1].end = len(text + word)
        elif label and label != "more":
            segments.append(Segment(attribute=label, start=len(text), end=len(text + word), confidence=1.0))
        text += word + " "
    segments = [segment for segment in segments if any(map(str.isalnum, text[segment.start : segment.end]))]
    call = dictionary.open_call(msgspec.convert({"expects": expects, "previous": PREVIOUS * corrects}, Context))
    for segment in segments:
        segment.text = text[segment.start : segment.end]
        dictionary.normalise(segment, call)
    result = Result(text=text, segments=segments, frames=[flat_frame("book", segments)])
    dialogue.apply(result, call, dictionary)
    bounds = [bound for segment in result.segments for bound in (segment.start, segment.end)]
    assert bounds == sorted(bounds)
    assert all(segment.text == text[segment.start : segment.end] for segment in result.segments)
    assert result.frames == [flat_frame("book", result.segments)]
