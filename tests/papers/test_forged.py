"""A stored 2+1 engine or composer that was altered, checksum and all, is refused or gives a sound result.

Run this file with a number of rounds for a longer search, best with NUMBA_BOUNDSCHECK=1 and an empty NUMBA_CACHE_DIR.
"""

import json
import lzma
import random
import sys
from pathlib import Path

import numpy as np
import pytest
import safetensors.numpy

from entendre import EntendreError, Model
from entendre.model.storage import FORMAT, sealed

FILES = sorted((Path(__file__).parents[1] / "model" / "released" / "papers").glob("*.model.xz"))
TURNS = [
    "book uh two rooms not too dear in the capital without wifi",
    {"text": "thank you from Nice to AB123", "context": {"expects": ["rooms"], "lists": {"city": ["you"]}}},
    {"asr": {"nbest": [{"text": "to rooms", "p": 0.5}, {"text": "two rooms", "p": 0.4}]}},
]
ITEMS = [
    None,
    -2,
    -1,
    0,
    1,
    7,
    2**31,
    2**70,
    10**400,
    1e300,
    -1e300,
    True,
    "",
    ">",
    "!",
    "^x",
    "1",
    "city",
    [],
    [[]],
    {},
]


def places(node):
    """Every (container, key) in some JSON data, but for the middle of long lists."""
    keys = node if isinstance(node, dict) else sorted({0, len(node) - 1}) if isinstance(node, list) and node else ()
    for key in range(len(node)) if isinstance(node, list) and len(node) < 10 else keys:
        yield node, key
        yield from places(node[key])


def altered(array, draw):
    if not array.size or draw.random() < 0.25:
        return draw.choice([array[:-1], array[:0], array[::-1], array.ravel(), array[None], array.repeat(2, axis=0)])
    if array.dtype.kind == "f":
        values = [0, 1, -1, 1e-45, 3e38, -3e38, np.inf, -np.inf, np.nan]
    else:
        values = [0, 1, array.min(), array.max(), np.iinfo(array.dtype).max, *([-1, -2] * (array.dtype.kind == "i"))]
    array = array.copy()
    array.flat[draw.choice([draw.randrange(array.size), slice(None), slice(1, -1)])] = draw.choice(values)
    return array


def forge(arrays, draw):
    """A file with a change or two in its engine or composer."""
    arrays, structure = dict(arrays), json.loads(arrays["structure"].tobytes())
    for _ in range(draw.choice([1, 1, 2])):
        found = list(places(structure[draw.choice(["engine", "composer"])] or structure["engine"]))
        node, key = draw.choice(found)
        item = node[key]
        if isinstance(item, str) and item in arrays and draw.random() < 0.9:
            arrays[item] = np.ascontiguousarray(altered(arrays[item], draw))
        elif isinstance(item, list) and draw.random() < 0.7:
            node[key] = draw.choice([item[1:], item[:-1], item[::-1], item * 2, item * 40])
        else:
            other, name = draw.choice(found)
            node[key] = json.loads(json.dumps(draw.choice([draw.choice(ITEMS), other[name]])))
    arrays["structure"] = np.frombuffer(json.dumps(structure).encode(), np.uint8)
    return sealed(safetensors.numpy.save(arrays, {"entendre": f"format {FORMAT} sha256 {'0' * 64}"}))


@pytest.mark.parametrize("path", FILES, ids=lambda path: path.name)
def test_a_forged_file_is_refused_or_gives_sound_readings(path, seeds=range(60)):
    arrays, refused = safetensors.numpy.load(lzma.decompress(path.read_bytes())), 0
    for seed in seeds:
        try:
            results = list(Model.from_bytes(forge(arrays, random.Random(seed))).parse_many(TURNS, nbest=2))
        except EntendreError:
            refused += 1
            continue
        for reading in (one for result in results for one in (result, *result.alternatives)):
            assert all(0 <= part.confidence <= 1 for part in (reading, *reading.segments)), seed
    assert len(seeds) // 4 < refused < len(seeds)


if __name__ == "__main__":
    for file in FILES:
        test_a_forged_file_is_refused_or_gives_sound_readings(file, range(int(sys.argv[1])))
