"""The commands that give figures: `evaluate`, `score`, and the papers' tables."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from entendre import limits
from entendre.cli import options
from entendre.errors import EntendreError

if TYPE_CHECKING:
    from entendre.records import Record, Result

_Report = Annotated[Path | None, Option(metavar="FILE.html", help="Also write a page of figures and errors.")]


def evaluate(
    model: options.ModelFile,
    data: options.Data,
    as_json: options.AsJson = False,
    report: _Report = None,
    evidence: options.From = None,
    nbest: Annotated[int, Option(metavar="N", min=1, max=limits.READINGS, help="Readings for oracle accuracy.")] = 5,
    context: options.GivenContext = None,
    split: options.Split = "test",
    format: options.Format = None,
    encoding: options.Encoding = "utf-8",
) -> None:
    """Measure a model on labelled data."""
    from entendre.api import load
    from entendre.cli.console import progress_bar
    from entendre.cli.inputs import read_context, read_corpus
    from entendre.cli.outputs import check_output

    if report:
        check_output(report, [model, *data])
    loaded, given, results = load(model), read_context(context), []
    with progress_bar() as progress:
        references = read_corpus(data, split, format, encoding).records
        for result in loaded.parse_many(references, context=given, nbest=nbest, evidence=options.chosen(evidence)):
            results.append(result)
            progress("Parsing", len(results), len(references))
    _show_scores(references, results, as_json, report)


def score(
    reference: Annotated[Path, Argument(metavar="REFERENCE", help="Labelled data, in any format.")],
    hypothesis: Annotated[Path, Argument(metavar="HYPOTHESIS", help="Any system's records for it.")],
    as_json: options.AsJson = False,
    report: _Report = None,
    split: options.Split = "test",
    format: options.Format = None,
    encoding: options.Encoding = "utf-8",
) -> None:
    """Measure any system's records against labelled data."""
    from entendre.cli.inputs import read_corpus, split_named
    from entendre.cli.outputs import check_output
    from entendre.formats.hypotheses import read_hypotheses
    from entendre.formats.jsonl import EXTENSIONS
    from entendre.formats.text import extension

    if report:
        check_output(report, [reference, hypothesis])
    references = read_corpus([reference], split, format, encoding).records
    if extension(hypothesis) in EXTENSIONS:  # Results, whatever the reference's format and encoding.
        format, encoding = None, "utf-8"
    hypotheses = read_hypotheses(hypothesis, format=format, encoding=encoding, split=split_named(split))
    _show_scores(references, hypotheses, as_json, report)


def _show_scores(
    references: "Sequence[Record]",
    hypotheses: "Sequence[Record | Result | EntendreError]",
    as_json: bool,
    report: Path | None,
) -> None:
    from entendre import scoring
    from entendre.cli.console import note, rich_output, show_json
    from entendre.files import replacing
    from entendre.scoring.tables import print_scores

    scores = scoring.score(references, hypotheses)
    if report:
        from entendre.scoring.report import report_html

        with replacing(report) as file:
            file.write(report_html(references, hypotheses, scores).encode())
        note(f"Wrote {report}.")
    if as_json:
        show_json(scores.to_dict())
    else:
        with rich_output() as console:
            print_scores(scores, console)
