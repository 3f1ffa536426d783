"""Values spelled by num2words, which shares nothing with the grammar, are read back."""

from datetime import date, datetime, timedelta

import pytest
from babel.dates import format_date
from num2words import num2words

from entendre import values

NOW = datetime(2028, 1, 1)


def misread(type, language, cases):
    results = ((text, value, values.read(type, text, language=language, now=NOW)) for text, value in cases)
    return [result for result in results if result[1] != result[2]][:5]


@pytest.mark.parametrize("language", ["en", "fr", "fr_BE", "fr_CH"])
def test_every_number_to_ten_thousand(language):
    step = 7 if "_" in language else 1  # Regions differ in their tens only.
    numbers = [*range(0, 10_001, step), *range(10_001, 3_000_000_000, 7_654_321)]
    spelled = [(num2words(number, lang=language), number) for number in numbers]
    assert misread("number", language, spelled) == []
    assert misread("number", language, [(text.replace(" ", "-"), number) for text, number in spelled[::5]]) == []


@pytest.mark.parametrize("language", ["en", "fr"])
def test_every_ordinal_to_two_thousand(language):
    cases = [(num2words(number, lang=language, to="ordinal"), number) for number in range(1, 2001)]
    # num2words keeps the plural of "quatre-vingts" and "deux cents" inside an ordinal.
    assert misread("ordinal", language, [(text.replace("tsième", "tième"), n) for text, n in cases]) == []


def spoken_dates(day, language):
    weekday, month = format_date(day, "EEEE MMMM", language).split()
    year = num2words(day.year, lang=language, to="year")
    if language == "fr":
        number = "premier" if day.day == 1 else num2words(day.day, lang="fr")
        return [f"le {number} {month}", f"{weekday} {number} {month} {year}"]
    nth = num2words(day.day, to="ordinal")
    return [f"the {nth} of {month}", f"{weekday} {month} {nth} {year}", f"{month} {num2words(day.day)}"]


@pytest.mark.parametrize("language", ["en", "en_GB", "fr"])
def test_every_date_of_a_leap_year(language):
    cases = []
    for day in (date(2028, 1, 1) + timedelta(days) for days in range(366)):
        written = [format_date(day, width, language) for width in ("short", "medium", "long", "full")]
        cases += [(text, day.isoformat()) for text in written + spoken_dates(day, language)]
    assert misread("date", language, cases) == []


def spoken_times(hour, minute, language):
    if language == "fr":
        hours, minutes = (num2words(n, lang="fr").replace("un", "une") for n in (hour, minute))
        return [f"{hours} heures {minutes if minute else ''}", f"{hour}h{minute:02}"]
    minutes = f"{'oh ' * (minute < 10)}{num2words(minute)}" if minute else "o'clock"
    twelve, half = num2words((hour - 1) % 12 + 1), "am" if hour < 12 else "pm"
    spoken = [f"{twelve} {minutes} {half}", f"{num2words(minute)} minutes past {twelve} {half}"]
    return [*spoken[: 2 if minute else 1], f"{num2words(hour)} {minutes}", f"{hour}:{minute:02}"]


@pytest.mark.parametrize("language", ["en", "fr"])
def test_every_minute_of_a_day(language):
    minutes = [(hour, minute) for hour in range(24) for minute in range(60)]
    cases = [(text, f"{h:02}:{m:02}") for h, m in minutes for text in spoken_times(h, m, language)]
    assert misread("time", language, cases) == []
