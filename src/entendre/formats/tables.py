"""CSV and TSV as spreadsheets save them: any usual delimiter, with titles above the header and empty rows."""

import csv
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from entendre.errors import EntendreError
from entendre.formats.source import Source
from entendre.formats.text import extension

DELIMITERS = ",;\t|"
_TITLE_ROWS = 50  # searched for the header
_HEADER_CHARACTERS = 10_000
# A spreadsheet takes text that starts with -, + or = for a formula, and saves one of these in its place.
_ERRORS = {"#NAME?", "#NOM?", "#VALUE!", "#VALEUR!", "#REF!", "#DIV/0!", "#NUM!", "#N/A", "#ERROR!"}


class Table(NamedTuple):
    """A file, with the row that may be its header."""

    source: Source
    delimiter: str
    header_line: int  # 0 without a header
    header: list[str]  # as `heading` spells them

    def column(self, names: Iterable[str]) -> int | None:
        """The column of the first of these names that the header has, in the singular or the plural."""
        forms = (form for name in map(heading, names) for form in (name, f"{name}s"))
        return next((self.header.index(form) for form in forms if form in self.header), None)

    def rows(self, used: Sequence[int] = ()) -> Iterator[tuple[list[str], str]]:
        """The rows under the header, each at least as wide, and their places. No `used` cell may be an error."""
        lines = (f"{line}\n" for line in islice(self.source.lines, self.header_line, None))
        reader = csv.reader(lines, delimiter=self.delimiter, skipinitialspace=True, strict=True)
        width, line = len(self.header), self.header_line + 1
        try:
            for row in reader:
                cells = [" ".join(cell.split()) for cell in row] + [""] * (width - len(row))
                if any(cells[width:]):
                    problem = f"the row has more cells than the header; quote a cell that holds {self.delimiter!r}"
                    raise EntendreError(problem, self.source.place(line))
                for column in used:
                    if cells[column] in _ERRORS:
                        problem = (
                            f"a cell holds the spreadsheet's error {cells[column]}; correct it, or type it as text"
                        )
                        raise EntendreError(problem, self.source.place(line))
                if any(cells) and not self._repeats_header(cells):
                    yield cells, self.source.place(line)
                line = self.header_line + reader.line_num + 1
        except csv.Error as error:
            raise EntendreError(
                f'not a valid row ({error}); put a cell that holds a quote in quotes, and double that one: ""',
                self.source.place(line),
            ) from None

    def _repeats_header(self, cells: list[str]) -> bool:
        """Files that were joined each bring their own."""
        return all(heading(cell) == name for cell, name in zip(cells, self.header, strict=False))


def heading(cell: str) -> str:
    """A column's name, whatever its case and spacing."""
    return " ".join(cell.replace("_", " ").casefold().split()).rstrip(" :*")


def possible_tables(source: Source) -> Iterator[Table]:
    """The file with each early row as its header, under each delimiter, the likeliest first."""
    usual = "\t" if extension(source.path) == ".tsv" else ","
    for number, line in enumerate(source.lines[:_TITLE_ROWS], 1):
        for delimiter in dict.fromkeys(usual + DELIMITERS):
            row = next(csv.reader([line[:_HEADER_CHARACTERS]], delimiter=delimiter, skipinitialspace=True), [])
            yield Table(source, delimiter, number, list(map(heading, row)))
