"""The table of corpus formats, and how a file's format is told."""

from collections.abc import Callable
from typing import NamedTuple

from entendre.domain import Corpus
from entendre.errors import EntendreError
from entendre.formats import jsonl
from entendre.formats.corpora import documents, knowledge, massive, media, sheets, tags, top
from entendre.formats.corpora.xml import parse_xml
from entendre.formats.source import Source
from entendre.formats.text import extension
from entendre.validation import to_record


class Reader(NamedTuple):
    """A format: how to read it, its extensions, and how to tell it from others that share them."""

    read: Callable[[Source], Corpus]
    extensions: tuple[str, ...]
    recognises: Callable[[Source], bool] = lambda _: True


def _read_xml(source: Source) -> Corpus:
    document = parse_xml(source)
    has_turns = next(document.root.iter("turn"), None) is not None
    return media.read_media(document) if has_turns else knowledge.read_knowledge(document)


def _read_lines(source: Source) -> Corpus:
    return Corpus(records=[to_record(line.strip(), place) for line, place in source.filled_lines()])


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
    "text": Reader(_read_lines, (".txt",)),
}
BOT_FORMATS = ("domain", "rasa", "snips")
FORMATS = (*READERS, *BOT_FORMATS)
CORPUS_EXTENSIONS = {suffix for reader in READERS.values() for suffix in reader.extensions}


def tell_format(source: Source) -> str | None:
    """The corpus format that the file's extension and shape show."""
    suffix = extension(source.path)
    fitting = (name for name, reader in READERS.items() if suffix in reader.extensions and reader.recognises(source))
    return next(fitting, None)


def format_by_shape(source: Source) -> str:
    """The format of a file that is no bot's, and whose extension tells nothing."""
    if extension(source.path) == ".json" or documents.looks_like_json(source) or not source.raw.strip():
        return "massive" if massive.looks_like_massive(source) else "json"
    if documents.looks_like_lattice(source):
        return "lattice"
    raise EntendreError(
        f"its format cannot be told from its name or shape; give --format, one of {', '.join(FORMATS)}",
        str(source.path),
    )
