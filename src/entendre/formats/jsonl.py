"""Records as JSON Lines, plain or gzipped."""

import gzip
from collections.abc import Iterable
from contextlib import nullcontext
from pathlib import Path
from typing import Any, TypeVar

import msgspec

from entendre.domain import Corpus
from entendre.errors import EntendreError
from entendre.files import replacing
from entendre.formats.source import Source
from entendre.formats.text import FilePath
from entendre.records import Record, Result
from entendre.validation import to_record

EXTENSIONS = (".jsonl", ".ndjson")
Shape = TypeVar("Shape")
_RECORD = msgspec.json.Decoder(Record)
_ANYTHING = msgspec.json.Decoder()
_SEGMENT_DEFAULTS = ("specifier", "start", "end", "text", "confidence")


def decode_line(decoder: "msgspec.json.Decoder[Shape]", line: str, place: str) -> Shape:
    """One line of JSON, in the decoder's shape."""
    try:
        return decoder.decode(line)
    except msgspec.ValidationError as error:
        problem = f"not a valid record ({error}); see docs/records.md for its keys"
    except (msgspec.DecodeError, UnicodeError) as error:
        problem = f"not valid JSON ({error}); write one whole object on each line"
    except RecursionError:
        problem = "the JSON is nested too deeply; flatten it"
    raise EntendreError(problem, place)


def decode_record(line: str, place: str) -> Record:
    """The checked record on one line."""
    record = decode_line(_RECORD, line, place)
    record.place = place
    return to_record(record)


def decode_request(line: str, place: str) -> Record:
    """The record on one line, which may instead hold a recogniser's own JSON."""
    try:
        record = decode_record(line, place)
    except EntendreError:
        if heard := _recogniser_output(line, place):
            return heard
        raise
    # Vosk's output would pass for a record, and lose its words' confidences.
    return ('"result"' in line and _recogniser_output(line, place)) or record


def _recogniser_output(line: str, place: str) -> Record | None:
    from entendre.words.recognisers import as_asr

    data = decode_line(_ANYTHING, line, place)
    if not isinstance(data, dict) or not (asr := as_asr(data)):
        return None
    labelled = "segments" in data and "whisper" not in asr
    ours = ["id", "context", "intent", "frames", *(["text", "segments"] if labelled else [])]
    return to_record({"asr": asr} | {key: data[key] for key in ours if key in data}, place)


def read_records(source: Source) -> Corpus:
    """Every record of a file."""
    return Corpus(records=[decode_request(line, place) for line, place in source.filled_lines(raw=True)])


def plain_record(record: Record) -> dict[str, Any]:
    """An example as JSON data, without the keys that say nothing."""
    plain: dict[str, Any] = msgspec.to_builtins(msgspec.structs.replace(record, place="", template=""))
    for segment in plain.get("segments", ()):
        for key in _SEGMENT_DEFAULTS:
            if segment[key] is None:
                del segment[key]
    return plain


def encode_record(record: Record | Result) -> bytes:
    """One line, with its line end."""
    return msgspec.json.encode(record if isinstance(record, Result) else plain_record(record)) + b"\n"


def write_records(records: Iterable[Record | Result], path: FilePath) -> None:
    """Write one record a line, gzipped if the name ends in `.gz`. A failure leaves the old file whole."""
    packed = Path(path).suffix.lower() == ".gz"
    with (
        replacing(path) as file,
        gzip.GzipFile("", "wb", 6, file, mtime=0) if packed else nullcontext(file) as stream,
    ):
        for record in records:
            stream.write(encode_record(record))
