import csv
import io

import pytest
from corpus_samples import SHEET, marked, read, refusal

ROWS = list(csv.reader(io.StringIO(SHEET)))
EXPECTED = [
    ("Two rooms in Orléans, please", "réserver", [("city", "Orléans")]),
    ('say "no" to parking', "refuse", [("facility", "parking")]),
    ("what's the weather", None, []),
]


@pytest.mark.parametrize("delimiter", ",;\t")
@pytest.mark.parametrize(
    "rows",
    [
        ROWS,
        [row[::-1] for row in ROWS],
        [[" Utterances ", "INTENT"], *ROWS[1:]],
        [["Examples", ""], [], *ROWS[:2], ["", ""], *ROWS[2:]],
        [["", *row, ""] for row in ROWS],
        [*ROWS[:2], ROWS[0], *ROWS[2:]],
    ],
)
def test_a_sheet_reads_the_same_however_it_was_saved(tmp_path, delimiter, rows):
    saved = io.StringIO()
    csv.writer(saved, delimiter=delimiter).writerows(rows)
    records = read(tmp_path, "a.csv", saved.getvalue()).records
    assert [(record.text, record.intent, marked(record)) for record in records] == EXPECTED


def test_two_plain_columns_need_no_header(tmp_path):
    records = read(tmp_path, "a.tsv", "greet\thi there\ngreet\thello\nbye\tsee you\n").records
    assert [(record.intent, record.text) for record in records][::2] == [
        ("greet", "hi there"),
        ("bye", "see you"),
    ]


@pytest.mark.parametrize("order", [1, -1])
def test_an_intent_named_like_a_heading_is_no_header(tmp_path, order):
    rows = ["my balance,query", "what is left,query", "how much,query", "hi there,greet", "hey you,greet"][::order]
    assert [f"{r.text},{r.intent}" for r in read(tmp_path, "a.csv", "\n".join(rows)).records] == rows


def test_columns_that_are_not_read_are_listed(tmp_path):
    assert read(tmp_path, "a.csv", "text,intent,tags\nhi,greet,O\n").notes[0].endswith("not read: tags")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("text,intent\nyes, please,accept\n", "a.csv:2: the row has more cells"),
        ('text,intent\n"two\nlines",a\nhello,\n', "a.csv:4: the row has no intent"),
        ("text,intent\nhi,greet\nho,Greet\n", "a.csv:3: the intent 'Greet' is 'greet' at a.csv:2"),
        ('text,intent\nhi,a\n"open,a\nho,b\n', "a.csv:3: not a valid row"),
        ("text,intent\nto [Rome,go\n", "a.csv:2: unclosed ["),
        ("text,intent\nhi,greet\n#NAME?,cool\n", "a.csv:3: a cell holds the spreadsheet's error"),
        ("text,intent,text\na,b,c\n", "a.csv:1: two columns"),
        ("words,kind\nhi there,greet\nmy balance,query\nho,greet\n", "a.csv:1: found no header"),
        ("words,kind\nhi there,greet\nho,greet\n", "a.csv:1: found no header"),
    ],
)
def test_what_is_ambiguous_is_named(tmp_path, text, message):
    assert refusal(tmp_path, "a.csv", text).startswith(message)
