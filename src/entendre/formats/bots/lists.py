"""An attribute's listed values: inline, or from text and CSV files."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import msgspec
from msgspec import UNSET

from entendre.domain import Attribute, Entry
from entendre.errors import EntendreError
from entendre.formats.bots.nodes import Node
from entendre.formats.folders import is_file, is_folder
from entendre.formats.markup.syntax import literal
from entendre.formats.source import Source
from entendre.formats.tables import Table, heading, possible_tables
from entendre.formats.text import extension
from entendre.records import Record, value_of

_FORMATTED = re.compile(r"-?\d+(?:[.,/\s]\d+)*[.,/\sE][-+]?\d+")


def named_path(node: Node) -> Path:
    """The file or folder that a node names, relative to the file that holds the node."""
    path = Path(node.file).parent / node.name()
    if is_file(path) or is_folder(path):
        return path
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
    file = Source(path, None, encoding)
    if extension(path) in (".csv", ".tsv") or len(fields) > 1:
        columns = source.get("column").names() or ["value", attribute]
        rows = _table_entries(*_find_header(file, columns), source.get("synonyms").names())
    else:
        rows = ((Entry(line.strip()), place) for line, place in file.filled_lines())
    if not (entries := [_typed(entry, place) if typed else entry for entry, place in rows]):
        raise source.fault(f"the list {str(path)!r} is empty; add values to it, or remove it")
    return entries


def _typed(entry: Entry, place: str) -> Entry:
    value = literal(entry.value)
    if isinstance(value, str) and _FORMATTED.fullmatch(value):
        problem = f"{value!r} is a number or date as a spreadsheet shows it; write it as in 1200, 2.5 or 2027-03-05"
        raise EntendreError(problem, place)
    return Entry(value, entry.synonyms or [entry.value])


def _table_entries(table: Table, column: int, synonyms: list[str]) -> Iterator[tuple[Entry, str]]:
    for name in synonyms:
        if heading(name) not in table.header:
            place = table.source.place(table.header_line)
            raise EntendreError(f"the header has no column {name!r}; correct it", place)
    wanted = list(map(heading, synonyms))
    others = [at for at, name in enumerate(table.header) if (name in wanted if wanted else name.startswith("synonym"))]
    for cells, place in table.rows([column, *others]):
        said = [phrase.strip() for at in others for phrase in cells[at].split("|") if phrase.strip()]
        if said and not cells[column]:
            raise EntendreError("the row has synonyms but no value; add it", place)
        if cells[column]:
            yield Entry(cells[column], said), place


def _find_header(file: Source, columns: list[str]) -> tuple[Table, int]:
    """The header is the widest early row that names the column of values, since a title may name it too."""
    found = [(table, column) for table in possible_tables(file) if (column := table.column(columns)) is not None]
    if not found:
        raise EntendreError(
            f"found no header with a column named {' or '.join(map(repr, columns))}; add one, or name the "
            f"column in the domain: file: {{path: {file.path.name}, column: NAME}}",
            file.place(1),
        )
    exact = set(map(heading, columns))  # A plural is the likelier title.
    return max(found, key=lambda each: (sum(map(bool, each[0].header)), each[0].header[each[1]] in exact))
