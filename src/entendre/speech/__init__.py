"""From audio files to records, with a real recogniser. This needs the `speech` extra."""

from collections.abc import Iterable, Iterator
from importlib.util import find_spec

from entendre.errors import EntendreError
from entendre.formats.text import FilePath
from entendre.languages import base_language
from entendre.records import Record

RECOGNISERS = ("whisper", "pocketsphinx")


def transcribe(
    paths: Iterable[FilePath],
    *,
    language: str,
    recogniser: str = "whisper",
    model: str | None = None,
) -> Iterator[Record]:
    """A record with `asr` for each file, whose `id` is its path. Each file is one turn.

    `model` is a size, a name on the hub or a folder for Whisper, and a folder for PocketSphinx.
    """
    if recogniser not in RECOGNISERS:
        raise EntendreError(f"there is no recogniser {recogniser!r}; choose {' or '.join(RECOGNISERS)}")
    if not (find_spec("faster_whisper") and find_spec("pocketsphinx")):
        raise EntendreError("listening needs the speech extra; in Entendre's folder, run: pip install '.[speech]'")
    from entendre.speech.audio import check_audio

    files = [str(path) for path in paths]
    for file in files:  # A mistyped path should not wait for a model's download.
        check_audio(file)
    return _records(files, base_language(language), recogniser, model)


def _records(files: list[str], language: str, recogniser: str, model: str | None) -> Iterator[Record]:
    from entendre.speech.audio import read_speech
    from entendre.speech.sphinx import Sphinx
    from entendre.speech.whisper import Whisper

    listener = (Whisper if recogniser == "whisper" else Sphinx)(language, model)
    for file in files:
        samples = read_speech(file)
        asr = listener.recognise(samples) if len(samples) else {"nbest": []}
        yield Record(id=file.encode(errors="replace").decode(), asr=asr, place=file)
