"""What each character is to the tokeniser, and its letters once case and Latin accents are gone.

Describing all of Unicode takes a second, so rows are filled as characters turn up.
"""

import re
import unicodedata
from codecs import utf_32_le_encode

import numpy as np

from entendre.maths.arrays import Ints

SPACE, LETTER, DIGIT, MARK, SOLO, APOSTROPHE, HYPHEN, PAUSE, STOP, OTHER = range(10)
MOST_LETTERS = 3

# By code point: the kind, then up to MOST_LETTERS folded code points, padded with 0.
CHARACTERS: Ints = np.zeros((0x110000, 1 + MOST_LETTERS), np.int32)

_PUNCTUATION = {
    **dict.fromkeys("'’‘ʼ`´′", APOSTROPHE),
    **dict.fromkeys("-‐‑_", HYPHEN),
    **dict.fromkeys(",;:–—、，；：،؛", PAUSE),
    **dict.fromkeys(".!?…。！？؟।\n", STOP),
    **dict.fromkeys("%‰&@#％", SOLO),
}
# Scripts written without spaces: each character is a word.
_UNSPACED: tuple[str, ...] = (
    "CJK",
    "IDEOGRAPHIC",
    "HIRAGANA",
    "KATAKANA",
    "HALFWIDTH KATAKANA",
    "THAI",
    "LAO",
    "KHMER",
)
_UNSPACED += ("MYANMAR", "TIBETAN")
_UNFOLDED = str.maketrans({"œ": "oe", "æ": "ae", "ı": "i", "ø": "o", "ł": "l"})
_ACCENTS = range(0x300, 0x370)
_VARIATIONS = range(0xFE00, 0xFE10)
_BEYOND_ASCII = re.compile(r"[^\0-\x7f]")
_described: set[str] = set()


def code_points(text: str) -> Ints:
    """The text as an array, with each of its characters described in CHARACTERS."""
    return np.frombuffer(code_bytes(text), np.int32)


def code_bytes(text: str) -> bytes:
    """The bytes of `code_points`."""
    if not text.isascii() and (fresh := set(_BEYOND_ASCII.findall(text)) - _described):
        _describe(fresh)
    return utf_32_le_encode(text, "surrogatepass")[0]


def _describe(characters: set[str]) -> None:
    for character in characters:
        kind = _kind(character)
        letters = _letters(character, kind)[:MOST_LETTERS]
        CHARACTERS[ord(character), : 1 + len(letters)] = [kind, *letters]
    _described.update(characters)


def _kind(character: str) -> int:
    if character in _PUNCTUATION:
        return _PUNCTUATION[character]
    category = unicodedata.category(character)
    if category == "Nd":
        return DIGIT
    if character == "\u200b" or category[0] == "Z" or category in ("Cc", "Cs"):
        return SPACE
    if category[0] == "M" or category == "Cf" or 0x1F3FB <= ord(character) <= 0x1F3FF:
        return MARK
    if category[0] == "L":
        return SOLO if unicodedata.name(character, "").startswith(_UNSPACED) else LETTER
    return OTHER if category[0] == "P" or category == "Sk" else SOLO


def _letters(character: str, kind: int) -> list[int]:
    if kind == DIGIT:
        return [ord("0") + unicodedata.decimal(character)]
    if kind == SPACE or unicodedata.category(character) == "Cf":
        return []
    folded = unicodedata.normalize("NFKD", unicodedata.normalize("NFKD", character).casefold())
    codes = map(ord, folded.translate(_UNFOLDED))
    return [code for code in codes if code not in _ACCENTS and code not in _VARIATIONS]


_describe({chr(code) for code in range(128)})
