import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec import UNSET

from entendre.errors import EntendreError
from entendre.formats.markup import parse_markup, to_markup
from entendre.formats.markup.syntax import parse_pieces
from entendre.formats.markup.writing import escape
from entendre.records import Element, Frame, Record, Segment


def test_a_label_gives_mode_attribute_specifier_and_value():
    record = parse_markup("😀 à [Lyon](city) mais [pas de parking](-facility/hotel=parking)")
    assert record.text == "😀 à Lyon mais pas de parking"
    assert record.segments == [
        Segment(attribute="city", start=4, end=8),
        Segment(mode="-", attribute="facility", specifier="hotel", value="parking", start=14, end=28),
    ]
    assert record.intent is UNSET
    assert record.frames is None


@pytest.mark.parametrize(
    ("written", "value"),
    [
        ("null", None),
        ("2", 2),
        ("-2.50", -2.5),
        ("true", True),
        ("007", "007"),
        ("12:30", "12:30"),
        ("no", "no"),
        ("2027-03-05", "2027-03-05"),
        ("New York", "New York"),
        ('"12"', "12"),
        ('"a (b)"', "a (b)"),
        ('{"amount": 80, "currency": null}', {"amount": 80, "currency": None}),
    ],
)
def test_values_keep_their_type_both_ways(written, value):
    record = parse_markup(f"[x](a={written})")
    assert repr(record.segments[0].value) == repr(value)
    assert parse_markup(to_markup(record)) == record


def test_a_constant_has_no_span_and_leaves_no_gap():
    record = parse_markup("lights [](domain=light) on [](?state)")
    assert record.text == "lights on"
    assert [(s.value, s.start) for s in record.segments] == [("light", None), (None, None)]


def test_repeated_frames_keep_their_own_elements():
    record = parse_markup("[[two](n) with [ham](with>top)](@pizza) and [[one](n)](item>@pizza)", "order")
    first = Frame("pizza", [Element("n", 0), Element("with", 1)], start=0, end=12)
    second = Frame("pizza", [Element("n", 2)], start=17, end=20)
    assert record.frames == [Frame("order", [Element("pizza", frame=first), Element("item", frame=second)])]
    assert parse_markup(to_markup(record), "order") == record


def test_several_roots_imply_the_intent():
    line = "[light the [hall](room)](!turn_on) and [lock up](!lock)"
    record = parse_markup(line)
    assert (record.intent, [frame.name for frame in record.frames]) == ("turn_on", ["turn_on", "lock"])
    assert to_markup(record) == line


def test_crossing_frames_are_written_flat():
    segments = [Segment(attribute=name, start=2 * at, end=2 * at + 1) for at, name in enumerate("abc")]
    inner = Frame("f", [Element("a", 0), Element("c", 2)])
    frames = [Frame("i", [Element("f", frame=inner), Element("b", 1)])]
    assert to_markup(Record(text="x y z", segments=segments, frames=frames)) == "[x](a) [y](b) [z](c)"


@pytest.mark.parametrize(
    ("line", "said"),
    [
        ("to [Lyon", "unclosed \\["),
        ("to [Lyon](city", "unclosed label"),
        ("to [Lyon](city=Lyon and [Nice](city)", "unclosed value"),
        ("to [Lyon] (city)", "no label"),
        ("to Lyon](city)", "closes nothing"),
        ("[Lyon](city:Paris)", "=value"),
        ('[Lyon](city="Paris)', "not valid JSON"),
        ("[to [Lyon](city)](place)", "only frames hold"),
        ("[a](!x) [b](c)", "outside every root"),
        ("[[a](!x)](@y)", "root frame"),
        ("[a](@y)", "needs an intent"),
        ("a [](b)", "neither words nor a value"),
        ("[](b=1)", "no words"),
        ("[" * 5000, "nested"),
    ],
)
def test_bad_markup_says_what_is_wrong(line, said):
    with pytest.raises(EntendreError, match=said):
        parse_markup(line)


@settings(derandomize=True, deadline=None)
@given(st.text("[](){}<>|\\ a=", min_size=1).filter(str.strip))
def test_escaped_text_stays_text(text):
    assert parse_markup(escape(text)).text == text
    assert "".join(parse_pieces(escape(text), template=True)) == text


@settings(derandomize=True, deadline=None, max_examples=300)
@given(st.lists(st.sampled_from([*'[](){}|\\ =/>"-?@!', "a", "](a)", "](@f)", "](!r)", "=1", "é"])))
def test_any_line_is_read_or_refused(signs):
    try:
        record = parse_markup("".join(signs), "r")
    except EntendreError:
        return
    assert parse_markup(to_markup(record), "r").text == record.text
