"""The arguments and options that several commands share."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from entendre import limits
from entendre.errors import EntendreError


class Engine(StrEnum):
    DEFAULT = "default"
    STOCHASTIC = "2+1"


class Composer(StrEnum):
    LEARNED = "learned"
    RULES = "rules"
    COMPACT = "compact"
    FACTORED = "factored"
    TWO_LEVEL = "two-level"


class Evidence(StrEnum):
    TEXT = "text"
    ONE_BEST = "1best"
    NBEST = "nbest"
    NETWORK = "network"
    SEGMENTS = "segments"


ModelFile = Annotated[Path, Argument(metavar="MODEL", help="A file that `entendre train` wrote.")]
Data = Annotated[list[Path], Argument(metavar="DATA", help="Files or folders, in any supported format.")]
Format = Annotated[
    str | None, Option(metavar="NAME", help="The data's format, if its extension and shape do not tell.")
]
Encoding = Annotated[str, Option(metavar="NAME", help="The data's text encoding.")]
Split = Annotated[str, Option(metavar="NAME", help="The part to read of data that has splits, or `all`.")]
AsJson = Annotated[bool, Option("--json", help="Write JSON.")]

Language = Annotated[
    str | None, Option(metavar="CODE", help="Such as en or fr, for data that does not name its language.")
]
Vectors = Annotated[
    str | None,
    Option(metavar="NAME|FOLDER|none", help="Word vectors. The language's own are downloaded once."),
]
Seed = Annotated[int, Option(metavar="N", min=0, max=2**31 - 1, help="The same seed gives the same model.")]
WhichEngine = Annotated[Engine, Option(help="What finds segments.")]
WhichComposer = Annotated[Composer | None, Option(help="What builds frames; by default, as the data asks.")]
EngineOptions = Annotated[
    list[str] | None, Option("--option", metavar="KEY=VALUE", help="A method of the 2+1 engine. Repeatable.")
]

From = Annotated[Evidence | None, Option("--from", help="The evidence to read; by default, the richest.")]
Readings = Annotated[
    int | None,
    Option(metavar="N", min=1, max=limits.READINGS, help="Readings for each turn: 3 if drawn, 1 in JSON."),
]
GivenContext = Annotated[
    str | None,
    Option("--context", metavar="JSON|FILE", help="Context for every turn, such as lists and zone."),
]
Expects = Annotated[list[str] | None, Option(metavar="ATTRIBUTE", help="What the system asked for. Repeatable.")]
Now = Annotated[str | None, Option(metavar="TIME", help="The reference time, as in 2027-03-01T09:00.")]
Timezone = Annotated[str | None, Option(metavar="ZONE", help="The caller's zone, as in Europe/Paris.")]
Host = Annotated[str, Option(metavar="ADDRESS", help="The address to listen on.")]
Port = Annotated[int, Option(metavar="N", min=0, max=65535, help="The port; 0 takes any free one.")]


def chosen(choice: StrEnum | None) -> Any:
    """A choice as the library takes it."""
    return choice and choice.value


def settings(pairs: list[str] | None) -> dict[str, str] | None:
    """`--option` values as a mapping."""
    for pair in pairs or ():
        if "=" not in pair:
            raise EntendreError(f"--option got {pair!r}; write it as KEY=VALUE")
    return dict(pair.split("=", 1) for pair in pairs) if pairs else None
