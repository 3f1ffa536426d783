"""Numbers, money, temperatures and durations, from the parts that the grammar captured.

Here and in the other resolvers, words that name no possible value raise ValueError.
"""

from collections.abc import Callable
from typing import Any, TypeAlias

from entendre.values.automaton import Parts
from entendre.values.setting import Setting

Term: TypeAlias = tuple[float, Any]  # an amount and its unit, if said
Quantity: TypeAlias = Callable[[Parts, Setting], tuple[float, Any]]  # gives a size to compare, and JSON

SECONDS = {"second": 1, "minute": 60, "hour": 3600, "day": 86_400, "week": 604_800, "fortnight": 1_209_600}
MONTHS = {"month": 1, "quarter": 3, "year": 12, "decade": 120, "century": 1200}
_MONTH = 30 * SECONDS["day"]  # only for fractions of a month, and to compare durations
_LENGTHS = SECONDS | {unit: months * _MONTH for unit, months in MONTHS.items()}


def terms(parts: Parts) -> list[Term]:
    """The amounts said, each with its unit: "2 and a half hours 10" gives (2.5, hour), (10, None)."""
    done: list[Term] = []
    total: float = 0
    last: float | None = None
    scale, decimals = 1, ""
    for field, value in parts:
        if field == "number":
            total, last, scale, decimals = total + (last or 0), value, 1, ""
        elif field == "unit":
            done.append((1 if last is None else total + last, value))
            total, last = 0, None
        elif field == "scale":
            last, scale = (1 if last is None else last) * value, value
        elif field == "decimals":
            decimals += str(value)
            last = float(f"{int(last or 0)}.{decimals}")
        elif field == "fraction" and last is not None:
            last += value * scale if last >= 0 else -value * scale
        elif field == "fraction":
            amount, unit = done.pop()
            done.append((amount + value if amount >= 0 else amount - value, unit))
        elif field == "ratio":
            above, below = value.split("/")
            total, last = total + (last or 0), int(above) / int(below)
    return done if last is None else [*done, (total + last, None)]


def _signed(amount: float, parts: Parts) -> float:
    """The amount with its sign, free of binary rounding noise, and whole if it can be."""
    if ("sign", -1) in parts:
        amount = -abs(amount)
    if isinstance(amount, int):
        return amount
    amount = float(f"{amount:.15g}")
    return int(amount) if amount.is_integer() else amount


def number(parts: Parts, setting: Setting) -> tuple[float, Any]:
    amount = _signed(terms(parts)[0][0], parts)
    return amount, amount


def _measure(parts: Parts) -> Term:
    """The one amount and unit of a price or a temperature, whichever was said first."""
    said = terms(parts)
    fields = dict(parts)
    amount, unit = said[0] if said else (0, None)
    unit, ahead = unit or None, fields.get("currency") or fields.get("owed")
    if unit and ahead and unit != ahead and "$" not in (unit, ahead):
        raise ValueError("two currencies")
    if "cents" in fields:
        amount += fields["cents"] / (100 if amount >= 0 else -100)
    if "owed" in fields:
        amount = -abs(amount)
    return _signed(amount, parts), ahead if ahead and unit in (None, "$") else unit


def money(parts: Parts, setting: Setting) -> tuple[float, Any]:
    amount, currency = _measure(parts)
    return amount, {"amount": amount, "currency": setting.grammar.dollar if currency == "$" else currency}


def temperature(parts: Parts, setting: Setting) -> tuple[float, Any]:
    amount, unit = _measure(parts)
    return amount, {"amount": amount, "unit": unit}


def length(parts: Parts) -> tuple[int, int, float]:
    """A duration as months, days and seconds, which do not convert: months and days vary in length."""
    months = days = 0
    seconds: float = 0
    previous = float("inf")
    for amount, unit in terms(parts):
        if unit is None:  # "an hour ten", "1h30"
            unit = "minute" if previous == SECONDS["hour"] else "second"
            if amount >= 60:
                raise ValueError("no such minute")
        if amount < 0 or _LENGTHS[unit] >= previous:
            raise ValueError("units out of order")
        previous = _LENGTHS[unit]
        rest = amount * previous
        if unit in MONTHS:
            whole, rest = divmod(rest, _MONTH)
            months += int(whole)
        if previous >= SECONDS["day"]:
            whole, rest = divmod(rest, SECONDS["day"])
            days += int(whole)
        seconds += rest
    return months, days, round(seconds, 3)


def duration(parts: Parts, setting: Setting) -> tuple[float, Any]:
    months, days, seconds = length(parts)
    size = months * _MONTH + days * SECONDS["day"] + seconds
    calendar = clock = ""
    if months:
        calendar = _designated(months // 12, "Y") + _designated(months % 12, "M")
    if days:
        in_weeks = not (months or seconds or days % 7) and ("unit", "day") not in parts
        calendar += f"{days // 7}W" if in_weeks else f"{days}D"
    if seconds:
        minutes = int(seconds // 60)
        clock = f"T{_designated(minutes // 60, 'H')}{_designated(minutes % 60, 'M')}"
        clock += f"{seconds % 60:g}S" if seconds % 60 else ""
    return size, f"P{calendar}{clock}" if size else "PT0S"


def _designated(count: int, letter: str) -> str:
    return f"{count}{letter}" if count else ""


def between(quantity: Quantity, first: Parts, second: Parts, setting: Setting) -> tuple[Any, Any]:
    """The ends of a range, lower first. They share what only one says: "2 to 3 thousand euros"."""
    low, high = dict(first), dict(second)
    if "scale" in high and low.keys() == {"number"} and low["number"] < high.get("number", 1):
        first = [*first, ("scale", high["scale"])]
    ends = [quantity(_with_unit(first, second), setting), quantity(_with_unit(second, first), setting)]
    units = {value.get("currency") or value.get("unit") for _, value in ends if isinstance(value, dict)}
    if len(units) > 1:
        raise ValueError("the ends are in different units")
    ends.sort(key=lambda end: end[0])
    return ends[0][1], ends[1][1]


def _with_unit(parts: Parts, other: Parts) -> Parts:
    def units(said: Parts) -> Parts:
        return [(field, value) for field, value in said if field in ("unit", "currency") and value]

    return parts if units(parts) else [part for part in parts if part[0] != "unit"] + units(other)[:1]
