"""The course of training: trial engines, which leave examples out for calibration, and then the final one."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from entendre.dictionary.dictionary import Dictionary
from entendre.engines.learned.acts import find_acts
from entendre.engines.learned.chunks import chunk_of
from entendre.engines.learned.engine import LearnedEngine
from entendre.engines.learned.learner import Learner
from entendre.engines.learned.lessons import row_keys, take_inventory
from entendre.engines.learned.linking import learn_links
from entendre.engines.learned.marks import LISTED, SEEN, phrase_table
from entendre.engines.learned.network import StoredLexicon
from entendre.engines.learned.scope import fit_rejection, off_topic
from entendre.engines.learned.syllabus import Syllabus, example_turn
from entendre.maths.arrays import Floats, Longs
from entendre.progress import Progress
from entendre.records import MODES, Mode, Record
from entendre.values import TYPES
from entendre.values.recogniser import recogniser
from entendre.words.heard import Heard
from entendre.words.vectors import Vectors

_PASSES, _WORDS = 9.0, 110_000  # passes over a corpus of that many words; a smaller one gets more
_VARIED_WORDS = 60_000  # A corpus is varied until it has about this many words.
_WIDE_WORDS, _WIDE_LABELS = 40_000, 64
_OFF_TOPIC = 1 / 6  # off-topic sentences in a pass, for each example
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
        strays = (
            off_topic(dictionary.language, [record.text or "" for record in aligned]) if self._rejects else []
        )
        self._records = [*aligned, *(Record(text=text, intent=None) for text in strays)]
        roots = [chunk_of(record) for record in self._records]
        self._links = learn_links(self._records, roots)
        self._tails = tails
        self._inventory = take_inventory(roots, self._roles(), self._rejects)
        words = sum((record.text or "").count(" ") + 1 for record in aligned)
        self._passes = float(np.clip(_PASSES * (_WORDS / words) ** 0.4, _PASSES - 3, 80))
        variants = min(_VARIED_WORDS // words, int(self._passes) // 2)
        self._syllabus = Syllabus(
            self._records, roots, heard, dictionary, self._inventory, self._acts, variants, seed
        )
        self._whole_lexicon = self._lexicon(np.arange(len(self._records)))
        lexicon = self._whole_lexicon.unpack(len(self._attributes))
        self._row_keys = row_keys(lexicon, self._syllabus.batch, len(self._records))
        # A wider encoder is slower, and pays only with many labels to tell apart and the words to learn them from.
        intricate = len(self._inventory.labels) > _WIDE_LABELS or any(record.frames for record in aligned)
        self._units = 64 if intricate and words > _WIDE_WORDS else 32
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
        span, passes = (
            ((0.0, _PAUSE), self._passes * _PAUSE) if only else ((0.0, 1.0), self._passes * _TRIAL_PASSES)
        )
        engine = self._study(learner, kept, kept, passes, span, "Training" if only else "Calibrating")
        if only:
            self._learner, self._rested = learner, held_out
        if self._rejects:
            self._strengths.append(
                engine.strengths([example_turn(self._records[index]) for index in held_out], self._dictionary)
            )
            self._strayed += [self._records[index].intent is None for index in held_out]
        return engine

    def final(self) -> LearnedEngine:
        """The engine of all the examples."""
        everything = np.arange(len(self._records))
        if self._learner:
            twice = np.concatenate(
                [everything, self._rested]
            )  # The examples held out have some catching up to do.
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
            likely = [
                mode for mode in MODES if (name, mode) in seen or mode == "+" or (mode == "-" and negates)
            ]
            roles[name] = attribute.specifiers, declared or likely
        return roles

    def _lexicon(self, examples: Longs) -> StoredLexicon:
        number = {name: number for number, name in enumerate(self._attributes)}
        phrases = defaultdict(
            list, {(number[name], LISTED): run for name, run in self._dictionary.listed().items()}
        )
        for index in examples.tolist():
            text = self._records[index].text or ""
            for segment in self._records[index].segments:
                if segment.start is not None:
                    phrases[number[segment.attribute], SEEN].append(text[segment.start : segment.end])
        return StoredLexicon(
            self._vectors.keys, self._vectors.squares, phrase_table(phrases), self._recogniser
        )

    def _new_learner(self) -> Learner:
        sizes = len(self._acts), len(self._syllabus.batch.words), self._units
        types = np.array(self._types, np.int32)
        return Learner(
            self._inventory, self._attributes, types, *sizes, self._row_keys, self._vectors.rows, self._random
        )

    def _study(
        self,
        learner: Learner,
        known: Longs,
        examples: Longs,
        passes: float,
        span: tuple[float, float],
        step: str = "Training",
    ) -> LearnedEngine:
        lexicon = self._whole_lexicon if len(known) == len(self._records) else self._lexicon(known)

        def pace(done: float) -> float:
            reached = span[0] + done * (span[1] - span[0])
            self._progress(step, round(100 * reached), 100)
            return min(1.0, 0.1 + 20 * reached, 1.5 * (1 - reached))

        own = examples < self._examples
        chance = np.where(own, 1.0, max(own.sum() * _OFF_TOPIC, 10) / max((~own).sum(), 1))
        order = self._syllabus.order(examples, chance, passes, self._random)
        learner.study(
            lexicon.unpack(len(self._attributes)), self._syllabus.batch, self._syllabus.targets, order, pace
        )
        pace(1.0)
        weights = learner.weights()
        return LearnedEngine(
            self._attributes,
            self._types,
            self._inventory,
            self._acts,
            self._links,
            self._tails,
            lexicon,
            weights,
        )
