"""Rasa's projects."""

from entendre.formats.bots.rasa.corpus import read_rasa

__all__ = ["read_rasa"]
