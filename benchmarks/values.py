"""Typed values: how many are read rightly, and how fast beside dateparser.

python -m benchmarks.values DATA_FOLDER
"""

import argparse
import json
from collections import defaultdict
from collections.abc import Iterator
from datetime import datetime
from pathlib import Path
from typing import Any

from dateparser.date import DateDataParser

from benchmarks.corpora import load
from benchmarks.markdown import print_table
from benchmarks.timing import medians
from entendre import values

_NOW = datetime(2027, 3, 1, 9)
_LANGUAGES = ("en", "fr")
_COUNTS = ("nights", "rating", "rooms", "number", "people", "adults", "kids")
_TYPES = {"date": "date", "time": "time"} | dict.fromkeys(_COUNTS, "number")

Rows = Iterator[tuple[object, ...]]


def _share(outcomes: list[bool]) -> str:
    return f"{100 * sum(outcomes) / len(outcomes):.1f}"


def _cases(data: Path) -> Rows:
    outcomes = defaultdict(list)
    for line in (data / "values" / "cases.jsonl").read_text("utf-8").splitlines():
        case = json.loads(line)
        now = datetime.fromisoformat(case["now"])
        value = values.read(case["type"], case["text"], language=case["language"], now=now)
        for type in (case["type"], "all"):
            outcomes[case["language"], type].append(value in case["accept"])
    for (language, type), rights in sorted(outcomes.items()):
        yield language, type, len(rights), _share(rights)


def _spans(data: Path, name: str) -> Iterator[tuple[Any, str, datetime]]:
    """Each labelled span of the test split that should have a typed value, its words, and the time."""
    for record in load(data, name, "test").records:
        now = datetime.fromisoformat(record.context.now) if record.context and record.context.now else _NOW
        for segment in record.segments:
            if segment.start is not None and segment.attribute in _TYPES:
                yield segment, record.text[segment.start : segment.end], now


def _labelled(data: Path) -> Rows:
    for name in ("sgd-hotels", "nlupp-hotels"):
        outcomes = defaultdict(list)
        for segment, text, now in _spans(data, name):
            type = _TYPES[segment.attribute]
            for key in (type, "all"):
                outcomes[key].append(values.read(type, text, language="en", now=now) == segment.value)
        for type, rights in sorted(outcomes.items()):
            yield name, type, len(rights), _share(rights)


def _readable(data: Path) -> Rows:
    for name, language in (("massive-en", "en"), ("massive-fr", "fr"), ("restaurant8k", "en")):
        spans = list(_spans(data, name))
        for slot in ("date", "time"):
            texts = [text for segment, text, _ in spans if segment.attribute == slot]
            read = {
                type: [values.read(type, text, language=language, now=_NOW) is not None for text in texts]
                for type in ("date", "time", "duration")
            }
            either = list(map(any, zip(*read.values(), strict=True)))
            yield name, slot, len(texts), _share(read[slot]), _share(either)


def _speed(data: Path) -> Rows:
    for language in _LANGUAGES:
        # A parser that is kept is dateparser's fastest use. Texts that it cannot read cost it more.
        peer = DateDataParser(languages=[language], settings={"RELATIVE_BASE": _NOW})
        spans = [(segment.attribute, text) for segment, text, _ in _spans(data, f"massive-{language}")]
        spans = [(type, text) for type, text in spans if type in values.CLOCK_TYPES]
        ours, theirs = medians(
            (lambda span, language=language: values.read(*span, language=language, now=_NOW), spans),
            (peer.get_date_data, [text for _, text in spans]),
        )
        yield language, f"{ours * 1e6:.1f}", f"{theirs * 1e6:.0f}", f"{theirs / ours:.0f}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of corpora")
    data = parser.parse_args().data
    print_table("Recognizers-Text cases", ["language", "type", "cases", "right (%)"], _cases(data))
    print_table(
        "Values of labelled spans, by the grammar alone",
        ["test set", "type", "spans", "right (%)"],
        _labelled(data),
    )
    headings = ["test set", "slot", "spans", "read as that type (%)", "as a date, time or duration (%)"]
    print_table("Slots that can be read", headings, _readable(data))
    headings = ["language", "Entendre (µs)", "dateparser (µs)", "ratio"]
    print_table("Median time to read one of MASSIVE's dates and times", headings, _speed(data))


if __name__ == "__main__":
    main()
