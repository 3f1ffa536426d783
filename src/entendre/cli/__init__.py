"""The `entendre` command. Each command imports the library as it runs, so that `--help` stays quick."""

import atexit
import gc
import os
import sys
from typing import Annotated, Any

import typer
from typer.core import TyperGroup

from entendre import __version__
from entendre.cli import data, demo, measuring, parsing, serving, tables, training
from entendre.cli.console import note, showing_notes
from entendre.errors import EntendreError

_BAD_INPUT, _CLOSED_PIPE, _INTERRUPTED = 2, 141, 130
_YOUNG_OBJECTS = 50_000


class _Commands(TyperGroup):
    """Gives every command the library's notes, and an end without a traceback."""

    def invoke(self, ctx: Any) -> Any:
        try:
            with showing_notes():
                super().invoke(ctx)
                sys.stdout.flush()
        except KeyboardInterrupt:
            raise typer.Exit(_INTERRUPTED) from None
        except BrokenPipeError:
            _discard_output()
            raise typer.Exit(_CLOSED_PIPE) from None
        except EntendreError as error:
            note(f"error: {error}")
            raise typer.Exit(_BAD_INPUT) from None
        except OSError as error:  # Such as a full disk under standard output.
            note(f"error: {error}")
            _discard_output()
            raise typer.Exit(_BAD_INPUT) from None


def _discard_output() -> None:
    """Python flushes standard output as it exits, and would complain of the same fault again."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def _show_version(asked: bool) -> None:
    if asked:
        print(f"entendre {__version__}")
        raise typer.Exit


def _show_help(context: typer.Context, asked: bool) -> None:
    if asked:
        print(context.get_help())
        raise typer.Exit


app = typer.Typer(
    cls=_Commands,
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110},
)


# Typer's own help option, when it is not given, imports Pydantic before a command's `--help` is seen.
@app.callback(add_help_option=False)
def _entendre(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version.")
    ] = False,
    help: Annotated[
        bool, typer.Option("-h", "--help", callback=_show_help, is_eager=True, help="Show this message.")
    ] = False,
) -> None:
    """Spoken language understanding: segments, frame trees and calibrated readings. Try `entendre demo`."""


for _command in (
    demo.demo,
    data.init,
    training.train,
    parsing.parse,
    measuring.evaluate,
    measuring.score,
    data.convert,
    training.check,
    data.annotate,
    parsing.listen,
    serving.serve,
    tables.table2,
    tables.table7,
):
    app.command()(_command)


def main() -> None:
    """Run the command that the process's arguments name."""
    # Imports and corpora make many objects and few cycles, and at exit nothing is worth collecting.
    gc.set_threshold(_YOUNG_OBJECTS)
    atexit.register(gc.freeze)
    for stream in (sys.stdout, sys.stderr):
        if hasattr(stream, "reconfigure"):
            stream.reconfigure(errors="backslashreplace")
    app(prog_name="entendre")
