"""The figures as tables of text, for the terminal and the report."""

from collections.abc import Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, NamedTuple

from msgspec.structs import asdict

from entendre.drawing.outline import printable
from entendre.scoring.figures import Confusion, Matches, Rates, Scores, Trees

if TYPE_CHECKING:
    from rich.console import Console

NO_INTENT, NO_SEGMENT = "(out of scope)", "(no segment)"
_CONFUSIONS_SHOWN = 10
_THRESHOLDS_SHOWN = (0.0, 0.3, 0.5, 0.7, 0.8, 0.9, 0.95, 0.99)
_RATES = ("precision", "recall", "F1")


class Table(NamedTuple):
    """Rows of plain text. The first `names` columns are names, and the others numbers."""

    title: str
    headings: Sequence[str]
    rows: Sequence[Sequence[str]]
    names: int = 1


def percent(rate: float) -> str:
    """A rate out of 100, as papers print it."""
    return f"{100 * rate:.1f}"


def headline(scores: Scores) -> list[tuple[str, str]]:
    """The main figures by name, without those that do not apply."""
    rates = {
        "Whole-sentence accuracy": scores.sentence_accuracy,
        "Intent accuracy": scores.intent_accuracy,
        "In-scope accuracy": scores.in_scope_accuracy,
        "Out-of-scope recall": scores.out_of_scope_recall,
        "Span F1": scores.spans.f1 if scores.spans else None,
        "Values right on right spans": scores.value_accuracy,
        "Triple F1": scores.triples.f1 if scores.triples else None,
        "Turn accuracy": scores.turn_accuracy,
        "Understanding error rate": scores.understanding.full.rate if scores.understanding else None,
        "Exact tree match": scores.trees.exact_match if scores.trees else None,
        "Exact match with frame spans": scores.trees.exact_match_with_frame_spans if scores.trees else None,
    }
    if scores.oracle_accuracy:
        rates[f"{len(scores.oracle_accuracy)}-best oracle accuracy"] = scores.oracle_accuracy[-1]
    errors = {
        "Calibration error": scores.calibration,
        "Segment calibration error": scores.segment_calibration,
    }
    return [(name, f"{percent(rate)}%") for name, rate in rates.items() if rate is not None] + [
        (name, f"{found.error:.3f}") for name, found in errors.items() if found
    ]


def details(scores: Scores) -> list[Table]:
    """Every table but the headline, without the empty ones."""
    return [table for table in _details(scores) if table.rows]


def print_scores(scores: Scores, console: "Console") -> None:
    """Print the tables, with the headline last so that it stays in view."""
    from rich import box
    from rich.table import Table as Grid
    from rich.text import Text

    for table in (*details(scores), Table("Summary", (f"{scores.turns:,} turns", ""), headline(scores))):
        grid = Grid(box=box.SIMPLE_HEAD, show_edge=False, header_style="dim")
        for column, heading in enumerate(table.headings):
            grid.add_column(heading, justify="left" if column < table.names else "right", overflow="fold")
        for row in table.rows:
            grid.add_row(*(Text(printable(cell)) for cell in row))
        console.print(Text(table.title, style="bold"), grid, "")
    for note in scores.notes:
        console.print(Text(note))


def _details(scores: Scores) -> Iterator[Table]:
    yield _matches("Intents", "intent", scores.intents)
    yield _matches("Segments", "label", scores.labels)
    yield _confusions("Commonest intent confusions", scores.intent_confusions, NO_INTENT)
    yield _confusions("Commonest segment confusions", scores.label_confusions, NO_SEGMENT)
    pooled = {"spans": scores.spans, "triples": scores.triples}
    yield _matches("All segments", "as", {name: found for name, found in pooled.items() if found})
    if scores.understanding:
        rows = [
            (
                name,
                percent(each.rate),
                f"{each.substitutions:,}",
                f"{each.deletions:,}",
                f"{each.insertions:,}",
            )
            for name, each in asdict(scores.understanding).items()
        ]
        yield Table("Understanding error rate", ("variant", "rate", "substituted", "deleted", "inserted"), rows)
    if scores.trees:
        yield _trees(scores.trees)
    yield Table(
        "Accuracy against coverage",
        ("confidence at least", "turns kept", "accuracy"),
        [
            (f"{point.threshold:.2f}", percent(point.coverage), percent(point.accuracy))
            for point in scores.coverage
            if point.threshold in _THRESHOLDS_SHOWN
        ],
    )


def _rates(rates: Rates) -> tuple[str, str, str]:
    return percent(rates.precision), percent(rates.recall), percent(rates.f1)


def _matches(title: str, kind: str, named: Mapping[str, Matches]) -> Table:
    rows = [(name, *_rates(found), f"{found.expected:,}") for name, found in named.items()]
    return Table(title, (kind, *_RATES, "expected"), rows)


def _confusions(title: str, confusions: Sequence[Confusion], nothing: str) -> Table:
    rows = [
        (
            each.expected or nothing,
            "(other words or value)" if each.found == each.expected else each.found or nothing,
            f"{each.count:,}",
        )
        for each in confusions[:_CONFUSIONS_SHOWN]
    ]
    return Table(title, ("expected", "found", "times"), rows, names=2)


def _trees(trees: Trees) -> Table:
    parts = {
        "frames": trees.frames,
        "elements": trees.elements,
        "links": trees.links,
        "all pairs": trees.pairs,
    }
    rows = [
        (name, way, *_rates(rates))
        for name, part in parts.items()
        if part.pooled.expected or part.pooled.proposed
        for way, rates in (("pooled", part.pooled), ("by turn", part.by_turn))
    ]
    return Table("Trees", ("part", "counted", *_RATES), rows, names=2)
