"""What people say to a bot, from the domain file to the result. Both domains are synthetic."""

import pytest

import entendre

ENGLISH = """
format: 1
language: en
attributes:
  city: {values: [Paris, Lyon, Nice, London, Berlin], open: true}
  date: {type: date, specifiers: [arrival, departure]}
  nights: {type: number}
  guests: {type: number}
  count: {type: number}
  topping: {values: [ham, olives, cheese, mushrooms, onions]}
  room: {values: [kitchen, bedroom, garage, hall]}
intents:
  book: |
    I need a hotel in [Paris](city)
    book a stay in [London](city) for [two](nights) nights
    a hotel for [three](guests) people in [Lyon](city)
    we are [four](guests) people staying [five](nights) nights
    I want to stay [3](nights) nights from [Monday](date/arrival)
    a hotel on [Friday](date/arrival) please
    I arrive on [Tuesday](date/arrival) and leave on [Sunday](date/departure)
    we leave on [May 4](date/departure)
    find me something in [Berlin](city) for [2](guests) guests
    reserve [one](nights) night in [Nice](city) [tomorrow](date/arrival)
  order: |
    a pizza with [ham](topping)
    I'd like a pizza with [olives](topping) and [cheese](topping)
    order a pizza with [mushrooms](topping)
    [[two](count) with [ham](topping)](@pizza) and [[one](count) with [olives](topping)](@pizza)
    [[three](count) with [cheese](topping)](@pizza) and [[four](count) with [onions](topping)](@pizza)
    [[one](count) with [mushrooms](topping)](@pizza) and [[two](count) with [cheese](topping)](@pizza) please
    [[five](count) with [onions](topping)](@pizza) please
  lights_on: |
    turn on the [kitchen](room) light
    switch on the lights in the [bedroom](room)
    turn on everything in the [garage](room)
    lights on in the [hall](room)
    [turn on the [hall](room) light](!lights_on) and [lock the [garage](room)](!lock)
    [switch on the [kitchen](room) light](!lights_on) and [lock the [bedroom](room) door](!lock)
  lock: |
    lock the [garage](room)
    lock the [kitchen](room) door
    please lock the door of the [hall](room)
  thank: [thanks, thank you very much, thanks a lot]
"""
FRENCH = """
format: 1
language: fr
attributes:
  city: {values: [Lyon, Paris, Nice, {Saint-Étienne: [Sainté]}], open: true}
  facility: {values: [parking, piscine, sauna]}
  rooms: {type: number}
  nights: {type: number}
  guests: {type: number}
  date: {type: date, specifiers: [arrival, departure]}
intents:
  book: |
    [deux chambres](rooms) [à Lyon](city) mais [pas de parking](-facility=parking)
    je voudrais [une chambre](rooms) [à Paris](city) [avec piscine](facility)
    un hôtel [à Nice](city) pour [trois nuits](nights)
    [quatre nuits](nights) pour [deux personnes](guests)
    nous sommes [cinq](guests)
    il me faut [trois chambres](rooms) [avec sauna](facility)
    j'arrive [mardi](date/arrival)
    je repars [dimanche](date/departure)
    du [2](date/arrival) au [6 juin](date/departure) pour [quatre](guests)
    du [10](date/arrival) au [12 avril](date/departure) [à Sainté](city)
    réservez pour [demain](date/arrival)
"""
NOW = "2027-03-01T09:00:00"


def train(folder, domain):
    path = folder / "domain.yml"
    path.write_text(domain, "utf-8")
    return entendre.train([path], vectors="none")


@pytest.fixture(scope="module")
def english(tmp_path_factory):
    return train(tmp_path_factory.mktemp("en"), ENGLISH)


@pytest.fixture(scope="module")
def french(tmp_path_factory):
    return train(tmp_path_factory.mktemp("fr"), FRENCH)


def meaning(model, text, **context):
    segments = model.parse(text, context={"now": NOW, **context}).segments
    return " ".join(f"{s.mode.strip('+')}{s.attribute}={s.value}" for s in segments)


def test_a_bare_number_answers_the_question_asked(english):
    assert meaning(english, "two", expects=["guests"]) == "guests=2"
    assert meaning(english, "two", expects=["nights"]) == "nights=2"


def test_a_bare_date_takes_the_role_asked_for(english):
    (segment,) = english.parse("Friday", context={"expects": ["date/departure"], "now": NOW}).segments
    assert (segment.specifier, segment.value) == ("departure", "2027-03-05")


def test_an_explicit_answer_wins_whatever_was_asked(english):
    assert meaning(english, "in Lyon", expects=["nights"]) == "city=Lyon"
    assert meaning(english, "two nights", expects=["guests"]) == "nights=2"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("not Paris", "-city=Paris"),
        ("no, Paris", "city=Paris"),
        ("not Monday, Tuesday", "-date=2027-03-08 date=2027-03-02"),
        ("Tuesday, not Monday", "date=2027-03-02 -date=2027-03-08"),
        ("turn on everything except the kitchen", "-room=kitchen"),
        ("a pizza with no ham or olives", "-topping=ham -topping=olives"),
        ("no ham or olives", "-topping=ham -topping=olives"),
        ("a pizza with cheese, no onions", "topping=cheese -topping=onions"),
        ("I don't want a hotel in London", "-city=London"),
    ],
)
def test_negation_has_a_scope_though_no_example_is_negated(english, text, expected):
    assert meaning(english, text) == meaning(english, text.replace(",", "").lower()) == expected


def test_a_facility_seen_only_affirmed_is_found_negated(french):
    assert meaning(french, "une chambre à Brest sans piscine") == "rooms=1 city=Brest -facility=piscine"


@pytest.mark.parametrize("text", ["Deux, non, trois", "deux non trois"])
def test_a_speaker_may_retract(french, text):
    assert meaning(french, text, expects=["nights"]) == "-nights=2 nights=3"
    assert meaning(french, f"{text} chambres") == "-rooms=2 rooms=3"


def test_a_correction_is_about_the_last_number_given(french):
    previous = french.parse("trois chambres à Lyon pour deux nuits").to_dict()["segments"]
    assert meaning(french, "Non, plutôt trois", previous=previous, expects=["guests"]) == "nights=3"


def test_a_whole_turn_of_dialogue(french):
    found = meaning(french, "non, pas mardi, plutôt du 3 au 5 mai pour deux")
    assert found == "-date=2027-03-02 date=2027-05-03 date=2027-05-05 guests=2"


def test_an_impossible_date_is_unresolved(french):
    (segment,) = french.parse("j'arrive le 31 février").segments
    assert (segment.value, segment.unresolved) == (None, True)


def test_a_result_echoes_the_clock_that_it_used(french):
    assert "now" in french.parse("j'arrive demain").to_dict()["context"]
    assert "context" not in french.parse("deux chambres").to_dict()


def test_two_items_keep_their_own_quantities(english):
    result = english.parse("three with olives and two with mushrooms")
    pizzas = [element.frame for element in result.frames[0].elements]
    found = [[result.segments[element.segment].value for element in pizza.elements] for pizza in pizzas]
    assert found == [[3, "olives"], [2, "mushrooms"]]


def test_two_commands_in_one_breath_give_two_frames(english):
    result = english.parse("turn on the bedroom light and lock the kitchen")
    assert [frame.name for frame in result.frames] == ["lights_on", "lock"]


def test_off_topic_words_get_no_intent(english):
    assert english.parse("photosynthesis converts sunlight into sugar").intent is None


def test_thanks_get_no_stray_slot(english):
    assert meaning(english, "thank you") == meaning(english, "thank you", expects=["city"]) == ""


def test_two_equally_good_readings_get_about_equal_confidence():
    lines = ["open it", "open it now", "please open it"]
    records = [{"text": text, "intent": intent} for text in lines for intent in ("door", "window")]
    result = entendre.train(records, language="en", vectors="none").parse("open it", nbest=3)
    confidences = {reading.intent: reading.confidence for reading in [result, *result.alternatives]}
    assert confidences["door"] == pytest.approx(confidences["window"], abs=0.2)


def test_training_twice_gives_the_same_model(french, tmp_path):
    assert train(tmp_path, FRENCH).to_bytes() == french.to_bytes()
