"""Ask the `git` program about a local repository."""

import os
from pathlib import Path

# Set by git for its hooks; they would point every question at the repository being committed to.
_LOCATION_VARIABLES = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_PREFIX")
_SECONDS = 60


def git_environment() -> dict[str, str]:
    return {name: value for name, value in os.environ.items() if name not in _LOCATION_VARIABLES}


def git(folder: Path, *arguments: str) -> bytes | None:
    """What git prints, or None where it is missing or fails."""
    import subprocess

    # A repository's own config can name a file-system monitor, which git would run.
    command = ["git", "-c", "core.fsmonitor=false", "-C", str(folder), *arguments]
    try:
        done = subprocess.run(
            command, capture_output=True, stdin=subprocess.DEVNULL, env=git_environment(), timeout=_SECONDS
        )
    except (OSError, subprocess.TimeoutExpired):
        return None
    return done.stdout if done.returncode == 0 else None
