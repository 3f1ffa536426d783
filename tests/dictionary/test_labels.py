"""Tidying labels, and finding the words of those that have none. The data is synthetic."""

import random
from collections import Counter, defaultdict

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from entendre.dictionary import association
from entendre.dictionary.aligner import align
from entendre.dictionary.dictionary import learn_dictionary
from entendre.dictionary.tidy import tidy
from entendre.domain import Attribute, Domain, Entry
from entendre.formats.markup import parse_markup
from entendre.records import Context, Element, Frame, Record, Segment


def spanning(text, *spans, **keys):
    segments = [Segment(attribute=f"a{index}", start=start, end=end) for index, (start, end) in enumerate(spans)]
    return Record(text=text, segments=segments, **keys)


def words(record):
    return [(segment.attribute, segment.text) for segment in record.segments]


def aligned(lines, domain=None, **keys):
    records, _ = tidy([parse_markup(line, **keys) if isinstance(line, str) else line for line in lines])
    return align(records, domain or Domain(), "en")


def test_untidy_spans_are_repaired_and_counted_once():
    record = spanning("fly to New York on Monday", (19, 22), (6, 16), (11, 15), (3, 4), place="a.jsonl:3")
    (first, _), notes = tidy([record, record])
    assert words(first) == [("a1", "New York"), ("a0", "Monday")]
    assert len(notes) == 4
    assert all(note.startswith("2 ") and "a.jsonl:3" in note for note in notes)
    assert record.segments[0].end == 22


def test_of_two_equal_spans_the_first_is_kept():
    assert words(tidy([spanning("at noon", (3, 7), (3, 7))])[0][0]) == [("a0", "noon")]


def test_frames_follow_their_segments_and_give_the_intent():
    frame = Frame("go", [Element("to", 0), Element("gone", 1), Element("in", frame=Frame("f", [], segment=2))])
    (record,), _ = tidy([spanning("Rome Oslo", (5, 9), (4, 4), (0, 4), frames=[frame])])
    assert record.intent == "go"
    assert record.frames == [Frame("go", [Element("to", 1), Element("in", frame=Frame("f", [], segment=0))])]


def test_a_value_said_outright_needs_one_example():
    domain = Domain(attributes={"city": Attribute(values=[Entry("New York", ["the Big Apple"])])})
    (record,) = aligned(["[](guests=3)[](food=italian)[](city=New York)Italian in the big apple for three"], domain)
    assert words(record) == [("food", "Italian"), ("city", "the big apple"), ("guests", "three")]


def test_a_date_is_found_by_its_examples_clock():
    segment = Segment(attribute="date", value="2027-03-02")
    (record,) = aligned([Record(text="not today but tomorrow", segments=[segment], context=Context(now="2027-03-01"))])
    assert words(record) == [("date", "tomorrow")]


def test_a_segment_with_only_its_text_is_found():
    (record,) = aligned([Record(text="call Anna now", segments=[Segment(attribute="who", text="anna")])])
    assert (record.segments[0].start, record.segments[0].end) == (5, 9)


def test_a_given_span_is_never_overlapped():
    (record,) = aligned(["[](food=thai)at the [Thai Palace](name)"])
    assert words(record) == [("name", "Thai Palace"), ("food", None)]


def test_equal_values_go_to_the_attribute_whose_words_are_beside_them():
    lines = [f"[]({name}={n})i need {n} {name}" for name in ("rooms", "stars") for n in (1, 3, 4)]
    record = aligned([*lines, "[](rooms=2)[](stars=2)2 stars and 2 rooms"])[-1]
    assert [segment.attribute for segment in record.segments] == ["stars", "rooms"]


def test_reliable_words_get_a_span_and_diffuse_meanings_do_not():
    rng = random.Random(0)
    chatter = [f"{first}{second}" for first in "bcdfghjklmnp" for second in ("ab", "ob", "ub", "eb", "ib")]
    said = {"?phone=null": "phone number", "wifi=true": "internet", "act=select": "", "act=thank": ""}
    lines = []
    for _ in range(300):
        labels = rng.sample(sorted(said), rng.randint(1, 2))
        text = " ".join(f"{rng.choice(chatter)} {said[label]}" for label in labels)
        lines.append("".join(f"[]({label})" for label in labels) + text)
    found = {pair for record in aligned(lines) for pair in words(record)}
    assert found == {("phone", "phone number"), ("wifi", "internet"), ("act", None)}


def test_an_intents_constant_stays_unsaid_even_where_a_word_spells_it():
    records = aligned(["[](domain=light)light on", "[](domain=light)turn the light on"], intent="turn_on")
    assert [words(record) for record in records] == [[("domain", None)]] * 2


def test_association_matches_the_textbook_loops():
    rng = random.Random(1)
    turns = [(rng.sample("abcdefg", rng.randint(0, 4)), rng.sample("XYZ", rng.randint(0, 2))) for _ in range(40)]
    frequency = Counter(unit for units, _ in turns for unit in units)
    expected = meetings = Counter((s, u) for units, sources in turns for u in units for s in sources)
    for _ in range(association._ROUNDS):
        t = {(s, u): n / sum(m for (r, _), m in expected.items() if r == s) for (s, u), n in expected.items()}
        expected = defaultdict(float)
        for units, sources in turns:
            for u in units:
                total = association._BACKGROUND * frequency[u] / frequency.total() + sum(t[s, u] for s in sources)
                for s in sources:
                    expected[s, u] += t[s, u] / total
    shares = {pair: n / meetings[pair] for pair, n in expected.items() if n / meetings[pair] >= association._FAINT}
    assert association.associate(turns) == pytest.approx(shares)


@st.composite
def records(draw):
    text = draw(st.text("ab 1.é\u0301-😀", max_size=12))
    offset = st.integers(0, len(text))
    spans = draw(st.lists(st.just((None, None)) | st.tuples(offset, offset).map(sorted), max_size=4))
    labels = st.sampled_from([{}, {"value": None}, {"value": "a"}, {"value": 1}, {"value": [1]}, {"text": "b"}])
    segments = [Segment(attribute=draw(st.sampled_from("xy")), start=a, end=b, **draw(labels)) for a, b in spans]
    return Record(text=text, segments=segments)


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.lists(records(), max_size=4))
def test_any_labels_end_sorted_and_disjoint(examples):
    examples = align(tidy(examples)[0], Domain(), "en")
    learn_dictionary(Domain(), examples, "en")
    for record in examples:
        spanned = [segment for segment in record.segments if segment.start is not None]
        bounds = [bound for segment in spanned for bound in (segment.start, segment.end)]
        assert bounds == sorted(bounds)
        assert record.segments[: len(spanned)] == spanned
        assert all(segment.text and segment.text == record.text[segment.start : segment.end] for segment in spanned)
