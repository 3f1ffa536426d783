import io
import json
import sys

import pytest
from corpus_samples import MASSIVE, SHEET, write

from entendre import EntendreError, Record, limits
from entendre.jobs.chunks import chunks, requests_of

VOSK = {"text": "to rome", "result": [{"word": "to", "conf": 1}, {"word": "rome", "conf": 0.6}]}
MESH = "numaligns 1\nposterior 1\nalign 0 rome 0.7 *DELETE* 0.3\n"


def requests(path, encoding="utf-8"):
    for chunk in chunks(path, None, encoding):
        for item in requests_of(chunk, encoding):
            yield Record(text=item) if isinstance(item, str) else item


def texts(items):
    return [item.place.rpartition(":")[2] if isinstance(item, EntendreError) else item.text for item in items]


def test_a_bad_line_stands_in_its_place_and_the_rest_go_on(tmp_path):
    path = write(tmp_path, "a.jsonl", b'\xef\xbb\xbf{"text": "a"}\r\nbad\n\n{"text": "\xe9"}\n{"text": "b"}')
    items = list(requests(path))
    assert texts(items) == ["a", "2", "4", "b"] and "--encoding" in items[2].problem


def test_plain_text_keeps_every_line_as_it_is(tmp_path):
    path = write(tmp_path, "a.txt", " é \n\n{b}\n".encode("utf-16"))
    assert texts(requests(path, encoding="utf-16")) == [" é ", "", "{b}"]


@pytest.mark.parametrize(
    ("given", "expected"), [(b'\n{"text": "a"}\nbad\n', ["a", "3"]), (b"\na\n\nb\n", ["", "a", "", "b"])]
)
def test_standard_input_takes_records_or_text(monkeypatch, given, expected):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(given)))
    assert texts(requests("-")) == expected
    assert not sys.stdin.closed


def test_a_request_comes_before_the_rest_is_read(monkeypatch):
    source = io.BytesIO(b'{"text": "a"}\n' * 100_000)
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(source))
    stream = requests("-")
    assert next(stream).text == "a" and source.tell() < 200_000


def test_a_line_past_the_limit_is_skipped(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "LINE_CHARACTERS", 100_000)
    assert texts(requests(write(tmp_path, "a.txt", f"a\n{'x' * 350_000}\nb"))) == ["a", "2", "b"]


def test_any_corpus_is_a_list_of_requests(tmp_path):
    assert texts(requests(write(tmp_path, "a.jsonl", MASSIVE))) == ["à 8 h", "arrête"]
    assert len(list(requests(write(tmp_path, "a.csv", SHEET)))) == 3


@pytest.mark.parametrize(
    ("name", "content", "asr"),
    [
        ("a.jsonl", json.dumps(VOSK), {"vosk": VOSK}),
        ("a.json", json.dumps(VOSK, indent=2), {"vosk": VOSK}),
        ("a.mesh", MESH, {"srilm": MESH}),
        ("a.cn", MESH, {"srilm": MESH}),
        ("a", MESH, {"srilm": MESH}),
    ],
)
def test_a_recognisers_own_file_is_a_request(tmp_path, name, content, asr):
    assert [record.asr for record in requests(write(tmp_path, name, content))] == [asr]
