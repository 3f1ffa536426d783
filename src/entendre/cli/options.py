"""The arguments and options that several commands share."""

from collections.abc import Callable
from functools import reduce, wraps
from pathlib import Path
from typing import Any, TypeAlias

import click
from click import Choice, IntRange, argument, option

from entendre import limits
from entendre.cli.inputs import Reader, read_context
from entendre.errors import EntendreError

Command: TypeAlias = Callable[..., Any]
Decorator: TypeAlias = Callable[[Command], Command]

PATH = click.Path(path_type=Path, readable=False)  # The library's own messages say more than Click's.
PORT = IntRange(0, 65535)
PROCESSES = IntRange(1, 256)
PROBABILITY = click.FloatRange(0, 1)
READINGS = IntRange(1, limits.READINGS)


def together(*options: Decorator) -> Decorator:
    """Several options, in this order."""
    return lambda command: reduce(lambda decorated, add: add(decorated), reversed(options), command)


def _bundle(name: str, build: Callable[..., object], **options: Decorator) -> Decorator:
    """Several options, which reach the command as the one argument that `build` makes of them."""

    def decorate(command: Command) -> Command:
        @wraps(command)
        def bundled(**given: Any) -> Any:
            built = build(**{key: given.pop(key) for key in options})
            return command(**given, **{name: built})

        return together(*options.values())(bundled)

    return decorate


def _methods(_: object, __: object, pairs: tuple[str, ...]) -> dict[str, str] | None:
    for pair in pairs:
        if "=" not in pair:
            raise EntendreError(f"--option got {pair!r}; write it as KEY=VALUE")
    return dict(pair.split("=", 1) for pair in pairs) or None


model = argument("model", type=PATH)
data = argument("data", type=PATH, nargs=-1, required=True)
as_json = option("--json", "as_json", is_flag=True, help="Write JSON.")
format = option("--format", metavar="NAME", help="The data's format, if its extension and shape do not tell.")
encoding = option("--encoding", metavar="NAME", default="utf-8", help="The data's text encoding.")


def output(metavar: str, meaning: str, *, required: bool = True) -> Decorator:
    """`-o`."""
    return option("--output", "-o", type=PATH, metavar=metavar, required=required, help=meaning)


def reader(split: str) -> Decorator:
    """How to read the data, as a `Reader`."""
    part = option("--split", metavar="NAME", default=split, help="The part to read of data that has splits, or `all`.")
    return _bundle("reader", Reader, split=part, format=format, encoding=encoding)


language = option("--language", metavar="CODE", help="Such as en or fr, for data that does not name its language.")
vectors = option("--vectors", metavar="NAME|FOLDER|none", help="Word vectors. The language's own are downloaded once.")
seed = option("--seed", type=IntRange(0, 2**31 - 1), metavar="N", default=0, help="The same seed gives the same model.")
engine = option("--engine", type=Choice(["default", "2+1"]), default="default", help="What finds segments.")
training = _bundle(
    "training",
    dict,
    language=language,
    vectors=vectors,
    seed=seed,
    engine=engine,
    composer=option(
        "--composer",
        type=Choice(["learned", "rules", "compact", "factored", "two-level"]),
        help="What builds frames; by default, as the data asks.",
    ),
    options=option(
        "--option",
        "options",
        metavar="KEY=VALUE",
        multiple=True,
        callback=_methods,
        help="A method of the 2+1 engine. Repeatable.",
    ),
)

nbest = option("--nbest", type=READINGS, metavar="N", help="Readings for each turn: 3 if drawn, 1 in JSON.")
evidence = option(
    "--from",
    "evidence",
    type=Choice(["text", "1best", "nbest", "network", "segments"]),
    help="The evidence to read; by default, the richest.",
)
context = _bundle(
    "context",
    read_context,
    source=option("--context", "source", metavar="JSON|FILE", help="Context for every turn, such as lists and zone."),
    expects=option("--expects", metavar="ATTRIBUTE", multiple=True, help="What the system asked for. Repeatable."),
    now=option("--now", metavar="TIME", help="The reference time, as in 2027-03-01T09:00."),
    timezone=option("--timezone", metavar="ZONE", help="The caller's zone, as in Europe/Paris."),
)

host = option("--host", metavar="ADDRESS", default="127.0.0.1", help="The address to listen on.")
port = option("--port", type=PORT, metavar="N", default=5005, help="The port; 0 takes any free one.")
