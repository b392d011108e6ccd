"""A repository as a commit or the index has it, read from git's objects."""

from __future__ import annotations

import os
import posixpath
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from wflint.errors import UsageError
from wflint.project.git import Blobs, GitFailure, git_text
from wflint.project.git_questions import ignored
from wflint.project.repository import EXECUTABLE_MODE, WORKFLOWS, Repository
from wflint.source.file import MAX_BYTES, SourceFile
from wflint.wording import code

if TYPE_CHECKING:
    from wflint.model.workflow import Action, Workflow

_LINK_MODE, _SUBMODULE_MODE = "120000", "160000"
_MAX_LINKS = 40


class TreeEntry(NamedTuple):
    mode: str
    id: str

    @property
    def is_file(self) -> bool:
        """As opposed to a link or a submodule."""
        return self.mode not in (_LINK_MODE, _SUBMODULE_MODE)


class Revision(Repository):
    """Its paths are those of the working tree at `root`, which it neither reads nor writes but for what git lacks.

    A file with the same text in `other` is the same object in both, and is parsed once. The two share one record.
    """

    def __init__(
        self,
        root: Path,
        entries: Mapping[str, TreeEntry],
        blobs: Blobs,
        other: Repository | None = None,
        unsaved: Mapping[Path, SourceFile] | None = None,
    ) -> None:
        super().__init__(root, unsaved)
        self.entries = entries
        self._blobs = blobs
        self._other = other
        if other is not None:
            self.asked = other.asked

    def twin(self) -> Repository:
        other = Revision(self.root, self.entries, self._blobs)
        other.asked = self.asked
        return other

    def _data(self, name: str) -> bytes:
        try:
            data = self._blobs.read(self.entries[name].id, MAX_BYTES + 1)
        except GitFailure as failure:
            raise UsageError(f"cannot read {code(name)} from git: {failure}") from None
        if data is None:
            raise UsageError(
                f"this clone lacks the text that {code(name)} had; fetch it with `git fetch --refetch --no-filter`"
            )
        return data

    def _resolve(self, path: str) -> str | None:
        """The name that an absolute path has once links are followed. None if it leads out, or round in a circle."""
        if not (path + os.sep).startswith(self._prefix):
            return None
        name = path[len(self._prefix) :]
        if name in self.entries and self.entries[name].mode != _LINK_MODE:  # git lists nothing behind a link
            return name
        pending, reached, links = name.split(os.sep)[::-1], "", 0
        while pending:
            name = posixpath.normpath(posixpath.join(reached, pending.pop()))
            if name == ".." or links > _MAX_LINKS:
                return None
            if name in self.entries and self.entries[name].mode == _LINK_MODE:
                target = os.fsdecode(self._data(name))
                if target.startswith("/"):
                    return None
                pending += target.split("/")[::-1]
                links += 1
            else:
                reached = "" if name == "." else name
        return reached

    @cached_property
    def _submodules(self) -> tuple[str, ...]:
        """Their files are in another repository, so every revision sees those that are checked out."""
        return tuple(f"{name}/" for name, entry in self.entries.items() if entry.mode == _SUBMODULE_MODE)

    @cached_property
    def _folders(self) -> set[str]:
        folders = {""}
        for name in {name.rpartition("/")[0] for name in self.entries}:
            while name not in folders:
                folders.add(name)
                name = name.rpartition("/")[0]
        return folders

    def _has_file(self, path: str) -> bool:
        name = self._resolve(path)
        if name is not None and name in self.entries:
            return self.entries[name].mode != _SUBMODULE_MODE
        return name is not None and name.startswith(self._submodules) and super()._has_file(self._prefix + name)

    def _has_folder(self, path: str) -> bool:
        name = self._resolve(path)
        if name is None:  # what lies outside is the same for every revision
            return super()._has_folder(path)
        if name.startswith(self._submodules):
            return super()._has_folder(self._prefix + name)
        return name in self._folders or f"{name}/" in self._submodules

    def entry_at(self, relative: str) -> TreeEntry | None:
        """Once links are followed."""
        return self.entries.get(self._resolve(os.path.normpath(self._prefix + relative)) or "")

    def _is_executable(self, path: Path) -> bool | None:
        entry = self.entries.get(self._resolve(str(path)) or "")
        return None if entry is None else entry.mode == EXECUTABLE_MODE

    def _load(self, path: Path) -> SourceFile:
        name = self._resolve(str(path)) or ""
        file = SourceFile.decode(path, self._data(name)) if name in self.entries else SourceFile.read(path)
        if self._other is not None and self._other.find(self.relative(path)):
            theirs = self._other.source(path)
            if all(getattr(file, part) == getattr(theirs, part) for part in ("text", "mark", "is_too_large")):
                return theirs
        return file

    def _parse(self, file: SourceFile) -> Workflow | Action:
        other = self._other
        is_shared = other is not None and other.find(self.relative(file.path)) and other.source(file.path) is file
        return other.definition(file.path) if other and is_shared else super()._parse(file)

    def _workflow_names(self) -> list[str]:
        folder = f"{self._resolve(str(self.root / WORKFLOWS))}/"
        names = [name[len(folder) :] for name in self.entries if name.startswith(folder)]
        return [name for name in names if "/" not in name]

    def ignore_files(self, relative: str) -> list[str]:
        """The `.gitignore` files that bear on a path."""
        parts = relative.split("/")
        names = () if ".." in parts else (posixpath.join(*parts[:at], ".gitignore") for at in range(len(parts) + 1))
        return [name for name in names if name in self.entries and self.entries[name].mode != _SUBMODULE_MODE]

    def _is_ignored(self, relative: str) -> bool:
        """Git reads `.gitignore` only from a working tree, so it is given one with those that bear on the path."""
        from tempfile import TemporaryDirectory

        with TemporaryDirectory() as folder:
            for name in self.ignore_files(relative):
                Path(folder, name).parent.mkdir(parents=True, exist_ok=True)
                Path(folder, name).write_bytes(self._data(name))
            wait = ignored(Path(folder), [relative], f"--git-dir={self._git_folder}", f"--work-tree={folder}")
            return bool(wait()[0])

    @cached_property
    def _git_folder(self) -> str:
        # Git will read the clone's own list of ignored files, so the record must have it too.
        SourceFile.read(self.root / git_text(self.root, "rev-parse", "--git-path", "info/exclude"))
        return git_text(self.root, "rev-parse", "--absolute-git-dir")

    @contextmanager
    def listing_files(self) -> Iterator[None]:
        yield

    @cached_property
    def _tracked(self) -> bytes | None:
        return b""  # `entries` holds every file

    @cached_property
    def listing(self) -> list[str]:
        return list(self.entries)
