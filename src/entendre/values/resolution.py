"""From a match's parts to its JSON value: one value, a range between two, or a range with an open end."""

from collections.abc import Callable
from typing import Any

from entendre.errors import EntendreError
from entendre.values import moments, quantities
from entendre.values.automaton import Parts
from entendre.values.dates import fields_of
from entendre.values.setting import Fields, Setting

_QUANTITIES: dict[str, quantities.Quantity] = {
    "number": quantities.number,
    "ordinal": quantities.number,
    "percentage": quantities.number,
    "duration": quantities.duration,
    "money": quantities.money,
    "temperature": quantities.temperature,
}
_MOMENTS: dict[str, Callable[[Fields, Fields | None, Setting], tuple[str, str]]] = {
    "date": moments.date_ends,
    "time": moments.time_ends,
    "datetime": moments.datetime_ends,
}


def resolve(type: str, parts: Parts, setting: Setting) -> Any:
    """The value, or None if the words name none that is possible."""
    bound = second = None
    first = parts
    for at, (field, value) in enumerate(parts):
        if value is None or field == "vague":
            return None
        if field == "to":
            first, second = parts[:at], parts[at + 1 :]
        elif field == "bound":
            bound = value
    try:
        if type in _MOMENTS:
            other = None if second is None else fields_of(second, setting)
            start, end = _MOMENTS[type](fields_of(first, setting), other, setting)
        elif second is None:
            start = end = _QUANTITIES[type](first, setting)[1]
        else:
            start, end = quantities.between(_QUANTITIES[type], first, second, setting)
    except EntendreError:
        raise  # from the caller's clock
    except (ValueError, ArithmeticError):
        return None
    if bound is None:
        return start if second is None and start == end else {"from": start, "to": end}
    # Of a period, "before" and "since" take the start; "after" and "until" take the end.
    edge = start if bound in ("before", "since") else end
    return {"from": None, "to": edge} if bound in ("before", "until") else {"from": edge, "to": None}
