"""A change to a repository: its two sides, and the files in which they differ. Nothing is written to find them."""

import os
import re
from collections.abc import Callable, Mapping
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from wflint.errors import UsageError
from wflint.project.git import (
    Blobs,
    ask_git,
    commit_of,
    git,
    git_folder_and_commit,
    git_text,
    is_shallow,
    settings_as_variables,
)
from wflint.project.repository import Repository
from wflint.project.revision import Revision, TreeEntry
from wflint.source.file import MAX_BYTES, SourceFile
from wflint.wording import code


class Since(NamedTuple):
    """The old side is the merge base of `ref` and `to`. The new side is `to`, else the index or the working tree."""

    ref: str
    is_staged: bool = False
    to: str | None = None


class FileEdit(NamedTuple):
    """How one file differs. `entry` is what it becomes, and None where it is deleted."""

    is_new: bool
    has_new_mode: bool
    entry: TreeEntry | None

    @property
    def is_in_place(self) -> bool:
        """Whether only the file's text differs."""
        return not (self.is_new or self.has_new_mode or self.entry is None)


class Change:
    """`base` is the old side's commit, and None where nothing came before. Raises UsageError."""

    def __init__(self, root: Path, since: Since, unsaved: Mapping[Path, SourceFile] = {}) -> None:
        self.root = root
        self.since = since
        self._unsaved = unsaved
        self._blobs = Blobs(root)
        self._git_folder, self._tip = git_folder_and_commit(root, since.to or "HEAD")
        if not self._git_folder:
            reason = Repository(root).git_fault or f"git finds no repository at {root}, or is not installed"
            raise UsageError(f"there is no change to judge: {reason}")
        if since.to and not self._tip:
            raise self._unknown(since.to)
        self.base = self._merge_base()

    @property
    def is_in_git(self) -> bool:
        """Whether git's objects hold all of the new side, as they do of the old."""
        return bool(self.since.is_staged or self.since.to) and not self._unsaved

    def _commit(self, ref: str) -> str:
        return commit_of(self.root, ref)

    def _merge_base(self) -> str | None:
        ref = self.since.ref
        if ref == "HEAD" and not self.since.to:
            return self._tip or None
        if not (commit := self._commit(ref)):
            is_zero = re.fullmatch("0{40}|0{64}", ref)  # how git and GitHub spell the state before a first push
            child = re.fullmatch(r"(.+)[~^]1?", ref)
            if is_zero or (child and not is_shallow(self.root) and self._commit(child[1])):
                return None
            raise self._unknown(ref)
        if not self._tip:
            return None
        if base := git_text(self.root, "merge-base", commit, self._tip):
            return base
        tip = code(self.since.to or "HEAD")
        if is_shallow(self.root):
            raise UsageError(
                f"this clone is too shallow to hold the commit at which {tip} and {code(ref)} part; "
                "fetch it with `git fetch --unshallow`"
            )
        raise UsageError(f"{code(ref)} and {tip} have no commit in common")

    def _unknown(self, ref: str) -> UsageError:
        from shlex import quote

        remotes = git_text(self.root, "remote").split()
        name, steps_back = re.split(r"([~^].*|$)", ref, maxsplit=1)[:2]
        if steps_back and self._commit(name):
            if not is_shallow(self.root):
                return UsageError(f"{code(ref)} lies before the first commit")
            return UsageError(f"this clone is too shallow to hold {code(ref)}; fetch it with `git fetch --unshallow`")
        name = name.removeprefix("refs/remotes/")
        remote = next((each for each in remotes if name.startswith(f"{each}/")), None)
        wanted = f"{name.removeprefix(f'{remote}/')}:refs/remotes/{name}" if remote else f"{name}:{name}"
        wanted = name if re.fullmatch("[0-9a-f]{40}|[0-9a-f]{64}", name) else wanted
        remote = remote or ("origin" if "origin" in remotes or not remotes else remotes[0])
        command = f"git fetch {'--unshallow ' * is_shallow(self.root)}{quote(remote)} {quote(wanted)}"
        return UsageError(f"{code(ref)} is no commit of the repository at {self.root}; fetch it with `{command}`")

    def _listing(self, *arguments: str, variables: Mapping[str, str] = {}) -> Callable[[], list[str]]:
        """Git works in the background until the result is called."""
        wait = ask_git(self.root, *arguments, variables=variables)

        def lines() -> list[str]:
            if (output := wait()) is None:
                raise UsageError(f"git cannot list the files of {self.root}; `git fsck` may say why")
            return os.fsdecode(output).split("\0")[:-1]

        return lines

    def _entries(self, commit: str | None) -> dict[str, TreeEntry]:
        lines = self._listing("ls-tree", "-r", "-z", commit)() if commit else ()
        make, id_at = tuple.__new__, -len(commit or "")  # twice as fast as the constructor
        parts = (line.partition("\t") for line in lines)
        return {name: make(TreeEntry, (head[:6], head[id_at:])) for head, _, name in parts}

    @cached_property
    def _old_entries(self) -> dict[str, TreeEntry]:
        return self._entries(self.base)

    @cached_property
    def edits(self) -> dict[str, FileEdit]:
        """By path. Of the working tree, a file that was only touched may be among them."""
        base = self.base or git_text(self.root, "hash-object", "-t", "tree", "--stdin")
        options = ("--raw", "-z", "--no-renames", "--no-abbrev", "--relative", "--ignore-submodules=dirty")
        untracked = []
        if self.since.to:
            lines = self._listing("diff-tree", "-r", *options, base, self._tip, "--")()
        elif self.since.is_staged:
            command = ("diff-index", "--cached", "--ita-invisible-in-index", *options, base, "--")
            lines = self._listing(*command, variables=self._index())()
        else:
            changed = self._listing("diff-index", *options, base, "--", variables=self._without_filters())
            untracked = self._listing("ls-files", "-z", "--others", "--exclude-standard")()
            lines = changed()
        edits = dict.fromkeys(untracked, FileEdit(True, False, TreeEntry("", "")))
        for head, name in zip(lines[::2], lines[1::2], strict=True):
            old_mode, mode, _, id, status = head[1:].split()
            if status == "U":
                raise UsageError(f"{code(name)} has a merge conflict; resolve it and `git add` it")
            edits[name] = FileEdit(status == "A", mode != old_mode, None if status == "D" else TreeEntry(mode, id))
        return edits

    def _index(self) -> dict[str, str]:
        """`git commit --all` and `git commit PATH` show their hooks an index of their own."""
        path = os.path.realpath(os.environ.get("GIT_INDEX_FILE") or ".")
        return {"GIT_INDEX_FILE": path} if os.path.dirname(path) == os.path.realpath(self._git_folder) else {}

    def _without_filters(self) -> dict[str, str]:
        """To compare a file on disk git may run the filter that the repository's config names for it."""
        keys = git(self.root, "config", "-z", "--name-only", "--get-regexp", r"^filter\..*\.(clean|process|required)$")
        return settings_as_variables(dict.fromkeys(os.fsdecode(keys or b"").split("\0")[:-1], ""))

    def differs(self, name: str) -> bool:
        """Whether a file among the `edits` was more than touched."""
        edit = self.edits[name]
        if edit.entry is None or not edit.is_in_place or edit.entry.id.strip("0"):
            return True
        old = self._blobs.read(self._old_entries[name].id, MAX_BYTES + 1) or b""
        texts = SourceFile.decode(self.root, old).text, SourceFile.read(self.root / name).text
        return texts[0].splitlines() != texts[1].splitlines()

    @cached_property
    def after(self) -> Repository:
        return self.new_side()

    def new_side(self) -> Repository:
        """As `after`, with a record of its own. A side notes a question only the first time that it is put."""
        if not (self.since.is_staged or self.since.to):
            return Repository(self.root, self._unsaved)
        entries = dict(self._old_entries)
        for name, edit in self.edits.items():
            if edit.entry:
                entries[name] = edit.entry
            else:
                entries.pop(name, None)
        return Revision(self.root, entries, self._blobs, unsaved=self._unsaved)

    def before(self, after: Repository) -> Revision:
        """The old side, sharing with the new one what did not change."""
        return Revision(self.root, self._old_entries, self._blobs, after)

    def merged_in(self, after: Repository) -> list[Revision]:
        """The other parents of a merge that is being committed."""
        if not self.since.is_staged or self.since.to:
            return []
        heads = SourceFile.read(Path(self._git_folder, "MERGE_HEAD")).text.split()
        # While a merge without conflicts runs its hook, git names them only in the environment.
        heads += [name.removeprefix("GITHEAD_") for name in os.environ if name.startswith("GITHEAD_")]
        commits = filter(None, map(self._commit, dict.fromkeys(heads)))
        return [Revision(self.root, self._entries(commit), self._blobs, after) for commit in commits]

    def close(self) -> None:
        self._blobs.close()
