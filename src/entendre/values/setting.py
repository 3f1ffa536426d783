"""What a value may depend on besides its words."""

from collections.abc import Callable
from datetime import datetime
from typing import TYPE_CHECKING, Any, TypeAlias

if TYPE_CHECKING:
    from entendre.values.grammar import Grammar

Now: TypeAlias = datetime | Callable[[], datetime] | None
Fields: TypeAlias = dict[str, Any]


class Setting:
    """The language, the direction in which to look for an unsaid year or week, and the clock."""

    __slots__ = ("_now", "grammar", "past")

    def __init__(self, grammar: "Grammar", now: Now, past: bool) -> None:
        self.grammar, self._now, self.past = grammar, now, past

    def now(self) -> datetime:
        """The reference time. The clock is asked at most once, and only by a value that needs it."""
        if not isinstance(self._now, datetime):
            self._now = (self._now or datetime.now)()
        return self._now
