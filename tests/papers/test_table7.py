import pytest
from msgspec.structs import replace

from entendre.domain import Corpus
from entendre.errors import EntendreError
from entendre.formats.markup import parse_markup
from entendre.papers.table7 import table7
from entendre.records import Record

CITIES = ["Lyon", "Nice", "Paris", "Lille"]
TRAIN = Corpus(
    records=[
        parse_markup(line.format(city), intent=intent)
        for city in CITIES
        for intent, line in [
            ("go", "drive to [[{}](city)](to>@place)"),
            ("weather", "rain in [[{}](city)](at>@place)"),
        ]
    ]
)


def test_each_composer_is_scored_under_each_condition_that_the_records_allow():
    misheard = replace(TRAIN.records[0], asr={"nbest": [{"text": "rain in Lyon", "p": 1}]})
    table = table7(TRAIN, Corpus(records=[misheard, *TRAIN.records[1:]]), vectors="none")
    assert [(row.condition, row.composer, row.trees.frames.pooled.f1) for row in table.rows] == [
        (condition, composer, f1)
        for condition, f1 in [("REF", 1), ("SLU", 1), ("ASR + SLU", 0.5)]
        for composer in ["compact", "factored", "two-level", "learned"]
    ]
    assert "| ASR + SLU | two-level | 0.50 / 0.50 / 0.500 |" in table.markdown()
    assert "Word error rate: ASR + SLU 66.7%." in table.markdown()


def test_a_test_corpus_without_trees_is_refused():
    with pytest.raises(EntendreError, match="no tree to score"):
        table7(TRAIN, Corpus(records=[Record(text="drive")]), vectors="none")
