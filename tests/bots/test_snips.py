import json

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from entendre.domain import Attribute, Entry
from entendre.errors import EntendreError
from entendre.formats import read
from entendre.formats.markup import to_markup

YAML = """
type: intent
name: heat
slots:
  - {name: where, entity: room}
utterances:
  - heat the [where](lounge) to [level:snips/temperature](19 degrees)
  - warm the [where](attic)
---
type: entity
name: room
automatically_extensible: no
values:
  - [living room, lounge]
  - on
"""


def slot(text, name, entity):
    return {"text": text, "slot_name": name, "entity": entity}


def dataset(**room):
    first = [{"text": "heat the "}, slot("lounge", "where", "room"), {"text": " to "}]
    utterances = [
        {"data": [*first, slot("19 degrees", "level", "snips/temperature")]},
        {"data": [{"text": "warm the "}, slot("attic", "where", "room")]},
    ]
    values = [{"value": "living room", "synonyms": ["lounge"]}, {"value": "on", "synonyms": []}]
    entities = {"room": {"data": values, "automatically_extensible": False, **room}, "snips/temperature": {}}
    return json.dumps({"language": "en", "intents": {"heat": {"utterances": utterances}}, "entities": entities})


@pytest.mark.parametrize(("name", "text"), [("a.yaml", YAML), ("a.json", dataset())], ids=["yaml", "json"])
def test_both_formats_give_one_bot(write, name, text):
    corpus = read(write(name, text))
    assert [(record.intent, to_markup(record)) for record in corpus.records] == [
        ("heat", "heat the [lounge](where=living room) to [19 degrees](level)"),
        ("heat", "warm the [attic](where)"),
    ]
    assert corpus.domain.attributes == {
        "where": Attribute(values=[Entry("living room", ["lounge"]), Entry("on"), Entry("attic")]),
        "level": Attribute(type="temperature"),
    }


def test_without_synonyms_each_phrase_is_its_own_value(write):
    corpus = read(write("a.json", dataset(use_synonyms=False, matching_strictness=0.5)))
    assert corpus.domain.attributes["where"].values[:2] == [Entry("living room"), Entry("lounge")]
    assert corpus.domain.language == "en"
    assert corpus.notes == ["not carried over: the matching_strictness of: room"]


def test_bare_slots_are_filled_from_entities_in_other_files(write, tmp_path):
    write("a.yaml", "type: intent\nname: i\nutterances:\n - to [to:city]\n - via [to] at [n:snips/number]")
    write("b.yaml", "type: entity\nname: city\nvalues: [Lyon]")
    write("c.yaml", "type: entity\nname: city\nvalues: [Nice]")
    assert list(map(to_markup, read(tmp_path).records)) == ["to [Lyon](to)", "via [Nice](to) at [two](n)"]


def test_the_benchmarks_files_name_slots_by_entity(write):
    utterance = {"data": [{"text": "play "}, {"text": "jazz", "entity": "genre"}]}
    first, second = read(write("a.json", json.dumps({"Play": [utterance] * 2}, indent=1))).records
    assert (first.intent, to_markup(first)) == ("Play", "play [jazz](genre)")
    assert (first.place[-2:], second.place[-3:]) == (":3", ":14")


@pytest.mark.parametrize(("line", "said"), [("to [city](Lyon", "unclosed slot"), ("to [city]", "nothing can fill")])
def test_a_faulty_utterance_names_its_line(write, line, said):
    with pytest.raises(EntendreError, match=f"yaml:4: {said}"):
        read(write("a.yaml", f"type: intent\nname: i\nutterances:\n  - {line}"))


@pytest.mark.parametrize("format", ["snips", "rasa"])
@settings(derandomize=True, deadline=None, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(at=st.integers(0, 500), length=st.integers(0, 9), sign=st.sampled_from([*'"{}[],1', "", "\\ud800"]))
def test_damaged_json_is_read_or_refused_with_a_place(write, format, at, length, sign):
    example = {"text": "to Lyon", "intent": "i", "entities": [{"start": 3, "end": 7, "entity": "city"}]}
    text = dataset() if format == "snips" else json.dumps({"rasa_nlu_data": {"common_examples": [example] * 4}})
    try:
        corpus = read(write("a.json", text[:at] + sign + text[at + length :]), format=format)
        assert all(record.place for record in corpus.records)
    except EntendreError as error:
        assert error.place
