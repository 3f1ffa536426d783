"""What a value may depend on besides its words."""

from collections.abc import Callable
from datetime import datetime
from typing import Any, TypeAlias

from msgspec import Struct

from entendre.values.grammar import Grammar

Now: TypeAlias = datetime | Callable[[], datetime] | None
Fields: TypeAlias = dict[str, Any]


class Setting(Struct, gc=False):
    """The language, the clock, and the direction in which to look for an unsaid year or week."""

    grammar: Grammar
    clock: Now
    past: bool

    def now(self) -> datetime:
        """The reference time. The clock is asked at most once, and only by a value that needs it."""
        if not isinstance(self.clock, datetime):
            self.clock = (self.clock or datetime.now)()
        return self.clock
