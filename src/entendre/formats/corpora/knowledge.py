"""A frame knowledge base in XML, as in Table 4 of Meurs, Lefèvre & de Mori's paper on frame composition."""

from xml.etree.ElementTree import Element as Tag

from entendre.domain import Corpus, Domain, ElementType, FrameType
from entendre.errors import EntendreError
from entendre.formats.corpora.xml import Document

_UNITS = ("concept", "lexical_units", "specific_lexical_units")


def read_knowledge(document: Document) -> Corpus:
    """A domain of frames, with the concepts and words that evoke each frame and element."""
    frames = {}
    for name, tag in _named(document, list(document.outermost("frame"))).items():
        elements = {}
        for role, inner in _named(document, tag.findall("framelement")).items():
            concepts, words = _units(document, inner, _UNITS)
            elements[role] = ElementType(concepts=concepts, words=words)
        concepts, words = _units(document, tag, (*_UNITS, "framelement"))
        frames[name] = FrameType(concepts=concepts, words=words, elements=elements)
    if not frames:
        raise EntendreError(
            "the XML holds neither MEDIA's <turn> nor a knowledge base's <frame>; see docs/formats.md",
            document.place(document.root),
        )
    return Corpus(domain=Domain(frames=frames))


def _named(document: Document, tags: list[Tag]) -> dict[str, Tag]:
    named: dict[str, Tag] = {}
    for tag in tags:
        name = document.need(tag, "csname")
        if not name or named.setdefault(name, tag) is not tag:
            raise EntendreError(f"the csname {name!r} is empty or taken; give each its own", document.place(tag))
    return named


def _units(document: Document, owner: Tag, allowed: tuple[str, ...]) -> tuple[list[str], list[str]]:
    concepts: list[str] = []
    words: list[str] = []
    for tag in owner:
        if tag.tag not in allowed:
            raise EntendreError(
                f"found <{tag.tag}> in <{owner.tag}>; it holds {', '.join(allowed)}", document.place(tag)
            )
        if tag.tag in _UNITS:
            listed = (unit.removesuffix("...").strip() for unit in document.need(tag, "value").split(","))
            (concepts if tag.tag == "concept" else words).extend(unit for unit in listed if unit)
    return concepts, words
