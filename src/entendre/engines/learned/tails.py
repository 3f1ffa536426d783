"""Punctuation that belongs to the segment before it, as in "9 p. m." or "Intro (live)".

The tagger sees words only, so it cannot tell.
"""

import re
from collections import Counter
from collections.abc import Mapping, Sequence

from entendre.records import Record

CLOSING = {")": "(", "]": "[", "»": "«", "”": "“", '"': '"'}
_LAST_WORD = re.compile(r"([^\W\d_]+|\d)$")
_INITIALS = re.compile(r"\b\w\.\w\.$")
_LONGEST = 12


def learn_tails(records: Sequence[Record]) -> dict[str, list[str]]:
    """For each mark of punctuation, the words after which most labelled spans take it in.

    The key "" is there if most spans leave out the last dot of initials that end the text, as a full stop.
    """
    votes: Counter[tuple[str, str]] = Counter()
    for record in records:
        text = record.text or ""
        for segment in record.segments:
            if not (end := segment.end) or segment.start is None:
                continue
            if len(text) - end < 2 and _INITIALS.search(text, max(len(text) - 5, 0)):
                votes["", "."] += 1 if end < len(text) else -1
            elif _is_mark(text[end - 1]) and end - segment.start > 1:
                votes[text[end - 1], _last_word(text, end - 1)] += 1
            elif _is_mark(text[end : end + 1]):
                votes[text[end], _last_word(text, end)] -= 1
    tails: dict[str, list[str]] = {mark: [] for mark in CLOSING}
    for (mark, word), balance in votes.items():
        if balance > 0 and word:
            tails.setdefault(mark, []).append(word)
    return tails


def true_end(text: str, start: int, end: int, tails: Mapping[str, Sequence[str]]) -> int:
    """Where a span of words ends, when what follows it is one of `tails`."""
    mark = text[end : end + 1]
    if not mark:
        return end - text.endswith(".")
    if mark not in CLOSING:
        return end + (_last_word(text, end) in tails[mark])
    opened = text.count(CLOSING[mark], start, end)
    return end + (opened % 2 == 1 if CLOSING[mark] == mark else opened > text.count(mark, start, end))


def _is_mark(character: str) -> bool:
    return character != "" and character in ".!?'’"


def _last_word(text: str, end: int) -> str:
    """All single letters count as one word, since they are all initials."""
    found = _LAST_WORD.search(text, max(end - _LONGEST, 0), end)
    return "" if not found or found[0].isdigit() else "a" if len(found[0]) == 1 else found[0].casefold()
