"""The model file: whole after any failure, and never trusted."""

import json
import lzma
import pickle
import random
from pathlib import Path

import numpy as np
import pytest
import safetensors.numpy
import travel
from disk import full_disk

import entendre
from entendre import EntendreError, Model
from entendre.model.storage import FORMAT, sealed

RELEASED = Path(__file__).parent / "released"


def test_a_model_is_the_same_after_saving_or_pickling(tmp_path):
    model = travel.model()
    model.save(tmp_path / "model")
    for copy in (entendre.load(tmp_path / "model"), pickle.loads(pickle.dumps(model))):
        assert copy.parse("fly from Oslo to Lima", nbest=3) == model.parse("fly from Oslo to Lima", nbest=3)
        assert copy.to_bytes() == model.to_bytes()


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda data: b"", "not an Entendre model"),
        (lambda data: data[:-1], "cut short or altered"),
        (lambda data: data[:5000] + bytes([data[5000] ^ 1]) + data[5001:], "cut short or altered"),
        (lambda data: data.replace(b"format %d" % FORMAT, b"format 9", 1), "format 9.*upgrade"),
    ],
)
def test_a_damaged_or_newer_file_is_named(tmp_path, damage, cause):
    (tmp_path / "bad.model").write_bytes(damage(travel.model().to_bytes()))
    with pytest.raises(EntendreError, match=f"bad.model: .*{cause}"):
        entendre.load(tmp_path / "bad.model")


def test_a_full_disk_leaves_the_old_model_whole(tmp_path):
    model, path = travel.model(), tmp_path / "model"
    path.write_bytes(b"old")
    with full_disk(1000), pytest.raises(EntendreError, match="cannot be written"):
        model.save(path)
    assert [(file.name, file.read_bytes()) for file in tmp_path.iterdir()] == [("model", b"old")]


def places(node):
    """Every (container, key) in some JSON data."""
    keys = node if isinstance(node, dict) else range(min(len(node), 4)) if isinstance(node, list) else ()
    for key in keys:
        yield node, key
        yield from places(node[key])


def forge(data, draw):
    """The file with one array or one item of its structure changed, and a checksum to match."""
    arrays = safetensors.numpy.load(data)
    name = draw.choice([*sorted(arrays), *["structure"] * len(arrays)])
    array = arrays[name]
    if name == "structure":
        structure = json.loads(array.tobytes())
        node, key = draw.choice(list(places(structure)))
        node[key] = draw.choice([None, -1, 0, 10**6, 2**70, "", "1", "city", [], {}, True, 1e30])
        arrays[name] = np.frombuffer(json.dumps(structure).encode(), np.uint8)
    elif array.size and draw.random() < 0.6:
        extremes = [np.inf, -np.inf, np.nan, 6e4] if array.dtype.kind == "f" else [0, np.iinfo(array.dtype).max]
        array.flat[draw.randrange(array.size) if draw.random() < 0.5 else slice(None)] = draw.choice(extremes)
    else:
        changed = draw.choice([array[:-1], array[..., :-1], array.ravel(), array.astype(np.int16), array[None]])
        arrays[name] = np.ascontiguousarray(changed)
    return sealed(safetensors.numpy.save(arrays, {"entendre": f"format {FORMAT} sha256 {'0' * 64}"}))


@pytest.mark.filterwarnings("ignore::RuntimeWarning")
@pytest.mark.parametrize("path", sorted(RELEASED.glob(f"{FORMAT}-*.xz")), ids=lambda path: path.stem)
def test_a_forged_file_is_refused_or_parses_without_a_crash(path, rounds=100):
    draw, refused, data = random.Random(0), 0, lzma.decompress(path.read_bytes())
    for _ in range(rounds):
        try:
            Model.from_bytes(forge(data, draw)).parse("two large with ham thai, not on Monday", nbest=2)
        except EntendreError:
            refused += 1
    assert rounds // 3 < refused < rounds
