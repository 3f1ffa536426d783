"""The course of training: trial engines, which leave examples out for calibration, and then the final one."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property

import numpy as np
from msgspec.structs import replace

from entendre.dictionary.call import Call
from entendre.dictionary.dictionary import Dictionary
from entendre.engines.learned.acts import find_acts, key_of
from entendre.engines.learned.batch import pack
from entendre.engines.learned.chunks import Chunk, chunk_of
from entendre.engines.learned.engine import LearnedEngine
from entendre.engines.learned.learner import Learner
from entendre.engines.learned.lessons import Lesson, row_keys, take_inventory, targets_of
from entendre.engines.learned.linking import learn_links
from entendre.engines.learned.marks import LISTED, SEEN, phrase_table
from entendre.engines.learned.network import StoredLexicon
from entendre.engines.learned.requests import request_for
from entendre.engines.learned.scope import fit_rejection, off_topic
from entendre.engines.learned.variation import Variation
from entendre.engines.turn import Turn
from entendre.maths.arrays import Floats, Longs
from entendre.progress import Progress
from entendre.records import MODES, Mode, Record
from entendre.values import TYPES
from entendre.values.recogniser import recogniser
from entendre.words.heard import Heard
from entendre.words.vectors import Vectors

_PASSES, _WORDS = 7.0, 110_000  # passes over a corpus of that many words; a smaller one gets more
_VARIED_WORDS = 60_000  # A corpus is varied until it has about this many words.
_PAUSE = 0.7  # the share of training after which a large corpus's trial engine is taken
_TRIAL_PASSES = 0.6  # of a small corpus's trial engines, as a share of the final one's


class Course:
    """`given` are the tidied examples, `aligned` the same with spans found, `heard` their recogniser output."""

    def __init__(
        self,
        given: Sequence[Record],
        aligned: Sequence[Record],
        heard: Sequence[Heard | None],
        dictionary: Dictionary,
        vectors: Vectors,
        seed: int,
        progress: Progress,
    ) -> None:
        self._dictionary, self._vectors, self._seed, self._progress = dictionary, vectors, seed, progress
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
        self._records = [*aligned, *(Record(text=text, intent=None) for text in strays)]
        self._heard = [*heard, *[None] * len(strays)]
        self._roots = [chunk_of(record) for record in self._records]
        self._links = learn_links(self._records, self._roots)
        self._inventory = take_inventory(self._roots, self._roles(), self._rejects)
        words = sum((record.text or "").count(" ") + 1 for record in aligned)
        self._passes = float(np.clip(_PASSES * (_WORDS / words) ** 0.4, _PASSES - 2, 80))
        self._variants = min(_VARIED_WORDS // words, int(self._passes) // 2)
        self._learner: Learner | None = None
        self._rested: list[int] = []
        self._strengths: list[Floats] = []
        self._strayed: list[bool] = []

    def trial(self, held_out: Sequence[int], only: bool) -> LearnedEngine:
        """An engine that has not seen these examples. If it is the `only` trial, the final one builds on it."""
        strays = self._random.permutation(np.arange(self._examples, len(self._records))).tolist()
        held_out = [*held_out, *strays[: len(strays) // 4]]
        kept = np.setdiff1d(np.arange(len(self._records)), held_out)
        learner = self._new_learner()
        span, passes = ((0.0, _PAUSE), self._passes * _PAUSE) if only else ((0.0, 1.0), self._passes * _TRIAL_PASSES)
        engine = self._study(learner, kept, kept, passes, span, "Training" if only else "Calibrating")
        if only:
            self._learner, self._rested = learner, held_out
        if self._rejects:
            self._strengths.append(engine.strengths([self._turn(index) for index in held_out], self._dictionary))
            self._strayed += [self._records[index].intent is None for index in held_out]
        return engine

    def final(self) -> LearnedEngine:
        """The engine of all the examples."""
        everything = np.arange(len(self._records))
        if self._learner:
            twice = np.concatenate([everything, self._rested])  # The examples held out have some catching up to do.
            engine = self._study(self._learner, everything, twice, self._passes * (1 - _PAUSE), (_PAUSE, 1.0))
        else:
            engine = self._study(self._new_learner(), everything, everything, self._passes, (0.0, 1.0))
        if self._rejects:
            strengths = np.concatenate([np.zeros((0, 4), np.float32), *self._strengths])
            engine.weights.rejection[:] = fit_rejection(strengths, self._strayed, self._has_strays)
        return engine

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

    def _turn(self, index: int, text: str | None = None) -> Turn:
        record = self._records[index]
        context = record.context and replace(record.context, lists=None, intents=None)
        return Turn(text or record.text or "", Call(context), None if text or record.text else self._heard[index])

    @cached_property
    def _lessons(self) -> tuple[list[Lesson], Longs]:
        """Each example, its variants and what was heard of it; and for each example, where these start."""
        attributes = {name: number for number, name in enumerate(self._attributes)}
        acts = {key_of(act): number for number, act in enumerate(self._acts)}
        fixed = {act.attribute for act in self._acts}
        variation = Variation(self._records, self._roots, self._dictionary, fixed, self._seed) if self._variants else None
        lessons: list[Lesson] = []
        first = []
        for index, (record, root) in enumerate(zip(self._records, self._roots, strict=True)):
            first.append(len(lessons))
            said = sorted({acts[key] for key in map(key_of, record.segments) if key in acts}) if acts else []
            forms: list[tuple[Turn, Chunk]] = [(self._turn(index), root)] if record.text else []
            if variation and root.children:
                varied = (variation.vary(record.text or "", root) for _ in range(self._variants))
                forms += [(self._turn(index, text), chunk) for text, chunk in varied]
            lessons += [Lesson(request_for(turn, self._dictionary, attributes, {}), chunk, said) for turn, chunk in forms]
            if heard := self._heard[index]:
                turn = replace(self._turn(index), heard=heard)
                lessons.append(Lesson(request_for(turn, self._dictionary, attributes, {}), root, said, tagged=False))
        return lessons, np.array([*first, len(lessons)])

    @cached_property
    def _material(self):
        lessons, _ = self._lessons
        batch = pack([lesson.request for lesson in lessons])
        return batch, targets_of(lessons, batch, self._inventory, self._attributes)

    def _lexicon(self, examples: Longs) -> StoredLexicon:
        number = {name: number for number, name in enumerate(self._attributes)}
        phrases = defaultdict(list, {(number[name], LISTED): run for name, run in self._dictionary.listed().items()})
        for index in examples.tolist():
            text = self._records[index].text or ""
            for segment in self._records[index].segments:
                if segment.start is not None:
                    phrases[number[segment.attribute], SEEN].append(text[segment.start : segment.end])
        return StoredLexicon(self._vectors, phrase_table(phrases), self._recogniser)

    @cached_property
    def _whole_lexicon(self) -> StoredLexicon:
        return self._lexicon(np.arange(len(self._records)))

    @cached_property
    def _row_keys(self):
        lexicon = self._whole_lexicon.unpack(len(self._attributes))
        return row_keys(lexicon, self._material[0], self._lessons[1][:-1])

    def _new_learner(self) -> Learner:
        types, dimensions = np.array(self._types, np.int32), self._vectors.table.shape[1]
        return Learner(self._inventory, self._attributes, types, len(self._acts), self._row_keys, dimensions, self._random)

    def _order(self, examples: Longs, passes: float) -> Longs:
        """Shuffled passes. Each takes one form of each example, what was heard of it, and some off-topic turns."""
        lessons, first = self._lessons
        batch, _ = self._material
        heard = np.array([bool(self._heard[index]) for index in examples.tolist()], bool)
        forms = first[examples + 1] - first[examples] - heard
        own = examples < self._examples
        chance = np.where(own, 1.0, max(own.sum() / 6, 10) / max((~own).sum(), 1))
        order = []
        for _ in range(int(np.ceil(passes))):
            draws = self._random.random((2, len(examples)))
            chosen = (first[examples] + (draws[0] * forms).astype(np.int64))[(forms > 0) & (draws[1] < chance)]
            order.append(self._random.permutation(np.concatenate([chosen, first[examples + 1][heard] - 1])))
        order[0] = order[0][: round(len(order[0]) * (passes - len(order) + 1))]
        joined = np.concatenate(order)
        return joined[batch.spoken()[joined]]

    def _study(
        self, learner: Learner, known: Longs, examples: Longs, passes: float, span: tuple[float, float], step: str = "Training"
    ) -> LearnedEngine:
        lexicon = self._whole_lexicon if len(known) == len(self._records) else self._lexicon(known)

        def pace(done: float) -> float:
            reached = span[0] + done * (span[1] - span[0])
            self._progress(step, round(100 * reached), 100)
            return min(1.0, 0.1 + 20 * reached, 1.5 * (1 - reached))

        learner.study(lexicon.unpack(len(self._attributes)), *self._material, self._order(examples, passes), pace)
        pace(1.0)
        weights = learner.weights()
        return LearnedEngine(self._attributes, self._types, self._inventory, self._acts, self._links, lexicon, weights)
