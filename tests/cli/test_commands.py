import gzip
import json
import wave
from pathlib import Path

import pytest
from server.support import HOME, home_model

import entendre
from entendre import formats, hotel

OFF = "turn off the attic light"


def test_the_version_is_the_packages(run):
    assert run("--version").stdout == f"entendre {entendre.__version__}\n"


def test_help_lists_the_commands(run):
    assert all(name in run("-h").stdout for name in ("demo", "train", "listen", "serve", "table7"))


def test_train_writes_the_librarys_model_and_nothing_to_standard_output(run):
    done = run("train", HOME, "-o", "new.model", "--vectors", "none")
    assert Path("new.model").read_bytes() == home_model().to_bytes()
    assert done.stdout == ""
    assert "Wrote new.model" in done.stderr


def test_init_writes_a_domain_that_check_accepts(run):
    run("init", "bot")
    assert json.loads(run("check", "bot", "--folds", 0, "--vectors", "none", "--json").stdout)
    assert "domain.yml" in run("init", "bot", status=2).stderr


def test_check_fails_under_its_threshold(run):
    Path("noise.jsonl").write_text(
        "\n".join(json.dumps({"text": f"word{n}x", "intent": "ab"[n % 2]}) for n in range(12))
    )
    options = ("--language", "en", "--vectors", "none", "--folds", 2, "--threshold", 1)
    assert "accuracy" in run("check", "noise.jsonl", *options, status=1).stdout


def test_a_pipe_gets_json(run):
    assert json.loads(run("parse", "home.model", OFF).stdout) == home_model().parse(OFF).to_dict()
    assert json.loads(run("parse", "home.model", "").stdout)["segments"] == []
    three = run("parse", "home.model", OFF, "--nbest", 3).stdout
    assert json.loads(three) == home_model().parse(OFF, nbest=3).to_dict()


def test_context_comes_from_json_a_file_or_options(run):
    def values(text, *options):
        return [each["value"] for each in json.loads(run("parse", "home.model", text, *options).stdout)["segments"]]

    Path("context.json").write_text('{"now": "2027-03-01T09:00"}')
    assert "2027-03-02" in values("wire $25 to Bob tomorrow", "--context", "context.json")[-1]
    assert "2030-01-02" in values("wire $25 to Bob tomorrow", "--context", "context.json", "--now", "2030-01-01")[-1]
    assert "porch" in values("turn off the porch light", "--context", '{"lists": {"area": ["porch"]}}')


def test_piped_lines_are_parsed_in_order(run):
    lines = run("parse", "home.model", stdin=f"hello\n{OFF}\n").stdout.splitlines()
    assert [json.loads(line)["intent"] for line in lines] == ["greet", "HassTurnOff"]


def test_a_bad_record_gets_an_error_line_and_the_rest_go_on(run):
    Path("in.jsonl").write_text('{"id": 1, "text": "hello"}\n{"text": 3}\n{"id": 3, "text": "hi"}\n')
    done = run("parse", "home.model", "--input", "in.jsonl", status=2)
    first, second, third = map(json.loads, done.stdout.splitlines())
    assert (first["id"], third["id"]) == (1, 3)
    assert "in.jsonl:2" in second["error"]


def test_several_inputs_go_to_one_file(run):
    Path("in.txt").write_text("hello\n")
    assert run("parse", "home.model", "--input", "in.txt", "--input", "in.txt", "-o", "out.jsonl.gz").stdout == ""
    assert gzip.decompress(Path("out.jsonl.gz").read_bytes()).count(b'"intent":"greet"') == 2


@pytest.mark.parametrize(("command", "row"), [("table2", "| reference"), ("table7", "two-level")])
def test_the_papers_tables_are_printed_as_markdown(run, command, row):
    assert row in run(command, HOME, HOME, "--vectors", "none").stdout


def test_listen_gives_a_result_for_each_file(run):
    with wave.open("silence.wav", "wb") as sound:
        sound.setparams((1, 2, 16_000, 0, "NONE", ""))
        sound.writeframes(bytes(16_000))
    done = run("listen", "home.model", "silence.wav", "--recogniser", "pocketsphinx")
    assert (json.loads(done.stdout)["id"], json.loads(done.stdout)["segments"]) == ("silence.wav", [])


def test_evaluate_and_score_agree(run):
    run("convert", HOME, "-o", "gold.jsonl")
    Path("found.jsonl").write_text(run("parse", "home.model", "--input", "gold.jsonl", "--nbest", 5).stdout)
    evaluated = run("evaluate", "home.model", "gold.jsonl", "--json", "--report", "report.html")
    assert json.loads(evaluated.stdout) == json.loads(run("score", "gold.jsonl", "found.jsonl", "--json").stdout)
    assert "HassTurnOff" in Path("report.html").read_text()
    assert "Intent accuracy" in run("evaluate", "home.model", "gold.jsonl").stdout


def test_convert_follows_format_and_encoding_and_writes_domains(run):
    Path("old.dat").write_bytes('{"text": "café", "intent": "order"}\n'.encode("cp1252"))
    assert "old.dat:1" in run("convert", "old.dat", "-o", "new.yml", "--format", "records", status=2).stderr
    run(
        "convert",
        "old.dat",
        "-o",
        "new.yml",
        "--format",
        "records",
        "--encoding",
        "cp1252",
        "--language",
        "fr",
    )
    corpus = formats.read("new.yml")
    assert (corpus.domain.language, corpus.records[0].text) == ("fr", "café")


def test_annotate_adds_frames(run):
    segment = {"attribute": "city", "value": "Lyon", "start": 12, "end": 16}
    Path("flat.jsonl").write_text(json.dumps({"text": "an hotel in Lyon", "segments": [segment]}))
    run("annotate", hotel.domain_path("en"), "flat.jsonl", "-o", "trees.jsonl")
    assert formats.read("trees.jsonl").records[0].frames


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (("parse", "absent.model", "hi"), "absent.model"),
        (("parse", HOME, "hi"), "home.yml"),
        (("parse", "home.model", "caf\udce9"), "UTF-8"),
        (("parse", "home.model", "hi", "--input", "-"), "both"),
        (("parse", "home.model", "hi", "--timezone", "Mars"), "Mars"),
        (("parse", "home.model", "hi", "--expects", "colour"), "colour"),
        (("parse", "home.model", "hi", "--context", '{"zone": 1}'), "no key 'zone'"),
        (("parse", "home.model", "hi", "--context", "{oops"), "--context"),
        (("parse", "home.model", "--input", "absent.txt"), "absent.txt"),
        (("train", "\x1b[2J.jsonl", "-o", "x"), r"\x1b[2J.jsonl"),
        (("train", HOME, "-o", "x", "--option", "plain"), "KEY=VALUE"),
        (("train", HOME, "-o", "x", "--engine", "2+1", "--option", "colour=red"), "colour"),
        (("parse", "home.model", "--input", "in.txt", "--scheduler", "unused"), "--scheduler needs"),
        (("listen", "home.model", "absent.wav"), "absent.wav"),
        (("convert", HOME, "-o", "x.csv"), ".jsonl"),
        (("demo", "--language", "tlh"), "tlh"),
    ],
)
def test_bad_input_gets_status_2_and_one_message(run, arguments, cause):
    done = run(*arguments, status=2)
    assert (done.stdout, done.stderr.count("\n")) == ("", 1)
    assert cause in done.stderr


@pytest.mark.parametrize("output", ["absent/new.model", ".", "home.model/new.model"])
def test_an_unwritable_output_is_found_before_the_data_is_read(run, output):
    assert f"error: {output}:" in run("train", "absent.jsonl", "-o", output, status=2).stderr


@pytest.mark.parametrize(
    "arguments",
    [
        ("train", "data/a.jsonl", "-o", "link"),
        ("train", "data", "-o", "data/a.jsonl"),
        ("train", "data/whole.yml", "-o", "data/part.yml"),
        ("convert", "data/a.jsonl", "-o", "data/../data/a.jsonl"),
        ("convert", "data", "-o", "data/a.jsonl"),
        ("convert", "data/whole.yml", "-o", "data/part.yml"),
        ("evaluate", "home.model", "data/a.jsonl", "--report", "home.model"),
        ("parse", "home.model", "--input", "data/a.jsonl", "-o", "link"),
        ("serve", "home.model", "--log", "home.model"),
    ],
)
def test_an_output_never_replaces_an_input(run, arguments):
    Path("data").mkdir()
    Path("data/a.jsonl").write_text('{"text": "hello", "intent": "greet"}\n')
    Path("data/whole.yml").write_text("format: 1\nlanguage: en\ninclude: [part.yml]\n")
    Path("data/part.yml").write_text("intents: {greet: [hello]}\n")
    Path("link").symlink_to("data/a.jsonl")
    before = Path(arguments[-1]).read_bytes()
    assert "name another file" in run(*arguments, status=2).stderr
    assert Path(arguments[-1]).read_bytes() == before
