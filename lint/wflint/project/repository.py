"""A repository's files, and its workflows and actions, each read once and only when asked for.

Analyses reach files only through `Repository`. That is what lets them run on a commit that is on no disk, and what
makes its record of their questions complete.
"""

from __future__ import annotations

import os
import re
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from wflint import disk, readings
from wflint.project import git_questions
from wflint.project.git import why_git_fails
from wflint.source.file import SourceFile

# The cache asks about files before anything that parses is imported.
if TYPE_CHECKING:
    from wflint.model.workflow import Action, Workflow

WORKFLOWS = ".github/workflows"
ACTION_FILES = ("action.yml", "action.yaml")
YAML_SUFFIXES = (".yml", ".yaml")
EXECUTABLE_MODE = "100755"
# Prose, media and the sources of compiled programs. `read` refuses them, so an edit to one cannot change a finding.
UNREAD_SUFFIXES = (
    *(".md", ".mdx", ".rst", ".adoc", ".html", ".css", ".pdf", ".png", ".jpg", ".jpeg", ".gif", ".svg", ".ico"),
    *(".c", ".cc", ".cpp", ".h", ".hpp", ".cu", ".cuh", ".rs", ".go", ".java", ".swift"),
)
_ACTION_KEYS = r"""(?m)\b(runs|using)["']?\s*:|^(description|inputs|outputs|branding)\s*:"""
_UNTRACKED_FOLDERS = frozenset({".git", "node_modules", ".venv", "venv", "__pycache__", ".tox"})


def is_other_tools_file(root: Path | None, path: Path, read: Callable[[Path], SourceFile]) -> bool:
    """Whether an `action.yml` only shares the name, as an Ansible task list may.

    It then has no key of an action, and lies neither in the root nor under `.github`.
    """
    if root is None or path.name not in ACTION_FILES or path.parent == root or ".github" in path.parts:
        return False
    text = read(path).text
    return bool(text.strip()) and re.search(_ACTION_KEYS, text) is None


class Repository:
    """Paths given as text are relative to `root`, with `/`. `unsaved` files stand in for those on disk.

    Around a loose file there is no repository: `is_loose` is true and it has no other files.
    `asked` holds each question that was put, with its argument. `answers.py` can put them again.
    """

    def __init__(self, root: Path, unsaved: Mapping[Path, SourceFile] | None = None, is_loose: bool = False) -> None:
        self.root = root
        self.is_loose = is_loose
        self.unsaved = dict(unsaved or {})
        self._sources = dict(self.unsaved)
        self._stamps = {root / WORKFLOWS: _stamp(root / WORKFLOWS)}
        self._definitions: dict[Path, Workflow | Action] = {}
        self._prefix = os.path.join(root, "")
        self._listing: bytes | None = None
        self.catalog: object = None  # the config's entries by which its steps were resolved
        self.asked: set[tuple[str, str]] = set()

    def twin(self) -> Repository:
        """The same files as objects of their own, with the same record."""
        other = Repository(self.root, {path: file.with_text(file.text) for path, file in self.unsaved.items()})
        other.asked = self.asked
        return other

    def relative(self, path: Path) -> str:
        if (text := str(path)).startswith(self._prefix):  # ten times as fast as pathlib
            return text[len(self._prefix) :].replace(os.sep, "/")
        return path.relative_to(self.root).as_posix() if path.is_relative_to(self.root) else path.as_posix()

    def source(self, path: Path) -> SourceFile:
        if path not in self._sources:
            self.asked.add(("text", self.relative(path)))
            self._sources[path] = self._load(path)
        return self._sources[path]

    def _load(self, path: Path) -> SourceFile:
        self._stamps[path] = _stamp(path)
        return SourceFile.read(path)

    def replace(self, path: Path, file: SourceFile | None) -> None:
        """Use this text for a file from now on or, given None, what is on disk."""
        for known in (self.unsaved, self._sources, self._definitions):
            known.pop(path, None)
        if file is not None:
            self.unsaved[path] = self._sources[path] = file
        for listing in ("workflows", "workflow_paths", "_workflow_sources", "_action_sources"):
            self.__dict__.pop(listing, None)

    def is_outdated(self) -> bool:
        """Whether a file that was read from disk, or the folder of workflows, has changed since."""
        return any(_stamp(path) != stamp for path, stamp in self._stamps.items())

    def definition(self, path: Path) -> Workflow | Action:
        if path not in self._definitions:
            self._definitions[path] = self._parse(self.source(path))
        return self._definitions[path]

    def _parse(self, file: SourceFile) -> Workflow | Action:
        from wflint.catalog import github
        from wflint.model.workflow import Action, Workflow
        from wflint.source.loader import load

        document = load(file)
        is_action = self._is_action(file.path, document.root is not None and document.root.get("runs") is not None)
        return Action(document) if is_action else Workflow(document, github.events()["events"].keys())

    @property
    def loaded(self) -> list[Workflow | Action]:
        """All that has been parsed so far."""
        return list(self._definitions.values())

    def _is_action(self, path: Path, has_runs: bool) -> bool:
        if path.parent.as_posix().endswith(WORKFLOWS):
            return has_runs and path.name in ACTION_FILES
        return has_runs or path.name in ACTION_FILES

    def find(self, relative: str) -> Path | None:
        """The regular file at this path, unless a link or `..` leads out of the repository."""
        if self.is_loose or "\0" in relative:
            return None
        self.asked.add(("find", relative))
        path = os.path.normpath(os.path.join(self._prefix, relative))
        return Path(path) if (self.unsaved and Path(path) in self.unsaved) or self._has_file(path) else None

    def _has_file(self, path: str) -> bool:
        return disk.is_file(path) and self._is_inside(path)

    def is_folder(self, relative: str) -> bool:
        """Whether it is a folder, a submodule or a link to a folder."""
        self.asked.add(("is_folder", relative))
        return self._has_folder(os.path.normpath(os.path.join(self._prefix, relative)))

    def _has_folder(self, path: str) -> bool:
        return disk.is_folder(path)

    def is_executable(self, relative: str) -> bool | None:
        """Whether a checkout gives the file its executable bit. None without the file, or without git."""
        self.asked.add(("is_executable", relative))
        path = self.find(relative)
        return self._is_executable(path) if path else None

    def _is_executable(self, path: Path) -> bool | None:
        name = os.path.relpath(disk.real_path(path), disk.real_path(self.root)).replace(os.sep, "/")
        staged = self._index.mode(name)
        if staged is None or not disk.is_file(path):
            return None
        in_index = staged == EXECUTABLE_MODE if staged else None
        on_disk = disk.has_executable_bit(path)
        if in_index is on_disk or not self._trusts_file_modes:
            return in_index
        # `chmod` changes the disk and `git update-index --chmod` the index. Whichever left the last commit is meant.
        return on_disk if in_index is None else git_questions.committed_mode(self.root, name) != EXECUTABLE_MODE

    @cached_property
    def _index(self) -> git_questions.Index:
        return git_questions.Index(self.root)

    @cached_property
    def _trusts_file_modes(self) -> bool:
        return git_questions.trusts_file_modes(self.root)

    def is_ignored(self, relative: str) -> bool:
        """Whether a `.gitignore` names it, as a file or as a folder."""
        self.asked.add(("is_ignored", relative))
        return "\0" not in relative and self._is_ignored(relative)

    def _is_ignored(self, relative: str) -> bool:
        return bool(git_questions.ask("is_ignored", self.root, relative))

    def _is_inside(self, path: str) -> bool:
        part = path
        while len(part) > len(self._prefix) and not disk.is_link(part):
            part = os.path.dirname(part)
        if os.path.join(part, "") == self._prefix:
            return True
        return Path(disk.real_path(path)).is_relative_to(disk.real_path(self.root))

    def read(self, relative: str, max_size: int | None = None) -> SourceFile | None:
        """None where `find` finds nothing, past `max_size` bytes, and for the kinds of file in `UNREAD_SUFFIXES`."""
        path = None if relative.endswith(UNREAD_SUFFIXES) else self.find(relative)
        file = self.source(path) if path else None
        return None if file and max_size is not None and (file.is_too_large or file.size > max_size) else file

    def workflow_at(self, relative: str) -> Workflow | None:
        from wflint.model.workflow import Workflow

        path = self.find(relative)
        found = self.definition(path) if path else None
        return found if isinstance(found, Workflow) else None

    def action_in(self, folder: str) -> Action | None:
        from wflint.model.workflow import Action

        path = next(filter(None, (self.find(f"{folder or '.'}/{name}") for name in ACTION_FILES)), None)
        found = self.definition(path) if path else None
        return found if isinstance(found, Action) else None

    @cached_property
    def workflow_paths(self) -> list[Path]:
        """GitHub reads only the top level of the folder."""
        folder = self.root / WORKFLOWS
        self.asked.add(("workflow_paths", ""))
        names = {*self._workflow_names(), *(path.name for path in self.unsaved if path.parent == folder)}
        return [
            path
            for name in sorted(names)
            if name.endswith(YAML_SUFFIXES) and (path := self.find(f"{WORKFLOWS}/{name}"))
        ]

    def _workflow_names(self) -> list[str]:
        return disk.names_in(self.root / WORKFLOWS)

    @cached_property
    def action_paths(self) -> list[Path]:
        self.asked.add(("action_paths", ""))
        names = [
            name for name in self.listing if name.endswith(ACTION_FILES) and name.rpartition("/")[2] in ACTION_FILES
        ]
        names += ACTION_FILES if self.git_fault else ()
        found = (path for name in sorted(names) if (path := self.find(name)) and path not in self.workflow_paths)
        return [path for path in found if not is_other_tools_file(self.root, path, self.source)]

    @cached_property
    def workflows(self) -> list[Workflow]:
        """Parses them all: prefer `mentioning` where few can matter."""
        from wflint.model.workflow import Workflow

        return [found for path in self.workflow_paths if isinstance(found := self.definition(path), Workflow)]

    def mentioning(self, text: str, with_actions: bool = False) -> list[Workflow | Action]:
        """The workflows, and on request the actions, whose source contains `text`."""
        files = self._workflow_sources + (self._action_sources if with_actions else [])
        return [self.definition(file.path) for file in files if text in file.text]

    @cached_property
    def _workflow_sources(self) -> list[SourceFile]:
        return [self.source(path) for path in self.workflow_paths]

    @cached_property
    def _action_sources(self) -> list[SourceFile]:
        return [self.source(path) for path in self.action_paths]

    @contextmanager
    def listing_files(self) -> Iterator[None]:
        """Let git list `files` while the block runs."""
        is_known = self.is_loose or "_tracked" in self.__dict__
        wait = None if is_known else git_questions.start("tracked", self.root)
        try:
            yield
        finally:
            self._listing = wait() if wait else None

    @property
    def files(self) -> list[str]:
        """Every file that git tracks or does not ignore. A submodule is listed as its folder."""
        self.asked.add(("files", ""))
        return self.listing

    @cached_property
    def listing(self) -> list[str]:
        """As `files`, for those who record a narrower question themselves. With a `git_fault`, only `.github`."""
        if self.is_loose:
            return []
        if listing := self._tracked:
            # A file that was deleted but not staged comes twice, the second time tagged `R`.
            tags = {line[2:].rstrip("/"): line[0] for line in os.fsdecode(listing).split("\0") if line}
            return [name for name, tag in tags.items() if tag != "R"]
        return [self.relative(Path(path)) for path in walked(self.root / ".github" if self.git_fault else self.root)]

    @cached_property
    def _tracked(self) -> bytes | None:
        listing: bytes | None = self._listing or git_questions.ask("tracked", self.root)
        return listing

    @cached_property
    def git_fault(self) -> str | None:
        """Why git cannot list this checkout, with the remedy. The disk then has too much, or too little if sparse."""
        if self.is_loose or self._tracked is not None:
            return None
        homes = (each for each in (self.root, *self.root.parents) if _is_checkout(each))
        if (home := next(homes, None)) is None:
            return None
        readings.unsure()
        return why_git_fails(home)

    @property
    def knows_files(self) -> bool:
        """Whether it can be told that a file is not in the repository. Ask last, as it may start git."""
        return not (self.is_loose or self.git_fault)

    def lacks(self, relative: str) -> bool:
        """Whether there is surely no such file: neither on disk, nor among those that a sparse clone leaves out."""
        if self.find(relative) or not self.knows_files:
            return False
        return os.path.normpath(relative).replace(os.sep, "/") not in self._left_out

    @cached_property
    def _left_out(self) -> set[str]:
        return {line[2:] for line in os.fsdecode(self._tracked or b"").split("\0") if line.startswith("S ")}

    @cached_property
    def name(self) -> str | None:
        """`owner/name` in lower case, from the remote `origin`."""
        return None if self.is_loose else git_questions.origin_name(self.root)


def _is_checkout(folder: Path) -> bool:
    return disk.is_file(folder / ".git") or disk.is_file(folder / ".git/HEAD")


@readings.noted
def walked(top: disk.Name) -> list[str]:
    """The paths of the files under a folder that git knows nothing of."""
    found = []
    for folder, folders, names in os.walk(top):
        folders[:] = sorted(set(folders) - _UNTRACKED_FOLDERS)
        found += [os.path.join(folder, name) for name in sorted(names)]
    return found


def _stamp(path: Path) -> tuple[int, int] | None:
    try:
        status = path.stat()
    except (OSError, ValueError):
        return None
    return status.st_mtime_ns, status.st_size
