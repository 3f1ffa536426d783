"""From a command's arguments to the library's inputs."""

from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from entendre.cli.console import note
from entendre.errors import EntendreError

if TYPE_CHECKING:
    from entendre.domain import Corpus
    from entendre.records import Context


class Reader(NamedTuple):
    """`--split`, `--format` and `--encoding`."""

    split: str
    format: str | None
    encoding: str

    @property
    def options(self) -> dict[str, Any]:
        """The three, as the library takes them."""
        return self._asdict() | {"split": None if self.split == "all" else self.split}

    def corpus(self, *paths: Path) -> "Corpus":
        """The data, once its notes are shown."""
        from entendre import formats

        corpus = formats.read(paths, **self.options)
        for message in corpus.notes:
            note(message)
        corpus.notes = []
        return corpus


def read_context(source: str | None, **keys: Any) -> "Context | None":
    """The context of `--context`, which is JSON or the name of a file of it, under keys given one by one."""
    given = {key: value for key, value in keys.items() if value}
    if source is None and not given:
        return None
    import msgspec

    from entendre.formats.text import read_text
    from entendre.records import Context

    source = "{}" if source is None else source
    inline = source.lstrip().startswith("{")
    place = "--context" if inline else source
    try:
        data = msgspec.json.decode(source if inline else read_text(source), type=dict[str, Any]) | given
        context = msgspec.convert(data, Context)
    except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
        problem = f'not a valid context ({error}); give JSON such as {{"timezone": "Europe/Paris"}}'
        raise EntendreError(problem, place) from None
    known = Context.__struct_fields__
    if unknown := [key for key in data if key not in known]:
        raise EntendreError(f"a context has no key {unknown[0]!r}; its keys are {', '.join(known)}", place)
    return context


def utterance(text: str) -> str:
    """Text from an argument or a prompt, in which Python keeps undecodable bytes as lone surrogates."""
    try:
        text.encode()
    except UnicodeEncodeError:
        raise EntendreError("the text is not valid UTF-8; check the terminal's encoding") from None
    return text
