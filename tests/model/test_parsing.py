"""What `parse` and `parse_many` promise."""

import json
from concurrent.futures import ThreadPoolExecutor
from itertools import count, islice

import pytest
import travel
from hypothesis import given, settings
from hypothesis import strategies as st
from travel import meaning

from entendre import EntendreError, limits
from entendre.validation import to_record

TEXTS = ["fly from Oslo to Rome", "will it rain in Lima", "", "find a hotel in Cape Town", "zzz"]


@pytest.fixture(scope="module")
def model():
    return travel.model()


def test_a_result_has_the_shape_of_a_record(model):
    result = model.parse({"id": 7, "text": "I want to fly to Lyon", "unknown": 1}).to_dict()
    confidences = result.pop("confidence"), result["segments"][0].pop("confidence")
    assert all(0.5 < confidence <= 1 for confidence in confidences)
    segment = {"mode": "+", "attribute": "city", "specifier": "destination", "value": "Lyon"}
    assert result == {
        "id": 7,
        "text": "I want to fly to Lyon",
        "intent": "fly",
        "segments": [segment | {"start": 17, "end": 21, "text": "Lyon"}],
        "frames": [{"name": "fly", "elements": [{"name": "city", "segment": 0}]}],
    }


def test_an_unseen_value_is_found_in_its_role(model):
    assert meaning(model.parse("book a flight from Nairobi to Quito")) == (
        "fly",
        [("+", "city", "origin", "Nairobi"), ("+", "city", "destination", "Quito")],
    )


@pytest.mark.parametrize("city", ["Villeneuve-d'Ascq", "Villeneuve-d’Ascq", "Saint-E\u0301tienne", "İzmir"])
def test_a_value_comes_back_as_it_was_typed(model, city):
    text = f"🙂 will it rain in {city}, then"
    [segment] = [one for one in model.parse(text).segments if one.start == 18]
    assert segment.value == segment.text == text[segment.start : segment.end] == city


def test_case_and_punctuation_change_nothing(model):
    written, heard = (
        model.parse("I want to fly to Oslo, from Rome!"),
        model.parse("i want to fly to oslo from rome"),
    )
    assert [(one.specifier, one.value.lower()) for one in written.segments] == [
        (one.specifier, one.value) for one in heard.segments
    ]
    assert written.confidence == pytest.approx(heard.confidence, abs=1e-6)


@pytest.mark.parametrize("turn", ["", "  ?", {"asr": {"nbest": []}}, {"asr": {"network": [[["", 1.0]]]}}])
def test_silence_is_an_empty_result(model, turn):
    result = model.parse(turn)
    assert (result.intent, result.segments, result.frames) == (None, [], [])


def test_alternatives_differ_in_meaning_and_leave_the_best_reading_alone(model):
    best, ranked = model.parse("a flight Oslo Rome"), model.parse("a flight Oslo Rome", nbest=5)
    readings = [ranked, *ranked.alternatives]
    assert meaning(best) == meaning(ranked)
    assert best.confidence == pytest.approx(ranked.confidence, abs=0.02)
    assert len({repr(meaning(reading)) for reading in readings}) == 5
    confidences = [reading.confidence for reading in readings]
    assert confidences == sorted(confidences, reverse=True)
    assert sum(confidences) <= 1 + 1e-6


@pytest.mark.parametrize("text", ["who composed that symphony", "my hamster has eaten the homework"])
def test_off_topic_words_get_no_intent_and_keep_the_guess(model, text):
    result = model.parse(text)
    assert (result.intent, result.segments, result.frames) == (None, [], [])
    assert result.alternatives[0].intent in model.intents


def test_only_the_allowed_intents_are_given(model):
    result = model.parse("I need a flight leaving from Oslo", context={"intents": ["stay"]}, nbest=4)
    assert {reading.intent for reading in (result, *result.alternatives)} <= {"stay", None}
    with pytest.raises(EntendreError, match="'flu'"):
        model.parse("hello", context={"intents": ["flu"]})


def test_evidence_adds_up_across_a_recognisers_alternatives(model):
    nbest = [
        {"text": "will it rain in rome", "p": 0.4},
        {"text": "will it rain in oslo", "p": 0.3},
        {"text": "what is the weather in oslo", "p": 0.3},
    ]
    assert model.parse({"asr": {"nbest": nbest}}, evidence="1best").segments[0].value == "rome"
    result = model.parse({"asr": {"nbest": nbest}}, nbest=2)
    assert [reading.segments[0].value for reading in (result, *result.alternatives)] == ["oslo", "rome"]
    assert result.text[result.segments[0].start :] == "oslo"


def test_many_turns_give_the_results_of_each_alone_in_any_thread(model):
    expected = [model.parse(text) for text in TEXTS] * 60
    with ThreadPoolExecutor(4) as threads:
        assert list(threads.map(lambda _: list(model.parse_many(TEXTS * 60)), range(4))) == [expected] * 4


def test_many_turns_are_streamed(model):
    endless = (f"will it rain in Oslo {number}" for number in count())
    assert [result.text[-3:] for result in islice(model.parse_many(endless), 300)][-1] == "299"


def test_a_bad_turn_in_a_batch_costs_only_itself(model):
    turns = ["will it rain in Oslo", {"text": 3}, "book a hotel room"]
    first, error, last = model.parse_many(turns, errors="yield")
    assert (first.intent, type(error), last.intent) == ("weather", EntendreError, "stay")
    results = model.parse_many(turns)
    assert next(results).intent == "weather"
    with pytest.raises(EntendreError, match="text"):
        next(results)


def test_long_turns_parse_up_to_the_limit_and_are_refused_past_it(model):
    assert len(model.parse("I want to fly to Oslo from Rome " * 200).text) == 6400
    with pytest.raises(EntendreError, match=f"limit is {limits.WORDS:,}"):
        model.parse("a " * (limits.WORDS + 1))
    with pytest.raises(EntendreError, match="nbest"):
        model.parse("a", nbest=limits.READINGS + 1)


@settings(derandomize=True, deadline=None, max_examples=150)
@given(st.lists(st.text(max_size=6) | st.sampled_from(["fly to", "Oslo", "not", "from"]), max_size=8).map(" ".join))
def test_any_text_gives_a_result_that_is_a_valid_example(model, text):
    result = model.parse(text, nbest=3)
    record = to_record(json.loads(json.dumps(result.to_dict())))
    assert record.text == text
    assert all(text[one.start : one.end] == one.text for one in record.segments)
