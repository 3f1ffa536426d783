"""Models written by released versions open, and parse as they did.

`released/` holds small models of each format version. Run this file to add those of a new one.
"""

import json
from pathlib import Path

import pizza
import pytest

import entendre
from entendre.model.storage import FORMAT

RELEASED = Path(__file__).parent / "released"
TEXTS = [
    "two large with ham and one small without olives",
    "deliver to her office",
    "get me three medium with tuna",
]
RECIPES = {"default": {}, "2+1": {"engine": "2+1", "composer": "two-level"}}


def parses(model):
    return [
        {
            "trees": [pizza.outline(frame, result.segments) for frame in result.frames],
            "spans": [[segment.start, segment.end] for segment in result.segments],
            "confidence": result.confidence,
        }
        for result in model.parse_many(TEXTS)
    ]


@pytest.mark.parametrize("name", [f"{version}-{name}" for version in range(1, FORMAT + 1) for name in RECIPES])
def test_a_released_model_parses_as_it_did(name):
    expected = json.loads((RELEASED / f"{name}.json").read_text())
    for parse in expected:
        parse["confidence"] = pytest.approx(parse["confidence"], abs=0.01)
    assert parses(entendre.load(RELEASED / f"{name}.model")) == expected


if __name__ == "__main__":
    for name, recipe in RECIPES.items():
        path = RELEASED / f"{FORMAT}-{name}.model"
        if not path.exists():
            entendre.train(pizza.examples(40), vectors="none", **recipe).save(path)
            path.with_suffix(".json").write_text(json.dumps(parses(entendre.load(path)), indent=1) + "\n")
