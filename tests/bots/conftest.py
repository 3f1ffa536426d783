from textwrap import dedent

import pytest

from entendre.formats import read


@pytest.fixture
def write(tmp_path):
    def write(name, text):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(dedent(text).lstrip("\n"), "utf-8")
        return path

    return write


@pytest.fixture
def domain(write):
    """Reads a domain whose given text starts on line 3."""
    return lambda text: read(write("bot.yml", "format: 1\nlanguage: en\n" + dedent(text).lstrip("\n")))
