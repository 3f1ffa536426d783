"""Wyoming, for Home Assistant, which executes every intent that it is sent.

A command that loses a slot grows: without its room, "turn off the attic light" is every light. So a turn is
sent only if all of it can be said in this protocol, and is otherwise not recognised. No reply has a `text`,
which Home Assistant would render as a template.
"""

import asyncio
from time import perf_counter
from typing import Any, cast

from wyoming.asr import Transcript
from wyoming.event import Event, Eventable, async_read_event, async_write_event
from wyoming.info import Attribution, Describe, Info, IntentModel, IntentProgram
from wyoming.intent import Entity, Intent, IntentsStart, IntentsStop, NotRecognized, Recognize
from wyoming.ping import Ping, Pong

from entendre import __version__, limits
from entendre.drawing.outline import label
from entendre.records import Frame, Result, Segment, walk
from entendre.server.service import Question, Service


def commands(result: Result, least_confidence: float) -> list[Intent]:
    """One intent for each root frame; none at all if executing them would not do what was said."""
    if not result.intent or result.confidence < least_confidence:
        return []
    if any(segment.mode == "-" or segment.unresolved is True for segment in result.segments):
        return []
    intents, placed = [], set()
    for root in result.frames:
        held = _held(root, result)
        placed |= held
        slots: dict[str, Any] = {}
        for segment in (result.segments[index] for index in sorted(held)):
            value = _scalar(segment)
            if isinstance(value, dict | list) or slots.setdefault(label(segment), value) != value:
                return []  # A slot holds one scalar: no range, and no second room.
        intents.append(Intent(root.name, [Entity(name, value) for name, value in slots.items()]))
    return intents if len(placed) == len(result.segments) else []


def events_for(intents: list[Intent]) -> list[Eventable]:
    """The reply that carries the commands."""
    if len(intents) > 1:
        return [IntentsStart(), *intents, IntentsStop()]
    return [intents[0] if intents else NotRecognized()]


def _held(root: Frame, result: Result) -> set[int]:
    """The segments under a frame, through nested and shared frames."""
    named = {frame.id: frame for frame in walk(result.frames)}
    held: set[int | None] = set()
    pending, followed = [root], {None, root.id}
    while pending:
        for frame in walk([pending.pop()]):
            held |= {frame.segment, *(element.segment for element in frame.elements)}
            refs = {element.ref for element in frame.elements} - followed
            followed |= refs
            pending += [named[ref] for ref in refs]
    return {index for index in held if index is not None}


def _scalar(segment: Segment) -> Any:
    value = segment.value
    return value["amount"] if isinstance(value, dict) and "amount" in value else value


class _EventReader:
    """Reads the event that starts with `first`. The library would read as many bytes as an event announces."""

    def __init__(self, reader: asyncio.StreamReader, first: bytes) -> None:
        self._reader, self._first = reader, first

    async def readline(self) -> bytes:
        return self._first + await self._reader.readline()

    async def readexactly(self, size: int) -> bytes:
        if size > limits.MESSAGE_BYTES:
            raise ValueError(size)
        return await self._reader.readexactly(size)

    async def event(self) -> Event | None:
        try:
            event = await async_read_event(cast(asyncio.StreamReader, self))
        except (EOFError, KeyError, TypeError, AttributeError, RecursionError):
            return None
        return event if event and isinstance(event.data, dict) else None


async def converse(service: Service, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
    """Answer one client's events, until it leaves, stalls within one, or sends something that is not one."""
    timeout = service.settings.timeout
    try:
        while first := await reader.read(1):  # Between events, a client may stay as long as it likes.
            if not (event := await asyncio.wait_for(_EventReader(reader, first).event(), timeout)):
                break
            for reply in await _replies(service, event):
                await asyncio.wait_for(async_write_event(reply.event(), writer), timeout)
            await asyncio.sleep(0)  # Events already buffered must not keep other callers waiting.
    except (OSError, UnicodeError, asyncio.CancelledError):
        writer.transport.abort()  # The client has gone, stalled or sent no Unicode, or the server is stopping.
    finally:
        writer.close()


async def _replies(service: Service, event: Event) -> list[Eventable]:
    if Describe.is_type(event.type):
        return [_description(service)]
    if Ping.is_type(event.type):
        return [Pong.from_event(event)]
    if not (Transcript.is_type(event.type) or Recognize.is_type(event.type)):
        return []
    started, status, intents = perf_counter(), 422, []
    if isinstance(text := event.data.get("text"), str):
        try:
            result = await service.answer(Question(text=text), len(text.encode()), service.live.model)
            status, intents = 200, commands(result, service.settings.wyoming_confidence)
        except ValueError:
            pass  # Text past a limit, or that is not Unicode, is not recognised.
    service.metrics.count_request("wyoming", status, perf_counter() - started)
    return events_for(intents)


def _description(service: Service) -> Info:
    about: dict[str, Any] = {
        "attribution": Attribution(name="Entendre", url=""),
        "installed": True,
        "description": "Spoken language understanding",
        "version": __version__,
    }
    model = IntentModel(name=service.settings.model.stem, languages=[service.live.model.language], **about)
    return Info(intent=[IntentProgram(name="Entendre", models=[model], **about)])
