"""Table 2 of Bonneau-Maynard & Lefèvre: the understanding error rate as each method is added.

Every row reads the test set's text. The last row is the default engine's.
"""

import os
from collections.abc import Sequence
from typing import NamedTuple

from msgspec.structs import replace

from entendre import api
from entendre.dictionary.aligner import align
from entendre.dictionary.dictionary import Dictionary, learn_dictionary
from entendre.dictionary.tidy import tidy
from entendre.domain import Corpus
from entendre.engines.stochastic import TABLE_2, train_stochastic
from entendre.engines.turn import Turn
from entendre.errors import EntendreError
from entendre.model.turns import turn_of
from entendre.papers.markdown import table
from entendre.progress import Progress, silent
from entendre.records import Record, Result
from entendre.scoring import score
from entendre.scoring.figures import Understanding
from entendre.scoring.tables import percent

_STEP = "Table 2"
_COMPARISONS = ("full", "simplified", "relaxed", "values")


class Row(NamedTuple):
    """One system. `concepts` counts `null` once for each of its modes, as the paper does."""

    name: str
    concepts: int | None
    errors: Understanding


class Table2(NamedTuple):
    """The rows, each adding to the one before."""

    rows: list[Row]

    def markdown(self) -> str:
        """Error rates out of 100, from the strictest comparison to the loosest."""
        rows = [
            [name, str(concepts or ""), *(percent(getattr(errors, kind).rate) for kind in _COMPARISONS)]
            for name, concepts, errors in self.rows
        ]
        return table(["system", "concepts", *_COMPARISONS], rows, names=1)


def table2(
    train: Corpus,
    test: Corpus,
    progress: Progress = silent,
    *,
    language: str | None = None,
    vectors: str | os.PathLike[str] | None = None,
    seed: int = 0,
) -> Table2:
    """Train each row on one corpus and score it on another. `vectors` and `seed` are the last row's."""
    references = [replace(record, frames=None) for record in test.records if record.text is not None]
    examples = [replace(record, frames=None) for record in tidy(train.records)[0] if record.text is not None]
    for name, records in (("training", examples), ("test", references)):
        if not any(record.segments for record in records):
            raise EntendreError(f"no {name} record has a text with segments, which Table 2 scores; label some")
    domain = replace(train.domain, frames={}, rules=[])
    language = language or domain.language or "en"
    aligned = align(examples, domain, language)
    dictionary = learn_dictionary(domain, aligned, language)
    turns = [_turn(record, dictionary) for record in references]

    rows = []
    for done, (name, options) in enumerate(TABLE_2.items()):
        progress(_STEP, done, len(TABLE_2))
        engine = train_stochastic(aligned, dictionary, domain, options)
        results = [
            readings.in_scope[0] if readings.in_scope else Result(text=turn.text)
            for turn, readings in zip(turns, engine.read(turns, dictionary, 1), strict=True)
        ]
        rows.append(Row(name, engine.concept_count, _errors(references, results)))
    progress(_STEP, len(TABLE_2), len(TABLE_2))
    corpus = Corpus(records=examples, domain=domain)
    model = api.train(corpus, language=language, vectors=vectors, seed=seed, progress=progress)
    results = list(model.parse_many(references, evidence="text"))
    return Table2([*rows, Row("default engine", None, _errors(references, results))])


def _turn(record: Record, dictionary: Dictionary) -> Turn:
    try:
        return turn_of(record, dictionary.open_call(record.context), "text", 1.0, dictionary)
    except EntendreError as error:
        raise error.at(record.place) from None


def _errors(references: Sequence[Record], results: Sequence[Result]) -> Understanding:
    errors = score(references, results).understanding
    if errors is None:
        raise EntendreError("the test records have no segments to score; label some")
    return errors
