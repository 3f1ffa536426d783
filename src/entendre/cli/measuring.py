"""The commands that give figures: `evaluate`, `score`, and the papers' tables."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from click import argument, command, option

import entendre
from entendre.cli import options
from entendre.cli.console import note, progress_bar, rich_output, show_json, show_text
from entendre.cli.inputs import Reader
from entendre.cli.outputs import check_output

if TYPE_CHECKING:
    from entendre.records import Record
    from entendre.scoring.pairing import Hypothesis

_report = option("--report", type=options.PATH, metavar="FILE.html", help="Also write a page of figures and errors.")
_corpora = options.together(
    argument("train", type=options.PATH),
    argument("test", type=options.PATH),
    option(
        "--domain", type=options.PATH, metavar="FILE", multiple=True, help="A domain to train with too. Repeatable."
    ),
    options.language,
    options.vectors,
    options.seed,
    options.reader("test"),
)


@command
@options.model
@options.data
@options.as_json
@_report
@options.evidence
@option("--nbest", type=options.READINGS, metavar="N", default=5, help="Readings for oracle accuracy.")
@options.context
@options.reader("test")
def evaluate(
    model: Path, data: tuple[Path, ...], as_json: bool, report: Path | None, reader: Reader, **asked: Any
) -> None:
    """Measure a model on labelled data."""
    if report:
        check_output(report, [model, *data])
    loaded, results = entendre.load(model), []
    with progress_bar() as progress:
        references = reader.corpus(*data).records
        for result in loaded.parse_many(references, **asked):
            results.append(result)
            progress("Parsing", len(results), len(references))
    _show_scores(references, results, as_json, report)


@command
@argument("reference", type=options.PATH)
@argument("hypothesis", type=options.PATH)
@options.as_json
@_report
@options.reader("test")
def score(reference: Path, hypothesis: Path, as_json: bool, report: Path | None, reader: Reader) -> None:
    """Measure any system's records against labelled data."""
    from entendre.formats.hypotheses import read_hypotheses
    from entendre.formats.jsonl import EXTENSIONS
    from entendre.formats.text import extension

    if report:
        check_output(report, [reference, hypothesis])
    references = reader.corpus(reference).records
    if extension(hypothesis) in EXTENSIONS:  # Results, whatever the reference's format and encoding.
        reader = Reader(reader.split, None, "utf-8")
    _show_scores(references, read_hypotheses(hypothesis, **reader.options), as_json, report)


def _show_scores(
    references: "Sequence[Record]", hypotheses: "Sequence[Hypothesis]", as_json: bool, report: Path | None
) -> None:
    from entendre.files import replacing
    from entendre.scoring.pairing import pair_up
    from entendre.scoring.scorer import score_pairs
    from entendre.scoring.tables import print_scores

    pairs = pair_up(references, hypotheses)
    scores = score_pairs(pairs)
    if report:
        from entendre.scoring.report import report_html

        with replacing(report) as file:
            file.write(report_html(pairs, scores).encode())
        note(f"Wrote {report}.")
    if as_json:
        show_json(scores.to_dict())
    else:
        with rich_output() as console:
            print_scores(scores, console)


@command
@_corpora
def table2(**given: Any) -> None:
    """Print the 2+1-level paper's table of error rates."""
    from entendre.papers.table2 import table2

    _show_table(table2, **given)


@command
@_corpora
@options.engine
def table7(**given: Any) -> None:
    """Print the frame composition paper's table of F-measures."""
    from entendre.papers.table7 import table7

    _show_table(table7, **given)


def _show_table(
    tabulate: Callable[..., Any], train: Path, test: Path, domain: tuple[Path, ...], reader: Reader, **training: Any
) -> None:
    with progress_bar() as progress:
        examples = reader._replace(split="train").corpus(*domain, train)
        table = tabulate(examples, reader.corpus(test), progress=progress, **training)
    show_text(table.markdown())
