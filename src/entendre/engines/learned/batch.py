"""Turns packed into a few arrays, so that compiled code is entered once for all of them."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple, TypeAlias
from zlib import crc32

import numpy as np
from msgspec import Struct

from entendre.maths.arrays import Floats, Ints, Keys, Table
from entendre.maths.compiled import kernel
from entendre.words.characters import CHARACTERS, code_points
from entendre.words.heard import Heard
from entendre.words.tokeniser import scan

# Columns of `Batch.turns`, which say where each turn's runs start. PROMPTED is 1 if its first text is a prompt.
TEXTS, GRAMS, EXPECTS, SPANS, ALLOWED, PROMPTED = range(6)


class Batch(NamedTuple):
    """The words of each turn's texts, and what else is known of the turn."""

    first: Ints
    words: Table
    letters: Ints
    turns: Ints
    gram_keys: Keys  # a recogniser's words and pairs
    gram_counts: Floats
    numbers: Ints  # runs of: hashes of `expects`; (text, start, end, source, attribute); allowed roots

    def likeliest(self) -> Ints:
        """Each turn's first text that is not its prompt."""
        return self.turns[:-1, TEXTS] + self.turns[:-1, PROMPTED]

    def spoken(self) -> Table:
        """For each turn, whether that text has any word."""
        return np.diff(self.first)[self.likeliest()] > 0


class Request(Struct, gc=False):
    """One turn, before packing."""

    texts: Sequence[str]  # what was said, or the recogniser's likeliest paths
    prompt: str | None = None
    expects: Sequence[str] | None = None
    heard: Heard | None = None
    spans: Sequence[tuple[int, int, int, int, int]] = ()  # (index in texts, start, end, source, attribute)
    allowed: Sequence[int] = ()  # positions among the roots; empty allows all


_NO_KEYS, _NO_COUNTS = np.zeros(0, np.uint64), np.zeros(0, np.float32)
Packed: TypeAlias = tuple[Ints, Ints, Keys, Floats, Ints]


def pack(requests: Sequence[Request | str]) -> Packed:
    """The arguments of `unpack`. A string is a turn of which only the text is known."""
    texts: list[str] = []
    numbers: list[int] = []
    rows: list[int] = []
    heard = []
    grams = 0
    for request in requests:
        at = len(numbers)
        if isinstance(request, str):
            rows += (len(texts), grams, at, at, at, 0)
            texts.append(request)
            continue
        if request.expects:
            numbers += _hashes(request.expects)
        spans = len(numbers)
        for span in request.spans:
            numbers += span
        rows += (len(texts), grams, at, spans, len(numbers), bool(request.prompt))
        numbers += request.allowed
        if request.prompt:
            texts.append(request.prompt)
        texts += request.texts
        if request.heard:
            heard.append(request.heard)
            grams += len(request.heard.keys)
    rows += (len(texts), grams, len(numbers), 0, 0, 0)
    return (
        code_points("".join(texts)),
        np.array([len(rows), len(texts), *rows, *map(len, texts), *numbers], np.int32),
        np.concatenate([one.keys for one in heard], dtype=np.uint64) if heard else _NO_KEYS,
        np.concatenate([one.counts for one in heard], dtype=np.float32) if heard else _NO_COUNTS,
        CHARACTERS,
    )


@kernel
def unpack(codes: Ints, integers: Ints, gram_keys: Keys, gram_counts: Floats, described: Ints) -> Batch:
    """Tokenise what `pack` gave."""
    lengths = 2 + integers[0]
    numbers = lengths + integers[1]
    first, words, letters = scan(codes, integers[lengths:numbers], described)
    turns = integers[2:lengths].reshape(integers[0] // 6, 6)
    return Batch(first, words, letters, turns, gram_keys, gram_counts, integers[numbers:])


def _hashes(expects: Iterable[str]) -> list[int]:
    """`date/arrival` also counts as `date`."""
    names = dict.fromkeys(name for expected in expects for name in (expected, expected.partition("/")[0]))
    return [crc32(name.encode(errors="replace")) >> 1 for name in names]
