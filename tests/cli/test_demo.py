import json
from pathlib import Path

import pytest
from server.support import home_model, running

from entendre import api
from entendre.cli.showcase import examples, language_of


@pytest.mark.parametrize(
    ("text", "language"),
    [
        ("a double room in Saint-Étienne", "en"),
        ("une chambre à Londres", "fr"),
        ("no parking", "en"),
        ("sans parking", "fr"),
        ("BONJOUR", "fr"),
    ],
)
def test_the_language_is_told_from_the_text(text, language):
    assert language_of(text) == language


def test_the_demo_trains_once_then_shows_examples_and_serves(run, tmp_path):
    first = run("demo", "deux chambres à Lyon")
    assert "Training" in first.stderr
    assert [segment["value"] for segment in json.loads(first.stdout)["segments"]] == [2, "Lyon"]
    again = run("demo", "--language", "fr")
    assert "Training" not in again.stderr
    shown = [json.loads(line) for line in again.stdout.splitlines()]
    assert {segment["mode"] for result in shown for segment in result["segments"]} == set("+-?~")
    with running(tmp_path, "demo", "--serve", "--language", "fr") as server:
        assert server.client.get("/playground/model").json()["examples"] == list(examples("fr"))


def test_a_spoilt_or_unwritable_cache_costs_only_training(run, monkeypatch):
    monkeypatch.setattr(api, "train", lambda *_, **__: home_model())
    run("demo", "hello", "--language", "en")
    [kept] = Path("cache").rglob("*.model")
    kept.write_bytes(b"spoilt")
    assert "Training" in run("demo", "hello", "--language", "en").stderr
    assert kept.read_bytes() == home_model().to_bytes()
    monkeypatch.setenv("XDG_CACHE_HOME", "home.model/under-a-file")
    assert json.loads(run("demo", "hello", "--language", "en").stdout)["intent"] == "greet"
