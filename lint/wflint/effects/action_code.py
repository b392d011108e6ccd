"""The code that an action runs from its inputs."""

import re

from wflint.catalog import entries
from wflint.catalog.entries import Entry
from wflint.effects.assembly import Assembly
from wflint.effects.command_line import read_command
from wflint.effects.containers import container_start
from wflint.effects.flow.base import Flow
from wflint.effects.frames import ContainerStart, Frame, elsewhere
from wflint.effects.paths import WORKSPACE, FilePath
from wflint.model.text import Text
from wflint.model.workflow import Step
from wflint.shell.dialect import Shell, looks_foreign, parse_shell
from wflint.shell.masking import filled
from wflint.shell.reading import POWERSHELL, language_of, read_code
from wflint.shell.words import Placeholder

_NO_SHELL = "none"  # as a `code_shell`: the action splits each line into words, and starts the first as a program
_SHELL_SYNTAX = r"[$`'|&;<>()*?\[\]{}~#\\]|^\w+="


def starts_container(step: Step) -> bool:
    """Whether its action takes options for a container, which only a scenario can work out."""
    return entries.action(step.action_name).get("container_input", "") in step.inputs


def input_frames(step: Step, flow: Flow | None = None) -> list[Frame]:
    """The code of all but the action's first such input runs only at times."""
    entry = entries.action(step.action_name)
    if "code_shell" not in entry or (shell := _shell(step, entry)) is None:
        return []
    frames = []
    for position, text in enumerate(map(step.inputs.get, entry.get("code_inputs", ()))):
        if text is None or (shell.is_posix and looks_foreign(text.text)):
            continue
        whole = Frame(text, *read_code(text.text, _placeholders(text), language_of(shell)), None, shell)
        for frame in _lines(whole) if entry.get("runs_lines") and "\n" in text.text.strip() else [whole]:
            if entry["code_shell"] == _NO_SHELL and _has_shell_syntax(frame.text):
                continue  # a shell would read it otherwise than the action does
            frame.is_optional = position > 0
            if folder := step.inputs.get(entry.get("directory_input", "")):
                frame.folder = WORKSPACE / folder.literal if folder.literal else FilePath(f"/<{folder.name}>")
            if flow and starts_container(step) and (start := _container(flow, step.inputs[entry["container_input"]])):
                frame.enter(start)
            elif "runs_elsewhere" in entry:
                is_shared = entry["runs_elsewhere"] == "with files" and position == 0
                frame.enter(elsewhere(step.span, WORKSPACE if is_shared else None))
            frames.append(frame)
    return frames


def _shell(step: Step, entry: Entry) -> Shell | None:
    if entry["code_shell"] == _NO_SHELL:
        return parse_shell("bash")
    usual, chosen = parse_shell(entry["code_shell"]), step.inputs.get(entry.get("shell_input", ""))
    if chosen:
        shell = parse_shell(chosen.text)
        return usual if shell.is_posix else shell if shell.is_powershell else None
    is_on_windows = step.job.default_language == POWERSHELL and "runs_elsewhere" not in entry
    return Shell("powershell") if is_on_windows and usual.is_posix else usual


def _has_shell_syntax(text: Text) -> bool:
    return re.search(_SHELL_SYNTAX, filled(text.text, _placeholders(text))) is not None


def _placeholders(text: Text) -> tuple[tuple[int, int], ...]:
    return tuple((each.start, each.end) for each in text.expressions)


def _written_lines(text: Text) -> list[tuple[int, int]]:
    return [line.span() for line in re.finditer(r"\S(?:.*\S)?", filled(text.text, _placeholders(text)))]


def _copied(code: Assembly, frame: Frame, start: int, end: int) -> Assembly:
    for first, last in _placeholders(frame.text):
        if start <= first < end:
            code.scalar.copy(frame.text.scalar, start, first)
            code.add_part(frame, Placeholder(first, last), first, start := last)
    code.scalar.copy(frame.text.scalar, start, end)
    return code


def _lines(whole: Frame) -> list[Frame]:
    span_of = whole.text.scalar.span_of
    lines = _written_lines(whole.text)
    return [_copied(Assembly(span_of(*line)), whole, *line).frame("step", None, whole.shell) for line in lines]


def _container(flow: Flow, options: Text) -> ContainerStart | None:
    """As `docker run` would start it with these options."""
    code = Assembly(options.span)
    code.scalar.add("docker run ", options.scalar, 0, 0)
    for line in _written_lines(options):
        _copied(code, Frame(options, None, []), *line).scalar.add(" ", options.scalar, line[1], line[1])
    code.scalar.add("image", options.scalar, 0, 0)
    frame = code.frame("step", None)
    if frame.script is None or len(frame.script.commands) != 1:
        return None
    start = container_start(flow.within(frame), read_command(frame, frame.script.commands[0], ())[-1])
    return start and start._replace(image="?")
