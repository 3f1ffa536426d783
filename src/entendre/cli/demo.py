"""The `demo` command."""

import os
import sys
from threading import Thread
from typing import TYPE_CHECKING

from click import argument, command, option

from entendre.cli import options
from entendre.cli.console import note
from entendre.cli.inputs import utterance
from entendre.cli.parsing import answer
from entendre.cli.serving import require_server, run_server

if TYPE_CHECKING:
    from entendre.records import Context

_SHOWN = 3  # of the examples, at a terminal


@command
@argument("text", required=False)
@option("--language", metavar="en|fr", help="By default, that of the text, or else of the system.")
@option("--serve", is_flag=True, help="Open the playground in a browser.")
@options.host
@options.port
@options.as_json
@options.nbest
@options.context
def demo(
    text: str | None,
    language: str | None,
    serve: bool,
    host: str,
    port: int,
    as_json: bool,
    nbest: int | None,
    context: "Context | None",
) -> None:
    """Try the bundled hotel domain, with no download."""
    from entendre.cli import showcase

    if serve:
        require_server()
    language = language or (showcase.language_of(utterance(text)) if text else showcase.system_language())
    with showcase.hotel_model(language) as (model, path):
        examples = showcase.examples(language)
        if serve:
            offered = (text, *examples) if text else examples
            run_server(_open_browser, model=path, host=host, port=port, context=context, examples=offered)
            return
    for turn in examples[:_SHOWN] if text is None else [text]:
        answer(model, turn, as_json, nbest or (1 if text is None else None), context=context)
    if text is None:
        note('Now try `entendre demo "your own words"`, in English or French, or `entendre demo --serve`.')


def _open_browser(url: str) -> None:
    import webbrowser

    # With no screen, Python would start a text browser in this terminal.
    has_screen = sys.platform != "linux" or {"DISPLAY", "WAYLAND_DISPLAY"} & os.environ.keys()
    if has_screen and sys.stderr.isatty():
        Thread(target=webbrowser.open, args=(url,), daemon=True).start()
