"""Prometheus metrics that add up over workers.

Each worker counts in its own row of one table in shared memory, so counting takes no lock, and whichever
worker is scraped reports the column sums. A worker that replaces a dead one carries on in its row.
"""

from bisect import bisect_left
from collections.abc import Iterator
from itertools import accumulate, product
from multiprocessing.sharedctypes import RawArray
from typing import Any

from prometheus_client import generate_latest
from prometheus_client.core import (
    CounterMetricFamily,
    GaugeMetricFamily,
    HistogramMetricFamily,
    InfoMetricFamily,
    Metric,
)

from entendre import __version__
from entendre.records import Result
from entendre.server.live import LiveModel

_ROUTES = ("/parse", "/model/parse", "/playground/parse", "wyoming")
_STATUSES = (200, 400, 401, 408, 413, 422, 500)
_OUTCOMES = ("understood", "out_of_scope", "refused")
_SECONDS = (0.0001, 0.00025, 0.0005, 0.001, 0.0025, 0.005, 0.01, 0.025, 0.1, 0.5, 2.5, 10.0)
_CONFIDENCES = (0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 0.95, 0.99)

# A row: the requests, the outcomes, then two histograms, each as its buckets, +Inf and the sum.
_REQUESTS = {pair: column for column, pair in enumerate(product(_ROUTES, _STATUSES))}
_UNDERSTOOD, _OUT_OF_SCOPE, _REFUSED, _DURATION = range(len(_REQUESTS), len(_REQUESTS) + 4)
_CONFIDENCE = _DURATION + len(_SECONDS) + 2
_WIDTH = _CONFIDENCE + len(_CONFIDENCES) + 2


def shared_table(workers: int) -> Any:
    """Zeroed counts, to be handed to each worker as it starts."""
    return RawArray("d", workers * _WIDTH)


class Metrics:
    """One worker's view of the table. Only its event loop's thread may count."""

    def __init__(self, table: Any, worker: int, live: LiveModel) -> None:
        self._table: Any = memoryview(table).cast("B").cast("d")
        self._row = self._table[worker * _WIDTH : (worker + 1) * _WIDTH]
        self._live = live

    def count_request(self, route: str, status: int, seconds: float) -> None:
        """Count an answered request."""
        row = self._row
        row[_REQUESTS[route, status]] += 1
        row[_DURATION + bisect_left(_SECONDS, seconds)] += 1
        row[_CONFIDENCE - 1] += seconds

    def count_turn(self, outcome: Result | Exception) -> None:
        """Count a turn, parsed or refused."""
        row = self._row
        if isinstance(outcome, Exception):
            row[_REFUSED] += 1
            return
        row[_OUT_OF_SCOPE if outcome.intent is None else _UNDERSTOOD] += 1
        row[_CONFIDENCE + bisect_left(_CONFIDENCES, outcome.confidence)] += 1
        row[_WIDTH - 1] += outcome.confidence

    def exposition(self) -> bytes:
        """Everything, in Prometheus's text format."""
        return generate_latest(self)

    def collect(self) -> Iterator[Metric]:
        """The metric families, as the Prometheus client asks for them."""
        totals = [sum(self._table[column::_WIDTH]) for column in range(_WIDTH)]
        requests = CounterMetricFamily("entendre_requests", "Requests to parse.", labels=("route", "status"))
        for (route, status), column in _REQUESTS.items():
            requests.add_metric((route, str(status)), totals[column])
        yield requests
        turns = CounterMetricFamily("entendre_turns", "Turns, in batches or alone.", labels=("outcome",))
        for column, outcome in enumerate(_OUTCOMES, _UNDERSTOOD):
            turns.add_metric((outcome,), totals[column])
        yield turns
        durations, confidences = totals[_DURATION:_CONFIDENCE], totals[_CONFIDENCE:]
        yield _histogram("entendre_request_seconds", "Time to answer a request.", _SECONDS, durations)
        yield _histogram("entendre_confidence", "Confidence of best readings.", _CONFIDENCES, confidences)
        model = self._live.model
        facts = {"checksum": model.checksum, "language": model.language, "version": __version__}
        yield InfoMetricFamily("entendre_model", "The model in service.", facts)
        yield GaugeMetricFamily("entendre_model_stale", "1 if the file was refused.", int(self._live.stale))


def _histogram(name: str, meaning: str, bounds: tuple[float, ...], totals: list[float]) -> Metric:
    buckets = list(zip((*map(str, bounds), "+Inf"), accumulate(totals[:-1]), strict=True))
    return HistogramMetricFamily(name, meaning, buckets, totals[-1])
