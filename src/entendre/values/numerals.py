"""The value of one numeral, in figures or in words."""

import re

from text_to_num import text2num

_LONGEST = 24  # characters in a figure: anything longer is a code, not a quantity
_FIGURE = re.compile(
    r"(?P<whole>\d*|[1-9]\d{0,2}(?P<group>[., ])(?:\d{2,3}(?P=group))*\d{3})(?:(?P<mark>[.,])(?P<rest>\d+))?"
)
_GROUPED = re.compile(r"[1-9]\d{0,2}[.,]\d{3}")


class Numerals:
    """Reads the numerals of one language."""

    def __init__(self, language: str, decimal_mark: str, spellings: dict[str, str]) -> None:
        self._language, self._decimal_mark, self._spellings = language, decimal_mark, spellings

    def value(self, said: str) -> float | None:
        """The number that the words make, if they make one."""
        if said[0] <= "9":
            if len(said) > _LONGEST:
                return None
            return int(said) if said.isdecimal() else self._figure(said)
        known = self._spellings
        spelled = " ".join([known.get(word, word) for word in said.split()]) if " " in said else said
        try:
            return int(text2num(known.get(spelled, spelled), self._language))
        except ValueError:
            return None

    def _figure(self, written: str) -> float | None:
        sign = -1 if written[0] == "-" else 1
        written = written.lstrip("- ")
        if _GROUPED.fullmatch(written) and self._decimal_mark not in written:
            return sign * int(written[:-4] + written[-3:])
        match = _FIGURE.fullmatch(written)
        if not match or (match["mark"] and match["mark"] == match["group"]):
            return None
        whole = match["whole"].replace(match["group"] or " ", "")
        return sign * (float(f"{whole}.{match['rest']}") if match["mark"] else int(whole))
