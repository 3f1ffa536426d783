"""The commands that write data: `init`, `convert` and `annotate`."""

import shlex
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from entendre.cli import options
from entendre.errors import EntendreError

_DOMAIN_EXTENSIONS = (".yml", ".yaml")


def init(folder: Annotated[Path, Argument(metavar="FOLDER", help="Where to write it.")] = Path()) -> None:
    """Write a small working domain, to start a bot from."""
    from entendre.cli.console import note
    from entendre.formats.bots import write_starter

    domain = write_starter(folder)
    note(f"Wrote {domain}. Edit it, then:")
    note(f"  entendre train {shlex.quote(str(domain))} -o bot.model\n  entendre parse bot.model")


def convert(
    data: options.Data,
    output: Annotated[
        Path, Option("--output", "-o", metavar="FILE", help="Records (.jsonl), or a domain file (.yml).")
    ],
    language: options.Language = None,
    split: options.Split = "all",
    format: options.Format = None,
    encoding: options.Encoding = "utf-8",
) -> None:
    """Write any readable data as records, or as a domain file."""
    from entendre import formats
    from entendre.cli.console import note
    from entendre.cli.inputs import read_corpus
    from entendre.cli.outputs import check_output, files_read

    as_domain = output.suffix.lower() in _DOMAIN_EXTENSIONS
    if not as_domain:
        _check_named_for_records(output)
    check_output(output, data, holds_data=True)
    corpus = read_corpus(data, split, format, encoding)
    check_output(output, files_read(corpus), holds_data=True)
    if as_domain:
        from entendre.formats.bots import write_domain

        corpus.domain.language = language or corpus.domain.language
        for message in write_domain(corpus, output):
            note(message)
    else:
        formats.write_records(corpus.records, output)
        if any(each.values or each.patterns or each.type for each in corpus.domain.attributes.values()):
            note("Records do not hold lists, patterns or types; a .yml output keeps them.")
    note(f"Wrote {output} (examples: {len(corpus.records):,}).")


def annotate(
    domain: Annotated[Path, Argument(metavar="DOMAIN", help="The domain file, with frames and rules.")],
    data: options.Data,
    output: Annotated[Path, Option("--output", "-o", metavar="FILE", help="The records to write.")],
    split: options.Split = "all",
    format: options.Format = None,
    encoding: options.Encoding = "utf-8",
) -> None:
    """Add frames to examples that have segments, by a domain's rules."""
    from entendre import formats
    from entendre.cli.console import note, progress_bar
    from entendre.cli.inputs import read_corpus
    from entendre.cli.outputs import check_output, files_read
    from entendre.frames import composers

    _check_named_for_records(output)
    check_output(output, [domain, *data], holds_data=True)
    with progress_bar() as progress:
        knowledge = read_corpus([domain], "all", None, encoding)
        corpus = read_corpus(data, split, format, encoding)
        check_output(output, files_read(knowledge) | files_read(corpus), holds_data=True)
        records = composers.annotate(knowledge.domain, corpus.records, progress)
    formats.write_records(records, output)
    note(f"Wrote {output} (examples: {len(records):,}).")


def _check_named_for_records(output: Path) -> None:
    from entendre.formats.text import extension

    if extension(output) in (".csv", ".tsv", ".txt", ".md", ".xml", ".conll", *_DOMAIN_EXTENSIONS):
        raise EntendreError("records are written as JSON Lines; end the name with .jsonl", str(output))
