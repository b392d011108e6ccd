"""Commands whose failure does not fail their step."""

import re
from bisect import bisect_left
from collections.abc import Callable, Iterator
from functools import cached_property, partial
from itertools import takewhile
from typing import Literal, NamedTuple

from wflint.effects.command_line import read_command
from wflint.effects.dry_run import DryRun
from wflint.effects.frames import Frame, Invocation, ending
from wflint.effects.kinds.code import RunScript, UseProgram
from wflint.model.workflow import Step
from wflint.project.project import analysis
from wflint.queries.scripts.shells import set_shell, shell_evidence, shell_where, shells
from wflint.shell.dialect import Shell
from wflint.shell.powershell import Line, read_windows_script
from wflint.shell.script import CONDITIONAL_KINDS, Block, Command, Script
from wflint.shell.words import Chars, Word
from wflint.source.file import Edit, Label, Span

_HANDLED = ("condition", "negated", "substitution", "background")
_CONTAINERS = ("branch", "case", "group", "loop", "subshell")
_BY_WEIGHT = ("test", "build", "script", "other")
_STOPS = "psnativecommanduse"  # the preference that makes PowerShell stop at a failed program
_CHECKS = r"(?i)lastexitcode|\$\?|errorlevel|\b(check|assert|test|exit)\w*-?(last|exit|code|success|error)\w*"
_MAX_PROGRAMS = 64
_LOG_READERS = 5  # steps in which a search of a log is looked for


class LostFailure(NamedTuple):
    """A `command` that can fail while its step passes, in the step's own code or in any that this leads to.

    | `cause` | what hides the failure | `cover` is |
    |---|---|---|
    | pipe | it is piped into a filter, without `pipefail` | that filter |
    | errexit | the shell has no `-e` | the next command |
    | and | it stands before `&&`, where `-e` does not look | the command after the list |
    | exit-code | PowerShell and cmd keep only the last exit code | the last program |

    `shell` is what runs it. `starter` is the frame in which that shell starts, and `mend` turns on what it lacks.
    `is_final`: the command is a test, or nothing that follows could fail in its place.
    """

    cause: Literal["pipe", "errexit", "and", "exit-code"]
    step: Step
    command: Invocation
    cover: Invocation
    shell: Shell
    starter: Frame
    is_final: bool = False
    mend: Edit | None = None

    @staticmethod
    def only(step: Step) -> bool:
        is_counted = step.continue_on_error is None or step.continue_on_error.literal == "false"
        return is_counted and RunScript.only(step)

    @classmethod
    def each(cls, step: Step, dry_run: DryRun) -> list["LostFailure"]:
        return _lost_failures(dry_run, step)

    @property
    def written(self) -> str:
        """The command as it stands in its script."""
        return self.command.frame.text.source_of(self.command.command)

    @property
    def in_step_shell(self) -> bool:
        """Whether the step's `shell` runs it, rather than one that a command or an action starts."""
        return self.starter.text is self.step.run

    @property
    def shell_evidence(self) -> list[Label]:
        """What decides the step's `shell`, if that runs it."""
        return shell_evidence(self.step) if self.in_step_shell else []

    @property
    def options_span(self) -> Span | None:
        """Where its shell gets its options: the step's `shell`, or the `-c` of a command. None if that is elsewhere."""
        if self.in_step_shell:
            return self.step.shell_setting.span if self.step.shell_setting else None
        return _code_flag(self.starter)


@analysis
def _lost_failures(dry_run: DryRun, step: Step) -> list[LostFailure]:
    found = dry_run.ask_step(step, lambda run: [e for s in RunScript.each(run) for e in _Search(dry_run, s).found()])
    return [each for _, some in found for each in some]


def _starter(frame: Frame) -> Frame:
    """A sourced file or a pasted command runs in its caller's shell."""
    return _starter(frame.caller.frame) if frame.caller and frame.shell is None else frame


def _code_flag(frame: Frame) -> Span | None:
    if (caller := frame.caller) is None or caller.inline_code is None or "interprets" not in caller.entry:
        return None
    return caller.frame.text.span_of(caller.words[caller.words.index(caller.inline_code) - 1])


def _is_handled(invocation: Invocation) -> bool:
    """Whether its exit code is tested or dropped on purpose, here or on the way. An unused function's is, too."""
    command, caller = invocation.command, invocation.call or invocation.frame.caller
    if invocation.frame.is_tested or (invocation.call is None and command.inside("function")):
        return True
    blocks = takewhile(lambda block: block.kind != "function", reversed(command.blocks))
    return any(each.kind in _HANDLED or each.keyword == "||" for each in blocks) or bool(caller and _is_handled(caller))


class _Order:
    """What runs after what."""

    def __init__(self, script: Script) -> None:
        self._commands = sorted(script.commands, key=lambda command: command.start)
        self._later_branches = {block.header: block for block in script.blocks if block.keyword in ("elif", "else")}
        self._case_ends = {block.header: block.end for block in script.blocks if block.kind == "case"}

    def _end_of(self, block: Block) -> int:
        while block.kind == "branch" and block.end in self._later_branches:
            block = self._later_branches[block.end]
        return self._case_ends[block.header] if block.kind == "case" else block.end

    def _at(self, offset: int) -> Command | None:
        at = bisect_left(self._commands, offset, key=lambda command: command.start)
        return self._commands[at] if at < len(self._commands) else None

    def rest_of_list(self, command: Command) -> list[Block]:
        """The operands after its own."""
        rest: list[Block] = []
        end = next((block.end for block in reversed(command.blocks) if block.kind == "tested"), None)
        while end is not None and (following := self._at(end)) and len(rest) < 64:
            operand = next((b for b in following.blocks if b.kind in ("&&", "||") and b.start >= end), None)
            if operand is None:
                break
            rest.append(operand)
            is_tested = any(b.kind == "tested" and b.start == operand.start for b in following.blocks)
            end = operand.end if is_tested else None
        return rest

    def successor(self, command: Command, stops_at_subshell: bool = False) -> Command | None:
        """The first command after its whole statement. None means that its exit code is the script's."""
        end = max([command.end, *(block.end for block in self.rest_of_list(command))])
        for block in reversed(command.blocks):
            following = self._at(end)
            if block.kind in _CONTAINERS and following and following.start < block.end:
                return following
            if block.kind == "subshell" and stops_at_subshell:
                return None
            end = max(end, self._end_of(block))
        return self._at(end)


class _Search:
    """Looks through the commands of one frame."""

    def __init__(self, dry_run: DryRun, code: RunScript) -> None:
        self._dry_run, self._code = dry_run, code
        self._step, self._frame, self._starter = code.step, code.frame, _starter(code.frame)
        # Code that also runs outside CI concerns us only where a verdict is lost.
        self._roles = _BY_WEIGHT[:2] if code.frame.is_in_other_file else _BY_WEIGHT

    def found(self) -> Iterator[LostFailure]:
        if self._frame.is_powershell or "\n" in self._frame.text.text.strip():
            yield from self._on_windows()
        if (script := self._frame.script) and len(script.commands) > 1:
            yield from self._by_pipe(script)
            if "$?" not in script.text:
                yield from self._without_errexit(script)
                yield from self._before_and(script)

    def _shell(self, test: Callable[[Shell], object]) -> Shell | None:
        """The frame's, if it passes the test. For the step's own code, that of any scenario which surely has it."""
        if self._frame.text is self._step.run:
            return shell_where(self._dry_run, self._step, test)
        shell = self._inner_shell
        return shell if shell and test(shell) else None

    @cached_property
    def _inner_shell(self) -> Shell | None:
        return self._code.shell

    @cached_property
    def _order(self) -> _Order:
        assert self._frame.script is not None
        return _Order(self._frame.script)

    def _program(self, command: Command) -> Invocation:
        return self._code.run.resolved.program(self._frame, command)

    def _counts(self, invocation: Invocation) -> bool:
        is_weighty = invocation.role in self._roles
        return is_weighty and not self._frame.is_dead(invocation.command) and not _is_handled(invocation)

    @cached_property
    def _same_shell(self) -> list[Invocation]:
        return [each for each in self._code.run.resolved.invocations if _starter(each.frame) is self._starter]

    @property
    def _frames_of_shell(self) -> list[Frame]:
        return [frame for frame in self._code.run.resolved.frames if _starter(frame) is self._starter]

    def _may_set(self, option: str) -> bool:
        """Whether code in the same shell turns an option on or off, which shows that its author has thought of it."""
        starts = (Shell("", errexit=state, pipefail=state) for state in (False, True))
        sets = [each.command.literals for each in self._same_shell if each.name == "set"]
        if any(getattr(shell.after_set(given), option) != getattr(shell, option) for shell in starts for given in sets):
            return True
        sourced = (each for each in self._same_shell if each.entry.get("is_builtin") and "interprets" in each.entry)
        return self._frame.is_in_other_file and any(each.inner is None for each in sourced)

    def _by_pipe(self, script: Script) -> Iterator[LostFailure]:
        for command in script.commands if "|" in script.text and "PIPESTATUS" not in script.text else ():
            last = command
            while last.piped_into is not None:
                last = last.piped_into
            if last is command or not (cover := self._program(last)).entry.get("passes_input"):
                continue
            work = self._program(command)
            if not self._counts(work) or work.role == "other" or (command.piped_from and work.role == "script"):
                continue
            shell = self._shell(lambda shell: shell.is_posix and not shell.pipefail)
            if shell and not self._may_set("pipefail") and not self._is_searched(cover):
                is_bash = shell.is_default and shell.name == "bash" and shells(self._dry_run, self._step) == (shell,)
                mend = set_shell(self._step, "bash") if is_bash else None
                yield LostFailure("pipe", self._step, work, cover, shell, self._starter, mend=mend)
                return

    def _is_searched(self, log: Invocation) -> bool:
        """Whether a later search or test passes its own verdict on what a filter kept."""
        run, written = self._code.run, UseProgram(self._code.run, {}, log)
        files = {written.given(word).path for word in log.operands}
        for use in UseProgram.in_job(run.job_run, run.site.order, run.site.order + _LOG_READERS) if files else ():
            if use.order > written.order and _gives_verdict(use):
                words = (*use.invocation.operands, *(each.word for each in use.invocation.command.redirects))
                if any(use.given(word).path in files for word in words if word):
                    return True
        return False

    def _without_errexit(self, script: Script) -> Iterator[LostFailure]:
        """The weightiest command that another follows."""
        shell = self._shell(lambda shell: shell.is_posix and not shell.errexit)
        if shell is None or self._may_set("errexit") or any(each.name == "trap" for each in self._same_shell):
            return
        order = self._order
        masked = [
            (work, self._program(following))
            for command in script.commands
            if self._counts(work := self._program(command))
            and not command.inside("function")
            and not any(block.kind == "||" for block in order.rest_of_list(command))
            and (following := order.successor(command))
            and following.name != "exit"
        ]
        if masked:
            work, cover = min(masked, key=lambda each: _BY_WEIGHT.index(each[0].role))
            yield LostFailure(
                "errexit", self._step, work, cover, shell, self._starter, work.role == "test", self._add_e()
            )

    def _add_e(self) -> Edit | None:
        setting = self._step.shell_setting
        if (flag := _code_flag(self._starter)) and flag.text.startswith("-"):
            return Edit(flag._replace(end=flag.start), "-e ")
        if self._starter.text is self._step.run and setting and " {0}" in (setting.literal or ""):
            at = setting.text.index("{0}")
            return None if " -c" in setting.text else setting.replace_part(at, at, "-e ")
        return None

    def _before_and(self, script: Script) -> Iterator[LostFailure]:
        if "&&" not in script.text:
            return
        seen = set()
        for command in (each for each in script.commands if each.blocks):
            tested = [block for block in command.blocks if block.kind == "tested"]
            # In a loop, `a && break` is a retry.
            if len(tested) != 1 or command.piped_into or command.inside("loop"):
                continue
            work = self._program(command)
            is_needed = work.entry.get("must_succeed") and not self._frame.is_in_other_file
            if not (is_needed or work.role in ("test", "build")) or _is_handled(work):
                continue
            rest, following = self._order.rest_of_list(command), self._order.successor(command, stops_at_subshell=True)
            skipped = [each for block in rest[-1:] for each in script.within(block)]
            if not following or following in seen or any(block.kind != "&&" for block in rest) or not _is_work(skipped):
                continue
            if following.inside("function") is not command.inside("function"):
                continue  # the list's exit code is its function's
            seen.add(following)
            sets = [text for each in script.named("set") if each.start < command.start for text in each.literals]
            if shell := self._shell(partial(_stops, sets)):
                later = (self._program(each) for each in script.commands if each.start >= following.start)
                is_final = work.role == "test" or all(each.role == "quiet" for each in later)
                yield LostFailure("and", self._step, work, self._program(following), shell, self._starter, is_final)

    def _on_windows(self) -> Iterator[LostFailure]:
        """The weightiest program whose exit code another overwrites before anything has looked at it."""
        shell = self._shell(lambda shell: shell.is_powershell or shell.name == "cmd")
        if shell is None or any(_STOPS in frame.text.text.lower() for frame in self._frames_of_shell):
            return
        programs = self._cmd_programs() if shell.name == "cmd" else self._powershell_programs()
        checks = [each.start() for each in re.finditer(_CHECKS, self._frame.text.text)] if programs else []
        effects = self._code.run.resolved.effects
        publishing, installing = (
            [each.invocation for each in effects.get(kind, ())] for kind in ("Publish", "Install")
        )
        lost = []
        for at, work in enumerate(programs[:_MAX_PROGRAMS]):
            later = [each for each in programs[at + 1 : at + _MAX_PROGRAMS] if _overwrites(each.command, work.command)]
            end = later[0].command.start if later else len(self._frame.text.text)
            # A script that PowerShell starts as a file succeeds whatever its last program does.
            cover = later[-1] if later else self._frame.caller if self._frame.kind == "script" else None
            # Who checks some exit codes has chosen to let the others go, short of a verdict.
            is_checked = any(work.command.start < each < end or work.role != "test" for each in checks)
            matters = work.role != "other" or work in publishing + installing or self._dry_run.settings.is_strict
            if cover and matters and not is_checked and self._counts(work) and not _is_asked(work):
                could_fail = any(each.role in _BY_WEIGHT[:3] for each in later)
                is_final = work.role == "test" or work in publishing or (work.role != "other" and not could_fail)
                lost.append(LostFailure("exit-code", self._step, work, cover, shell, self._starter, is_final))
        yield from sorted(lost, key=lambda each: (not each.is_final, _BY_WEIGHT.index(each.command.role)))[:1]

    def _powershell_programs(self) -> list[Invocation]:
        commands = self._frame.script.commands if self._frame.script else []
        return [each for command in commands if _is_native(each := self._program(command))]

    def _cmd_programs(self) -> list[Invocation]:
        text = self._frame.text
        script = read_windows_script(text.text, tuple(each[:2] for each in text.expressions), True)
        lines = (line for line in script.lines if not re.search(r"\|\||&&", script.code[line.start : line.end]))
        return [each for line in lines if _is_native(each := self._read_line(line))]

    def _read_line(self, line: Line) -> Invocation:
        command = Command(line.start, line.end, ())
        words = (each for each in re.finditer(r"\S+", line.code) if each[0] != "&")
        command.words = [Word(line.start + w.start(), line.start + w.end(), (Chars(w[0]),)) for w in words]
        return read_command(self._frame, command, ())[-1]


def _gives_verdict(use: UseProgram) -> bool:
    """Whether a command, or one that it is piped into, searches for a pattern or decides a branch."""
    command: Command | None = use.invocation.command
    while command is not None:
        program = use.run.resolved.program(use.frame, command)
        shape = program.entry.get("filter", {}).get("program")
        if shape == "pattern" or command.inside("condition") or (shape == "selector" and program.has("-e")):
            return True
        command = command.piped_into
    return False


def _stops(sets: list[str], shell: Shell) -> bool:
    return shell.is_posix and shell.after_set(sets).errexit


def _is_native(invocation: Invocation) -> bool:
    """Whether it is surely a program with an exit code, and no cmdlet or alias."""
    entry = invocation.entry
    if not invocation.words or ending(invocation.words[0]).lower().endswith(".ps1"):
        return False
    if entry.get("activates") or any(each.entry.get("is_builtin") for each in invocation.launchers):
        return False  # a function of the shell, or a word that only bash runs as a launcher
    is_known = not entry.get("is_builtin") and ("commands" in entry or "interprets" in entry)
    is_program = bool(invocation.launcher or invocation.subcommands) or ending(invocation.words[0]).lower().endswith(
        ".exe"
    )
    return is_known or is_program or invocation.role in ("test", "build")


def _overwrites(later: Command, earlier: Command) -> bool:
    """Whether it runs whenever the earlier one has failed."""
    apart = [block for block in later.blocks if block not in earlier.blocks]
    return earlier.piped_into is not later and not any(block.kind in CONDITIONAL_KINDS for block in apart)


def _is_asked(invocation: Invocation) -> bool:
    """Whether it is run for what it prints, or with its errors hidden."""
    command = invocation.command
    is_read = command.piped_into is not None and invocation.role not in ("test", "build")
    return is_read or any(each.word.literal in ("/dev/null", "nul") for each in command.redirects)


def _is_work(skipped: list[Command]) -> bool:
    """`a && exit 1` and `a && ok=1` ask a question of `a`."""
    return all(each.words and each.name not in ("exit", "return", "export") and not each.output for each in skipped)
