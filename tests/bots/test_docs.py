"""The manual's examples, run as a reader would run them."""

import doctest
import json
import re
import shlex
from functools import partial
from pathlib import Path

import jsonschema
import pytest
import yaml
from click.testing import CliRunner

import entendre
from entendre.checking import check
from entendre.cli import app
from entendre.formats import read
from entendre.formats.bots import write_starter
from entendre.formats.bots.declarations import ATTRIBUTE_KEYS
from entendre.formats.bots.examples import GROUP_KEYS
from entendre.formats.bots.schema import domain_schema
from entendre.formats.keys import DOMAIN_KEYS
from entendre.formats.markup import parse_markup
from entendre.hotel import domain_path

DOCS = Path(__file__).parents[2] / "docs"
REFERENCE = (DOCS / "domain.md").read_text("utf-8")


def blocks(page):
    """Each fenced block, with the last file name in the words that lead to it."""
    for lead, language, text in re.findall(r"(.*?)```(\w+)\n(.*?)```", page, re.DOTALL):
        yield (re.findall(r"`([\w/]+\.\w+)`", lead) or [None])[-1], language, text


@pytest.mark.parametrize("page", ["tutorial.md", "migrating.md"])
def test_a_walk_through_gives_what_it_shows(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(entendre, "train", partial(entendre.train, vectors="none"), raising=False)
    names = {}
    for name, language, text in blocks((DOCS / page).read_text("utf-8")):
        if language == "sh":
            for _, *arguments in map(shlex.split, text.splitlines()):
                cheaply = ["--vectors", "none"] * (arguments[0] in ("train", "check"))
                cheaply += ["--folds", "2"] * (arguments[0] == "check")
                outcome = CliRunner().invoke(app, [*arguments, *cheaply], catch_exceptions=False)
                assert outcome.exit_code == 0, outcome.output
        elif language == "pycon":
            session = doctest.DocTestParser().get_doctest(text, names, page, None, 0)
            assert not doctest.DocTestRunner().run(session, clear_globs=False).failed
            names = session.globs
        else:
            Path(name).parent.mkdir(parents=True, exist_ok=True)
            Path(name).write_text(text, "utf-8")


@pytest.mark.parametrize("text", [text for *_, text in blocks(REFERENCE)], ids=lambda text: text[:30])
def test_the_references_examples_are_read_and_fit_the_schema(text, write):
    jsonschema.validate(json.loads(json.dumps(yaml.safe_load(text))), domain_schema())
    for name in ("contacts.txt", "hotel.lp", "shared.yml", "intents/a.yml"):
        write(name, "examples: [a]")
    write("stations.csv", "name,short name,code\nLyon Part-Dieu,Part-Dieu,LPD")
    corpus = read(write("bot.yml", text if "format:" in text else f"format: 1\nlanguage: en\n{text}"))
    assert corpus.records or corpus.domain.attributes or corpus.domain.frames
    assert corpus.notes == []


def test_the_starter_has_no_fault_and_parses_as_labelled(tmp_path):
    write_starter(tmp_path)
    assert check(read(tmp_path), folds=0, vectors="none").findings == []


def test_the_references_markup_is_valid():
    rows = re.findall(r"^\| (`\[.*?`) \| ", REFERENCE.partition("## Templates")[0], re.MULTILINE)
    lines = re.findall("`(.*?)`", " ".join(rows))
    assert len(lines) == 10
    for line in lines:
        assert "[" not in parse_markup(f"so {line}", "turn_on").text


def test_the_schema_and_the_reference_have_every_key():
    schema = domain_schema()
    jsonschema.Draft7Validator.check_schema(schema)
    assert set(schema["properties"]) == set(DOMAIN_KEYS)
    assert set(schema["properties"]["attributes"]["additionalProperties"]["properties"]) == set(ATTRIBUTE_KEYS)
    assert set(schema["definitions"]["examples"]["anyOf"][1]["properties"]) == set(GROUP_KEYS)
    assert [key for key in (*DOMAIN_KEYS, *ATTRIBUTE_KEYS, *GROUP_KEYS) if f"`{key}`" not in REFERENCE] == []


def test_the_schema_takes_our_domains_and_refuses_a_slip(tmp_path):
    starter = write_starter(tmp_path)
    schema = json.loads((tmp_path / "domain.schema.json").read_text())
    for path in (starter, *domain_path("en").parent.glob("*.yml")):
        jsonschema.validate(json.loads(json.dumps(yaml.safe_load(path.read_text("utf-8")))), schema)
    with pytest.raises(jsonschema.ValidationError):
        jsonschema.validate({"attributes": {"city": {"valeus": []}}}, schema)
