"""A reading as Rich renderables. Users' words enter as `Text`, which Rich never reads as markup."""

from collections.abc import Iterator, Sequence

from rich.console import Group, RenderableType
from rich.table import Table
from rich.text import Text
from rich.tree import Tree

from entendre.drawing.outline import (
    Node,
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


def _columns(result: Result) -> Iterator[list[Text]]:
    """For each word or segment: its words, a rule under them and a caption, padded to one width."""
    for words, segment in stretches(result.text, result.segments):
        if segment is None:
            columns = [[_text(word), Text(), Text()] for word in words.split()]
        else:
            said, colour = _text(words, "bold"), _COLOURS[segment.mode]
            caption = _text(f"{segment.mode} {segment.attribute}", colour)
            columns = [[said, _text("━" * said.cell_len, colour), caption]]
        for column in columns:
            width = max(cell.cell_len for cell in column)
            for cell in column:
                cell.pad_right(width - cell.cell_len)
            yield column


def _sentence(result: Result, width: int) -> Iterator[Text]:
    rows: list[list[list[Text]]] = []
    room = 0
    for column in _columns(result):
        if column[0].cell_len > room or not rows:
            rows.append([])
            room = width
        rows[-1].append(column)
        room -= column[0].cell_len + 1
    for row in rows:
        for cells in zip(*row, strict=True):
            line = Text(" ").join(cells)
            line.rstrip()
            if line:
                yield line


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
    return [
        _grow(Tree(caption, guide_style="dim"), root) for caption, root in zip(captions, roots, strict=True)
    ]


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
        parts += [Text(" ").join([_label(segment), _value(segment)]) for segment in reading.segments]
        gist = Text("  ").join(part for part in parts if part)
        grid.add_row(_text(f"or {percent(reading.confidence)}", "dim"), gist or _text("nothing", "dim"))
    return grid
