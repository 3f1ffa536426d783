import pytest
from click.testing import CliRunner
from server.support import home_model

from entendre.cli import app


@pytest.fixture
def run(tmp_path, monkeypatch):
    """Runs a command in a folder that holds `home.model`, and checks its exit status."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    home_model().save("home.model")

    def invoke(*arguments, status=0, stdin=None):
        done = CliRunner().invoke(app, list(map(str, arguments)), input=stdin, catch_exceptions=False)
        assert done.exit_code == status, done.stderr
        return done

    return invoke
