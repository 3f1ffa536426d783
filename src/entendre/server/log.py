"""The file of parsed turns that `--log` keeps."""

import gzip
import logging
import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import msgspec
from msgspec import UNSET
from msgspec.structs import asdict

from entendre.errors import EntendreError
from entendre.records import Record, Result

_ENCODER = msgspec.json.Encoder()


class Log:
    """Opened anew for each write, so that it can be rotated. Every worker may write to it."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._works = True
        self._append(b"")

    def add(self, turns: Sequence[tuple[Record, Result]]) -> None:
        """Add each best reading. A full disk costs the log these lines, and callers nothing."""
        if not turns:
            return
        try:
            self._append(_ENCODER.encode_lines(_record(request, result) for request, result in turns))
            self._works = True
        except EntendreError as error:
            if self._works:
                logging.getLogger("entendre").warning(str(error))
            self._works = False

    def _append(self, lines: bytes) -> None:
        """One write, which other workers cannot split. Half of it would spoil the next line too."""
        data = gzip.compress(lines) if self._path.suffix.lower() == ".gz" else lines
        try:
            with open(self._path, "ab", 0, opener=lambda path, flags: os.open(path, flags, 0o600)) as log:
                if (written := log.write(data)) < len(data):
                    log.truncate(log.tell() - written)
                    raise OSError(0, "the disk is full")
        except OSError as error:
            problem = f"the log cannot be written ({error.strerror}); check its folder and free space"
            raise EntendreError(problem, str(self._path)) from None


def _record(request: Record, result: Result) -> dict[str, Any]:
    keys = asdict(result) | {"alternatives": UNSET, "asr": request.asr or UNSET}
    return {key: value for key, value in keys.items() if value is not UNSET}
