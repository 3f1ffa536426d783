"""One output file for each input file, and the stamps by which a second run knows what is finished."""

import glob
import hashlib
import os
from collections.abc import Iterable, Iterator
from pathlib import Path

import msgspec
from msgspec import Struct

from entendre import __version__
from entendre.api import Model
from entendre.errors import EntendreError
from entendre.files import replacing
from entendre.formats.jsonl import EXTENSIONS
from entendre.formats.text import FilePath, extension
from entendre.jobs.answers import Job, Tally
from entendre.jobs.local import parse_stream

_IN_FOLDERS = (*EXTENSIONS, ".txt", ".json", ".slf", ".lat", ".htk", ".mesh", ".wlat")


class _Stamp(Struct):
    """Digests of what an output was made from, and of the output."""

    recipe: str
    output: str
    tally: Tally


def plan(paths: Iterable[FilePath], folder: FilePath) -> dict[Path, Path]:
    """Each input file's output. The outputs repeat the layout of the inputs, from their common folder."""
    outputs = Path(folder).resolve()
    given = [Path(os.path.normpath(Path(path).absolute())) for path in paths]
    sources = list(dict.fromkeys(file for path in given for file in _files(path, outputs)))
    if not sources:
        raise EntendreError(f"there is nothing to parse; give files, or folders of {', '.join(_IN_FOLDERS)}")
    root = os.path.commonpath([path if path.is_dir() else path.parent for path in given])
    read = {source.resolve() for source in sources}
    made_from: dict[Path, Path] = {}
    for source in sources:
        unpacked = source.with_suffix("") if source.suffix.lower() == ".gz" else source
        target = outputs / unpacked.relative_to(root).with_suffix(".jsonl")
        if target.resolve() in read:
            raise EntendreError("a result would replace this input; name another output folder", str(target))
        if made_from.setdefault(target, source) != source:
            raise EntendreError(f"this and {made_from[target]} would both give {target}; rename one", str(source))
    return {source: target for target, source in made_from.items()}


def _files(path: Path, outputs: Path) -> Iterator[Path]:
    if path.is_file():
        yield path
    elif not path.is_dir():
        raise EntendreError("is not a file or a folder; give paths that every worker can read", str(path))
    elif path.resolve() == outputs:
        raise EntendreError("this folder holds the inputs; name another for the output", str(path))
    else:
        holds_outputs = outputs.is_relative_to(path.resolve())
        for file in sorted(path.rglob("*")):
            hidden = any(part.startswith(".") for part in file.relative_to(path).parts)
            is_output = holds_outputs and file.resolve().is_relative_to(outputs)
            if extension(file) in _IN_FOLDERS and file.is_file() and not hidden and not is_output:
                yield file


def parse_file(model: Model, job: Job, source: Path, target: Path) -> tuple[bool, Tally]:
    """Write `target` in one step, unless it is already this job's result. True if it was written."""
    made_of = msgspec.json.encode([__version__, model.checksum, job, _digest(source)])
    recipe = hashlib.sha256(made_of).hexdigest()
    stamp_path = target.with_name(f".{target.name}.done")
    stamp = _read_stamp(stamp_path)
    if stamp and stamp.recipe == recipe and target.is_file() and stamp.output == _digest(target):
        return False, stamp.tally
    _prepare(target)
    with replacing(target) as stream:
        tally = parse_stream(model, [source], stream.write, job, workers=1)
    with replacing(stamp_path) as stream:
        stream.write(msgspec.json.encode(_Stamp(recipe, _digest(target), tally)))
    return True, tally


def _read_stamp(path: Path) -> _Stamp | None:
    try:
        return msgspec.json.decode(path.read_bytes(), type=_Stamp)
    except (OSError, ValueError):
        return None


def _prepare(target: Path) -> None:
    """Make the folder, and remove the drafts that a killed worker left."""
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        for draft in target.parent.glob(f".{glob.escape(target.name)}.????????.part"):
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise EntendreError(f"cannot be written ({error.strerror}); check the folder", str(target)) from None


def _digest(path: Path) -> str:
    try:
        with path.open("rb") as stream:
            return hashlib.file_digest(stream, "sha256").hexdigest()
    except OSError as error:
        problem = f"cannot be read ({error.strerror}); give paths that every worker can read"
        raise EntendreError(problem, str(path)) from None
