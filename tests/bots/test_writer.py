import pytest
from click.testing import CliRunner
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from msgspec import UNSET
from msgspec.structs import replace

from entendre.cli import app
from entendre.domain import Attribute, Corpus, Domain, Entry
from entendre.errors import EntendreError
from entendre.formats import read
from entendre.formats.bots import write_domain
from entendre.formats.bots.writer import meaning
from entendre.formats.markup import parse_markup
from entendre.hotel import domain_path
from entendre.records import Context, Element, Frame, Record, Segment

ENGLISH = Domain(language="en")


def again(corpus, folder):
    notes = write_domain(corpus, folder / "out.yml")
    return read(folder / "out.yml"), notes


def test_the_hotel_domain_survives(tmp_path):
    corpus = read(domain_path("fr"))
    back, notes = again(corpus, tmp_path)
    assert replace(back.domain, rules=[]) == replace(corpus.domain, rules=[])
    assert [rules.text for rules in back.domain.rules] == [rules.text for rules in corpus.domain.rules]
    assert sorted(map(meaning, back.records)) == sorted(map(meaning, corpus.records))
    assert any("templates" in note for note in notes)


def test_values_keep_their_types(tmp_path):
    values = [
        "no",
        "12",
        "null",
        "1e+20",
        "a: b",
        "value",
        "",
        " a",
        2,
        1e20,
        1e-100,
        True,
        None,
        {"amount": 1, "unit": "2"},
    ]
    domain = Domain(language="no", attributes={"on": Attribute(values=[Entry(v, ["x"]) for v in values])})
    assert repr(again(Corpus(domain=domain), tmp_path)[0].domain) == repr(domain)


def test_what_markup_cannot_say_is_kept_as_a_record(tmp_path):
    shared = [Element("a", frame=Frame("f", [], id=1)), Element("b", ref=1)]
    records = [
        Record(text="shared", intent="i", frames=[Frame("i", shared)]),
        Record(asr={"nbest": [{"text": "no", "p": 0.5}]}, intent="i"),
        Record(text="e\u0301 x", intent="i", segments=[Segment(attribute="a b", start=3, end=4)]),
        replace(parse_markup("[2](n)", None), context=Context(expects=["n"], now="2027-03-05")),
    ]
    back, notes = again(Corpus(records=[replace(records[0], id=7), *records[1:]], domain=ENGLISH), tmp_path)
    assert [replace(record, place="") for record in back.records] == records
    assert [note.partition(": ")[2] for note in notes] == [
        "examples that markup cannot express are written as records (3)",
        "examples lose their ids (1)",
    ]


def test_rasas_own_domain_is_never_replaced(write):
    path = write("domain.yml", "responses: {utter_hi: [text: hi]}")
    with pytest.raises(EntendreError, match="left as it is"):
        write_domain(Corpus(domain=ENGLISH), path)
    assert "utter_hi" in path.read_text()


def test_a_language_is_needed(tmp_path):
    with pytest.raises(EntendreError, match="--language"):
        write_domain(Corpus(), tmp_path / "out.yml")


@settings(derandomize=True, deadline=None, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    text=st.text("[](){}<>|\\ a1#:-'\"\n\t\x85\u2028😀", min_size=2),
    value=st.sampled_from([UNSET, None, 1.5]) | st.text('a1() ="{\n', max_size=3),
)
def test_any_words_survive(tmp_path, text, value):
    record = Record(text=text, intent="i", segments=[Segment(attribute="a", value=value, start=0, end=2)])
    (back,) = again(Corpus(records=[record], domain=ENGLISH), tmp_path)[0].records
    assert replace(back, place="") == record


def test_convert_never_replaces_an_included_file(write):
    shared = write("shared.yml", "parts: {hi: [hello]}")
    bot = write("bot.yml", "format: 1\nlanguage: en\ninclude: shared.yml\nexamples: [<hi>]")
    assert CliRunner().invoke(app, ["convert", str(bot), "-o", str(shared)]).exit_code != 0
    assert shared.read_text() == "parts: {hi: [hello]}"
