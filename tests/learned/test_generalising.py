"""What the default engine knows beyond its tagger's scores. All corpora are synthetic."""

import random

import calls
import pytest
import travel
from msgspec.structs import replace

import entendre
from entendre.dictionary.call import Call
from entendre.engines.learned.names import named_examples
from entendre.engines.turn import Turn
from entendre.formats.markup import parse_markup
from entendre.records import Record


def readings(model, text, n, second_opinion=True):
    """By their segments' roles and places: each reading's raw probability, and its segments'."""
    pipeline = model._pipeline
    engine = pipeline.engine if second_opinion else replace(pipeline.engine, wording=None)
    [found] = engine.read([Turn(text, Call())], pipeline.dictionary, n)
    return {(one.intent, *[(s.specifier, s.start, s.end) for s in one.segments]): one for one in found.in_scope}


def scrambled(count):
    draw = random.Random(0)
    words = " ".join(record.text for record in travel.examples()).split()
    return [" ".join(draw.sample(words, draw.randint(2, 7))) for _ in range(count)]


def test_the_second_opinion_only_moves_probability_between_readings():
    moved = 0
    for text in scrambled(40):
        before, after = readings(travel.model(), text, 12, False), readings(travel.model(), text, 12)
        assert before.keys() == after.keys()
        assert sum(one.confidence for one in after.values()) == pytest.approx(
            sum(one.confidence for one in before.values())
        )
        gains = {key: after[key].confidence - before[key].confidence for key in before}
        moved += max(gains.values()) > 0.02
        for key, reading in after.items():
            for place, old, new in zip(key[1:], before[key].segments, reading.segments, strict=True):
                gained = sum(gain for other, gain in gains.items() if place in other[1:])
                assert new.confidence == pytest.approx(
                    min(max(old.confidence + gained, reading.confidence), 1), abs=1e-3
                )
    assert moved > 10


def test_the_best_reading_is_the_same_however_many_are_asked_for():
    for text in scrambled(60):
        alone, among_many = (next(iter(readings(travel.model(), text, n).values())) for n in (1, 9))
        assert alone == among_many


def test_a_role_that_no_example_repeats_is_doubted_unless_a_conjunction_joins_the_two():
    model = entendre.train([record for record in travel.examples() if record.intent != "fly"], vectors="none")

    def odds_kept(text):
        """Of the likeliest reading with two cities, against that with one."""
        before, after = readings(model, text, 20, False), readings(model, text, 20)
        one, two = (next(key for key in before if len(key) == 1 + cities) for cities in (1, 2))
        return after[two].confidence / after[one].confidence * before[one].confidence / before[two].confidence

    assert odds_kept("will it rain in Paris near Lyon") < 0.1 * odds_kept("will it rain in Paris or Lyon")


def test_a_rare_value_is_found_behind_the_recognisers_best_guess():
    model = entendre.train(calls.examples(), vectors="none")
    result = model.parse({"asr": calls.network(calls.FOODS[-1], "wish", 0.1)})
    assert [segment.value for segment in result.segments] == [calls.FOODS[-1]]


def test_an_intents_name_counts_as_an_example():
    lines = {"checkBalance": ["how much do I have", "what is left"], "block_card": ["it was stolen", "I lost it"]}
    records = [Record(text=text, intent=intent) for intent, texts in lines.items() for text in texts]
    model = entendre.train(records, vectors="none")
    assert [model.parse(text).intent for text in ("my balance", "block it")] == ["checkBalance", "block_card"]


def test_a_name_that_says_nothing_of_its_own_is_no_example():
    records = [
        Record(text="Help!", intent="greet"),
        *(Record(text="x", intent=name) for name in ("help", "q1", "q2", "7")),
    ]
    assert [(record.text, record.intent) for record in named_examples(records)] == [("greet", "greet")]


def test_a_name_unlike_any_example_is_told_by_the_words_around_it():
    model = entendre.train([*travel.examples(), parse_markup("weather in [Rome](city)", "weather")])
    assert [segment.text for segment in model.parse("will it rain in Izmir").segments] == ["Izmir"]
