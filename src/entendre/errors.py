"""The one exception that bad input raises."""


class EntendreError(ValueError):
    """Input that Entendre refuses. The message gives the place, what was found, and what to do."""

    def __init__(self, problem: str, place: str = "") -> None:
        super().__init__(problem, place)
        self.problem = problem
        self.place = place

    def __str__(self) -> str:
        return f"{self.place}: {self.problem}" if self.place else self.problem

    def at(self, place: str) -> "EntendreError":
        """The same error at `place` (such as "nlu.yml:12"), unless it already has one."""
        return EntendreError(self.problem, self.place or place)
