"""Which ShellCheck is installed."""

import os

from wflint.readings import noted


@noted
def shellcheck() -> tuple[str, str] | None:
    """Its path and what it says of its version, as a version manager's script stays the same. None if it is missing."""
    import shutil
    import subprocess

    if (program := shutil.which("shellcheck")) is None:
        return None
    program = os.path.abspath(program)
    try:
        said = subprocess.run([program, "--version"], stdin=subprocess.DEVNULL, capture_output=True).stdout
    except OSError:
        said = b""  # the run that follows reports it
    return program, said.decode(errors="replace")
