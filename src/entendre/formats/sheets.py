"""CSV and TSV as spreadsheets save them: a column of text, with inline markup, and a column of intents."""

import csv
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from msgspec import UNSET

from entendre.domain import Corpus
from entendre.errors import EntendreError
from entendre.formats.markup import parse_markup
from entendre.formats.source import Source
from entendre.records import Record

# The earlier a heading stands here, the surer it is.
_TEXT = (
    "text",
    "utterance",
    "sentence",
    "example",
    "query",
    "phrase",
    "message",
    "texte",
    "énoncé",
    "exemple",
)
_INTENT = ("intent", "intent name", "intention", "label", "category", "class")
_DELIMITERS = ",;\t|"
_TITLE_ROWS = 50  # searched for the header
_OUT_OF_SCOPE = "null"


class _Layout(NamedTuple):
    delimiter: str
    header_line: int  # 0 without a header
    header: list[str]
    text: int
    intent: int | None = None
    id: int | None = None


def has_intents(source: Source) -> bool:
    """Whether the header names both texts and intents."""
    layout = _find_header(source)
    return layout is not None and layout.intent is not None


def read_sheet(source: Source) -> Corpus:
    """A record for each row under the header. Other columns are ignored."""
    layout = _find_header(source) or _two_columns(source)
    rows = [
        (cells, place)
        for cells, place in _rows(source, layout.delimiter, layout.header_line)
        if [_heading(cell) for cell in cells] != layout.header or not layout.header_line
    ]
    records = []
    for cells, place in rows:
        try:
            records.append(_record(cells, layout))
        except EntendreError as error:
            raise error.at(place) from None
        records[-1].place = place
    _check_intents(records)
    read = (layout.text, layout.intent, layout.id)
    ignored = [name for column, name in enumerate(layout.header) if name and column not in read]
    return Corpus(records=records, notes=[f"{source.path}: columns not read: {', '.join(ignored)}"] * bool(ignored))


def _check_intents(records: list[Record]) -> None:
    """Refuse what a spreadsheet makes ambiguous: merged cells come out blank, and typing adds capitals."""
    unlabelled = [record for record in records if record.intent is UNSET]
    if 0 < len(unlabelled) < len(records):
        raise EntendreError(
            f"the row has no intent; name one, or write {_OUT_OF_SCOPE} if it is out of scope",
            unlabelled[0].place,
        )
    spellings: dict[str, Record] = {}
    for record in records:
        if record.intent:
            first = spellings.setdefault(record.intent.casefold().rstrip("."), record)
            if first.intent != record.intent:
                raise EntendreError(
                    f"the intent {record.intent!r} is {first.intent!r} at {first.place}; spell it one way",
                    record.place,
                )


def _record(cells: list[str], layout: _Layout) -> Record:
    if any(cells[len(layout.header) :]):
        raise EntendreError(
            f"the row has more than {len(layout.header)} cells; quote a text that holds {layout.delimiter!r}"
        )
    filled = dict(enumerate(cells))
    text, intent, name = (filled.get(-1 if at is None else at) for at in (layout.text, layout.intent, layout.id))
    if not text:
        raise EntendreError("the row has no text; write what is said, or remove the row")
    record = parse_markup(text, None if str(intent).lower() == _OUT_OF_SCOPE else intent or UNSET)
    record.id = name or UNSET
    return record


def _rows(source: Source, delimiter: str, skipped: int) -> Iterator[tuple[list[str], str]]:
    """The rows that are not empty, and their places."""
    lines = (f"{line}\n" for line in islice(source.lines, skipped, None))
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=True)
    line = skipped + 1
    try:
        for row in reader:
            if any(cells := [" ".join(cell.split()) for cell in row]):
                yield cells, source.place(line)
            line = skipped + reader.line_num + 1
    except csv.Error as error:
        raise EntendreError(
            f'not a valid row ({error}); put a cell that holds a quote in quotes, and double that one: ""',
            source.place(line),
        ) from None


def _heading(cell: str) -> str:
    return " ".join(cell.replace("_", " ").casefold().split()).rstrip(" :*")


def _column(header: list[str], names: tuple[str, ...]) -> int | None:
    return next((header.index(form) for name in names for form in (name, f"{name}s") if form in header), None)


def _find_header(source: Source) -> _Layout | None:
    """The early row that names the most of our columns, since a title may name one too."""
    found = []
    for number, line in enumerate(source.lines[:_TITLE_ROWS], 1):
        for delimiter in sorted(_DELIMITERS, key=lambda each: each != _usual_delimiter(source)):
            row = next(csv.reader([line[:10_000]], delimiter=delimiter, skipinitialspace=True), [])
            header = [_heading(cell) for cell in row]
            if (text := _column(header, _TEXT)) is not None:
                found.append(
                    _Layout(delimiter, number, header, text, _column(header, _INTENT), _column(header, ("id",)))
                )
    layout = max(found, key=lambda each: each.intent is not None, default=None)
    if layout is None:
        return None
    for column in (layout.text, layout.intent):
        if column is not None and layout.header.count(layout.header[column]) > 1:
            raise EntendreError(
                f"two columns are named {layout.header[column]!r}; rename one",
                source.place(layout.header_line),
            )
    return layout


def _usual_delimiter(source: Source) -> str:
    return "\t" if ".tsv" in source.path.name.lower() else ","


def _two_columns(source: Source) -> _Layout:
    """Without a header, the column of intents is the one whose cells are single words that recur."""
    for delimiter in _DELIMITERS:
        try:
            rows = [cells for cells, _ in _rows(source, delimiter, 0)]
        except EntendreError:
            continue
        if rows and all(len(cells) == 2 for cells in rows):
            first, second = ([cells[at] for cells in rows] for at in (0, 1))
            names = [not any(" " in cell for cell in column) for column in (first, second)]
            intents = first if names[0] else second
            if names[0] != names[1] and intents.count(intents[0]) > 1:
                return _Layout(delimiter, 0, ["", ""], text=int(names[0]), intent=int(names[1]))
    raise EntendreError(
        'found no header with a column named "text"; add a first row such as: text,intent', source.place(1)
    )
