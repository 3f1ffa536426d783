"""What only a real process shows: terminals, pipes, signals and imports."""

import os
import pty
import select
import signal
import subprocess
import sys
from contextlib import contextmanager

from server.support import COMMAND, eventually


@contextmanager
def terminal(*arguments):
    ours, theirs = pty.openpty()
    environment = os.environ | {"TERM": "xterm", "COLUMNS": "100"}
    with subprocess.Popen(
        [*COMMAND, *arguments], stdin=theirs, stdout=theirs, stderr=theirs, env=environment
    ) as process:

        def shown_until(mark):
            shown = b""
            while mark.encode() not in shown:
                assert select.select([ours], [], [], 120)[0], shown
                shown += os.read(ours, 65536)
            return shown.decode(errors="ignore")

        try:
            yield process, lambda keys: os.write(ours, keys.encode()), shown_until
        finally:
            process.kill()
            os.close(ours)
            os.close(theirs)


def test_a_terminal_is_prompted_and_gets_drawings_until_ctrl_c(run):
    with terminal("parse", "home.model") as (process, press, shown_until):
        shown_until("›")
        press("turn off the attic light\n")
        shown = shown_until("└──")
        assert "━━━━━" in shown
        assert "+ area" in shown
        # Readline misses a signal that comes just as it shows the prompt, so it is sent until it is heard.
        eventually(lambda: process.send_signal(signal.SIGINT) or process.poll())
        assert process.returncode == 130


def test_a_closed_pipe_ends_it_quietly(run, tmp_path):
    (tmp_path / "many.txt").write_text("hello there\n" * 5000)
    command = [*COMMAND, "parse", "home.model", "--input", "many.txt"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        assert b"greet" in process.stdout.readline()
        process.stdout.close()
        assert process.wait(60) == 141
        assert process.stderr.read() == b""


def test_another_program_can_converse_a_line_at_a_time(run):
    pipes = dict.fromkeys(("stdin", "stdout"), subprocess.PIPE)
    with subprocess.Popen([*COMMAND, "parse", "home.model"], bufsize=0, **pipes) as process:
        for text, intent in ((b"hello\n", b"greet"), (b"turn off the attic light\n", b"HassTurnOff")):
            process.stdin.write(text)
            assert select.select([process.stdout], [], [], 60)[0]
            assert intent in process.stdout.readline()
    assert process.returncode == 0


def test_help_imports_no_heavy_library():
    command = [sys.executable, "-X", "importtime", "-m", "entendre", "train", "--help"]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "--vectors" in done.stdout
    assert "click" in imported
    assert not imported & {"numpy", "numba", "rich", "msgspec", "pydantic"}
