"""What Babel knows of a language and its region: calendar names, currencies and the way to write figures."""

import re
from collections.abc import Iterable
from contextlib import suppress
from typing import Any

from babel import Locale, UnknownLocaleError

from entendre.languages import base_language
from entendre.values.scanner import scan


def locale_of(language: str) -> Locale:
    """The closest locale that Babel has."""
    for name in (language.replace("-", "_"), base_language(language)):
        with suppress(ValueError, UnknownLocaleError):
            return Locale.parse(name)
    return Locale("root")


def is_day_first(locale: Locale) -> bool:
    """Whether 03/04 is in April."""
    pattern = str(locale.date_formats["short"].pattern)
    return pattern.find("d") < pattern.find("M")


def decimal_mark(locale: Locale) -> str:
    return str(locale.number_symbols["latn"]["decimal"])


def local_dollar(locale: Locale) -> str:
    """The currency that a bare $ stands for."""
    return next((code for code, sign in locale.currency_symbols.items() if sign == "$"), "USD")


def names(locale: Locale, currencies: Iterable[str]) -> dict[str, dict[str, Any]]:
    """Grammar tables of months (from 1), weekdays (from 0, Monday) and currencies."""
    tables: dict[str, dict[str, Any]] = {}
    for table, known in (("Month", locale.months), ("Weekday", locale.days)):
        for prefix, width in (("", "wide"), ("Short", "abbreviated")):
            tables[prefix + table] = {
                phrase: number
                for context in ("format", "stand-alone")
                for number, name in known[context][width].items()
                if (phrase := _phrase(name))
            }
    tables["Currency"] = {
        phrase: code
        for code in currencies
        for name in (code, locale.currencies.get(code, code))
        if (phrase := _phrase(name))
    }
    return tables


def _phrase(name: str) -> str:
    """The name's words, unless it is only a numbering such as M01."""
    return "" if re.search(r"\d", name) else " ".join(scan(name))
