"""Each feature, as work for a `Size`, through every interface that offers it."""

from collections import deque
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any, NamedTuple

import msgspec

import entendre
from benchmarks import synthetic
from benchmarks.scale.inputs import ENGLISH, Size
from benchmarks.scale.meters import Work, command, requests
from entendre import formats, values
from entendre.checking import check
from entendre.domain import Attribute, Corpus, Domain, Entry
from entendre.frames.annotation import annotate
from entendre.frames.composers import NAMES
from entendre.records import Record
from entendre.scoring import score

Route = Callable[[Size], Work]
Turns = Callable[[Size], tuple[int, list[dict[str, Any]]]]  # how many items, and the requests that hold them

_ENGINES = ("default", "2+1")
_CHOICES = 20  # of a recogniser, for each word
_DIALOGUE = {
    "negations and corrections": "not in Paris no I mean Lyon without parking",
    "a range of dates": "from Monday to March 5 then",
    "bare numbers": "twenty two",
}


class Feature(NamedTuple):
    title: str
    item: str
    python: Route | None = None
    command: Route | None = None
    http: Route | None = None


def _parsing(title: str, item: str, model: str, turns: Turns, nbest: int = 1, *, grows: bool = True) -> Feature:
    """Unless it `grows`, the model is the usual one at both sizes."""

    def owner(size: Size) -> Size:
        return size if grows else size.usual

    def python(size: Size) -> Work:
        (items, asked), parse = turns(size), owner(size).model(model).parse_many
        return Work(items, lambda: deque(parse(asked, nbest=nbest), 0))

    def through_command(size: Size) -> Work:
        (items, asked), path = turns(size), size.scratch("turns.jsonl")
        path.write_bytes(msgspec.json.Encoder().encode_lines(asked))
        return command(items, "parse", "MODEL", "--input", path, "--nbest", nbest, model=owner(size).model(model))

    def http(size: Size) -> Work:
        items, asked = turns(size)
        return requests(items, owner(size).server(model), "/parse", [each | {"nbest": nbest} for each in asked])

    return Feature(title, item, python, through_command, http)


def _texts(size: Size, count: int = 50) -> tuple[int, list[dict[str, Any]]]:
    texts = [{"text": record.text} for record in size.fewer[: count * size.times]]
    return len(texts), texts


def _long(size: Size) -> tuple[int, list[dict[str, Any]]]:
    return size.words, [{"text": size.long.text}]


def _repeated(size: Size, phrase: str, **context: Any) -> tuple[int, list[dict[str, Any]]]:
    return size.words, [{"text": " ".join((phrase.split() * size.words)[: size.words]), "context": context}]


def _model(name: str, title: str) -> Iterator[Feature]:
    engine, _, composer = name.partition(" ")

    def python(size: Size) -> Work:
        return Work(len(size.trees if composer else size.corpus.records), partial(size.train, name))

    def through_command(size: Size) -> Work:
        options = "--language", "en", "--vectors", "none", "--engine", engine, "-o", size.scratch("new.model")
        return command(len(size.fewer[::10]), "train", size.records_file("some", size.fewer[::10]), *options)

    yield Feature(f"{title}: train", "example", python, None if composer else through_command)
    yield Feature(
        f"{title}: load",
        "kB",
        lambda size: Work((path := size.model_file(name)).stat().st_size // 1000, partial(entendre.load, path)),
    )
    yield _parsing(f"{title}: parse", "turn", name, _texts)
    yield _parsing(f"{title}: 10 readings", "turn", name, partial(_texts, count=2), 10)
    yield _parsing(f"{title}: a long turn", "word", name, _long)
    yield _parsing(f"{title}: 10 readings of a long turn", "word", name, _long, 10)


def engines() -> Iterator[Feature]:
    """Engines"""
    for engine in _ENGINES:
        yield from _model(engine, f"{engine} engine")

    def posting(size: Size, route: str, batched: bool) -> Work:
        items, asked = _texts(size, 1_000 if batched else 50)
        return requests(items, size.server("default"), route, [asked] if batched else asked)

    yield Feature("one large batch", "turn", http=partial(posting, route="/parse", batched=True))
    yield Feature("Rasa's route", "turn", http=partial(posting, route="/model/parse", batched=False))


def composers() -> Iterator[Feature]:
    """Composers (the papers' stand on their 2+1 engine)"""
    yield from _model("default learned", "learned composer")
    for name in NAMES:
        yield from _model(f"2+1 {name}", f"{name} composer")

    def through_command(size: Size) -> Work:
        files = size.frames_file(), size.records_file("fewer", size.fewer), "-o", size.scratch("out.jsonl")
        return command(len(size.fewer), "annotate", *files)

    yield Feature(
        "`annotate`",
        "example",
        lambda size: Work(len(size.fewer), partial(annotate, size.corpus.domain, size.fewer)),
        through_command,
    )


def recognisers() -> Iterator[Feature]:
    """Recogniser output: ten times the words, with 20 choices for each"""

    def heard(size: Size, kind: str) -> tuple[int, list[dict[str, Any]]]:
        text = synthetic.joined(size.usual.corpus.records, size.words).text
        return _CHOICES * size.words, [{"asr": synthetic.evidence(text, _CHOICES)[kind]}]

    for kind in synthetic.evidence("a", 1):
        yield _parsing(kind, "arc", "default hotel", partial(heard, kind=kind), grows=False)
    yield _parsing("lattice, 2+1 engine", "arc", "2+1 typed", partial(heard, kind="lattice"), grows=False)


def meanings() -> Iterator[Feature]:
    """Values, lists and dialogue rules"""

    def listed(size: Size) -> Work:
        attributes = {"listed": Attribute(values=[Entry(record.text) for record in size.corpus.records])}
        corpus = Corpus(records=size.usual.fewer[:50], domain=Domain(language="en", attributes=attributes))
        return Work(len(size.corpus.records), lambda: entendre.train(corpus, vectors="none").warm())

    def in_call(size: Size) -> tuple[int, list[dict[str, Any]]]:
        lists = {"city": [record.text for record in size.fewer]}
        return len(size.fewer), [{"text": "a room in Oslo", "context": {"lists": lists}}]

    for type in values.TYPES:
        turns = partial(_repeated, phrase=synthetic.typed_phrase(type, 0))
        yield _parsing(f"values: {type}", "word", "default typed", turns, grows=False)
    dates = partial(_repeated, phrase=synthetic.typed_phrase("date", 0))
    yield _parsing("values: date, 2+1 engine", "word", "2+1 typed", dates, grows=False)
    for title, phrase in _DIALOGUE.items():
        turns = partial(_repeated, phrase=phrase, expects=["nights"])
        yield _parsing(title, "word", "default hotel", turns, grows=False)
    yield Feature("training with a long list", "phrase", listed)
    yield _parsing("a list in the call", "phrase", "default hotel", in_call, grows=False)


def readers() -> Iterator[Feature]:
    """Reading each format, and `convert`"""

    def python(size: Size, name: str) -> Work:
        path = size.file(name, partial(synthetic.WRITERS[name], size.corpus.records))
        return Work(len(size.corpus.records), partial(formats.read, path))

    def through_command(size: Size, name: str) -> Work:
        path = size.file(f"fewer-{name}", partial(synthetic.WRITERS[name], size.fewer))
        return command(len(size.fewer), "convert", path, "-o", size.scratch("out.jsonl"))

    for name in synthetic.WRITERS:
        yield Feature(f"reading `{name}`", "example", partial(python, name=name), partial(through_command, name=name))


def scoring() -> Iterator[Feature]:
    """Scoring and checking"""

    def scorer(title: str, item: str, labelled: Callable[[Size], tuple[int, list[Record]]], *report: str) -> Feature:
        def python(size: Size) -> Work:
            items, references = labelled(size)
            return Work(items, partial(score, references, synthetic.misread(references)))

        def through_command(size: Size) -> Work:
            items, references = labelled(size)
            files = size.scratch("references.jsonl"), size.scratch("results.jsonl")
            formats.write_records(references, files[0])
            formats.write_records(synthetic.misread(references), files[1])
            return command(items, "score", *files, *(f"--report={size.scratch(name)}" for name in report))

        return Feature(title, item, None if report else python, through_command)

    def evaluating(size: Size) -> Work:
        data, model = size.records_file("fewer", size.fewer), size.usual.model("default typed")
        return command(len(size.fewer), "evaluate", "MODEL", data, model=model)

    def checking(size: Size) -> Work:
        corpus = Corpus(records=size.fewer, domain=ENGLISH)
        return Work(len(size.fewer), partial(check, corpus, folds=2, engine="2+1"))

    def checking_by_command(size: Size) -> Work:
        options = "--language", "en", "--engine", "2+1", "--folds", 2
        return command(len(size.fewer[::10]), "check", size.records_file("some", size.fewer[::10]), *options)

    yield scorer("`score`", "turn", lambda size: (len(size.fewer), size.fewer))
    yield scorer("`score`, with trees", "turn", lambda size: (len(size.trees), size.trees))
    yield scorer("`score`, a long turn", "word", lambda size: (size.words, [synthetic.nested(size.long)]))
    yield scorer("`score --report`", "turn", lambda size: (len(size.trees), size.trees), "report.html")
    yield Feature("`evaluate`", "turn", command=evaluating)
    yield Feature("`check`, 2 folds, 2+1 engine", "example", checking, checking_by_command)


SECTIONS = {each.__name__: each for each in (engines, composers, recognisers, meanings, readers, scoring)}
