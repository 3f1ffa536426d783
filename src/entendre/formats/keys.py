"""The keys and headings by which bots' files are known without being parsed."""

import re

DOMAIN_KEYS = (
    *("format", "language", "include", "attributes", "parts", "intents", "out_of_scope", "examples"),
    *("specifier_rules", "frames", "rules"),
)
# Rasa's: the kinds of training data, their headings in Markdown, and what is not about understanding.
ITEM_KINDS = ("intent", "synonym", "regex", "lookup")
SECTION = re.compile(rf"^[ \t]*##+[ \t]*({'|'.join(ITEM_KINDS)})[ \t]*:(.*)", re.IGNORECASE | re.MULTILINE)
DIALOGUE_KEYS = ("stories", "rules", "responses", "templates", "forms", "slots", "actions", "policies")

_MARGIN_KEY = re.compile(r"""^["']?(\w+)["']?[ \t]*:""", re.MULTILINE)


def margin_keys(text: str) -> list[str]:
    """The keys at the left margin of a YAML text."""
    return _MARGIN_KEY.findall(text)
