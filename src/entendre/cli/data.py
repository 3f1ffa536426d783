"""The commands that write data: `init`, `convert` and `annotate`."""

import shlex
from pathlib import Path

from click import argument, command

from entendre.cli import options
from entendre.cli.console import note, progress_bar
from entendre.cli.inputs import Reader
from entendre.cli.outputs import DOMAIN_EXTENSIONS, check_named_for_records, check_output, files_read


@command
@argument("folder", type=options.PATH, default=".")
def init(folder: Path) -> None:
    """Write a small working domain, to start a bot from."""
    from entendre.formats.bots import write_starter

    domain = write_starter(folder)
    note(f"Wrote {domain}. Edit it, then:")
    note(f"  entendre train {shlex.quote(str(domain))} -o bot.model\n  entendre parse bot.model")


@command
@options.data
@options.output("FILE", "Records (.jsonl), or a domain file (.yml).")
@options.language
@options.reader("all")
def convert(data: tuple[Path, ...], output: Path, language: str | None, reader: Reader) -> None:
    """Write any readable data as records, or as a domain file."""
    from entendre import formats

    as_domain = output.suffix.lower() in DOMAIN_EXTENSIONS
    if not as_domain:
        check_named_for_records(output)
    check_output(output, data, holds_data=True)
    corpus = reader.corpus(*data)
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


@command
@argument("domain", type=options.PATH)
@options.data
@options.output("FILE", "The records to write.")
@options.reader("all")
def annotate(domain: Path, data: tuple[Path, ...], output: Path, reader: Reader) -> None:
    """Add frames to examples that have segments, by a domain's rules."""
    from entendre import formats
    from entendre.frames import annotation

    check_named_for_records(output)
    check_output(output, [domain, *data], holds_data=True)
    with progress_bar() as progress:
        knowledge, corpus = Reader("all", None, reader.encoding).corpus(domain), reader.corpus(*data)
        check_output(output, files_read(knowledge) | files_read(corpus), holds_data=True)
        records = annotation.annotate(knowledge.domain, corpus.records, progress)
    formats.write_records(records, output)
    note(f"Wrote {output} (examples: {len(records):,}).")
