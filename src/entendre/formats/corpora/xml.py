"""XML as a tree whose elements know their line. Entities are refused, and no other file is opened."""

from collections.abc import Iterator
from typing import NamedTuple, NoReturn
from xml.etree.ElementTree import Element, TreeBuilder
from xml.parsers import expat

from entendre.errors import EntendreError
from entendre.formats.source import Source
from entendre.formats.text import composed, opened


class Document(NamedTuple):
    """A parsed file."""

    root: Element
    lines: dict[Element, int]
    source: Source

    def place(self, element: Element) -> str:
        return self.source.place(self.lines[element])

    def need(self, element: Element, name: str) -> str:
        """An attribute that the element must have."""
        if name not in element.attrib:
            found = ", ".join(element.attrib) or "none"
            raise EntendreError(
                f"<{element.tag}> has no {name!r} attribute (it has {found}); see docs/formats.md",
                self.place(element),
            )
        return element.attrib[name]

    def outermost(self, tag: str) -> Iterator[Element]:
        """The elements of this tag, which may not be nested in each other."""
        for element in self.root.iter(tag):
            if (inner := element.find(f".//{tag}")) is not None:
                raise EntendreError(f"a <{tag}> stands in another; close the first one", self.place(inner))
            yield element


def parse_xml(source: Source) -> Document:
    """The file's tree, in the encoding that it declares, unless another than UTF-8 was asked for."""
    with opened(source.path) as stream:
        data = stream.read() if source.encoding == "utf-8" else source.raw
    parser, builder = expat.ParserCreate(), TreeBuilder()
    lines: dict[Element, int] = {}

    def start(tag: str, attributes: dict[str, str]) -> None:
        lines[builder.start(tag, {name: squeezed(value) for name, value in attributes.items()})] = (
            parser.CurrentLineNumber
        )

    def refuse(name: str, *_: object) -> NoReturn:
        raise EntendreError(
            f"it uses the entity {name!r}, and entities are not read; write its text in its place",
            source.place(parser.CurrentLineNumber),
        )

    parser.buffer_text = parser.specified_attributes = True
    parser.StartElementHandler, parser.EndElementHandler = start, builder.end
    parser.CharacterDataHandler = builder.data
    parser.EntityDeclHandler = parser.SkippedEntityHandler = refuse
    try:
        parser.Parse(data, True)
    except EntendreError:
        raise
    except (expat.ExpatError, LookupError, ValueError) as error:
        raise EntendreError(
            f"not well-formed XML ({error}); correct it, or give --encoding if it declares the wrong one",
            source.place(parser.ErrorLineNumber),
        ) from None
    return Document(builder.close(), lines, source)


def squeezed(text: str) -> str:
    """The text with single spaces and composed accents."""
    return composed(" ".join(text.split()))
