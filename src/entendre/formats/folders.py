"""What a folder holds, and which of its entries are splits."""

import os
import re
from collections.abc import Collection, Iterable
from pathlib import Path

from entendre.errors import EntendreError
from entendre.formats.text import YAML_EXTENSIONS, extension

_SPLITS = {
    **dict.fromkeys(("train", "training"), "train"),
    **dict.fromkeys(("dev", "devel", "development", "eval", "val", "valid", "validate", "validation"), "dev"),
    **dict.fromkeys(("test", "testing"), "test"),
}
_MEDIA_SPLITS = {r"media_lot\d": "train", "media_testhc_a_blanc": "dev", "media_testhc": "test"}


def entries_of(folder: Path, extensions: Collection[str]) -> list[Path]:
    """A folder's subfolders, and its files of some kinds, in a fixed order, hidden ones aside."""
    try:
        entries = sorted(entry for entry in folder.iterdir() if not _is_hidden(entry))
    except OSError as error:
        raise EntendreError(f"cannot be read ({error.strerror}); check its permissions", str(folder)) from None
    return [entry for entry in entries if is_folder(entry) or extension(entry) in extensions]


def _is_hidden(entry: Path) -> bool:
    """By convention, by Office, or by Python and macOS, which write no YAML."""
    return entry.name.startswith((".", "~$") if extension(entry) in YAML_EXTENSIONS else (".", "~$", "__"))


def files_under(entries: Iterable[Path], extensions: Collection[str], skipped: Collection[str] = ()) -> list[Path]:
    """The files of some kinds among the entries and in their trees. Links to folders, which may loop, are left."""
    files = []
    for entry in entries:
        if not is_folder(entry):
            files += [entry] if extension(entry) in extensions and is_file(entry) else []
        elif entry.name not in skipped and not entry.is_symlink() and os.access(entry, os.R_OK):
            files += files_under(entries_of(entry, extensions), extensions, skipped)
    return files


def is_folder(path: Path) -> bool:
    """Unlike `Path.is_dir`, this does not raise on a name that is too long, or in a closed folder."""
    return os.path.isdir(path)  # noqa: PTH112


def is_file(path: Path) -> bool:
    """The same for a file."""
    return os.path.isfile(path)  # noqa: PTH113


def split_name(name: str) -> str:
    """The usual name of a split: "validation" is "dev"."""
    return _SPLITS.get(name.strip().lower(), name)


def split_of(path: Path) -> str | None:
    """The split that a file or folder is named for, as `dev`, `test.jsonl` and `weather_train.tsv` are."""
    name = path.name.lower()
    for pattern, split in _MEDIA_SPLITS.items():
        if re.fullmatch(rf"{pattern}\.xml(\.gz)?", name):
            return split
    named = {_SPLITS[word] for word in re.findall("[a-z]+", name) if word in _SPLITS}
    return named.pop() if len(named) == 1 else None


def without_split(path: Path) -> Path:
    """What the paths of one corpus's splits have in common: `nlu_*.yml` for `nlu_train.yml`."""
    return path.parent / re.sub("[a-z]+", lambda word: "*" if word[0] in _SPLITS else word[0], path.name.lower())


def missing_split(path: Path, split: str, present: Iterable[str]) -> EntendreError:
    """The error for a corpus that lacks the split asked for."""
    names = ", ".join(sorted(set(present)))
    return EntendreError(f"there is no {split!r} split, only {names}; give one to --split", str(path))
