"""Which ShellCheck is installed."""

import os

from wflint.readings import noted


@noted
def shellcheck_path() -> str | None:
    import shutil

    return os.path.abspath(program) if (program := shutil.which("shellcheck")) else None


@noted
def shellcheck_version() -> str:
    """As it says itself, since a version manager's script stays the same. Empty if it cannot be run."""
    import subprocess

    try:
        command = [shellcheck_path() or "shellcheck", "--version"]
        return subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True).stdout.decode(errors="replace")
    except OSError:
        return ""
