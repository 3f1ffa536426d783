"""From paths to one corpus: the table of readers, and how folders and splits are understood."""

import os
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from entendre.domain import Corpus
from entendre.errors import EntendreError
from entendre.formats import documents, jsonl, knowledge, massive, media, plain, sheets, tags, top
from entendre.formats.merging import merge
from entendre.formats.source import Source, missing_split, split_name, split_of
from entendre.formats.text import FilePath, extension
from entendre.formats.xml import parse_xml


class Reader(NamedTuple):
    """A format: how to read it, its extensions, and how to tell it from others that share them."""

    read: Callable[[Source], Corpus]
    extensions: tuple[str, ...]
    recognises: Callable[[Source], bool] = lambda _: True


def _read_xml(source: Source) -> Corpus:
    document = parse_xml(source)
    has_turns = next(document.root.iter("turn"), None) is not None
    return media.read_media(document) if has_turns else knowledge.read_knowledge(document)


_BOT_FILES = (".yml", ".yaml", ".json", ".md")
_PROSE = (".txt", ".md")  # Loose in a folder, these are its licence and read-me.
# The first that recognises a file reads it.
READERS = {
    "massive": Reader(massive.read_massive, jsonl.EXTENSIONS, massive.looks_like_massive),
    "records": Reader(jsonl.read_records, jsonl.EXTENSIONS),
    "bio": Reader(tags.read_bio, (".in",), lambda source: source.path.name == "seq.in"),
    "top": Reader(top.read_top, (".tsv", ".csv", ".txt"), top.looks_like_top),
    "conll": Reader(
        tags.read_conll,
        (".conll", ".iob", ".bio", ".tsv", ".txt"),
        lambda source: extension(source.path) not in (".tsv", ".txt") or tags.looks_like_conll(source),
    ),
    "csv": Reader(sheets.read_sheet, (".csv", ".tsv")),
    "tsv": Reader(sheets.read_sheet, ()),
    "media": Reader(_read_xml, (".xml",)),
    "frames": Reader(_read_xml, ()),
    "lattice": Reader(documents.read_lattice, (".slf", ".lat", ".htk", ".mesh", ".wlat")),
    "json": Reader(documents.read_json, ()),  # Tried after the bots' formats, which share its extension.
    "text": Reader(plain.read_plain, (".txt",)),
}
_CORPUS_FILES = {suffix for reader in READERS.values() for suffix in reader.extensions}


def read(
    paths: FilePath | Iterable[FilePath],
    *,
    split: str | None = "train",
    format: str | None = None,
    encoding: str = "utf-8",
) -> Corpus:
    """The files and folders as one corpus. One that has splits gives only `split`, or all for None."""
    given = [paths] if isinstance(paths, str | os.PathLike) else paths
    parts = []
    for path in given:
        found = list(_read(Source(Path(path), split and split_name(split), encoding), format))
        if not found:
            raise EntendreError("the folder holds no data in a known format; name its files instead", str(path))
        parts += found
    return merge(parts)


def _read(source: Source, format: str | None) -> Iterator[tuple[str, Corpus]]:
    path = source.path
    if not source.is_folder:
        yield str(path), _read_file(source, format)
    elif tags.is_bio_folder(path):
        yield str(path), tags.read_bio(source)
    else:
        yield from _read_folder(source, format)


def tell_format(source: Source) -> str | None:
    """The corpus format that the file's extension and shape show."""
    suffix = extension(source.path)
    fitting = (name for name, reader in READERS.items() if suffix in reader.extensions and reader.recognises(source))
    return next(fitting, None)


def _read_file(source: Source, format: str | None) -> Corpus:
    if (name := format or tell_format(source)) in READERS:
        return READERS[name].read(source)
    if bot := _read_bot(source, format):
        return bot
    if documents.looks_like_json(source) or not source.raw.strip():
        return _read_file(source, "massive" if massive.looks_like_massive(source) else "json")
    if documents.looks_like_lattice(source):
        return documents.read_lattice(source)
    raise EntendreError(
        f"its format cannot be told from its name or shape; give --format, one of {', '.join(names())}",
        str(source.path),
    )


def names() -> list[str]:
    """The name of every format."""
    from entendre.formats import bots

    return [*READERS, *bots.FORMATS]


def _read_bot(source: Source, format: str | None) -> Corpus | None:
    if format in READERS:
        return None
    from entendre.formats import bots  # Its YAML library is slow to import.

    if format is not None and format not in bots.FORMATS:
        raise EntendreError(f"{format!r} is not a format; choose among {', '.join(names())}")
    return bots.read_bot(source.path, format=format, encoding=source.encoding)


def _read_folder(source: Source, format: str | None) -> Iterator[tuple[str, Corpus]]:
    name, entries = str(source.path), _entries(source.path)
    folders = {entry for entry in entries if entry.is_dir()}
    if splits := _splits(entries):
        yield from _read_splits(source, format, entries, splits)
        return
    holds_corpora = folders == {*entries} and all(_splits(_entries(inner)) for inner in folders)
    if not holds_corpora and (bot := _read_bot(source, format)):
        yield name, bot
        beside = (replace(source, path=entry) for entry in entries if entry not in folders)
        yield from ((str(file.path), _read_file(file, None)) for file in beside if _holds_examples(file))
        return
    for entry in entries:
        if entry in folders:
            yield from () if entry.is_symlink() else _read(replace(source, path=entry), format)
        elif format or extension(entry) not in _PROSE:
            yield str(entry), _read_file(replace(source, path=entry), format)


def _holds_examples(source: Source) -> bool:
    """Whether a file beside a bot's own is a corpus, and not one of its lists."""
    format = None if extension(source.path) in _PROSE else tell_format(source)
    return format in ("records", "massive", "conll", "top") or (format == "csv" and sheets.has_intents(source))


def _read_splits(
    source: Source, format: str | None, entries: list[Path], splits: dict[Path, str]
) -> Iterator[tuple[str, Corpus]]:
    if source.split is not None and source.split not in splits.values():
        raise missing_split(source, splits.values())
    others = [entry for entry in entries if entry not in splits and extension(entry) not in _PROSE]
    domains = [entry for entry in others if extension(entry) in (".yml", ".yaml")]
    for entry in domains:
        if bot := _read_bot(replace(source, path=entry), None):
            if source.split not in (None, "train"):
                bot.records = []  # A domain's examples are training data.
            yield str(entry), bot
    for entry, split in splits.items():
        if source.split in (None, split):
            yield from _read(Source(entry, None, source.encoding), format)
    yield str(source.path), Corpus(notes=_unread([entry for entry in others if entry not in domains]))


def _unread(entries: list[Path]) -> list[str]:
    return [f"{entry}: not read with its folder; name it to include it" for entry in entries]


def _entries(folder: Path) -> list[Path]:
    """The folder's subfolders, and its files that may be data."""
    try:
        entries = sorted(entry for entry in folder.iterdir() if not entry.name.startswith((".", "__", "~$")))
    except OSError as error:
        raise EntendreError(f"cannot be read ({error.strerror}); check its permissions", str(folder)) from None
    return [entry for entry in entries if entry.is_dir() or extension(entry) in {*_CORPUS_FILES, *_BOT_FILES}]


def _splits(entries: list[Path]) -> dict[Path, str]:
    """The entries that are named for a split, if the folder is laid out so."""
    named = {entry: split for entry in entries if (split := split_of(entry))}
    if len(set(named.values())) > 1:
        return named
    # One name alone may be chance: a bot may have a `test` folder, or a `train_times.csv`.
    plainly = (
        split_name(entry.name.partition(".")[0]) == split or extension(entry) == ".xml"
        for entry, split in named.items()
        if tags.is_bio_folder(entry) or extension(entry) in _CORPUS_FILES
    )
    return named if any(plainly) else {}
