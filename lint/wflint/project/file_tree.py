"""Look up paths and globs among a repository's files, without visiting each file."""

import posixpath
import re
from bisect import bisect_left
from collections.abc import Callable, Hashable, Iterator
from functools import cached_property
from typing import Any, TypeVar
from weakref import WeakKeyDictionary

from wflint.project.filter_patterns import parse_pattern
from wflint.project.gaps import Gap, Gaps
from wflint.project.globs import Glob, glob
from wflint.project.project import Project, analysis
from wflint.project.repository import Repository
from wflint.wording import nearest

_MAX_SIBLINGS = 2000
_MAX_GUESSES = 100
_MAX_ANSWERS = 4096

_T = TypeVar("_T")
# The sorted files, and the costly answers about them. An editor runs many times on one repository.
_KNOWN: WeakKeyDictionary[Repository, tuple[list[str], dict[Hashable, Any]]] = WeakKeyDictionary()


class FileTree:
    """Paths are relative to the repository's root, which is ''.

    A method that looks at `_files` first notes its question in the repository's record.
    """

    def __init__(self, repository: Repository, gaps: Gaps | None = None) -> None:
        self._gaps = Gaps() if gaps is None else gaps
        self._repository = repository
        if repository not in _KNOWN:
            _KNOWN[repository] = sorted(repository.listing), {}
        self._files, self._answers = _KNOWN[repository]
        self._note = repository.asked.add
        self._ignored: dict[str, bool] = {}
        self._guesses: dict[str, str | None] = {}

    def _once(self, question: str, argument: str, answer: Callable[[], _T]) -> _T:
        """The question is noted in the repository's record, which lasts as long as the answer."""
        if (key := (question, argument)) not in self._answers:
            self._note(key)
            found = answer()
            if len(self._answers) >= _MAX_ANSWERS:
                self._answers.clear()
            self._answers[key] = found
        known: _T = self._answers[key]
        return known

    def is_file(self, path: str) -> bool:
        self._note(("tree.is_file", path))
        at = bisect_left(self._files, path)
        return self._files[at : at + 1] == [path]

    def _bounds(self, folder: str) -> tuple[int, int]:
        if not folder:
            return 0, len(self._files)
        # `0` is the character after `/`.
        return bisect_left(self._files, folder + "/"), bisect_left(self._files, folder + "0")

    def is_folder(self, path: str) -> bool:
        self._note(("tree.is_folder", path))
        first, end = self._bounds(path)
        return first < end

    def has(self, path: str) -> bool:
        return self.is_file(path) or self.is_folder(path)

    def under(self, folder: str) -> list[str]:
        self._note(("tree.under", folder))
        return self._files[slice(*self._bounds(folder))]

    @cached_property
    def has_sources(self) -> bool:
        """A folder that holds nothing but workflows is a copy of them, not the repository that they run in."""
        self._note(("tree.has_sources", ""))
        first, end = self._bounds(".github")
        return len(self._files) > end - first

    @cached_property
    def submodules(self) -> list[str]:
        file = self._repository.read(".gitmodules")
        return re.findall(r'(?m)^[ \t]*path[ \t]*=[ \t]*"?([^"\r\n]*[^"\s/])', file.text) if file else []

    def is_opaque(self, path: str) -> bool:
        """Whether it is in a submodule or behind a link, where the files are not listed, or git could list none."""
        if self._repository.git_fault:
            return True
        if any(f"{path}/".startswith(f"{folder}/") for folder in self.submodules):
            return True
        known = self.known_part(path)
        return self.is_file(known) and (known != path or self._repository.is_folder(known))

    def known_part(self, path: str) -> str:
        """The longest start of the path that exists."""
        known = ""
        for name in path.split("/"):
            longer = posixpath.join(known, name)
            if not self.has(longer):
                break
            known = longer
        return known

    def matching(self, pattern: Glob) -> Iterator[str]:
        return iter(self._once("tree.matching", _spelt(pattern), lambda: list(self._matching(pattern))))

    def _matching(self, pattern: Glob) -> Iterator[str]:
        folder = pattern.folder
        files = [folder] if self.is_file(folder) else self._files[slice(*self._bounds(folder))]
        for needle in pattern.needles:
            files = [path for path in files if needle in path]
        return pattern.select(files)

    def has_match(self, pattern: Glob) -> bool:
        return self._once("tree.has_match", _spelt(pattern), lambda: any(self._matching(pattern)))

    def passes_filter(self, text: str) -> bool:
        """Whether some file matches this pattern of a trigger's `paths`."""
        pattern = parse_pattern(text)
        below = slice(*self._bounds(pattern.prefix.rpartition("/")[0]))
        return self._once("tree.passes_filter", text, lambda: any(map(pattern.matches, self._files[below])))

    def may_hide_match(self, pattern: Glob) -> bool:
        """Whether the pattern reaches into a submodule or through a link."""
        below = f"{pattern.folder}/" if pattern.folder else ""
        depth = len(pattern.segments) if "**" not in pattern.segments else None
        return self.is_opaque(pattern.folder) or any(
            folder.startswith(below) and (depth is None or folder.count("/") + 1 < depth) for folder in self.submodules
        )

    def is_ignored(self, path: str) -> bool:
        """Whether `.gitignore` names it, which marks it as something that a build makes. Past a budget, all are."""
        if path not in self._ignored and len(self._ignored) < _MAX_GUESSES:
            self._ignored[path] = self._once("is_ignored", path, lambda: self._repository.is_ignored(path))
        if path not in self._ignored:
            self._gaps.add(
                Gap(self._repository.root, 0, f"paths that the repository lacks, past the first {_MAX_GUESSES}")
            )
        return self._ignored.get(path, True)

    def _names_in(self, folder: str) -> list[str]:
        at, end = self._bounds(folder)
        names: list[str] = []
        while at < end and len(names) < _MAX_SIBLINGS:
            name, slash, _ = self._files[at][len(folder) + bool(folder) :].partition("/")
            names.append(name)
            at = self._bounds(posixpath.join(folder, name))[1] if slash else at + 1
        return names

    def suggest(self, pattern: str) -> str | None:
        """What a path or glob that matches nothing was likely meant to be: respelt, or where the file has moved."""
        self._note(("tree.suggest", pattern))
        if pattern not in self._guesses and len(self._guesses) < _MAX_GUESSES:
            self._guesses[pattern] = self._once("tree.suggest", pattern, lambda: self._guess(pattern))
        return self._guesses.get(pattern)

    def _guess(self, pattern: str) -> str | None:
        return self._respelt(pattern) or self._moved(pattern)

    def _respelt(self, pattern: str) -> str | None:
        folder = glob(pattern).folder
        known = self.known_part(folder)
        if known == folder:
            return None
        name, slash, rest = "/".join(glob(pattern).segments)[len(known) :].lstrip("/").partition("/")
        guess = nearest(name, self._names_in(known))
        whole = guess and posixpath.join(known, guess) + slash + rest
        return whole if whole and self.has_match(glob(whole)) else None

    def _moved(self, pattern: str) -> str | None:
        folder, name = posixpath.split(pattern)
        if glob(pattern).folder != pattern:
            return None
        namesakes = [path for path in self._files if path.endswith(name) and posixpath.basename(path) == name]
        nearby = [path for path in namesakes if folder and path.startswith(f"{folder}/")]
        nearby = nearby or [path for path in namesakes if path.endswith(f"/{pattern}")] or namesakes
        return nearby[0] if len(nearby) == 1 else None


def _spelt(pattern: Glob) -> str:
    """For the record. The first character says whether a folder matches all that is in it."""
    return "-+"[pattern.with_descendants] + pattern.pattern


@analysis
def file_tree(project: Project) -> FileTree:
    return FileTree(project.repository, project.gaps)
