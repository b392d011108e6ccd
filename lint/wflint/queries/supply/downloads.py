"""Downloads that a script runs unseen, or fetches without knowing who answers."""

import re
from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

from wflint.catalog.scripts import scripts
from wflint.effects.dry_run import DryRun
from wflint.effects.frames import Invocation
from wflint.effects.kinds.code import Fetch, RunScript
from wflint.effects.steps import StepRun
from wflint.model.text import Table
from wflint.model.workflow import Definition
from wflint.project.project import analysis
from wflint.queries.supply.privileges import Stake, at_stake
from wflint.shell.words import Substitution, all_parts
from wflint.source.file import Label, Span

_LOCAL = r"(?i)\b(localhost|127\.0\.0\.1|0\.0\.0\.0)\b|\[::1\]|\.(local|internal|svc)\b"
_PROBE = r"(-o|-O|--output|>) ?/dev/null|\s(-I|--head|--spider)\b"
_TLS_KEYS = frozenset({"insecure_options", "tls_setting"})
_PROGRAM = r"\.(sh|py|ps1|tar|tgz|gz|xz|bz2|zst|zip|whl|jar|deb|rpm|run|exe|msi|so)\b"


class UnsafeDownload(NamedTuple):
    """`kind` is 'piped' for one that is run unseen, and 'unchecked' for one whose server is not identified.

    `how` names the program that runs it, or what turns the check off. `is_code`: what arrives is a program or an
    archive. `stake` is a secret or a powerful token of its job. `related` shows that, and the like downloads of the
    same file, which are subjects of their own only in the strict profile.
    """

    kind: str
    span: Span
    how: str
    is_code: bool = False
    stake: Stake | None = None
    related: tuple[Label, ...] = ()

    @classmethod
    def each(cls, definition: Definition, dry_run: DryRun) -> Iterator["UnsafeDownload"]:
        groups: dict[object, list[UnsafeDownload]] = {}
        for each in downloads(dry_run, definition):
            key = each if dry_run.settings.is_strict else (each.kind, each.stake is None, each.is_code)
            groups.setdefault(key, []).append(each)
        for first, *others in groups.values():
            stakes = [first.stake.label] if first.stake else []
            yield first._replace(related=(*stakes, *(each.span.label("also here") for each in others)))


@analysis
def downloads(dry_run: DryRun, definition: Definition) -> list[UnsafeDownload]:
    """Each once, with a stake if any scenario has one. Those written in the file come first."""
    found: dict[tuple[str, Span], UnsafeDownload] = {}
    for step in definition.steps:
        tables = (step.env, step.job.env, step.job.workflow.env) if step.index == 0 else (step.env,)
        declared = [each for env in tables if env for each in _in_env(env)]
        if declared or RunScript.only(step):
            answers = dry_run.ask_step(step, partial(_in_step, dry_run, declared))
            for each in (each for _, some in answers for each in some):
                if (known := found.get(each[:2])) is None or (each.stake and not known.stake):
                    found[each[:2]] = each
    return sorted(found.values(), key=lambda each: (each.span.file is not definition.file, each.span.start))


def _in_step(dry_run: DryRun, declared: list[UnsafeDownload], run: StepRun) -> list[UnsafeDownload]:
    found = [*declared, *_in_commands(run)]
    stake = at_stake(dry_run, run.job_run) if found else None
    return [each._replace(stake=stake) for each in found]


def _turns_off(name: str, value: str) -> bool:
    return value.lower() in scripts()["insecure_variables"].get(name, ())


def _in_env(env: Table) -> Iterator[UnsafeDownload]:
    return (
        UnsafeDownload("unchecked", text.key_span, name) for name, text in env.items() if _turns_off(name, text.text)
    )


def _in_commands(run: StepRun) -> Iterator[UnsafeDownload]:
    programs = run.resolved.invocations
    fetches = {each.invocation for each in Fetch.each(run)}
    for program in programs:
        if program not in fetches and not program.command.assignments and program.entry.keys().isdisjoint(_TLS_KEYS):
            continue
        runner = _runner(run, program) if program in fetches else None
        checks_off = list(_checks_off(program, runner is not None))
        if not (runner or checks_off):
            continue
        text, command = program.frame.text, program.command
        if re.search(_LOCAL, source := text.source_of(command)):
            continue
        if runner and not re.search(r"/[0-9a-f]{40}/", source):  # an address with a commit is a pin
            yield UnsafeDownload("piped", text.scalar.span_of(program.words[0].start, command.end), runner.name, True)
        is_saved = program in fetches and not runner
        if not (is_saved and (re.search(_PROBE, source) or any(map(_verifies, programs)))):
            is_code = bool(runner or (is_saved and re.search(_PROGRAM, source)))
            for start, end, how in checks_off:
                yield UnsafeDownload("unchecked", text.scalar.span_of(start, end), how, is_code)


def _verifies(program: Invocation) -> bool:
    return program.entry.get("verifies", False) or program.has("--verify")


def _runner(run: StepRun, fetch: Invocation) -> Invocation | None:
    """The interpreter that takes what a command prints for its program, through a pipe or a substitution."""
    command = fetch.command
    while command.piped_into is not None:
        reader = run.resolved.program(fetch.frame, command := command.piped_into)
        if not reader.entry.get("passes_input"):
            return reader if _reads_program(reader) else None
    for each in run.resolved.invocations if command is fetch.command and command.inside("substitution") else ():
        if each.frame is fetch.frame and ("interprets" in each.entry or each.command.name == "eval"):
            parts = next((word.parts for word in each.words[1:] if not word.prefix.startswith("-")), ())
            if len(parts) == 1 and isinstance(parts[0], Substitution) and parts[0].commands[-1:] == (command,):
                return each
        if each.frame is fetch.frame and each.frame.is_powershell and each.command.name in ("eval", "echo"):
            # `(iwr URL).Content | iex` prints a part of it, and `iex "& {$(irm URL)}"` wraps it.
            inner = all_parts(part for word in each.words for part in word.parts)
            if any(isinstance(part, Substitution) and part.commands[-1:] == (command,) for part in inner):
                return each if each.command.name == "eval" else _runner(run, each)
    return None


def _reads_program(reader: Invocation) -> bool:
    """Whether it is an interpreter that takes its program from standard input, and not just data."""
    if "interprets" not in reader.entry:
        return reader.frame.is_powershell and reader.command.name == "eval"
    for word in reader.words[1:]:
        if word.literal in ("-", "--", "/dev/stdin") or re.fullmatch(r"-[a-z]*s[a-z]*", word.prefix):
            return True
        if not word.prefix.startswith("-"):
            return False
    return True


def _checks_off(program: Invocation, is_run: bool) -> Iterator[tuple[int, int, str]]:
    entry, command = program.entry, program.command
    for flag, word, _, _ in program.options if "insecure_options" in entry else ():
        if flag in entry["insecure_options"]:
            yield word.start, word.end, f"{program.name} {flag}"
    if is_run:
        yield from ((word.start, word.end, "http://") for word in program.words if word.prefix.startswith("http://"))
    if setting := entry.get("tls_setting"):
        text, pattern = program.frame.text.text, rf"""(?i){re.escape(setting)}[= ]+["']?(false|0|no)\b"""
        is_named = setting.lower() in text[command.start : command.end].lower()
        if is_named and (match := re.compile(pattern).search(text, command.start, command.end)):
            yield *match.span(), setting
    for assignment in command.assignments:
        is_known = assignment.name in scripts()["insecure_variables"]
        if is_known and any(_turns_off(assignment.name, word.literal or "") for word in assignment.words):
            yield assignment.start, assignment.end, assignment.name
