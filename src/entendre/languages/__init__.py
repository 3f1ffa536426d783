"""Language facts as data: one folder a language, one TOML file a topic."""

import tomllib
from functools import cache
from importlib.resources import files
from typing import Any


def base_language(language: str) -> str:
    """`fr` for `fr-CA` or `fr_CA`."""
    return language.replace("_", "-").partition("-")[0].lower()


@cache
def facts(language: str, topic: str) -> dict[str, Any]:
    """What is known of a language on a topic: nothing, if it has no such file."""
    base = base_language(language)
    source = files(__name__) / base / f"{topic}.toml"
    return tomllib.loads(source.read_text("utf-8")) if base.isalpha() and source.is_file() else {}
