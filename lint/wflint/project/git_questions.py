"""What is asked of git about a checkout. Each answer is a reading, and one process can give many of a kind."""

import os
import re
from collections.abc import Callable, Sequence
from functools import cache
from pathlib import Path
from typing import Any

from wflint import disk
from wflint.project.git import ask_git, git, git_text
from wflint.readings import note, noted, recording
from wflint.source.file import SourceFile

Pending = Callable[[], Sequence[object]]  # waits for git, and gives an answer for each name


def _tracked(folder: Path, _names: Sequence[str]) -> Pending:
    wait = ask_git(folder, "ls-files", "-z", "-t", "--cached", "--others", "--deleted", "--exclude-standard")
    return lambda: [wait()]


def _refs(folder: Path, _names: Sequence[str]) -> Pending:
    wait = ask_git(folder, "show-ref", "--dereference")
    return lambda: [wait()]


def _has_commit(folder: Path, commits: Sequence[str]) -> Pending:
    waits = [ask_git(folder, "cat-file", "-e", "--end-of-options", f"{commit}^{{tree}}") for commit in commits]
    return lambda: [wait() is not None for wait in waits]


class Index:
    """The modes that git's index holds. One process lists them all, in the background."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._listing = cache(ask_git(folder, "ls-files", "-z", "--stage"))

    def mode(self, name: str) -> str | None:
        """Empty for a file that the index lacks, and None where git fails."""
        mode = None
        if (listing := self._listing()) is not None:
            at = listing.find(b"\t%s\0" % os.fsencode(name))
            mode = listing[listing.rfind(b"\0", 0, at) + 1 : at][:6].decode() if at >= 0 else ""
        note(("staged_mode", str(self._folder), name), mode)
        return mode


def _staged_mode(folder: Path, names: Sequence[str]) -> Pending:
    index = Index(folder)
    return lambda: list(map(index.mode, names))


def ignored(folder: Path, names: Sequence[str], *git_options: str) -> Pending:
    """As a file or as a folder. The user's own list is left out, as it would make findings differ between machines."""
    options = (*git_options, "-c", "core.excludesFile=", "--no-literal-pathspecs")
    paths = (f"./{name}{end}" for name in names for end in ("", "/"))
    wait = ask_git(folder, *options, "check-ignore", "--no-index", "-v", "-n", "--", *paths, last_good_code=1)

    def answers() -> list[object]:
        lines = (wait() or b"").split(b"\n")[:-1]
        if len(lines) != 2 * len(names):  # git gives up at a path behind a link
            return [False] if len(names) == 1 else [ignored(folder, [name], *git_options)()[0] for name in names]
        # Each line has the file, the line number and the pattern that decided. One with `!` lets the path in.
        matches = [None if line.startswith(b"::\t") else re.search(rb":\d+:(!?)", line) for line in lines]
        return [any(match and not match[1] for match in matches[at : at + 2]) for at in range(0, len(lines), 2)]

    return answers


BATCHES: dict[str, Callable[[Path, Sequence[str]], Pending]] = {
    "tracked": _tracked,
    "refs": _refs,
    "has_commit": _has_commit,
    "staged_mode": _staged_mode,
    "is_ignored": ignored,
}


def start(question: str, folder: Path, name: str = "") -> Callable[[], Any]:
    """Put one of the `BATCHES` about one name. Git works in the background until the result is called."""
    wait = BATCHES[question](folder, [name])

    def answer() -> object:
        note((question, str(folder), name), found := wait()[0])
        return found

    return answer


def ask(question: str, folder: Path, name: str = "") -> Any:
    return start(question, folder, name)()


@noted
def trusts_file_modes(folder: disk.Name) -> bool:
    return git_text(Path(folder), "config", "--type=bool", "core.fileMode") != "false"


@noted
def committed_mode(folder: disk.Name, name: str) -> str:
    return git_text(Path(folder), "ls-tree", "HEAD", "--", name)[:6]


@noted
def origin_name(folder: disk.Name) -> str | None:
    """`owner/name` in lower case. The URL may hold a credential, and the rest of the config often changes."""
    if os.path.isfile(Path(folder, ".git")):
        url = os.fsdecode(git(Path(folder), "config", "--get", "remote.origin.url") or b"")
    else:  # reading the usual config ourselves saves starting git
        with recording():
            config = SourceFile.read(Path(folder, ".git/config")).text
        written = re.search(r'(?m)^\[remote "origin"\][^\[]*?^\s*url\s*=\s*"?([^"\r\n]*)', config)
        url = written[1] if written else ""
    match = re.search(r"[:/]([\w.-]+/[\w.-]+?)(?:\.git)?/?$", url.strip())
    return match[1].lower() if match else None
