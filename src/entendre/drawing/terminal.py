"""A reading as Rich renderables. Users' words enter as `Text`, which Rich never reads as markup."""

import re
from collections.abc import Iterator, Sequence

from rich.console import Group, RenderableType
from rich.table import Table
from rich.text import Text
from rich.tree import Tree

from entendre.drawing.outline import (
    Node,
    differences,
    intent_caption,
    label,
    outline,
    percent,
    printable,
    stretches,
    value_caption,
)
from entendre.records import Result, Segment

_COLOURS = {"+": "green", "-": "red", "?": "blue", "~": "yellow"}


def reading_lines(result: Result, width: int) -> RenderableType:
    """The marked sentence, the values, the frames and the alternatives, in `width` columns."""
    blocks: list[RenderableType] = [Group(*_sentence(result, width))]
    if result.segments:
        blocks.append(_values(result.segments))
    blocks.append(Group(*_trees(result)))
    if result.alternatives:
        blocks.append(_alternatives(result))
    return Group(*(part for block in blocks for part in (block, Text())))


def _text(text: str, style: str = "") -> Text:
    return Text.assemble((" ".join(printable(text).split()), style))


def _label(segment: Segment) -> Text:
    return _text(f"{segment.mode} {label(segment)}", _COLOURS[segment.mode])


def _value(segment: Segment) -> Text:
    return _text(value_caption(segment), "italic" if segment.unresolved is True else "bold")


def _pieces(result: Result) -> Iterator[list[Text]]:
    """Each segment's words, with the rule and the caption to go under them; each other word; each space."""
    for words, segment in stretches(result.text, result.segments):
        if segment is None:
            yield from ([_text(word) or Text(" ")] for word in re.findall(r"\s+|\S+", words))
        else:
            said, colour = _text(words, "bold"), _COLOURS[segment.mode]
            caption = _text(f"{segment.mode} {segment.attribute}", colour) + " "
            yield [said, _text("━" * said.cell_len, colour), caption]


def _sentence(result: Result, width: int) -> Iterator[Text]:
    """Words keep their own spacing, unless a caption would run into the one before."""
    lines = [Text(), Text(), Text()]
    for piece in _pieces(result):
        start = max(line.cell_len for line in lines[: len(piece)])
        if start + max(cell.cell_len for cell in piece) > width:
            yield from filter(None, lines)
            lines, start = [Text(), Text(), Text()], 0
        if start or piece[0].plain != " ":
            for line, cell in zip(lines, piece, strict=False):
                line.pad_right(start - line.cell_len)
                line.append(cell)
    yield from filter(None, lines)


def _grid(*justified: str) -> Table:
    grid = Table.grid(padding=(0, 2))
    for side in justified:
        grid.add_column(justify="right" if side == ">" else "left", overflow="fold")
    return grid


def _values(segments: Sequence[Segment]) -> Table:
    grid = _grid(*"<<>")
    for segment in segments:
        confidence = "" if segment.confidence is None else percent(segment.confidence)
        grid.add_row(_label(segment), _value(segment), _text(confidence, "dim"))
    return grid


def _trees(result: Result) -> list[Tree]:
    roots = outline(result.frames, result.segments) or [Node("", intent_caption(result))]
    captions = [_caption(root) for root in roots]
    captions[0].append(f"  confidence {percent(result.confidence)}", "dim")
    return [_grow(Tree(caption, guide_style="dim"), root) for caption, root in zip(captions, roots, strict=True)]


def _grow(tree: Tree, node: Node) -> Tree:
    for child in node.children:
        _grow(tree.add(_caption(child)), child)
    return tree


def _caption(node: Node) -> Text:
    parts = [_text(node.role), _text(node.frame or "", "bold magenta")]
    if node.segment:
        parts += [_text(node.segment.mode, _COLOURS[node.segment.mode]), _value(node.segment)]
    return Text(" ").join(part for part in (*parts, _text(node.note, "dim")) if part)


def _alternatives(best: Result) -> Table:
    grid = _grid(*"><")
    for reading in best.alternatives or []:
        parts = [_text(intent_caption(reading), "magenta")]
        if reading.text != best.text:
            parts.append(_text(f"“{reading.text}”"))
        for segment, new in differences(reading, best):
            said = Text(" ").join([_label(segment), _value(segment)])
            parts.append(said if new else _text(said.plain, "dim"))
        gist = Text("  ").join(part for part in parts if part)
        grid.add_row(_text(f"or {percent(reading.confidence)}", "dim"), gist or _text("nothing", "dim"))
    return grid
