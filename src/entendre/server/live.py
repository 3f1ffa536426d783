"""The model in service, which follows its file."""

import logging
from pathlib import Path

from entendre.api import Model, load
from entendre.errors import EntendreError
from entendre.records import Context

POLL_SECONDS = 0.5


class LiveModel:
    """Holds the last good model that the file contained. A request reads `model` once and keeps it."""

    def __init__(self, path: Path, context: Context | None) -> None:
        self._path = path
        self._context = context
        self._stamp = self._look()
        self.model = self._load()
        self.stale = False  # The file now holds something that was refused.

    def refresh(self, *, tell: bool = True) -> None:
        """Take the file's model if it has changed and works. This may take seconds."""
        stamp = self._look()
        if stamp == self._stamp:
            return
        self._stamp = stamp
        try:
            self.model, self.stale = self._load(), False
            outcome = f"Reloaded {self._path}."
        except Exception as error:  # Whatever is wrong with the new model, callers keep the old one.
            self.stale = True
            outcome = f"Keeping the previous model. {error}"
        if tell:
            logging.getLogger("entendre").warning(outcome)

    def _look(self) -> tuple[int, ...] | None:
        try:
            found = self._path.stat()
        except OSError:
            return None
        return found.st_ino, found.st_size, found.st_mtime_ns, found.st_ctime_ns

    def _load(self) -> Model:
        model = load(self._path)
        model.warm()
        try:
            model.parse("", context=self._context)
        except EntendreError as error:
            raise EntendreError(f"--context does not suit this model: {error}", str(self._path)) from None
        return model
