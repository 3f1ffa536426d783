"""Days and periods of the calendar, from the parts that the grammar captured.

Every date is resolved to its first and last day, which differ for a period such as "next week". Weeks
run from Monday to Sunday.
"""

import re
from calendar import monthrange
from datetime import date, timedelta
from typing import TypeAlias

from entendre.values.automaton import Parts
from entendre.values.quantities import length
from entendre.values.setting import Fields, Setting

Days: TypeAlias = tuple[date, date]

FIELDS = frozenset(
    ["year", "month", "day", "weekday", "years", "months", "weeks", "days", "weekend", "easter", "window"]
)
DAY = timedelta(1)
_SATURDAY = 5
_PIVOT = 69  # As in POSIX, '68 is 2068 and '69 is 1969.
_LEAP_GAP = 8  # the most years from one 29 February to the next
_SEPARATOR = re.compile(r"[-/., ]+")


def fields_of(parts: Parts, setting: Setting) -> Fields:
    """The parts by name, with figures such as 03/04 and years such as '27 spelled out."""
    fields = dict(parts)
    if "set" in fields:
        for field, value in parts:
            if field == "set":
                fields = value | fields
    if "figures" in fields:
        fields |= _figures(fields.pop("figures"), setting.grammar.day_first)
    if "day_and_year" in fields:
        fields["day"], fields["year"] = map(int, fields["day_and_year"].split(","))
    if "century" in fields:
        fields["year"] = 100 * fields["century"] + fields.get("year", 0)
    if "short_year" in fields:
        pivot = setting.now().year % 100 + 1 if setting.past else _PIVOT
        fields["year"] = fields["short_year"] + (2000 if fields["short_year"] < pivot else 1900)
    if "year" in fields and not 1000 <= fields["year"] < 3000:
        raise ValueError("no plausible year")
    if "direction" in fields:
        months, days, seconds = length(parts)
        sign = fields["direction"]
        fields["shift"] = sign * months, sign * days, sign * seconds
    return fields


def _figures(written: str, day_first: bool) -> Fields:
    pieces = _SEPARATOR.split(written)
    numbers = [int(piece) for piece in pieces]
    if len(pieces[0]) == 4:
        return dict(zip(("year", "month", "day"), numbers, strict=False))
    if len(pieces[1]) == 4:
        return {"month": numbers[0], "year": numbers[1]}
    day, month = numbers[:2] if day_first else numbers[1::-1]
    fields = {"day": month, "month": day} if month > 12 else {"day": day, "month": month}
    if len(pieces) == 3:
        fields["year" if len(pieces[2]) == 4 else "short_year"] = numbers[2]
    return fields


def add_months(day: date, months: int) -> date:
    """The same day of another month, or that month's last."""
    year, month = divmod(day.year * 12 + day.month - 1 + months, 12)
    return date(year, month + 1, min(day.day, monthrange(year, month + 1)[1]))


def resolve(fields: Fields, setting: Setting, origin: date | None = None, step: int = 0) -> Days:
    """The days meant. What is unsaid is sought from `origin` (today), forward if `step` is 1, back if -1."""
    step = step or (-1 if setting.past else 1)
    if "shift" not in fields:
        return _named(fields, setting, origin, step)
    months, days, _ = fields["shift"]
    if fields.keys() & FIELDS == {"weekday"} and "in_week" in fields:  # "Tuesday in two weeks"
        day = add_months(setting.now().date(), months) + timedelta(days)
        day += timedelta(fields["weekday"] - day.weekday())
        return day, day
    first, last = _named(fields, setting, origin, step)
    day = add_months(first if fields["direction"] < 0 else last, months) + timedelta(days)
    if "window" in fields:  # "the next three days"
        return (min(first + DAY, day), day) if first <= day else (day, first - DAY)
    return day, day


def _named(fields: Fields, setting: Setting, origin: date | None, step: int) -> Days:
    if "month" in fields or "easter" in fields or "year" in fields or "years" in fields:
        days = _in_year(fields, setting, origin, step)
    elif "days" in fields:
        day = setting.now().date() + timedelta(fields["days"])
        days = day, day
    elif "day" in fields or "months" in fields or "nth" in fields:
        days = _in_month(fields, setting, origin, step)
    elif "weekday" in fields or "weeks" in fields or "weekend" in fields:
        days = _in_week(fields, setting.now().date(), origin, step)
    else:
        days = (setting.now().date(),) * 2
    if not _agrees(days[0], fields):
        raise ValueError("the weekday is not that date's")
    if "around" in fields:  # "the week of 8 March"
        sunday = days[0] + timedelta(6 - days[0].weekday())
        return sunday - DAY * (6 if fields["around"] == "week" else 1), sunday
    return _portion(days, fields["portion"], setting) if "portion" in fields else days


def _agrees(day: date, fields: Fields) -> bool:
    return "weekday" not in fields or day.weekday() == fields["weekday"]


def _in_year(fields: Fields, setting: Setting, origin: date | None, step: int) -> Days:
    if "year" in fields:
        return _of_year(fields, fields["year"])
    origin = origin or setting.now().date()
    if "years" in fields:
        return _of_year(fields, setting.now().year + fields["years"])
    which = fields.get("which")  # "next March" and "last Christmas" are never the current ones
    step = which or step
    for year in range(origin.year, origin.year + step * (_LEAP_GAP + 1), step):
        try:
            first, last = _of_year(fields, year)
        except ValueError:
            continue
        if not (origin > last if step > 0 else origin < first) and not (which and first <= origin <= last):
            # A weekday may show that the current year is meant, though its date has gone by.
            return (first, last) if _agrees(first, fields) else _of_year(fields, origin.year)
    raise ValueError("no such date")


def _of_year(fields: Fields, year: int) -> Days:
    if "easter" in fields:
        day = _easter(year) + timedelta(fields["easter"])
        return day, day
    if "month" in fields:
        return _of_month(fields, year, fields["month"])
    if "day" in fields or "weekday" in fields:
        raise ValueError("a day of no month")
    return date(year, 1, 1), date(year, 12, 31)


def _in_month(fields: Fields, setting: Setting, origin: date | None, step: int) -> Days:
    origin = origin or setting.now().date()
    if "months" in fields:
        month = add_months(setting.now().date(), fields["months"])
        return _of_month(fields, month.year, month.month)
    gone = None
    for ahead in range(13):
        year, index = divmod(origin.year * 12 + origin.month - 1 + ahead * step, 12)
        try:
            first, last = _of_month(fields, year, index + 1)
        except ValueError:
            continue
        if origin > last if step > 0 else origin < first:
            gone = (first, last) if _agrees(first, fields) else None
        elif _agrees(first, fields):
            return first, last
        elif gone:  # "Thursday the 21st", said on Wednesday the 27th
            return gone
    raise ValueError("no such day")


def _of_month(fields: Fields, year: int, month: int) -> Days:
    if "day" in fields:
        day = date(year, month, fields["day"])
        return day, day
    first = date(year, month, 1)
    last = first.replace(day=monthrange(year, month)[1])
    if "nth" not in fields:
        return first, last
    nth = fields["nth"]  # from 1, or -1 for the last
    weekday = _SATURDAY if "weekend" in fields else fields.get("weekday")
    if weekday is not None:
        day = first + timedelta((weekday - first.weekday()) % 7 + 7 * (nth - 1))
        day = day if nth > 0 else last - timedelta((last.weekday() - weekday) % 7)
        days = day, day + DAY * ("weekend" in fields)
    else:
        size = fields["size"]  # a day or a week
        day = first + timedelta(size * (nth - 1)) if nth > 0 else last - timedelta(size - 1)
        days = day, min(last, day + timedelta(size - 1))
    if nth == 0 or not first <= day <= last:
        raise ValueError("the month has too few")
    return days


def _in_week(fields: Fields, today: date, origin: date | None, step: int) -> Days:
    weekend = "weekend" in fields
    weekday = _SATURDAY if weekend else fields.get("weekday")
    which = fields.get("which")
    if "weeks" in fields or which == 1:
        monday = today + timedelta(7 * fields.get("weeks", 1) - today.weekday())
        if weekday is None:
            return monday, monday + 6 * DAY
        day = monday + timedelta(weekday)
    else:
        assert weekday is not None
        day = origin or today
        step = which or step
        if weekend and day.weekday() > _SATURDAY:
            day -= DAY
        ahead = (weekday - day.weekday()) * step % 7
        may_be_today = which == 0 or (weekend and which is None)
        day += timedelta(step * ((ahead or (0 if may_be_today else 7)) + 7 * (fields.get("count", 1) - 1)))
    return day, day + DAY * weekend


def _portion(days: Days, portion: str, setting: Setting) -> Days:
    """The first, middle or last third of a period, or what is left of it."""
    first, last = days
    third = DAY * max(1, ((last - first).days + 1) // 3)
    if portion == "rest":
        return min(last, max(first, setting.now().date())), last
    if portion == "middle" and last - first > DAY:
        return first + third, last - third
    return (last - third + DAY, last) if portion == "end" else (first, first + third - DAY)


def _easter(year: int) -> date:
    """The Gregorian computus: the Sunday after the paschal full moon."""
    century, golden = year // 100, year % 19
    epact = (century - century // 4 - (8 * century + 13) // 25 + 19 * golden + 15) % 30
    full_moon = date(year, 3, 21) + timedelta(epact - (epact == 29 or (epact == 28 and golden > 10)))
    return full_moon + timedelta(7 - full_moon.isoweekday() % 7)


def between(first: Fields, second: Fields, setting: Setting) -> tuple[Days, Days]:
    """The two ends of a range, each completed by the other."""
    said = first.keys() & FIELDS
    if said <= {"day", "weekday"} and "day" in said and "day" in second and "month" in second:
        first = first | {"month": (second["month"] - 1 - (first["day"] > second["day"])) % 12 + 1}
    if "weekday" in said and len(said) == 1 and "which" not in first:
        anchored = "weeks" in second
    else:
        floats = bool(said) and said <= {"day", "weekday", "month"}
        anchored = floats and not second.keys().isdisjoint(("year", "years", "months"))
    if anchored:
        end = resolve(second, setting)
        start = resolve(first, setting, end[1], -1)
    else:
        start = resolve(first, setting)
        end = resolve(second, setting, start[0], 1)
    if end[1] < start[0]:
        raise ValueError("the range ends before it starts")
    return start, end
