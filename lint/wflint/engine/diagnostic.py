"""A finding as plain data: what reporters and `wflint.lint()` see."""

import os
from pathlib import Path
from typing import NamedTuple


def display_path(path: Path) -> str:
    """Relative to the current folder, with `/`. A path that is not absolute is in another repository's revision."""
    if not path.is_absolute():
        return path.as_posix()
    try:
        return Path(os.path.relpath(path)).as_posix()
    except ValueError:  # on another drive
        return path.as_posix()


class Location(NamedTuple):
    """Lines and columns start at 1 and count characters; the end is exclusive. `excerpt` is the first line's text."""

    path: str
    line: int
    column: int
    end_line: int
    end_column: int
    message: str = ""
    excerpt: str = ""
    is_foreign: bool = False  # in another repository


class Unanalysed(NamedTuple):
    """Something that the run left out, and why. `line` is 0 for a whole file or folder."""

    path: str
    line: int
    message: str

    @property
    def place(self) -> str:
        return f"{self.path}:{self.line}" if self.line else self.path


class Replacement(NamedTuple):
    location: Location
    text: str


class ProposedFix(NamedTuple):
    title: str
    is_safe: bool
    edits: tuple[Replacement, ...]


class Traits(NamedTuple):
    """What is compared of a finding across a change. Baselines store it, so a digest's makings must not change."""

    job: str = ""
    spot: str = ""  # a digest of the keys below the job and the reported text, without versions
    step: str = ""  # a digest of what its step does
    words: str = ""  # a digest of the message, without the names of jobs, steps and runners
    names: tuple[str, ...] | None = ()  # what else the message quotes; None where it leaves some out
    jobs: int = 0  # the jobs that the message names, and what it counts besides them
    stakes: tuple[str, ...] = ()  # of a security finding: the secrets and write scopes within its reach
    devices: int = 0  # of a finding about time or devices: the accelerators that its job holds
    sketch: str = ""  # short digests of some steps of its job or file, by which a renamed one is known


class Diagnostic(NamedTuple):
    """`fingerprint` survives moved lines. `trail` is the way that a value took. `root` is the repository's folder."""

    rule: str
    severity: str
    message: str
    help: str
    location: Location
    related: tuple[Location, ...]
    trail: tuple[Location, ...]
    fingerprint: str
    fix: ProposedFix | None
    root: str
    places: int = 1  # the copies of the mistake that it stands for
    worse: str = ""  # how it has grown, where it is reported as worse than before a change or than in a baseline
    traits: Traits | None = None  # only in a run that compares findings
    former_fingerprints: tuple[str, ...] = ()  # under the ids that its rule used to have
    enforced_by: str = ""  # the config whose `enforce` binds it
    must_fail: bool = False  # under that config's `fail-on`

    @property
    def path(self) -> str:
        return self.location.path

    @property
    def repository_path(self) -> str:
        """The path from the repository's root."""
        return Path(os.path.relpath(self.path, self.root)).as_posix()

    @property
    def line(self) -> int:
        return self.location.line

    @property
    def column(self) -> int:
        return self.location.column

    @property
    def end_line(self) -> int:
        return self.location.end_line

    @property
    def end_column(self) -> int:
        return self.location.end_column

    @property
    def evidence(self) -> tuple[Location, ...]:
        """The trail and the related places, each once and without the finding's own."""
        places = {place[:5]: place for place in (*self.trail, *self.related)}
        return tuple(place for key, place in places.items() if key != self.location[:5])

    @property
    def order(self) -> tuple[str, int, int, str, str]:
        return self.path, self.line, self.column, self.rule, self.message
