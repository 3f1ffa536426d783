"""Bots' files: Entendre's domain format, and the projects of Rasa and Snips."""

from entendre.formats.bots.finding import FORMATS, read_bot
from entendre.formats.bots.schema import domain_schema
from entendre.formats.bots.starter import write_starter
from entendre.formats.bots.writer import write_domain

__all__ = ["FORMATS", "domain_schema", "read_bot", "write_domain", "write_starter"]
