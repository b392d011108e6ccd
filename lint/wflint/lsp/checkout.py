"""What is kept of one repository from edit to edit."""

from collections.abc import Mapping
from pathlib import Path

from wflint import readings
from wflint.api import Facts
from wflint.engine.config import Config
from wflint.engine.linting import Options, open_target
from wflint.engine.targets import Target
from wflint.errors import UsageError
from wflint.project.repository import Repository
from wflint.project.rereading import ask_disk_again, ask_git_again, is_for_git
from wflint.project.settings import Settings
from wflint.source.file import SourceFile


def still_hold(answers: Mapping[readings.Reading, str]) -> bool:
    """Whether the disk and git answer as they did."""
    with readings.recording():
        wait = ask_git_again(list(filter(is_for_git, answers)))
        return ask_disk_again([each for each in answers if not is_for_git(each)]) | wait() == answers


class _KeptTarget(Target):
    def __init__(self, repository: Repository) -> None:
        super().__init__(repository.root, repository.is_loose)
        self._repository = repository

    def open(self) -> Repository:
        return self._repository


class Checkout:
    """Its `repository` has the parsed files and the tree's answers. `fault` says why the config cannot be used.

    `config` is then the last one that could, so that findings stay while the config is half typed.
    """

    def __init__(self, root: Path, is_loose: bool, open_files: Mapping[Path, SourceFile]) -> None:
        self._open_files = open_files
        self._repository = Repository(root, open_files, is_loose)
        self._config_rests_on: dict[readings.Reading, str] | None = None
        self.config: Config | None = None
        self.fault: str | None = None

    @property
    def repository(self) -> Repository:
        if self._repository.is_outdated():
            self.forget()
        return self._repository

    def forget(self) -> None:
        """Read everything anew."""
        self._repository = Repository(self._repository.root, self._open_files, self._repository.is_loose)
        self._config_rests_on = None

    def replace(self, path: Path, is_definition: bool) -> None:
        """An open file has changed. Any but a workflow or an action may be a config, ours or another linter's."""
        self._repository.replace(path, self._open_files.get(path))
        if not is_definition:
            self._config_rests_on = None

    def target(self, path: Path) -> Target:
        target = _KeptTarget(self.repository)
        target.files.append(path)
        return target

    def fresh_facts(self) -> Facts:
        """Also brings `config` and `fault` up to date."""
        repository = self.repository
        if self._config_rests_on is None or not still_hold(self._config_rests_on):
            with readings.recording() as read:
                try:
                    self.config, self.fault = open_target(_KeptTarget(repository), Options())[1], None
                except UsageError as error:
                    self.fault = str(error)
            readings.adopt(read)
            # Asking git again would take too long for each edit. The workbench does so in a pause.
            self._config_rests_on = {key: answer for key, answer in read.answers.items() if not is_for_git(key)}
        return Facts(repository, self.config.settings if self.config else Settings({}))
