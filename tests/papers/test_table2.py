import pytest

from entendre.domain import Corpus
from entendre.errors import EntendreError
from entendre.formats.markup import parse_markup
from entendre.papers.table2 import table2
from entendre.records import Record


def synthetic(towns):
    lines = [
        f"[{task}](task={task}) please for the town of [{town}](city/{task})"
        for task in ("book", "cancel")
        for town in towns
    ]
    return Corpus(records=list(map(parse_markup, lines)))


def test_two_step_specifiers_remove_errors_that_only_the_full_rate_counts():
    table = table2(synthetic(["Leeds", "York", "Bath", "Hull"] * 3), synthetic(["York"]), vectors="none")
    rows = {row.name: row for row in table.rows}
    assert (rows["modes"].errors.full.rate, rows["modes"].errors.relaxed.rate) == (0.25, 0)
    assert rows["specifiers"].errors.full.rate == 0
    assert (rows["modes"].concepts, rows["specifiers"].concepts) == (4, 3)
    assert "| modes | 4 | 25.0 | 25.0 | 0.0 | 0.0 |" in table.markdown()
    assert table.markdown().splitlines()[-1].startswith("| default engine |")


def test_a_corpus_without_segments_is_refused():
    with pytest.raises(EntendreError, match="no test record"):
        table2(synthetic(["York"]), Corpus(records=[Record(text="hello", intent="greet")]))
