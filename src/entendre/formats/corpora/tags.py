"""Words with one tag each: folders of `seq.in`, `seq.out` and `label`, and CoNLL columns.

Tags are read as conlleval reads them, so BIO, IOB1, IOBES and BILOU all work.
"""

import re
from collections.abc import Sequence
from itertools import islice
from pathlib import Path

from msgspec import UNSET

from entendre.domain import Corpus
from entendre.errors import EntendreError
from entendre.formats.folders import is_file, is_folder
from entendre.formats.source import Source
from entendre.records import Record, Segment
from entendre.validation import to_record

_TAG = re.compile(r"O|[BIESLU]-.+")
_WORD = re.compile(r"[^ \t]+")  # A no-break space belongs to its word.
_COMMENT = re.compile(r"#\s*([\w-]+)\s*[=:]\s*(.*)")
_LINES_TO_TELL = 200


def is_bio_folder(folder: Path) -> bool:
    """Whether the folder itself holds the words of a BIO corpus."""
    return is_file(folder / "seq.in")


def read_bio(source: Source) -> Corpus:
    """A folder's parallel files. Either `seq.out` or `label` may be absent."""
    folder = source.path if is_folder(source.path) else source.path.parent
    words_file, tags_file, intents_file = (source.at(folder / name) for name in ("seq.in", "seq.out", "label"))
    texts = _lines(words_file)
    tagged, intents = (_beside(file, len(texts)) for file in (tags_file, intents_file))
    if tagged is None and intents is None:
        raise EntendreError("there is a seq.in, but no seq.out or label; add the labels", str(folder))
    records = []
    for index, (number, text) in enumerate(texts):
        words = _WORD.findall(text)
        record = Record(text=" ".join(words), place=words_file.place(number))
        if tagged:
            number, tags = tagged[index][0], _WORD.findall(tagged[index][1])
            if len(tags) != len(words):
                problem = f"there are {len(tags)} tags for {len(words)} words; give each word one"
                raise EntendreError(problem, tags_file.place(number))
            for tag in tags:
                _check_tag(tag, tags_file, number)
            record.segments = _segments(words, tags)
        if intents:
            record.intent = intents[index][1].strip()
        records.append(to_record(record))
    return Corpus(records=records)


def looks_like_conll(source: Source) -> bool:
    """Whether most of the first lines are a word and a tag."""
    return _has_tags(source, -1)


def read_conll(source: Source) -> Corpus:
    """One word a line and its tag last, with blank lines between sentences and `# key = value` above."""
    order = -1 if _has_tags(source, 0) and not _has_tags(source, -1) else 1  # The MIT corpora put the tag first.
    records = []
    rows: list[tuple[list[str], int]] = []
    keys: dict[str, str] = {}
    for number, line in enumerate([*source.lines, ""], 1):
        if not line.strip():
            if rows:
                records.append(_sentence(source, rows, keys))
                rows, keys = [], {}
        elif _is_row(line):
            rows.append((_columns(line)[::order], number))
        elif comment := _COMMENT.fullmatch(line.strip()):
            keys[comment[1].lower()] = comment[2]
    return Corpus(records=records)


def _has_tags(source: Source, column: int) -> bool:
    rows = [_columns(line) for line, _ in islice(source.filled_lines(), _LINES_TO_TELL) if _is_row(line)]
    return 2 * sum(len(row) > 1 and bool(_TAG.fullmatch(row[column])) for row in rows) > max(len(rows), 2)


def _sentence(source: Source, rows: list[tuple[list[str], int]], keys: dict[str, str]) -> Record:
    for row, number in rows:
        if len(row) < 2:
            raise EntendreError(f"{row[0]!r} stands alone; write a word and then its tag", source.place(number))
        _check_tag(row[-1], source, number)
    numbered = all(len(row) > 2 and row[0] == str(rank) for rank, (row, _) in enumerate(rows, 1))
    words = [row[numbered] for row, _ in rows]
    record = Record(
        id=keys.get("id", keys.get("sent_id", UNSET)),
        text=" ".join(words),
        intent=keys.get("intent") or UNSET,
        segments=_segments(words, [row[-1] for row, _ in rows]),
        place=source.place(rows[0][1]),
    )
    return to_record(record)


def _columns(line: str) -> list[str]:
    cells = line.split("\t") if "\t" in line.strip() else _WORD.findall(line)
    return list(filter(None, map(str.strip, cells)))


def _is_row(line: str) -> bool:
    if line.startswith("#"):  # "#1" and "#" are also words.
        row = _columns(line)
        return len(row) > 1 and bool(_TAG.fullmatch(row[-1])) and not _COMMENT.match(line)
    return not line.startswith("-DOCSTART-")


def _lines(file: Source) -> list[tuple[int, str]]:
    return [(number, line) for number, line in enumerate(file.lines, 1) if line.strip()]


def _beside(file: Source, count: int) -> list[tuple[int, str]] | None:
    if not file.path.exists():
        return None
    if len(lines := _lines(file)) != count:
        raise EntendreError(
            f"it has {len(lines):,} filled lines, and seq.in has {count:,}; give each utterance one line",
            file.place(min(len(lines), count) + 1),
        )
    return lines


def _check_tag(tag: str, file: Source, line: int) -> None:
    if tag != "O" and not _TAG.fullmatch(tag):
        raise EntendreError(f"{tag!r} is not a tag; write O, B-name or I-name", file.place(line))


def _segments(words: Sequence[str], tags: Sequence[str]) -> list[Segment]:
    segments: list[Segment] = []
    start, growing = 0, None
    for word, tag in zip(words, tags, strict=True):
        if tag[0] in "IEL" and growing == tag[2:]:
            segments[-1].end = start + len(word)
        elif tag != "O":
            segments.append(Segment(attribute=tag[2:], start=start, end=start + len(word)))
        growing = tag[2:] if tag[0] in "BI" else None
        start += len(word) + 1
    return segments
