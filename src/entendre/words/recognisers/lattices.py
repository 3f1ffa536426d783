"""The text formats: SRILM's word meshes, and HTK's lattices with PocketSphinx's dialect of them."""

import math
import re
from collections.abc import Iterator
from typing import Any

from entendre import limits
from entendre.errors import EntendreError
from entendre.words.graphs import (
    Arc,
    Choice,
    Graph,
    Link,
    chain,
    check_size,
    connect,
    log,
    shaped,
    transitions,
)

# Sentence ends, silence and noises, such as !NULL, *DELETE*, </s>, [NOISE] and ++UM++.
_NO_WORD = re.compile(r"![A-Z_]+|\*DELETE\*|-pau-|<[^<>]*>|\[[^\[\]]*\]|\+\+.*\+\+")
_VARIANT = re.compile(r"(?<=.)\(\d+\)$")
_MESH_LINES = ("name", "numaligns", "posterior", "align", "reference", "hyps", "info", "time")

# A quote that nothing closes belongs to the word: PocketSphinx writes W='em.
_FIELD = re.compile(r"""(?<!\S)(\w+)=(?:"((?:[^"\\]|\\.)*)"(?!\S)|'([^'=]*)'(?!\S)|(\S*))""")
_ESCAPE = re.compile(rb"\\([0-3][0-7]{2}|.)")
_SHORT = {"NODES": "N", "LINKS": "L", "WORD": "W", "START": "S", "END": "E", "acoustic": "a", "language": "l"}
_SCALES = {"a": "acscale", "l": "lmscale", "r": "prscale"}  # of acoustic, language and pronunciation scores
_LARGEST = 1e9  # No recogniser's number comes near it, and sums of larger ones lose their precision.
_MOST_LINES = 3 * limits.ARCS

Fields = dict[str, str]


def read_mesh(data: Any) -> Graph:
    """A confusion network. Its total posterior is not needed, since each bin is normalised."""
    bins: dict[float, list[Choice]] = {}
    declared, arcs = None, 0
    for place, line in _lines(data):
        kind, *fields = line.split()
        if kind not in _MESH_LINES:
            raise EntendreError(f"no line of a word mesh starts with {kind!r:.40}; give a mesh's text", place)
        if kind == "numaligns":
            if declared is not None:
                raise EntendreError("a second mesh starts here; give one for each turn", place)
            declared = _number("".join(fields), place)
        elif kind == "align":
            if len(fields) % 2 == 0:
                raise EntendreError("a word lacks its probability; write: align 0 red 0.7 bed 0.3", place)
            arcs += len(fields) // 2
            check_size(arcs, limits.ARCS, "arcs")
            bins.setdefault(_number(fields[0], place), []).extend(
                Choice(_word(word), _probability(p, place)) for word, p in zip(fields[1::2], fields[2::2], strict=True)
            )
    if declared is not None and len(bins) < declared:
        raise _cut_short(len(bins), declared, "bins")
    return chain([bins[position] for position in sorted(bins)])


def read_htk(data: Any) -> Graph:
    """A lattice, weighed by its links' posteriors if all have one, and otherwise by their scores."""
    header, words, links = _htk_parts(data)
    start, end = header.get("start"), header.get("end")
    # A node's word is on every path through the node, whichever of its links carries the score.
    arcs = [Arc(link["S"], link["E"], _word(link.get("W", words.get(link["E"], "")))) for _, link in links]
    if all("p" in link for _, link in links):
        for arc, (place, link) in zip(arcs, links, strict=True):
            arc.p = _probability(link["p"], place)
        weighed = transitions(arcs)
    else:
        weighed = list(_scored(header, arcs, links))

    entered = {arc.target for arc in arcs}
    starts = [start] if start else [*dict.fromkeys(str(arc.source) for arc in arcs if arc.source not in entered)]
    openings: list[Link] = [(-1, node, _word(words.get(node, "")), 0.0) for node in starts or words]
    return connect(openings + weighed, -1, end)


def _htk_parts(data: Any) -> tuple[Fields, Fields, list[tuple[str, Fields]]]:
    """The header, each node's word, and each link with its place."""
    header: Fields = {}
    words: Fields = {}
    links = []
    for place, line in _lines(data):
        fields = {_SHORT.get(key, key): a or b or c for key, a, b, c in _FIELD.findall(line)}
        if not fields:
            raise EntendreError(f"found {line!r:.40} where key=value should be; give a lattice's text", place)
        if "W" in fields:
            fields["W"] = _unescaped(fields["W"], place)
        if "J" in fields:
            if not fields.get("S") or not fields.get("E"):
                raise EntendreError("a link lacks S= or E=; give the nodes that it joins", place)
            links.append((place, fields))
            check_size(len(links), limits.ARCS, "arcs")
        elif "SUBLAT" in fields or ("I" in fields and "L" in fields):
            raise EntendreError("sub-lattices are not read; expand them first", place)
        elif "I" in fields:
            words[fields["I"]] = fields.get("W", "")
        elif "N" in fields and "N" in header:
            raise EntendreError("a second lattice starts here; give one for each turn", place)
        else:
            header |= fields
            check_size(int(_number(fields.get("L", "0"), place)), limits.ARCS, "arcs")
    if len(links) < (declared := _number(header.get("L", "0"), "the header")):
        raise _cut_short(len(links), declared, "links")
    for place, link in links if words else ():
        if link["S"] not in words or link["E"] not in words:
            raise EntendreError("a link joins a node that no I= line defines; check its S= and E=", place)
    return header, words, links


def _scored(header: Fields, arcs: list[Arc], links: list[tuple[str, Fields]]) -> Iterator[Link]:
    def setting(key: str, default: float) -> float:
        return _number(header[key], "the header") if key in header else default

    base, penalty, language = setting("base", math.e), setting("wdpenalty", 0.0), setting("lmscale", 1.0)
    if base < 0 or base == 1:
        raise EntendreError(f"base={base:g} is no base of logarithms; give 0 for plain probabilities")
    unit = math.log(base) if base else 1.0
    scales = [(field, setting(key, 1.0)) for field, key in _SCALES.items()]
    for arc, (place, link) in zip(arcs, links, strict=True):
        score = unit * penalty if arc.word else 0.0
        for field, scale in scales:
            if field in link:
                score += scale * (unit * _number(link[field], place) if base else log(_probability(link[field], place)))
        # In the language model's units the best path is the same, and posteriors are not all 0 or 1.
        yield arc.source, arc.target, arc.word, max(-_LARGEST, min(score / max(language, 1.0), _LARGEST))


def _lines(data: Any) -> Iterator[tuple[str, str]]:
    text = shaped(data, str, "the file's text, as one string")
    check_size(text.count("\n"), _MOST_LINES, "lines")
    for number, line in enumerate(text.split("\n"), 1):
        if (line := line.strip()) and not line.startswith("#"):
            yield f"line {number}", line


def _word(token: str) -> str:
    return "" if _NO_WORD.fullmatch(token) else _VARIANT.sub("", token)


def _unescaped(token: str, place: str) -> str:
    """HTK writes a backslash before a quote, and the bytes of other alphabets in octal."""
    if "\\" not in token:
        return token
    try:
        return _ESCAPE.sub(lambda m: bytes([int(m[1], 8)]) if len(m[1]) == 3 else m[1], token.encode()).decode()
    except UnicodeError:
        raise EntendreError(f"the word {token!r:.40} is not UTF-8; convert the lattice", place) from None


def _number(text: str, place: str) -> float:
    try:
        number = float(text)
    except ValueError:
        number = math.nan
    if not abs(number) <= _LARGEST:
        raise EntendreError(f"{text!r:.40} is not a finite number of a usual size; correct it", place)
    return number


def _probability(text: str, place: str) -> float:
    if (number := _number(text, place)) < 0:
        raise EntendreError(f"the probability {number:g} is negative; give a number from 0 up", place)
    return number


def _cut_short(found: int, declared: float, what: str) -> EntendreError:
    return EntendreError(f"found {found:,} {what} of the {declared:,.0f} declared; give the whole file")
