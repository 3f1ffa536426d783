"""Users' regular expressions, run by RE2, whose time is linear in the text."""

from itertools import islice
from typing import Any

from entendre.errors import EntendreError

_MATCHES = 256  # each search is linear, but searching again after every character is not


def compile_pattern(pattern: str, attribute: str) -> Any:
    """The pattern, blind to case, since a recogniser gives none."""
    import re2

    if "\\C" in pattern.replace("\\\\", ""):
        raise EntendreError(f"the pattern {pattern!r} of {attribute!r} holds \\C, which cuts characters; use a dot")
    options = re2.Options()
    options.case_sensitive = options.log_errors = False
    options.longest_match = options.never_capture = True
    try:
        return re2.compile(pattern, options)
    except (re2.error, UnicodeError) as error:
        reason = error.args[0].decode(errors="replace") if isinstance(error.args[0], bytes) else error
        raise EntendreError(
            f"the pattern {pattern!r} of {attribute!r} is faulty ({reason}); "
            "use RE2 syntax, which has no look-around or back-reference"
        ) from None


def matches(patterns: list[Any], text: str) -> list[tuple[int, int]]:
    """The spans of the matches that cut no run of letters or of digits."""
    if not text.isascii():
        text = text.encode(errors="replace").decode()  # RE2 refuses lone surrogates
    spans = (match.span() for pattern in patterns for match in islice(pattern.finditer(text), _MATCHES))
    return [(start, end) for start, end in spans if start < end and not (_cuts(text, start) or _cuts(text, end))]


def _cuts(text: str, at: int) -> bool:
    pair = text[at - 1 : at + 1] if at else ""
    return len(pair) == 2 and (pair.isalpha() or pair.isdigit())
