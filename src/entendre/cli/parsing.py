"""The commands that parse: `parse` and `listen`."""

import sys
from contextlib import suppress
from pathlib import Path
from typing import Any

from click import argument, command, option

import entendre
from entendre.cli import options
from entendre.cli.console import note, progress_bar, show_json, show_reading
from entendre.cli.inputs import utterance
from entendre.cli.outputs import check_output
from entendre.errors import EntendreError

_DRAWN_READINGS = 3


@command
@options.model
@argument("text", required=False)
@option(
    "--input",
    "inputs",
    type=options.PATH,
    metavar="FILE|-",
    multiple=True,
    help="Records, recogniser output, or a .txt of utterances. Repeatable.",
)
@options.as_json
@options.nbest
@options.evidence
@options.context
@options.format
@options.encoding
@options.output("PATH", "A file for --input's results; on a cluster, a folder.", required=False)
@option("--workers", type=options.PROCESSES, metavar="N", help="Processes for --input; by default, one a core.")
@option("--scheduler", metavar="ADDRESS", help="Run --input's files on this Dask cluster.")
def parse(
    model: Path,
    text: str | None,
    inputs: tuple[Path, ...],
    as_json: bool,
    nbest: int | None,
    format: str | None,
    encoding: str,
    output: Path | None,
    workers: int | None,
    scheduler: str | None,
    **asked: Any,
) -> None:
    """Parse a text, files, or each line that is typed.

    A terminal gets a drawing, and a pipe gets JSON. Quote TEXT, after `--` if it may start with a dash.
    """
    if inputs and text is not None:
        raise EntendreError("both TEXT and --input were given; give one, and --input before each file")
    if (output and not inputs) or (scheduler and not output):
        raise EntendreError("-o needs --input, and --scheduler needs both; add what is missing")
    if output and not scheduler:
        sources = [Path("/dev/stdin") if str(path) == "-" else path for path in inputs]
        check_output(output, [model, *sources], holds_data=True)
    loaded = entendre.load(model)
    if text is not None:
        answer(loaded, text, as_json, nbest, **asked)
    elif not inputs and sys.stdin.isatty():
        _prompt(loaded, as_json, nbest, **asked)
    else:
        from entendre.cli import batches
        from entendre.jobs import Job

        job = Job(nbest=nbest or 1, format=format, encoding=encoding, **asked)
        if scheduler and output:
            batches.run_on_cluster(loaded, inputs, output, job, scheduler)
        else:
            batches.run_here(loaded, inputs or [Path("-")], output, job, workers)


@command
@options.model
@argument("audio", type=options.PATH, nargs=-1, required=True)
@option("--recogniser", metavar="whisper|pocketsphinx", default="whisper", help="What hears.")
@option("--recogniser-model", metavar="NAME|FOLDER", help="A Whisper size or hub name, or a folder.")
@options.as_json
@options.nbest
@options.evidence
@options.context
def listen(model: Path, audio: tuple[Path, ...], recogniser: str, recogniser_model: str | None, **asked: Any) -> None:
    """Parse speech, each file as one turn.

    This needs the `speech` extra.
    """
    from entendre.speech import transcribe

    loaded = entendre.load(model)
    loaded.parse("", context=asked["context"])  # A faulty context should not wait for the recogniser.
    turns = transcribe(audio, language=loaded.language, recogniser=recogniser, model=recogniser_model)
    for done in range(len(audio)):
        with progress_bar() as progress:  # It is gone before each result is shown.
            progress("Listening", done, len(audio))
            turn = next(turns)
        answer(loaded, turn, **asked)


def answer(model: "entendre.Model", turn: Any, as_json: bool, nbest: int | None, **asked: Any) -> None:
    """Parse one turn, and show its result."""
    turn = utterance(turn) if isinstance(turn, str) else turn
    if as_json or not sys.stdout.isatty():
        show_json(model.parse(turn, nbest=nbest or 1, **asked))
    else:
        show_reading(model.parse(turn, nbest=nbest or _DRAWN_READINGS, **asked))


def _prompt(model: "entendre.Model", as_json: bool, nbest: int | None, **asked: Any) -> None:
    with suppress(ImportError):
        import readline  # noqa: F401 (gives `input` its editing and history)

    model.parse("", context=asked["context"])  # A faulty context is no fault of the first line.
    note("Type a sentence; Ctrl-D ends.")
    while True:
        try:
            if (line := input("› " if sys.stdout.isatty() else "")).strip():
                answer(model, line, as_json, nbest, **asked)
        except EntendreError as error:
            note(f"error: {error}")
        except EOFError:
            note("")
            return
