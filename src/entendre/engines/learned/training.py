"""The course of training.

A small corpus trains a committee of networks, since each alone depends much on its luck; a large one trains
one or two. Each network first leaves a fold of the examples out, and is tried on it for calibration. It then goes on
with them all, so that calibration costs no second training.
"""

import os
from collections import defaultdict
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

import numpy as np
from msgspec import Struct

from entendre.dictionary.dictionary import Dictionary
from entendre.engines.learned.acts import find_acts
from entendre.engines.learned.chunks import chunk_of
from entendre.engines.learned.committee import join
from entendre.engines.learned.echoes import find_echoes
from entendre.engines.learned.engine import LearnedEngine
from entendre.engines.learned.learner import Learner
from entendre.engines.learned.lessons import row_keys, take_inventory
from entendre.engines.learned.linking import learn_links
from entendre.engines.learned.marks import LISTED, SEEN, phrase_table
from entendre.engines.learned.names import named_examples
from entendre.engines.learned.network import StoredLexicon, Weights
from entendre.engines.learned.scope import fit_rejection, off_topic
from entendre.engines.learned.syllabus import Syllabus, example_turn
from entendre.engines.learned.wording import learn_wording
from entendre.languages import facts
from entendre.maths.arrays import Floats, Longs
from entendre.progress import Progress
from entendre.records import MODES, Mode, Record
from entendre.values import TYPES
from entendre.values.recogniser import recogniser
from entendre.words.heard import Heard
from entendre.words.vectors import Vectors

Done = TypeVar("Done")

_PASSES, _WORDS = 9.0, 110_000  # passes over a corpus of that many words; a smaller one gets more
_VARIED_WORDS = 60_000  # A corpus is varied until it has about this many words.
_OFF_TOPIC = 1 / 6  # off-topic sentences in a pass, for each example
_PAUSE = 0.7  # the share of training after which a network is tried
_TINY_WORDS, _LARGE_WORDS, _HUGE_WORDS = 2_500, 30_000, 400_000
_MANY_LABELS = 64
_COMMITTEE_PASSES = 0.8  # of each member, as a share of a lone network's


class _Member(Struct):
    learner: Learner
    random: np.random.Generator
    held_out: list[int]
    reached: float = 0.0  # the share of its training that is done


def committee_for(records: Sequence[Record]) -> tuple[int, int]:
    """How many networks these examples train, and so how many folds they need; and each network's units.

    A larger model parses more slowly, so a large corpus gets one only if it has trees or many labels.
    """
    words = _words(records)
    if words < _LARGE_WORDS:
        return 4 if words < _TINY_WORDS else 3, 32
    intents = {record.intent for record in records}
    roles = {(segment.attribute, segment.specifier) for record in records for segment in record.segments}
    if len(intents) + len(roles) > _MANY_LABELS or any(record.frames for record in records):
        return 2 if words < _HUGE_WORDS else 1, 64
    return 1, 32


def _words(records: Sequence[Record]) -> int:
    """Roughly: one for each space, or for each two characters of a text that has none."""
    texts = (record.text or "" for record in records)
    return sum(text.count(" ") + 1 if " " in text or text.isascii() else len(text) // 2 + 1 for text in texts)


class Course:
    """`given` are the tidied examples, `aligned` the same with spans found, `heard` their recogniser output."""

    def __init__(
        self,
        given: Sequence[Record],
        aligned: Sequence[Record],
        heard: Sequence[Heard | None],
        dictionary: Dictionary,
        vectors: Vectors,
        tails: dict[str, list[str]],
        seed: int,
        progress: Progress,
    ) -> None:
        self._dictionary, self._vectors, self._progress = dictionary, vectors, progress
        self._random = np.random.default_rng(seed)
        self._attributes = list(dictionary.attributes)
        types = [attribute.type for attribute in dictionary.attributes.values()]
        self._types = [TYPES.index(kind) if kind else -1 for kind in types]
        self._recogniser = recogniser(dictionary.language)
        typed = {name for name, kind in zip(self._attributes, types, strict=True) if kind}
        self._acts = find_acts(given, aligned, typed)
        self._examples = len(aligned)
        self._has_strays = any(record.intent is None for record in aligned)
        self._rejects = any(record.intent for record in aligned)
        strays = off_topic(dictionary.language, [record.text or "" for record in aligned]) if self._rejects else []
        names = named_examples(aligned)
        self._first_stray = len(aligned) + len(names)
        self._records = [*aligned, *names, *(Record(text=text, intent=None) for text in strays)]
        roots = [chunk_of(record) for record in self._records]
        self._links = learn_links(aligned, roots[: len(aligned)])
        self._tails = tails
        self._inventory = take_inventory(roots, self._roles(), self._rejects)
        self._echoes = find_echoes(self._acts, aligned, len(self._inventory.roots))
        self._heard = sum(map(bool, heard)) / len(aligned)
        words = _words(aligned)
        self._passes = float(np.clip(_PASSES * (_WORDS / words) ** 0.4, _PASSES - 3, 100))
        variants = min(_VARIED_WORDS // words, int(self._passes) // 2)
        untagged = range(self._examples, self._first_stray)
        self._syllabus = Syllabus(
            self._records, roots, heard, untagged, dictionary, self._inventory, self._acts, variants, seed
        )
        self._whole_lexicon = self._lexicon(np.arange(len(self._records)))
        lexicon = self._whole_lexicon.unpack(len(self._attributes))
        self._row_keys = row_keys(lexicon, self._syllabus.batch, len(self._records))
        members, self._units = committee_for(aligned)
        self._passes *= _COMMITTEE_PASSES if members > 1 else 1
        self._members: list[_Member] = []
        self._strengths: list[Floats] = []

    def trials(self, folds: Sequence[Sequence[int]]) -> list[LearnedEngine]:
        """For each fold, an engine that has not seen it. `final` builds on them."""
        strays = self._random.permutation(np.arange(self._first_stray, len(self._records))).tolist()
        sizes = len(self._acts), self._echoes, self._heard, len(self._syllabus.batch.words), self._units
        types = np.array(self._types, np.int32)
        for number, (fold, random) in enumerate(zip(folds, self._random.spawn(len(folds)), strict=True)):
            learner = Learner(
                self._inventory, self._attributes, types, *sizes, self._row_keys, self._vectors.rows, random
            )
            self._members.append(_Member(learner, random, [*fold, *strays[number::4]]))
        engines = self._each(self._begin)
        for member, engine in zip(self._members, engines, strict=True):
            turns = [example_turn(self._records[index]) for index in member.held_out]
            self._strengths.append(engine.strengths(turns if self._rejects else [], self._dictionary))
        return engines

    def final(self) -> LearnedEngine:
        """The engine of all the examples."""
        if not self._members:
            self.trials([[]])
        weights = join(self._each(self._finish), self._inventory.lay_out(self._attributes))
        if self._rejects:
            strayed = [self._records[index].intent is None for one in self._members for index in one.held_out]
            weights.rejection = fit_rejection(np.concatenate(self._strengths), strayed, self._has_strays)
        self._progress("Training", 100, 100)
        return self._engine(self._whole_lexicon, weights, np.arange(self._examples))

    def _each(self, work: Callable[[_Member], Done]) -> list[Done]:
        """Members share nothing that changes, so the number of cores does not change the result."""
        if len(self._members) == 1:
            return [work(self._members[0])]
        with ThreadPoolExecutor(min(len(self._members), 2 * (os.cpu_count() or 1))) as threads:
            return list(threads.map(work, self._members))

    def _begin(self, member: _Member) -> LearnedEngine:
        kept = np.setdiff1d(np.arange(len(self._records)), member.held_out)
        lexicon = self._lexicon(kept)
        self._study(member, lexicon, kept, _PAUSE)
        return self._engine(lexicon, member.learner.weights(), kept[kept < self._examples])

    def _finish(self, member: _Member) -> Weights:
        # The examples held out have some catching up to do.
        twice = np.array([*range(len(self._records)), *member.held_out])
        self._study(member, self._whole_lexicon, twice, 1.0)
        return member.learner.weights()

    def _roles(self) -> dict[str, tuple[list[str], list[Mode]]]:
        """Each attribute's specifiers and modes. Once anything is negated, everything may be."""
        seen = {(segment.attribute, segment.mode) for record in self._records for segment in record.segments}
        negates = any(mode == "-" for _, mode in seen)
        roles = {}
        for name, attribute in self._dictionary.attributes.items():
            declared = attribute.modes if len(attribute.modes) < len(MODES) else []
            likely = [mode for mode in MODES if (name, mode) in seen or mode == "+" or (mode == "-" and negates)]
            roles[name] = attribute.specifiers, declared or likely
        return roles

    def _lexicon(self, examples: Longs) -> StoredLexicon:
        number = {name: number for number, name in enumerate(self._attributes)}
        phrases = defaultdict(list, {(number[name], LISTED): run for name, run in self._dictionary.listed().items()})
        for index in examples.tolist():
            text = self._records[index].text or ""
            for segment in self._records[index].segments:
                if segment.start is not None:
                    phrases[number[segment.attribute], SEEN].append(text[segment.start : segment.end])
        return StoredLexicon(self._vectors.keys, self._vectors.squares, phrase_table(phrases), self._recogniser)

    def _study(self, member: _Member, lexicon: StoredLexicon, examples: Longs, until: float) -> None:
        since = member.reached

        def pace(done: float) -> float:
            member.reached = since + done * (until - since)
            self._progress("Training", int(100 * sum(one.reached for one in self._members) / len(self._members)), 100)
            return min(1.0, 0.1 + 20 * member.reached, 1.5 * (1 - member.reached))

        own = examples < self._first_stray
        chance = np.where(own, 1.0, max(own.sum() * _OFF_TOPIC, 20) / max((~own).sum(), 1))
        syllabus = self._syllabus
        order = syllabus.order(examples, chance, self._passes * (until - since), member.random)
        member.learner.study(lexicon.unpack(len(self._attributes)), syllabus.batch, syllabus.targets, order, pace)
        member.reached = until

    def _engine(self, lexicon: StoredLexicon, weights: Weights, examples: Longs) -> LearnedEngine:
        inventory, syllabus = self._inventory, self._syllabus
        known = facts(self._dictionary.language, "dialogue")
        conjunctions = [*known.get("conjunctions", ()), *known.get("disjunctions", ())]
        wording = None
        if any(inventory.held):
            wording = learn_wording(inventory, syllabus.batch, syllabus.trees, examples, conjunctions)
        return LearnedEngine(
            self._attributes, self._types, inventory, self._acts, self._links, self._tails, lexicon, weights, wording
        )
