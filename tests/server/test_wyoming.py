import asyncio
import socket

import pytest
from wyoming.asr import Transcript
from wyoming.client import AsyncTcpClient
from wyoming.event import Event
from wyoming.info import Describe, Info
from wyoming.intent import Entity, Intent, Recognize

from entendre.records import Element, Frame, Result, Segment, flat_frame
from entendre.server.assistant import commands, events_for
from entendre.server.settings import Settings


def exchange(server, *events):
    async def talk():
        async with AsyncTcpClient("127.0.0.1", server.wyoming_port) as client:
            replies = []
            for event in events:
                await client.write_event(event)
                replies.append(await asyncio.wait_for(client.read_event(), 30))
            return replies

    return asyncio.run(talk())


def command(*segments, confidence=0.9, frames=None):
    frames = frames or [flat_frame("off", segments)]
    return Result(text="", intent="off", confidence=confidence, segments=list(segments), frames=frames)


def area(value, **more):
    return Segment(attribute="area", value=value, **more)


@pytest.mark.parametrize("kind", [Transcript, Recognize])
def test_it_describes_itself_and_recognises_a_command_with_its_unsaid_slot(server, kind):
    info, intent = exchange(server, Describe().event(), kind("turn off the attic light").event())
    [program] = Info.from_event(info).intent
    assert program.installed
    assert program.models[0].languages == ["en"]
    slots = [Entity("area", "attic"), Entity("domain", "light")]
    assert Intent.from_event(intent) == Intent("HassTurnOff", slots)


def test_an_amount_is_a_plain_scalar(server):
    [reply] = exchange(server, Transcript("set the heating to 19 degrees").event())
    assert reply.data["entities"] == [{"name": "temperature", "value": 19}]


@pytest.mark.parametrize(
    "text",
    [
        "turn off all the lights except the kitchen",
        "turn off the {{ shed }} light",
        "tell me the meaning of life",
        "",
        pytest.param("a" * 60_000, id="long"),
        None,
    ],
)
def test_what_must_not_be_executed_is_not_recognised_and_never_echoed(server, text):
    [reply] = exchange(server, Event("transcript", {"text": text}))
    assert (reply.type, reply.data) == ("not-recognized", {})


@pytest.mark.parametrize(
    "result",
    [
        command(area("attic", mode="-")),
        command(area(None, unresolved=True)),
        command(area("attic"), confidence=0.4),
        command(area("attic"), area("garage")),
        command(area({"from": 1, "to": 2})),
        command(area("attic"), frames=[Frame("off", [])]),
    ],
    ids=["negated", "unresolved", "unsure", "twice", "range", "in no frame"],
)
def test_a_command_that_would_lose_a_slot_is_not_sent(result):
    assert commands(result, 0.5) == []


def test_two_commands_are_sent_together_with_what_they_share_and_no_alternative():
    room = Frame("room", [Element("area", 0)], id=1)
    frames = [Frame("off", [Element("in", frame=room)]), Frame("lock", [Element("in", ref=1)])]
    result = command(area("attic"), frames=frames)
    result.alternatives = [command(area("garage"))]
    events = [each.event() for each in events_for(commands(result, 0.5))]
    assert [event.type for event in events] == ["intents-start", "intent", "intent", "intents-stop"]
    assert events[2].data == {"name": "lock", "entities": [{"name": "area", "value": "attic"}]}


@pytest.mark.parametrize(
    "sent",
    [b"GET / HTTP/1.1\r\n", b"[]\n", b"{}\n", b'{"type": "transcript", "data_length": 9999999999}\n'],
)
def test_what_is_not_an_event_ends_that_connection_only(server, sent):
    with socket.create_connection(("127.0.0.1", server.wyoming_port), timeout=30) as connection:
        connection.sendall(sent)
        assert connection.recv(1) == b""
    assert exchange(server, Describe().event())[0].type == "info"


def test_a_ping_gets_its_text_back(server):
    assert exchange(server, Event("ping", {"text": "7"})) == [Event("pong", {"text": "7"})]


def test_a_token_keeps_wyoming_on_loopback_unless_told_otherwise(guarded):
    def address(**options):
        return Settings(model=guarded.log, host="0.0.0.0", **options).wyoming_address

    assert address() == address(token="sesame", wyoming_host="0.0.0.0") == "0.0.0.0"
    assert address(token="sesame") == "127.0.0.1"
    assert "stays on loopback" in guarded.notes()
