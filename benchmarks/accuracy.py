"""Accuracy on the public corpora, with the same defaults everywhere, beside the usual CPU tools.

python -m benchmarks.accuracy DATA_FOLDER [--only NAME]... [--split dev] [--no-peers]
"""

import argparse
from collections.abc import Callable, Iterator, Sequence
from functools import cache, reduce
from typing import NamedTuple

from msgspec import UNSET

import entendre
from benchmarks import corpora, peers
from benchmarks.markdown import print_table
from entendre.records import Record
from entendre.scoring import Scores, score

READINGS = 5
FIGURES = {
    "intent": "intent_accuracy",
    "span F1": "spans.f1",
    "whole sentence": "sentence_accuracy",
    "values on right spans": "value_accuracy",
    "triple F1": "triples.f1",
    "turn accuracy": "turn_accuracy",
    "exact match": "trees.exact_match",
    "with frame spans": "trees.exact_match_with_frame_spans",
    "frame F1": "trees.frames.pooled.f1",
    "(frame, element) F1": "trees.pairs.pooled.f1",
    "in-scope accuracy": "in_scope_accuracy",
    "out-of-scope recall": "out_of_scope_recall",
    "calibration error": "calibration.error",
    "segment calibration error": "segment_calibration.error",
    f"{READINGS}-best oracle": "oracle_accuracy",
}


class Run(NamedTuple):
    """A corpus, and the evidence that the model is given."""

    corpus: str
    evidence: str = "text"


class Study(NamedTuple):
    """One table."""

    title: str
    runs: Sequence[Run]
    figures: Sequence[str]
    with_peers: bool = False


def _runs(*names: str) -> list[Run]:
    return [Run(name) for name in names]


STUDIES = (
    Study(
        "Intents and slots",
        _runs("snips", "snips-70", "snips-10", "massive-en", "massive-fr"),
        ("intent", "span F1", "whole sentence"),
        with_peers=True,
    ),
    Study("Dialogue turns, labelled by meaning", _runs("sgd-hotels", "dstc2"), ("triple F1", "turn accuracy")),
    Study(
        "Dialogue turns, labelled by span",
        _runs("restaurant8k", "nlupp-hotels"),
        ("span F1", "values on right spans"),
        with_peers=True,
    ),
    Study(
        "Frame trees",
        _runs("reminder", "navigation", "weather", "reminder-25", "weather-25"),
        ("exact match", "with frame spans", "frame F1", "(frame, element) F1"),
    ),
    Study(
        "Recogniser output",
        [Run("dstc2", evidence) for evidence in ("1best", "nbest", "network")],
        ("triple F1", "turn accuracy"),
    ),
    Study("Out of scope", _runs("clinc150"), ("in-scope accuracy", "out-of-scope recall"), with_peers=True),
    Study(
        "Confidence and n-best",
        [
            *_runs("snips", "snips-10", "massive-en", "massive-fr", "reminder", "dstc2"),
            Run("dstc2", "network"),
        ],
        ("calibration error", "segment calibration error", f"{READINGS}-best oracle"),
    ),
)


class Bench:
    """Trains each model once, however many tables quote it."""

    def __init__(self, options: argparse.Namespace) -> None:
        self._options = options
        self._data: Callable = cache(self._load)
        self._model: Callable = cache(self._train)
        self.ours: Callable[[Run, int], Scores] = cache(self._ours)

    def _load(self, name: str) -> tuple:
        train, held_out = corpora.train_and_held_out(self._options.data, name, self._options.split)
        return corpora.thinned(train, self._options.limit), corpora.thinned(held_out, self._options.limit).records

    def _train(self, name: str) -> "entendre.Model":
        return entendre.train(self._data(name)[0], vectors=self._options.vectors)

    def _ours(self, run: Run, readings: int) -> Scores:
        references = self._data(run.corpus)[1]
        # The model is shown no label, and no transcript beside the recogniser's output.
        requests = [
            Record(text=record.text, context=record.context)
            if run.evidence == "text"
            else Record(asr=record.asr, context=record.context)
            for record in references
        ]
        results = self._model(run.corpus).parse_many(requests, nbest=readings, evidence=run.evidence)
        return score(references, results)

    def peers(self, name: str) -> Iterator[tuple[str, Scores]]:
        """A slot tagger where there are slots, with each classifier where there are intents."""
        corpus, references = self._data(name)
        train = corpus.records
        tagger = peers.CrfTagger(train) if any(record.segments for record in train) else None
        slots = [tagger.segments(record) if tagger else [] for record in references]
        classifiers = {"TF-IDF SVM": peers.tfidf_intents, "fastText": peers.fasttext_intents}
        if train[0].intent is UNSET:
            classifiers = {"": lambda _, test: [UNSET] * len(test)}
        for title, classify in classifiers.items():
            found = zip(references, classify(train, references), slots, strict=True)
            readings = [Record(text=record.text, intent=intent, segments=tags) for record, intent, tags in found]
            yield " + ".join(filter(None, (tagger and "CRFsuite", title))), score(references, readings)


def _cell(scores: Scores, figure: str, *, peer: bool) -> str:
    found = reduce(lambda owner, key: getattr(owner, key, None), FIGURES[figure].split("."), scores)
    if isinstance(found, list):
        found = found[-1] if found else None
    if found is None or (peer and figure == "values on right spans"):  # A tagger reads no values.
        return "–"
    return f"{found:.3f}" if "calibration" in figure else f"{100 * found:.1f}"


def _rows(bench: Bench, study: Study, runs: Sequence[Run], with_peers: bool) -> Iterator[list[str]]:
    readings = READINGS if any("oracle" in figure for figure in study.figures) else 1
    for run in runs:
        name = run.corpus if run.evidence == "text" else f"{run.corpus}, {run.evidence}"
        ours = bench.ours(run, readings)
        yield [name, "**Entendre**", *(_cell(ours, figure, peer=False) for figure in study.figures)]
        for system, scores in bench.peers(run.corpus) if with_peers and study.with_peers else ():
            yield ["", system, *(_cell(scores, figure, peer=True) for figure in study.figures)]


def main() -> None:
    parser = corpora.argument_parser(__doc__)
    parser.add_argument("--only", action="append", choices=corpora.NAMES, help="run this corpus; may be repeated")
    parser.add_argument("--split", default="test", choices=("dev", "test"))
    parser.add_argument("--no-peers", action="store_true")
    options = parser.parse_args()
    bench = Bench(options)
    for study in STUDIES:
        if runs := [run for run in study.runs if run.corpus in (options.only or corpora.NAMES)]:
            rows = _rows(bench, study, runs, not options.no_peers)
            print_table(f"{study.title} ({options.split})", ("corpus", "system", *study.figures), rows)


if __name__ == "__main__":
    main()
