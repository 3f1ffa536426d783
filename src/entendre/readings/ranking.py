"""From a turn's calibrated readings to its result: rejection, order and alternatives."""

from msgspec import UNSET

from entendre.records import Result

_REJECTED = 0.5


def rank(readings: list[Result], stray: float, n: int) -> Result:
    """The result, given readings in scope, best first, and the probability that the turn is out of scope."""
    best = readings[0]
    if not stray and n == 1:
        return best
    rest = sum([reading.confidence for reading in readings[1:]])
    room = min(1.0, (1 - best.confidence) / rest) if rest else 1.0
    for reading in readings:
        reading.confidence *= (1 - stray) * (1.0 if reading is best else room)
        for segment in reading.segments if stray else ():
            segment.confidence = (segment.confidence or 0.0) * (1 - stray)
    others = readings[1:]
    if stray:
        nothing = Result(text=best.text, intent=None, confidence=stray)
        if stray > _REJECTED:
            best, others, n = nothing, readings, max(n, 2)  # The guess is kept, whatever was asked for.
        else:
            others = sorted([*others, nothing], key=lambda reading: -reading.confidence)
    for other in others:
        other.confidence = min(other.confidence, best.confidence)
    best.alternatives = others[: n - 1] if n > 1 else UNSET
    return best
