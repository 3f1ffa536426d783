"""A result as Rasa's reply, which has no modes.

A bot fills slots by entity name and ignores names that it does not know. So a negated or unresolved segment
takes another name, which keeps it from looking affirmed, and its turn falls back, which keeps the bot from
acting as if it had not been said.
"""

import re
from collections import defaultdict
from datetime import datetime
from typing import Any
from zoneinfo import ZoneInfo

import msgspec

from entendre.api import Model
from entendre.records import Result, Segment, walk
from entendre.server.bodies import Gauge
from entendre.server.rasa import duckling
from entendre.words.tokeniser import split

FALLBACK = "nlu_fallback"
RANKED = 10
BUTTON = re.compile(r"/([^\s{@]+)(?:@(0?\.\d+|[01](?:\.0*)?))?\s*(\{.*)?", re.DOTALL)


def to_rasa(result: Result, model: Model, *, keep_intent: bool = False) -> dict[str, Any]:
    """A result, as Rasa's `/model/parse` gives it."""
    ranking = _ranking(result, model)
    misleading = any(_prefix(segment) for segment in result.segments)
    if result.intent is None or (misleading and not keep_intent):
        ranking.insert(0, (FALLBACK, result.confidence if result.intent is None else 1.0))
    groups = _groups(result)
    entities = [
        _entity(segment, result, model) | ({"group": groups[index]} if index in groups else {})
        for index, segment in enumerate(result.segments)
    ]
    return _reply(result.text, ranking[:RANKED], entities) | _selection(_name(result), result.confidence)


def _reply(text: str, ranking: list[tuple[str, float]], entities: list[dict[str, Any]]) -> dict[str, Any]:
    intents = [{"name": name, "confidence": confidence} for name, confidence in ranking]
    return {
        "text": text,
        "intent": intents[0] if intents else {"name": None, "confidence": 0.0},
        "entities": entities,
        "text_tokens": [(word.start, word.end) for word in split(text)],
        "intent_ranking": intents,
    }


def _name(reading: Result) -> str:
    return "+".join(dict.fromkeys(frame.name for frame in reading.frames)) or reading.intent or ""


def _in_rules(name: str) -> str:
    """A bot's rules know the retrieval intent `faq/hours` as `faq`."""
    return "+".join(dict.fromkeys(part.partition("/")[0] for part in name.split("+")))


def _selection(name: str, confidence: float) -> dict[str, Any]:
    """For a retrieval intent, where Rasa's `utter_faq` looks for the response to give."""
    chosen = {part.partition("/")[0]: part for part in reversed(name.split("+")) if "/" in part}
    selector: dict[str, Any] = {"all_retrieval_intents": list(chosen)}
    for intent, key in chosen.items():
        scored = {"intent_response_key": key, "confidence": confidence}
        selector[intent] = {"response": scored | {"utter_action": f"utter_{key}"}, "ranking": [scored]}
    return {"response_selector": selector} if chosen else {}


def _ranking(result: Result, model: Model) -> list[tuple[str, float]]:
    """Each intent with the summed confidence of its readings. None outranks the best reading's."""
    totals: dict[str, float] = defaultdict(float)
    for reading in (result, *(result.alternatives or ())):
        if reading.intent:
            totals[_in_rules(_name(reading))] += reading.confidence
    ceiling = min(1.0, next(iter(totals.values()))) if result.intent else 1.0
    for name in model.intents[:RANKED]:
        totals.setdefault(_in_rules(name), 0.0)
    return sorted(((name, min(total, ceiling)) for name, total in totals.items()), key=lambda pair: -pair[1])


def _prefix(segment: Segment) -> str:
    return "not_" * (segment.mode == "-") + "unresolved_" * (segment.unresolved is True)


def _groups(result: Result) -> dict[int, str]:
    """The number of the nested frame that holds each segment, from "1"."""
    nested = [frame for root in result.frames for frame in list(walk([root]))[1:]]
    return {
        element.segment: str(number)
        for number, frame in enumerate(nested, 1)
        for element in frame.elements
        if element.segment is not None
    }


def _entity(segment: Segment, result: Result, model: Model) -> dict[str, Any]:
    entity = {
        "entity": _prefix(segment) + segment.attribute,
        "start": segment.start or 0,
        "end": len(result.text) if segment.end is None else segment.end,
        "value": segment.text if segment.unresolved is True else segment.value,
        "confidence_entity": segment.confidence,
        "extractor": "Entendre",
    }
    if segment.specifier:
        entity["role"] = segment.specifier
    if segment.mode != "+":
        entity["mode"] = segment.mode
    kind = model.attributes[segment.attribute].type
    if kind and (info := duckling.additional_info(kind, segment.value, _now(result))):
        entity |= {"additional_info": info, "text": segment.text}
        if segment.attribute in duckling.DIMENSIONS:
            entity |= {"value": duckling.plain_value(info), "extractor": "DucklingEntityExtractor"}
            entity["confidence"] = segment.confidence
    return entity


def _now(result: Result) -> datetime:
    """The turn's time: naive for the server's own zone, whose offset depends on the date."""
    context = result.context or None
    zone = ZoneInfo(context.timezone) if context and context.timezone else None
    if not (context and context.now):
        return datetime.now(zone)
    now = datetime.fromisoformat(context.now)
    if zone is None:
        return now
    return now.astimezone(zone) if now.tzinfo else now.replace(tzinfo=zone)


def pressed(text: str, button: re.Match[str]) -> dict[str, Any]:
    """A button's payload, which is decoded and not classified."""
    intent, confidence, payload = button[1], float(button[2] or 1), (button[3] or "{}").encode()
    Gauge().feed(payload)
    try:
        slots = msgspec.json.decode(payload)
    except msgspec.DecodeError:
        return _reply(text, [(FALLBACK, 1.0), (_in_rules(intent), confidence)], [])
    start = text.find("{")
    span = {"start": start, "end": start + len(button[3] or ""), "extractor": "RegexMessageHandler"}
    entities = [
        {"entity": name, "value": value, **span}
        for name, values in slots.items()
        for value in (values if isinstance(values, list) else [values])
    ]
    return _reply(text, [(_in_rules(intent), confidence)], entities) | _selection(intent, confidence)
