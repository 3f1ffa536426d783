"""Which files belong to a bot, and to which kind.

A project's folder holds YAML and Markdown of every sort, some of it not even valid. So a file's kind is told
from the keys at its left margin, and only a bot's own files are parsed. The readers are imported late, since
the YAML library is slow to load and corpora do not need it.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path

from entendre.domain import Corpus
from entendre.errors import EntendreError
from entendre.formats.corpora import BOT_FORMATS
from entendre.formats.folders import files_under, split_of, without_split
from entendre.formats.keys import DIALOGUE_KEYS, DOMAIN_KEYS, SECTION, margin_keys
from entendre.formats.merging import merge
from entendre.formats.source import Source
from entendre.formats.text import YAML_EXTENSIONS, extension

BOT_EXTENSIONS = (*YAML_EXTENSIONS, ".json", ".md")
NOT_DATA = {"models", "results", "node_modules", "site-packages"}
_SNIPS_JSON = re.compile(r'"utterances"\s*:\s*\[|\A\s*\{\s*"[^"]+"\s*:\s*\[\s*\{\s*"data"\s*:\s*\[')
_RASA_KEYS = {"entities", "pipeline", "recipe", "session_config", *DIALOGUE_KEYS} - {"rules"}
# Beside the formats: a Rasa file with no examples, and one that may be Rasa's or ours.
AROUND_RASA, _EITHER = "around rasa", "either"
_COPIES = "copies"  # `rasa data split` writes the training data again, in two parts.


def kind_of(source: Source) -> str | None:
    """The kind of bot's file that this is, if any."""
    suffix = extension(source.path)
    if suffix == ".json":
        return "rasa" if '"rasa_nlu_data"' in source.raw else "snips" if _SNIPS_JSON.search(source.raw) else None
    if suffix in YAML_EXTENSIONS:
        return _kind_of_keys(set(margin_keys(source.raw)))
    return "rasa" if suffix == ".md" and SECTION.search(source.raw) else None


def kind_of_named(source: Source) -> str | None:
    """The same for a file that the user named. If it is YAML, it is meant for a bot's, however it is laid out."""
    kind = kind_of(source)
    if kind in (None, _EITHER) and extension(source.path) in YAML_EXTENSIONS:
        from entendre.formats.bots.nodes import parse_yaml

        keys = {key for document in parse_yaml(source.raw, str(source.path)) for key in document.fields()}
        return _kind_of_keys(keys) or "domain"
    return kind


def _kind_of_keys(keys: set[str]) -> str | None:
    if "nlu" in keys and "format" not in keys:
        return "rasa"
    if "name" in keys and ("utterances" in keys or {"type", "values"} <= keys):
        return "snips"
    ours = keys & set(DOMAIN_KEYS)
    if "attributes" in keys or ("format" in keys and (len(ours) > 1 or ours == keys)):
        return "domain"
    if keys & _RASA_KEYS or ("version" in keys and ours):
        return AROUND_RASA
    return _EITHER if ours else None


def read_bot_files(files: Sequence[tuple[str, Source]]) -> Corpus:
    """The bot that files of these kinds make together."""
    from entendre.formats.bots import domain_file, rasa, snips

    kinds = {kind for kind, _ in files}
    doubtful = "domain" if "domain" in kinds or kinds.isdisjoint(("rasa", AROUND_RASA)) else "rasa"
    groups = defaultdict(list)
    for kind, source in files:
        groups[{AROUND_RASA: "rasa", _EITHER: doubtful}.get(kind, kind)].append(source)
    readers = {"domain": domain_file.read_domain, "rasa": rasa.read_rasa, "snips": snips.read_snips}
    return merge((str(groups[kind][0].path), read(groups[kind])) for kind, read in readers.items() if groups[kind])


def read_bot_folder(folder: Source, entries: Iterable[Path], format: str | None) -> Corpus | None:
    """The bot in a folder's entries and their trees, if there is one. `format` is None, or a bot's."""
    paths = [path for path in files_under(entries, BOT_EXTENSIONS, NOT_DATA) if path.stem.lower() != "readme"]
    found = {source.path: (kind, source) for source in map(folder.at, paths) if (kind := kind_of(source))}
    formats = {kind for kind, _ in found.values() if kind in BOT_FORMATS and format in (None, kind)}
    if format and not formats:
        raise EntendreError(f"the folder holds no {format} files; check it, or leave --format out", str(folder.path))
    if not formats:
        return None
    kinds = {*formats, *([AROUND_RASA] * ("rasa" in formats)), *([_EITHER] * (formats != {"snips"}))}
    found = {path: file for path, file in found.items() if file[0] in kinds}
    held_out = _held_out(folder.path, found)
    asked = [path for path, split in held_out.items() if split == folder.split and found[path][0] in formats]
    corpus = read_bot_files([file for path, file in found.items() if path not in held_out or path in asked])
    if asked:
        corpus.records = [record for record in corpus.records if record.place.startswith(tuple(map(str, asked)))]
    else:
        tests = [path for path in held_out if found[path][0] in formats]
        corpus.notes += [f"{path}: kept out of training, as test data; name it to include it" for path in tests]
    if "rasa" in formats and folder.path.name == "data" and folder.path.with_name("domain.yml").is_file():
        corpus.notes.append(f"{folder.path}: give the folder above, for the bot's language and Duckling's entities")
    return corpus


def _held_out(folder: Path, files: Iterable[Path]) -> dict[Path, str]:
    """The split of each file that is no training data: one among the tests, or the twin of a `train` beside it."""
    steps = {path: [path, *path.parents][: len(path.parts) - len(folder.parts)] for path in files}
    divided = {without_split(step) for held in steps.values() for step in held if split_of(step) == "train"}
    splits = {}
    for path, held in steps.items():
        for step in held:
            if step.name == "train_test_split":
                splits[path] = _COPIES
            elif step.name in ("test", "tests"):
                splits[path] = "test"
            elif (split := split_of(step)) in ("dev", "test") and without_split(step) in divided:
                splits[path] = split
    return splits
