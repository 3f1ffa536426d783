import pytest
from server.support import serving


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    """With the defaults, and Wyoming."""
    with serving(tmp_path_factory.mktemp("open"), "--wyoming-port", 0) as started:
        yield started


@pytest.fixture(scope="session")
def guarded(tmp_path_factory):
    """With the token `sesame`, a default context, a log, and little patience."""
    folder = tmp_path_factory.mktemp("guarded")
    (folder / "context.json").write_text(
        '{"timezone": "Asia/Tokyo", "now": "2027-03-01T09:00", "lists": {"area": ["conservatory"]}}'
    )
    options = ("--context", folder / "context.json", "--log", folder / "log.jsonl", "--wyoming-port", 0)
    with serving(folder, *options, "--timeout", 1, ENTENDRE_TOKEN="sesame") as started:
        started.log = folder / "log.jsonl"
        yield started
