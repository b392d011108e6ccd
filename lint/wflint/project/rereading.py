"""Make a run's readings again. Where all the answers are the same, so is all that the run found."""

from collections.abc import Callable, Mapping
from hashlib import sha256
from pathlib import Path

import wflint.project.programs  # these modules declare readers
import wflint.project.repository  # noqa: F401
from wflint import disk
from wflint.project.git_questions import BATCHES
from wflint.readings import READERS, Reading, spelt


def digest_of_readings(answers: Mapping[Reading, str]) -> str:
    return sha256(ascii(sorted(answers.items())).encode()).hexdigest()


def read_again(readings: list[Reading]) -> Callable[[], str]:
    """Sets git to work. The result waits for it, and gives the digest of today's answers."""
    groups: dict[Reading, list[str]] = {}
    for reading in readings:
        if reading[0] in BATCHES:
            groups.setdefault(reading[:2], []).append(reading[2])
    pending = {(kind, folder): BATCHES[kind](Path(folder), names) for (kind, folder), names in groups.items()}

    def digest() -> str:
        answers = {reading: _answer(*reading) for reading in readings if reading[0] not in BATCHES}
        for group, wait in pending.items():
            answers |= {(*group, name): spelt(answer) for name, answer in zip(groups[group], wait(), strict=True)}
        return digest_of_readings(answers)

    return digest


def _answer(reader: str, *arguments: str) -> str:
    if reader not in READERS or (reader in ("read", "read_whole") and disk.is_stream(*arguments)):
        return "not asked"
    try:
        return spelt(READERS[reader](*arguments))
    except OSError as error:
        return spelt(error)
