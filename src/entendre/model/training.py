"""From a corpus to a trained pipeline."""

import logging
import random
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from typing import Any

from msgspec import UNSET, Struct
from msgspec.structs import replace

from entendre.dialogue import learn_dialogue
from entendre.dictionary.aligner import align
from entendre.dictionary.dictionary import learn_dictionary
from entendre.dictionary.tidy import tidy
from entendre.domain import Corpus
from entendre.engines.learned.engine import LearnedEngine
from entendre.engines.learned.syllabus import example_turn
from entendre.engines.learned.tails import learn_tails
from entendre.engines.learned.training import Course, committee_for
from entendre.engines.stochastic import StochasticEngine, options_from, train_stochastic
from entendre.errors import EntendreError
from entendre.frames import annotation, composers
from entendre.model.commands import learn_commands
from entendre.model.pipeline import Pipeline
from entendre.model.turns import check_text, turn_of
from entendre.progress import Progress
from entendre.readings.calibration import Calibration, fit_calibration
from entendre.readings.correctness import is_right
from entendre.records import Record, Result
from entendre.words.heard import Heard, hear
from entendre.words.vectors import Vectors

ENGINES = ("default", "2+1")
COMPOSERS = ("learned", *composers.NAMES)
_SCALES = (0.45, 0.3, 0.8)  # The first is the default: recognisers are too sure of their best path.
_FEWEST, _MOST = 240, 900  # held-out examples, over all folds


class Recipe(Struct, frozen=True):
    """What to train. `vectors` gives those of a corpus's texts, and is called only if they are needed."""

    language: str
    vectors: Callable[[Sequence[str]], Vectors]
    seed: int = 0
    engine: str = "default"
    composer: str | None = None
    options: dict[str, Any] | None = None

    def __post_init__(self) -> None:
        if self.engine not in ENGINES:
            raise EntendreError(f"there is no engine {self.engine!r}; choose {' or '.join(ENGINES)}")
        if self.composer not in (None, *COMPOSERS):
            raise EntendreError(f"there is no composer {self.composer!r}; choose {', '.join(COMPOSERS)}")
        if self.options and self.engine == "default":
            raise EntendreError("the default engine has no options; they belong to --engine 2+1")
        if not isinstance(self.seed, int) or self.seed < 0:
            raise EntendreError(f"the seed is {self.seed!r}; give a whole number from 0")


def fit(corpus: Corpus, recipe: Recipe, progress: Progress) -> Pipeline:
    """Train every stage, and calibrate on examples that trial engines have not seen."""
    domain, language = corpus.domain, recipe.language
    options = options_from(recipe.options)
    given = _examples(corpus.records)
    aligned = align(given, domain, language)
    dictionary = learn_dictionary(domain, aligned, language)
    has_trees = any(record.frames for record in given)
    name = recipe.composer or ("learned" if has_trees else "rules" if domain.frames else None)
    if name == "learned" and domain.frames and not has_trees:
        aligned = annotation.with_trees(aligned, domain)
    flat = [replace(record, frames=None) if record.frames else record for record in aligned]
    joint = recipe.engine == "default" and name in ("learned", None)
    references = aligned if joint else flat

    def course(records: Sequence[Record]) -> Course:
        vectors = recipe.vectors([record.text or "" for record in records])
        return Course(
            given,
            records,
            list(map(_heard, records)),
            dictionary,
            vectors,
            learn_tails(corpus.records),
            recipe.seed,
            progress,
        )

    folds = _folds(references, committee_for(references)[0], recipe.seed)
    trials: Iterable[LearnedEngine | StochasticEngine]
    if recipe.engine == "default":
        dialogue, learning = learn_dialogue(dictionary, aligned), course(references)
        trials = learning.trials(folds)
        engine: LearnedEngine | StochasticEngine = learning.final()
    else:
        dialogue, engine = None, train_stochastic(flat, dictionary, domain, options, progress)
        parts = ([record for at, record in enumerate(flat) if at not in fold] for fold in map(set, folds))
        trials = (train_stochastic(part, dictionary, domain, options) for part in parts)
    pipeline = Pipeline(dictionary, engine, dialogue, None, Calibration(), _SCALES[0])

    # A span that the aligner found is no test of an answer, so the examples are judged as they were given.
    judged = [
        replace(old, intent=new.intent, frames=new.frames and old.frames)
        for old, new in zip(given, references, strict=True)
    ]
    _calibrate(pipeline, [(trial, [judged[at] for at in fold]) for trial, fold in zip(trials, folds, strict=True)])
    if joint:
        pipeline.commands = learn_commands(aligned, language, example_turn, pipeline.best)
    elif name == "learned":
        pipeline.composer = course(aligned).final()
    elif name:
        pipeline.composer = composers.train_composer(name, aligned, domain, progress)
    return pipeline


def _calibrate(pipeline: Pipeline, trials: Sequence[tuple[Any, list[Record]]]) -> None:
    """Fit the recogniser's weight and the confidence, on each trial engine's held-out examples."""
    heard = any(example.asr for _, examples in trials for example in examples)
    outcomes = {
        scale: [
            outcome
            for engine, examples in trials
            for outcome in _try(replace(pipeline, engine=engine, scale=scale), examples)
        ]
        for scale in (_SCALES if heard else _SCALES[:1])
    }
    pipeline.scale = max(outcomes, key=lambda scale: sum(is_right(*outcome) for outcome in outcomes[scale]))
    pipeline.calibration = fit_calibration(outcomes[pipeline.scale])


def _examples(records: Sequence[Record]) -> list[Record]:
    for record in records:
        try:
            check_text(record.text or "")
        except EntendreError as error:
            raise error.at(record.place) from None
    tidied, notes = tidy(records)
    for note in notes:
        logging.getLogger("entendre").warning(note)
    if not any(record.asr or (record.text or "").strip() for record in tidied):
        raise EntendreError("there are no examples to learn from; add some, each with its text")
    if not any(record.intent or record.segments for record in tidied):
        raise EntendreError("no example has an intent or a segment, so there is nothing to learn; label some")
    if not any(record.intent for record in tidied):
        tidied = [replace(record, intent=UNSET) for record in tidied]
    return [record if record.text is not None else replace(record, text=_best_words(record)) for record in tidied]


def _heard(record: Record) -> Heard | None:
    try:
        return hear(record.asr, scale=_SCALES[0]) if record.asr else None
    except EntendreError as error:
        raise error.at(record.place) from None


def _best_words(record: Record) -> str:
    heard = _heard(record)
    return heard.paths[0][0] if heard else ""


def _folds(records: Sequence[Record], count: int, seed: int) -> list[list[int]]:
    """The examples to hold out of each trial: the same share of each intent, and never an intent's last."""
    groups: dict[object, list[int]] = defaultdict(list)
    for index, record in enumerate(records):
        # Callers use both phrasings that the templates have and others, so half of each template goes together.
        groups[(record.template, index % 2) if record.template else index].append(index)
    order = list(groups.values())
    random.Random(seed).shuffle(order)
    order.sort(key=lambda group: str(records[group[0]].intent))
    sizes = Counter(records[group[0]].intent for group in order)
    order = [group for group in order if sizes[records[group[0]].intent] > 1]
    wanted = min(max(len(records) / 10, _FEWEST), _MOST) / count
    every = max(round(len(records) / wanted), 4, count)
    return [sorted(index for group in order[fold::every] for index in group) for fold in range(count)]


def _try(trial: Pipeline, examples: Sequence[Record]) -> list[tuple[Record, Result]]:
    """The best reading of each example in scope, from its richest evidence."""
    examples = [example for example in examples if example.intent is not None]
    calls = (trial.dictionary.open_call(example.context) for example in examples)
    turns = [
        turn_of(example, call, None, trial.scale, trial.dictionary, trial.paths)
        for example, call in zip(examples, calls, strict=True)
    ]
    return [
        (example, readings.in_scope[0]) for example, readings in zip(examples, trial.interpret(turns, 1), strict=True)
    ]
