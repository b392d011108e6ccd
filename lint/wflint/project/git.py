"""Run the `git` program, without prompts and within a time limit."""

import os
import signal
from collections.abc import Callable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from wflint.project import spawning

if TYPE_CHECKING:
    from subprocess import Popen

# Set by git for its hooks; they would point every question at the repository being committed to.
_LOCATION_VARIABLES = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_PREFIX")
_QUIET = {
    "GIT_TERMINAL_PROMPT": "0",
    "GIT_ASKPASS": "",
    "SSH_ASKPASS_REQUIRE": "never",
    "GCM_INTERACTIVE": "never",
    "GIT_LITERAL_PATHSPECS": "1",
    "GIT_OPTIONAL_LOCKS": "0",  # a question never refreshes the index
}
# Even reading a partial clone can make git fetch, unless no protocol is allowed.
_OFFLINE = {"GIT_ALLOW_PROTOCOL": "", "GIT_NO_LAZY_FETCH": "1"}
_SECONDS = 60


class GitFailure(Exception):
    """The text says why in our own words. What git printed is left out, as it may hold credentials."""


def run_git(
    folder: Path, *arguments: str, seconds: float = _SECONDS, online: bool = False, variables: Mapping[str, str] = {}
) -> bytes:
    """What git prints. Raises GitFailure."""
    return _output(_start(folder, arguments, online, variables), seconds, online)


def _command(folder: Path, arguments: tuple[str, ...]) -> list[str]:
    # A repository's own config can name a file-system monitor, which git would run.
    return ["git", "-c", "core.fsmonitor=false", "-C", str(folder), *arguments]


def _environment(online: bool, variables: Mapping[str, str]) -> dict[str, str]:
    inherited = {name: value for name, value in os.environ.items() if name not in _LOCATION_VARIABLES}
    return {**inherited, **_QUIET, **({} if online else _OFFLINE), **variables}


def _start(
    folder: Path,
    arguments: tuple[str, ...],
    online: bool,
    variables: Mapping[str, str] = {},
    has_input: bool = False,
    keeps_errors: bool = False,
) -> "Popen[bytes]":
    import subprocess

    try:
        return subprocess.Popen(
            _command(folder, arguments),
            stdin=subprocess.PIPE if has_input else subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT if keeps_errors else subprocess.DEVNULL,
            env=_environment(online, variables),
            start_new_session=online,  # leaves ssh no terminal to ask on, and lets us end git's helpers with it
        )
    except (OSError, ValueError):
        raise GitFailure("the `git` program could not be run") from None


def _output(process: "Popen[bytes]", seconds: float, online: bool, last_good_code: int = 0) -> bytes:
    import subprocess

    with process:
        try:
            output = process.communicate(timeout=seconds)[0]
        except subprocess.TimeoutExpired:
            raise GitFailure(f"no answer within {seconds:g} seconds") from None
        finally:
            if process.poll() is None:
                with suppress(OSError):
                    os.killpg(process.pid, signal.SIGKILL) if online and hasattr(os, "killpg") else process.kill()
    if not 0 <= process.returncode <= last_good_code:
        raise GitFailure("it does not exist, access was refused, or the network is down")
    return output


def git(folder: Path, *arguments: str) -> bytes | None:
    """Ask about a local repository. None where git is missing or fails."""
    return ask_git(folder, *arguments)()


def git_text(folder: Path, *arguments: str) -> str:
    """As `git`, for a short answer. Empty where git fails."""
    return os.fsdecode(git(folder, *arguments) or b"").strip()


def why_git_fails(folder: Path) -> str:
    """For a checkout about which git gave no answer: the cause, and the remedy."""
    import shlex
    import subprocess

    try:
        process = _start(folder, ("rev-parse", "--git-dir"), False, keeps_errors=True)
    except GitFailure as failure:
        return f"{failure}; install it, or put it on `PATH`"
    said = b""
    with process, suppress(subprocess.TimeoutExpired):
        said = process.communicate(timeout=_SECONDS)[0]
    if b"safe.directory" in said:  # the setting's name is in every translation
        remedy = f"git config --global --add safe.directory {shlex.quote(os.path.realpath(folder))}"
        return f"git refuses a checkout that another user owns; if you trust it, run `{remedy}`"
    return "git cannot read this checkout; `git status` there says why"


def commit_of(folder: Path, ref: str) -> str:
    """Empty where the ref names no commit that the clone has."""
    return git_text(folder, "rev-parse", "--verify", "--quiet", "--end-of-options", f"{ref}^{{commit}}")


def git_folder_and_commit(folder: Path, ref: str) -> tuple[str, str]:
    """As `commit_of`, with the absolute path of the clone's `.git` from the same process. Empty where unknown."""
    arguments = "--absolute-git-dir", "--verify", "--quiet", "--end-of-options", f"{ref}^{{commit}}"
    git_folder, _, commit = git_text(folder, "rev-parse", *arguments).rpartition("\n")
    return git_folder or git_text(folder, "rev-parse", "--absolute-git-dir"), commit


def is_shallow(folder: Path) -> bool:
    return git_text(folder, "rev-parse", "--is-shallow-repository") == "true"


def settings_as_variables(settings: Mapping[str, str]) -> dict[str, str]:
    """As `git -c`, but for any key, and with values that stay off the command line."""
    first = int(count) if (count := os.environ.get("GIT_CONFIG_COUNT", "")).isdecimal() else 0
    variables = {"GIT_CONFIG_COUNT": str(first + len(settings))}
    for number, (key, value) in enumerate(settings.items(), first):
        variables |= {f"GIT_CONFIG_KEY_{number}": key, f"GIT_CONFIG_VALUE_{number}": value}
    return variables


def ask_git(
    folder: Path, *arguments: str, last_good_code: int = 0, variables: Mapping[str, str] = {}
) -> Callable[[], bytes | None]:
    """As `git`, but it works in the background until the result is called."""
    if spawning.IS_AVAILABLE:
        return spawning.start(_command(folder, arguments), _environment(False, variables), _SECONDS, last_good_code)
    try:
        process = _start(folder, arguments, False, variables)
    except GitFailure:
        return lambda: None

    def wait() -> bytes | None:
        try:
            return _output(process, _SECONDS, False, last_good_code)
        except GitFailure:
            return None

    return wait


class Blobs:
    """Reads a local repository's objects through one `git cat-file --batch`, which starts on first use."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._by_process: dict[int, Popen[bytes]] = {}  # a fork must not talk over its parent's pipes

    def read(self, id: str, limit: int) -> bytes | None:
        """At most `limit` bytes of an object. None if the clone lacks it. Raises GitFailure."""
        if os.getpid() not in self._by_process:
            self._by_process[os.getpid()] = _start(self._folder, ("cat-file", "--batch"), False, has_input=True)
        process = self._by_process[os.getpid()]
        assert process.stdin and process.stdout
        header = []
        with suppress(OSError):
            os.write(process.stdin.fileno(), f"{id}\n".encode())
            header = process.stdout.readline().split()
        size = int(header[2]) if len(header) == 3 else None
        data: bytes | None = None if size is None else process.stdout.read(min(size, limit))
        if size is None or size > limit or process.stdout.read(1) != b"\n":
            self.close()  # git may have died, or has more to say than is wanted
        return data

    def close(self) -> None:
        if process := self._by_process.pop(os.getpid(), None):
            with process:
                process.kill()
