"""The `entendre` command. Each command imports the library as it runs, so that `--help` stays quick."""

import atexit
import errno
import gc
import os
import signal
import sys
from threading import Timer
from typing import Any

import click

from entendre import __version__
from entendre.cli import data, demo, measuring, parsing, serving, training
from entendre.cli.console import note, show_cursor, showing_notes
from entendre.errors import EntendreError

_BAD_INPUT, _CLOSED_PIPE, _SIGNALLED = 2, 141, 128
_STOPS = [stop for stop in signal.Signals if stop.name in ("SIGINT", "SIGTERM", "SIGHUP")]
_SECONDS_TO_STOP = 2
_YOUNG_OBJECTS = 200_000


class _Commands(click.Group):
    """Gives every command the library's notes, and an end without a traceback."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(self.commands)

    def invoke(self, ctx: click.Context) -> Any:
        try:
            with showing_notes():
                super().invoke(ctx)
                sys.stdout.flush()
        except BrokenPipeError:
            _discard_output()
            ctx.exit(_CLOSED_PIPE)
        except EntendreError as error:
            note(f"error: {error}")
            ctx.exit(_BAD_INPUT)
        except MemoryError:
            note("error: out of memory; free some, or give less data at once")
            ctx.exit(_BAD_INPUT)
        except OSError as error:  # Named files have their own messages, so a full disk is that of standard output.
            full = error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
            cut = f"standard output is incomplete ({error.strerror}); free some space, and run again"
            note(f"error: {cut if full else error}")
            _discard_output()
            ctx.exit(_BAD_INPUT)


def _discard_output() -> None:
    """Python flushes standard output as it exits, and would complain of the same fault again."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


@click.group(
    cls=_Commands,
    commands=[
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
        measuring.table2,
        measuring.table7,
    ],
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110, "show_default": True},
)
@click.version_option(__version__, message="entendre %(version)s", help="Show the version.")
def app() -> None:
    """Spoken language understanding: segments, frame trees and calibrated readings. Try `entendre demo`."""


def main() -> None:
    """Run the command that the process's arguments name."""
    # Imports and corpora make many objects and few cycles, and at exit nothing is worth collecting.
    gc.set_threshold(_YOUNG_OBJECTS)
    atexit.register(gc.freeze)
    for stop in _STOPS:
        if signal.getsignal(stop) != signal.SIG_IGN:
            signal.signal(stop, _stop)
    for stream in (sys.stdout, sys.stderr):
        if hasattr(stream, "reconfigure"):
            stream.reconfigure(errors="backslashreplace")
    app(prog_name="entendre", windows_expand_args=False)  # It would expand `~`, `%` and `?` in an utterance.


def _stop(number: int, _: object) -> None:
    """Unwind, which removes drafts and ends workers. A thread that is still training is not waited for."""

    def abandon() -> None:
        show_cursor()
        os._exit(_SIGNALLED + number)

    for stop in _STOPS:
        signal.signal(stop, signal.SIG_IGN)
    deadline = Timer(_SECONDS_TO_STOP, abandon)
    deadline.daemon = True
    deadline.start()
    raise SystemExit(_SIGNALLED + number)
