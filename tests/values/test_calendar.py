"""Unsaid years and weeks, month ends, leap years and clock changes."""

from datetime import date, datetime, timedelta
from itertools import count
from zoneinfo import ZoneInfo

import pytest
from dateutil.easter import easter

from entendre import values

PARIS = ZoneInfo("Europe/Paris")
TODAYS = [datetime(2027, 12, 20) + timedelta(days) for days in range(0, 110, 3)]


def read(type, text, now, past=False):
    return values.read(type, text, language="en", now=now, past=past)


@pytest.mark.parametrize("past", [False, True])
@pytest.mark.parametrize(
    ("text", "may_be_today", "fits"),
    [
        ("the 31st", True, lambda day: day.day == 31),
        ("the 1st", True, lambda day: day.day == 1),
        ("February 29", True, lambda day: (day.month, day.day) == (2, 29)),
        ("January 1", True, lambda day: (day.month, day.day) == (1, 1)),
        ("Monday", False, lambda day: day.weekday() == 0),
        ("this Monday", True, lambda day: day.weekday() == 0),
        ("the first Friday of March", True, lambda day: (day.month, day.weekday()) == (3, 4) and day.day < 8),
    ],
)
def test_what_is_unsaid_is_the_nearest_day_that_fits(text, may_be_today, fits, past):
    for now in TODAYS:
        days = (now.date() + timedelta(-n if past else n) for n in count(0 if may_be_today else 1))
        assert read("date", text, now, past) == next(filter(fits, days)).isoformat()


@pytest.mark.parametrize("past", [False, True])
@pytest.mark.parametrize(
    ("text", "nights"),
    [
        ("from December 28 to January 3", {6}),
        ("from Friday to Monday", {3}),
        ("from the 28th to the 3rd of May", {5}),
        ("from the 27th to the 2nd", {3, 4, 5, 6}),
        ("30 December to 2 January 2030", {3}),
        ("from Monday to Friday next week", {4}),
    ],
)
def test_a_range_ends_soon_after_it_starts(text, nights, past):
    for now in TODAYS:
        start, end = map(date.fromisoformat, read("date", text, now, past).values())
        assert (end - start).days in nights


def test_months_are_added_up_to_the_end_of_a_shorter_one():
    assert read("date", "in a month", datetime(2027, 1, 31)) == "2027-02-28"
    assert read("date", "in a month", datetime(2028, 1, 31)) == "2028-02-29"
    assert read("date", "a year ago", datetime(2028, 2, 29)) == "2027-02-28"
    assert read("date", "the 31st of next month", datetime(2027, 3, 1)) is None


def test_the_leap_day_skips_a_century_year():
    assert read("date", "February 29", datetime(2096, 3, 1)) == "2104-02-29"


def test_easter_agrees_with_dateutil():
    for year in range(1583, 3000):
        assert read("date", f"Easter {year}", None) == easter(year).isoformat()


def test_hours_really_pass_and_days_follow_the_wall_clock():
    spring, autumn = datetime(2027, 3, 28, 1, 30, tzinfo=PARIS), datetime(2027, 10, 31, 1, 30, tzinfo=PARIS)
    assert read("datetime", "in 2 hours", spring) == "2027-03-28T04:30:00+02:00"
    assert read("datetime", "in 2 hours", autumn) == "2027-10-31T02:30:00+01:00"
    assert read("time", "in 2 hours", spring) == "04:30"
    assert read("datetime", "tomorrow at 1:30", spring) == "2027-03-29T01:30:00+02:00"


def test_a_skipped_time_is_none_and_a_repeated_one_is_the_first():
    now = datetime(2027, 3, 1, tzinfo=PARIS)
    assert read("datetime", "March 28 at 2:30 am", now) is None
    assert read("datetime", "October 31 at 2:30 am", now) == "2027-10-31T02:30:00+02:00"


def test_tomorrow_is_the_callers():
    now = datetime(2027, 3, 1, 23, 30, tzinfo=PARIS)
    assert read("date", "tomorrow", now) == "2027-03-02"
    assert read("date", "tomorrow", now.astimezone(ZoneInfo("Asia/Tokyo"))) == "2027-03-03"


def test_a_time_alone_looks_back_when_asked_to():
    assert read("datetime", "5pm", datetime(2027, 3, 1, 9), past=True) == "2027-02-28T17:00:00"
