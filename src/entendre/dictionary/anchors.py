"""Anchors: the places where a labelled value is said outright, by name, synonym or type."""

from collections import defaultdict
from collections.abc import Sequence

from msgspec import UNSET

from entendre import values
from entendre.dictionary.dictionary import reference_time
from entendre.dictionary.phrases import identity, key_of, keys_of, phrases_of
from entendre.dictionary.runs import Run, covering, stretches
from entendre.dictionary.typed import Reader
from entendre.domain import Domain
from entendre.records import Record, Segment
from entendre.words.tokeniser import Word

_TRIALS = 20  # failures of a type on an attribute, with no success, after which it is no longer tried


class Anchors:
    """Finds the anchors of segments that have no span."""

    def __init__(self, domain: Domain, records: Sequence[Record], language: str) -> None:
        self._language = language
        self._domain = domain
        self._keys: defaultdict[tuple[str, bytes], set[str]] = defaultdict(set)
        self._failures: defaultdict[tuple[str, str], float] = defaultdict(float)
        wanted = {segment.attribute for record in records for segment in record.segments if segment.start is None}
        for name in wanted & domain.attributes.keys():
            phrases, meanings = phrases_of(domain.attributes[name].values)
            for key, value in zip(keys_of(phrases), meanings, strict=True):
                self._keys[name, identity(value)].add(key)
        for record in records:
            for segment in record.segments:
                if segment.attribute in wanted and segment.start is not None and segment.value is not UNSET:
                    self._keys[segment.attribute, identity(segment.value)].add(key_of(segment.text or ""))

    def of(self, segment: Segment, record: Record, words: Sequence[Word]) -> list[Run]:
        """The runs of words that say the segment's value, or its `text` if it has one."""
        if segment.text and (runs := stretches(words, {key_of(segment.text)})):
            return runs
        value = segment.value
        if value is UNSET or value is None:
            return []
        keys = self._keys[segment.attribute, identity(value)]
        if type(value) in (str, int, float):
            keys.add(key_of(str(value)))
        runs = stretches(words, keys)
        if any(map(str.isdigit, str(value))):
            runs += [run for run in self._typed(segment, record, words) if run not in runs]
        return runs

    def _typed(self, segment: Segment, record: Record, words: Sequence[Word]) -> list[Run]:
        declared = self._domain.attributes.get(segment.attribute)
        now = reference_time(record)
        for kind in [declared.type] if declared and declared.type in values.TYPES else values.TYPES:
            if self._failures[segment.attribute, kind] >= _TRIALS:
                continue
            for past in (False, True) if kind in values.CLOCK_TYPES else (False,):
                found = Reader(kind, self._language, past).find(record.text or "", now)
                spans = [(start, end) for start, end, value in found if segment.value in (value, str(value))]
                if spans:
                    self._failures[segment.attribute, kind] = float("-inf")
                    return [covering(words, start, end) for start, end in spans]
            self._failures[segment.attribute, kind] += 1
        return []
