"""Run the real ShellCheck over all scripts at once, and keep what holds for a workflow."""

import json
import re
from collections.abc import Iterator
from functools import cached_property, partial
from pathlib import Path
from typing import Any

from wflint.catalog.scripts import scripts as known
from wflint.effects.dry_run import DryRun
from wflint.errors import UsageError
from wflint.model.text import Text
from wflint.model.workflow import Definition, Step
from wflint.project import programs
from wflint.project.project import analysis
from wflint.queries.scripts.dialects import bashisms, powershell_under_bash, syntax_flaw
from wflint.queries.scripts.environment import is_built_in
from wflint.queries.scripts.external import Batch, Comment, offset_finder, with_fillers
from wflint.queries.scripts.shells import posix_shell, sh_program
from wflint.readings import variable
from wflint.source.file import Fix, Problem
from wflint.source.severity import Severity

_FILES_A_PROCESS = 4000  # their names must fit on a command line of Windows
_MIN_SHARE = 8000  # characters that are worth a process of their own
_FORMAT = "2"  # of what is cached
# Data-flow analysis is slow, and sees no further than one step. Versions before 0.10 remark on the key, with SC1107.
_DIRECTIVE = "# shellcheck extended-analysis=false"


class ShellCheck:
    """Starts at once, and works beside the other rules. Raises UsageError where ShellCheck is missing or fails."""

    def __init__(self, dry_run: DryRun) -> None:
        if (program := programs.shellcheck_path()) is None:
            raise UsageError("ShellCheck was asked for, but is not on PATH; wflint's `shellcheck` extra installs it")
        version = programs.shellcheck_version() if dry_run.settings.uses_cache else ""  # only the cache needs it
        self._dry_run = dry_run
        options = ["--norc", "--format=json1", "--exclude=" + ",".join(known()["shellcheck"]["dropped"])]
        steps = (step for definition in dry_run.linted for step in definition.steps if step.run)
        dialects = ((step, _dialect(dry_run, step)) for step in steps)
        scripts = {step: f"{_DIRECTIVE} shell={name}\n{_without_shebang(step)}" for step, name in dialects if name}
        setup = "\n".join([_FORMAT, version, *options, variable("SHELLCHECK_OPTS") or ""])
        self._batch = Batch(dry_run, "shellcheck", setup, scripts)
        self._processes = [
            _Process([program, *options], share) for share in _shares(self._batch.pending, dry_run.cores)
        ]

    @cached_property
    def _answers(self) -> dict[Step, list[Comment]]:
        return self._batch.complete([each for process in self._processes for each in process.comments()])

    def comments(self, step: Step) -> list[Comment]:
        """Waits for the answer. A script that a rule of ours finds unreadable gets none."""
        found = self._answers.get(step)
        if not found or syntax_flaw(self._dry_run, step) or powershell_under_bash(self._dry_run, step):
            return []
        return [each for each in found if _holds(self._dry_run, step, each)]


@analysis
def start_shellcheck(dry_run: DryRun) -> ShellCheck | None:
    """Set ShellCheck to work, once, if the settings ask for it."""
    return ShellCheck(dry_run) if dry_run.settings.shellcheck else None


def check_shellcheck(dry_run: DryRun, definition: Definition) -> Iterator[Problem]:
    program = start_shellcheck(dry_run)
    for step in definition.steps:
        for comment in program.comments(step) if program else ():
            assert step.run is not None
            yield Problem(
                "shellcheck",
                step.run.scalar.span_of(comment.start, max(comment.end, comment.start + 1)),
                f"{comment.code}: {comment.message}",
                f"see https://www.shellcheck.net/wiki/{comment.code}",
                severity=None if comment.level in ("error", "warning") else Severity.NOTE,
                fix=_fix(step.run, comment),
            )


def _without_shebang(step: Step) -> str:
    """To the runner a shebang is a comment, and below our directive ShellCheck would call it misplaced."""
    return re.sub(r"\A(\s*#)!", r"\1 ", with_fillers(step))


def _fix(run: Text, comment: Comment) -> Fix | None:
    """As one edit, so that a plain YAML value gains its quotes once."""
    if not comment.replacements:
        return None
    first = at = comment.replacements[0][0]
    new = ""
    for start, end, text in comment.replacements:
        if start < at or "____" in text or any(start < each.end and each.start < end for each in run.expressions):
            return None
        new, at = new + run.text[at:start] + text, end
    return Fix.unsafe(f"apply ShellCheck's fix for {comment.code}", run.replace_part(first, at, new))


def _shares(scripts: list[str], cores: int) -> list[list[str]]:
    """In order, and of about equal length."""
    total = sum(map(len, scripts))
    limit = total / max(1, min(cores, total // _MIN_SHARE))
    shares: list[list[str]] = []
    load = 0
    for text in scripts:
        if not shares or load >= limit or len(shares[-1]) == _FILES_A_PROCESS:
            shares.append([])
            load = 0
        shares[-1].append(text)
        load += len(text)
    return shares


def _dialect(dry_run: DryRun, step: Step) -> str | None:
    """None for another or an unknown shell."""
    shell = posix_shell(dry_run, step)
    if shell is None:
        return None
    if shell.name == "bash" or (step.script and bashisms(step.script)):
        return "bash"
    return (
        "dash"
        if all(program == "dash" for _, program in dry_run.ask_step(step, partial(sh_program, dry_run)))
        else "bash"
    )


class _Process:
    """Each script is a file named by its number. The answer goes to a file too, as a full pipe would stall it."""

    def __init__(self, command: list[str], scripts: list[str]) -> None:
        import subprocess
        import tempfile

        self._scripts = scripts
        names = [str(number) for number in range(len(scripts))]
        try:
            self._temporary = tempfile.TemporaryDirectory(prefix="wflint-")
            self._folder = folder = Path(self._temporary.name)
            for name, text in zip(names, scripts, strict=True):
                (folder / name).write_bytes(text.encode())
            with (folder / "out").open("wb") as out, (folder / "errors").open("wb") as errors:
                self._child = subprocess.Popen(
                    [*command, *names], cwd=folder, stdin=subprocess.DEVNULL, stdout=out, stderr=errors
                )
        except OSError as error:
            raise UsageError(f"ShellCheck could not be run: {error.strerror}") from None

    def output(self) -> str:
        with self._temporary:
            if self._child.wait() not in (0, 1):
                reason = (self._folder / "errors").read_text("utf-8", "replace").strip()
                raise UsageError(f"ShellCheck failed: {reason[:300]}")
            return (self._folder / "out").read_text("utf-8", "replace")

    def comments(self) -> list[list[Comment]]:
        try:
            given = json.loads(self.output())["comments"]
        except (ValueError, KeyError, TypeError):
            raise UsageError("ShellCheck's answer could not be read: is a format set in SHELLCHECK_OPTS?") from None
        found: list[list[Comment]] = [[] for _ in self._scripts]
        for comment in given:
            if comment["file"].isdigit() and (comment["code"], comment["line"]) != (1107, 1):
                found[int(comment["file"])].append(_comment(comment, self._scripts[int(comment["file"])]))
        return found


def _comment(given: dict[str, Any], text: str) -> Comment:
    offset = offset_finder(text.partition("\n")[2])

    def stretch(place: dict[str, Any]) -> tuple[int, int]:
        return offset(place["line"] - 1, place["column"]), offset(place["endLine"] - 1, place["endColumn"])

    replacements = [(*stretch(each), each["replacement"]) for each in (given.get("fix") or {}).get("replacements", ())]
    return Comment(*stretch(given), f"SC{given['code']}", given["level"], given["message"], sorted(replacements))


def _holds(dry_run: DryRun, step: Step, comment: Comment) -> bool:
    assert step.run is not None
    codes, number, text = known()["shellcheck"], int(comment.code[2:]), step.run.text
    written = text[comment.start : comment.end]
    if number in codes["about_quoting"]:
        return not is_built_in(written.strip("${}"))
    if number in codes["about_ranges"]:
        return not re.search(r"\b(?:pip3?|uv|poetry)\b", text)
    if number in codes["moot_with_errexit"]:
        return not ((shell := posix_shell(dry_run, step)) and shell.errexit)
    # It takes the filler of a `${{ }}` for a constant.
    if number in codes["misled_by_expressions"]:
        return (
            "${{"
            not in text[text.rfind("\n", 0, comment.start) + 1 : comment.end] + text[comment.end :].partition("\n")[0]
        )
    return "____" not in comment.message or "____" in text
