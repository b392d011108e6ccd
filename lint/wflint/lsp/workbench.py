"""The files open in an editor, and their findings. Nothing here knows the protocol."""

from pathlib import Path

from wflint.api import Facts
from wflint.engine.config import CONFIG_FILES
from wflint.engine.diagnostic import Diagnostic
from wflint.engine.linting import Options, as_reported, find_all, open_target, without_parked
from wflint.engine.targets import Target, absolute, is_lintable, repository_around
from wflint.errors import UsageError
from wflint.project.calls import Calls
from wflint.project.gaps import Gaps
from wflint.project.repository import Repository
from wflint.project.settings import Settings
from wflint.source.file import MAX_BYTES, SourceFile


class Workbench:
    def __init__(self) -> None:
        self.open_files: dict[Path, SourceFile] = {}
        self.complaints: list[str] = []  # about the config or a crash, for the server to pass on
        self._repositories: dict[Path, Repository] = {}
        self._found: dict[Path, list[Diagnostic]] = {}  # by the open file that was linted
        self._neighbours: dict[Path, set[Path]] = {}
        self._facts: dict[Path, Facts] = {}  # of the texts as they are now

    def source(self, path: Path) -> SourceFile:
        return self.open_files.get(path) or self.repository(path).source(path)

    def is_config(self, path: Path) -> bool:
        repository = self.repository(path)
        return not repository.is_loose and repository.relative(path) in CONFIG_FILES

    def is_definition(self, path: Path) -> bool:
        """Whether it is an open workflow or action."""
        return path in self.open_files and is_lintable(self.open_files[path])

    def serves(self, path: Path) -> bool:
        """Whether it is an open workflow, action or config."""
        return self.is_definition(path) or (path in self.open_files and self.is_config(path))

    def target(self, path: Path) -> Target:
        repository = self.repository(path)
        target = Target(repository.root, repository.is_loose)
        target.files.append(path)
        target.unsaved = dict(self.open_files)
        return target

    def facts(self, path: Path) -> Facts:
        """Those that the last lint of this text used, or fresh ones. A bad config counts as none."""
        repository = self.repository(path)
        if path not in self._facts or self._facts[path].repository is not repository:
            try:
                self._facts[path] = open_target(self.target(path), Options(), repository)[0]
            except UsageError:
                self._facts[path] = Facts(repository, Settings({}))
        return self._facts[path]

    def repository(self, path: Path) -> Repository:
        """Kept between edits, so that only the edited file is parsed again."""
        root = repository_around(path.parent)
        if root is None:
            return Repository(path.parent, self.open_files, is_loose=True)
        if root not in self._repositories or self._repositories[root].is_outdated():
            self._repositories[root] = Repository(root, self.open_files)
        return self._repositories[root]

    def set_text(self, path: Path, text: str | None) -> None:
        """None closes the file."""
        self._facts.clear()
        if text is None:
            self.open_files.pop(path, None)
        else:
            is_too_large = len(text) > MAX_BYTES
            file = self.open_files[path] = SourceFile(path, "" if is_too_large else text.removeprefix("\ufeff"))
            file.is_too_large = is_too_large
        for repository in self._repositories.values():
            repository.replace(path, self.open_files.get(path))

    def forget_disk(self) -> None:
        """Files may have come or gone."""
        self._repositories.clear()

    def lint(self, path: Path) -> set[Path]:
        """Lint one file, and return every file whose findings may have changed."""
        before = self._found.pop(path, [])
        if path in self.open_files and is_lintable(self.open_files[path]):
            repository, target = self.repository(path), self.target(path)
            try:
                facts, config = open_target(target, Options(), repository)
                self._facts[path] = facts
                outcome = find_all(facts, config, target, Options())
                outcome = as_reported(without_parked(outcome, config, repository), config)
                self._found[path] = list(outcome.diagnostics)
                self.complaints += outcome.faults
            except UsageError as error:
                self.complaints.append(str(error))
        return {path, *(absolute(each.path) for each in [*before, *self._found.get(path, [])])}

    def affected_by(self, path: Path) -> list[Path]:
        """The other open files that call this one or are called by it, now or before it was half typed."""
        others = [other for other in self.open_files if other != path]
        if not others or path not in self.open_files or not is_lintable(self.open_files[path]):
            return others  # it was closed, or is a config
        calls = self._calls(path)
        definitions = [calls.repository.definition(path)]
        known = self._neighbours.setdefault(path, set())
        known.update(each.file.path for each in [*calls.using(definitions), *calls.used_by(definitions)])
        name = path.parent.name if path.stem == "action" else path.name
        return [other for other in others if other in known or name in self.open_files[other].text]

    def findings(self, path: Path) -> list[Diagnostic]:
        """A file that is not open shows what the open ones cause in it."""
        sources = [self._found.get(path, [])] if path in self.open_files else self._found.values()
        return list(
            {each.fingerprint: each for found in sources for each in found if absolute(each.path) == path}.values()
        )

    def _calls(self, path: Path) -> Calls:
        return Calls(self.repository(path), Settings({}), Gaps())
