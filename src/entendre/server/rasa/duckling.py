"""Typed values in Duckling's shapes, which the actions of Rasa bots read from `additional_info`."""

import re
from datetime import date, datetime, time, timedelta
from typing import Any

DIMENSIONS = {"amount-of-money", "duration", "number", "ordinal", "temperature", "time"}

_SIGNS = {"USD": "$", "GBP": "£", None: "unknown"}
_UNITS = {"year": 31_536_000, "month": 2_592_000, "week": 604_800, "day": 86_400}
_UNITS |= {"hour": 3600, "minute": 60, "second": 1}
_DURATION = re.compile("P(?:{}Y)?(?:{}M)?(?:{}W)?(?:{}D)?T?(?:{}H)?(?:{}M)?(?:{}S)?".replace("{}", r"([\d.]+)"))


def additional_info(kind: str, value: Any, now: datetime) -> dict[str, Any] | None:
    """A value of the type `kind`; None for one that is not of it, such as a listed "dontcare"."""
    try:
        if not (isinstance(value, dict) and "from" in value):
            return {"type": "value", **_point(kind, value, now)}
        interval: dict[str, Any] = {"type": "interval"}
        if value["from"] is not None:
            interval["from"] = _point(kind, value["from"], now)
            if "grain" in interval["from"]:
                now = datetime.fromisoformat(interval["from"]["value"]).astimezone(now.tzinfo)
        if value["to"] is not None:
            interval["to"] = _point(kind, value["to"], now, closing=value["from"] is not None, last=True)
    except (ValueError, TypeError, KeyError, OverflowError):
        return None
    return interval


def plain_value(info: dict[str, Any]) -> Any:
    """What Rasa makes of `additional_info` for the entity's own `value`."""
    if info["type"] == "value":
        return info["value"]
    return {end: info.get(end, {}).get("value") for end in ("to", "from")}


def _point(kind: str, value: Any, now: datetime, *, closing: bool = False, last: bool = False) -> dict[str, Any]:
    match kind:
        case "date" | "time" | "datetime":
            moment, grain = _moment(value, now)
            if closing or (last and grain == "day"):  # Our ranges include their end, and Duckling's do not.
                moment += timedelta(seconds=_UNITS[grain])
            zoned = moment if moment.tzinfo else moment.astimezone()
            return {"value": zoned.isoformat(timespec="milliseconds"), "grain": grain}
        case "duration":
            return _duration(value)
        case "money":
            return {"value": value["amount"], "unit": _SIGNS.get(value["currency"], value["currency"])}
        case "temperature":
            return {"value": value["amount"], "unit": value["unit"] or "degree"}
    return {"value": value + 0}


def _moment(text: str, now: datetime) -> tuple[datetime, str]:
    if ":" not in text:
        return datetime.combine(date.fromisoformat(text), time(), now.tzinfo), "day"
    if "T" in text:
        moment = datetime.fromisoformat(text)
        moment = moment.replace(tzinfo=moment.tzinfo or now.tzinfo)
    else:
        moment = datetime.combine(now.date(), time.fromisoformat(text), now.tzinfo)
        moment += timedelta(days=moment < now.replace(second=0, microsecond=0))
    return moment, "second" if moment.second else "minute" if moment.minute else "hour"


def _duration(text: str) -> dict[str, Any]:
    found = _DURATION.fullmatch(text)
    amounts = zip(_UNITS, found.groups() if found else (), strict=True)
    said = {unit: float(amount) for unit, amount in amounts if amount}
    seconds = sum(_UNITS[unit] * amount for unit, amount in said.items())
    unit = min(said, key=_UNITS.__getitem__)
    amount, seconds = (int(n) if n == int(n) else n for n in (seconds / _UNITS[unit], seconds))
    return {"value": amount, "unit": unit, unit: amount, "normalized": {"value": seconds, "unit": "second"}}
