import json

from corpus_samples import MASSIVE, marked, read, refusal


def test_the_partition_is_chosen_and_the_locale_gives_the_language(tmp_path):
    corpus = read(tmp_path, "a.jsonl", MASSIVE)
    assert corpus.domain.language == "fr"
    assert [(record.intent, marked(record)) for record in corpus.records] == [("set", [("time", "8 h")])]
    assert [record.intent for record in read(tmp_path, "a.jsonl", MASSIVE, split="test").records] == ["stop"]
    assert len(read(tmp_path, "a.jsonl", MASSIVE, split=None).records) == 2


def test_a_missing_partition_names_those_present(tmp_path):
    assert "no 'dev' split, only test, train" in refusal(tmp_path, "a.jsonl", MASSIVE, split="validation")


def test_offsets_are_into_the_utterance_without_the_spaces_of_the_markup(tmp_path):
    row = {"utt": "明天九点叫我", "annot_utt": "[date : 明天] [time : 九点] 叫我"}
    (record,) = read(tmp_path, "a.jsonl", json.dumps(row)).records
    assert record.text == row["utt"] and marked(record) == [("date", "明天"), ("time", "九点")]


def test_an_unclosed_slot_is_named(tmp_path):
    assert refusal(tmp_path, "a.jsonl", MASSIVE.replace("8 h]", "8 h")).startswith("a.jsonl:1: ")


def test_rows_of_an_unknown_partition_are_noted(tmp_path):
    corpus = read(tmp_path, "a.jsonl", MASSIVE.replace('"test"', '"trian"').replace('"train"', '"train "'))
    assert len(corpus.records) == 1 and "'trian'" in corpus.notes[0]
