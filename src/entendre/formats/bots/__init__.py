"""Bots' files: Entendre's domain format, and the projects of Rasa and Snips."""

from entendre.formats.bots.starter import write_starter
from entendre.formats.bots.writer import write_domain

__all__ = ["write_domain", "write_starter"]
