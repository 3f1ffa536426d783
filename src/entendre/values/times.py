"""Times of day, as seconds from midnight. Those of a day's late night run past 24 hours."""

from datetime import UTC, datetime, timedelta
from typing import TypeAlias

from entendre.values.dates import add_months
from entendre.values.setting import Fields, Setting

Seconds: TypeAlias = tuple[int, int]  # first and last, which differ for a period such as "morning"

HOUR, DAY = 3600, 86_400
_LAST_SMALL_HOUR = 4  # "4 at night" is before dawn, "5 at night" before dusk


def is_named(fields: Fields) -> bool:
    """Whether the words name a time, rather than count from now."""
    return "hour" in fields or "clock" in fields or "daypart" in fields


def is_relative(fields: Fields) -> bool:
    """Whether the words count hours or minutes from now."""
    return not is_named(fields) and ("now" in fields or ("shift" in fields and fields["shift"][2] != 0))


def has_seconds(fields: Fields) -> bool:
    """Whether seconds were said."""
    if "shift" in fields and fields["shift"][2] % 60:
        return True
    return "second" in fields or fields.get("clock", "").count(":") == 2


def written(seconds: int, precise: bool = False) -> str:
    minutes = seconds % DAY // 60
    text = f"{minutes // 60:02}:{minutes % 60:02}"
    return f"{text}:{seconds % 60:02}" if precise else text


def from_now(fields: Fields, setting: Setting) -> datetime:
    """Now, shifted. Days follow the wall clock, and hours the time that really passes."""
    now = setting.now()
    months, days, seconds = fields.get("shift", (0, 0, 0))
    if months or days:
        now = datetime.combine(add_months(now.date(), months) + timedelta(days), now.timetz())
    if now.tzinfo:
        now = (now.astimezone(UTC) + timedelta(seconds=seconds)).astimezone(now.tzinfo)
    else:
        now += timedelta(seconds=seconds)
    return now.replace(second=now.second * has_seconds(fields), microsecond=0)


def resolve(fields: Fields, setting: Setting) -> Seconds:
    """The time, or the part of the day, that the fields name."""
    if "clock" in fields:
        hour, minute, second = _figures(fields["clock"])
    elif "hour" in fields:
        hour, minute, second = fields["hour"], fields.get("minute", 0), fields.get("second", 0)
    else:
        first, last = setting.grammar.dayparts[fields["daypart"]]
        return first * HOUR, last * HOUR
    before, after = fields.get("before", 0), fields.get("after", 0)
    if hour > 24 or max(minute, second, before, after) > 59 or (hour == 24 and (minute or second or after)):
        raise ValueError("no such time")
    half = fields.get("meridiem") or fields.get("daypart")
    if half and not (half == "morning" and hour == 12 and before):
        hour = _hour_of_day(hour, half)
    seconds = hour * HOUR + (minute + after - before) * 60 + second
    if "shift" in fields:
        seconds += int(fields["shift"][2])
    return seconds, seconds


def _figures(clock: str) -> tuple[int, int, int]:
    """Hour, minute and second of 8:30, 8.30, 0830 or 8:30:15."""
    if clock.isdecimal():
        return int(clock[:-2]), int(clock[-2:]), 0
    hour, minute, *rest = clock.replace(".", ":").split(":")
    return int(hour), int(minute), int(rest[0]) if rest else 0


def _hour_of_day(hour: int, half: str) -> int:
    if half in ("am", "morning"):
        if hour > 12:
            raise ValueError("no such morning hour")
        return hour % 12
    if half in ("pm", "afternoon"):
        return hour + 12 if hour < 12 else hour
    if half == "midday":
        return hour + 12 if hour <= _LAST_SMALL_HOUR else hour
    if hour in (0, 12) or (half == "night" and hour <= _LAST_SMALL_HOUR):
        return 24 + hour % 12
    return hour + 12 if hour < 12 else hour


def between(first: Fields, second: Fields, setting: Setting) -> tuple[int, int]:
    """The ends of a range within 24 hours: "3 to 5 pm", "9 to 5", "10 pm to 2"."""
    start, end = resolve(first, setting)[0], resolve(second, setting)[1]
    if _is_open(first, start) and not _is_open(second, end) and second.keys() & {"meridiem", "daypart"}:
        if start + 12 * HOUR < end:
            start += 12 * HOUR
    elif _is_open(second, end) and end <= start < end + 12 * HOUR:
        end += 12 * HOUR
    return start, end if end >= start else end + DAY


def _is_open(fields: Fields, seconds: int) -> bool:
    """Whether the time could as well be twelve hours later."""
    settled = "meridiem" in fields or "daypart" in fields or fields.get("clock", "").startswith("0")
    return not settled and HOUR <= seconds < 13 * HOUR
