"""From text to the words of the value grammars.

These are the tokeniser's words, folded by its table, plus the few marks that change a value: the sign
of `-5`, the dash of `3-5`, the stop of `20. May I`. One regular expression finds them in less time than a
call into compiled code takes.
"""

import re

MARKS = frozenset("-,.")
_WORD = re.compile(
    r"""[a-z]+(?![^\W\d_])
      | (?:^-\ ?|(?<![^\s(])-)? (?:[0-9]+|(?<![^\s(-])[.,][0-9]+) (?:[.,:/][0-9]+)*
      | [\u0e00-\u0eff\u3040-\u9fff]            # scripts without spaces
      | [^\W\d_\u0e00-\u0eff\u3040-\u9fff]+
      | [%$+°£¥\u20a0-\u20bf]
      | -(?=\ ?[0-9$£€]) | (?<=\ )-(?=\ )
      | (?<=[0-9]),(?=\ [0-9])
      | (?<=[0-9])\.(?=\s+\w) | [!?;](?=\s*\w)""",
    re.VERBOSE,
)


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


_FOLDING = _Folding({ord(dash): "-" for dash in "‐‑–—−"})


def scan(text: str) -> list[str]:
    """The folded words of a text."""
    return _WORD.findall(text.lower() if text.isascii() else text.translate(_FOLDING))


def scan_with_offsets(text: str) -> tuple[list[str], list[tuple[int, int]]]:
    """The folded words, and where each starts and ends in the text."""
    pieces = [_FOLDING[ord(character)] for character in text]
    origins = [at for at, piece in enumerate(pieces) for _ in piece] + [len(text)]
    matches = list(_WORD.finditer("".join(pieces)))
    # A word runs up to the next folded character, so that it keeps its combining accents.
    spans = [(origins[m.start()], max(origins[m.end()], origins[m.end() - 1] + 1)) for m in matches]
    return [match[0] for match in matches], spans
