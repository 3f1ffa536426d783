"""JSON files whose examples keep their lines."""

import re
from pathlib import Path
from typing import TypeVar

import msgspec

from entendre.errors import EntendreError

Shape = TypeVar("Shape")


class JsonFile:
    """Decodes a file with its examples left as `msgspec.Raw`, then each of those, in the file's order."""

    def __init__(self, path: Path, text: str, format: str) -> None:
        self._path, self._data, self._format = path, text.encode(), format
        self._at, self._line = 0, 1

    def whole(self, shape: type[Shape]) -> Shape:
        return self._decode(self._data, shape, str(self._path))

    def item(self, raw: msgspec.Raw, shape: type[Shape]) -> tuple[Shape, str]:
        """The next example, and its place."""
        start = max(self._data.find(bytes(raw), self._at), self._at)
        self._line += self._data.count(b"\n", self._at, start)
        self._at = start + 1
        place = f"{self._path}:{self._line}"
        return self._decode(bytes(raw), shape, place), place

    def _decode(self, data: bytes, shape: type[Shape], place: str) -> Shape:
        try:
            return msgspec.json.decode(data, type=shape)
        except (msgspec.ValidationError, RecursionError) as error:
            raise EntendreError(f"not in {self._format}'s format ({error}); correct it", place) from None
        except msgspec.DecodeError as error:
            byte = re.search(r"byte (\d+)", str(error))
            line = data.count(b"\n", 0, int(byte[1]) if byte else len(data)) + 1
            raise EntendreError(f"not valid JSON ({error}); correct it", f"{self._path}:{line}") from None
