"""A reading while the rules work on it: its words, its cues, and which segment owns each word."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Set
from dataclasses import dataclass
from functools import cached_property
from operator import attrgetter, itemgetter

from msgspec.structs import replace

from entendre import values
from entendre.dialogue.cues import BREAK, IDIOM, Cue, cues_of
from entendre.dialogue.habits import Habits
from entendre.dictionary.call import Call
from entendre.dictionary.dictionary import Dictionary
from entendre.dictionary.lexicon import Lexicon
from entendre.dictionary.runs import Run, Spellings, covering, longest, spell
from entendre.dictionary.tidy import arrange
from entendre.records import Element, Frame, Mode, Result, Segment, flat_frame
from entendre.words.tokeniser import PAUSE, split

_LOW, _HIGH = attrgetter("low"), attrgetter("high")
BY_RULE = 0.9  # the confidence of a segment that a rule made or changed


@dataclass(slots=True, eq=False)
class Placed:
    """A segment over `words[low:high]`. `index` is what the frames call it."""

    segment: Segment
    low: int
    high: int
    index: int


class Draft:
    """Rules change the draft, and `finish` writes it back to the result."""

    def __init__(self, result: Result, call: Call, dictionary: Dictionary, habits: Habits) -> None:
        self.result, self.call, self.dictionary, self.habits = result, call, dictionary, habits
        self.text = result.text
        self.language = cues_of(dictionary.language)
        self.words = split(self.text)
        self.said = [word.folded for word in self.words]
        self.set_cues(self.language.find(self.said))
        self.owners: list[Placed | None] = [None] * len(self.words)
        self._segments = dict(enumerate(result.segments))
        self._next = len(result.segments)
        self._changed = False
        self._runs: dict[str, list[Run]] = {}
        for index, segment in self._segments.items():
            if segment.start is not None and segment.end is not None:
                self._own(Placed(segment, *covering(self.words, segment.start, segment.end), index))

    def placed(self, low: int = 0, high: int | None = None) -> list[Placed]:
        """The segments that touch these words, in order."""
        return [owner for owner in dict.fromkeys(self.owners[low:high]) if owner]

    def lexicon(self, placed: Placed) -> Lexicon:
        """The dictionary's entry for the segment's attribute."""
        return self.dictionary.attributes[placed.segment.attribute]

    def between(self, low: int, high: int) -> str:
        """The text of these words."""
        return self.text[self.words[low].start : self.words[high - 1].end]

    def pause_before(self, at: int) -> bool:
        """Whether punctuation, other than round a filler, or an end of the turn comes before this word."""
        if not 0 < at < len(self.words):
            return True
        return self.words[at].gap >= PAUSE and self.language.fillers.isdisjoint(self.said[at - 1 : at + 1])

    def ends_phrase(self, at: int) -> bool:
        """Whether the word at `at` is no noun that a number before it might count."""
        return self.pause_before(at) or self.said[at] in self.language.padding or self.owners[at] is not None

    def set_cues(self, cues: list[Cue]) -> None:
        """Hold these cues, and in `cued` the places of their words of negation and correction."""
        self.cues = cues
        self.cued = {at for cue in cues if cue.kind not in (BREAK, IDIOM) for at in range(cue.low, cue.high)}

    def outside(self, cue: Cue) -> bool:
        """Whether no segment holds a word of the cue."""
        return not any(self.owners[cue.low : cue.high])

    def cues_in(self, low: int, high: int) -> list[Cue]:
        """The cues that touch these words."""
        return self.cues[bisect_right(self.cues, low, key=_HIGH) : bisect_left(self.cues, high, key=_LOW)]

    def values_in(self, lexicon: Lexicon, low: int, high: int) -> list[Run]:
        """The attribute's known values that touch these words."""
        runs = self.values_of(lexicon)
        return runs[bisect_right(runs, low, key=itemgetter(1)) : bisect_left(runs, high, key=itemgetter(0))]

    def values_of(self, lexicon: Lexicon) -> list[Run]:
        """Where the turn says a value that the attribute is known to have, from left to right."""
        if lexicon.name not in self._runs:
            self._runs[lexicon.name] = longest(self._matches(lexicon))
        return self._runs[lexicon.name]

    def _matches(self, lexicon: Lexicon) -> Iterator[Run]:
        yield from (covering(self.words, *span) for span in lexicon.spans(self.text, self.call))
        known: list[Set[str]] = [book.rows.keys() for book in lexicon.books(self.call) if book is not lexicon.labelled]
        for keys in (*known, self.habits.seen_sets.get(lexicon.name)):
            if keys:
                yield from self._spellings.of(keys)

    @cached_property
    def _spellings(self) -> Spellings:
        return Spellings(self.words)

    def numerals_of(self, lexicon: Lexicon) -> list[Run]:
        """The numbers that are values of a typed attribute once it is known to be meant, as "seven" for a time."""
        reader = lexicon.reader
        return [run for run in self._numerals if reader and reader.at(self.between(*run), self.call.clock) is not None]

    @cached_property
    def _numerals(self) -> list[Run]:
        language = self.dictionary.language
        found = (match for kind in ("number", "ordinal") for match in values.find(kind, self.text, language=language))
        return longest(covering(self.words, start, end) for start, end, _ in found)

    def put(self, run: Run, attribute: str, specifier: str | None, mode: Mode = "+") -> Placed:
        """Make these words one segment, in place of any that they touch."""
        old = self.placed(*run)
        for placed in old:
            self.remove(placed)
        start, end = self.words[run[0]].start, self.words[run[1] - 1].end
        if reader := self.dictionary.readers.get(attribute):
            start = reader.rules.grammar.scanner.opening(self.text, start)
        segment = Segment(
            mode=mode,
            attribute=attribute,
            specifier=specifier,
            start=start,
            end=end,
            text=self.text[start:end],
            confidence=BY_RULE,
        )
        self.dictionary.normalise(segment, self.call)
        new = Placed(segment, *run, old[0].index if old else self._next)
        self._segments[new.index] = segment
        self._next += 1
        self._changed = True
        self._own(new)
        return new

    def reassign(self, run: Run, attribute: str, specifier: str | None) -> Placed:
        """Give a value's words this role. A segment of the same attribute keeps its span and its mode."""
        for old in self.placed(*run):
            if old.segment.attribute == attribute and old.low <= run[0] and run[1] <= old.high:
                span = run if old.segment.unresolved else (old.low, old.high)
                return self.put(span, attribute, specifier, old.segment.mode)
        return self.put(run, attribute, specifier)

    def is_unknown(self, placed: Placed) -> bool:
        """Whether nothing but the engine takes these words for a value."""
        segment, lexicon = placed.segment, self.lexicon(placed)
        if spell(self.words[placed.low : placed.high]) in self.habits.seen_sets.get(lexicon.name, ()):
            return False
        if segment.unresolved is True:
            return True
        listed = (placed.low, placed.high) in self.values_in(lexicon, placed.low, placed.high)
        return lexicon.open and segment.value == segment.text and not listed

    def set_mode(self, placed: Placed, mode: Mode) -> None:
        """Change a segment's mode. If its attribute forbids that mode, the reading becomes doubtful."""
        if mode in self.lexicon(placed).modes:
            placed.segment = replace(placed.segment, mode=mode)
        else:
            placed.segment = replace(placed.segment, confidence=(placed.segment.confidence or 1.0) * (1 - BY_RULE))
            self.result.confidence *= 1 - BY_RULE
        self._segments[placed.index] = placed.segment
        self._changed = True

    def set_value(self, placed: Placed, value: object) -> None:
        """Change a segment's value."""
        self._segments[placed.index] = placed.segment = replace(placed.segment, value=value)
        self._changed = True

    def remove(self, placed: Placed) -> None:
        """Take a segment out."""
        self.owners[placed.low : placed.high] = [None] * (placed.high - placed.low)
        del self._segments[placed.index]
        self._changed = True

    def finish(self) -> None:
        """Write the segments to the result, and make its frames point to them."""
        if not self._changed:
            return
        result, old = self.result, self.result.segments
        if result.frames and result.frames == [flat_frame(result.frames[0].name, old)]:
            result.segments, _ = arrange(self._segments, [])
            result.frames = [flat_frame(result.frames[0].name, result.segments)]
            return
        frames = [self._renamed(frame) for frame in result.frames]
        if frames:
            new = [index for index in self._segments if index >= len(old)]
            frames[0].elements += [Element(self._segments[index].attribute, index) for index in new]
        result.segments, result.frames = arrange(self._segments, frames)

    def _renamed(self, frame: Frame) -> Frame:
        """A copy, in which an element named after its segment's attribute still is."""
        elements = []
        for element in frame.elements:
            name, index = element.name, element.segment
            if index is not None and index in self._segments and name == self.result.segments[index].attribute:
                name = self._segments[index].attribute
            elements.append(Element(name, index, element.frame and self._renamed(element.frame), element.ref))
        return replace(frame, elements=elements)

    def _own(self, placed: Placed) -> None:
        self.owners[placed.low : placed.high] = [placed] * (placed.high - placed.low)
