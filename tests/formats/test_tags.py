import random

import pytest
from corpus_samples import CONLL, marked, read, refusal, write
from msgspec import UNSET
from seqeval.metrics.sequence_labeling import get_entities

from entendre import formats


def test_a_bio_folder_gives_spans_and_intents(tmp_path):
    write(tmp_path, "seq.in", "fly  to new york boston \n")
    write(tmp_path, "seq.out", "O O B-to.city I-to.city B-to.city\n")
    write(tmp_path, "label", "flight \n")
    (record,) = formats.read(tmp_path).records
    assert record.intent == "flight" and marked(record) == [("to.city", "new york"), ("to.city", "boston")]


def test_untidy_tags_are_read_as_seqeval_reads_them(tmp_path):
    draw = random.Random(0)
    names = ["O", *(f"{prefix}-{name}" for prefix in "BIES" for name in ("a", "b-c"))]
    rows = [draw.choices(names, k=8) for _ in range(300)]
    write(tmp_path, "seq.in", "w w w w w w w w\n" * len(rows))
    write(tmp_path, "seq.out", "\n".join(map(" ".join, rows)))
    for tags, record in zip(rows, formats.read(tmp_path).records, strict=True):
        assert [(s.attribute, s.start // 2, s.end // 2) for s in record.segments] == get_entities(tags)
        assert record.intent is UNSET


@pytest.mark.parametrize(
    ("tags", "message"),
    [
        ("O O\nO O", "seq.out:2: there are 2 tags for 1 words"),
        ("O city\nO", "seq.out:1: 'city' is not a tag"),
        ("O O", "seq.out:2: it has 1 filled lines, and seq.in has 2"),
    ],
)
def test_files_that_disagree_are_named(tmp_path, tags, message):
    write(tmp_path, "seq.out", tags)
    assert refusal(tmp_path, "seq.in", "a b\nc").startswith(message)


@pytest.mark.parametrize("name", ["a.conll", "a.txt", "a.tsv"])
@pytest.mark.parametrize("text", [CONLL, CONLL.replace(" B-", "\tB-").replace(" O", "\tO")])
def test_conll_is_told_by_its_shape(tmp_path, name, text):
    first, second = read(tmp_path, name, text).records
    assert (first.intent, marked(first)) == ("réserver", [("city", "Saint Étienne")])
    assert marked(second) == [("rank", "#1")]


def test_conll_may_number_its_words_and_have_more_columns(tmp_path):
    text = "-DOCSTART- -X- O\n\n# intent: go\n1\tto\tgo\tO\n2\tRome\tgo\tB-city\n"
    (record,) = read(tmp_path, "a.conll", text).records
    assert (record.text, record.intent, marked(record)) == ("to Rome", "go", [("city", "Rome")])


def test_conll_may_put_the_tag_first(tmp_path):
    (record,) = read(tmp_path, "a.bio", "O\tto\nB-city\tNew\nI-city\tYork\n").records
    assert (record.text, marked(record)) == ("to New York", [("city", "New York")])


def test_a_word_without_a_tag_is_named(tmp_path):
    assert refusal(tmp_path, "a.conll", "to O\nRome\n").startswith("a.conll:2: 'Rome' stands alone")


def test_sentences_that_end_like_a_tag_stay_plain_text(tmp_path):
    corpus = read(tmp_path, "a.txt", "send an E-mail\nwhat time is it\nplay some jazz\n")
    assert [record.text for record in corpus.records] == [
        "send an E-mail",
        "what time is it",
        "play some jazz",
    ]
