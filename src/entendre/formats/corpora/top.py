"""TOP trees, such as `[IN:PLAY play [SL:GENRE soft jazz ] now ]`.

An intent is a frame and a slot is an element. A slot that holds only words is also a segment.
"""

import csv
import re
from dataclasses import dataclass, field
from itertools import islice

from entendre import limits
from entendre.domain import Corpus
from entendre.errors import EntendreError
from entendre.formats.source import Source
from entendre.records import Element, Frame, Record, Segment
from entendre.validation import check_length, to_record

_TOKEN = re.compile(r"\[[^\s\[\]]*|\]|(?:\\[\[\]\\]|[^\s\[\]])+")
_ESCAPE = re.compile(r"\\([\[\]\\])")
_LABEL = re.compile(r"\[(IN|SL):(.+)", re.IGNORECASE)
_TREE = re.compile(r'(?:^|(?P<delimiter>[\t,;])) *(?P<quote>"?)\[IN:', re.IGNORECASE)
_DELIMITER = re.compile(r"[\t,;]")
_TEXT_HEADINGS = ("utterance", "raw_utterance", "text")
_LINES_TO_TELL = 10
_FOLDED = str.maketrans("İ’‘“”", "i''\"\"")
_MOST_TRIES = 100  # places within other words, passed over in search of a whole one


@dataclass
class _Node:
    name: str
    is_frame: bool
    first: int  # Its words are words[first:last].
    last: int = 0
    children: list["_Node"] = field(default_factory=list)


def looks_like_top(source: Source) -> bool:
    """Whether one of the first lines has a cell that is a tree."""
    return any(_TREE.search(line) for line, _ in islice(source.filled_lines(), _LINES_TO_TELL))


def read_top(source: Source) -> Corpus:
    """Rows of an utterance and its tree, or trees alone."""
    records: list[Record] = []
    text_column = None
    for line, place in source.filled_lines():
        try:
            if tree := _TREE.search(line):
                records.append(to_record(_record(*_text_and_tree(line, tree, text_column)), place))
                continue
            cells = [cell.strip('" ').lower() for cell in _DELIMITER.split(line)]
            named = next((at for at, name in enumerate(cells) if name in _TEXT_HEADINGS), None)
            if "[" in line or (records and any(cells) and named is None):
                raise EntendreError("the row has no tree; write one that starts with [IN:")
            text_column = text_column if named is None else named
        except EntendreError as error:
            raise error.at(place) from None
    return Corpus(records=records)


def _text_and_tree(line: str, tree: re.Match[str], text_column: int | None) -> tuple[str | None, str]:
    if not tree["delimiter"] and text_column is None:
        return None, line.partition("\t")[0]
    after = _DELIMITER.search(line, max(line.rfind("]"), 0))
    delimiter = tree["delimiter"] or (after[0] if after else "\t")
    if delimiter == "\t" and not tree["quote"]:
        cells = line.split("\t")  # As published, where a quote is only a quote.
    else:
        try:
            cells = next(csv.reader([line], delimiter=delimiter, skipinitialspace=True, strict=True))
        except csv.Error as error:
            raise EntendreError(f"not a valid row ({error}); check its quotes") from None
    column = text_column or 0  # Without headings, the raw utterance comes first.
    trees = [cell for cell in cells if _TREE.match(cell)]
    if not trees or column >= len(cells) or _TREE.match(cells[column]):
        raise EntendreError("the row's cells do not fit its header; give an utterance and its tree")
    return cells[column].strip(), trees[-1]


def _record(text: str | None, tree: str) -> Record:
    roots, words = _parse(tree)
    text = " ".join(words) if text is None else text
    check_length(text)
    spans = _locate(words, text)
    segments: list[Segment] = []
    frames = [_frame(root, spans, segments) for root in roots]
    return Record(text=text, intent=frames[0].name, segments=segments, frames=frames)


def _parse(tree: str) -> tuple[list[_Node], list[str]]:
    stack = [_Node("", False, 0)]
    words: list[str] = []
    for token in _TOKEN.findall(tree):
        if token == "]":
            if len(stack) == 1:
                raise EntendreError("a ] closes nothing; balance the tree's brackets")
            stack.pop().last = len(words)
        elif token[0] == "[":
            label = _LABEL.fullmatch(token)
            if not label:
                raise EntendreError(f"{token!r} opens neither [IN: nor [SL:; write a plain bracket as \\[")
            node = _Node(label[2], label[1].upper() == "IN", len(words))
            if node.is_frame == stack[-1].is_frame:
                raise EntendreError(f"{token} cannot stand here; slots go in intents, and intents in slots")
            if len(stack) > 2 * limits.DEPTH:
                raise EntendreError(f"frames are nested more than {limits.DEPTH} deep; flatten the tree")
            stack[-1].children.append(node)
            stack.append(node)
        else:
            words.append(_ESCAPE.sub(r"\1", token) if "\\" in token else token)
    if len(stack) > 1:
        raise EntendreError(f"the bracket of {stack[-1].name} is never closed; add its ]")
    return stack[0].children, words


def _locate(words: list[str], text: str) -> list[tuple[int, int]]:
    """Each word's place in the raw utterance, which may differ in case, quotes and spacing, and hold more words."""
    text, words = _folded(text), _folded(" ".join(words)).split()
    whole = "".join(words) != "".join(text.split())  # Where words are left out, "on" is not the end of "noon".
    spans, end = [], 0
    for word in words:
        start = text.find(word, end)
        if start < 0:
            raise EntendreError(f"the tree's word {word!r} is not in the rest of the utterance; make them agree")
        if whole:
            start = _whole_word(word, text, start)
        end = start + len(word)
        spans.append((start, end))
    return spans


def _folded(text: str) -> str:
    """Every character keeps its place: İ alone has a longer lower case."""
    return text.lower() if text.isascii() else text.translate(_FOLDED).lower().replace("ς", "σ")


def _whole_word(word: str, text: str, first: int) -> int:
    """Where the word next stands between no letters, or else `first`."""
    start = first
    for _ in range(_MOST_TRIES):
        if not (text[start - 1 : start].isalpha() or text[start + len(word) : start + len(word) + 1].isalpha()):
            return start
        if (start := text.find(word, start + 1)) < 0:
            break
    return first


def _frame(node: _Node, spans: list[tuple[int, int]], segments: list[Segment]) -> Frame:
    elements = []
    for slot in node.children:
        if slot.children:
            elements += [Element(slot.name, frame=_frame(inner, spans, segments)) for inner in slot.children]
        elif slot.first < slot.last:
            elements.append(Element(slot.name, len(segments)))
            segments.append(Segment(attribute=slot.name, start=spans[slot.first][0], end=spans[slot.last - 1][1]))
        else:
            elements.append(Element(slot.name))
    if node.first == node.last:
        return Frame(node.name, elements)
    return Frame(node.name, elements, start=spans[node.first][0], end=spans[node.last - 1][1])
