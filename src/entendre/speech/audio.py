"""Audio of any format that FFmpeg reads, as one channel of samples between -1 and 1."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import av
import numpy as np
from av.container import InputContainer
from faster_whisper.vad import VadOptions, get_speech_timestamps

from entendre import limits
from entendre.errors import EntendreError
from entendre.formats.stream import is_pipe
from entendre.maths.arrays import Floats

RATE = 16_000


def check_audio(path: str) -> None:
    """Refuse a file that does not open as audio."""
    if not is_pipe(path):  # A pipe can be read only once.
        with _opened(path):
            pass


def read_speech(path: str) -> Floats:
    """The samples from the first speech to the last: none for silence, in which recognisers invent words."""
    resampler = av.AudioResampler("flt", "mono", RATE)
    parts, length = [np.zeros(0, np.float32)], 0
    with _opened(path) as container:
        for frame in container.decode(audio=0):
            parts += [part.to_ndarray()[0] for part in resampler.resample(frame)]
            length += frame.samples
            if length > limits.AUDIO_SECONDS * frame.sample_rate:
                problem = f"lasts over the limit of {limits.AUDIO_SECONDS} s; split it into turns"
                raise EntendreError(problem, path)
        parts += [part.to_ndarray()[0] for part in resampler.resample(None)]
    samples: Floats = np.nan_to_num(np.concatenate(parts)).clip(-1, 1)
    spans = get_speech_timestamps(samples, VadOptions(threshold=0.3)) if len(samples) else []
    return samples[spans[0]["start"] : spans[-1]["end"]] if spans else samples[:0]


@contextmanager
def _opened(path: str) -> Iterator[InputContainer]:
    try:
        # Given a name, FFmpeg would take it for a URL; and a playlist may name others.
        with (
            Path(path).open("rb") as file,
            av.open(file, "r", options={"protocol_whitelist": "none"}) as opened,
        ):
            if not opened.streams.audio:
                raise EntendreError("holds no audio; give a file such as WAV, FLAC, MP3 or Ogg", path)
            yield opened
    except EntendreError:
        raise
    except (av.FFmpegError, OSError, ValueError) as error:
        cause = getattr(error, "strerror", error)
        problem = f"cannot be read as audio ({cause}); give a file such as WAV, FLAC, MP3 or Ogg"
        raise EntendreError(problem, path) from None
