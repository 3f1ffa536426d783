"""The model file: safetensors arrays, one of which is the JSON that puts the others in their places.

The header's one note gives the format version and the SHA-256 of the whole file, taken with zeros in its
place. Nothing in the file is code, or names any.
"""

import hashlib
import re
from typing import Any, get_args

import msgspec
import numpy as np
import safetensors.numpy
from safetensors import SafetensorError

from entendre.errors import EntendreError
from entendre.model.pipeline import Pipeline

FORMAT = 2  # It adds to format 1, whose files read as they are.
_BLANK = b"0" * 64
_NOTE = re.compile(rb'"entendre":"format (\d{1,9}) sha256 ([0-9a-f]{64})"')
_NOTE_WITHIN = 200  # bytes from the start
_STRUCTURE = "structure"


def encode(pipeline: Pipeline) -> bytes:
    """The bytes of a model file."""
    arrays: dict[str, Any] = {}

    def set_aside(value: Any) -> str:
        if not isinstance(value, np.ndarray):
            raise NotImplementedError
        arrays[str(len(arrays))] = np.ascontiguousarray(value)
        return str(len(arrays) - 1)

    arrays[_STRUCTURE] = np.frombuffer(msgspec.json.encode(pipeline, enc_hook=set_aside), np.uint8)
    data = safetensors.numpy.save(arrays, {"entendre": f"format {FORMAT} sha256 {_BLANK.decode()}"})
    return sealed(data)


def sealed(data: bytes) -> bytes:
    """The same file, with its true checksum."""
    start, end = _note(data).span(2)
    return b"".join([data[:start], _digest(data), memoryview(data)[end:]])


def checksum_of(data: bytes) -> str:
    """The checksum that a file claims."""
    return _note(data)[2].decode()


def decode(data: bytes) -> Pipeline:
    """The pipeline in a file's bytes, every array checked."""
    note = _note(data)
    if int(note[1]) > FORMAT:
        raise EntendreError(
            f"the model has format {int(note[1])}, and this release reads up to {FORMAT}; upgrade Entendre"
        )
    if note[2] != _digest(data):
        raise EntendreError("the model is cut short or altered (its checksum differs); copy or train it again")
    try:
        arrays = safetensors.numpy.load(data)

        def put_back(kind: Any, name: Any) -> Any:
            array = arrays[name]
            if array.dtype != get_args(get_args(kind)[1])[0]:
                raise ValueError(f"array {name} holds {array.dtype}")
            return np.require(array, requirements=["C", "A", "W"])

        return msgspec.json.decode(arrays[_STRUCTURE].tobytes(), type=Pipeline, dec_hook=put_back)
    except (
        SafetensorError,
        msgspec.MsgspecError,
        ValueError,
        LookupError,
        TypeError,
        ArithmeticError,
        RecursionError,
    ) as error:
        cause = str(error).removeprefix("the model is inconsistent (").replace("); train it again", "")
        raise EntendreError(f"the model is inconsistent ({cause}); train it again") from None


def _note(data: bytes) -> re.Match[bytes]:
    if note := _NOTE.search(data, 0, _NOTE_WITHIN):
        return note
    raise EntendreError("not an Entendre model, or cut short; give the file that `entendre train` wrote")


def _digest(data: bytes) -> bytes:
    start, end = _note(data).span(2)
    digest = hashlib.sha256(data[:start] + _BLANK)
    digest.update(memoryview(data)[end:])
    return digest.hexdigest().encode()
