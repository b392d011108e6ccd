"""Make a run's readings again. Where all the answers are the same, so is all that the run found."""

from collections.abc import Callable
from pathlib import Path

import wflint.project.programs  # these modules declare readers
import wflint.project.repository  # noqa: F401
from wflint import disk
from wflint.project.git_questions import BATCHES
from wflint.readings import READERS, Reading, spelt


def is_for_git(reading: Reading) -> bool:
    return reading[0] in BATCHES


def ask_disk_again(readings: list[Reading]) -> dict[Reading, str]:
    """Today's answers to those that are not for git."""
    return {reading: _answer(*reading) for reading in readings}


def ask_git_again(readings: list[Reading]) -> Callable[[], dict[Reading, str]]:
    """Starts a process for each kind of question, all at once. The result waits for them, and gives the answers."""
    groups: dict[tuple[str, str], list[str]] = {}
    for kind, folder, name in readings:
        groups.setdefault((kind, folder), []).append(name)
    pending = {(kind, folder): BATCHES[kind](Path(folder), names) for (kind, folder), names in groups.items()}
    return lambda: {
        (*group, name): spelt(answer)
        for group, wait in pending.items()
        for name, answer in zip(groups[group], wait(), strict=True)
    }


def _answer(reader: str, *arguments: str) -> str:
    if reader not in READERS or (reader in ("read", "read_whole") and disk.is_stream(*arguments)):
        return "not asked"
    try:
        return spelt(READERS[reader](*arguments))
    except OSError as error:
        return spelt(error)
