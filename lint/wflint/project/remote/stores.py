"""The two places that another repository's files come from."""

import os
import re
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from wflint import disk, readings
from wflint.project import git_questions
from wflint.project.git import GitFailure, run_git
from wflint.project.remote.refs import Refs
from wflint.project.user_cache import UserCache
from wflint.source.file import MAX_BYTES

if TYPE_CHECKING:
    from tempfile import TemporaryDirectory

_DAY = 24 * 60 * 60
_ABSENT, _PRESENT = b"-", b"+"


def _blob_in(listing: bytes) -> str | None:
    """The object that `git ls-tree` names, if it is a regular file."""
    match = re.match(rb"100\d{3} blob ([0-9a-f]+)\t", listing)
    return match[1].decode() if match else None


class Clone:
    """A repository on this machine, read without any network."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder

    @cached_property
    def refs(self) -> Refs:
        # Git would answer for any repository around a plain folder.
        is_repository = disk.exists(self.folder / ".git") or disk.is_file(self.folder / "HEAD")
        return Refs((git_questions.ask("refs", self.folder) if is_repository else None) or b"", False)

    def has(self, commit: str) -> bool:
        return bool(git_questions.ask("has_commit", self.folder, commit))

    def read(self, commit: str, path: str) -> bytes | None:
        """None where the commit has no such file. Raises GitFailure.

        What a commit holds never changes, so it is no reading. What a partial clone lacks may yet come.
        """
        try:
            blob = _blob_in(run_git(self.folder, "ls-tree", "--full-tree", commit, "--", path))
            return run_git(self.folder, "cat-file", "blob", blob) if blob else None
        except GitFailure:
            readings.unsure()
            raise


class Server:
    """A repository on GitHub. After one failure it is not asked again, and `failure` says why.

    Git is given only the URL, commits as hex digits, and paths after `--`. A ref is looked up here, never passed on.
    """

    def __init__(self, name: str, seconds: float, uses_cache: bool) -> None:
        readings.unsure()
        self.url = f"{os.environ.get('GITHUB_SERVER_URL', '').rstrip('/') or 'https://github.com'}/{name}"
        self.seconds = seconds
        self.cache = UserCache("remotes", uses_cache)
        self.failure: str | None = None
        self._scratch: TemporaryDirectory[str] | None = None
        self._fetched: dict[str, Path] = {}
        self._refs: Refs | None = None
        self._refs_are_fresh = False
        self._history: bytes | None = None

    def close(self) -> None:
        if self._scratch is not None:
            self._scratch.cleanup()
            self._scratch, self._fetched = None, {}

    def _folder(self) -> Path:
        """Outside any repository, whose config could send git elsewhere."""
        from tempfile import TemporaryDirectory

        try:
            self._scratch = self._scratch or TemporaryDirectory(prefix="wflint-", ignore_cleanup_errors=True)
        except OSError:
            self.failure = "there is no temporary folder to fetch into"
            raise GitFailure(self.failure) from None
        return Path(self._scratch.name)

    def _git(self, folder: Path, *arguments: str) -> bytes:
        if self.failure is not None:
            raise GitFailure(self.failure)
        try:
            return run_git(folder, *arguments, seconds=self.seconds, online=True)
        except GitFailure as failure:
            self.failure = str(failure)
            raise

    def _fetch(self, name: str, *what: str) -> Path:
        if name not in self._fetched:
            folder = self._folder() / name
            self._git(folder.parent, "init", "--quiet", "--bare", "--template=", name)
            self._git(folder, "config", "remote.origin.url", self.url)
            self._git(folder, "-c", "gc.auto=0", "-c", "maintenance.auto=false", "fetch", "--quiet", "--no-tags", *what)
            self._fetched[name] = folder
        return self._fetched[name]

    def refs(self, fresh: bool = False) -> Refs:
        """From the cache for a day, unless `fresh`. Raises GitFailure."""
        if self._refs is None or (fresh and not self._refs_are_fresh):
            key = f"refs {self.url}"
            listing = None if fresh else self.cache.read(key, _DAY)
            if listing is None:
                listing = self._git(self._folder(), "ls-remote", "--heads", "--tags", "--", self.url)
                self.cache.write(key, listing)
                self._refs_are_fresh = True
            self._refs = Refs(listing, is_complete=True)
        return self._refs

    def read(self, commit: str, path: str) -> bytes | None:
        """None where the commit has no such file. Cached for good. Raises GitFailure."""
        key = f"file {self.url} {commit} {path}"
        entry = self.cache.read(key)
        if entry is None:
            folder = self._fetch(commit, "--depth=1", "--filter=blob:none", "origin", commit)
            blob = _blob_in(self._git(folder, "ls-tree", commit, "--", path))
            entry = _PRESENT + self._git(folder, "cat-file", "blob", blob)[: MAX_BYTES + 1] if blob else _ABSENT
            self.cache.write(key, entry)
        return entry[1:] if entry.startswith(_PRESENT) else None

    def reaches(self, commit: str) -> bool:
        """Whether a branch or tag leads to the commit. GitHub also serves the commits of forks. Raises GitFailure."""
        refs, key = self.refs(), f"reaches {self.url} {commit}"
        if commit in refs.tags.values() or commit in refs.branches.values() or self.cache.read(key) == _PRESENT:
            return True
        if self.cache.read(key, _DAY) == _ABSENT:
            return False
        if self._history is None:
            specs = ("+refs/heads/*:refs/heads/*", "+refs/tags/*:refs/tags/*")
            folder = self._fetch("history", "--filter=tree:0", "origin", *specs)
            # A pin to an annotated tag's own object works too.
            self._history = self._git(folder, "rev-list", "--all") + self._git(folder, "for-each-ref")
        is_reached = commit.encode() in self._history
        self.cache.write(key, _PRESENT if is_reached else _ABSENT)
        return is_reached
