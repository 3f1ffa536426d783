"""What `train` learns from, and what it refuses."""

import json

import numpy as np
import pytest
import travel
from msgspec import UNSET
from msgspec.structs import replace
from safetensors.numpy import save_file
from travel import meaning

import entendre
from entendre import EntendreError
from entendre.engines.learned import learner
from entendre.engines.learned.optimiser import Optimiser
from entendre.formats.markup import parse_markup


def train(records, **options):
    return entendre.train(records, **{"vectors": "none"} | options)


def test_the_same_data_and_seed_give_the_same_bytes():
    assert train(travel.examples()).to_bytes() == travel.model().to_bytes()
    assert train(travel.examples(), seed=1).to_bytes() != travel.model().to_bytes()


def test_training_without_vectors_writes_nothing_past_the_empty_projection(monkeypatch):
    beyond = np.zeros((64, 64), np.float32)
    monkeypatch.setattr(learner, "Optimiser", lambda **parts: Optimiser(**parts | {"projection": beyond[:0]}))
    train(travel.examples())
    assert not beyond.any()


def test_intents_alone_are_enough():
    model = train([replace(record, segments=[]) for record in travel.examples()])
    assert meaning(model.parse("will it rain in Oslo")) == ("weather", [])


def test_segments_alone_are_enough_and_results_then_have_no_intent():
    result = train([replace(record, intent=UNSET) for record in travel.examples()]).parse("will it rain in Oslo")
    assert "intent" not in result.to_dict()
    assert [segment.value for segment in result.segments] == ["Oslo"]


def test_one_example_is_enough():
    assert train([{"text": "hello there", "intent": "greet"}]).parse("hello there").intent == "greet"


def test_a_language_without_spaces_or_a_data_file_trains():
    lines = [f"[{city}](city){ending}" for city in ("東京", "大阪", "京都") for ending in ("の天気", "は雨ですか")]
    records = [parse_markup(line, "weather") for line in lines]
    records += [parse_markup(line, "music") for line in ("音楽をかけて", "曲を再生して", "歌をかけて")]
    assert meaning(train(records, language="ja").parse("札幌の天気")) == (
        "weather",
        [("+", "city", None, "札幌")],
    )


def test_a_value_seen_in_one_role_is_found_in_another():
    records = [record for record in travel.examples() if "Oslo" not in record.text]
    records += [parse_markup("any plane to [Oslo](city/destination), please?", "fly")] * 3
    [segment] = train(records).parse("I need a flight leaving from Oslo").segments
    assert (segment.specifier, segment.value) == ("origin", "Oslo")


def test_segments_without_words_come_last_with_no_offsets():
    def turn(text, *acts, food=None):
        segments = [{"attribute": "act", "value": act} for act in acts]
        return {"text": text, "segments": segments + ([{"attribute": "food", "value": food}] if food else [])}

    foods = ["thai", "greek", "french", "indian"]
    records = [turn(f"{lead} {food} food", food=food) for food in foods for lead in ("i want", "some", "find")]
    records += [turn(text, "thank", "bye") for text in ("thanks", "that is all", "lovely cheers", "we are done")] * 3
    model = train(records)
    [food] = model.parse("find greek food").segments
    assert (food.value, food.text) == ("greek", "greek")
    assert {(one.value, one.start, one.text) for one in model.parse("that is all").segments} >= {("bye", None, None)}


def test_punctuation_that_examples_keep_in_a_span_is_kept():
    lines = [f"wake me at [{hour} {half}. m.](time) please" for hour in ("five", "six") for half in "ap"]
    lines += ["play [Intro (live)](song)", "play [Outro (demo)](song) now"]
    model = train([parse_markup(line, line[:4]) for line in lines])
    assert model.parse("wake me at six p. m. please").segments[0].text == "six p. m."
    assert model.parse("play Intro (live)").segments[0].text == "Intro (live)"


def test_confidence_follows_how_often_the_labels_agree():
    records = [{"text": f"open the door {number}", "intent": "open"} for number in range(300)]
    records += [{"text": "the light", "intent": intent} for intent in ("on", "off") * 300]
    model = train(records)
    assert model.parse("open the door").confidence > 0.9
    either = model.parse("the light", nbest=2)
    assert either.confidence == pytest.approx(0.5, abs=0.2)
    assert either.alternatives[0].confidence == pytest.approx(0.5, abs=0.2)


def test_vectors_from_a_folder_carry_meaning_to_unseen_words_and_into_the_file(tmp_path):
    kinds = {"pet": ["cat", "dog", "rabbit", "hamster"], "fruit": ["pear", "plum", "fig", "mango"]}
    words = [word for run in kinds.values() for word in run] + ["a", "##s"]
    table = np.random.default_rng(0).normal(0, 0.1, (len(words), 20)).astype(np.float32)
    table[:4, 0], table[4:8, 1] = 2, 2
    folder = tmp_path / "vectors"
    folder.mkdir()
    save_file({"embeddings.word_embeddings.weight": table}, folder / "model.safetensors")
    vocabulary = {
        "continuing_subword_prefix": "##",
        "vocab": {w: n for n, w in enumerate(words)},
    }
    (folder / "tokenizer.json").write_text(json.dumps({"model": vocabulary}))
    records = [{"text": f"a {word}", "intent": kind} for kind, run in kinds.items() for word in run[:3]]
    entendre.train(records, vectors=folder).save(tmp_path / "model")
    (folder / "model.safetensors").unlink()
    model = entendre.load(tmp_path / "model")
    assert [model.parse(text).intent for text in ("a hamster", "a mango", "a mangos")] == [
        "pet",
        "fruit",
        "fruit",
    ]


def test_the_default_vectors_know_synonyms():
    lines = {
        "hot": ["it is hot", "so warm today", "it is boiling"],
        "pet": ["feed the cat", "walk the dog", "my pet"],
    }
    model = entendre.train([{"text": text, "intent": name} for name, run in lines.items() for text in run])
    guesses = model.parse_many(["the puppy", "such heat"], nbest=2)
    assert [guess.intent or guess.alternatives[0].intent for guess in guesses] == ["pet", "hot"]


@pytest.mark.parametrize(
    ("records", "options", "message"),
    [
        ([], {}, "no examples"),
        ([{"text": "a", "segments": [{"attribute": "a", "value": json.loads("[" * 600 + "]" * 600)}]}], {}, "nested"),
        ([{"text": "hello"}], {}, "nothing to learn"),
        (
            [{"text": "hi", "segments": [{"attribute": "a", "start": 0, "end": 9}]}],
            {},
            "record 1: .*outside its text",
        ),
        ([{"text": "hi", "intent": "a", "frames": [{"name": "b", "elements": []}]}], {}, "make them agree"),
        ([{"text": "hi", "intent": "a"}], {"engine": "crf"}, "no engine 'crf'"),
        ([{"text": "hi", "intent": "a"}], {"composer": "magic"}, "no composer 'magic'"),
        ([{"text": "hi", "intent": "a"}], {"vectors": "/no/such/folder"}, "--vectors none.*--vectors FOLDER"),
    ],
)
def test_what_cannot_be_trained_is_refused_with_its_cause(records, options, message):
    with pytest.raises(EntendreError, match=message):
        train(records, **options)
