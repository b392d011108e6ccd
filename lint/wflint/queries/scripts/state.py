"""What a script sets in its shell to no effect: as its last act, or under a name in the wrong case."""

import re
from collections.abc import Iterator
from itertools import takewhile

from wflint.effects.command_line import read_once
from wflint.effects.dry_run import DryRun
from wflint.effects.frames import Frame, Invocation, ending
from wflint.effects.resolver import as_written
from wflint.model.workflow import Step
from wflint.queries.scripts.shells import Mark, likely_script, windows_shell
from wflint.shell.exports import PATH
from wflint.shell.script import Command, Script
from wflint.source.edits import Fix
from wflint.source.file import Problem
from wflint.wording import code

_INERT = ("echo", "printf", "export", "set", "pwd", "true", ":")


def check_state(dry_run: DryRun, step: Step) -> Iterator[Problem]:
    if (text := step.run) is None:
        return
    frame = as_written(step).frames[0]
    for mark in _unused_exports(dry_run, step, frame):
        message = f"{code(mark.what)} ends with this script, which runs no program after setting it"
        yield Problem("unused-export", text.span_of(mark), message, "")
    if last := _unused_state(dry_run, step, frame):
        yield Problem(
            "lost-shell-state",
            text.span_of(last),
            f"{code(text.source_of(last))} has no effect: the next step does not inherit {last.what}",
            "set `working-directory` on the steps that need it"
            if last.what == "the folder"
            else "repeat it in each step, or append the environment's `bin` folder to `$GITHUB_PATH`",
        )
    for mark in _miscased(step, step.script) if "=" in text.text and step.script else ():
        right = mark.replacement
        if right and text.span.file.text.count(mark.what) == 1 and likely_script(dry_run, step):
            yield Problem(
                "miscased-assignment",
                text.span_of(mark),
                f"nothing reads {code(mark.what)}: the script reads {code(right)}, and case matters",
                f"write {code(right)}",
                fix=Fix.unsafe(f"assign {code(right)}", text.replace_part(mark.start, mark.end, right)),
            )


def _closing_commands(frame: Frame, script: Script) -> Iterator[Command]:
    """Those after which nothing runs that could use the shell's state, last first."""
    for command in () if script.named("trap") else reversed(script.commands):
        if command.inside("function", "loop", "subshell", "substitution", "condition", "pipeline"):
            return
        is_inert = command.name in _INERT or not command.words
        if command.output:
            return
        yield command
        if not is_inert and not _changes_state(frame, command):
            return


def _changes_state(frame: Frame, command: Command) -> str | None:
    if command.name in ("cd", "pushd"):
        return "the folder"
    invocation = read_once(frame, command)[-1]
    sourced = invocation.script_file if invocation.entry.get("is_builtin") else None
    is_activation = invocation.entry.get("activates") or (sourced and ending(sourced).endswith("activate"))
    return "the environment" if is_activation else None


def _may_activate(invocation: Invocation) -> bool:
    entry = invocation.entry
    return "activates" in entry or ("is_builtin" in entry and invocation.script_file is not None)


def _has_later_steps(step: Step) -> bool:
    return step.job.action is not None or step.index + 1 < len(step.job.steps)


def _unused_exports(dry_run: DryRun, step: Step, frame: Frame) -> Iterator[Mark]:
    """`what` is the variable's name, which the mark covers."""
    text = frame.text.text
    if not ("export " in text or "env:" in text.lower()) or not _has_later_steps(step):
        return
    passed_on = {"PATH" if each.target == PATH else each.name for each in step.exports}
    if "export " in text and (script := likely_script(dry_run, step)):
        for command in _closing_commands(frame, script):
            for assignment in command.assignments if command.name == "export" else ():
                is_restored = len(script.bindings.get(assignment.name, ())) > 1
                if assignment.words and not is_restored and not {assignment.name, None} & passed_on:
                    yield Mark(assignment.start, assignment.start + len(assignment.name), assignment.name)
    elif frame.script and frame.is_powershell and windows_shell(dry_run, step) and not step.exports:
        for command in takewhile(lambda each: not (each.words or each.blocks), reversed(frame.script.commands)):
            names = (each for each in command.assignments if each.name.isidentifier())
            yield from (Mark(each.start, each.start + len(each.name), each.name) for each in names)


def _unused_state(dry_run: DryRun, step: Step, frame: Frame) -> Mark | None:
    """A closing `cd` or activation that the next script does not repeat. `what` says which."""
    script = step.script
    # Nothing but a move, a sourced file or a program that activates can change the state.
    may_change = script and (script.moves or any(map(_may_activate, as_written(step).invocations)))
    closing = list(_closing_commands(frame, script)) if script and (may_change or script is not frame.script) else []
    if script is None or not any(_changes_state(frame, command) for command in closing):
        return None
    following = next((later for later in step.job.steps[step.index + 1 :] if later.run), None)
    if following is None or following.run is None or likely_script(dry_run, step) is None:
        return None
    for command in closing:
        what = _changes_state(frame, command)
        if what == "the folder":
            is_return = len(script.named("cd", "pushd")) > 1 or re.search(
                r"(?i)\.\.|\s-$|workspace", frame.text.source_of(command)
            )
            if not (is_return or following.directory_setting or re.search(r"\b(?:cd|pushd) ", following.run.text)):
                return Mark(command.start, command.end, what)
        elif (
            what
            and not re.search(r"activate|nvm |venv|(?:conda|mamba|uv|poetry) run", following.run.text)
            and not _keeps_environment(step, following)
        ):
            return Mark(command.start, command.end, what)
    return None


def _keeps_environment(step: Step, following: Step) -> bool:
    """The script hands the environment on, or the next shell reads a profile that may activate it."""
    setting = following.shell_setting
    return bool(step.exports) or (setting is not None and "{0}" in setting.text)


def _miscased(step: Step, script: Script) -> Iterator[Mark]:
    """`what` is a name that is never read, and `replacement` the one in another case that is set and read."""
    names = script.bindings
    known = dict.fromkeys([*step.job.workflow.env, *step.job.env, *step.env, *names])
    if len({name.lower() for name in known}) == len(known):
        return
    read = {variable.name for variable in script.variables}
    by_lower = {name.lower(): name for name in known if name in read}
    for name, (first, *_) in names.items():
        right, assignment = by_lower.get(name.lower()), first.assignment
        if right is None or name in read or assignment is None or {name, right} == {name.lower(), name.upper()}:
            continue
        # `Python_ROOT=$PYTHON_ROOT` gives a program the spelling that it wants.
        if right not in script.text[assignment.start : assignment.end]:
            yield Mark(assignment.start, assignment.start + len(name), name, right)
