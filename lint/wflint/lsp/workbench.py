"""The files open in an editor, and their findings. Nothing here knows the protocol."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from wflint import readings
from wflint.api import Facts
from wflint.engine.config import config_problems
from wflint.engine.diagnostic import Diagnostic
from wflint.engine.linting import Options, lint_opened
from wflint.engine.targets import absolute, is_lintable, repository_around
from wflint.errors import UsageError
from wflint.expr.template import find_condition, find_expressions
from wflint.lsp.assist.places import is_config
from wflint.lsp.checkout import Checkout, still_hold
from wflint.project.repository import Repository
from wflint.shell.parser import parse_script
from wflint.source.file import MAX_BYTES, Problem, SourceFile

_MAX_READINGS = 20_000  # each half-typed path adds one
# These are sized for a run on many files. Here they would slowly fill with each version of one script.
_CACHES_BY_TEXT = (parse_script, find_expressions, find_condition)
_EDITS_BEFORE_CLEARING = 200


class Workbench:
    def __init__(self) -> None:
        self.open_files: dict[Path, SourceFile] = {}
        self.complaints: list[str] = []  # about the config or a crash, for the server to pass on
        self.problems: dict[Path, list[Problem]] = {}  # of the open configs
        self._checkouts: dict[tuple[Path, bool], Checkout] = {}
        self._found: dict[Path, list[Diagnostic]] = {}  # by the open file that was linted
        self._neighbours: dict[Path, set[Path]] = {}
        self._facts: dict[Path, Facts] = {}  # of the texts as they are now
        self._read: dict[readings.Reading, str] = {}
        self._edits = 0

    def checkout(self, path: Path) -> Checkout:
        root = repository_around(path.parent)
        key = (root or path.parent, root is None)
        if key not in self._checkouts:
            self._checkouts[key] = Checkout(*key, self.open_files)
        return self._checkouts[key]

    def repository(self, path: Path) -> Repository:
        return self.checkout(path).repository

    def source(self, path: Path) -> SourceFile:
        return self.open_files.get(path) or self.repository(path).source(path)

    def is_config(self, path: Path) -> bool:
        """Whether it is an open config: by its name, or because one that is in use extends it."""
        configs = filter(None, (checkout.config for checkout in self._checkouts.values()))
        is_extended = any(file.path == path for config in configs for file in config.sources)
        return path in self.open_files and (is_extended or is_config(path))

    def is_definition(self, path: Path) -> bool:
        """Whether it is an open workflow or action."""
        return path in self.open_files and is_lintable(self.open_files[path])

    def facts(self, path: Path) -> Facts:
        """Those that the last lint of this text used, or fresh ones."""
        checkout = self.checkout(path)
        if path not in self._facts or self._facts[path].repository is not checkout.repository:
            self._facts[path] = checkout.fresh_facts()
        self._facts[path].use_catalog()
        return self._facts[path]

    def set_text(self, path: Path, text: str | None) -> None:
        """None closes the file."""
        self._facts.clear()
        self._edits += 1
        for cache in _CACHES_BY_TEXT if self._edits % _EDITS_BEFORE_CLEARING == 0 else ():
            cache.cache_clear()
        if text is None:
            self.open_files.pop(path, None)
            self._neighbours.pop(path, None)
        else:
            is_too_large = len(text) > MAX_BYTES
            file = self.open_files[path] = SourceFile(path, "" if is_too_large else text.removeprefix("\ufeff"))
            file.is_too_large = is_too_large
        for key, checkout in list(self._checkouts.items()):
            if any(other.is_relative_to(key[0]) for other in self.open_files):
                checkout.replace(path, self.is_definition(path))
            else:
                del self._checkouts[key]

    @contextmanager
    def noting_reads(self) -> Iterator[None]:
        """Do all work in such a block, so that `notice_changes` knows what it rests on."""
        with readings.recording() as read:
            try:
                yield
            finally:
                for reading, answer in read.answers.items():
                    self._read.setdefault(reading, answer)

    def notice_changes(self) -> bool:
        """Ask the disk and git again all that was asked. If an answer differs, forget what was kept, and say so."""
        if len(self._read) < _MAX_READINGS and still_hold(self._read):
            return False
        self._read.clear()
        self._facts.clear()
        for checkout in self._checkouts.values():
            checkout.forget()
        return True

    def lint(self, path: Path) -> set[Path]:
        """Lint one file, and return every file whose findings may have changed."""
        before = self._found.pop(path, [])
        self.problems.pop(path, None)
        if self.is_definition(path):
            self._lint_definition(path)
        elif self.is_config(path):
            self.problems[path] = config_problems(self.open_files[path], self.repository(path))
        return {path, *(absolute(each.path) for each in [*before, *self._found.get(path, [])])}

    def _lint_definition(self, path: Path) -> None:
        checkout = self.checkout(path)
        facts = self._facts[path] = checkout.fresh_facts()
        if checkout.fault and not any(self.problems.values()):
            self.complaints.append(checkout.fault)
        if checkout.config is None:
            return
        try:
            outcome = lint_opened(facts, checkout.config, checkout.target(path), Options())
            self._found[path] = list(outcome.diagnostics)
            self.complaints += outcome.faults
        except UsageError as error:
            self.complaints.append(str(error))

    def affected_by(self, path: Path) -> list[Path]:
        """The other open files that call this one or are called by it, now or before it was half typed."""
        others = [other for other in self.open_files if other != path]
        if not others or not self.is_definition(path):
            return sorted(others, key=self.is_definition)  # it was closed, or is a config
        calls = self.facts(path).calls
        definitions = [calls.repository.definition(path)]
        known = self._neighbours.setdefault(path, set())
        known.update(each.file.path for each in [*calls.using(definitions), *calls.used_by(definitions)])
        name = path.parent.name if path.stem == "action" else path.name
        return [other for other in others if other in known or name in self.open_files[other].text]

    def findings(self, path: Path) -> list[Diagnostic]:
        """A file that is not linted itself shows what the open ones cause in it."""
        sources = [self._found.get(path, [])] if self.is_definition(path) else self._found.values()
        return list(
            {each.fingerprint: each for found in sources for each in found if absolute(each.path) == path}.values()
        )
