"""Serving a model: its own HTTP route, Rasa's, Wyoming and the playground. This needs the `serve` extra."""

from entendre.server.running import serve
from entendre.server.settings import Settings

__all__ = ["Settings", "serve"]
