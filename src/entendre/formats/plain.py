"""Plain text: one utterance a line, with no labels."""

from entendre.domain import Corpus
from entendre.formats.source import Source
from entendre.validation import to_record


def read_plain(source: Source) -> Corpus:
    """A record for each line that is not blank."""
    return Corpus(records=[to_record(line.strip(), place) for line, place in source.filled_lines()])
