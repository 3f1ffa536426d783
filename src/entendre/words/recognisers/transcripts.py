"""The JSON of Vosk, Whisper, Google Speech-to-Text and Deepgram."""

import re
from typing import Any

from msgspec import Struct, field

from entendre import limits
from entendre.errors import EntendreError
from entendre.words.graphs import Graph, Hypothesis, LogProbability, Probability, chain, check_size, shaped

# Vosk's word for what its grammar lacks, and whisper.cpp's [BLANK_AUDIO], [MUSIC] and the like.
_MARKER = re.compile(r"\[(?:unk|[A-Z_ ]+)\]")


class _VoskWord(Struct):
    word: str
    conf: Probability = 1.0


class _VoskAlternative(Struct):
    text: str
    confidence: LogProbability | None = None


class _Vosk(Struct):
    text: str | None = None
    partial: str | None = None
    result: list[_VoskWord] = []
    alternatives: list[_VoskAlternative] | None = None


class _WhisperSegment(Struct):
    text: str


class _Whisper(Struct):
    text: str | None = None
    segments: list[_WhisperSegment] | None = None
    transcription: list[_WhisperSegment] | None = None  # whisper.cpp's, which may be single tokens


class _Alternative(Struct):
    transcript: str = ""
    confidence: Probability | None = None


class _Portion(Struct):
    alternatives: list[_Alternative] = []
    is_final: bool | None = None
    is_final_rest: bool | None = field(default=None, name="isFinal")
    channel_tag: int = 0
    channel_tag_rest: int = field(default=0, name="channelTag")


class _Google(Struct):
    results: list[_Portion] = []
    error: Any = None
    # A long-running operation has a name and, once done, holds the response.
    name: str | None = None
    response: "_Google | None" = None


class _Channels(Struct):
    channels: list[_Portion]


class _Deepgram(Struct):
    results: _Channels | None = None
    channel: _Portion | None = None
    transcript: str | None = None  # Flux's


def read_vosk(data: Any) -> Graph:
    """Alternatives, whose `confidence` is a log score; or else one text, with its words' posteriors."""
    vosk = shaped(data, _Vosk, "Vosk's result as it comes")
    if vosk.alternatives is not None:
        return _portions([[Hypothesis(_spoken(item.text), logp=item.confidence) for item in vosk.alternatives]])
    text = vosk.partial if vosk.text is None else vosk.text
    if vosk.result and (text is None or text.split() == [word.word for word in vosk.result]):
        return _portions([_doubted(word) for word in vosk.result])
    if text is None:
        raise EntendreError('found neither "text" nor "alternatives"; give Vosk\'s result as it comes')
    return _one(text)


def _doubted(word: _VoskWord) -> list[Hypothesis]:
    # Vosk does not say what else the word might be. Half the doubt goes to no word, so its text stays best.
    doubt = max(0.0, 1.0 - word.conf) / 2
    return [Hypothesis(_spoken(word.word), 1.0 - doubt), Hypothesis("", doubt)]


def read_whisper(data: Any) -> Graph:
    """One text: Whisper's segments follow each other, and are never alternatives."""
    whisper = shaped({"segments": data} if isinstance(data, list) else data, _Whisper, "Whisper's result as it comes")
    if whisper.text is not None:
        return _one(whisper.text)
    if whisper.transcription is not None:
        return _one("".join(segment.text for segment in whisper.transcription))
    if whisper.segments is None:
        raise EntendreError('found neither "text" nor "segments"; give Whisper\'s result as it comes')
    return _one(" ".join(segment.text.strip() for segment in whisper.segments))


def read_google(data: Any) -> Graph:
    """Consecutive portions of the first channel. Interim ones count only while none is final."""
    google = shaped(data, _Google, "Google's response as it comes")
    if google.error:
        raise EntendreError(f"Google answered with an error ({google.error!r:.200}); recognise the audio again")
    if google.name and not (google.response or google.results):
        raise EntendreError("Google's operation has no response yet; wait until it is done")
    results = (google.response or google).results
    results = [item for item in results if item.is_final or item.is_final_rest] or results
    channel = min((item.channel_tag + item.channel_tag_rest for item in results), default=0)
    return _portions([_listed(item) for item in results if item.channel_tag + item.channel_tag_rest == channel])


def read_deepgram(data: Any) -> Graph:
    """The alternatives of the first channel that has words, from a response or a streamed message."""
    deepgram = shaped(data, _Deepgram, "Deepgram's response as it comes")
    if deepgram.results:
        channels = deepgram.results.channels
    elif deepgram.channel:
        channels = [deepgram.channel]
    elif deepgram.transcript is not None:
        return _one(deepgram.transcript)
    else:
        raise EntendreError('found neither "results" nor "channel"; give Deepgram\'s response as it comes')
    spoken = [channel for channel in channels if any(item.transcript for item in channel.alternatives)]
    return _portions([_listed(channel) for channel in spoken[:1]])


def _listed(portion: _Portion) -> list[Hypothesis]:
    # A confidence of 0 means that none was computed.
    return [Hypothesis(item.transcript.strip(), item.confidence or None) for item in portion.alternatives]


def _spoken(text: str) -> str:
    return (" ".join(_MARKER.sub(" ", text).split()) if "[" in text else text).strip()


def _one(text: str) -> Graph:
    return chain([[Hypothesis(words)]] if (words := _spoken(text)) else [])


def _portions(portions: list[list[Hypothesis]]) -> Graph:
    check_size(max(map(len, portions), default=0), limits.HYPOTHESES, "hypotheses")
    return chain(portions)
