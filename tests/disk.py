"""A disk that fills up."""

import resource
from contextlib import contextmanager
from unittest import mock


@contextmanager
def full_disk(size):
    """No file may grow past this size. An import meanwhile writes no bytecode, which Python would leave cut short."""
    before = resource.getrlimit(resource.RLIMIT_FSIZE)
    with mock.patch("sys.dont_write_bytecode", True):
        resource.setrlimit(resource.RLIMIT_FSIZE, (size, before[1]))
        try:
            yield
        finally:
            resource.setrlimit(resource.RLIMIT_FSIZE, before)
