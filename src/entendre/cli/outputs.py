"""Checks on an output's path, made before the work that would fill it."""

import os
import tempfile
from collections.abc import Iterable
from pathlib import Path

from entendre.domain import Corpus
from entendre.errors import EntendreError
from entendre.formats.text import extension

_DATA_EXTENSIONS = {".jsonl", ".ndjson", ".json", ".yml", ".yaml", ".md", ".xml", ".csv", ".tsv", ".txt"}
_DATA_EXTENSIONS |= {".conll", ".iob", ".bio", ".in", ".lp"}


def check_output(output: Path, inputs: Iterable[Path], *, holds_data: bool = False) -> None:
    """Refuse an output that cannot be written, or that would replace something that is being read.

    Folders and domain files bring in files that the command line does not name. So an existing file with the
    extension of data is replaced only by data, and never within a folder that is being read.
    """
    try:
        if output.is_dir():
            raise EntendreError("this is a folder; name a file to write", str(output))
        if output.is_file():
            _check_replaceable(output, inputs, holds_data)
        elif output.exists():
            return  # A pipe or a device.
        tempfile.TemporaryFile(dir=output.resolve().parent).close()
    except (OSError, RuntimeError) as error:
        cause = getattr(error, "strerror", error)
        raise EntendreError(
            f"cannot be written ({cause}); check that its folder exists and may be written to", str(output)
        ) from None


def _check_replaceable(output: Path, inputs: Iterable[Path], holds_data: bool) -> None:
    like_data = extension(output) in _DATA_EXTENSIONS or output.name in ("seq.out", "label")
    for source in filter(os.path.exists, inputs):
        if output.samefile(source) or (like_data and output.resolve().is_relative_to(source.resolve())):
            raise EntendreError("this is one of the inputs; name another file to write", str(output))
    if like_data and not holds_data:
        raise EntendreError("this is named like data; name another file to write, or remove it", str(output))


def files_read(corpus: Corpus) -> set[Path]:
    """The files that a corpus's examples and rules came from."""
    names = {record.place.rpartition(":")[0] for record in corpus.records}
    return {Path(name) for name in names | {rules.file for rules in corpus.domain.rules} if name}
