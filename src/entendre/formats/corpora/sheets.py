"""A spreadsheet of examples: a column of text, with inline markup, and a column of intents."""

from typing import NamedTuple

from msgspec import UNSET

from entendre.domain import Corpus
from entendre.errors import EntendreError
from entendre.formats.labels import misspellings
from entendre.formats.markup import parse_markup
from entendre.formats.source import Source
from entendre.formats.tables import DELIMITERS, Table, possible_tables
from entendre.records import Record

# The earlier a heading stands here, the surer it is.
_TEXT = ("text", "utterance", "sentence", "example", "query", "phrase", "message", "question")
_TEXT_IN_FRENCH = ("texte", "énoncé", "exemple")
_INTENT = ("intent", "intent name", "intention", "label", "category", "class")
_OUT_OF_SCOPE = "null"


class _Layout(NamedTuple):
    table: Table
    text: int
    intent: int | None = None
    id: int | None = None


def has_intents(source: Source) -> bool:
    """Whether the header names both texts and intents."""
    layout = _by_header(source)
    return layout is not None and layout.intent is not None


def read_sheet(source: Source) -> Corpus:
    """A record for each row under the header. Other columns are ignored."""
    layout = _by_header(source) or _two_columns(source)
    records = []
    for cells, place in layout.table.rows([at for at in (layout.text, layout.intent) if at is not None]):
        try:
            records.append(_record(cells, layout))
        except EntendreError as error:
            raise error.at(place) from None
        records[-1].place = place
    _check_intents(records)
    ignored = [name for column, name in enumerate(layout.table.header) if name and column not in layout[1:]]
    return Corpus(records=records, notes=[f"{source.path}: columns not read: {', '.join(ignored)}"] * bool(ignored))


def _record(cells: list[str], layout: _Layout) -> Record:
    if not cells[layout.text]:
        raise EntendreError("the row has no text; write what is said, or remove the row")
    intent = "" if layout.intent is None else cells[layout.intent]
    record = parse_markup(cells[layout.text], None if intent.lower() == _OUT_OF_SCOPE else intent or UNSET)
    if layout.id is not None:
        record.id = cells[layout.id] or UNSET
    return record


def _check_intents(records: list[Record]) -> None:
    """Refuse what a spreadsheet makes ambiguous: merged cells come out blank, and typing adds capitals."""
    unlabelled = [record for record in records if record.intent is UNSET]
    if 0 < len(unlabelled) < len(records):
        raise EntendreError(
            f"the row has no intent; name one, or write {_OUT_OF_SCOPE} if it is out of scope",
            unlabelled[0].place,
        )
    if faults := misspellings(records)["intent"]:
        raise faults[0]


def _by_header(source: Source) -> _Layout | None:
    """The header is the early row that names both our columns, or else the text's: a title may name one too."""
    found = [
        _Layout(table, text, table.column(_INTENT), table.column(["id"]))
        for table in possible_tables(source)
        if (text := table.column(_TEXT + _TEXT_IN_FRENCH)) is not None
    ]
    layout = max(found, key=lambda each: each.intent is not None, default=None)
    if layout is None or (layout.intent is None and _is_an_example(layout.table, layout.text)):
        return None
    header = layout.table.header
    for column in (layout.text, layout.intent):
        if column is not None and header.count(header[column]) > 1:
            place = source.place(layout.table.header_line)
            raise EntendreError(f"two columns are named {header[column]!r}; rename one", place)
    return layout


def _is_an_example(table: Table, column: int) -> bool:
    """Whether a seeming header is an example of an intent named "query", say: its like or its equals stand near."""
    if sum(map(bool, table.header)) < 2:
        return False
    rows = [other for other in possible_tables(table.source) if other.delimiter == table.delimiter]
    above = [row for row in rows[: table.header_line - 1] if sum(map(bool, row.header)) == sum(map(bool, table.header))]
    alike = {tuple(row.header) for row in rows if row.header[column : column + 1] == [table.header[column]]}
    return len(alike) > 2 or (len(above) > 1 and above[-1].header_line == table.header_line - 1)


def _two_columns(source: Source) -> _Layout:
    """Without a header, the column of intents is the one whose cells are single words that recur."""
    for delimiter in DELIMITERS:
        table = Table(source, delimiter, 0, ["", ""])
        try:
            rows = [cells for cells, _ in table.rows()]
        except EntendreError:
            continue
        names = [all(cells[at] and " " not in cells[at] for cells in rows) for at in (0, 1)]
        if names[0] != names[1]:
            intent = names.index(True)
            if sum(cells[intent] == rows[0][intent] for cells in rows) > 1 and any(cells[1 - intent] for cells in rows):
                return _Layout(table, 1 - intent, intent)
    raise EntendreError(
        'found no header with a column named "text"; add a first row such as: text,intent', source.place(1)
    )
