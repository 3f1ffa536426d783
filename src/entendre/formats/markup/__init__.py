"""Inline markup: one line that holds an utterance and its meaning.

    [words](-element>attribute/specifier=value)    a segment; all but the attribute is optional
    [](attribute=value)                            a segment that no words express
    [words and marks](element>@frame)              a nested frame; the element is optional
    [words and marks](!intent)                     one of several root frames

Templates add `(this|that|)`, `<part>` and `{attribute}`. A backslash makes any sign plain text.
"""

from entendre.formats.markup.building import parse_markup
from entendre.formats.markup.writing import to_markup

__all__ = ["parse_markup", "to_markup"]
