"""From text to the words of the value grammars.

These are the tokeniser's words, folded by its table, plus the few marks that change a value: the sign
of `-5`, the dash of `3-5`, the stop of `20. May I`. One regular expression finds them in less time than a
call into compiled code takes.
"""

import re
from collections.abc import Iterable

MARKS = frozenset("-,.")
_SIGN_REACH = 6  # characters before a word that tell a sign from a dash
# Taking the space before a word spares trying every alternative on it.
_WORD = r"""\ ?(
    [a-z]++(?![^\W\d_]|\$) | [0-9]++(?![.,:/][0-9])
  | (?:^-\ ?|(?<![^\s(])-|(?<=[$£€])(?<![0-9].)(?<![0-9]\ .)-)?      # a sign, and not the dash of 5€-10€
    (?:[0-9]+|(?<![^\s($£-])[.,][0-9]+) (?:[.,:/][0-9]+)*
  | [\u0e00-\u0eff\u3040-\u9fff]                                    # scripts without spaces
  | [a-z]{1,3}\$ | (?<![^\s(])-[$£€¥]                               # HK$, and a debt
  | [^\W\d_\u0e00-\u0eff\u3040-\u9fff]+
  | [%‰$¢+°£¥\u20a0-\u20bf] | (?<![\w=-])[<>≤≥](?==?\ ?[-0-9$£€])
  | -(?=-?\ ?[0-9$£€]) | (?<=\ )-(?=\ ) | (?<=\w)-(?=(?:DASHED)\b)
  | (?<=[0-9]),(?=\ [0-9])
  | (?<=[0-9])\.(?=\s+\w) | [!?;](?=\s*\w)
)"""


class _Folding(dict[int, str]):
    """A table for `str.translate`, filled as characters turn up."""

    def __missing__(self, code: int) -> str:
        from entendre.words import characters

        character = chr(code)
        characters.code_points(character)
        kind, *letters = characters.CHARACTERS[code].tolist()
        folded = "".join(chr(letter) for letter in letters if letter)
        if kind == characters.SPACE:
            folded = " "
        elif kind != characters.DIGIT and any(map(str.isdecimal, folded)):
            folded = character  # The ² of m² is no 2.
        self[code] = folded
        return folded


_FOLDING = _Folding({ord(dash): "-" for dash in "‐‑–—−"} | {ord("º"): "°"})


class Scanner:
    """A hyphen between letters is a mere space, as in "twenty-one", unless one of the `dashed` words follows it."""

    signs = "-‐‑–—−.,"  # that may open a figure

    def __init__(self, dashed: Iterable[str] = ()) -> None:
        names = "|".join(map(re.escape, sorted(dashed))) or "(?!)"
        self._pattern = re.compile(_WORD.replace("DASHED", names), re.VERBOSE)

    def words(self, text: str) -> list[str]:
        """The folded words of a text."""
        return self._pattern.findall(text.lower() if text.isascii() else text.translate(_FOLDING))

    def spans(self, text: str) -> list[tuple[int, int]]:
        """Where each of those words starts and ends in the text."""
        folded = text.lower() if text.isascii() else text.translate(_FOLDING)
        spans = [match.span(1) for match in self._pattern.finditer(folded)]
        if text.isascii():
            return spans
        origins = [at for at, character in enumerate(text) for _ in _FOLDING[ord(character)]] + [len(text)]
        # A word runs up to the next folded character, so that it keeps its combining accents.
        return [(origins[start], max(origins[end], origins[end - 1] + 1)) for start, end in spans]

    def opening(self, text: str, start: int) -> int:
        """Where the word at `start` begins, once it takes in a sign or a decimal point, which the tokeniser drops."""
        if not start or text[start - 1] not in self.signs:
            return start
        origin = max(0, start - _SIGN_REACH)
        spans = self.spans(text[origin : start + 1])
        return next((origin + low for low, high in spans if low < start - origin < high), start)


scan = Scanner().words  # for the words of the grammars themselves
