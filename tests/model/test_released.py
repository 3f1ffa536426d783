"""Models written by released versions open, and parse as they did.

`released/` holds small models, compressed, of each format version. Run this file to add those of a new one.
"""

import json
import lzma
from pathlib import Path

import calls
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
HEARD = [{"asr": calls.network("greek", "week", 0.8)}, "thank you", "i want korean food"]
RECIPES = {
    "default": (pizza.examples(40), {}, TEXTS),
    "2+1": (pizza.examples(40), {"engine": "2+1", "composer": "two-level"}, TEXTS),
    "acts": (calls.examples(), {}, HEARD),
}


def parses(model, turns):
    return [
        {
            "trees": [pizza.outline(frame, result.segments) for frame in result.frames]
            or [segment.value for segment in result.segments],
            "spans": [[segment.start, segment.end] for segment in result.segments],
            "confidence": result.confidence,
        }
        for result in model.parse_many(turns)
    ]


@pytest.mark.parametrize("version", range(1, FORMAT + 1))
@pytest.mark.parametrize("name", RECIPES)
def test_a_released_model_parses_as_it_did(name, version):
    expected = json.loads((RELEASED / f"{version}-{name}.json").read_text())
    for parse in expected:
        parse["confidence"] = pytest.approx(parse["confidence"], abs=0.01)
    model = entendre.Model.from_bytes(lzma.decompress((RELEASED / f"{version}-{name}.model.xz").read_bytes()))
    assert parses(model, RECIPES[name][2]) == expected


if __name__ == "__main__":
    for name, (examples, recipe, turns) in RECIPES.items():
        path = RELEASED / f"{FORMAT}-{name}.model.xz"
        if not path.exists():
            model = entendre.train(examples, vectors="none", **recipe)
            path.write_bytes(lzma.compress(model.to_bytes()))
            (RELEASED / f"{FORMAT}-{name}.json").write_text(json.dumps(parses(model, turns), indent=1) + "\n")
