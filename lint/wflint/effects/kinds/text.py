"""What a script does with text besides storing it: show it in the log, or run it as code."""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple, Self

from wflint.catalog import entries
from wflint.effects.effect import Effect
from wflint.effects.frames import Frame, Invocation
from wflint.effects.kinds.code import RunScript
from wflint.effects.resolved import Resolved
from wflint.effects.resolver import as_written
from wflint.effects.steps import StepRun
from wflint.expr.values import Value
from wflint.model.text import Stretch
from wflint.model.workflow import Step
from wflint.project.kept import kept
from wflint.shell.printing import printed, standard_input
from wflint.shell.reading import language_of
from wflint.shell.words import Chars, Computed, Part, Placeholder, Substitution, Word
from wflint.source.file import Span

_FOREIGN_MARKS = r"eval\(|exec\(|execSync\(|Function\(|system\(|popen\(|shell=True|%\w\w+%"
_FOREIGN = {
    "javascript": r"(?m)(?<![\w.])(eval|new Function|execSync|exec\.exec|child_process\.exec)\((?!.*,\s*\[)(.*)\)",
    "python": r"(?m)(?<![\w.])(eval|exec|os\.system|os\.popen|subprocess\.\w+(?=.*shell=True))\((.*)\)",
    "cmd": r"()(%\w+%)",  # cmd expands variables before it parses a line
}


class Print(Effect):
    """A command whose output can be followed writes to the log. A workflow command such as a mask is not shown."""

    invocation: Invocation

    @classmethod
    def only(cls, step: Step) -> bool:
        return RunScript.only(step)

    @classmethod
    def each(cls, run: StepRun, _: object = None) -> list[Self]:
        return cls.among(run, run.resolved.invocations)

    @classmethod
    def among(cls, run: StepRun, invocations: list[Invocation]) -> list[Self]:
        """Those of some of a step's commands."""
        return [cls(run, {}, each) for each in invocations if _prints(each)]

    @property
    def value(self) -> Value:
        return self.flow.output(self.invocation.command)


def _prints(invocation: Invocation) -> bool:
    command, entry = invocation.command, invocation.entry
    is_known = "filter" in entry or "prints" in entry or invocation.name == "printenv" or printed(command) is not None
    if invocation.is_opened or not is_known or not all(map(_goes_to_log, (invocation, *invocation.frame.callers))):
        return False
    first = next((word.prefix for word in command.arguments if not word.prefix.startswith("-")), "")
    return not first.startswith(("::add-mask", "::set-", "::save-"))


def _goes_to_log(invocation: Invocation) -> bool:
    command, call = invocation.command, invocation.call
    if command.piped_into or command.inside("substitution"):
        return False
    if command.inside("function") and not (call and _goes_to_log(call)):
        return False
    return not command.output or command.output.word.literal in ("2", "1", "/dev/stderr", "/dev/stdout")


class Evaluation(NamedTuple):
    """`program` runs `parts` as code, or else the file that `file` names."""

    command: Stretch
    program: str
    parts: tuple[Part, ...] = ()
    file: Word | None = None

    @property
    def expanded(self) -> list[Part]:
        """What the shell puts into the code. What GitHub pastes is code wherever it stands, and is left out."""
        return [part for part in self.parts if not isinstance(part, (Chars, Placeholder))]


class RunCode(Effect):
    """An argument, the standard input or a file is parsed as code, as by `eval`, `bash -c` or `source`."""

    __slots__ = ("evaluation", "_frame")

    def __init__(self, run: StepRun, frame: Frame, evaluation: Evaluation, invocation: Invocation | None) -> None:
        super().__init__(run, {}, invocation)
        self.evaluation = evaluation
        self._frame = frame

    @classmethod
    def only(cls, step: Step) -> bool:
        written = as_written(step)
        if written.leads_on or any(re.search(_FOREIGN_MARKS, frame.text.text) for frame in written.frames):
            return True
        return bool(_by_commands(written))

    @classmethod
    def each(cls, run: StepRun, _: object = None) -> list[Self]:
        return [cls(run, script.frame, *each) for script in RunScript.each(run) for each in _evaluations(script)]

    @property
    def frame(self) -> Frame:
        return self._frame

    @property
    def span(self) -> Span:
        return self._frame.text.span_of(self.evaluation.command)

    @property
    def value(self) -> Value:
        """What goes into the code from variables, programs and files."""
        file = self.evaluation.file
        return self.flow.file(file) if file else self.flow.parts(self.evaluation.expanded)


def _evaluations(script: RunScript) -> Iterator[tuple[Evaluation, Invocation | None]]:
    frame, text = script.frame, script.frame.text
    if frame.caller is None and re.search(_FOREIGN_MARKS, text.text):
        inputs = entries.action(script.step.action_name).get("code_inputs", {})
        if (language := inputs.get(text.name.lower()) or language_of(script.shell)) in _FOREIGN:
            for call in re.finditer(_FOREIGN[language], text.text):
                argument = Computed(*call.span(2), kind="foreign")
                yield Evaluation(Computed(*call.span()), call[1] or language, (argument,)), None
            return
    # Words that are handed on, as to a container, have been read as part of the command that holds them.
    if frame.kind == "words" and frame.caller and _inline_code(frame.caller):
        return
    yield from _by_commands(script.run.resolved).get(frame, ())


@kept
def _by_commands(resolved: Resolved) -> dict[Frame, list[tuple[Evaluation, Invocation]]]:
    found: dict[Frame, list[tuple[Evaluation, Invocation]]] = {}
    for invocation in resolved.invocations:
        if not invocation.is_opened and (evaluation := evaluation_by(invocation)):
            found.setdefault(invocation.frame, []).append((evaluation, invocation))
    return found


def evaluation_by(invocation: Invocation) -> Evaluation | None:
    """What a command runs as code, if anything."""
    command, name, entry, operands = invocation.command, invocation.name, invocation.entry, invocation.operands
    evaluates = entry["security"].get("evaluates") if "security" in entry else None
    if evaluates == "arguments":
        given = [part for word in invocation.words[1:] for part in word.parts]
        return Evaluation(command, name, tuple(given or standard_input(command) or ()))
    if entry.get("is_builtin") and "interprets" not in entry:
        return None
    if inline := _inline_code(invocation):
        return inline
    last = operands[-1].parts if evaluates == "last" and len(operands) > 1 else ()
    if any(isinstance(part, Chars) and " " in part.text for part in last):
        return Evaluation(command, name, last)
    if file := invocation.script_file:
        is_piped = any(isinstance(part, Substitution) and part.kind == "<(" for part in file.parts)
        return Evaluation(command, name, file.parts) if is_piped else Evaluation(command, name, file=file)
    fed = standard_input(command) if "interprets" in entry else None
    return Evaluation(command, name, tuple(fed)) if fed else None


def _inline_code(invocation: Invocation) -> Evaluation | None:
    """The interpreter may be an argument itself, as in `kubectl exec pod -- bash -c`."""
    program, option, own = "", None, invocation.inline_code
    for word, following in pairwise(invocation.words):
        text = word.prefix
        if following is own or (option and re.fullmatch(option, text)):
            return Evaluation(invocation.command, f"{program if option else invocation.name} {text}", following.parts)
        is_flag = text[:1] == "-"
        if not is_flag and following.prefix[:1] == "-":
            program = text.rpartition("/")[2]
            option = entries.program(program).get("interprets", {}).get("option")
        elif not is_flag or text == "-m":
            option = None
    return None
