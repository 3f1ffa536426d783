"""Counting every table of the engine."""

from collections.abc import Sequence

from entendre.dictionary.dictionary import Dictionary
from entendre.domain import Domain
from entendre.engines.stochastic.concepts import learn_concepts
from entendre.engines.stochastic.engine import StochasticEngine
from entendre.engines.stochastic.options import Options
from entendre.engines.stochastic.preparation import prepare
from entendre.engines.stochastic.specifiers import learn_specifiers
from entendre.engines.stochastic.topics import learn_topics
from entendre.engines.stochastic.value_training import learn_normaliser
from entendre.progress import Progress, silent
from entendre.records import Record


def train_stochastic(
    records: Sequence[Record],
    dictionary: Dictionary,
    domain: Domain,
    options: Options,
    progress: Progress = silent,
) -> StochasticEngine:
    """The engine of tidied, aligned records."""
    step = "Counting n-grams"
    progress(step, 0, 4)
    vocabulary, examples, types = prepare(records, dictionary, options)
    progress(step, 1, 4)
    topics, situations = learn_topics(examples, vocabulary.size, options)
    concepts, model = learn_concepts(examples, situations, len(topics.topics), vocabulary, types, dictionary, options)
    progress(step, 2, 4)
    normaliser = learn_normaliser(records, dictionary, options)
    progress(step, 3, 4)
    specifiers = learn_specifiers(examples, [question for question, _ in situations], domain, options)
    progress(step, 4, 4)
    nests = not any(record.frames for record in records)
    null_modes = {"+"} | {s.mode for example in examples for s in example.stretches if not s.segment}
    count = len(concepts) + len(null_modes)
    return StochasticEngine(options, vocabulary, topics, concepts, model, normaliser, specifiers, nests, count)
