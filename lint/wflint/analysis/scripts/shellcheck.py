"""Run the real ShellCheck once over all scripts, and keep what holds for a workflow."""

import json
import os
import re
from functools import partial
from typing import Any

from wflint.analysis.facts import Facts, analysis
from wflint.analysis.scripts.dialects import bashisms, powershell_under_bash, syntax_flaw
from wflint.analysis.scripts.environment import is_built_in
from wflint.analysis.scripts.external import Comment, checked, offset_finder, with_fillers
from wflint.analysis.scripts.shells import posix_shell, sh_program
from wflint.errors import UsageError
from wflint.model.workflow import Step
from wflint_schemas import table

_FILES_A_PROCESS = 4000  # their names must fit on a command line of Windows
_SECONDS = 600
_FORMAT = "1"  # of what is cached


@analysis
def shellcheck_comments(facts: Facts) -> dict[Step, list[Comment]]:
    """Raises UsageError where ShellCheck is missing or fails."""
    import shutil

    program = shutil.which("shellcheck")
    if program is None:
        raise UsageError(
            "ShellCheck was asked for, but is not on PATH: install it, or `pip install 'wflint[shellcheck]'`"
        )
    version = _run([program, "--version"])
    options = ["--norc", "--format=json1", "--exclude=" + ",".join(table("scripts")["shellcheck"]["dropped"])]
    # Data-flow analysis takes most of the time, and sees no further than one step.
    if not re.search(r"version: v?0\.\d\.", version):
        options.append("--extended-analysis=false")
    steps = (step for definition in facts.linted for step in definition.steps if step.run)
    scripts = {
        step: f"# shellcheck shell={name}\n{with_fillers(step)}" for step in steps if (name := _dialect(facts, step))
    }
    setup = "\n".join([_FORMAT, version, *options, os.environ.get("SHELLCHECK_OPTS", "")])
    answers = checked(facts, "shellcheck", setup, scripts, partial(_check, [program, *options]))
    return {step: [each for each in comments if _holds(facts, step, each)] for step, comments in answers.items()}


def _dialect(facts: Facts, step: Step) -> str | None:
    """None for another or an unknown shell, and for a script that a rule of ours has already found unreadable."""
    shell = posix_shell(facts, step)
    if shell is None or syntax_flaw(facts, step) or powershell_under_bash(facts, step):
        return None
    if shell.name == "bash" or (step.script and bashisms(step.script)):
        return "bash"
    return "dash" if all(program == "dash" for _, program in facts.ask_step(step, sh_program)) else "bash"


def _run(command: list[str], folder: str | None = None) -> str:
    import subprocess

    try:
        done = subprocess.run(command, cwd=folder, capture_output=True, stdin=subprocess.DEVNULL, timeout=_SECONDS)
    except (OSError, subprocess.TimeoutExpired) as error:
        raise UsageError(
            f"ShellCheck could not be run: {getattr(error, 'strerror', None) or 'it took too long'}"
        ) from None
    if done.returncode not in (0, 1):
        raise UsageError(f"ShellCheck failed: {done.stderr.decode(errors='replace').strip()[:300]}")
    return done.stdout.decode(errors="replace")


def _check(command: list[str], scripts: list[str]) -> list[list[Comment]]:
    import tempfile

    found: list[list[Comment]] = [[] for _ in scripts]
    with tempfile.TemporaryDirectory(prefix="wflint-") as folder:
        for number, text in enumerate(scripts):
            with open(os.path.join(folder, str(number)), "wb") as stream:
                stream.write(text.encode())
        for first in range(0, len(scripts), _FILES_A_PROCESS):
            names = map(str, range(first, min(len(scripts), first + _FILES_A_PROCESS)))
            try:
                comments = json.loads(_run([os.path.abspath(command[0]), *command[1:], *names], folder))["comments"]
            except (ValueError, KeyError, TypeError):
                raise UsageError("ShellCheck's answer could not be read: is a format set in SHELLCHECK_OPTS?") from None
            for comment in comments:
                if comment["file"].isdigit():
                    found[int(comment["file"])].append(_comment(comment, scripts[int(comment["file"])]))
    return found


def _comment(given: dict[str, Any], text: str) -> Comment:
    offset = offset_finder(text.partition("\n")[2])

    def stretch(place: dict[str, Any]) -> tuple[int, int]:
        return offset(place["line"] - 1, place["column"]), offset(place["endLine"] - 1, place["endColumn"])

    replacements = [(*stretch(each), each["replacement"]) for each in (given.get("fix") or {}).get("replacements", ())]
    return Comment(*stretch(given), f"SC{given['code']}", given["level"], given["message"], sorted(replacements))


def _holds(facts: Facts, step: Step, comment: Comment) -> bool:
    assert step.run is not None
    codes, number, text = table("scripts")["shellcheck"], int(comment.code[2:]), step.run.text
    written = text[comment.start : comment.end]
    if number in codes["about_quoting"]:
        return not is_built_in(written.strip("${}"))
    if number in codes["about_ranges"]:
        return not re.search(r"\b(?:pip3?|uv|poetry)\b", text)
    if number in codes["moot_with_errexit"]:
        return not ((shell := posix_shell(facts, step)) and shell.errexit)
    # It takes the filler of a `${{ }}` for a constant.
    if number in codes["misled_by_expressions"]:
        return (
            "${{"
            not in text[text.rfind("\n", 0, comment.start) + 1 : comment.end] + text[comment.end :].partition("\n")[0]
        )
    return "____" not in comment.message or "____" in text
