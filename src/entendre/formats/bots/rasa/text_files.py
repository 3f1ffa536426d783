"""Rasa's YAML files, and the Markdown of its older bots."""

import re
from pathlib import Path

from msgspec.structs import replace

from entendre.formats.bots.declarations import language_code
from entendre.formats.bots.nodes import Node, parse_yaml, suggestion
from entendre.formats.bots.rasa.project import Project
from entendre.formats.keys import DIALOGUE_KEYS, ITEM_KINDS, SECTION, margin_keys
from entendre.formats.source import Source

_READ_KEYS = {"nlu", "entities", "pipeline", "language"}
_CONFIGURATION_KEYS = {"nlu", "pipeline", "policies", "recipe"}
_COMMENT = re.compile(r"<!--.*?(--!*>|\Z)", re.DOTALL)
# In a file of ASCII, Rasa reads escapes even where YAML does not. It also joins an emoji's two, which YAML forbids.
_SURROGATES = r"\\u[dD][89abAB][0-9a-fA-F]{2}\\u[dD][c-fC-F][0-9a-fA-F]{2}"
_ESCAPES = rf"{_SURROGATES}|\\u(?<!\\\\u)(?!00[0-9]|[dD][89a-fA-F]|[fF]{{3}})[0-9a-fA-F]{{4}}|\\U0001[0-9a-fA-F]{{4}}"


def add_yaml(project: Project, source: Source) -> None:
    """Add a file of training data, a domain or a configuration."""
    keys = margin_keys(source.raw)
    project.dialogue |= {key: None for key in keys if key in DIALOGUE_KEYS}
    if keys and _READ_KEYS.isdisjoint(keys):
        return  # It holds stories, or it is another tool's, and perhaps no valid YAML.
    text = re.sub(_ESCAPES if source.raw.isascii() else _SURROGATES, _unescaped, source.raw)
    for document in parse_yaml(text, str(source.path)):
        _add_language(project, document, source.path)
        _add_document(project, document)


def _unescaped(found: re.Match[str]) -> str:
    return found[0].encode().decode("raw_unicode_escape").encode("utf-16", "surrogatepass").decode("utf-16")


def _add_language(project: Project, document: Node, path: Path) -> None:
    """Of several configurations, `config.yml` is the one that Rasa uses."""
    node = document.get("language")
    configures = path.name.startswith("config") or not _CONFIGURATION_KEYS.isdisjoint(document.fields())
    if configures and not node.is_empty and (project.language is None or path.name == "config.yml"):
        parts = node.name().split("_")  # Before Rasa 3, it could name a spaCy model: en_core_web_md.
        project.language = language_code(replace(node, content=parts[0]) if len(parts) > 2 else node)


def _add_document(project: Project, document: Node) -> None:
    project.pipeline += document.get("pipeline").items()
    for entity in document.get("entities").items():
        project.entities |= dict.fromkeys(entity.fields() if entity.is_mapping else [entity.name()])
    for item in document.get("nlu").items():
        fields = item.fields()
        if not (kind := next((kind for kind in ITEM_KINDS if kind in fields), None)):
            advice = suggestion(next(iter(fields), ""), ITEM_KINDS)
            raise item.fault(f"the item is no intent, synonym, regex or lookup; {advice}")
        if "examples" not in fields:
            raise item.fault(f"the {kind} has no `examples`; add them, or remove it")
        project.add_section(kind, fields[kind], _yaml_lines(project, fields["examples"]))


def _yaml_lines(project: Project, examples: Node) -> list[Node]:
    if isinstance(examples.content, list):
        if any(item.get("metadata").content for item in examples.items()):
            project.dialogue["metadata"] = None
        return [item.get("text") if item.is_mapping else item for item in examples.items()]
    lines = []
    for line in examples.lines():
        if line.text().startswith("-"):
            lines.append(replace(line, content=line.text()[1:]))
        elif not line.text().startswith("#"):
            project.notes.append(f"{line.place}: skipped, as Rasa does, since it does not start with `- `")
    return lines


def add_markdown(project: Project, source: Source) -> None:
    """Add the `## intent:name` sections of a file, and their like."""
    text = _COMMENT.sub(lambda found: "\n" * found[0].count("\n") if found[1] else found[0], source.raw)
    sections: list[tuple[str, Node, list[Node]]] = []
    kind = ""
    for line in Node(text, str(source.path), 0, "|").lines():
        words = line.text()
        if found := SECTION.match(words):
            kind = found[1].lower()
            sections.append((kind, Node(found[2], line.file, line.line, '"'), []))
        elif words.startswith("##") and ":" in words:
            kind = ""
            project.notes.append(f"{line.place}: skipped: the section {words[:60]!r}, which is of no known kind")
        elif words.startswith("#"):
            continue  # As in Rasa, a plain heading ends no section.
        elif kind and words[0] in "-*+":
            sections[-1][2].append(Node(words[1:], line.file, line.line))
        elif kind == "lookup":
            sections[-1][2].extend(Node(said, "", 0) for said in project.lookup_file(line, source.encoding))
        elif kind:
            project.notes.append(f"{line.place}: skipped, as Rasa does, since it does not start with `- `")
    for section in sections:
        project.add_section(*section)
