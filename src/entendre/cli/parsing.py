"""The commands that parse: `parse` and `listen`."""

import sys
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option

from entendre.cli import options
from entendre.errors import EntendreError

if TYPE_CHECKING:
    from entendre.api import Model

_DRAWN_READINGS = 3


def parse(
    model: options.ModelFile,
    text: Annotated[str | None, Argument(metavar="TEXT", help="Without it, a line is a turn.")] = None,
    inputs: Annotated[
        list[Path] | None,
        Option("--input", metavar="FILE|-", help="Records, recogniser output, or a .txt of utterances."),
    ] = None,
    as_json: options.AsJson = False,
    nbest: options.Readings = None,
    evidence: options.From = None,
    context: options.GivenContext = None,
    expects: options.Expects = None,
    now: options.Now = None,
    timezone: options.Timezone = None,
    format: options.Format = None,
    encoding: options.Encoding = "utf-8",
    output: Annotated[
        Path | None,
        Option("--output", "-o", metavar="PATH", help="A file for --input's results; on a cluster, a folder."),
    ] = None,
    workers: Annotated[
        int | None, Option(metavar="N", min=1, max=256, help="Processes for --input; by default, one a core.")
    ] = None,
    scheduler: Annotated[
        str | None, Option(metavar="ADDRESS", help="Run --input's files on this Dask cluster.")
    ] = None,
) -> None:
    """Parse a text or files. A terminal gets a drawing, and a pipe gets JSON."""
    from entendre.api import load
    from entendre.cli.inputs import read_context
    from entendre.cli.outputs import check_output

    if inputs and text is not None:
        raise EntendreError("both TEXT and --input were given; give one, and --input before each file")
    if (output and not inputs) or (scheduler and not output):
        raise EntendreError("-o needs --input, and --scheduler needs both; add what is missing")
    if output and inputs and not scheduler:
        sources = [Path("/dev/stdin") if str(path) == "-" else path for path in inputs]
        check_output(output, [model, *sources, *([Path(context)] if context else [])], holds_data=True)
    given = read_context(context, expects=expects, now=now, timezone=timezone)
    asked = {"context": given, "evidence": options.chosen(evidence)}
    loaded = load(model)
    if text is not None:
        answer(loaded, text, as_json, nbest, **asked)
    elif not inputs and sys.stdin.isatty():
        prompt(loaded, as_json, nbest, **asked)
    else:
        from entendre.cli import batches
        from entendre.jobs import Job

        job = Job(nbest=nbest or 1, format=format, encoding=encoding, **asked)
        if scheduler and inputs and output:
            batches.run_on_cluster(loaded, inputs, output, job, scheduler)
        else:
            batches.run_here(loaded, inputs or [Path("-")], output, job, workers)


def listen(
    model: options.ModelFile,
    audio: Annotated[list[Path], Argument(metavar="AUDIO", help="Sound files, each one turn.")],
    recogniser: Annotated[str, Option(metavar="whisper|pocketsphinx", help="What hears.")] = "whisper",
    recogniser_model: Annotated[
        str | None, Option(metavar="NAME|FOLDER", help="A Whisper size or hub name, or a folder.")
    ] = None,
    as_json: options.AsJson = False,
    nbest: options.Readings = None,
    evidence: options.From = None,
    context: options.GivenContext = None,
    expects: options.Expects = None,
    now: options.Now = None,
    timezone: options.Timezone = None,
) -> None:
    """Parse speech. This needs the `speech` extra."""
    from entendre.api import load
    from entendre.cli.console import progress_bar
    from entendre.cli.inputs import read_context
    from entendre.speech import transcribe

    given, loaded = read_context(context, expects=expects, now=now, timezone=timezone), load(model)
    loaded.parse("", context=given)  # A faulty context should not wait for the recogniser.
    turns = transcribe(audio, language=loaded.language, recogniser=recogniser, model=recogniser_model)
    for done in range(len(audio)):
        with progress_bar() as progress:  # It is gone before each result is shown.
            progress("Listening", done, len(audio))
            turn = next(turns)
        answer(loaded, turn, as_json, nbest, context=given, evidence=options.chosen(evidence))


def answer(model: "Model", turn: Any, as_json: bool, nbest: int | None, **asked: Any) -> None:
    """Parse one turn, and show its result."""
    from entendre.cli.console import show_json, show_reading
    from entendre.cli.inputs import utterance

    turn = utterance(turn) if isinstance(turn, str) else turn
    if as_json or not sys.stdout.isatty():
        show_json(model.parse(turn, nbest=nbest or 1, **asked))
    else:
        show_reading(model.parse(turn, nbest=nbest or _DRAWN_READINGS, **asked))


def prompt(model: "Model", as_json: bool, nbest: int | None, **asked: Any) -> None:
    """Parse what is typed, until Ctrl-D."""
    from entendre.cli.console import note

    with suppress(ImportError):
        import readline  # noqa: F401 (gives `input` its editing and history)

    model.parse("", context=asked.get("context"))  # A faulty context is no fault of the first line.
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
