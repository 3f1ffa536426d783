"""Tables as the docs quote them."""

from collections.abc import Iterable, Sequence


def print_table(title: str, headings: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Print each row as soon as it is measured."""
    print(f"\n### {title}\n")
    for row in (headings, ["---"] * len(headings)):
        _print_row(row)
    for cells in rows:
        _print_row(cells)


def _print_row(cells: Sequence[object]) -> None:
    print(f"| {' | '.join(map(str, cells))} |", flush=True)
