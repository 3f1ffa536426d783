"""Real bots' files, unchanged: training time, and intent errors in 5-fold cross-validation.

The peer is logistic regression on the same folds, over TF-IDF of words and word pairs, then also characters.
A rejected turn counts as an error.
"""

import argparse
from collections.abc import Iterator, Sequence
from functools import partial
from statistics import mean

import entendre
from benchmarks import corpora
from benchmarks.markdown import print_table
from benchmarks.timing import timed
from entendre.checking.checker import held_out_readings
from entendre.checking.folds import assign_folds
from entendre.formats import read
from entendre.records import Record

CROSS_VALIDATED = {
    "financial-demo": "en",
    "helpdesk-assistant": "en",
    "covidflow/nlu.en.md": "en",
    "covidflow/nlu.fr.md": "fr",
}
_SAMPLES = ("beverage_dataset.json", "flights_dataset.json", "lights_dataset.json", "tutorial.yaml")
BOTS = CROSS_VALIDATED | {f"snips-nlu-samples/{name}": "en" for name in _SAMPLES}
FOLDS = 5


def _peer_errors(records: Sequence[Record], folds: Sequence[int], *, characters: bool) -> int:
    from sklearn.feature_extraction.text import TfidfVectorizer
    from sklearn.linear_model import LogisticRegression
    from sklearn.model_selection import PredefinedSplit, cross_val_predict
    from sklearn.pipeline import make_pipeline, make_union

    features = [TfidfVectorizer(ngram_range=(1, 2), sublinear_tf=True, token_pattern=r"\w+")]
    features += [TfidfVectorizer(analyzer="char_wb", ngram_range=(2, 5), sublinear_tf=True)] * characters
    peer = make_pipeline(make_union(*features), LogisticRegression(C=10, max_iter=1000))
    intents = [record.intent for record in records]
    found = cross_val_predict(peer, [record.text for record in records], intents, cv=PredefinedSplit(folds))
    return int(sum(found != intents))


def _training(options: argparse.Namespace) -> Iterator[list[object]]:
    for name, language in BOTS.items():
        path = options.data / "bots" / name
        train = partial(entendre.train, path, language=language, vectors=options.vectors)
        train()  # Compiles, and fetches the vectors.
        seconds, model = timed(train)
        yield [name, len(read(path).records), len(model.intents), f"{seconds:.2f}"]


def _errors(options: argparse.Namespace) -> Iterator[list[object]]:
    for name, language in CROSS_VALIDATED.items():
        corpus = read(options.data / "bots" / name)
        runs = []
        for seed in range(options.repeats):
            folds = assign_folds(corpus.records, FOLDS, seed)
            readings = held_out_readings(corpus, folds, language=language, vectors=options.vectors)
            ours = sum(r.intent != e.intent for r, e in zip(readings, corpus.records, strict=True))
            rejected = sum(reading.intent is None for reading in readings)
            peers = (_peer_errors(corpus.records, folds, characters=wide) for wide in (False, True))
            runs.append((*peers, ours, rejected))
        words, both, ours, rejected = map(mean, zip(*runs, strict=True))
        counts = (f"{count:.1f}" for count in (words, both, ours, rejected))
        yield [name, len(corpus.records), *counts, f"{1 - ours / min(words, both):.0%}"]


def main() -> None:
    parser = corpora.argument_parser(__doc__)
    parser.add_argument("--repeats", type=int, default=3, help="draw the folds this many times, and average")
    options = parser.parse_args()
    print_table("Training a bot", ("bot", "examples", "intents", "seconds"), _training(options))
    peers = ("TF-IDF words", "TF-IDF words and characters")
    headings = ("bot", "examples", *peers, "Entendre", "of which rejected", "fewer than the better peer")
    print_table(f"Intent errors in {FOLDS} folds", headings, _errors(options))


if __name__ == "__main__":
    main()
