"""Writing a file so that a crash or a full disk leaves the old one whole."""

import os
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from entendre.errors import EntendreError


@contextmanager
def replacing(path: str | os.PathLike[str]) -> Iterator[BinaryIO]:
    """A stream whose bytes become `path` in one step, if the block ends without an error."""
    given = Path(path)
    try:
        if given.exists() and (not given.is_file() or given.parent.as_posix() in ("/dev", "/dev/fd")):
            with given.open("ab") as stream:  # A pipe, a device or a shell's `>>` is written to, never replaced.
                yield stream
            return
        target = Path(os.path.realpath(given))  # `resolve` raises on a link that loops.
        draft = target.with_name(f".{target.name[:50]}.{secrets.token_hex(4)}.part")
        try:
            with draft.open("xb") as stream:
                if target.exists():
                    draft.chmod(target.stat().st_mode)
                yield stream
                stream.flush()
                os.fsync(stream.fileno())
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
    except BrokenPipeError:
        raise
    except OSError as error:
        problem = f"cannot be written ({error.strerror}); check the folder, its permissions and free space"
        raise EntendreError(problem, str(path)) from None
