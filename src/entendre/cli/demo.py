"""The `demo` command."""

import os
import sys
from typing import Annotated

from typer import Argument, Option

from entendre.cli import options
from entendre.cli.parsing import answer
from entendre.cli.serving import require_server, run_server

_SHOWN = 3  # of the examples, at a terminal


def demo(
    text: Annotated[str | None, Argument(metavar="TEXT", help="A hotel guest's words.")] = None,
    language: Annotated[
        str | None, Option(metavar="en|fr", help="By default, that of the text, or else of the system.")
    ] = None,
    serve: Annotated[bool, Option("--serve", help="Open the playground in a browser.")] = False,
    host: options.Host = "127.0.0.1",
    port: options.Port = 5005,
    as_json: options.AsJson = False,
    nbest: options.Readings = None,
    context: options.GivenContext = None,
    expects: options.Expects = None,
    now: options.Now = None,
    timezone: options.Timezone = None,
) -> None:
    """Try the bundled hotel domain, with no download."""
    from entendre.cli import showcase
    from entendre.cli.console import note
    from entendre.cli.inputs import read_context, utterance

    if serve:
        require_server()
    given = read_context(context, expects=expects, now=now, timezone=timezone)
    language = language or (showcase.language_of(utterance(text)) if text else showcase.system_language())
    with showcase.hotel_model(language) as (model, path):
        examples = showcase.examples(language)
        if serve:
            offered = (text, *examples) if text else examples
            run_server(_open_browser, model=path, host=host, port=port, context=given, examples=offered)
            return
    for turn in examples[:_SHOWN] if text is None else [text]:
        answer(model, turn, as_json, nbest or (1 if text is None else None), context=given)
    if text is None:
        note('Now try `entendre demo "your own words"`, in English or French, or `entendre demo --serve`.')


def _open_browser(url: str) -> None:
    import webbrowser
    from threading import Thread

    # With no screen, Python would start a text browser in this terminal.
    has_screen = sys.platform != "linux" or {"DISPLAY", "WAYLAND_DISPLAY"} & os.environ.keys()
    if has_screen and sys.stderr.isatty():
        Thread(target=webbrowser.open, args=(url,), daemon=True).start()
