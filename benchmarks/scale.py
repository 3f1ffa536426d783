"""Whether time and memory grow faster than the job: each feature on a usual input, and on ten times as much.

    python -m benchmarks.scale [--only SECTION]... [--examples N]

The data is synthetic, so these are timings and say nothing of accuracy. The large corpus has 130,000
examples, 500 intents and 300 attributes; the usual one has a tenth of each. Composers and most commands get
a tenth of the intents of either. Growth is the ratio of the costs of one item, so 1 is linear.
Memory is the peak above the start of the step, or the whole of a new process. Needs Linux.
"""

import argparse
import ctypes
import gc
import json
import os
import re
import time
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from datetime import datetime
from functools import cache, partial
from http.client import HTTPConnection
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

from msgspec.structs import replace

import entendre
from benchmarks import synthetic
from benchmarks.markdown import print_table
from benchmarks.timing import Usage, cores, run_entendre, time_text, timed
from entendre import formats, values
from entendre.checking import check
from entendre.domain import Attribute, Corpus, Domain, Entry
from entendre.frames.composers import NAMES, annotate
from entendre.hotel import domain_path
from entendre.scoring import score
from entendre.scoring.report import report_html

Row = tuple[str, ...]
Rows = Iterator[Row]
Step = Callable[["Size"], tuple[int, Usage]]  # how many items it handled, and what that took

_TURNS = 1_000  # parsed with each model
_SAID = {
    "number": "two hundred and five",
    "ordinal": "the twenty first",
    "percentage": "twelve percent",
    "date": "next Tuesday",
    "time": "half past six pm",
    "datetime": "March 5 at 7 pm",
    "duration": "two hours and ten minutes",
    "money": "less than 80 euros",
    "temperature": "nineteen degrees",
}


def measure(work: Callable[[], Any]) -> tuple[Usage, Any]:
    """What the work takes in this process, and its result."""
    gc.freeze()  # The collector would otherwise charge this step for the data of the others.
    ctypes.CDLL(None).malloc_trim(0)
    Path("/proc/self/clear_refs").write_text("5")  # Resets the peak.
    before = _peak("self")
    seconds, result = timed(work)
    return Usage(seconds, _peak("self") - before), result


def _peak(process: object) -> float:
    return int(re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{process}/status").read_text())[1]) / 1024


class Size:
    """The inputs of one size, and the models trained on them. `times` is 1 or 10."""

    def __init__(self, times: int, examples: int, folder: Path) -> None:
        self.times, self.folder = times, folder / str(times)
        self.folder.mkdir()
        corpus = synthetic.corpus(examples * times // 10, 50 * times, 30 * times)
        self.records, self.domain = corpus.records, corpus.domain
        # For the slow steps, and for trees: all 500 intents would pass the networks' limit on branches.
        kept = set(sorted({record.intent for record in self.records})[::10])
        self.fewer = [record for record in self.records if record.intent in kept]
        self.texts = [record.text for record in self.fewer[:_TURNS]]
        self.long = synthetic.joined(self.fewer, 100 * times)
        self.trained, self.file = cache(self._train), cache(self._write)

    def model(self, engine: str = "default", composer: str | None = None) -> "entendre.Model":
        return self.trained(engine, composer)[1][1]

    def _train(self, engine: str, composer: str | None) -> tuple[int, tuple[Usage, "entendre.Model"]]:
        records = list(map(synthetic.nested, self.fewer)) if composer else self.records
        domain = self.domain if composer == "rules" else Domain(language="en")
        train = partial(entendre.train, vectors="none", engine=engine, composer=composer)
        if self.times == 1:  # Compiling is measured by benchmarks.speed.
            train(Corpus(records=records[:200], domain=domain)).warm()
        return len(records), measure(lambda: train(Corpus(records=records, domain=domain)))

    def _write(self, name: str) -> Path:
        path = self.folder / name
        if name.endswith(".model"):
            self.model(path.stem).save(path)
        elif name == "fewer.jsonl":
            formats.write_records(self.fewer, path)
        elif name == "frames.yml":
            formats.bots.write_domain(Corpus(domain=self.domain), path)
        else:
            synthetic.WRITERS[name](self.records, path)
        return path


class Bench(NamedTuple):
    """One method a table. `launcher` is a process small enough not to count in a command's memory."""

    usual: Size
    large: Size
    launcher: ProcessPoolExecutor

    def _row(self, title: str, item: str, step: Step) -> Row:
        (few, small), (many, large) = step(self.usual), step(self.large)
        costs = small.seconds / few, large.seconds / many
        memory = f"{small.megabytes:,.0f}, {large.megabytes:,.0f}"
        counts = f"{few:,}, {many:,} {item}"
        return title, counts, *map(time_text, costs), f"{costs[1] / costs[0]:.1f}", memory

    def _call(self, title: str, item: str, prepare: Callable[[Size], tuple[int, Callable[[], Any]]]) -> Row:
        """A row for a call in this process. A quick one is repeated, and its best time counts."""

        def step(size: Size) -> tuple[int, Usage]:
            count, work = prepare(size)
            first = measure(work)[0]
            again = [timed(work)[0] for _ in range(2 if first.seconds < 0.3 else 0)]
            return count, first._replace(seconds=min([first.seconds, *again]))

        return self._row(title, item, step)

    def _training(self, title: str, engine: str, composer: str | None) -> Row:
        def step(size: Size) -> tuple[int, Usage]:
            count, (usage, _) = size.trained(engine, composer)
            return count, usage

        return self._row(f"{title}: train", "examples", step)

    def _parsing(self, title: str, model: Callable[[Size], "entendre.Model"]) -> Rows:
        def many(size: Size, nbest: int) -> tuple[int, Callable[[], Any]]:
            parse, texts = model(size).parse_many, size.texts[: _TURNS if nbest == 1 else 30]
            return len(texts), lambda: deque(parse(texts, nbest=nbest), 0)

        def long(size: Size, nbest: int) -> tuple[int, Callable[[], Any]]:
            return 100 * size.times, partial(model(size).parse, size.long.text, nbest=nbest)

        for nbest, note in ((1, ""), (10, ", 10 readings")):
            yield self._call(f"{title}: parse{note}", "turns", partial(many, nbest=nbest))
            yield self._call(f"{title}: a long turn{note}", "words", partial(long, nbest=nbest))

    def engines(self) -> Rows:
        """Engines"""
        for engine in ("default", "2+1"):
            yield self._training(engine, engine, None)
            yield from self._parsing(engine, partial(Size.model, engine=engine))

            def load(size: Size, name: str = f"{engine}.model") -> tuple[int, Callable[[], Any]]:
                return len(size.records), partial(entendre.load, size.file(name))

            yield self._call(f"{engine}: load", "examples", load)

    def composers(self) -> Rows:
        """Composers (the papers' stand on their 2+1 engine)"""
        for composer in ("learned", *NAMES):
            engine = "default" if composer == "learned" else "2+1"
            yield self._training(composer, engine, composer)
            yield from self._parsing(composer, partial(Size.model, engine=engine, composer=composer))
        yield self._call("`annotate`", "examples", lambda s: (len(s.fewer), partial(annotate, s.domain, s.fewer)))

    def recognisers(self) -> Rows:
        """Recogniser output: ten times the words, with 20 choices for each"""

        def heard(size: Size, engine: str, kind: str) -> tuple[int, Callable[[], Any]]:
            asr = synthetic.evidence(size.long.text, 20)[kind]
            return 2_000 * size.times, partial(self.usual.model(engine).parse, {"asr": asr})

        for kind in synthetic.evidence("a", 1):
            yield self._call(kind, "arcs", partial(heard, engine="default", kind=kind))
        yield self._call("lattice, 2+1", "arcs", partial(heard, engine="2+1", kind="lattice"))

    def values(self) -> Rows:
        """Values, lists and dialogue rules"""

        def finding(size: Size, type: str) -> tuple[int, Callable[[], Any]]:
            text = f"{_SAID[type]} is fine so " * 100 * size.times
            return 100 * size.times, partial(values.find, type, text, language="en", now=datetime(2027, 3, 1))

        def saying(size: Size, engine: str, phrase: str, **options: Any) -> tuple[int, Callable[[], Any]]:
            words = (phrase.split() * 1_000)[: 100 * size.times]
            return len(words), partial(_hotel(engine).parse, " ".join(words), **options)

        def listing(size: Size) -> tuple[int, Callable[[], Any]]:
            listed = {"listed": Attribute(values=[Entry(record.text) for record in size.records])}
            corpus = Corpus(records=self.usual.records[:200], domain=Domain(language="en", attributes=listed))
            return len(size.records), lambda: entendre.train(corpus, vectors="none").warm()

        def calling(size: Size) -> tuple[int, Callable[[], Any]]:
            lists = {"city": [record.text for record in size.fewer]}
            return len(size.fewer), partial(_hotel("default").parse, "a room in Oslo", context={"lists": lists})

        for type in values.TYPES:
            yield self._call(f"find: {type}", "values", partial(finding, type=type))
        for engine in ("default", "2+1"):
            for title, phrase, options in (
                ("negations and corrections", "not in Paris no I mean Lyon without parking", {}),
                ("dates", "from Monday to March 5 then", {}),
                (
                    "bare numbers, 10 readings",
                    "twenty two",
                    {"context": {"expects": ["nights"]}, "nbest": 10},
                ),
            ):
                yield self._call(
                    f"{engine}: {title}", "words", partial(saying, engine=engine, phrase=phrase, **options)
                )
        yield self._call("train with a long list", "phrases", listing)
        yield self._call("a list in the call", "phrases", calling)

    def readers(self) -> Rows:
        """Reading each format"""
        for name in synthetic.WRITERS:
            yield self._call(
                name, "examples", lambda s, name=name: (len(s.records), partial(formats.read, s.file(name)))
            )

    def scoring(self) -> Rows:
        """Scoring and checking"""

        def scoring(size: Size, report: bool) -> tuple[int, Callable[[], Any]]:
            references = list(map(synthetic.nested, size.fewer))
            results = list(size.model().parse_many(record.text for record in references))
            if report:
                return len(results), partial(report_html, references, results, score(references, results))
            return len(results), partial(score, references, results)

        def long(size: Size) -> tuple[int, Callable[[], Any]]:
            wrong = replace(size.long, segments=size.long.segments[1:-1])
            return 100 * size.times, partial(score, [synthetic.nested(size.long)], [synthetic.nested(wrong)])

        def checking(size: Size) -> tuple[int, Callable[[], Any]]:
            corpus = Corpus(records=size.fewer, domain=Domain(language="en"))
            return len(size.fewer), partial(check, corpus, folds=2, engine="2+1")

        yield self._call("`score`, with trees", "turns", partial(scoring, report=False))
        yield self._call("`score`, a long turn", "words", long)
        yield self._call("the HTML report", "turns", partial(scoring, report=True))
        yield self._call("`check`, 2 folds, 2+1", "examples", checking)

    def commands(self) -> Rows:
        """The command line, start-up included"""

        def run(size: Size, line: str) -> tuple[int, Usage]:
            words = [size.file(word[1:]) if word[0] == "@" else word for word in line.split()]
            words = [size.folder / word[1:] if str(word)[0] == ">" else word for word in words]
            count = len(size.fewer if "fewer" in line else size.records)
            return count, self.launcher.submit(run_entendre, *words).result()

        for line in (
            "convert @records.jsonl -o >converted.jsonl",
            "train @fewer.jsonl --language en --engine 2+1 -o >new.model",
            "parse @default.model --input @plain.txt --workers 1",
            "evaluate @default.model @fewer.jsonl --json",
            "score @fewer.jsonl @fewer.jsonl --json",
            "annotate @frames.yml @fewer.jsonl -o >annotated.jsonl",
            "check @fewer.jsonl --language en --engine 2+1 --folds 0",
        ):
            yield self._row(f"`{line.split()[0]}`", "examples", partial(run, line=line))

    def http(self) -> Rows:
        """HTTP, one client at a time"""
        from benchmarks.serving import our_server

        def post(size: Size, route: str, bodies: Callable[[Size], tuple[int, list[Any]]]) -> tuple[int, Usage]:
            server, (count, sent) = small if size is self.usual else large, bodies(size)
            encoded = [json.dumps(body).encode() for body in sent]
            connection, start = HTTPConnection(server.url.removeprefix("http://")), time.perf_counter()
            for body in encoded:
                connection.request("POST", route, body, {"Content-Type": "application/json"})
                response = connection.getresponse()
                if (answer := response.read()) and response.status != 200:
                    raise SystemExit(f"{route} answered {response.status}: {answer[:200]!r}")
            connection.close()
            return count, Usage(time.perf_counter() - start, _peak(server.pid))

        def single(size: Size) -> tuple[int, list[Any]]:
            return len(size.texts), [{"text": text} for text in size.texts]

        def lattice(size: Size) -> tuple[int, list[Any]]:
            return 2_000 * size.times, [{"asr": synthetic.evidence(size.long.text, 20)["lattice"]}]

        requests = (
            ("a turn a request", "turns", "/parse", single),
            ("Rasa's route", "turns", "/model/parse", single),
            ("one batch", "turns", "/parse", lambda s: (len(s.texts) * s.times, [single(s)[1] * s.times])),
            ("a long turn", "words", "/parse", lambda s: (100 * s.times, [{"text": s.long.text}])),
            ("a lattice", "arcs", "/parse", lattice),
        )
        with (
            our_server(self.usual.file("default.model")) as small,
            our_server(self.large.file("default.model")) as large,
        ):
            for title, item, route, bodies in requests:
                yield self._row(title, item, partial(post, route=route, bodies=bodies))


@cache
def _hotel(engine: str) -> "entendre.Model":
    return entendre.train(domain_path("en"), vectors="none", engine=engine)


SECTIONS = ("engines", "composers", "recognisers", "values", "readers", "scoring", "commands", "http")
_HEADINGS = ("", "items", "usual, an item", "large, an item", "growth", "peak MB")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--only", action="append", choices=SECTIONS, help="run this section; may be repeated")
    parser.add_argument("--examples", type=int, default=130_000, help="in the large corpus")
    options = parser.parse_args()
    with (
        cores({max(os.sched_getaffinity(0))}),
        TemporaryDirectory() as folder,
        ProcessPoolExecutor(1) as launcher,
    ):
        launcher.submit(int).result()  # Starts it while this process is small.
        bench = Bench(*(Size(times, options.examples, Path(folder)) for times in (1, 10)), launcher)
        for name in options.only or SECTIONS:
            section = getattr(bench, name)
            print_table(section.__doc__, _HEADINGS, section())


if __name__ == "__main__":
    main()
