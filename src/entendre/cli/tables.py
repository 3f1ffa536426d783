"""The commands that print the papers' tables, for any corpus."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from entendre.cli import options
from entendre.cli.console import progress_bar, show_text

_Train = Annotated[Path, Argument(metavar="TRAIN", help="Data to train on; its train split, if it has splits.")]
_Test = Annotated[Path, Argument(metavar="TEST", help="Data to score on; its test split, if it has splits.")]
_Domain = Annotated[list[Path] | None, Option(metavar="FILE", help="A domain file to train with as well. Repeatable.")]


def table2(
    train: _Train,
    test: _Test,
    domain: _Domain = None,
    language: options.Language = None,
    vectors: options.Vectors = None,
    seed: options.Seed = 0,
    split: options.Split = "test",
    format: options.Format = None,
    encoding: options.Encoding = "utf-8",
) -> None:
    """Print the 2+1-level paper's table of error rates."""
    from entendre.cli.inputs import read_corpus
    from entendre.papers import table2

    with progress_bar() as progress:
        examples = read_corpus([*(domain or ()), train], "train", format, encoding)
        held_out = read_corpus([test], split, format, encoding)
        table = table2.table2(examples, held_out, progress, language=language, vectors=vectors, seed=seed)
    show_text(table.markdown())


def table7(
    train: _Train,
    test: _Test,
    domain: _Domain = None,
    language: options.Language = None,
    vectors: options.Vectors = None,
    seed: options.Seed = 0,
    engine: options.WhichEngine = options.Engine.DEFAULT,
    split: options.Split = "test",
    format: options.Format = None,
    encoding: options.Encoding = "utf-8",
) -> None:
    """Print the frame composition paper's table of F-measures."""
    from entendre.cli.inputs import read_corpus
    from entendre.papers import table7

    with progress_bar() as progress:
        table = table7.table7(
            read_corpus([*(domain or ()), train], "train", format, encoding),
            read_corpus([test], split, format, encoding),
            language=language,
            vectors=vectors,
            seed=seed,
            engine=options.chosen(engine),
            progress=progress,
        )
    show_text(table.markdown())
