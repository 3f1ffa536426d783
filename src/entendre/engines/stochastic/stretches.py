"""Training examples as the concept model sees them: stretches of tokens, each with one concept."""

from bisect import bisect_left, bisect_right
from operator import attrgetter

from msgspec import Struct

from entendre.records import Mode, Record, Segment

_LOW, _START, _END = map(attrgetter, ("low", "start", "end"))


# The collector is spared these three: walking a large corpus of them took a third of the training time.
class Token(Struct, gc=False):
    """A TOKEN row."""

    key: int
    low: int
    high: int
    start: int
    end: int
    id: int
    score: float


class Stretch(Struct, gc=False):
    """A segment, or the words between two; then `segment` is None. It covers words low to high - 1."""

    segment: Segment | None
    mode: Mode
    low: int
    high: int
    ids: list[int]


class Example(Struct, gc=False):
    """A record, cut into stretches."""

    record: Record
    words: list[Token]
    classes: list[Token]
    stretches: list[Stretch]

    def classes_in(self, stretch: Stretch) -> list[Token]:
        """The classes that cover words of this stretch alone."""
        low, high = bisect_left(self.classes, stretch.low, key=_LOW), bisect_left(self.classes, stretch.high, key=_LOW)
        return [token for token in self.classes[low:high] if token.high <= stretch.high]


def cut(record: Record, words: list[Token], propagate_modes: bool) -> list[Stretch]:
    """The stretches of a record that has these words."""
    stretches: list[Stretch] = []
    ids = [word.id for word in words]
    done = 0
    for segment in record.segments:
        if segment.start is None or segment.end is None:
            continue
        low = bisect_right(words, segment.start, done, key=_END)
        high = bisect_left(words, segment.end, low, key=_START)
        if low == high:
            continue
        if done < low:
            # Section 4.3: a bigram carries a mode across `null` only if `null` has that mode.
            between = propagate_modes and stretches and stretches[-1].mode == segment.mode
            stretches.append(Stretch(None, segment.mode if between else "+", done, low, ids[done:low]))
        stretches.append(Stretch(segment, segment.mode, low, high, ids[low:high]))
        done = high
    if done < len(words):
        stretches.append(Stretch(None, "+", done, len(words), ids[done:]))
    return stretches
