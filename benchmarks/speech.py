"""Word error rate on synthetic speech: a TOPv2 test sample, spoken by eSpeak NG and then recognised."""

import random
import subprocess
import tempfile
import time
import wave
from collections.abc import Sequence
from pathlib import Path

from msgspec.structs import replace
from rapidfuzz.distance import Levenshtein

from benchmarks.corpora import argument_parser, load
from benchmarks.markdown import print_table
from entendre.formats import write_records
from entendre.records import Record
from entendre.speech import RECOGNISERS, transcribe
from entendre.words.heard import hear
from entendre.words.tokeniser import split


def synthesise(text: str, path: Path) -> float:
    """Speak the text into a file, and return its length in seconds."""
    subprocess.run(["espeak-ng", "-v", "en-us", "-s", "150", "-w", path], input=text.encode(), check=True)
    with wave.open(str(path)) as audio:
        return audio.getnframes() / audio.getframerate()


def word_error_rate(records: Sequence[Record], paths: int) -> float:
    """For the closest of each turn's best `paths`. Case and punctuation are free; "5" for "five" is not."""
    errors = words = 0
    for record in records:
        said = _words(record.text)
        errors += min(Levenshtein.distance(said, _words(text)) for text, _ in hear(record.asr, paths=paths).paths)
        words += len(said)
    return errors / words


def _words(text: str) -> list[str]:
    return [word.folded for word in split(text)]


def main() -> None:
    parser = argument_parser(__doc__)
    parser.add_argument("--corpus", default="navigation", choices=("navigation", "reminder", "weather"))
    parser.set_defaults(limit=200)
    parser.add_argument("--recogniser", default="whisper", choices=RECOGNISERS)
    parser.add_argument("--model", help="a Whisper size or folder, or a PocketSphinx folder")
    parser.add_argument("--output", type=Path, help="where to write the labelled records, with `asr`")
    options = parser.parse_args()

    sample = random.Random(0).sample(load(options.data, options.corpus, "test").records, options.limit)
    with tempfile.TemporaryDirectory() as folder:
        files = [Path(folder, f"{number}.wav") for number in range(len(sample))]
        seconds = sum(synthesise(record.text, file) for record, file in zip(sample, files, strict=True))
        started = time.process_time()
        heard = transcribe(files, language="en", recogniser=options.recogniser, model=options.model)
        records = [replace(record, asr=one.asr) for record, one in zip(sample, heard, strict=True)]
        spent = time.process_time() - started
    if options.output:
        write_records(records, options.output)
    rates = [f"{100 * word_error_rate(records, paths):.1f}" for paths in (1, 5)]
    print_table(
        f"Synthetic speech: TOPv2 {options.corpus}, spoken by eSpeak NG",
        ["recogniser", "turns", "word error rate", "best of 5", "CPU seconds a second of audio"],
        [
            [
                f"{options.recogniser} {options.model or ''}".strip(),
                len(records),
                *rates,
                f"{spent / seconds:.2f}",
            ]
        ],
    )


if __name__ == "__main__":
    main()
