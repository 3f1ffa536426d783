import asyncio
import json
import socket
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import closing
from http.client import HTTPConnection
from unittest import mock

import pytest
from disk import full_disk
from hypothesis import given, settings
from hypothesis import strategies as st
from prometheus_client.parser import text_string_to_metric_families
from server.support import home_model

from entendre import formats, limits
from entendre.records import Record, Result
from entendre.server.bodies import Gauge, RefusedError
from entendre.server.gathering import Gatherer
from entendre.server.log import Log

OFF = "turn off the attic light"
BEARER = {"Authorization": "Bearer sesame"}


def test_a_record_gets_the_librarys_own_result(server):
    reply = server.client.post("/parse", json={"id": 7, "text": OFF, "nbest": 3, "unknown": 1})
    assert reply.json() == home_model().parse({"id": 7, "text": OFF}, nbest=3).to_dict()


def test_recogniser_output_is_read_as_asked(server):
    record = {"text": OFF, "asr": {"nbest": [{"text": "hello there", "p": 1}]}}
    assert server.client.post("/parse", json=record).json()["intent"] == "greet"
    assert server.client.post("/parse", json=record | {"from": "text"}).json()["intent"] == "HassTurnOff"


def test_a_batch_keeps_its_order_and_an_error_takes_a_refused_records_place(server):
    records = [{"id": index, "text": OFF, "nbest": 1 + index % 3} for index in range(300)]
    records[150]["context"] = {"timezone": "Mars/Olympus"}
    results = server.client.post("/parse", json=records).json()
    assert [result["id"] for result in results] == list(range(300))
    assert "Mars/Olympus" in results.pop(150)["error"]
    assert {result["intent"] for result in results} == {"HassTurnOff"}
    assert server.client.post("/parse", json=[]).json() == []


def test_callers_at_the_same_time_each_get_their_own_result(server):
    records = [{"id": n, "text": (OFF, "hello", "wire $25 to Bob")[n % 3], "nbest": 1 + n % 2} for n in range(60)]
    with ThreadPoolExecutor(12) as pool:
        results = list(pool.map(lambda record: server.client.post("/parse", json=record).json(), records))
    assert results == [home_model().parse(record, nbest=record["nbest"]).to_dict() for record in records]


def test_what_arrives_together_is_one_call_and_a_fault_fails_only_its_own_caller():
    calls = []

    def invert(numbers):
        calls.append(numbers)
        return [1 / number for number in numbers]

    async def ask(*numbers):
        gatherer = Gatherer(invert)
        return await asyncio.gather(*map(gatherer.submit, numbers), return_exceptions=True)

    assert asyncio.run(ask(1, 2, 4)) == [1, 0.5, 0.25]
    assert calls == [[1, 2, 4]]
    first, broken, last = asyncio.run(ask(1, 0, 4))
    assert (first, type(broken), last) == (1, ZeroDivisionError, 0.25)


def test_a_large_batch_does_not_stall_other_callers(server):
    batch = [{"text": " ".join([OFF] * 4)}] * 2000
    with server.client.stream("POST", "/parse", json=batch) as large, ThreadPoolExecutor() as pool:
        reading = pool.submit(large.read)
        answered = 0
        while not reading.done():
            answered += server.client.post("/parse", json={"text": OFF}).is_success
        assert len(json.loads(reading.result())) == len(batch)
    assert answered >= 3


@pytest.mark.parametrize(
    ("body", "status", "cause"),
    [
        (b"", 400, "empty"),
        (b'{"text": "a"', 400, "not JSON"),
        (b'{"text": "\xff"}', 400, "UTF-8"),
        (b'{"text": "\\ud800"}', 400, "not JSON"),
        (b'{"text": 3}', 422, "$.text"),
        (b'[{"text": "a"}, 3]', 422, "$[1]"),
        (b"{}", 422, "neither"),
        (b'{"text": "a", "nbest": 0}', 422, "$.nbest"),
        (b'{"text": "a", "context": {"expects": ["colour"]}}', 422, "colour"),
        (b'{"asr": {"nbest": [{"text": "a", "p": -1}]}}', 422, "nbest"),
        pytest.param(b'{"text": "%s"}' % (b"a" * (limits.CHARACTERS + 1)), 422, "limit", id="long"),
        pytest.param(b'{"text": "a", "id": %s}' % (b"[" * 70 + b"]" * 70), 422, "nested", id="deep"),
    ],
)
def test_a_bad_request_is_told_its_cause(server, body, status, cause):
    reply = server.client.post("/parse", content=body)
    assert reply.status_code == status
    assert cause in reply.json()["error"]


def _chunk(data):
    return b"%x\r\n%s\r\n" % (len(data), data)


@pytest.mark.parametrize(
    ("header", "start", "status"),
    [
        (b"Content-Length: 999999999", b"", b"413"),
        (b"Content-Length: 1000000", b"[" * 100, b"422"),
        (b"Content-Length: 1000000", b"[" + b"{}," * limits.BATCH, b"413"),
        (b"Content-Length: 8000000", b"[[" + b"[]," * limits.REQUEST_CONTAINERS, b"413"),
        (b"Transfer-Encoding: chunked", _chunk(b" " * (limits.REQUEST_BYTES + 1)), b"413"),
    ],
    ids=["declared", "nested", "batch", "containers", "chunked"],
)
def test_a_request_past_a_limit_is_refused_before_it_ends(server, header, start, status):
    with socket.create_connection(("127.0.0.1", server.port), timeout=30) as connection:
        connection.sendall(b"POST /parse HTTP/1.1\r\nHost: test\r\n%s\r\n\r\n%s" % (header, start))
        assert connection.recv(100).split()[1] == status


def test_an_offer_of_http_2_is_declined_and_the_body_is_kept(server):
    offer = {"Connection": "Upgrade, HTTP2-Settings", "Upgrade": "h2c", "HTTP2-Settings": ""}
    for text in ("hello", OFF):
        assert server.client.post("/parse", json={"text": text}, headers=offer).json()["text"] == text


def test_a_body_may_start_with_a_byte_order_mark(server):
    assert server.client.post("/parse", content='{"text": "hello"}'.encode("utf-8-sig")).json()["intent"] == "greet"


def test_endless_headers_are_refused(server):
    with socket.create_connection(("127.0.0.1", server.port), timeout=30) as connection:
        connection.sendall(b"GET /health HTTP/1.1\r\nCookie: ".ljust(limits.MESSAGE_BYTES + 1, b"a"))
        assert connection.recv(100).split()[1] == b"431"


def test_a_caller_that_stalls_is_let_go_and_one_that_keeps_asking_is_not(guarded):
    post = b"POST /parse?token=sesame HTTP/1.1\r\nContent-Length: 99\r\n\r\n"
    stalls = [
        (guarded.port, b"", b""),
        (guarded.port, b"POST /par", b"408"),
        (guarded.port, post + b'{"text": "unfinished"}', b"408"),
        (guarded.port, post.replace(b"sesame", b"wrong"), b"401"),
        (guarded.wyoming_port, b'{"type": "transcript", "data_length": 99}\n', b""),
    ]

    def ending(stall):
        with socket.create_connection(("127.0.0.1", stall[0]), timeout=30) as connection:
            connection.sendall(stall[1])
            return connection.makefile("rb").read()[9:12]

    with ThreadPoolExecutor(len(stalls)) as pool, closing(HTTPConnection("127.0.0.1", guarded.port)) as kept:
        kept.request("GET", "/health")
        endings = [pool.submit(ending, stall) for stall in stalls]
        while kept.getresponse().read() and wait(endings, 0.1).not_done:
            kept.request("GET", "/health")
        kept.request("GET", "/health")
        assert kept.getresponse().status == 200
    assert [each.result() for each in endings] == [status for *_, status in stalls]
    assert "unfinished" not in guarded.log.read_text()


_TRICKY = st.text('[]{},"\\a', max_size=8)
_JSON = st.recursive(_TRICKY, lambda inner: st.lists(inner) | st.dictionaries(_TRICKY, inner), max_leaves=12)


def _depth(value):
    inner = list(value.values()) if isinstance(value, dict) else value
    return 0 if isinstance(value, str) else 1 + max(map(_depth, inner), default=0)


@settings(derandomize=True, max_examples=150, deadline=None)
@given(_JSON, st.integers(1, 9), st.integers(0, 4))
def test_nesting_is_measured_exactly_however_the_bytes_are_cut(value, step, room):
    around = limits.REQUEST_DEPTH - room
    body, gauge = b"[" * around + json.dumps(value).encode() + b"]" * around, Gauge()
    try:
        for start in range(0, len(body), step):
            gauge.feed(body[start : start + step])
    except RefusedError:
        assert _depth(value) > room
    else:
        assert _depth(value) <= room


@pytest.mark.parametrize("path", ["/parse", "/model/parse", "/playground/parse"])
def test_the_token_guards_every_route_that_parses(guarded, path):
    def status(**options):
        return guarded.client.post(path, json={"text": "hello"}, **options).status_code

    assert status() == status(params={"token": "sesam"}) == status(params={"token": "é"}) == 401
    assert status(headers={"Authorization": "Bearer"}) == status(headers={"Authorization": "sesame"}) == 401
    assert status(headers=BEARER) == status(params={"token": "sesame"}) == 200
    assert "sesame" not in guarded.notes()


def test_probes_need_no_token(guarded):
    assert guarded.client.get("/health").json() == {"status": "ok", "model": home_model().checksum}
    families = {family.name for family in text_string_to_metric_families(guarded.client.get("/metrics").text)}
    assert {"entendre_requests", "entendre_request_seconds", "entendre_confidence"} <= families


def test_the_default_context_lies_under_a_requests_own(guarded):
    def parse(text, **context):
        return guarded.client.post("/parse", json={"text": text, "context": context}, headers=BEARER).json()

    result = parse("turn off the conservatory light", lists={"contact": ["Zoe"]}, timezone="Europe/Paris")
    assert result["segments"][0]["value"] == "conservatory"
    assert result["context"] == {"timezone": "Europe/Paris", "now": "2027-03-01T09:00"}


def test_the_log_holds_whole_records_for_its_owner_alone(guarded):
    asr = {"nbest": [{"text": OFF, "p": 1}]}
    guarded.client.post("/parse", json=[{"id": "logged", "asr": asr, "nbest": 2}], headers=BEARER)
    guarded.client.post("/playground/parse", json={"text": "turn of"}, headers=BEARER)
    last = formats.read(guarded.log).records[-1]
    assert (last.id, last.text, last.asr, last.intent) == ("logged", OFF, asr, "HassTurnOff")
    assert guarded.log.stat().st_mode & 0o077 == 0


@pytest.mark.parametrize("name", ["log.jsonl", "log.jsonl.gz"])
def test_a_full_disk_leaves_no_half_line_in_the_log(tmp_path, name):
    log = Log(tmp_path / name)
    log.add([(Record(), Result(text="first"))])
    with full_disk((tmp_path / name).stat().st_size + 10), mock.patch("logging.Logger.warning") as warning:
        log.add([(Record(), Result(text="lost"))])
    log.add([(Record(), Result(text="last"))])
    assert [record.text for record in formats.read(tmp_path / name).records] == ["first", "last"]
    assert "cannot be written" in warning.call_args[0][0]


def test_utterances_are_not_logged_by_default(server):
    server.client.post("/parse", json={"text": "xylophone"})
    server.client.post("/parse", json={"text": "xylophone", "context": {"now": "xylophone"}})
    assert "xylophone" not in server.notes() + server.client.get("/metrics").text


def test_no_route_loads_a_model(server):
    assert server.client.put("/model", json={"model_file": "other"}).status_code == 404
    assert server.client.get("/parse").status_code == 405
