"""Measures each feature at both sizes, and ranks them."""

import argparse
import os
import time
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import ExitStack
from math import inf
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from benchmarks import scale
from benchmarks.markdown import print_table
from benchmarks.scale.features import SECTIONS, Feature, Route
from benchmarks.scale.inputs import Size
from benchmarks.scale.meters import measure
from benchmarks.timing import cores, run_entendre, time_text
from entendre import EntendreError
from entendre.formats.bots import write_starter

_HEADINGS = ("", "at ten times", "Python", "command", "HTTP", "time growth", "peak MB", "memory growth")
_LEAST_MEGABYTES = 5  # Less than this is lost in what the allocators keep.
_RANKED = 12


class Cost(NamedTuple):
    """Of the large input, through one interface."""

    items: int
    seconds: float
    megabytes: float
    time_growth: float
    memory_growth: float


class Row(NamedTuple):
    growth: float
    cells: tuple[str, ...]


def _cost(route: Route, sizes: list[Size]) -> Cost:
    (few, usual), (many, large) = (((work := route(size)).items, measure(work)) for size in sizes)
    memory = max(large.megabytes, _LEAST_MEGABYTES) / max(usual.megabytes, _LEAST_MEGABYTES)
    return Cost(many, *large, large.seconds / usual.seconds * few / many, memory * few / many)


def _row(feature: Feature, sizes: list[Size]) -> Row:
    """Each interface's time for one item of the large input, and the worst of their growths and peaks."""
    try:
        costs = [route and _cost(route, sizes) for route in (feature.python, feature.command, feature.http)]
    except EntendreError as error:
        return Row(inf, (feature.title, f"refused: {error.problem}", *[""] * (len(_HEADINGS) - 2)))
    worst = Cost(*map(max, zip(*filter(None, costs), strict=True)))
    times = (time_text(cost.seconds / cost.items) if cost else "" for cost in costs)
    size = f"{worst.items:,} {feature.item}{'s' * feature.item.islower()}"
    growths = f"{worst.time_growth:.1f}", f"{worst.megabytes:,.0f}", f"{worst.memory_growth:.1f}"
    return Row(max(worst.time_growth, worst.memory_growth), (feature.title, size, *times, *growths))


def _start_up(launcher: ProcessPoolExecutor, usual: Size) -> Iterator[tuple[str, ...]]:
    cache = {"NUMBA_CACHE_DIR": str(usual.scratch("compiled")), "PYTHONDONTWRITEBYTECODE": ""}
    domain, model = write_starter(usual.scratch("bot")), usual.scratch("bot.model")
    train, parse = ("train", domain, "--vectors", "none", "-o", model), ("parse", model, "a table for four")
    for title, arguments in (
        ("the first `train`, which compiles", train),
        ("the first `parse`", parse),
        ("`train` again", train),
        ("`parse` again", parse),
        ("`--help`", ["--help"]),
    ):
        usage = launcher.submit(run_entendre, *arguments, environment=cache).result()
        yield (
            title,
            f"{usage.seconds:.2f} s",
            f"{usage.megabytes:.0f}" if arguments[1:] else "",
        )  # less than the launcher


def main() -> None:
    parser = argparse.ArgumentParser(description=scale.__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--only", action="append", choices=["start-up", *SECTIONS], help="a section; may be repeated")
    parser.add_argument("--examples", type=int, default=130_000, help="in the large corpus")
    options, started, rows = parser.parse_args(), time.monotonic(), []

    def measured(features: Iterator[Feature]) -> Iterator[tuple[str, ...]]:
        for feature in features:
            rows.append(_row(feature, [usual, large]))
            yield rows[-1].cells

    with ExitStack() as stack:
        stack.enter_context(cores({max(os.sched_getaffinity(0))}))
        folder = Path(stack.enter_context(TemporaryDirectory()))
        launcher = stack.enter_context(ProcessPoolExecutor(1))
        launcher.submit(int).result()  # A command's peak memory is never below its parent's, so this starts small.
        usual = Size(1, options.examples, folder, stack, None)
        large = Size(10, options.examples, folder, stack, usual)
        for name in options.only or ["start-up", *SECTIONS]:
            if name == "start-up":
                print_table(
                    "A new process, on the domain of `init`", ("", "wall time", "MB"), _start_up(launcher, usual)
                )
            else:
                for engine in ("default", "2+1"):  # Loading machine code is part of start-up.
                    usual.model(f"{engine} typed").warm()
                print_table(SECTIONS[name].__doc__, _HEADINGS, measured(SECTIONS[name]()))
    if rows:
        ranked = [row.cells for row in sorted(rows, reverse=True)[:_RANKED]]
        print_table(f"The {len(ranked)} of {len(rows)} features whose costs grow most", _HEADINGS, ranked)
    print(f"\nThis took {time.monotonic() - started:.0f} s.")


if __name__ == "__main__":
    main()
