from datetime import datetime
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from server.support import home_model

from entendre.records import Element, Frame, Result, Segment, flat_frame
from entendre.server.rasa.duckling import additional_info
from entendre.server.rasa.replies import to_rasa

NOW = datetime(2027, 3, 27, 9, tzinfo=ZoneInfo("Europe/Paris"))  # The clocks change that night.


def parse(server, text, token=None):
    return server.client.post("/model/parse", json={"text": text, "message_id": None, "token": token}).json()


def test_a_message_gets_rasas_reply(server):
    reply = parse(server, "wire $100 to Bob")
    assert reply["text_tokens"][0] == [0, 4]
    assert reply["intent"] == reply["intent_ranking"][0]
    assert reply["intent"]["name"] == "transfer"
    assert {intent["name"] for intent in reply["intent_ranking"]} == set(home_model().intents)
    confidences = [intent["confidence"] for intent in reply["intent_ranking"]]
    assert confidences == sorted(confidences, reverse=True)
    money, contact = reply["entities"]
    assert 0 < contact.pop("confidence_entity") <= 1
    assert contact == {
        "entity": "contact",
        "start": 13,
        "end": 16,
        "value": "Bob",
        "role": "to",
        "extractor": "Entendre",
    }
    assert (money["value"], money["additional_info"]) == (100, {"type": "value", "value": 100, "unit": "$"})
    assert not {"role", "group"} & money.keys()


def test_times_are_ducklings_in_the_servers_zone(guarded):
    when = parse(guarded, "wire $100 to Bob tomorrow", token="sesame")["entities"][-1]
    assert when["value"] == when["additional_info"]["value"] == "2027-03-02T00:00:00.000+09:00"
    assert when["additional_info"]["grain"] == "day"


def test_out_of_scope_is_the_fallback(server):
    assert parse(server, "tell me the meaning of life")["intent"]["name"] == "nlu_fallback"


def test_a_negated_segment_is_neither_affirmed_nor_ignored(server):
    reply = parse(server, "turn off all the lights except the kitchen")
    assert [intent["name"] for intent in reply["intent_ranking"][:2]] == ["nlu_fallback", "HassTurnOff"]
    assert [entity["entity"] for entity in reply["entities"]] == ["not_area", "domain"]


@pytest.mark.parametrize(("keep_intent", "intent"), [(False, "nlu_fallback"), (True, "HassTurnOff")])
def test_an_unresolved_segment_keeps_its_words_under_another_name(keep_intent, intent):
    segments = [Segment(attribute="area", value=None, unresolved=True, start=4, end=8, text="shed")]
    frames = [flat_frame("HassTurnOff", segments)]
    result = Result(text="off shed", intent="HassTurnOff", segments=segments, frames=frames)
    reply = to_rasa(result, home_model(), keep_intent=keep_intent)
    assert reply["intent"]["name"] == intent
    assert [(each["entity"], each["value"]) for each in reply["entities"]] == [("unresolved_area", "shed")]


def test_nested_frames_are_groups_and_two_roots_are_two_intents():
    segments = [Segment(attribute="area", value=area) for area in ("attic", "garage")]
    groups = [Element("group", frame=Frame("group", [Element("area", index)])) for index in (0, 1)]
    frames = [Frame("greet", []), Frame("HassTurnOff", groups)]
    reply = to_rasa(Result(text="", intent="greet", segments=segments, frames=frames), home_model())
    assert reply["intent"]["name"] == "greet+HassTurnOff"
    assert [entity["group"] for entity in reply["entities"]] == ["1", "2"]


def test_a_retrieval_intent_takes_its_name_in_rules_and_selects_its_response():
    def reading(intent, confidence):
        return Result(text="", intent=intent, confidence=confidence, frames=[Frame(intent, [])])

    result = reading("faq/hours", 0.5)
    result.alternatives = [reading("faq/prices", 0.25)]
    reply = to_rasa(result, home_model())
    assert reply["intent"] == {"name": "faq", "confidence": 0.75}
    assert reply["response_selector"]["all_retrieval_intents"] == ["faq"]
    assert reply["response_selector"]["faq"]["response"]["utter_action"] == "utter_faq/hours"
    assert "response_selector" not in to_rasa(reading("greet", 1), home_model())


def test_a_button_is_decoded_and_not_classified(server):
    assert parse(server, "/affirm")["intent"] == {"name": "affirm", "confidence": 1}
    assert parse(server, "/faq/hours@0.5")["intent"] == {"name": "faq", "confidence": 0.5}
    entities = parse(server, '/inform{"size": "large", "topping": ["ham", "egg"]}')["entities"]
    assert [(each["entity"], each["value"]) for each in entities] == [
        ("size", "large"),
        ("topping", "ham"),
        ("topping", "egg"),
    ]
    assert parse(server, '/inform{"size": ')["intent"]["name"] == "nlu_fallback"


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.lists(st.sampled_from([*'/a@{}[]":, \n', "0.5", "1e999", "null", "\\ud800", '{"a":'])))
def test_any_payload_gets_a_reply(server, pieces):
    assert "intent" in parse(server, "/a" + "".join(pieces))


def test_errors_version_and_status_have_rasas_shapes(server, guarded):
    empty = server.client.post("/model/parse")
    assert empty.status_code == empty.json()["code"] == 400
    assert empty.json().keys() == {"version", "status", "message", "reason", "details", "help", "code"}
    assert parse(guarded, "/greet", token="wrong")["reason"] == "NotAuthenticated"
    assert guarded.client.get("/status").json()["code"] == 401
    status = guarded.client.get("/status", params={"token": "sesame"}).json()
    assert status.keys() == {"model_file", "model_id", "num_active_training_jobs"}
    assert guarded.client.get("/version").json().keys() == {"version", "minimum_compatible_version"}


@pytest.mark.parametrize(
    ("kind", "value", "expected"),
    [
        ("number", 2, {"value": 2}),
        ("temperature", {"amount": 19, "unit": None}, {"value": 19, "unit": "degree"}),
        ("time", "08:30", {"value": "2027-03-28T08:30:00.000+02:00", "grain": "minute"}),
        ("datetime", "2027-03-27T18:00", {"value": "2027-03-27T18:00:00.000+01:00", "grain": "hour"}),
        (
            "duration",
            "PT1H30M",
            {"value": 90, "unit": "minute", "minute": 90, "normalized": {"value": 5400, "unit": "second"}},
        ),
        (
            "money",
            {"from": None, "to": {"amount": 80, "currency": "EUR"}},
            {"type": "interval", "to": {"value": 80, "unit": "EUR"}},
        ),
        (
            "date",
            {"from": "2027-03-27", "to": "2027-03-28"},
            {
                "type": "interval",
                "from": {"value": "2027-03-27T00:00:00.000+01:00", "grain": "day"},
                "to": {"value": "2027-03-29T00:00:00.000+02:00", "grain": "day"},
            },
        ),
    ],
)
def test_typed_values_take_ducklings_shapes(kind, value, expected):
    assert additional_info(kind, value, NOW) == {"type": "value"} | expected


@pytest.mark.parametrize("kind", ["number", "date", "time", "duration", "money"])
@pytest.mark.parametrize("value", ["dontcare", None, [], {}])
def test_a_listed_value_of_another_kind_has_no_duckling_shape(kind, value):
    assert additional_info(kind, value, NOW) is None
