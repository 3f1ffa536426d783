"""An evaluation as one HTML page, with no script and nothing loaded from outside."""

from collections.abc import Iterator, Sequence
from html import escape
from importlib.resources import files

from msgspec import UNSET
from msgspec.structs import replace

from entendre import drawing
from entendre.drawing.outline import printable, value_caption
from entendre.readings.correctness import Reading, frames_of, intent_of
from entendre.scoring import plots, tables
from entendre.scoring.figures import Scores
from entendre.scoring.pairing import Pair
from entendre.scoring.segments import label_of
from entendre.scoring.tables import NO_INTENT, NO_SEGMENT, Table, percent

ERRORS_SHOWN = 1_000
_POLICY = "default-src 'none'; style-src 'unsafe-inline'"


def report_html(pairs: Sequence[Pair], scores: Scores) -> str:
    """The page for these turns and their scores."""
    style = drawing.STYLE + (files("entendre.scoring") / "report.css").read_text("utf-8")
    sections = {
        "Calibration": "".join(_confidence(scores)),
        "Figures": "".join(map(_table, tables.details(scores))),
        "Confusions": "".join(_matrices(scores)),
        "Errors": _errors(pairs),
    }
    shown = {title: body for title, body in sections.items() if body}
    links = "".join(f'<a href="#{title.lower()}">{title}</a>' for title in shown)
    cards = "".join(f"<div><dt>{name}</dt><dd>{figure}</dd></div>" for name, figure in tables.headline(scores))
    notes = "".join(f'<p class="aside">{_text(note)}</p>' for note in scores.notes)
    bodies = "".join(
        f'<h2 id="{title.lower()}">{title}</h2><div class="{title.lower()}">{body}</div>'
        for title, body in shown.items()
    )
    return (
        '<!doctype html><html lang="en"><meta charset="utf-8">'
        '<meta name="viewport" content="width=device-width, initial-scale=1">'
        f'<meta http-equiv="Content-Security-Policy" content="{_POLICY}">'
        f'<title>Entendre evaluation</title><style>{style}</style><body class="entendre">'
        f"<header><h1>Evaluation <span>{scores.turns:,} turns</span></h1><nav>{links}</nav></header>"
        f'<main><dl class="cards">{cards}</dl>{notes}{bodies}</main></body></html>\n'
    )


def _text(text: str) -> str:
    return escape(printable(text))


def _figure(title: str, aside: str, body: str) -> str:
    explained = f'<p class="aside">{aside}</p>' if aside else ""
    scrolling = f'<div class="scroll" tabindex="0">{body}</div>'
    return f"<figure><figcaption>{title}</figcaption>{explained}{scrolling}</figure>"


def _table(table: Table) -> str:
    def row(tag: str, cells: Sequence[str]) -> str:
        kinds = ("name" if column < table.names else "number" for column in range(len(cells)))
        marked = (f'<{tag} class="{kind}">{_text(cell)}</{tag}>' for kind, cell in zip(kinds, cells, strict=True))
        return f"<tr>{''.join(marked)}</tr>"

    body = "".join(row("td", cells) for cells in table.rows)
    return _figure(table.title, "", f"<table><thead>{row('th', table.headings)}</thead>{body}</table>")


def _confidence(scores: Scores) -> Iterator[str]:
    for judged, found in (("readings", scores.calibration), ("segments", scores.segment_calibration)):
        if found:
            aside = "Dots on the diagonal mean what they say. Larger dots hold more."
            yield _figure(f"Reliability of {judged}", aside, plots.reliability_plot(found))
    if scores.coverage:
        aside = "Each dot is a threshold, below which a bot would ask to confirm."
        yield _figure("Accuracy against coverage", aside, plots.coverage_plot(scores.coverage))


def _matrices(scores: Scores) -> Iterator[str]:
    for title, labels, confusions, nothing in (
        ("Intents", scores.intents, scores.intent_confusions, NO_INTENT),
        ("Segments", scores.labels, scores.label_confusions, NO_SEGMENT),
    ):
        aside = "Rows are expected, columns found."
        if len(labels) > plots.MATRIX_LABELS:
            aside += f" These are the {plots.MATRIX_LABELS} most confused of {len(labels):,}."
        if labels:
            yield _figure(title, aside, plots.confusion_matrix(labels, confusions, nothing))


def _errors(pairs: Sequence[Pair]) -> str:
    wrong = sorted((pair for pair in pairs if not pair.right), key=lambda pair: -pair.reading.confidence)
    cut = f" The first {ERRORS_SHOWN:,} are shown." if len(wrong) > ERRORS_SHOWN else ""
    count = f"{len(wrong):,} of {len(pairs):,} turns are wrong, most confident first.{cut}"
    return f'<p class="aside">{count if wrong else "Every turn is right."}</p>' + "".join(
        map(_error, wrong[:ERRORS_SHOWN])
    )


def _error(pair: Pair) -> str:
    reference, reading = pair.reference, pair.reading
    nested = bool(reference.frames)
    sure = "" if pair.failed or reading.confidence == 1 else f"{percent(reading.confidence)}% confident"
    where = reference.place or ("" if reference.id is UNSET else f"id {reference.id}")
    asked = reference.context.prompt if reference.context else None
    prompt = f'<p class="prompt">Asked: <q>{_text(asked)}</q></p>' if asked else ""
    found = "<p>An error stands in place of the reading.</p>" if pair.failed else _side(reading, nested)
    return (
        f'<article><p class="where"><b>{sure}</b><span>{_text(where)}</span></p>{prompt}'
        f"<div><h3>Reference</h3>{_side(reference, nested)}</div><div><h3>Result</h3>{found}</div></article>"
    )


def _side(reading: Reading, nested: bool) -> str:
    text, intent = reading.text or "", intent_of(reading)
    said = [text[segment.start : segment.end] if segment.start is not None else None for segment in reading.segments]
    segments = [
        replace(segment, text=words, value=words if segment.value is UNSET else segment.value)
        for segment, words in zip(reading.segments, said, strict=True)
    ]
    verdict = "" if intent is UNSET else f'<b class="intent">{_text(intent or NO_INTENT)}</b>'
    if nested:
        return verdict + drawing.sentence_html(text, segments) + drawing.tree_html(frames_of(reading), segments)
    # The marked sentence already shows a value that is just its words.
    chips = "".join(
        f"<code>{_text(label_of(segment))} = {_text(value_caption(segment) or 'null')}</code>"
        for segment in segments
        if segment.start is None or segment.value != segment.text
    )
    return f'{verdict}{drawing.sentence_html(text, segments)}<p class="meanings">{chips}</p>'
