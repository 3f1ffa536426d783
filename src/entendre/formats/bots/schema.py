"""The domain format as a JSON Schema, for editors."""

from typing import Any

from entendre import limits
from entendre.formats.bots.domain_file import VERSION
from entendre.records import MODES

Schema = dict[str, Any]
_TEXT: Schema = {"type": ["string", "number", "boolean", "null"]}  # An editor types what we keep as text.
_FLAG: Schema = {"enum": [True, False, "yes", "no", "on", "off"]}
_EXAMPLES: Schema = {"$ref": "#/definitions/examples"}


def _some(*items: Schema) -> Schema:
    """One item, or a list of them."""
    return {"anyOf": [*items, {"type": "array", "items": {"anyOf": list(items)}}]}


def _named(item: Schema) -> Schema:
    return {"type": ["object", "null"], "additionalProperties": item}


def _keys(**keys: tuple[Schema, str]) -> Schema:
    properties = {key: {**schema, "description": about} for key, (schema, about) in keys.items()}
    return {"type": ["object", "null"], "properties": properties, "additionalProperties": False}


def domain_schema() -> Schema:
    """The schema of one file, which may be an included one: so no key is required."""
    from entendre.values import TYPES

    names = _some(_TEXT)
    table = _keys(
        path=(_TEXT, "A CSV or TSV file."),
        column=(_TEXT, "The column of values."),
        synonyms=(names, "The columns of synonyms."),
    )
    attribute = _keys(
        type=({"enum": list(TYPES)}, "Reads spoken and written values of this type."),
        values=(_some(_TEXT, {"type": "object"}), "Each a value, or {value: [synonyms]}."),
        file=(_some(_TEXT, table), "A text file with a value a line, or a CSV file."),
        patterns=(names, "Regular expressions, in RE2 syntax."),
        open=(_FLAG, "Keep words that miss the values and patterns."),
        specifiers=(names, "The roles that it may take."),
        modes=(_some({"enum": [*MODES, None]}), "The modes that it may take."),
        past=(_FLAG, "A date with no year or week is the last one, not the next."),
        everywhere=(_FLAG, "Every match of the type or patterns is a segment."),
    )
    group = _keys(
        text=(_TEXT, "One example or template."),
        examples=(_EXAMPLES, "Several examples or templates."),
        record=({"type": "object"}, "A whole record, for what markup cannot say."),
        expects=(names, "What the system had asked for."),
        prompt=(_TEXT, "The system's last words."),
        context=({"type": "object"}, "The rest of a record's context."),
        constants=(names, "Labels that nobody says, such as domain=light."),
        samples=({"type": "integer", "minimum": 1, "maximum": limits.SAMPLES}, "Sentences a template."),
    )
    units = {
        "concepts": (names, "attribute or attribute/specifier, either with =value."),
        "words": (names, "Words that evoke it."),
    }
    element = _keys(**units, frames=(names, "The frames that it may take as its value."))
    specifier_rule = _keys(
        specifier=(_TEXT, "The specifier to give."),
        attributes=(names, "The attributes that get it."),
        when=(names, "Concepts that must all be in the turn."),
    )
    document = _keys(
        format=({"const": VERSION}, "The version of the format."),
        language=(_TEXT, "A code such as en, fr or en-GB."),
        include=(names, "Other files and folders of this bot."),
        attributes=(_named(attribute), "What can be said: lists, patterns and types."),
        parts=(_named(names), "Pieces of templates, used as <name>."),
        intents=(_named(_EXAMPLES), "Examples and templates, by intent."),
        out_of_scope=(_EXAMPLES, "Examples that must get no intent."),
        examples=(_EXAMPLES, "Examples for a bot that has no intents."),
        specifier_rules=(_some(specifier_rule), "Rules that give specifiers by the concepts present."),
        frames=(
            _named(_keys(**units, elements=(_named(element), "Its roles."))),
            "The frame knowledge base.",
        ),
        rules=(_some(_TEXT, _keys(file=(_TEXT, "A file of rules."))), "Logic rules over frames."),
    )
    return {
        "$schema": "http://json-schema.org/draft-07/schema#",
        "title": "Entendre domain",
        **document,
        "definitions": {"examples": _some(_TEXT, group)},
    }
