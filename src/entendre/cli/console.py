"""Results go to standard output; progress, notes and errors to standard error."""

import logging
import os
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from time import monotonic
from typing import TYPE_CHECKING, Any

import click

from entendre.progress import Progress, silent

if TYPE_CHECKING:
    from rich.console import Console

    from entendre.records import Result

_FILE_COLUMNS = 120
_REDRAW_SECONDS = 0.05
_STYLES: dict[str, Any] = {"bold": {"bold": True}, "dim": {"dim": True}, "green": {"fg": "green"}, "red": {"fg": "red"}}


def note(message: str) -> None:
    """Tell the user something that is not a result."""
    from entendre.drawing.outline import printable

    print(printable(message), file=sys.stderr, flush=True)


class _Notes(logging.Handler):
    """Unlike a `StreamHandler`, this looks up standard error each time, since a progress bar diverts it."""

    def emit(self, record: logging.LogRecord) -> None:
        note(self.format(record))


@contextmanager
def showing_notes() -> Iterator[None]:
    """Show the library's notes while a command runs."""
    logger, handler = logging.getLogger("entendre"), _Notes()
    level, logger.propagate = logger.level, False
    logger.setLevel(logging.INFO)
    logger.addHandler(handler)
    try:
        yield
    finally:
        logger.removeHandler(handler)
        logger.setLevel(level)
        logger.propagate = True


def show_text(text: str) -> None:
    """Print a result that is plain text."""
    from entendre.drawing.outline import printable

    print(printable(text), flush=True)


def show_lines(lines: Iterable[tuple[str, str]]) -> None:
    """Print each line whole, and at a terminal in its style."""
    from entendre.drawing.outline import printable

    styled = sys.stdout.isatty() and not os.environ.get("NO_COLOR")
    for line, style in lines:
        print(click.style(printable(line), **_STYLES[style]) if styled and style else printable(line))
    sys.stdout.flush()


def show_json(data: Any) -> None:
    """Print one line of JSON."""
    import msgspec

    show_json_lines(msgspec.json.encode(data) + b"\n")


def show_json_lines(lines: bytes) -> None:
    """Print lines of JSON, in UTF-8 whatever the locale."""
    if sys.stdout.isatty():  # JSON itself escapes only the controls below U+0020.
        from entendre.drawing.outline import UNPRINTABLE

        lines = UNPRINTABLE.sub(lambda found: f"\\u{ord(found[0]):04x}", lines.decode()).encode()
    while lines:  # An unbuffered stream may take only a part.
        lines = lines[sys.stdout.buffer.write(lines) :]
    sys.stdout.flush()


@contextmanager
def rich_output() -> "Iterator[Console]":
    """A console for standard output. It is printed from here, since Rich would exit on a closed pipe."""
    from rich.console import Console

    console = Console(width=None if sys.stdout.isatty() else _FILE_COLUMNS, highlight=False)
    with console.capture() as drawn:
        yield console
    print("\n".join(line.rstrip() for line in drawn.get().split("\n")), end="", flush=True)


def show_reading(result: "Result") -> None:
    """Draw a result."""
    from entendre.drawing.terminal import reading_lines

    with rich_output() as console:
        console.print(reading_lines(result, console.width))


@contextmanager
def progress_bar() -> Iterator[Progress]:
    """One bar, which follows the current step and vanishes at the end. Only a terminal gets it."""
    if not sys.stderr.isatty():
        yield silent
        return
    from rich import progress
    from rich.console import Console

    columns = (
        progress.TextColumn("{task.description}", markup=False),
        progress.BarColumn(),
        progress.TaskProgressColumn(),
        progress.TextColumn("{task.fields[count]}"),
        progress.TimeElapsedColumn(),
    )
    console = Console(stderr=True, soft_wrap=True)
    with progress.Progress(*columns, console=console, transient=True, redirect_stdout=False) as bar:
        task = bar.add_task("Reading", total=None, count="")
        current, drawn = "", 0.0

        def report(step: str, done: int, total: int) -> None:
            nonlocal current, drawn, task
            if step != current:
                bar.remove_task(task)
                current, task = step, bar.add_task(step, total=None, count="")
            elif monotonic() - drawn < _REDRAW_SECONDS and done != total:
                return  # An update costs as much as a parse.
            drawn = monotonic()
            bar.update(task, completed=done, total=total or None, count="" if total else f"{done:,}")

        yield report


def show_cursor() -> None:
    """Give back the cursor that a progress bar hides, without waiting for the bar."""
    if os.isatty(2):
        os.write(2, b"\r\x1b[K\x1b[?25h")
