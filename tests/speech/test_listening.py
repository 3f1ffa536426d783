"""Synthetic speech through real recognisers. Whisper's smallest weights are downloaded once."""

import json
import shutil
import subprocess
import wave
from collections import Counter
from dataclasses import asdict
from pathlib import Path

import pytest
from faster_whisper import WhisperModel
from pocketsphinx import get_model_path

import entendre
from entendre import limits, speech
from entendre.errors import EntendreError
from entendre.speech import transcribe
from entendre.speech.audio import read_speech
from entendre.speech.weights import whisper_folder
from entendre.words.heard import hear
from entendre.words.recognisers import as_asr
from entendre.words.tokeniser import split, tokenise

pytestmark = pytest.mark.skipif(not shutil.which("espeak-ng"), reason="speech is synthesised by eSpeak NG")

SAID = {"en": "what is the weather like in London today", "fr": "bonjour, merci beaucoup"}


@pytest.fixture(scope="module")
def spoken(tmp_path_factory):
    paths = {language: tmp_path_factory.mktemp("audio") / "turn.wav" for language in SAID}
    for language, voice in (("en", "en-us"), ("fr", "fr")):
        subprocess.run(["espeak-ng", "-v", voice, "-s", "140", "-w", paths[language], SAID[language]], check=True)
    return paths


def write_wav(path, frames, channels=1):
    with wave.open(str(path), "wb") as audio:
        audio.setparams((channels, 2, 22_050, 0, "NONE", ""))
        audio.writeframes(frames)
    return path


def words(text):
    return [word.folded for word in split(text)]


@pytest.mark.parametrize(
    ("language", "examples"),
    [
        (
            "en",
            {"weather": ["what is the weather", "weather in London"], "music": ["play a song", "some jazz"]},
        ),
        ("fr", {"thanks": ["merci beaucoup", "bonjour et merci"], "music": ["joue une chanson", "du jazz"]}),
    ],
)
def test_whisper_leads_from_audio_to_meaning(spoken, language, examples):
    records = [{"text": text, "intent": intent} for intent, texts in examples.items() for text in texts]
    (record,) = transcribe([spoken[language]], language=language, model="tiny")
    assert len(record.asr["nbest"]) == 5
    result = entendre.train(records, language=language, vectors="none").parse(record)
    assert (result.id, result.intent) == (str(spoken[language]), next(iter(examples)))


def test_whispers_own_output_is_read_as_it_comes(spoken):
    whisper = WhisperModel(str(whisper_folder("tiny")), compute_type="int8")
    segments, _ = whisper.transcribe(read_speech(str(spoken["en"])), "en", word_timestamps=True, temperature=0)
    output = json.loads(json.dumps({"segments": [asdict(segment) for segment in segments]}))
    said = "".join(word["word"] for segment in output["segments"] for word in segment["words"])
    assert hear(as_asr(output)).paths == [(said.strip(), 1.0)]
    assert "London" in said


def test_a_turn_longer_than_whispers_window_is_heard_to_its_end(spoken, tmp_path):
    with wave.open(str(spoken["en"])) as audio:
        once = audio.readframes(audio.getnframes())
    path = write_wav(tmp_path / "long.wav", once + bytes(2 * 22_050 * 30) + once)
    (record,) = transcribe([path], language="en-GB", model="tiny")
    assert record.asr["whisper"]["segments"][-1]["end"] > 30
    assert words(hear(record.asr).paths[0][0]).count("london") == 2


def test_a_real_lattice_gives_distinct_paths_and_its_own_word_posteriors(spoken):
    folder = str(Path(get_model_path(), "en-us"))
    first, again = transcribe([spoken["en"]] * 2, language="en", recogniser="pocketsphinx", model=folder)
    assert first.asr == again.asr
    lattice = first.asr["htk"]
    heard = hear(as_asr(lattice), paths=10)
    assert len({tuple(words(text)) for text, _ in heard.paths}) == 10
    assert heard.paths[0][1] == pytest.approx(hear(first.asr, paths=300).paths[0][1], rel=0.05)

    lines = [dict(field.split("=") for field in line.split()) for line in lattice.splitlines() if "\t" in line]
    node_words = {line["I"]: line["W"] for line in lines if "I" in line}
    posteriors = Counter()
    for line in lines:
        if "J" in line and not node_words[line["E"]].startswith("!"):
            for key in tokenise([node_words[line["E"]]]).table["key"].tolist():
                posteriors[key] += float(line["p"])
    counts = dict(zip(heard.keys.tolist(), heard.counts.tolist(), strict=True))
    assert {key: counts.get(key, 0) for key in posteriors} == pytest.approx(dict(posteriors), abs=0.02)


@pytest.mark.parametrize("recogniser", speech.RECOGNISERS)
def test_silence_has_no_words(tmp_path, recogniser):
    paths = [write_wav(tmp_path / "quiet.wav", bytes(88_200), 2), write_wav(tmp_path / "empty.wav", b"")]
    model = "tiny" if recogniser == "whisper" else None
    records = transcribe(paths, language="en", recogniser=recogniser, model=model)
    assert [hear(record.asr).paths for record in records] == [[("", 1.0)]] * 2


@pytest.mark.parametrize("content", [None, b"", b"no audio here", b"RIFF\x24\0\0\0WAVEfmt "])
def test_unreadable_audio_is_named_before_a_model_loads(tmp_path, content):
    path = tmp_path / "turn.wav"
    if content is not None:
        path.write_bytes(content)
    with pytest.raises(EntendreError, match=r"turn\.wav: cannot be read as audio"):
        transcribe([path], language="en")


def test_audio_past_the_limit_is_refused(spoken, monkeypatch):
    monkeypatch.setattr(limits, "AUDIO_SECONDS", 1)
    with pytest.raises(EntendreError, match="limit of 1 s"):
        list(transcribe([spoken["en"]], language="en", recogniser="pocketsphinx"))


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"language": "fr", "recogniser": "pocketsphinx"}, "English only"),
        ({"language": "en", "recogniser": "pocketsphinx", "model": str(Path(__file__).parent)}, "no mdef"),
        ({"language": "xx", "model": "tiny"}, "does not know the language 'xx'"),
        ({"language": "en", "model": "/no/such/folder"}, "not a model's folder"),
        ({"language": "en", "recogniser": "kaldi"}, "choose whisper or pocketsphinx"),
    ],
)
def test_an_impossible_choice_is_named(spoken, options, message):
    with pytest.raises(EntendreError, match=message):
        list(transcribe([spoken["en"]], **options))


def test_a_missing_extra_is_named(monkeypatch):
    monkeypatch.setattr(speech, "find_spec", lambda name: None)
    with pytest.raises(EntendreError, match=r"speech extra.*\[speech\]"):
        transcribe([], language="en")
