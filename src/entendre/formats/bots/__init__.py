"""Bots' files: Entendre's domain format, and the projects of Rasa and Snips."""

from pathlib import Path

from entendre.domain import Corpus
from entendre.formats.bots.domain_file import YAML_SUFFIXES, read_domain
from entendre.formats.bots.nodes import parse_yaml
from entendre.formats.text import read_text

FORMATS = ("domain", "rasa", "snips")


def read_bot(path: str | Path, *, format: str | None = None, encoding: str = "utf-8") -> Corpus | None:
    """The bot in a file, or None if it holds none."""
    path = Path(path)
    if path.suffix.lower() not in YAML_SUFFIXES:
        return None
    return read_domain({path: parse_yaml(read_text(path, encoding), str(path))}, encoding)
