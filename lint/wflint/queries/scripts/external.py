"""What ShellCheck and pyflakes share: each distinct script is checked once, and its answer is kept."""

import json
import re
from collections.abc import Callable, Sequence
from typing import NamedTuple

from wflint.effects.dry_run import DryRun
from wflint.model.workflow import Step
from wflint.project.user_cache import UserCache
from wflint.queries.security.credentials import written_credentials
from wflint.shell.masking import filled


class Comment(NamedTuple):
    """`start` and `end` are offsets into the script, as are those of `replacements`."""

    start: int
    end: int
    code: str
    level: str
    message: str
    replacements: Sequence[tuple[int, int, str]] = ()


def with_fillers(step: Step) -> str:
    """The script with a word of the same length for each `${{ }}`."""
    assert step.run is not None
    return re.sub("[\0\ud800-\udfff]", "_", filled(step.run.text, step.placeholders))


class Batch:
    """`pending` has the scripts with no answer yet. `setup` is all that an answer depends on besides the script."""

    def __init__(self, dry_run: DryRun, name: str, setup: str, scripts: dict[Step, str]) -> None:
        self._cache = UserCache(name, dry_run.settings.uses_cache)
        self._dry_run = dry_run
        self._setup = setup
        self._scripts = scripts
        self._answers: dict[str, list[Comment]] = {}
        self.pending: list[str] = []
        for text in dict.fromkeys(scripts.values()):
            if (stored := self._cache.read(f"{setup}\n{text}")) is None:
                self.pending.append(text)
            else:
                self._answers[text] = [Comment(*fields) for fields in json.loads(stored)]

    def complete(self, answers: list[list[Comment]]) -> dict[Step, list[Comment]]:
        private = self._near_credentials() if self._cache.enabled and any(answers) else set()
        for text, comments in zip(self.pending, answers, strict=True):
            self._answers[text] = comments
            if not (comments and text in private):
                self._cache.write(f"{self._setup}\n{text}", json.dumps(comments).encode())
        return {step: self._answers[text] for step, text in self._scripts.items()}

    def _near_credentials(self) -> set[str]:
        """The scripts of the files that hold one. A comment may quote it, and so is not stored."""
        files = {each.file for each in self._dry_run.linted if any(written_credentials(each.document))}
        return {text for step, text in self._scripts.items() if step.span.file in files}


def offset_finder(text: str) -> Callable[[int, int], int]:
    """From a line and a column, both counted from 1."""
    starts = [0, *(match.end() for match in re.finditer("\n", text))]
    return lambda line, column: min(len(text), starts[max(0, min(line, len(starts)) - 1)] + max(0, column - 1))
