from html.parser import HTMLParser

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from rich.console import Console

from entendre.drawing import reading_html, sentence_html
from entendre.drawing.outline import percent, stretches, value_caption
from entendre.drawing.terminal import reading_lines
from entendre.records import Element, Frame, Result, Segment


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.text = [], ""
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self.tags.append((tag, attributes))

    def handle_data(self, data):
        self.text += data


def drawn(result, width=80):
    console = Console(width=width, color_system=None)
    with console.capture() as capture:
        console.print(reading_lines(result, width))
    return "\n".join(line.rstrip() for line in capture.get().splitlines()).strip()


def booking():
    segments = [
        Segment(attribute="rooms", specifier="booking", value=2, start=0, end=13, confidence=0.99),
        Segment(attribute="city", value="Lyon", start=16, end=20, confidence=0.9),
        Segment(mode="-", attribute="facility", value="parking", start=26, end=40, confidence=0.5),
    ]
    hotel = Frame("hotel", [Element("city", 1), Element("facility", 2)], id=1)
    frames = [Frame("book", [Element("rooms", 0), Element("at", frame=hotel), Element("pay", ref=1)])]
    text = "deux chambres à Lyon mais pas de parking"
    others = [Result(text=text, intent=None, confidence=0.004)]
    return Result(text=text, intent="book", confidence=0.93, segments=segments, frames=frames, alternatives=others)


def everywhere(words):
    """A result that holds `words` in every place where a user's text can stand."""
    segment = Segment(attribute=words, specifier=words, value=words, start=0, end=len(words))
    frames = [Frame(words, [Element(words, 0), Element(words, ref=words)], id=words)]
    other = Result(text=words + ".", intent=words, segments=[segment], frames=frames)
    return Result(text=words, intent=words, segments=[segment], frames=frames, alternatives=[other])


def test_the_terminal_shows_segments_values_tree_and_alternatives():
    assert drawn(booking()).splitlines() == [
        "deux chambres à Lyon mais pas de parking",
        "━━━━━━━━━━━━━   ━━━━      ━━━━━━━━━━━━━━",
        "+ rooms         + city    - facility",
        "",
        "+ rooms/booking  2        99%",
        "+ city           Lyon     90%",
        "- facility       parking  50%",
        "",
        "book  confidence 93%",
        "├── rooms + 2",
        "├── at hotel #1",
        "│   ├── city + Lyon",
        "│   └── facility - parking",
        "└── pay → hotel #1",
        "",
        "or <1%  out of scope",
    ]


def test_a_narrow_terminal_keeps_each_caption_under_its_words():
    assert drawn(booking(), 30).splitlines()[3:6] == ["pas de parking", "━━━━━━━━━━━━━━", "- facility"]


def test_markup_and_escape_sequences_stay_text_at_the_terminal():
    shown = drawn(everywhere("[red]:smile:\x1b[2J\x9b\u202e"), 200)
    assert r"[red]:smile:\x1b[2J\x9b\u202e" in shown
    assert not {"\x1b", "\x9b", "\u202e"} & set(shown)


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.lists(st.sampled_from([*"<>\"'&\x00\ud800", "<script>", "</p>", "<!--", "&lt;"]), min_size=1))
def test_users_text_never_changes_a_pages_structure(pieces):
    html = reading_html(everywhere("".join(pieces)))
    assert Page(html.encode().decode()).tags == Page(reading_html(everywhere("plain"))).tags


def test_an_alternative_shows_its_confidence_and_what_sets_it_apart():
    result = booking()
    other = [result.segments[0], Segment(mode="?", attribute="city", value="Lyon")]
    result.alternatives = [Result(text=result.text, intent="ask", confidence=0.05, segments=other)]
    page = Page(reading_html(result).partition("Alternatives")[2])
    assert "5%ask" in page.text
    chips = [value for _, attributes in page.tags for _, value in attributes if value.startswith("chip")]
    assert chips == ["chip unchanged", "chip asked"]


def test_modes_are_told_by_more_than_colour():
    result = booking()
    page = Page(sentence_html(result.text, result.segments))
    assert "pas de parking−facility" in page.text
    assert any(("aria-label", "negated") in attributes for _, attributes in page.tags)


@settings(derandomize=True, max_examples=60)
@given(st.lists(st.none() | st.tuples(st.integers(0, 6), st.integers(0, 6)).map(sorted)))
def test_untidy_spans_neither_lose_nor_repeat_words(spans):
    segments = [Segment(attribute="a", start=span and span[0], end=span and span[1]) for span in spans]
    assert "".join(words for words, _ in stretches("abcdef", segments)) == "abcdef"


def test_a_notebook_gets_the_same_drawing_with_its_style():
    html = booking()._repr_html_()
    assert html.startswith("<style>")
    assert reading_html(booking()) in html


@pytest.mark.parametrize(
    ("value", "caption"),
    [
        ({"from": None, "to": {"amount": 80, "currency": "EUR"}}, "≤ 80 EUR"),
        ({"from": "2027-05-03", "to": "2027-05-05"}, "2027-05-03 → 2027-05-05"),
        ({"amount": 19, "unit": None}, "19"),
        (False, "false"),
        (None, ""),
    ],
)
def test_values_are_captioned_briefly(value, caption):
    assert value_caption(Segment(attribute="a", value=value)) == caption


def test_a_confidence_is_never_rounded_to_certainty():
    assert [percent(p) for p in (0, 0.001, 0.5, 0.999, 1)] == ["0%", "<1%", "50%", ">99%", "100%"]
