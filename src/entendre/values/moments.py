"""The JSON of dates, times and the two together.

Each resolver takes the fields of one value, or of a range's two ends, and gives the first and last
moment meant. They are equal for a single day or instant.
"""

from datetime import UTC, date, datetime, time, timedelta, timezone

from entendre.values import dates, times
from entendre.values.setting import Fields, Setting


def date_ends(first: Fields, second: Fields | None, setting: Setting) -> tuple[str, str]:
    if second is not None:
        (start, _), (_, end) = dates.between(first, second, setting)
    elif "shift" in first and first["shift"][2] and dates.FIELDS.isdisjoint(first):
        start = end = times.from_now(first, setting).date()
    else:
        start, end = dates.resolve(first, setting)
    written = start.isoformat()
    return written, written if end is start else end.isoformat()


def time_ends(first: Fields, second: Fields | None, setting: Setting) -> tuple[str, str]:
    precise = times.has_seconds(first)
    if second is None and times.is_named(first):
        start, end = times.resolve(first, setting)
    elif second is not None and times.is_named(first) and times.is_named(second):
        start, end = times.between(first, second, setting)
    elif all(times.is_named(fields) or times.is_relative(fields) for fields in (first, second or first)):
        start, end = (m.hour * 3600 + m.minute * 60 + m.second for m in _instants(first, second, setting))
    else:
        raise ValueError("days name no time")
    written = times.written(start, precise)
    return written, written if end == start else times.written(end, times.has_seconds(second or first))


def datetime_ends(first: Fields, second: Fields | None, setting: Setting) -> tuple[str, str]:
    if not any(times.is_named(fields) or times.is_relative(fields) for fields in (first, second or first)):
        return date_ends(first, second, setting)  # No time was said, so none is made up.
    start, end = _instants(first, second, setting)
    return start.isoformat(), end.isoformat()


def _instants(first: Fields, second: Fields | None, setting: Setting) -> tuple[datetime, datetime]:
    if second is None:
        return _single(first, setting)
    dated = [fields for fields in (first, second) if _is_dated(fields)]
    if times.is_relative(first) or times.is_relative(second):
        start, end = _single(first, setting)[0], _single(second, setting)[1]
    elif len(dated) < 2 and times.is_named(first) and times.is_named(second):
        start, end = _on_days(dated[0] if dated else first, times.between(first, second, setting), setting)
    else:
        days = dates.between(first, second, setting)
        start = _at(days[0][0], _hours(first, setting)[0], first, setting)
        end = _at(days[1][1], _hours(second, setting)[1], second, setting)
    if bool(start.tzinfo) != bool(end.tzinfo):
        raise ValueError("only one end has a zone")
    if end < start:
        raise ValueError("the range ends before it starts")
    return start, end


def _single(fields: Fields, setting: Setting) -> tuple[datetime, datetime]:
    if not times.is_relative(fields):
        return _on_days(fields, _hours(fields, setting), setting)
    if fields.keys() & dates.FIELDS - {"window"}:
        raise ValueError("hours counted from a whole day")
    moment = times.from_now(fields, setting)
    if "window" not in fields:
        return moment, moment
    now = times.from_now({}, setting)
    return (now, moment) if fields["direction"] > 0 else (moment, now)


def _is_dated(fields: Fields) -> bool:
    return not dates.FIELDS.isdisjoint(fields) or any(fields.get("shift", ())[:2])


def _hours(fields: Fields, setting: Setting) -> times.Seconds:
    return times.resolve(fields, setting) if times.is_named(fields) else (0, times.DAY - 1)


def _on_days(fields: Fields, hours: times.Seconds, setting: Setting) -> tuple[datetime, datetime]:
    """Those hours on the days that the fields name, or else the next time that they come."""
    if _is_dated(fields):
        first, last = dates.resolve(fields, setting)
    else:
        now = setting.now()
        elapsed = now.hour * 3600 + now.minute * 60
        ahead = (elapsed - hours[0]) // times.DAY if setting.past else -((hours[1] - elapsed) // times.DAY)
        first = last = now.date() + timedelta(ahead)
    return _at(first, hours[0], fields, setting), _at(last, hours[1], fields, setting)


def _at(day: date, seconds: int, fields: Fields, setting: Setting) -> datetime:
    moment = datetime.combine(day, time()) + timedelta(seconds=seconds)
    if "offset" in fields:
        offset = datetime.strptime(fields["offset"].replace(" ", "").upper(), "%z").utcoffset()
        return moment.replace(tzinfo=timezone(offset or timedelta()))
    zone = setting.now().tzinfo
    if zone is None:
        return moment
    moment = moment.replace(tzinfo=zone)
    if moment.astimezone(UTC).astimezone(zone).time() != moment.time():
        raise ValueError("the clocks skip that time")
    return moment
