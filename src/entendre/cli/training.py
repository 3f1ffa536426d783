"""The commands that train: `train` and `check`."""

import sys
from pathlib import Path
from time import perf_counter
from typing import Any

from click import IntRange, command, option

import entendre
from entendre.cli import options
from entendre.cli.console import note, progress_bar, show_json, show_lines
from entendre.cli.inputs import Reader
from entendre.cli.outputs import check_output


@command
@options.data
@options.output("MODEL", "The model file to write.")
@options.training
@options.reader("train")
def train(data: tuple[Path, ...], output: Path, training: dict[str, Any], reader: Reader) -> None:
    """Train a model on examples, a domain file or a Rasa or Snips bot."""
    started = perf_counter()
    check_output(output, data)
    with progress_bar() as progress:
        corpus = reader.corpus(*data)
        model = entendre.train(corpus, progress=progress, **training)
    model.save(output)
    note(
        f"Wrote {output} in {perf_counter() - started:.1f} s (examples: {len(corpus.records):,}, "
        f"intents: {len(model.intents):,}, attributes: {len(model.attributes):,})."
    )


@command
@options.data
@option("--folds", type=IntRange(0), metavar="N", default=5, help="Folds of cross-validation; 0 skips it.")
@option("--threshold", type=options.PROBABILITY, metavar="P", help="Exit with 1 under this whole-sentence accuracy.")
@option("--log", type=options.PATH, metavar="FILE", help="A server's log, whose least confident turns are listed.")
@option("--unsure", type=IntRange(0), metavar="N", default=20, help="How many of the log's turns to list.")
@options.as_json
@options.training
@options.reader("train")
def check(data: tuple[Path, ...], as_json: bool, training: dict[str, Any], reader: Reader, **asked: Any) -> None:
    """List faults in the data, and cross-validate a model on it."""
    from entendre import checking

    with progress_bar() as progress:
        report = checking.check(reader.corpus(*data), progress=progress, **asked, **training)
    if as_json:
        show_json(report.to_dict())
    else:
        show_lines(report.lines())
    if not report.passed:
        sys.exit(1)
