"""From a command's arguments to the library's inputs."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import msgspec

from entendre import formats
from entendre.cli.console import note
from entendre.domain import Corpus
from entendre.errors import EntendreError
from entendre.formats.text import read_text
from entendre.records import Context


def split_named(split: str) -> str | None:
    """`--split` as readers take it."""
    return None if split == "all" else split


def read_corpus(paths: Sequence[Path], split: str, format: str | None, encoding: str) -> Corpus:
    """The data, once its notes are shown."""
    corpus = formats.read(paths, split=split_named(split), format=format, encoding=encoding)
    for message in corpus.notes:
        note(message)
    corpus.notes = []
    return corpus


def read_context(source: str | None, **given: Any) -> Context | None:
    """The context of `--context`, which is JSON or the name of a file of it, under keys given one by one."""
    given = {key: value for key, value in given.items() if value}
    if source is None:
        return Context(**given) if given else None
    inline = source.lstrip().startswith("{")
    place = "--context" if inline else source
    try:
        data = msgspec.json.decode(source if inline else read_text(source), type=dict[str, Any]) | given
        context = msgspec.convert(data, Context)
    except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
        problem = f'not a valid context ({error}); give JSON such as {{"timezone": "Europe/Paris"}}'
        raise EntendreError(problem, place) from None
    keys = Context.__struct_fields__
    if unknown := [key for key in data if key not in keys]:
        raise EntendreError(f"a context has no key {unknown[0]!r}; its keys are {', '.join(keys)}", place)
    return context


def utterance(text: str) -> str:
    """Text from an argument or a prompt, in which Python keeps undecodable bytes as lone surrogates."""
    try:
        text.encode()
    except UnicodeEncodeError:
        raise EntendreError("the text is not valid UTF-8; check the terminal's encoding") from None
    return text
