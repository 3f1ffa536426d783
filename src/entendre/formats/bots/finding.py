"""Which files belong to a bot, and to which kind.

A project's folder holds YAML and Markdown of every sort, some of it not even valid. So a file's kind is told
from the keys at its left margin, and only a bot's own files are parsed.
"""

import os
import re
from collections import defaultdict
from pathlib import Path

from entendre.domain import Corpus
from entendre.errors import EntendreError
from entendre.formats.bots import domain_file
from entendre.formats.bots.domain_file import YAML_SUFFIXES, files_under, read_domain
from entendre.formats.bots.nodes import parse_yaml
from entendre.formats.bots.rasa import read_rasa
from entendre.formats.bots.rasa_files import DIALOGUE_KEYS, SECTION
from entendre.formats.bots.snips import read_snips
from entendre.formats.merging import merge
from entendre.formats.text import extension, read_text

_READERS = {"domain": read_domain, "rasa": read_rasa, "snips": read_snips}
FORMATS = tuple(_READERS)
_MARGIN_KEY = re.compile(r"""^["']?(\w+)["']?[ \t]*:""", re.MULTILINE)
_SNIPS_JSON = re.compile(r'"utterances"\s*:\s*\[|\A\s*\{\s*"[^"]+"\s*:\s*\[\s*\{\s*"data"\s*:\s*\[')
_RASA_KEYS = {"entities", "pipeline", "recipe", "session_config", *DIALOGUE_KEYS} - {"rules"}
_HELD_OUT = {"test", "tests", "train_test_split"}
_NOT_DATA = {"models", "results", "node_modules", "site-packages"}
# Beside the formats: a Rasa file with no examples, and one that may be Rasa's or ours.
_AROUND_RASA, _EITHER = "around rasa", "either"


def read_bot(path: str | Path, *, format: str | None = None, encoding: str = "utf-8") -> Corpus | None:
    """The bot in a file or a folder tree, or None if it holds none. `format` is one of FORMATS."""
    path = Path(path)
    if os.path.isdir(path):  # noqa: PTH112 (never raises)
        return _read_folder(path, format, encoding)
    text = read_text(path, encoding)
    kind = format or _kind(path, text)
    if kind in (None, _EITHER) and extension(path) in YAML_SUFFIXES:
        keys = {key for document in parse_yaml(text, str(path)) for key in document.fields()}
        kind = _kind_of_keys(keys) or _EITHER
    if kind is None:
        return None
    return _READERS[{_AROUND_RASA: "rasa", _EITHER: "domain"}.get(kind, kind)]({path: text}, encoding)


def _kind(path: Path, text: str) -> str | None:
    if extension(path) == ".json":
        return "rasa" if '"rasa_nlu_data"' in text else "snips" if _SNIPS_JSON.search(text) else None
    if extension(path) in YAML_SUFFIXES:
        return _kind_of_keys(set(_MARGIN_KEY.findall(text)))
    return "rasa" if extension(path) == ".md" and SECTION.search(text) else None


def _kind_of_keys(keys: set[str]) -> str | None:
    if "nlu" in keys and "format" not in keys:
        return "rasa"
    if "name" in keys and ("utterances" in keys or {"type", "values"} <= keys):
        return "snips"
    ours = keys & set(domain_file.KEYS)
    if "attributes" in keys or ("format" in keys and (len(ours) > 1 or ours == keys)):
        return "domain"
    if keys & _RASA_KEYS or ("version" in keys and ours):
        return _AROUND_RASA
    return _EITHER if ours else None


def _read_folder(folder: Path, format: str | None, encoding: str) -> Corpus | None:
    found: dict[str, dict[Path, str]] = defaultdict(dict)
    held_out = []
    for path in files_under(folder, (*YAML_SUFFIXES, ".json", ".md")):
        within = set(path.relative_to(folder).parts[:-1])
        if within & _NOT_DATA or path.stem.lower() == "readme":
            continue
        text = read_text(path, encoding)
        if (kind := _kind(path, text)) and within.isdisjoint(_HELD_OUT):
            found[kind][path] = text
        elif kind in FORMATS:
            held_out.append(f"{path}: kept out of training, as test data; name it to include it")
    kinds = [kind for kind in FORMATS if found[kind] and format in (None, kind)]
    if format and not kinds:
        raise EntendreError(f"the folder holds no {format} files; check it, or leave --format out", str(folder))
    if not kinds:
        return None
    found["rasa"] |= found[_AROUND_RASA]
    found["domain" if "domain" in kinds else "rasa"] |= found[_EITHER]
    corpus = merge((str(folder), _READERS[kind](found[kind], encoding)) for kind in kinds)
    corpus.notes += held_out
    if "rasa" in kinds and folder.name == "data" and folder.with_name("domain.yml").is_file():
        corpus.notes.append(f"{folder}: give the folder above, for the bot's language and Duckling's entities")
    return corpus
