"""Turns packed together, so that compiled code is entered once for all of them."""

from array import array
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple
from zlib import crc32

import numpy as np
from msgspec import Struct

from entendre.maths.arrays import Floats, Ints, Keys, Table
from entendre.maths.compiled import kernel
from entendre.maths.scratch import Scratch, address_of, array_at, copy_rows, take
from entendre.words.characters import code_bytes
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


_RICH = -1  # opens a turn of which more than the text is known


def pack(requests: Sequence[Request | str]) -> bytes:
    """What `unpack` reads. A string is a turn of which only the text is known.

    Each further argument of a compiled call costs as much as tagging a word, so all is one run of bytes: four
    counts, the integers of each turn, the texts' code points, and the keys and counts of what was heard.
    """
    texts: list[str] = []
    integers: list[int] = []
    heard: list[Heard] = []
    for request in requests:
        if isinstance(request, str):
            integers.append(len(request))
            texts.append(request)
            continue
        own = [request.prompt, *request.texts] if request.prompt else request.texts
        expects = _hashes(tuple(request.expects)) if request.expects else ()
        grams = len(request.heard.keys) if request.heard else 0
        integers += _RICH, len(own), grams, len(expects), 5 * len(request.spans), len(request.allowed)
        integers += bool(request.prompt), *map(len, own), *expects
        for span in request.spans:
            integers += span
        integers += request.allowed
        texts += own
        if request.heard:
            heard.append(request.heard)
    codes = code_bytes("".join(texts))
    packed = array("i", [len(requests), len(texts), len(integers), len(codes) // 4, *integers]).tobytes() + codes
    if not heard:
        return packed
    padding = bytes(len(packed) % 8)
    return b"".join([packed, padding, *[one.keys.data for one in heard], *[one.counts.data for one in heard]])


@kernel
def unpack(packed: bytes, described: Ints, scratch: Scratch | None = None) -> Batch:
    """Tokenise what `pack` gave. `described` is CHARACTERS."""
    address = address_of(packed)
    counts = array_at(address, 4, np.int32)
    integers = array_at(address + 16, counts[2], np.int32)
    codes = array_at(address + 16 + 4 * len(integers), counts[3], np.int32)
    turns = take(scratch, (counts[0] + 1, 6), np.int32)
    lengths, numbers = take(scratch, counts[1], np.int32), take(scratch, len(integers), np.int32)
    at = texts = grams = filled = 0
    for turn in range(len(turns)):
        row = turns[turn]
        row[TEXTS], row[GRAMS], row[PROMPTED] = texts, grams, 0
        row[EXPECTS] = row[SPANS] = row[ALLOWED] = filled
        own, known = int(at < len(integers)), 0
        if own and integers[at] == _RICH:
            own, known = int(integers[at + 1]), integers[at + 3] + integers[at + 4] + integers[at + 5]
            row[SPANS], row[PROMPTED] = filled + integers[at + 3], integers[at + 6]
            row[ALLOWED] = row[SPANS] + integers[at + 4]
            grams, at = grams + integers[at + 2], at + 7
        copy_rows(lengths[texts:], integers[at:], own)
        copy_rows(numbers[filled:], integers[at + own :], known)
        at, texts, filled = at + own + known, texts + own, filled + known
    keys, weights = take(scratch, grams, np.uint64), take(scratch, grams, np.float32)
    copy_rows(keys, array_at(address + len(packed) - 12 * grams, grams, np.uint64), grams)
    copy_rows(weights, array_at(address + len(packed) - 4 * grams, grams, np.float32), grams)
    first, words, letters = scan(codes, lengths, described, scratch)
    return Batch(first, words, letters, turns, keys, weights, numbers)


@lru_cache(1024)
def _hashes(expects: tuple[str, ...]) -> list[int]:
    """`date/arrival` also counts as `date`."""
    names = dict.fromkeys(name for expected in expects for name in (expected, expected.partition("/")[0]))
    return [crc32(name.encode(errors="replace")) >> 1 for name in names]
