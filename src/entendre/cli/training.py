"""The commands that train: `train` and `check`."""

from pathlib import Path
from time import perf_counter
from typing import Annotated

from typer import Exit, Option

from entendre.cli import options
from entendre.cli.options import Engine, chosen, settings


def train(
    data: options.Data,
    output: Annotated[Path, Option("--output", "-o", metavar="MODEL", help="The model file to write.")],
    language: options.Language = None,
    vectors: options.Vectors = None,
    seed: options.Seed = 0,
    engine: options.WhichEngine = Engine.DEFAULT,
    composer: options.WhichComposer = None,
    option: options.EngineOptions = None,
    split: options.Split = "train",
    format: options.Format = None,
    encoding: options.Encoding = "utf-8",
) -> None:
    """Train a model on examples, a domain file or a Rasa or Snips bot."""
    from entendre import api
    from entendre.cli.console import note, progress_bar
    from entendre.cli.inputs import read_corpus
    from entendre.cli.outputs import check_output

    started, methods = perf_counter(), settings(option)
    check_output(output, data)
    with progress_bar() as progress:
        corpus = read_corpus(data, split, format, encoding)
        model = api.train(
            corpus,
            language=language,
            vectors=vectors,
            seed=seed,
            engine=chosen(engine),
            composer=chosen(composer),
            options=methods,
            progress=progress,
        )
    model.save(output)
    note(
        f"Wrote {output} in {perf_counter() - started:.1f} s (examples: {len(corpus.records):,}, "
        f"intents: {len(model.intents):,}, attributes: {len(model.attributes):,})."
    )


def check(
    data: options.Data,
    folds: Annotated[int, Option(metavar="N", min=0, help="Folds of cross-validation; 0 skips it.")] = 5,
    threshold: Annotated[
        float | None,
        Option(metavar="P", min=0, max=1, help="Exit with status 1 under this whole-sentence accuracy."),
    ] = None,
    log: Annotated[
        Path | None, Option(metavar="FILE", help="A server's log, whose least confident turns are listed.")
    ] = None,
    unsure: Annotated[int, Option(metavar="N", min=0, help="How many of the log's turns to list.")] = 20,
    as_json: options.AsJson = False,
    language: options.Language = None,
    vectors: options.Vectors = None,
    seed: options.Seed = 0,
    engine: options.WhichEngine = Engine.DEFAULT,
    composer: options.WhichComposer = None,
    option: options.EngineOptions = None,
    split: options.Split = "train",
    format: options.Format = None,
    encoding: options.Encoding = "utf-8",
) -> None:
    """List faults in the data, and cross-validate a model on it."""
    from entendre import checking
    from entendre.cli.console import progress_bar, rich_output, show_json
    from entendre.cli.inputs import read_corpus

    with progress_bar() as progress:
        report = checking.check(
            read_corpus(data, split, format, encoding),
            folds=folds,
            threshold=threshold,
            log=log,
            unsure=unsure,
            progress=progress,
            language=language,
            vectors=vectors,
            seed=seed,
            engine=chosen(engine),
            composer=chosen(composer),
            options=settings(option),
        )
    if as_json:
        show_json(report.to_dict())
    else:
        with rich_output() as console:
            console.print(report)
    if not report.passed:
        raise Exit(1)
