"""Files that are not read line by line: JSON laid out freely, and a recogniser's lattice or mesh."""

import json
import re
from collections.abc import Iterator

from entendre.domain import Corpus
from entendre.errors import EntendreError
from entendre.formats.jsonl import decode_request
from entendre.formats.source import Source
from entendre.records import Record

_NEXT = re.compile(r"\S")
_NEXT_ITEM = re.compile(r"[^\s,]")


def looks_like_json(source: Source) -> bool:
    """Whether the file starts as JSON objects, or a list of them, do."""
    return bool(re.match(r"\s*(\[\s*)?\{", source.raw))


def read_json(source: Source) -> Corpus:
    """Records or recognisers' outputs: one, several in a row, or a list."""
    return Corpus(records=[decode_request(text, place) for text, place in _values(source)])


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
    """The text and place of each value at the top of the file, or in a list there."""
    text, decoder = source.raw, json.JSONDecoder(parse_int=str)
    line, start, end, in_list = 1, 0, 0, False
    while found := (_NEXT_ITEM if in_list else _NEXT).search(text, end):
        line += text.count("\n", start, found.start())
        start = found.start()
        if found[0] == ("]" if in_list else "["):
            in_list, end = not in_list, start + 1
            continue
        try:
            end = decoder.raw_decode(text, start)[1]
        except json.JSONDecodeError as error:
            raise EntendreError(f"not valid JSON ({error.msg}); correct it", source.place(error.lineno)) from None
        except RecursionError:
            raise EntendreError("the JSON is nested too deeply; flatten it", source.place(line)) from None
        yield text[start:end], source.place(line)
    if in_list:
        raise EntendreError("the list is never closed; give the whole file", source.place(line))
