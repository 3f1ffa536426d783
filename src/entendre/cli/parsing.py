"""The commands that parse: `parse` and `listen`."""

import sys
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Exit, Option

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
) -> None:
    """Read a text or a file. A terminal gets a drawing, and a pipe gets JSON."""
    from entendre.api import load
    from entendre.cli.console import show_json
    from entendre.cli.inputs import read_context
    from entendre.formats.stream import requests

    if inputs and text is not None:
        raise EntendreError("both TEXT and --input were given; give one of them")
    given = read_context(context, expects=expects, now=now, timezone=timezone)
    asked = {"context": given, "evidence": options.chosen(evidence)}
    loaded = load(model)
    if text is not None:
        answer(loaded, text, as_json, nbest, **asked)
    elif not inputs and sys.stdin.isatty():
        prompt(loaded, as_json, nbest, **asked)
    else:
        failed = False
        for path in inputs or ["-"]:
            items = requests(path, format=format, encoding=encoding)
            for result in loaded.parse_many(items, nbest=nbest or 1, errors="yield", **asked):
                failed |= isinstance(result, EntendreError)
                show_json({"error": str(result)} if isinstance(result, EntendreError) else result)
        if failed:
            raise Exit(2)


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
