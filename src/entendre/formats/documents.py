"""Files that are not read line by line: JSON laid out freely, and a recogniser's lattice or mesh."""

import json
import re
from collections.abc import Iterator

import msgspec

from entendre.domain import Corpus
from entendre.errors import EntendreError
from entendre.formats.jsonl import decode_line, decode_request
from entendre.formats.source import Source
from entendre.records import Record

_NEXT = re.compile(r"\S")
_LIST = msgspec.json.Decoder(list[msgspec.Raw])


def looks_like_json(source: Source) -> bool:
    """Whether the file starts as JSON objects, or a list of them, do."""
    return bool(re.match(r"\s*(\[\s*)?\{", source.raw))


def read_json(source: Source) -> Corpus:
    """Records or recognisers' outputs: one, several in a row, or a list."""
    records = []
    for text, place in _values(source):
        items = [bytes(item).decode() for item in decode_line(_LIST, text, place)] if text[0] == "[" else []
        records += [decode_request(item, f"{place}, item {rank}") for rank, item in enumerate(items, 1)]
        if text[0] != "[":
            records.append(decode_request(text, place))
    return Corpus(records=records)


def looks_like_lattice(source: Source) -> bool:
    """Whether the file is an HTK lattice or an SRILM mesh."""
    from entendre.words.recognisers import as_asr

    return as_asr(source.raw) is not None


def read_lattice(source: Source) -> Corpus:
    """One request, whose id is the file's name."""
    from entendre.words.recognisers import as_asr

    if (asr := as_asr(source.raw)) is None:
        raise EntendreError(
            "found neither an HTK lattice's N= and L= nor an SRILM mesh's numaligns; check --format",
            source.place(1),
        )
    return Corpus(records=[Record(id=source.path.name, asr=asr, place=str(source.path))])


def _values(source: Source) -> Iterator[tuple[str, str]]:
    """The text and place of each value at the top of the file."""
    text, decoder = source.raw, json.JSONDecoder(parse_int=str)
    line, start, end = 1, 0, 0
    while found := _NEXT.search(text, end):
        line += text.count("\n", start, found.start())
        start = found.start()
        try:
            end = decoder.raw_decode(text, start)[1]
        except json.JSONDecodeError as error:
            raise EntendreError(f"not valid JSON ({error.msg}); correct it", source.place(error.lineno)) from None
        except RecursionError:
            raise EntendreError("the JSON is nested too deeply; flatten it", source.place(line)) from None
        yield text[start:end], source.place(line)
