"""Resolve `owner/name@ref` to a tree of files."""

import re
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from wflint import disk
from wflint.model.uses import Uses
from wflint.project.git import GitFailure
from wflint.project.remote.refs import Refs
from wflint.project.remote.snapshot import Snapshot
from wflint.project.remote.stores import Clone, Server
from wflint.project.repository import ACTION_FILES, YAML_SUFFIXES, Repository
from wflint.project.settings import Settings

_PARALLEL_FETCHES = 8
# No dots alone and no leading dash, so that a name can be neither a step up the URL nor an option.
_SAFE_NAME = r"[a-z0-9_][\w.-]*/(?!\.+$)[\w.][\w.-]*"


class Tree(NamedTuple):
    """`stands_in_for` names the revision that the clone lacks, where its working tree is used instead."""

    files: Repository
    stands_in_for: str | None = None


class Remotes:
    def __init__(self, repository: Repository, settings: Settings) -> None:
        self.repository = repository
        self.settings = settings
        self._clones: dict[str, Clone | None] = {}
        self._servers: dict[str, Server] = {}
        self._trees: dict[tuple[str, str], Tree | None] = {}
        self._working_trees: dict[str, Repository] = {}

    def clone(self, name: str) -> Clone | None:
        if name not in self._clones:
            folder = self.settings.repositories.get(name)
            is_own = name == self.repository.name
            self._clones[name] = Clone(self.repository.root) if is_own else Clone(Path(folder)) if folder else None
        return self._clones[name]

    def server(self, name: str) -> Server | None:
        if not self.settings.is_online or not re.fullmatch(_SAFE_NAME, name, re.ASCII):
            return None
        if name not in self._servers:
            self._servers[name] = Server(name, self.settings.online_seconds, self.settings.uses_cache)
        return self._servers[name]

    def refs(self, uses: Uses, wanted: str | None = None) -> Refs | None:
        """The server's if it may be asked, else a clone's. A cached list that lacks `wanted` is fetched anew."""
        if server := self.server(uses.repository):
            try:
                refs = server.refs()
                return server.refs(fresh=True) if wanted and refs.commit_of(wanted) is None else refs
            except GitFailure:
                pass
        clone = self.clone(uses.repository)
        return clone.refs if clone else None

    def is_reachable(self, uses: Uses) -> bool | None:
        """Whether a branch or tag leads to the pinned commit. None is unknown."""
        server = self.server(uses.repository)
        try:
            return server.reaches(uses.ref.lower()) if server else None
        except GitFailure:
            return None

    def tree(self, uses: Uses) -> Tree | None:
        key = (uses.repository, uses.ref)
        if key not in self._trees:
            self._trees[key] = self._resolve(uses) if uses.kind == "remote" else None
        return self._trees[key]

    def _resolve(self, uses: Uses) -> Tree | None:
        name, label = uses.repository, f"{uses.repository}@{uses.ref}"
        clone, server = self.clone(name), self.server(name)
        if clone is None and server is None:
            return None
        if clone is not None:
            if self.settings.uses_working_trees:
                return Tree(self._working_tree(name, clone))
            commit = uses.ref.lower() if uses.is_commit else clone.refs.commit_of(uses.ref)
            if commit is not None and clone.has(commit):
                return Tree(Snapshot(label, clone, commit))
        if server is not None:
            if uses.is_commit:
                # Fetching a commit that does not exist fails, and would count as the server being down.
                commit = uses.ref.lower() if self.is_reachable(uses) else None
            else:
                refs = self.refs(uses, uses.ref)
                commit = refs.commit_of(uses.ref) if refs else None
            if server.failure is None:
                return Tree(Snapshot(label, server, commit)) if commit else None
        return Tree(self._working_tree(name, clone), label) if clone else None

    def _working_tree(self, name: str, clone: Clone) -> Repository:
        """Never the linted Repository itself, so that a file read through a remote reference is known as such."""
        if name not in self._working_trees:
            is_own = clone.folder == self.repository.root
            self._working_trees[name] = self.repository.twin() if is_own else Repository(clone.folder)
        return self._working_trees[name]

    def is_absent(self, uses: Uses) -> bool:
        """Whether the referenced revision is at hand, and certainly lacks the workflow or action."""
        tree = self.tree(uses)
        if tree is None or any(map(tree.files.find, _candidates(uses))):
            return False
        if isinstance(tree.files, Snapshot):
            return not tree.files.is_unreadable
        return self.settings.uses_working_trees and disk.is_folder(tree.files.root)

    def prefetch(self, references: Iterable[Uses]) -> None:
        """Ask the servers in parallel, a thread for each repository."""
        if not self.settings.is_online:
            return
        from concurrent.futures import ThreadPoolExecutor

        by_repository: dict[str, list[Uses]] = {}
        for uses in references:
            if uses.kind == "remote":
                by_repository.setdefault(uses.repository, []).append(uses)
        with ThreadPoolExecutor(_PARALLEL_FETCHES) as pool:
            list(pool.map(lambda group: [self.is_absent(uses) for uses in group], by_repository.values()))

    def close(self) -> list[str]:
        """Remove what was fetched, and say which repositories could not be reached."""
        for server in self._servers.values():
            server.close()
        return [
            f"could not reach {name} ({server.failure}), so what depends on it was not checked"
            for name, server in sorted(self._servers.items())
            if server.failure
        ]


def _candidates(uses: Uses) -> list[str]:
    if uses.path.startswith(".github/workflows/") and uses.path.endswith(YAML_SUFFIXES):
        return [uses.path]
    return [f"{uses.path or '.'}/{name}" for name in (*ACTION_FILES, "Dockerfile", "dockerfile")]
