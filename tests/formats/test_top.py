import csv
import io

import pytest
from corpus_samples import TOP, marked, read, refusal

from entendre.records import Element, Frame

KIN = Frame("KIN", [Element("OF", 0)], start=5, end=14)
SEND = Frame("SEND", [Element("TO", frame=KIN), Element("AT", 1), Element("BODY")], start=0, end=20)


def test_offsets_are_into_the_raw_utterance(tmp_path):
    (record,) = read(tmp_path, "a.tsv", TOP).records
    assert (record.text, record.intent, record.frames) == ("Text Zoé's dad, 9am!", "SEND", [SEND])
    assert marked(record) == [("OF", "Zoé"), ("AT", "9am")]


@pytest.mark.parametrize("delimiter", ",;\t")
@pytest.mark.parametrize("quoting", [csv.QUOTE_MINIMAL, csv.QUOTE_ALL])
@pytest.mark.parametrize("order", [1, -1])
def test_a_spreadsheet_may_have_saved_it(tmp_path, delimiter, quoting, order):
    saved = io.StringIO()
    rows = [line.split("\t")[::order] for line in TOP.splitlines()]
    csv.writer(saved, delimiter=delimiter, quoting=quoting).writerows([["My trees"], *rows])
    assert [record.frames for record in read(tmp_path, "a.csv", saved.getvalue()).records] == [[SEND]]


def test_a_tree_alone_spells_its_text(tmp_path):
    (record,) = read(tmp_path, "a.txt", r"[IN:PLAY play [SL:SONG \[intro\]]]").records
    assert (record.text, marked(record)) == ("play [intro]", [("SONG", "[intro]")])


def test_a_decoupled_tree_finds_whole_words(tmp_path):
    (record,) = read(tmp_path, "a.tsv", "meet at the time with me\t[IN:MEET [SL:WHO me ] ]").records
    assert (record.segments[0].start, record.segments[0].end) == (22, 24)


@pytest.mark.parametrize(
    ("tree", "cause"),
    [
        ("[IN:A [SL:B a ]", "A is never closed"),
        ("[IN:A a ] ]", "closes nothing"),
        ("[IN:A [IN:B a ] ]", "slots go in intents"),
        ("[IN:A [a ] ]", "neither"),
        ("[IN:A b ]", "'b' is not in"),
        ("[IN:A [SL:B " * 5_000, "nested more than"),
        ("a", "no tree"),
    ],
)
def test_a_bad_tree_names_its_line(tmp_path, tree, cause):
    message = refusal(tmp_path, "a.tsv", f"{TOP}x\ta\t{tree}")
    assert message.startswith("a.tsv:3: ") and cause in message


@pytest.mark.parametrize(
    ("text", "words", "span"),
    [("İzmir’s ZOO", "izmir 's zoo", (0, 11)), ("at noon on Monday", "on", (8, 10)), ("at noon", "on", (5, 7))],
)
def test_words_are_found_whole_in_any_case_and_with_either_apostrophe(tmp_path, text, words, span):
    (segment,) = read(tmp_path, "a.tsv", f"{text}\t[IN:GO [SL:TO {words} ] ]").records[0].segments
    assert (segment.start, segment.end) == span
