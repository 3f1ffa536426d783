"""Words with one tag each: folders of `seq.in`, `seq.out` and `label`, and CoNLL columns.

Tags are read as conlleval reads them, so BIO, IOB1, IOBES and BILOU all work.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby, islice
from pathlib import Path

from msgspec import UNSET

from entendre.domain import Corpus
from entendre.errors import EntendreError
from entendre.formats.source import Source
from entendre.records import Record, Segment
from entendre.validation import to_record

_TAG = re.compile(r"O|[BIESLU]-.+")
_WORD = re.compile(r"[^ \t]+")  # A no-break space belongs to its word.
_COMMENT = re.compile(r"#\s*([\w-]+)\s*[=:]\s*(.*)")
_LINES_TO_TELL = 200


def is_bio_folder(folder: Path) -> bool:
    """Whether the folder itself holds the words of a BIO corpus."""
    return (folder / "seq.in").is_file()


def read_bio(source: Source) -> Corpus:
    """A folder's parallel files. Either `seq.out` or `label` may be absent."""
    folder = source.path if source.path.is_dir() else source.path.parent
    texts = _lines(folder / "seq.in", source.encoding)
    tags, intents = (_beside(folder / name, len(texts), source.encoding) for name in ("seq.out", "label"))
    if tags is None and intents is None:
        raise EntendreError("there is a seq.in, but no seq.out or label; add the labels", str(folder))
    words_file, tags_file = str(folder / "seq.in"), str(folder / "seq.out")
    records = []
    for index, (number, text) in enumerate(texts):
        words = _WORD.findall(text)
        record = Record(text=" ".join(words), place=f"{words_file}:{number}")
        if tags:
            place = f"{tags_file}:{tags[index][0]}"
            record.segments = _segments(words, [(tag, place) for tag in _WORD.findall(tags[index][1])], place)
        if intents:
            record.intent = intents[index][1].strip()
        records.append(to_record(record))
    return Corpus(records=records)


def looks_like_conll(source: Source) -> bool:
    """Whether most of the first lines are a word and a tag."""
    rows = [_columns(line) for line, _ in islice(source.filled_lines(), _LINES_TO_TELL) if _is_row(line)]
    return 2 * sum(len(row) > 1 and bool(_TAG.fullmatch(row[-1])) for row in rows) > max(len(rows), 2)


def read_conll(source: Source) -> Corpus:
    """One word a line and its tag last, with blank lines between sentences and `# key = value` above."""
    return Corpus(records=[to_record(record) for record in _sentences(source)])


def _sentences(source: Source) -> Iterator[Record]:
    for filled, group in groupby(enumerate(source.lines, 1), lambda item: bool(item[1].strip())):
        lines = list(group)
        rows = [(_columns(line), source.place(number)) for number, line in lines if filled and _is_row(line)]
        if not rows:
            continue
        for row, place in rows:
            if len(row) < 2:
                raise EntendreError(f"{row[0]!r} stands alone; write a word and then its tag", place)
        numbered = all(len(row) > 2 and row[0] == str(rank) for rank, (row, _) in enumerate(rows, 1))
        words = [row[numbered] for row, _ in rows]
        comments = (_COMMENT.fullmatch(line.strip()) for _, line in lines if not _is_row(line))
        keys = {match[1].lower(): match[2] for match in comments if match}
        yield Record(
            id=keys.get("id", keys.get("sent_id", UNSET)),
            text=" ".join(words),
            intent=keys.get("intent") or UNSET,
            segments=_segments(words, [(row[-1], place) for row, place in rows], rows[0][1]),
            place=rows[0][1],
        )


def _columns(line: str) -> list[str]:
    cells = line.split("\t") if "\t" in line.strip() else _WORD.findall(line)
    return [cell.strip() for cell in cells if cell.strip()]


def _is_row(line: str) -> bool:
    if line.startswith("#"):  # "#1" and "#" are also words.
        row = _columns(line)
        return len(row) > 1 and bool(_TAG.fullmatch(row[-1])) and not _COMMENT.match(line)
    return not line.startswith("-DOCSTART-")


def _lines(path: Path, encoding: str) -> list[tuple[int, str]]:
    lines = Source(path, None, encoding).lines
    return [(number, line) for number, line in enumerate(lines, 1) if line.strip()]


def _beside(path: Path, count: int, encoding: str) -> list[tuple[int, str]] | None:
    if not path.exists():
        return None
    lines = _lines(path, encoding)
    if len(lines) != count:
        raise EntendreError(
            f"it has {len(lines):,} filled lines, and seq.in has {count:,}; give each utterance one line",
            f"{path}:{min(len(lines), count) + 1}",
        )
    return lines


def _segments(words: Sequence[str], tags: Sequence[tuple[str, str]], place: str) -> list[Segment]:
    if len(words) != len(tags):
        raise EntendreError(f"there are {len(tags)} tags for {len(words)} words; give each word one", place)
    segments: list[Segment] = []
    start, growing = 0, None
    for word, (tag, tag_place) in zip(words, tags, strict=True):
        if tag == "O":
            growing = None
        elif not _TAG.fullmatch(tag):
            raise EntendreError(f"{tag!r} is not a tag; write O, B-name or I-name", tag_place)
        else:
            if tag[0] in "IEL" and growing == tag[2:]:
                segments[-1].end = start + len(word)
            else:
                segments.append(Segment(attribute=tag[2:], start=start, end=start + len(word)))
            growing = tag[2:] if tag[0] in "BI" else None
        start += len(word) + 1
    return segments
