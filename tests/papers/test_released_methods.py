"""Released models of each of the papers' composers and options open, and parse as they did.

The files are compressed, since each holds the language's value recogniser. Run this file to add those of a
new format version.
"""

import json
import lzma
from pathlib import Path

import pytest

import entendre
from entendre import formats
from entendre.model.storage import FORMAT

RELEASED = Path(__file__).parents[1] / "model" / "released" / "papers"
TURNS = [
    "book uh two rooms in the capital please",
    "book a room not too dear with pool",
    "three rooms without wifi or without parking",
    "we go from Nice to Paris",
    "cancel ZZ555",
    "thank you",
    {"text": "four", "context": {"expects": ["rooms"]}},
    {"asr": {"nbest": [{"text": "book to rooms in Nice", "p": 0.5}, {"text": "book two rooms in Nice", "p": 0.4}]}},
]
# A composer, and the engine's options. Together they take every value of each option.
RECIPES = {
    "rules": ("rules", {"null": "single", "specifiers": "rules", "context": False, "values": "stochastic"}),
    "compact": ("compact", {"values": "rules", "specifiers": "joint", "propagate_modes": False, "shortlist": 2}),
    "factored": ("factored", {"smoothing": "witten-bell", "classes": False, "drop_fillers": False}),
    "two-level": ("two-level", {"specifiers": "joint", "share_values": True}),
    "specifiers": (None, {}),
}


def readings(model):
    """Each turn's two best readings, unless they are faint."""
    found = [one.to_dict() for turn in TURNS for one in (model.parse(turn), *model.parse(turn, nbest=2).alternatives)]
    return [reading for reading in found if reading["confidence"] > 0.05]


@pytest.mark.parametrize("name", [f"{version}-{name}" for version in range(1, FORMAT + 1) for name in RECIPES])
def test_a_released_model_parses_as_it_did(name):
    expected = list(map(json.loads, (RELEASED / f"{name}.jsonl").read_text().splitlines()))
    for reading in expected:
        for part in (reading, *reading["segments"]):
            part["confidence"] = pytest.approx(part["confidence"], abs=0.01)
    model = entendre.Model.from_bytes(lzma.decompress((RELEASED / f"{name}.model.xz").read_bytes()))
    assert json.loads(json.dumps(readings(model))) == expected


if __name__ == "__main__":
    for name, (composer, options) in RECIPES.items():
        path = RELEASED / f"{FORMAT}-{name}.model.xz"
        if not path.exists():
            corpus = formats.read([RELEASED / "domain.yml"])
            if composer is None:  # Frames then come from the specifiers.
                corpus.domain.frames, corpus.domain.rules = {}, []
            model = entendre.train(corpus, engine="2+1", composer=composer, options=options)
            path.write_bytes(lzma.compress(model.to_bytes()))
            lines = [json.dumps(reading) + "\n" for reading in readings(model)]
            (RELEASED / f"{FORMAT}-{name}.jsonl").write_text("".join(lines))
