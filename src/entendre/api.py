"""The Python interface: `train`, `load` and `Model`."""

import logging
import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from itertools import islice
from pathlib import Path
from types import MappingProxyType
from typing import Any, Literal, overload

from entendre import limits
from entendre.dictionary.call import Call
from entendre.dictionary.lexicon import Lexicon
from entendre.domain import Corpus
from entendre.engines.turn import Turn
from entendre.errors import EntendreError
from entendre.files import replacing
from entendre.model import storage
from entendre.model.pipeline import Pipeline
from entendre.model.turns import Evidence, check_options, over, to_context, turn_of
from entendre.progress import Progress, silent
from entendre.records import Context, Result
from entendre.validation import to_record
from entendre.words.vectors import Vectors, no_vectors, select

_BATCH = 128  # turns for each entry into compiled code


class Model:
    """A trained model. It never changes, so threads may share it."""

    def __init__(self, pipeline: Pipeline) -> None:
        self._pipeline = pipeline

    @property
    def language(self) -> str:
        """The language that it was trained for."""
        return self._pipeline.dictionary.language

    @property
    def intents(self) -> list[str]:
        """The intents of its examples."""
        return list(self._pipeline.intents)

    @property
    def attributes(self) -> Mapping[str, Lexicon]:
        """Each attribute, with its `type`, `specifiers` and `modes`."""
        return MappingProxyType(self._pipeline.dictionary.attributes)

    @cached_property
    def checksum(self) -> str:
        """The SHA-256 that its file carries."""
        return storage.checksum_of(self.to_bytes())

    def parse(self, turn: Any, *, context: Any = None, nbest: int = 1, evidence: Evidence | None = None) -> Result:
        """The meaning of a text or a record. `context` fills in whatever the record's own leaves out."""
        if nbest != 1 or evidence:
            check_options(nbest, evidence)
        return self._pipeline.understand(self._open([turn], to_context(context), evidence), nbest)[0]

    @overload
    def parse_many(
        self,
        turns: Iterable[Any],
        *,
        context: Any = ...,
        nbest: int = ...,
        evidence: Evidence | None = ...,
        errors: Literal["raise"] = ...,
    ) -> Iterator[Result]: ...

    @overload
    def parse_many(
        self,
        turns: Iterable[Any],
        *,
        context: Any = ...,
        nbest: int = ...,
        evidence: Evidence | None = ...,
        errors: Literal["yield"],
    ) -> Iterator[Result | EntendreError]: ...

    def parse_many(
        self,
        turns: Iterable[Any],
        *,
        context: Any = None,
        nbest: int = 1,
        evidence: Evidence | None = None,
        errors: Literal["raise", "yield"] = "raise",
    ) -> Iterator[Result | EntendreError]:
        """`parse` for each turn, in order, in constant memory. With errors="yield", a bad turn gives its error."""
        check_options(nbest, evidence)
        if isinstance(turns, str | Mapping):
            raise EntendreError("parse_many takes many turns; give it a list, or call parse")
        return self._stream(iter(turns), to_context(context), nbest, evidence, errors == "raise")

    def _stream(
        self,
        turns: Iterator[Any],
        context: Context | None,
        nbest: int,
        evidence: Evidence | None,
        raises: bool,
    ) -> Iterator[Result | EntendreError]:
        understand = self._pipeline.understand
        while items := list(islice(turns, _BATCH)):
            try:
                results = understand(self._open(items, context, evidence), nbest)
            except EntendreError:  # A bad turn must not take the others with it.
                for item in items:
                    try:
                        outcome: Result | EntendreError = understand(self._open([item], context, evidence), nbest)[0]
                    except EntendreError as error:
                        if raises:
                            raise error from None
                        outcome = error
                    yield outcome
            else:
                yield from results

    def _open(self, items: list[Any], context: Context | None, evidence: Evidence | None) -> list[Turn]:
        short = limits.WORDS if context is None and evidence is None else -1  # Such a text needs no check.
        turns = []
        for item in items:
            bare = type(item) is str and len(item) <= short
            turns.append(Turn(item, Call()) if bare else self._checked(item, context, evidence))
        return turns

    def _checked(self, item: Any, context: Context | None, evidence: Evidence | None) -> Turn:
        if isinstance(item, EntendreError):
            raise item
        record, pipeline = to_record(item), self._pipeline
        try:
            context = over(record.context, context)
            for name in (context and context.intents) or ():
                if name not in pipeline.intents:
                    raise EntendreError(
                        f"context.intents names {name[:80]!r}, which this model does not know; correct or remove it"
                    )
            call = pipeline.dictionary.open_call(context)
            return turn_of(record, call, evidence, pipeline.scale, pipeline.dictionary, pipeline.paths)
        except EntendreError as error:
            raise error.at(record.place) from None

    def warm(self) -> None:
        """Compile and load all that parsing can need, so that no caller waits for it."""
        lists = {name: ["a b"] for name in self.attributes}
        for turn in ("a b 1", {"asr": {"network": [[["a", 0.6], ["b", 0.4]]]}}):
            self.parse(turn, context={"lists": lists}, nbest=2)
        for attribute in self.attributes.values():
            attribute.resolve("1 a", "+", Call())

    def to_bytes(self) -> bytes:
        """The bytes that `save` writes."""
        return storage.encode(self._pipeline)

    @classmethod
    def from_bytes(cls, data: bytes) -> "Model":
        """The model that `to_bytes` gave."""
        model = cls(storage.decode(data))
        model.checksum = storage.checksum_of(data)
        return model

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the model to one file. If that fails, a file already there stays whole."""
        data = self.to_bytes()
        with replacing(path) as stream:
            stream.write(data)

    def __reduce__(self) -> tuple[Any, ...]:
        return Model.from_bytes, (self.to_bytes(),)


def load(path: str | os.PathLike[str]) -> Model:
    """The model in a file."""
    try:
        return Model.from_bytes(Path(path).read_bytes())
    except OSError as error:
        raise EntendreError(f"cannot be read ({error.strerror}); give a model's file", str(path)) from None
    except EntendreError as error:
        raise error.at(str(path)) from None


def train(
    data: Any,
    *,
    language: str | None = None,
    vectors: str | os.PathLike[str] | None = None,
    seed: int = 0,
    split: str | None = "train",
    engine: str = "default",
    composer: str | None = None,
    options: dict[str, Any] | None = None,
    format: str | None = None,
    encoding: str = "utf-8",
    progress: Progress = silent,
) -> Model:
    """A model of `data`: paths, records, or both. `vectors` is a model's name, a folder, or "none"."""
    from entendre.formats.pretrained import read_pretrained
    from entendre.model.training import Recipe, fit

    corpus = data if isinstance(data, Corpus) else _gather(data, split, format, encoding)
    for note in corpus.notes:
        logging.getLogger("entendre").warning(note)
    spoken = language or corpus.domain.language or "en"
    if not (language or corpus.domain.language):
        logging.getLogger("entendre").info("The data names no language, so it is taken as English; see --language.")

    def vectors_for(texts: Sequence[str]) -> Vectors:
        return no_vectors() if vectors == "none" else select(read_pretrained(vectors, spoken), texts)

    return Model(fit(corpus, Recipe(spoken, vectors_for, seed, engine, composer, options), progress))


def _gather(data: Any, split: str | None, format: str | None, encoding: str) -> Corpus:
    from entendre import formats

    items = [data] if isinstance(data, str | os.PathLike | Mapping) else list(data)
    paths = [item for item in items if isinstance(item, str | os.PathLike)]
    corpus = formats.read(paths, split=split, format=format, encoding=encoding) if paths else Corpus()
    for number, item in enumerate(items, 1):
        if not isinstance(item, str | os.PathLike):
            corpus.records.append(to_record(item, getattr(item, "place", "") or f"record {number}"))
    return corpus
