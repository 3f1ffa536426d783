import io
from html.parser import HTMLParser

from rich.console import Console

from entendre import EntendreError
from entendre.records import Context, Element, Frame, Record, Result, Segment
from entendre.scoring import score
from entendre.scoring.pairing import pair_up
from entendre.scoring.report import report_html
from entendre.scoring.tables import print_scores

MARKUP = '"><img src=x>[/bold]\x1b[2J'


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.attributes, self.text = [], set(), ""
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self.tags.append(tag)
        self.attributes.update(name for name, _ in attributes)

    def handle_data(self, data):
        self.text += data


def evaluation():
    """Every figure applies, and every name that a user writes is markup."""
    said = Segment(attribute=MARKUP, specifier=MARKUP, value=MARKUP, start=0, end=9, confidence=0.7)
    frames = [Frame(MARKUP, [Element(MARKUP, 0)])]
    references = [
        Record(text=MARKUP, segments=[said], frames=frames, place=MARKUP, context=Context(prompt=MARKUP)),
        Record(text=MARKUP, intent=MARKUP, segments=[said]),
        Record(text="hm", intent=None),
    ]
    hypotheses = [
        Result(text=MARKUP, intent="doubtful", confidence=0.2),
        Result(text=MARKUP, intent="certain", segments=[said], confidence=0.9),
        EntendreError(MARKUP),
    ]
    return pair_up(references, hypotheses), score(references, hypotheses)


def test_the_page_keeps_markup_as_text_and_loads_nothing():
    page = Page(report_html(*evaluation()))
    assert not {"img", "script", "link"} & set(page.tags) and "src" not in page.attributes
    assert "<img src=x>" in page.text and "\x1b" not in page.text
    assert page.tags.count("svg") == 5  # Three plots and two matrices.


def test_errors_come_most_confident_first():
    errors = Page(report_html(*evaluation())).text.partition("3 of 3 turns are wrong")[2]
    assert errors.index("certain") < errors.index("doubtful") < errors.index("An error stands")


def test_a_perfect_system_has_a_page_too():
    records = [Record(text="hi", intent="greet")]
    assert "Every turn is right" in report_html(pair_up(records, records), score(records, records))


def test_the_terminal_keeps_markup_as_text():
    console = Console(file=io.StringIO(), width=200)
    print_scores(evaluation()[1], console)
    shown = console.file.getvalue()
    assert r"[/bold]\x1b[2J" in shown and "\x1b" not in shown and "Exact tree match" in shown
