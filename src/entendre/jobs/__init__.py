"""Large jobs: streams of requests, parsed on every core, or many files on a cluster."""

from entendre.jobs.answers import Job, Tally
from entendre.jobs.local import parse_stream

__all__ = ["Job", "Tally", "parse_stream"]
