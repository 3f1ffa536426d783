"""From paths to one corpus: which files are read, and which of them together."""

import os
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import TypeAlias

from entendre.collector import collector_paused
from entendre.domain import Corpus
from entendre.errors import EntendreError
from entendre.formats import jsonl
from entendre.formats.corpora import (
    BOT_FORMATS,
    CORPUS_EXTENSIONS,
    FORMATS,
    READERS,
    format_by_shape,
    sheets,
    tags,
    tell_format,
)
from entendre.formats.finding import (
    BOT_EXTENSIONS,
    NOT_DATA,
    kind_of,
    kind_of_named,
    read_bot_files,
    read_bot_folder,
)
from entendre.formats.folders import entries_of, files_under, is_folder, missing_split, split_name, split_of
from entendre.formats.labels import misspellings
from entendre.formats.merging import merge
from entendre.formats.source import Source
from entendre.formats.text import YAML_EXTENSIONS, FilePath, extension

_PROSE = (".txt", ".md")  # Loose in a folder, these are its licence and read-me.
_MOST_NOTES = 5  # of one kind
_DATA = {*CORPUS_EXTENSIONS, *BOT_EXTENSIONS}
Parts: TypeAlias = Iterator[tuple[str, Corpus]]  # each with the name of where it came from


def read(
    paths: FilePath | Iterable[FilePath],
    *,
    split: str | None = "train",
    format: str | None = None,
    encoding: str = "utf-8",
) -> Corpus:
    """The files and folders as one corpus. One that has splits gives only `split`, or all for None."""
    if format not in (None, *FORMATS):
        raise EntendreError(f"{format!r} is not a format; choose among {', '.join(FORMATS)}")
    given = [Path(path) for path in ([paths] if isinstance(paths, str | os.PathLike) else paths)]
    with collector_paused():  # Walking the records again and again would cost as much as reading them.
        corpus = merge(_read(given, split and split_name(split), format, encoding))
    for faults in misspellings(corpus.records).values():
        corpus.notes += [f"{fault}, or they stay two" for fault in faults[:_MOST_NOTES]]
    return corpus


def _read(paths: Sequence[Path], split: str | None, format: str | None, encoding: str) -> Parts:
    """A bot's files are read together, since one may hold the lists, or the language, of another."""
    bot: list[tuple[str, Source]] = []
    parts: list[tuple[str, Corpus]] = []
    first = 0
    for path in paths:
        source = Source(path, split, encoding)
        if is_folder(path):
            if not (found := list(_read_folder(source, format))):
                raise EntendreError("the folder holds no data in a known format; name its files instead", str(path))
            parts += found
        elif (kind := format or tell_format(source) or kind_of_named(source) or format_by_shape(source)) in READERS:
            parts.append((str(path), READERS[kind].read(source)))
        else:
            first = first if bot else len(parts)
            bot.append((kind, source))
    if bot:
        parts.insert(first, (", ".join(str(source.path) for _, source in bot), read_bot_files(bot)))
    return iter(parts)


def _read_folder(source: Source, format: str | None) -> Parts:
    if tags.is_bio_folder(source.path):
        yield str(source.path), tags.read_bio(source)
        return
    entries = entries_of(source.path, _DATA)
    if splits := _splits(source, entries):
        yield from _read_splits(source, format, entries, splits)
        return
    data = [entry for entry in entries if format or extension(entry) not in _PROSE or is_folder(entry)]
    holds_corpora = data and all(is_folder(inner) and _splits(source, entries_of(inner, _DATA)) for inner in data)
    if not holds_corpora and (parts := _read_bot(source, format, entries)):
        yield from parts
        return
    for entry in data:
        if not is_folder(entry):
            yield from _read([entry], source.split, format, source.encoding)
        elif not entry.is_symlink():
            yield from _read_folder(source.at(entry), format)


def _read_bot(source: Source, format: str | None, entries: list[Path]) -> list[tuple[str, Corpus]]:
    """The bot among a folder's entries, if there is one, and the corpora that stand beside its files."""
    if format in READERS or not (bot := read_bot_folder(source, entries, format)):
        return []
    inner = [entry for entry in entries if is_folder(entry)]
    bot.notes += _unread(files_under(inner, (*jsonl.EXTENSIONS, ".conll"), NOT_DATA))
    beside = [entry for entry in entries if entry not in inner and _holds_examples(source.at(entry))]
    return [(str(source.path), bot), *_read(beside, source.split, None, source.encoding)]


def _holds_examples(source: Source) -> bool:
    """Whether a file beside a bot's own is a corpus, and not one of its lists."""
    format = None if extension(source.path) in _PROSE else tell_format(source)
    return format in ("records", "massive", "conll", "top") or (format == "csv" and sheets.has_intents(source))


def _read_splits(source: Source, format: str | None, entries: list[Path], splits: dict[Path, str]) -> Parts:
    others = [entry for entry in entries if entry not in splits]
    if source.split is not None and source.split not in splits.values():
        parts = _read_bot(source, format, others) if source.split == "train" else []
        if not any(corpus.records for _, corpus in parts):
            raise missing_split(source.path, source.split, splits.values())
        yield from parts  # A bot is its own training split.
        return
    chosen = [entry for entry, split in splits.items() if source.split in (None, split)]
    domains = [entry for entry in others if extension(entry) in YAML_EXTENSIONS and _kind(source, entry)]
    groups = [(domains, None), (chosen, format)] if format else [([*domains, *chosen], None)]
    corpus = merge(part for paths, kind in groups for part in _read(paths, None, kind, source.encoding))
    if domains and source.split not in (None, "train"):  # A domain's examples are training data.
        corpus.records = [record for record in corpus.records if record.place.startswith(tuple(map(str, chosen)))]
    corpus.notes += _unread(entry for entry in others if entry not in domains and extension(entry) not in _PROSE)
    yield str(source.path), corpus


def _unread(entries: Iterable[Path]) -> list[str]:
    return [f"{entry}: not read with its folder; name it to include it" for entry in entries]


def _kind(source: Source, entry: Path) -> str | None:
    return None if is_folder(entry) else kind_of(source.at(entry))


def _splits(source: Source, entries: list[Path]) -> dict[Path, str]:
    """The entries that are named for a split, if the folder is laid out so."""
    named = {entry: split for entry in entries if (split := split_of(entry)) and _may_be_split(source, entry, split)}
    # One name alone may be chance: a bot may have a `test` folder, or a `train_times.csv`.
    plainly = (
        _is_plainly(entry, split) or extension(entry) == ".xml"
        for entry, split in named.items()
        if tags.is_bio_folder(entry) or extension(entry) in CORPUS_EXTENSIONS
    )
    return named if len(set(named.values())) > 1 or any(plainly) else {}


def _may_be_split(source: Source, entry: Path, split: str) -> bool:
    """A project's `requirements-dev.txt` and `config_test.yml` are none."""
    if is_folder(entry) or _is_plainly(entry, split):
        return True
    if extension(entry) == ".txt":
        return tell_format(source.at(entry)) != "text"
    return extension(entry) not in (*YAML_EXTENSIONS, ".md") or _kind(source, entry) in BOT_FORMATS


def _is_plainly(entry: Path, split: str) -> bool:
    return split_name(entry.name.partition(".")[0]) == split
