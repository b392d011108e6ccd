"""Run the real program with and without its cache, and tell which runs the cache answered."""

import os
import subprocess
import sys
from typing import NamedTuple


class Run(NamedTuple):
    result: tuple[int, str, str]  # the exit code, standard output and standard error
    imported: set[str]

    @property
    def is_hit(self):
        return not {"click", "ruamel.yaml", "wflint.model", "wflint_rules"} & self.imported


def run(folder, *arguments, **variables):
    command = [sys.executable, "-X", "importtime", "-m", "wflint", *map(str, arguments)]
    env = os.environ | {name: str(value) for name, value in variables.items()}
    done = subprocess.run(command, cwd=folder, env=env, capture_output=True, text=True, timeout=120)
    lines = done.stderr.splitlines(keepends=True)
    imported = {line.rpartition("|")[2].strip() for line in lines if line.startswith("import time:")}
    assert "wflint.cli" in imported
    said = "".join(line for line in lines if not line.startswith("import time:"))
    return Run((done.returncode, done.stdout, said), imported)


def compared(folder, *arguments, **variables):
    """A run with the cache, which must have the result of one without."""
    cached = run(folder, *arguments, **variables)
    fresh = run(folder, "--no-cache", *arguments, **variables)
    assert cached.result == fresh.result, (cached.result, fresh.result)
    return cached
