"""Turn the PATH arguments into groups of files, one for each repository."""

import os
import re
from collections.abc import Iterable
from pathlib import Path

from wflint import disk
from wflint.engine.config import CONFIG_FILES
from wflint.errors import UsageError
from wflint.project.repository import ACTION_FILES, WORKFLOWS, YAML_SUFFIXES, Repository, is_other_tools_file
from wflint.source.file import SourceFile

_LOOKS_LIKE_WORKFLOW = r"(?m)^[\"']?(?:jobs|on)[\"']?[ \t]*:"


class Target:
    """What to lint under one root: all of it, or `files`. `unsaved` has the text of standard input or an editor."""

    def __init__(self, root: Path, is_loose: bool = False) -> None:
        self.root = root
        self.is_loose = is_loose
        self.is_whole = False
        self.files: list[Path] = []
        self.unsaved: dict[Path, SourceFile] = {}

    def size(self) -> int:
        """A cheap guess at the work that it takes, in bytes."""
        paths = self.open().workflow_paths if self.is_whole else self.files
        return sum(os.path.getsize(path) for path in paths if os.path.isfile(path))

    def open(self) -> Repository:
        return Repository(self.root, self.unsaved, self.is_loose)


def repository_around(folder: Path) -> Path | None:
    """The nearest folder with `.git`, or one with `.github/workflows` that this folder is, or is in."""
    for candidate in (folder, *folder.parents):
        if disk.exists(candidate / ".git"):
            return candidate
        is_near = candidate == folder or folder.is_relative_to(candidate / ".github")
        if is_near and disk.is_folder(candidate / WORKFLOWS):
            return candidate
    return next((parent for parent in folder.parents if disk.is_folder(parent / WORKFLOWS)), None)


def absolute(path: str | os.PathLike[str]) -> Path:
    return Path(os.path.abspath(path))


class Targets:
    def __init__(self) -> None:
        self._by_root: dict[tuple[Path, bool], Target] = {}

    def all(self) -> list[Target]:
        return list(self._by_root.values())

    def _target(self, root: Path, is_loose: bool = False) -> Target:
        return self._by_root.setdefault((root, is_loose), Target(root, is_loose))

    def add(self, written: str | os.PathLike[str]) -> None:
        path = absolute(written)
        if disk.is_folder(path):
            self._add_folder(path)
        elif disk.exists(path):
            self.add_file(path)
        else:
            raise UsageError(f"{written}: no such file or folder")

    def add_file(self, path: Path, unsaved: SourceFile | None = None) -> None:
        root = repository_around(path.parent)
        target = self._target(root or path.parent, is_loose=root is None)
        if unsaved is not None:
            target.unsaved[path] = unsaved
        if root is not None and path.relative_to(root).as_posix() in CONFIG_FILES:
            target.is_whole = True  # a change to the config bears on every file
        elif path not in target.files and not is_other_tools_file(
            root, path, lambda _: unsaved or SourceFile.read(path)
        ):
            target.files.append(path)

    def add_loose_text(self, file: SourceFile) -> None:
        target = self._target(file.path.parent, is_loose=True)
        target.files.append(file.path)
        target.unsaved[file.path] = file

    def _add_folder(self, folder: Path) -> None:
        root = repository_around(folder)
        if root == folder:
            self._target(folder).is_whole = True
            return
        for name in Repository(folder).files:
            path = folder / name
            if name.endswith(YAML_SUFFIXES) and disk.is_file(path) and is_lintable(SourceFile.read(path)):
                self.add_file(path)
        for child in (folder / name for name in disk.names_in(folder)) if root is None else ():
            if disk.exists(child / ".git"):
                self._target(child).is_whole = True


def is_lintable(file: SourceFile) -> bool:
    """Whether a file that nobody named is a workflow or an action."""
    path = file.path
    if f"/{WORKFLOWS}/" in path.as_posix() and path.name not in ACTION_FILES:
        return path.parent.as_posix().endswith(WORKFLOWS) and path.suffix in YAML_SUFFIXES
    return path.name in ACTION_FILES or looks_like_workflow(file)


def looks_like_workflow(file: SourceFile) -> bool:
    return len(re.findall(_LOOKS_LIKE_WORKFLOW, file.text)) > 1


def find_targets(
    paths: Iterable[str | os.PathLike[str]], standard_input: bytes | None = None, stdin_filename: str | None = None
) -> list[Target]:
    """Raises UsageError. With no path and no input, the target is the repository around the current folder."""
    targets, paths = Targets(), list(paths)
    if standard_input is not None:
        file = SourceFile.decode(absolute(stdin_filename or "<stdin>"), standard_input)
        if stdin_filename:
            targets.add_file(file.path, file)
        else:
            targets.add_loose_text(file)
    elif not paths:
        root = repository_around(Path.cwd())
        if root is None:
            raise UsageError("nothing to lint: the current folder is not in a repository; name a file or folder")
        paths = [root]
    for path in paths:
        targets.add(path)
    return targets.all()
