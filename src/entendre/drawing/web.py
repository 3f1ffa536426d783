"""A reading as HTML, for the inside of an element of class `entendre`.

There is no script and no style attribute, so that a page can forbid both.
"""

from collections.abc import Sequence
from html import escape
from importlib.resources import files

from entendre.drawing.outline import (
    MODE_NAMES,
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
from entendre.records import Frame, Result, Segment

STYLE = (files("entendre.drawing") / "drawing.css").read_text("utf-8")


def notebook_html(result: Result) -> str:
    """The drawing with its style sheet, as a notebook displays it."""
    # Without the last two classes, a notebook typesets what stands between two dollar signs.
    classes = "entendre tex2jax_ignore mathjax_ignore"
    return f'<style>{STYLE}</style><div class="{classes}">{reading_html(result)}</div>'


def reading_html(result: Result) -> str:
    """The intent, the marked sentence, the values, the frames and the alternatives."""
    verdict = f'<b class="intent">{_text(intent_caption(result))}</b>{_confidence(result.confidence)}'
    panels = {
        "Values": _values(result.segments),
        "Frames": tree_html(result.frames, result.segments),
        "Alternatives": _alternatives(result),
    }
    shown = "".join(
        f'<section class="{title.lower()}"><h2>{title}</h2>{panel}</section>'
        for title, panel in panels.items()
        if panel
    )
    sentence = sentence_html(result.text, result.segments)
    return f'<p class="verdict">{verdict}</p>{sentence}<div class="panels">{shown}</div>'


def sentence_html(text: str, segments: Sequence[Segment]) -> str:
    """The text, with each segment's words marked by mode and captioned."""
    marked = "".join(
        _marked(words, segment) if segment else _text(words) for words, segment in stretches(text, segments)
    )
    return f'<p class="sentence" dir="auto">{marked}</p>'


def tree_html(frames: Sequence[Frame], segments: Sequence[Segment]) -> str:
    """The frame trees as nested lists, which the style sheet draws with branches."""
    return f'<div class="tree">{_branches(outline(frames, segments))}</div>' if frames else ""


def _text(text: str) -> str:
    return escape(printable(text))


def _sign(segment: Segment) -> str:
    name, sign = MODE_NAMES[segment.mode], segment.mode.replace("-", "−")
    return f'<i class="sign" role="img" aria-label="{name}" title="{name}">{sign}</i>'


def _marked(words: str, segment: Segment) -> str:
    return (
        f'<span class="segment {MODE_NAMES[segment.mode]}"><mark>{_text(words)}</mark>'
        f"<small>{_sign(segment)}{_text(label(segment))}</small></span>"
    )


def _value(segment: Segment) -> str:
    kind = "value unresolved" if segment.unresolved is True else "value"
    return f'<bdi class="{kind}">{_text(value_caption(segment))}</bdi>'


def _chip(segment: Segment, name: str = "", new: bool = True) -> str:
    named = f"<small>{_text(name)}</small>" if name else ""
    kind = MODE_NAMES[segment.mode] if new else "unchanged"
    return f'<span class="chip {kind}">{_sign(segment)}{named}{_value(segment)}</span>'


def _confidence(probability: float | None) -> str:
    if probability is None:
        return ""
    bar = f'<svg aria-hidden="true"><rect width="{probability:.1%}" height="100%"/></svg>'
    return f'<span class="confidence" title="confidence">{bar}{_text(percent(probability))}</span>'


def _values(segments: Sequence[Segment]) -> str:
    rows = "".join(
        f'<tr class="{MODE_NAMES[segment.mode]}"><th scope="row">{_sign(segment)}{_text(label(segment))}</th>'
        f"<td>{_value(segment)}</td><td>{_confidence(segment.confidence)}</td></tr>"
        for segment in segments
    )
    return rows and f"<table>{rows}</table>"


def _branches(nodes: Sequence[Node]) -> str:
    items = "".join(f"<li>{_node(node)}{_branches(node.children)}</li>" for node in nodes)
    return items and f"<ul>{items}</ul>"


def _node(node: Node) -> str:
    parts = [
        f'<span class="role">{_text(node.role)}</span>' if node.role else "",
        f'<b class="frame">{_text(node.frame)}</b>' if node.frame is not None else "",
        _chip(node.segment) if node.segment else "",
        f'<span class="note">{_text(node.note)}</span>' if node.note else "",
    ]
    return f'<span class="node">{"".join(parts)}</span>'


def _alternatives(best: Result) -> str:
    items = []
    for reading in best.alternatives or []:
        heard = f"<q>{_text(reading.text)}</q>" if reading.text != best.text else ""
        chips = "".join(_chip(segment, label(segment), new) for segment, new in differences(reading, best))
        items.append(
            f"<li><details><summary>{_confidence(reading.confidence)}"
            f'<span class="gist"><b>{_text(intent_caption(reading))}</b>{heard}{chips}</span></summary>'
            f"{sentence_html(reading.text, reading.segments)}{tree_html(reading.frames, reading.segments)}"
            "</details></li>"
        )
    return f"<ol>{''.join(items)}</ol>" if items else ""
