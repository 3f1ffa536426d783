"""Recognisers' own outputs, each read under its name in a record's `asr`."""

import re
from collections.abc import Callable
from typing import Any

from entendre.errors import EntendreError
from entendre.words.graphs import Graph
from entendre.words.recognisers.lattices import read_htk, read_mesh
from entendre.words.recognisers.plain import read_lattice, read_nbest, read_network
from entendre.words.recognisers.transcripts import read_deepgram, read_google, read_vosk, read_whisper

# Each group has its richest evidence first.
_NETWORKS = {
    "lattice": read_lattice,
    "htk": read_htk,
    "pocketsphinx": read_htk,
    "network": read_network,
    "srilm": read_mesh,
}
_LISTS = {
    "nbest": read_nbest,
    "vosk": read_vosk,
    "google": read_google,
    "deepgram": read_deepgram,
    "whisper": read_whisper,
}
READERS: dict[str, Callable[[Any], Graph]] = {**_NETWORKS, **_LISTS}
NETWORKS, LISTS = tuple(_NETWORKS), tuple(_LISTS)

# Of silence, Google tells only what it cost.
_GOOGLE_KEYS = {"results", "totalBilledTime", "total_billed_time", "totalBilledDuration", "total_billed_duration"}
_MESH = re.compile(r"^[ \t]*numaligns[ \t]+\d+[ \t\r]*$", re.MULTILINE)
_HTK = re.compile(r"(?<!\S)(?:N|NODES)=\d+\s+(?:L|LINKS)=\d|(?<!\S)(?:L|LINKS)=\d+\s+(?:N|NODES)=\d")


def as_asr(data: Any) -> dict[str, Any] | None:
    """A recogniser's raw output under its name, as `asr` holds it. None for a record or an utterance."""
    name = _text_format(data) if isinstance(data, str) else _json_format(data)
    return {name: data} if name else None


def named(asr: dict[str, Any]) -> dict[str, Any]:
    """The `asr` of a record, which may also be a recogniser's JSON without its name."""
    if not asr or not READERS.keys().isdisjoint(asr):
        return asr
    if found := as_asr(asr):
        return found
    if "text" in asr:  # All that Vosk and Whisper give, unless asked for more.
        return {"whisper": asr}
    raise EntendreError(
        f'"asr" holds {list(asr)[:5]!r:.100}, and nothing that can be read; give one of {", ".join(READERS)}'
    )


def _text_format(text: str) -> str | None:
    if "\n" not in text:
        return None
    return "srilm" if _MESH.search(text) else "htk" if _HTK.search(text) else None


def _json_format(data: Any) -> str | None:
    if not isinstance(data, dict) or "asr" in data:
        return None
    segment = _first(data.get("segments"))
    # Whisper's `end` is in seconds. An offset is a whole number, in a record whose `attribute` may be misspelled.
    timed = isinstance(segment.get("end"), float) or ("end" in segment and not {"intent", "text"} & data.keys())
    if "text" in segment and "attribute" not in segment and ("avg_logprob" in segment or timed):
        return "whisper"
    if "word" in _first(data.get("result")):
        return "vosk"
    if "text" in data:
        return None
    if "partial" in data or "text" in _first(data.get("alternatives")):
        return "vosk"
    if isinstance(results := data.get("results"), dict):
        return "deepgram" if "channels" in results else None
    if isinstance(data.get("channel"), dict) or data.get("type") == "TurnInfo":
        return "deepgram"
    for part in (data, data.get("response"), data.get("metadata")):
        if isinstance(part, dict) and not _GOOGLE_KEYS.isdisjoint(part):
            return "google"
    silent = data.get("segments") == [] and "language" in data
    return "whisper" if silent or isinstance(data.get("transcription"), list) else None


def _first(items: Any) -> dict[str, Any]:
    return items[0] if isinstance(items, list) and items and isinstance(items[0], dict) else {}
