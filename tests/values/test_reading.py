"""What words are worth, with now on Monday 1 March 2027 at nine."""

from datetime import datetime

import pytest

from entendre import values
from entendre.errors import EntendreError

NOW = datetime(2027, 3, 1, 9)


def read(type, text, language="en", now=NOW, **options):
    return values.read(type, text, language=language, now=now, **options)


def span(start, end):
    return {"from": start, "to": end}


def euros(amount):
    return {"amount": amount, "currency": "EUR"}


ENGLISH = [
    ("number", "a double room", 1),
    ("number", "one and a half million", 1_500_000),
    ("number", "a million and a half", 1_500_000),
    ("number", "three point one four one five nine", 3.14159),
    ("number", "1,234.5", 1234.5),
    ("number", "minus two and a half", -2.5),
    ("number", "half a dozen", 6),
    ("number", "get me 2 adult tickets", 2),
    ("number", "with 2 kids", 2),
    ("number", "me, my wife and our 3 kids", 5),
    ("number", "3 stars or more", span(3, None)),
    ("number", "between two and three hundred", span(200, 300)),
    ("ordinal", "the second one", 2),
    ("percentage", "10-20%", span(10, 20)),
    ("date", "03/04", "2027-03-04"),
    ("date", "2018/04/24", "2018-04-24"),
    ("date", "May 11,2018", "2018-05-11"),
    ("date", "on Friday for 2 people", "2027-03-05"),
    ("date", "tomorrow after 6 pm", "2027-03-02"),
    ("date", "march twenty two thousand seventeen", "2017-03-20"),
    ("date", "two days before Christmas", "2027-12-23"),
    ("date", "the last Friday of next month", "2027-04-30"),
    ("date", "last month", span("2027-02-01", "2027-02-28")),
    ("date", "the next 3 days", span("2027-03-02", "2027-03-04")),
    ("date", "May 3-5", span("2027-05-03", "2027-05-05")),
    ("date", "until April", span(None, "2027-04-30")),
    ("time", "25 to 7 p.m.", "18:35"),
    ("date", "Tuesday in a week", "2027-03-09"),
    ("time", "tonight at 8", "20:00"),
    ("time", "8:00 tonight", "20:00"),
    ("date", "4-22", "2027-04-22"),
    ("time", "at 7 tomorrow evening", "19:00"),
    ("time", "12 am", "00:00"),
    ("time", "quarter to midnight", "23:45"),
    ("time", "7:56:30pm", "19:56:30"),
    ("time", "for 7 please", "07:00"),
    ("time", "tomorrow at 7 in the evening", "19:00"),
    ("time", "from 9 to 5", span("09:00", "17:00")),
    ("time", "3 to 5 pm", span("15:00", "17:00")),
    ("time", "11 to 1 pm", span("11:00", "13:00")),
    ("datetime", "8am", "2027-03-02T08:00:00"),
    ("datetime", "Friday at midnight", "2027-03-06T00:00:00"),
    ("datetime", "tomorrow", "2027-03-02"),
    ("datetime", "tomorrow from 10pm to 2am", span("2027-03-02T22:00:00", "2027-03-03T02:00:00")),
    ("duration", "for two nights", "P2D"),
    ("duration", "an hour and a half", "PT1H30M"),
    ("duration", "a fortnight", "P2W"),
    ("duration", "2-3 days", span("P2D", "P3D")),
    ("money", "five dollars and fifty cents", {"amount": 5.5, "currency": "USD"}),
    ("money", "no more than €80", span(None, euros(80))),
    ("temperature", "-5°C", {"amount": -5, "unit": "celsius"}),
    ("date", "monday-friday", span("2027-03-08", "2027-03-12")),
    ("date", "May 3-May 5", span("2027-05-03", "2027-05-05")),
    ("date", "mid-March", span("2027-03-11", "2027-03-21")),
    ("money", "-€5", euros(-5)),
    ("money", "€-5", euros(-5)),
    ("money", "rent - €5", euros(5)),
    ("money", "5€-10€", span(euros(5), euros(10))),
    ("money", "a €20 note", euros(20)),
    ("money", "two €20 notes", euros(20)),
    ("money", "3€50", euros(3.5)),
    ("money", "<€5", span(None, euros(5))),
    ("money", "$.50", {"amount": 0.5, "currency": "USD"}),
    ("money", "50¢", {"amount": 0.5, "currency": None}),
    ("money", "HK$100", {"amount": 100, "currency": "HKD"}),
    ("number", "no one", 0),
    ("number", ">= 5", span(5, None)),
    ("percentage", "half", 50),
    ("temperature", "2700K", {"amount": 2700, "unit": "kelvin"}),
    ("temperature", "21ºC", {"amount": 21, "unit": "celsius"}),
    ("temperature", "five below zero", {"amount": -5, "unit": None}),
]
FRENCH = [
    ("number", "deux chambres", 2),
    ("number", "quatre-vingt quinze", 95),
    ("number", "septante-et-un", 71),
    ("number", "2,5", 2.5),
    ("number", "1\u202f234,5", 1234.5),
    ("number", "un hôtel trois étoiles", 3),
    ("number", "moins 3", -3),
    ("number", "ma femme, nos deux enfants et moi", 4),
    ("number", "moins de 3", span(None, 3)),
    ("ordinal", "la 2ᵉ", 2),
    ("percentage", "cent pour cent", 100),
    ("date", "03/04", "2027-04-03"),
    ("date", "mardi prochain", "2027-03-09"),
    ("date", "demain à 8", "2027-03-02"),
    ("date", "le dix-sept", "2027-03-17"),
    ("date", "3 sept.", "2027-09-03"),
    ("date", "AUJOURD’HUI", "2027-03-01"),
    ("date", "le 3 aou\u0302t", "2027-08-03"),
    ("date", "du 3 au 5 mai", span("2027-05-03", "2027-05-05")),
    ("date", "le week-end du 8 mai", span("2027-05-08", "2027-05-09")),
    ("date", "lundi-vendredi", span("2027-03-08", "2027-03-12")),
    ("date", "le lendemain de Noël", "2027-12-26"),
    ("date", "le trente un décembre", "2027-12-31"),
    ("date", "d'ici vendredi", span(None, "2027-03-05")),
    ("time", "deux heures", "02:00"),
    ("time", "ce soir à 8h", "20:00"),
    ("time", "demain soir à 8", "20:00"),
    ("time", "8h demain soir", "20:00"),
    ("time", "09h30", "09:30"),
    ("time", "dans une demi-heure", "09:30"),
    ("time", "huit heures moins dix du soir", "19:50"),
    ("time", "entre midi et deux", span("12:00", "14:00")),
    ("time", "après 18h", span("18:00", None)),
    ("time", "avant midi", span(None, "12:00")),
    ("datetime", "demain soir à huit heures", "2027-03-02T20:00:00"),
    ("datetime", "demain après 18h", span("2027-03-02T18:00:00", None)),
    ("duration", "deux heures", "PT2H"),
    ("duration", "trois quarts d'heure", "PT45M"),
    ("duration", "un an et demi", "P1Y6M"),
    ("money", "2000", {"amount": 2000, "currency": None}),
    ("money", "3€50", euros(3.5)),
    ("money", "moins de 80 euros", span(None, euros(80))),
    ("money", "entre 50 et 80 euros la nuit", span(euros(50), euros(80))),
    ("temperature", "dix-neuf degrés et demi", {"amount": 19.5, "unit": None}),
]


@pytest.mark.parametrize(
    ("language", "type", "text", "value"), [("en", *c) for c in ENGLISH] + [("fr", *c) for c in FRENCH]
)
def test_words_give_their_value(language, type, text, value):
    assert repr(read(type, text, language)) == repr(value)  # repr tells 2 from 2.0


@pytest.mark.parametrize(
    ("language", "type", "texts"),
    [
        (
            "fr",
            "date",
            "31 février|trente et un avril|320 mars|29 février 2027|les 3 et 4 mai|tous les lundis|la veille du départ",
        ),
        ("fr", "time", "25h|vingt-cinq heures|14h75|24h30|pendant deux heures"),
        ("en", "date", "February 30th|the 32nd|Tuesday 5 March 2027|5 May 99999|13/13/2027|2027-02-30|every Friday"),
        ("en", "date", "Monday Tuesday|3 or 4 May|3 weeks|the Friday after|from 5 May 2028 to 3 May 2028"),
        ("en", "time", "25:00|7:75|15 am|half past 25|7 people|March 5|two hours|5 pm EST"),
        (
            "en",
            "number",
            "|two or three|me and 3 dogs|me and my kids|with my wife|a few|two thirds|a third|1.2.3|" + "9" * 5000,
        ),
        ("en", "money", "80 nights|50 euros to 80 dollars|XX$5"),
        ("en", "duration", "13 nights 14 days|2"),
    ],
    ids=lambda value: value[:20],
)
def test_impossible_contradictory_or_partial_words_give_none(language, type, texts):
    assert {text: value for text in texts.split("|") if (value := read(type, text, language))} == {}


def test_the_region_decides_the_order_of_figures_and_the_dollar():
    assert read("date", "03/04", "en-GB") == read("date", "03/04", "en_GB") == "2027-04-03"
    assert read("money", "$5", "en-CA")["currency"] == "CAD"


@pytest.mark.parametrize("language", ["de", "zh", "xx", "not a language"])
def test_a_language_with_no_grammar_reads_figures_and_iso_forms(language):
    assert read("number", "42", language) == 42
    assert read("date", "2027-03-05", language) == "2027-03-05"
    assert read("time", "18:35", language) == "18:35"
    assert read("datetime", "2027-03-05T18:35:00+01:00", language) == "2027-03-05T18:35:00+01:00"
    assert read("duration", "P1DT2H30M", language) == "P1DT2H30M"
    assert read("money", "80 €", language) == euros(80)


def test_a_language_with_no_grammar_has_babels_month_names():
    assert read("date", "3. März 2028", "de") == "2028-03-03"


def test_the_clock_is_asked_once_and_only_when_needed():
    asked = []

    def clock():
        asked.append(True)
        return NOW

    assert read("date", "5 May 2027", now=clock) and read("time", "5pm", now=clock) and not asked
    assert read("date", "from Friday to Monday", now=clock) == span("2027-03-05", "2027-03-08")
    assert len(asked) == 1


def test_without_now_the_system_clock_is_used():
    before = datetime.now().date().isoformat()
    assert before <= read("date", "today", now=None) <= datetime.now().date().isoformat()


@pytest.mark.parametrize("function", [values.read, values.find])
def test_an_unknown_type_is_refused_by_name(function):
    with pytest.raises(EntendreError, match="'colour'; use one of number"):
        function("colour", "red", language="en")


@pytest.mark.parametrize("function", [values.read, values.find])
def test_arguments_of_the_wrong_kind_are_named(function):
    with pytest.raises(EntendreError, match="now is '2027-03-01'; give a datetime"):
        function("date", "today", language="en", now="2027-03-01")
    with pytest.raises(EntendreError, match="the text is None"):
        function("date", None, language="en")


def found(type, text, language):
    return [(text[start:end], value) for start, end, value in values.find(type, text, language=language, now=NOW)]


def test_find_gives_longest_matches_with_exact_offsets():
    text = "İ 😀 du 3 au 5 aou\u0302t, ou à Noe\u0308l ; pas le 31 février"
    assert found("date", text, "fr") == [
        ("du 3 au 5 aou\u0302t", span("2027-08-03", "2027-08-05")),
        ("Noe\u0308l", "2027-12-25"),
    ]


def test_find_leaves_bare_forms_articles_and_codes():
    assert found("date", "I need 20. May I have the second room?", "en") == []
    assert found("time", "room 7 at 8pm", "en") == [("at 8pm", "20:00")]
    assert found("number", "un vol A320 pour deux, 30 m²", "fr") == [("deux", 2), ("30", 30)]
