"""An attribute's listed values: inline, or from text and CSV files."""

import csv
import io
from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path
from typing import Any

import msgspec
from msgspec import UNSET

from entendre.domain import Attribute, Entry
from entendre.errors import EntendreError
from entendre.formats.bots.nodes import Node, composed
from entendre.formats.markup import literal
from entendre.formats.text import read_text
from entendre.records import Record, value_of

_TITLE_ROWS = 50  # searched for a table's header


def named_path(node: Node) -> Path:
    """The file or folder that a node names, relative to the file that holds the node."""
    path = Path(node.file).parent / node.name()
    try:
        if path.is_file() or path.is_dir():
            return path
    except OSError:
        pass
    raise node.fault(f"there is no file {str(path)!r}; paths start from the folder of the file they are in")


def merged(entries: Iterable[Entry]) -> list[Entry]:
    """One entry a value, in order of first mention."""
    found: dict[str | bytes, Entry] = {}
    for entry in entries:
        key = entry.value if isinstance(entry.value, str) else msgspec.json.encode(entry.value)
        if (first := found.setdefault(key, entry)) is not entry:
            first.synonyms += entry.synonyms
    for entry in found.values():
        if entry.synonyms:
            entry.synonyms = [phrase for phrase in dict.fromkeys(entry.synonyms) if phrase != entry.value]
    return list(found.values())


def phrases(entry: Entry) -> list[str]:
    """The ways to say an entry."""
    return [entry.value, *entry.synonyms] if isinstance(entry.value, str) else entry.synonyms


def label_with_synonyms(records: Iterable[Record], attributes: dict[str, Attribute]) -> None:
    """Give its listed value to each segment that has none and whose words are a synonym."""
    values = {
        (name, phrase.casefold()): entry.value
        for name, attribute in attributes.items()
        for entry in attribute.values
        for phrase in entry.synonyms
    }
    for record in records:
        for segment in record.segments:
            if segment.value is UNSET:
                said = value_of(segment, record.text).strip().casefold()
                segment.value = values.get((segment.attribute, said), UNSET)


def inline_entries(values: list[Node], *, typed: bool) -> list[Entry]:
    """The entries of `values:`. Numbers among names (postcodes, rooms) stay text like their neighbours."""
    listed: list[tuple[Node, list[str]] | Entry] = []
    for item in values:
        if isinstance(item.content, list):
            raise item.fault("found a list within the values; write {value: [synonym, ...]}")
        if not item.is_mapping:
            listed += [(line, []) for line in item.lines()] if item.style == "|" else [(item, [])]
        elif set(item.fields()) == {"value", "synonyms"}:
            listed.append(Entry(item.get("value").data(), item.get("synonyms").names()))
        else:
            listed += [(key, synonyms.names()) for key, synonyms in item.pairs()]
    numeric = typed or all(_is_number(item[0].data()) for item in listed if isinstance(item, tuple))
    return [item if isinstance(item, Entry) else _entry(*item, numeric=numeric) for item in listed]


def _entry(node: Node, synonyms: list[str], *, numeric: bool) -> Entry:
    name, value = node.name(), node.data()
    if _is_number(value) and numeric:
        return Entry(value, [name, *synonyms])
    return Entry(value, synonyms or [name]) if value is None or isinstance(value, bool) else Entry(name, synonyms)


def _is_number(value: Any) -> bool:
    return type(value) in (int, float)


def file_entries(source: Node, attribute: str, *, typed: bool, encoding: str) -> list[Entry]:
    """The entries of a text file (a value a line) or of a table (a column of values, others of synonyms)."""
    fields = source.fields(("path", "column", "synonyms")) if source.is_mapping else {"path": source}
    path = named_path(fields.get("path") or source.get("path"))
    text = composed(read_text(path, encoding))
    if path.suffix.lower() in (".csv", ".tsv") or len(fields) > 1:
        columns = source.get("column").names() or ["value", attribute]
        entries = list(_table(text, path, columns, source.get("synonyms").names()))
    else:
        entries = [Entry(value) for line in text.splitlines() if (value := line.strip())]
    if not entries:
        raise source.fault(f"the list {str(path)!r} is empty; add values to it, or remove it")
    if typed:
        entries = [Entry(literal(entry.value), entry.synonyms or [entry.value]) for entry in entries]
    return entries


def _heading(cell: str) -> str:
    return " ".join(cell.replace("_", " ").casefold().split())


def _table(text: str, path: Path, columns: list[str], synonyms: list[str]) -> Iterator[Entry]:
    delimiter, skipped, header, column = _find_header(text, path, columns)
    for name in synonyms:
        if _heading(name) not in header:
            raise EntendreError(f"the header has no column {name!r}; correct it", f"{path}:{skipped}")
    wanted = [_heading(name) for name in synonyms]
    others = [index for index, name in enumerate(header) if (name in wanted if wanted else name.startswith("synonym"))]
    lines = islice(io.StringIO(text, newline=None), skipped, None)
    rows = csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=True)
    line = skipped + 1
    try:
        for row in rows:
            cells = [" ".join(cell.split()) for cell in row] + [""] * (len(header) - len(row))
            if any(cells[len(header) :]):
                raise EntendreError(
                    f"the row has more cells than the header's {len(header)}; quote a cell that holds "
                    f"{delimiter!r}, and separate synonyms with |",
                    f"{path}:{line}",
                )
            said = [phrase.strip() for index in others for phrase in cells[index].split("|") if phrase.strip()]
            if said and not cells[column]:
                raise EntendreError("the row has synonyms but no value; add it", f"{path}:{line}")
            if cells[column] and _heading(cells[column]) != header[column]:
                yield Entry(cells[column], said)
            line = skipped + rows.line_num + 1
    except csv.Error as error:
        raise EntendreError(f"not valid CSV ({error}); check its quotes", f"{path}:{line}") from None


def _find_header(text: str, path: Path, columns: list[str]) -> tuple[str, int, list[str], int]:
    """The delimiter, the header's line, its names, and the column of values.

    The header is the widest early row that names that column, since a title may name it too.
    """
    found = []
    for number, line in enumerate(islice(io.StringIO(text, newline=None), _TITLE_ROWS), 1):
        for delimiter in "\t,;" if path.suffix.lower() == ".tsv" else ",;\t":
            row = next(csv.reader([line[:10_000]], delimiter=delimiter, skipinitialspace=True), [])
            header = [_heading(cell) for cell in row]
            found += [(delimiter, number, header, header.index(n)) for n in map(_heading, columns) if n in header]
    if not found:
        raise EntendreError(
            f"found no header with a column named {' or '.join(map(repr, columns))}; add one, or name the "
            f"column in the domain: file: {{path: {path.name}, column: NAME}}",
            f"{path}:1",
        )
    return max(found, key=lambda candidate: sum(map(bool, candidate[2])))
