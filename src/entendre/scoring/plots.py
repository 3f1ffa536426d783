"""The report's pictures, as inline SVG that report.css colours."""

from collections import Counter
from collections.abc import Sequence
from html import escape
from math import sqrt

from entendre.drawing.outline import printable
from entendre.scoring.confidence import BINS
from entendre.scoring.figures import Calibration, Confusion, Coverage, Matches
from entendre.scoring.tables import percent

_LEFT, _TOP, _WIDTH, _HEIGHT = 52, 12, 300, 240  # of a plot's area
_TICKS = 5
_CELL, _LETTER, _LONGEST_NAME = 24, 6.7, 28  # of the matrix
MATRIX_LABELS = 30


def reliability_plot(calibration: Calibration) -> str:
    """Accuracy in each bin of confidence. A trustworthy system's dots lie on the diagonal."""
    largest = max(each.count for each in calibration.bins)
    marks = [f'<path class="guide" d="M{_point(0, 0)}L{_point(1, 1)}"/>']
    for each in calibration.bins:
        hint = f"{each.count:,} at mean confidence {percent(each.confidence)}%: {percent(each.accuracy)}% right"
        marks.append(
            f'<rect class="bar" x="{_x(each.low) + 1}" y="{_y(each.accuracy)}" width="{_WIDTH / BINS - 2}" '
            f'height="{_y(0) - _y(each.accuracy):.1f}"/>'
            + _dot(each.confidence, each.accuracy, 2.5 + 6 * sqrt(each.count / largest), hint)
        )
    return _plot("".join(marks), "confidence", "accuracy", 0.0)


def coverage_plot(points: Sequence[Coverage]) -> str:
    """Accuracy of the turns kept, as the threshold of confidence falls."""
    floor = min(int(min(point.accuracy for point in points) * 4) / 4, 0.75)
    placed = [(point.coverage, (point.accuracy - floor) / (1 - floor)) for point in points]
    dots = (
        _dot(
            x,
            y,
            3.5,
            f"confidence at least {point.threshold:.2f}: {percent(point.coverage)}% of turns kept, "
            f"{percent(point.accuracy)}% right",
        )
        for (x, y), point in zip(placed, points, strict=True)
    )
    line = f'<polyline class="line" points="{" ".join(_point(x, y) for x, y in placed)}"/>'
    return _plot(line + "".join(dots), "turns kept", "accuracy", floor)


def confusion_matrix(labels: dict[str, Matches], confusions: Sequence[Confusion], nothing: str) -> str:
    """Expected labels in rows and found ones in columns, for the most confused. Shade is share of the row."""
    cells: Counter[tuple[str | None, str | None]] = Counter()
    errors: Counter[str | None] = Counter()
    for each in confusions:
        errors.update({each.expected: each.count, each.found: each.count})
        if each.expected == each.found:  # With the wrong words or value, it is one miss and one extra.
            cells.update({(each.expected, None): each.count, (None, each.found): each.count})
        else:
            cells[each.expected, each.found] += each.count
    cells.update({(name, name): found.right for name, found in labels.items()})
    shown: list[str | None] = [*sorted(sorted(labels, key=lambda name: -errors[name])[:MATRIX_LABELS])]
    shown += [None] * any(None in cell for cell in cells)
    names = [printable(name or nothing) for name in shown]
    margin = round(_LETTER * min(max(map(len, names), default=0), _LONGEST_NAME)) + 16
    side = _CELL * len(shown)
    marks = [f'<rect class="paper" width="{side}" height="{side}"/>']
    for row, expected in enumerate(shown):
        short = names[row] if len(names[row]) <= _LONGEST_NAME else f"{names[row][: _LONGEST_NAME - 1]}…"
        middle = _CELL * row + _CELL // 2 + 4
        marks.append(
            f'<text class="name" x="-8" y="{middle}" text-anchor="end">{escape(short)}</text>'
            f'<text class="name" transform="translate({middle} -8)rotate(-55)">{escape(short)}</text>'
        )
        total = labels[expected].expected if expected else errors[None]
        for column, found in enumerate(shown):
            if count := cells[expected, found]:
                hint = f"{names[row]} read as {names[column]}: {count:,}"
                marks.append(_cell(row, column, count, count / max(total, count), hint))
    width, height = side + round(1.6 * margin), side + round(0.85 * margin) + 8
    return (
        f'<svg class="matrix" role="img" aria-label="confusion matrix" width="{width}" height="{height}" '
        f'viewBox="{-margin} {side + 2 - height} {width} {height}">{"".join(marks)}</svg>'
    )


def _cell(row: int, column: int, count: int, share: float, hint: str) -> str:
    shown = str(count) if count < 1000 else f"{count // 1000}k"
    return (
        f'<g transform="translate({_CELL * column} {_CELL * row})"><title>{escape(hint)}</title>'
        f'<rect class="{"right" if row == column else "wrong"}" x="1" y="1" width="{_CELL - 2}" '
        f'height="{_CELL - 2}" rx="4" opacity="{0.12 + 0.5 * sqrt(share):.2f}"/>'
        f'<text class="count" x="{_CELL // 2}" y="{_CELL // 2 + 3.5}">{shown}</text></g>'
    )


def _plot(marks: str, across: str, up: str, floor: float) -> str:
    axes = []
    for tick in range(_TICKS + 1):
        at = tick / _TICKS
        axes.append(
            f'<path class="grid" d="M{_point(0, at)}H{_x(1)}"/>'
            f'<text x="{_LEFT - 8}" y="{_y(at) + 4}" text-anchor="end">{floor + at * (1 - floor):.0%}</text>'
            f'<text x="{_x(at)}" y="{_y(0) + 18}" text-anchor="middle">{at:.0%}</text>'
        )
    return (
        f'<svg class="plot" role="img" aria-label="{up} against {across}" '
        f'viewBox="0 0 {_x(1) + 20} {_y(0) + 42}">'
        f'{"".join(axes)}{marks}<text x="{_x(0.5)}" y="{_y(0) + 37}" text-anchor="middle">{across}</text>'
        f'<text transform="translate(10 {_y(0.5)})rotate(-90)" text-anchor="middle">{up}</text></svg>'
    )


def _dot(x: float, y: float, radius: float, hint: str) -> str:
    return f'<circle class="dot" cx="{_x(x)}" cy="{_y(y)}" r="{radius:.1f}"><title>{hint}</title></circle>'


def _point(x: float, y: float) -> str:
    return f"{_x(x)},{_y(y)}"


def _x(rate: float) -> float:
    return round(_LEFT + _WIDTH * rate, 1)


def _y(rate: float) -> float:
    return round(_TOP + _HEIGHT * (1 - rate), 1)
