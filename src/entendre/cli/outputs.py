"""Checks on an output's path, made before the work that would fill it."""

import os
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

import click

from entendre.errors import EntendreError

if TYPE_CHECKING:
    from entendre.domain import Corpus

DOMAIN_EXTENSIONS = (".yml", ".yaml")
_RECORD_EXTENSIONS = (".jsonl", ".ndjson", ".json")
_OTHER_EXTENSIONS = (*DOMAIN_EXTENSIONS, ".md", ".xml", ".csv", ".tsv", ".txt", ".conll", ".iob", ".bio", ".in", ".lp")


def check_output(output: Path, inputs: Iterable[Path], *, holds_data: bool = False) -> None:
    """Refuse an output that cannot be written, or that would replace something that is being read.

    Folders and domain files bring in files that the command line does not name. So an existing file with the
    extension of data is replaced only by data, and never within a folder that is being read.
    """
    from tempfile import TemporaryFile

    try:
        if output.is_dir():
            raise EntendreError("this is a folder; name a file to write", str(output))
        if output.is_file():
            _check_replaceable(output, inputs, holds_data)
        elif output.exists():
            return  # A pipe or a device.
        TemporaryFile(dir=output.resolve().parent).close()
    except (OSError, RuntimeError) as error:
        cause = getattr(error, "strerror", error)
        raise EntendreError(
            f"cannot be written ({cause}); check that its folder exists and may be written to", str(output)
        ) from None


def _check_replaceable(output: Path, inputs: Iterable[Path], holds_data: bool) -> None:
    from entendre.formats.text import extension

    like_data = extension(output) in (*_RECORD_EXTENSIONS, *_OTHER_EXTENSIONS) or output.name in ("seq.out", "label")
    context_file = click.get_current_context().params.get("source") or ""
    for source in filter(os.path.exists, (*inputs, context_file)):
        if output.samefile(source) or (like_data and output.resolve().is_relative_to(Path(source).resolve())):
            raise EntendreError("this is one of the inputs; name another file to write", str(output))
    if like_data and not holds_data:
        raise EntendreError("this is named like data; name another file to write, or remove it", str(output))


def check_named_for_records(output: Path) -> None:
    """Refuse a name under which records would be taken for another format."""
    from entendre.formats.text import extension

    if extension(output) in _OTHER_EXTENSIONS:
        raise EntendreError("records are written as JSON Lines; end the name with .jsonl", str(output))


def files_read(corpus: "Corpus") -> set[Path]:
    """The files that a corpus's examples, attributes and rules came from."""
    places = (*(record.place for record in corpus.records), *corpus.places.values())
    names = {place.rpartition(":")[0] for place in places} | {rules.file for rules in corpus.domain.rules}
    return {Path(name) for name in (*names, *corpus.includes) if name}
