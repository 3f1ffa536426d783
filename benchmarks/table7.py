"""The Bayesian networks and the rules: Table 7, the loss of tree projection, and speed."""

import time
from collections.abc import Callable, Iterator
from pathlib import Path

from benchmarks.corpora import argument_parser, load, thinned
from benchmarks.markdown import print_table
from entendre import formats, hotel
from entendre.domain import Corpus
from entendre.frames.annotation import annotate, with_trees
from entendre.frames.composers import NETWORKS, project_corpus
from entendre.frames.graph import shape
from entendre.frames.projection import project
from entendre.frames.stretches import cut
from entendre.papers.table7 import table7
from entendre.records import Result

CORPORA = ("navigation", "reminder", "weather")


def round_trip(train: Corpus, test: Corpus) -> str:
    """How many test trees projection and recomposition fail to give back."""
    _, recomposer = project_corpus(train.records, train.domain)
    records = [record for record in with_trees(test.records, train.domain) if record.frames]
    forests = [record.frames or [] for record in records]
    turns = [(each, project(frames, each), None) for frames, each in zip(forests, cut(records), strict=True)]
    lost = sum(shape(one) != shape(other) for one, other in zip(recomposer.recompose(turns), forests, strict=True))
    return f"{lost} of {len(records):,} ({lost / len(records):.2%})"


def network_costs(name: str, train: Corpus, test: Corpus) -> Iterator[list[str]]:
    """Table 6, with the time of one call on one turn."""
    projected = project_corpus(train.records, train.domain)
    readings = [Result(text=record.text or "", segments=record.segments) for record in test.records[:1000]]
    for kind, network in NETWORKS.items():
        trained = network.train(*projected)
        trained.compose([readings[:1]], 1)
        seconds = _seconds(lambda compose=trained.compose: [compose([[each]], 1) for each in readings])
        found = trained.variables
        sizes = map(len, (found.words, found.concepts, found.first, found.second, found.pairs))
        yield [name, kind, *map(str, sizes), f"{1000 * seconds / len(readings):.2f}"]


def _seconds(work: Callable[[], object]) -> float:
    start = time.process_time()
    work()
    return time.process_time() - start


def _hotel_rows() -> Iterator[list[str]]:
    for language in hotel.LANGUAGES:
        corpus = formats.read([hotel.domain_path(language)])
        lost = round_trip(corpus, corpus)
        seconds = _seconds(lambda corpus=corpus: annotate(corpus.domain, corpus.records))
        yield [language, lost, f"{len(corpus.records) / seconds:,.0f}"]


def main() -> None:
    """Print every table."""
    parser = argument_parser(__doc__)
    parser.add_argument("--split", default="test", choices=["dev", "test"])
    parser.add_argument("--corpora", nargs="+", default=CORPORA, choices=CORPORA)
    parser.add_argument("--heard", help="records whose `asr` goes to the test records with the same text")
    given = parser.parse_args()
    data: Path = given.data
    corpora = {
        name: [thinned(load(data, name, split), given.limit) for split in ("train", given.split)]
        for name in given.corpora
    }
    print_table("Round trip", ["corpus", "trees lost"], ([name, round_trip(*pair)] for name, pair in corpora.items()))
    print_table("The synthetic hotel domain", ["language", "trees lost", "turns annotated a second"], _hotel_rows())
    print_table(
        "Size and speed of the networks",
        ["corpus", "network", "words", "concepts", "cs or x", "cse", "pairs", "ms a turn"],
        (row for name, pair in corpora.items() for row in network_costs(name, *pair)),
    )
    heard = {each.text: each.asr for each in formats.read([given.heard]).records} if given.heard else {}
    for name, (train, test) in corpora.items():
        for record in test.records:
            record.asr = heard.pop(record.text, None)
        print(f"\n### Table 7 on {name}\n\n{table7(train, test, vectors=given.vectors).markdown()}", flush=True)


if __name__ == "__main__":
    main()
