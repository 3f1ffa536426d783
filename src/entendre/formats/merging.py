"""Several corpora as one. Declarations add up, and two that contradict each other are an error."""

from collections.abc import Iterable
from typing import Any, TypeVar

from msgspec import Struct
from msgspec.structs import asdict

from entendre.domain import Corpus, Domain
from entendre.errors import EntendreError
from entendre.languages import base_language

Part = TypeVar("Part")


def merge(corpora: Iterable[tuple[str, Corpus]]) -> Corpus:
    """One corpus from those of the named files."""
    merged = Corpus()
    declaring: list[str] = []
    for name, corpus in corpora:
        merged.records += corpus.records
        merged.notes += corpus.notes
        merged.places = corpus.places | merged.places
        merged.includes += corpus.includes
        if corpus.domain == Domain():
            continue
        try:
            merged.domain = _join(merged.domain, corpus.domain, "")
        except EntendreError as error:
            raise EntendreError(
                f"{error.problem} in {' or '.join(declaring)}; make them agree, or train them apart", name
            ) from None
        declaring.append(name)
    merged.notes = list(dict.fromkeys(merged.notes))
    return merged


def _join(old: Part, new: Part, key: str) -> Part:
    joined: Any
    if old is None or new is None:
        joined = new if old is None else old
    elif isinstance(old, Struct) and isinstance(new, Struct):
        joined = type(old)(**_join(asdict(old), asdict(new), key))
    elif isinstance(old, dict) and isinstance(new, dict):
        joined = {name: _join(old.get(name), new.get(name), f"{key}.{name}") for name in old | new}
    elif isinstance(old, list) and isinstance(new, list):
        joined = list({repr(item): item for item in old + new}.values()) if old and new else old or new
    elif isinstance(old, bool) and not key.endswith(".past"):
        joined = old or new  # A flag that is off was only left unsaid.
    elif key == ".language" and base_language(str(old)) == base_language(str(new)):
        joined = max(str(old), str(new), key=len)
    elif old == new:
        joined = old
    else:
        raise EntendreError(f"{key[1:]} is {new!r} here, but {old!r}")
    return joined  # type: ignore[no-any-return]
