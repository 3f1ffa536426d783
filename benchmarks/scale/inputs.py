"""The inputs of one size, their files, and the models trained on them."""

from collections.abc import Callable
from contextlib import ExitStack
from functools import cached_property
from pathlib import Path

import entendre
from benchmarks import synthetic
from benchmarks.serving import Target, our_server
from entendre import formats
from entendre.domain import Corpus, Domain
from entendre.formats.bots import write_domain
from entendre.hotel import domain_path
from entendre.records import Record

ENGLISH = Domain(language="en")


class Size:
    """`times` is 1 or 10. What does not depend on it is made once, by `usual`."""

    def __init__(self, times: int, examples: int, folder: Path, servers: ExitStack, usual: "Size | None") -> None:
        self.times, self.words, self.usual = times, 100 * times, usual or self
        self._examples, self._folder, self._servers = examples * times // 10, folder / str(times), servers
        self._folder.mkdir()
        self._models: dict[str, entendre.Model] = {}
        self._targets: dict[str, Target] = {}

    @cached_property
    def corpus(self) -> Corpus:
        return synthetic.corpus(self._examples, 50 * self.times, 30 * self.times)

    @cached_property
    def fewer(self) -> list[Record]:
        """The examples of a tenth of the intents. All 500 would pass the networks' limit on branches."""
        kept = set(sorted({record.intent for record in self.corpus.records})[::10])
        return [record for record in self.corpus.records if record.intent in kept]

    @cached_property
    def trees(self) -> list[Record]:
        return list(map(synthetic.nested, self.fewer))

    @cached_property
    def long(self) -> Record:
        return synthetic.joined(self.fewer, self.words)

    def scratch(self, name: str) -> Path:
        return self._folder / name

    def file(self, name: str, write: Callable[[Path], object]) -> Path:
        """A file, which is written when it is first asked for."""
        if not (path := self.scratch(name)).exists():
            write(path)
        return path

    def records_file(self, name: str, records: list[Record]) -> Path:
        return self.file(f"{name}.jsonl", lambda path: formats.write_records(records, path))

    def frames_file(self) -> Path:
        return self.file("frames.yml", lambda path: write_domain(Corpus(domain=self.corpus.domain), path))

    def train(self, name: str) -> None:
        """`name` is ENGINE, ENGINE COMPOSER, or ENGINE with `hotel` or `typed` for a small domain."""
        engine, _, kind = name.partition(" ")
        if kind == "hotel":  # Its rules would pass their limit on matches in a long turn.
            data, composer = domain_path("en"), "learned"
        elif kind == "typed":
            data, composer = synthetic.typed(), None
        elif kind:
            data, composer = Corpus(records=self.trees, domain=self.corpus.domain if kind == "rules" else ENGLISH), kind
        else:
            data, composer = Corpus(records=self.corpus.records, domain=ENGLISH), None
        self._models[name] = entendre.train(data, vectors="none", engine=engine, composer=composer)

    def model(self, name: str) -> "entendre.Model":
        if name not in self._models:
            self.train(name)
        return self._models[name]

    def model_file(self, name: str) -> Path:
        return self.file(f"{name}.model", self.model(name).save)

    def server(self, name: str) -> Target:
        if name not in self._targets:
            self._targets[name] = self._servers.enter_context(our_server(self.model_file(name)))
        return self._targets[name]
