"""The tables that the experiments print."""

from collections.abc import Sequence


def table(headings: Sequence[str], rows: Sequence[Sequence[str]], names: int) -> str:
    """A Markdown table. The columns after the first `names` hold figures, and are aligned to the right."""
    rule = ["---"] * names + ["---:"] * (len(headings) - names)
    return "\n".join(f"| {' | '.join(cells)} |" for cells in (headings, rule, *rows))
