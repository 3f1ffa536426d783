"""How long work tells its caller how far it has come."""

from collections.abc import Callable
from typing import TypeAlias

# Called with the name of the step, the work done, and the work in all.
Progress: TypeAlias = Callable[[str, int, int], None]


def silent(step: str, done: int, total: int) -> None:
    """Report to nobody."""
