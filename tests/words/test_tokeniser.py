"""Words, their offsets, and what is folded away."""

import unicodedata

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from entendre.words.tokeniser import APOSTROPHE, JOINED, PAUSE, STOP, split, split_all, tokenise


def said(text):
    return [text[word.start : word.end] for word in split(text)]


def keys(text):
    return tokenise([text]).table["key"].tolist()


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("l'hôtel", ["l", "hôtel"]),
        ("l’ hôtel", ["l", "hôtel"]),
        ("réveille-moi", ["réveille", "moi"]),
        ("Anna's, then", ["Anna", "s", "then"]),
        ("14h30 80€ 3nights", ["14", "h", "30", "80", "€", "3", "nights"]),
        ("2,5 at 8:00 on 03/04.", ["2,5", "at", "8:00", "on", "03/04"]),
        ("7 p.m. in the U.S.A", ["7", "p.m.", "in", "the", "U.S.A"]),
        ("👍🏽 İstanbul e\u0301te\u0301", ["👍🏽", "İstanbul", "e\u0301te\u0301"]),
        ("दिल्ली में", ["दिल्ली", "में"]),
        ("東京へ go", ["東", "京", "へ", "go"]),
        (" ?! ", []),
    ],
)
def test_words_are_cut_at_exact_offsets(text, words):
    assert said(text) == words


def test_case_accents_and_punctuation_do_not_change_a_word():
    assert keys("L’Hôtel, À İzmir à 7 P.M.!") == keys("l hotel a izmir a 7 pm")
    assert keys("cœur ５") == keys("coeur 5")


def test_punctuation_is_kept_as_the_gap_before_a_word():
    assert [word.gap for word in split("non, l'été14")] == [STOP, PAUSE, APOSTROPHE, JOINED]


@settings(derandomize=True, deadline=None, max_examples=200)
@given(st.lists(st.text(max_size=20), max_size=4))
def test_any_texts_give_ordered_words_alone_or_together(texts):
    assert split_all(texts) == [split(text) for text in texts]
    for text in texts:
        bounds = [0, *(offset for word in split(text) for offset in (word.start, word.end)), len(text)]
        assert bounds == sorted(bounds)


@pytest.mark.parametrize("text", ["Saint-Étienne où ça", "한국어 말", "Việt Nam"])
def test_composed_and_decomposed_accents_are_the_same(text):
    assert keys(unicodedata.normalize("NFD", text)) == keys(text)
