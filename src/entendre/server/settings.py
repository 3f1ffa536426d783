"""How a server is set up."""

from pathlib import Path

from msgspec import Struct

from entendre import limits
from entendre.records import Context

LOOPBACK = "127.0.0.1"


class Settings(Struct, kw_only=True, frozen=True):
    """The options of `entendre serve`. Port 0 is any free port."""

    model: Path
    host: str = LOOPBACK
    port: int = 5005
    workers: int = 1
    token: str | None = None
    log: Path | None = None
    timeout: float = limits.REQUEST_SECONDS  # for a caller to send a request, or to take some of its answer
    context: Context | None = None  # under each request's own
    rasa_keep_intent: bool = False  # of a turn that has a negated or unresolved segment
    wyoming_port: int | None = None
    wyoming_host: str | None = None
    wyoming_confidence: float = 0.5  # under which a command is not recognised
    examples: tuple[str, ...] = ()  # sentences that the playground offers

    @property
    def wyoming_address(self) -> str:
        """Wyoming carries no token, so a server that has one keeps it on loopback unless told otherwise."""
        return self.wyoming_host or (LOOPBACK if self.token else self.host)
