import gzip
import json
import unicodedata

import pytest
from corpus_samples import FILES, RECORDS, read, refusal, write
from msgspec import UNSET

from entendre import EntendreError, formats
from entendre.formats.hypotheses import read_hypotheses
from entendre.formats.jsonl import encode_record
from entendre.records import Record


def contents(corpus):
    return [encode_record(record) for record in corpus.records], corpus.domain


def test_records_know_their_line(tmp_path):
    first, second = read(tmp_path, "a.jsonl", "\n" + RECORDS).records
    assert (first.place, second.place) == (f"{tmp_path}/a.jsonl:2", f"{tmp_path}/a.jsonl:3")
    assert first.segments[0].value is UNSET and second.intent is None


@pytest.mark.parametrize("name", FILES)
@pytest.mark.parametrize("output", ["out.jsonl", "out.jsonl.gz"])
def test_every_format_survives_being_written_as_records(tmp_path, name, output):
    corpus = read(tmp_path, name, FILES[name])
    formats.write_records(corpus.records, tmp_path / output)
    again = formats.read(tmp_path / output).records
    for record in (*corpus.records, *again):
        record.place = ""
    assert again == corpus.records


@pytest.mark.parametrize("name", FILES)
def test_windows_and_gzip_change_nothing(tmp_path, name):
    expected = contents(read(tmp_path, name, FILES[name]))
    windows = "\ufeff" + FILES[name].replace("\n", "\r\n") + "\r\n\r\n"
    assert contents(read(tmp_path, name.upper(), windows)) == expected
    assert contents(read(tmp_path, f"{name}.gz", gzip.compress(windows.encode()))) == expected
    assert contents(read(tmp_path, name, FILES[name].encode("utf-16"), encoding="utf-16")) == expected


@pytest.mark.parametrize("name", [name for name in FILES if not name.startswith("records")])
def test_decomposed_accents_change_nothing(tmp_path, name):
    decomposed = unicodedata.normalize("NFD", FILES[name])
    assert contents(read(tmp_path, name, decomposed)) == contents(read(tmp_path, name, FILES[name]))


def test_a_record_keeps_the_text_that_its_offsets_count(tmp_path):
    line = '{"text": "e\u0301\u2028x", "segments": [{"attribute": "a", "start": 3, "end": 4}]}'
    assert read(tmp_path, "a.jsonl", line).records[0].text[3:4] == "x"


@pytest.mark.parametrize("name", FILES)
def test_another_encoding_is_refused_at_its_line(tmp_path, name):
    line = next(number for number, text in enumerate(FILES[name].split("\n"), 1) if not text.isascii())
    message = refusal(tmp_path, name, FILES[name].encode("cp1252"))
    assert message.startswith(f"{name}:{line}: ") and "--encoding" in message


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ('{"text": "a"', "not valid JSON"),
        ('{"text": 3}', "$.text"),
        ('{"text": "a", "segments": [{"attribute": "x", "start": 0, "end": 2}]}', "outside its text"),
        ('{"text": "a", "id": ' + "[" * 100_000, "nested too deeply"),
        ('{"intent": "a"}', "neither"),
    ],
)
def test_a_bad_line_is_named(tmp_path, line, cause):
    message = refusal(tmp_path, "a.jsonl", RECORDS + line)
    assert message.startswith("a.jsonl:3: ") and cause in message


def test_unreadable_files_are_named(tmp_path):
    assert "gzip" in refusal(tmp_path, "a.jsonl.gz", gzip.compress(RECORDS.encode())[:-9])
    assert "--format" in refusal(tmp_path, "a.dat", "what is this")
    assert "not a format" in refusal(tmp_path, "a.jsonl", RECORDS, format="excel")
    assert "not a text encoding" in refusal(tmp_path, "a.jsonl", RECORDS, encoding="base64")
    for name in ("absent.jsonl", "absent", "x" * 300):
        with pytest.raises(EntendreError, match="cannot be read"):
            formats.read(tmp_path / name)


def test_the_format_option_overrides_the_extension(tmp_path):
    assert len(read(tmp_path, "a.txt", RECORDS, format="records").records[0].segments) == 1


def test_json_may_be_a_list_or_span_lines(tmp_path):
    items = [json.loads(line) for line in RECORDS.splitlines()]
    expected = contents(read(tmp_path, "a.jsonl", RECORDS))
    assert contents(read(tmp_path, "a.json", json.dumps(items, indent=2))) == expected
    assert contents(read(tmp_path, "a.json", "".join(json.dumps(item, indent=2) for item in items))) == expected


def test_a_fault_in_a_json_list_names_its_line(tmp_path):
    assert refusal(tmp_path, "a.json", '[\n{"text": "a"},\n{"text": 3}\n]').startswith("a.json:3: not a valid record")
    assert "never closed" in refusal(tmp_path, "a.json", '[{"text": "a"},')
    assert refusal(tmp_path, "a.json", '// mine\n{"text": "a"}').startswith("a.json:1: not valid JSON")


def test_hypotheses_keep_confidence_alternatives_and_errors(tmp_path):
    best = {"text": "a", "confidence": 0.6, "alternatives": [{"text": "b", "confidence": 0.3}]}
    lines = f"{json.dumps(best)}\n{json.dumps({'error': 'no'})}"
    result, error = read_hypotheses(write(tmp_path, "a.jsonl", lines))
    assert (result.confidence, result.alternatives[0].text, error.problem) == (0.6, "b", "no")
    assert read_hypotheses(write(tmp_path, "a.conll", FILES["words.conll"]))[0].intent == "réserver"


@pytest.mark.parametrize("other", ["Été", " été", "été.", "e\u0301te\u0301"])
def test_a_label_in_two_spellings_is_noted(tmp_path, other):
    lines = [json.dumps({"text": "a", "intent": name, "segments": [{"attribute": name}]}) for name in ("été", other)]
    notes = read(tmp_path, "a.jsonl", "\n".join(lines)).notes
    assert [note.partition("a.jsonl:2: the ")[2].split()[0] for note in notes] == ["intent", "attribute"]


def test_a_mistyped_segment_is_not_taken_for_whispers(tmp_path):
    line = {"text": "to Lyon", "segments": [{"label": "city", "text": "Lyon", "start": 3, "end": 7}]}
    assert "`attribute`" in refusal(tmp_path, "a.jsonl", json.dumps(line))


@pytest.mark.parametrize("output", [{"result": [{"word": "two"}]}, {"segments": [{"text": "two", "end": 0.5}]}])
def test_a_recognisers_output_keeps_the_keys_added_to_it(tmp_path, output):
    line = {"text": "two", "intent": "book", "context": {"expects": ["rooms"]}, **output}
    (record,) = read(tmp_path, "a.jsonl", json.dumps(line)).records
    assert (record.intent, record.context.expects, list(record.asr.values())) == ("book", ["rooms"], [line])


def test_writing_to_a_descriptor_adds_to_its_file(tmp_path):
    with write(tmp_path, "log", "kept\n").open("a") as log:
        formats.write_records([Record(text="a")], f"/dev/fd/{log.fileno()}")
    assert (tmp_path / "log").read_text() == 'kept\n{"text":"a"}\n'
