"""Entendre's own format: a YAML file, and the files that it includes."""

from collections.abc import Sequence
from pathlib import Path

from entendre import limits
from entendre.domain import Corpus
from entendre.errors import EntendreError
from entendre.formats.bots.declarations import by_name, read_declarations
from entendre.formats.bots.examples import read_examples
from entendre.formats.bots.lists import named_path
from entendre.formats.bots.nodes import Node, parse_yaml
from entendre.formats.bots.slips import reconcile, unbracketed_lists
from entendre.formats.folders import entries_of, files_under
from entendre.formats.keys import DOMAIN_KEYS
from entendre.formats.source import Source
from entendre.formats.text import YAML_EXTENSIONS

VERSION = 1


def read_domain(files: Sequence[Source]) -> Corpus:
    """The bot that these files, and the files that they include, make together."""
    included: dict[Path, list[Node]] = {}
    for source in files:
        _include(source, (), included)
    documents = [document for held in included.values() for document in held]
    first = files[0].place(1)
    if all(document.get("format").is_empty for document in documents):
        raise EntendreError(f"the domain does not give its format; start it with `format: {VERSION}`", first)
    domain = read_declarations(documents, files[0].encoding)
    if domain.language is None:
        raise EntendreError("the domain does not give its language; add one, as in `language: en`", first)
    records = read_examples(documents, domain)
    return Corpus(
        records=records,
        domain=domain,
        notes=[*reconcile(records, domain), *unbracketed_lists(by_name(documents, "attributes"), records)],
        places={name.name(): name.place for document in documents for name, _ in document.get("attributes").pairs()},
        includes=list(map(str, included)),
    )


def _include(source: Source, within: Sequence[Path], included: dict[Path, list[Node]]) -> None:
    """Add a file's documents to `included`, after those of the files that it names. Each file counts once."""
    chain = [*within, source.path.resolve()]
    if chain[-1] in included:
        return
    documents = parse_yaml(source.raw, str(source.path))
    for document in documents:
        _check_version(document.get("format"))
        document.fields(DOMAIN_KEYS)
        for node in document.get("include").items():
            named = named_path(node)
            for file in files_under(entries_of(named, YAML_EXTENSIONS), YAML_EXTENSIONS) if named.is_dir() else [named]:
                if (target := file.resolve()) in included or (named.is_dir() and target == chain[-1]):
                    continue
                if target in chain:
                    cycle = " > ".join(step.name for step in (*chain[chain.index(target) :], target))
                    raise node.fault(f"the includes form a cycle ({cycle}); remove one of them")
                if len(chain) > limits.DEPTH:
                    raise node.fault(f"includes are nested over {limits.DEPTH} deep; flatten them")
                _include(source.at(file), chain, included)
    included[chain[-1]] = documents


def _check_version(node: Node) -> None:
    if node.is_empty or node.text() == str(VERSION):
        return
    version = node.data()
    if isinstance(version, int | float) and version > VERSION:
        raise node.fault(f"the file has format {version}, and this release reads {VERSION}; upgrade entendre")
    raise node.fault(f"unknown format {node.text()!r}; write `format: {VERSION}`")
