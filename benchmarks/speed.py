"""Speed and size on one core, as ratios to CRFsuite and to our own flat parse, all taken in one run.

    python -m benchmarks.speed DATA_FOLDER [--only SECTION]...

No side keeps a cache of results. Corpora are read before any clock starts, except in a new process.
"""

import argparse
import os
import random
from collections import deque
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import cached_property, partial
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from msgspec import UNSET
from msgspec.structs import replace

import entendre
from benchmarks import corpora, peers, synthetic
from benchmarks.markdown import print_table
from benchmarks.timing import Job, cores, medians, run_entendre, time_text, timed
from entendre import formats
from entendre.domain import Attribute, Corpus, Domain, Entry
from entendre.records import Context, Record

Rows = Iterator[tuple[str, ...]]
ALL_CORES = os.sched_getaffinity(0)
_INPUTS, _BATCH = 700, 7_000
_LISTED, _PER_CALL = 100_000, 1_000


class Bench:
    """One method a table. Most compare with a parse of SNIPS, so they share its model."""

    def __init__(self, options: argparse.Namespace) -> None:
        self._options = options

    def process(self) -> Rows:
        """A new process"""
        vectors = ("--vectors", self._options.vectors) if self._options.vectors else ()
        with TemporaryDirectory() as name:
            folder, text = Path(name), "play some jazz"
            for corpus in ("snips", "snips-10"):
                formats.write_records(self._load(corpus, "train").records, folder / f"{corpus}.jsonl")
            small, model = folder / "small.model", folder / "snips.model"
            train = partial(run_entendre, "train", "--language", "en", *vectors)

            def first_steps(environment: dict[str, str]) -> float:
                taken = train(folder / "snips-10.jsonl", "-o", small, environment=environment).seconds
                return taken + run_entendre("parse", small, text, environment=environment).seconds

            first_steps({})  # Any download of vectors is no part of compiling.
            empty_cache = {"NUMBA_CACHE_DIR": str(folder / "cache")}
            yield "first compilation", f"{first_steps(empty_cache) - first_steps(empty_cache):.1f} s"
            yield "`--help`", f"{median(run_entendre('--help').seconds for _ in range(5)):.2f} s"
            training = train(folder / "snips.jsonl", "-o", model)
            yield "`train` on SNIPS", f"{training.seconds:.1f} s, {training.megabytes:.0f} MB"
            yield "its model file", f"{model.stat().st_size / 1e6:.1f} MB"
            parsing = sorted(run_entendre("parse", model, text) for _ in range(5))[2]
            yield "`parse` one sentence", f"{parsing.seconds:.2f} s, {parsing.megabytes:.0f} MB"

    def flat(self) -> Rows:
        """SNIPS, against CRFsuite's slot tagging alone"""
        (ours, model), texts = self._snips, self._texts
        theirs, tagger = self._crf
        yield "training", *_beside(ours, theirs)
        yield "one `parse`, median", *_beside(*medians((model.parse, texts), (tagger.tag, texts)))
        batch = (texts * _BATCH)[:_BATCH]

        def parse_all(items: list[str]) -> None:
            deque(model.parse_many(items), 0)

        ours, theirs = medians((parse_all, [batch] * 3), (lambda items: deque(map(tagger.tag, items), 0), [batch] * 3))
        yield "`parse_many`, a sentence", *_beside(ours / _BATCH, theirs / _BATCH)
        threads = min(len(ALL_CORES), 4)
        with cores(ALL_CORES), ThreadPoolExecutor(threads) as pool:
            work = [[batch] * threads] * 3
            shared, alone = medians(
                (lambda parts: list(pool.map(parse_all, parts)), work),
                (lambda parts: list(map(parse_all, parts)), work),
            )
        yield (
            f"`parse_many` on {threads} threads",
            time_text(shared / threads / _BATCH),
            "",
            f"{alone / shared:.1f}× one thread",
        )

    def turns(self) -> Rows:
        """Richer turns"""
        yield self._cost("5 readings of SNIPS", (partial(self._snips[1].parse, nbest=5), self._texts))
        for name in ("sgd-hotels", "nlupp-hotels"):
            model = self._train(self._load(name, "train"))[1]
            requests = [Record(text=record.text, context=record.context) for record in self._inputs(name)]
            yield self._cost(f"values and context ({name})", (model.parse, requests))
        model, calls = self._train(self._load("dstc2", "train"))[1], self._inputs("dstc2")
        for title, key, kept in (("confusion network", "network", None), ("recogniser's 5-best", "nbest", 5)):
            requests = [Record(asr={key: call.asr[key][:kept]}, context=call.context) for call in calls]
            yield self._cost(f"{title} (dstc2)", (model.parse, requests))

    def trees(self) -> Rows:
        """Frame trees (TOPv2 reminder)"""
        corpus, records = self._load("reminder", "train"), self._inputs("reminder")
        seconds, model = self._train(corpus)
        yield "training, learned composer", time_text(seconds), ""
        yield self._cost("nested parse", (model.parse, [record.text for record in records]))
        given = [Record(text=record.text, segments=record.segments) for record in records]
        for composer in ("compact", "factored", "two-level"):
            model = self._train(corpus, composer=composer)[1]
            yield self._cost(f"{composer} network, from segments", (partial(model.parse, evidence="segments"), given))
        yield from self._annotating()

    def _annotating(self) -> Rows:
        from entendre.frames.annotation import annotate
        from entendre.hotel import domain_path

        hotel = formats.read(domain_path("fr"))
        flat = [replace(record, frames=None) for record in corpora.thinned(hotel, self._options.limit).records]
        seconds = timed(lambda: list(annotate(hotel.domain, flat)))[0]
        yield "`annotate` (the synthetic hotel domain)", f"{len(flat) / seconds:,.0f} turns/s", ""

    def lists(self) -> Rows:
        """Long lists (SNIPS, with made-up artists)"""
        (plain, model), corpus = self._snips, self._load("snips", "train")
        names = _made_up_names(_LISTED)
        corpus.domain.attributes = {"artist": Attribute(values=[Entry(name) for name in names], open=True)}
        seconds, listing = self._train(corpus)
        seconds += timed(lambda: listing.parse(self._texts[0]))[0]  # Any index that is built on first use.
        yield f"{_LISTED:,} names, added to training", time_text(seconds - plain), ""
        yield self._cost(f"{_LISTED:,} names, a parse", (listing.parse, self._texts))
        draw = random.Random(0)
        requests = [
            Record(text=text, context=Context(lists={"artist": draw.sample(names, _PER_CALL)})) for text in self._texts
        ]
        yield self._cost(f"{_PER_CALL:,} new names in each call", (model.parse, requests))

    def concepts(self) -> Rows:
        """The 2+1 engine with 400 concepts (synthetic), against CRFsuite on SNIPS"""
        for title, intents in (("with 500 intents", True), ("without intents", False)):
            records = synthetic.corpus(12_500, 500, 400).records
            records = [record if intents else replace(record, intent=UNSET) for record in records]
            corpus = corpora.thinned(Corpus(records=records[500:], domain=Domain(language="en")), self._options.limit)
            model, texts = self._train(corpus, engine="2+1")[1], [record.text for record in records[:500]]
            yield title, *_beside(*medians((model.parse, texts), (self._crf[1].tag, self._texts)))

    @cached_property
    def _crf(self) -> tuple[float, peers.CrfTagger]:
        records = self._load("snips", "train").records
        return timed(lambda: peers.CrfTagger(records))

    @cached_property
    def _snips(self) -> tuple[float, "entendre.Model"]:
        return self._train(self._load("snips", "train"))

    @cached_property
    def _texts(self) -> list[str]:
        return [record.text for record in self._inputs("snips")]

    def _load(self, name: str, split: str) -> Corpus:
        return corpora.thinned(corpora.load(self._options.data, name, split), self._options.limit)

    def _inputs(self, name: str) -> list[Record]:
        records = self._load(name, "test").records
        return records[:: max(1, len(records) // _INPUTS)]

    def _train(self, corpus: Corpus, **choices: str) -> tuple[float, "entendre.Model"]:
        train = partial(entendre.train, vectors=self._options.vectors, **choices)
        train(corpora.thinned(corpus, 100)).warm()  # Compiling is measured apart.
        return timed(lambda: train(corpus))

    def _cost(self, title: str, job: Job) -> tuple[str, ...]:
        seconds, flat = medians(job, (self._snips[1].parse, self._texts))
        return title, time_text(seconds), f"{seconds / flat:.1f}"


def _made_up_names(count: int) -> list[str]:
    draw = random.Random(0)
    syllables = [first + second for first in "bdfgklmnprstvz" for second in "aeiou"]
    return [" ".join("".join(draw.choices(syllables, k=size)) for size in (2, 3)).title() for _ in range(count)]


def _beside(ours: float, theirs: float) -> tuple[str, str, str]:
    return time_text(ours), time_text(theirs), f"{theirs / ours:.1f}×"


_COSTS = ("", "time", "in flat SNIPS parses")
# `process` comes first, while this process is still smaller than those that it measures.
SECTIONS = {
    "process": ("", "wall time and peak memory"),
    "flat": ("", "Entendre", "CRFsuite", "faster"),
    "concepts": ("", "Entendre", "CRFsuite", "faster"),
    "turns": _COSTS,
    "trees": _COSTS,
    "lists": _COSTS,
}


def main() -> None:
    parser = corpora.argument_parser(__doc__)
    parser.add_argument("--only", action="append", choices=SECTIONS, help="run this section; may be repeated")
    options = parser.parse_args()
    bench = Bench(options)
    with cores({max(ALL_CORES)}):
        for name, headings in SECTIONS.items():
            if name in (options.only or SECTIONS):
                section = getattr(bench, name)
                print_table(section.__doc__, headings, section())


if __name__ == "__main__":
    main()
