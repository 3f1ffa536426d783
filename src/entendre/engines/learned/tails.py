"""Punctuation that belongs to the segment before it, as in "9 p. m." or "Intro (live)".

The tagger sees words only, so it cannot tell.
"""

import re
from collections import Counter
from collections.abc import Mapping, Sequence

from entendre.records import Record

CLOSING = {")": "(", "]": "[", "»": "«", "”": "“", '"': '"'}
_LAST_WORD = re.compile(r"([^\W\d_]+|\d)$")
_LONGEST = 12


def learn_tails(records: Sequence[Record]) -> dict[str, list[str]]:
    """For each mark of punctuation, the words after which most labelled spans take it in."""
    votes: Counter[tuple[str, str]] = Counter()
    for record in records:
        text = record.text or ""
        for segment in record.segments:
            if not (end := segment.end) or segment.start is None:
                continue
            if _is_mark(text[end - 1]) and end - segment.start > 1:
                votes[text[end - 1], _last_word(text, end - 1)] += 1
            elif _is_mark(text[end : end + 1]):
                votes[text[end], _last_word(text, end)] -= 1
    tails: dict[str, list[str]] = {mark: [] for mark in CLOSING}
    for (mark, word), balance in votes.items():
        if balance > 0 and word and mark not in CLOSING:
            tails.setdefault(mark, []).append(word)
    return tails


def takes_tail(text: str, start: int, end: int, tails: Mapping[str, Sequence[str]]) -> bool:
    """Whether `text[end]`, which is one of `tails`, belongs to the span before it."""
    mark = text[end]
    if mark not in CLOSING:
        return _last_word(text, end) in tails[mark]
    opened = text.count(CLOSING[mark], start, end)
    return opened % 2 == 1 if CLOSING[mark] == mark else opened > text.count(mark, start, end)


def _is_mark(character: str) -> bool:
    return character != "" and character in ".!?'’"


def _last_word(text: str, end: int) -> str:
    """All single letters count as one word, since they are all initials."""
    found = _LAST_WORD.search(text, max(end - _LONGEST, 0), end)
    return "" if not found or found[0].isdigit() else "a" if len(found[0]) == 1 else found[0].casefold()
