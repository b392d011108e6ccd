"""Programs that are started without `subprocess`."""

import os
import subprocess
import sys

import pytest

from wflint.project import spawning

pytestmark = pytest.mark.skipif(not spawning.IS_AVAILABLE, reason="needs posix_spawn")


@pytest.mark.parametrize(
    ("script", "last_good_code", "output"),
    [
        ("cat; echo $WORD; echo no >&2", 0, b"yes\n"),
        ("head -c 300000 /dev/zero", 0, bytes(300_000)),
        ("echo a; exit 1", 0, None),
        ("echo a; exit 1", 1, b"a\n"),
        ("echo a; kill -9 $$", 1, None),
    ],
    ids=["streams", "long", "fails", "may fail", "killed"],
)
def test_output(script, last_good_code, output):
    assert spawning.start(["sh", "-c", script], os.environ | {"WORD": "yes"}, 60, last_good_code)() == output


@pytest.mark.parametrize("command", [["no-such-program"], ["echo", "\0"], ["sleep", "600"]])
def test_a_program_that_cannot_start_or_does_not_end(command):
    assert spawning.start(command, os.environ, 0.05)() is None


def test_with_the_standard_streams_closed():
    code = """
import os
from wflint.project import spawning
os.closerange(0, 3)
os._exit(spawning.start(["echo", "a"], os.environ, 60)() != b"a\\n")
"""
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
