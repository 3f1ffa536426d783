"""Reading corpora and bots in many formats, and writing records."""

from entendre.formats.jsonl import write_records
from entendre.formats.reading import read

__all__ = ["read", "write_records"]
