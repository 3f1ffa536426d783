"""An intent's name as one more example of it: `check_balance` says "check balance", which few examples may not."""

import re
from collections import Counter
from collections.abc import Sequence

from entendre.records import Record

_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z])")
_WORD = re.compile(r"[^\W\d_]+")


def named_examples(records: Sequence[Record]) -> list[Record]:
    """One for each intent, unless its words are also another's name, or are an example already."""
    intents = dict.fromkeys(record.intent for record in records if record.intent)
    texts = {intent: " ".join(_WORD.findall(_HUMP.sub(" ", intent))).casefold() for intent in intents}
    counts = Counter(texts.values())
    counts.update(text for record in records if (text := (record.text or "").strip(" .?!").casefold()) in counts)
    return [Record(text=text, intent=intent) for intent, text in texts.items() if text and counts[text] == 1]
