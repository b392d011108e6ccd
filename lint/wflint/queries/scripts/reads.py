"""Where a job reads environment variables: through the `env` context, in its scripts, and in the code they call."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from wflint.effects.dry_run import DryRun
from wflint.effects.frames import Frame
from wflint.effects.resolved import Resolved
from wflint.effects.resolver import as_written
from wflint.expr.syntax import Literal, Logical
from wflint.model.text import Text
from wflint.model.workflow import Field, Job
from wflint.project.kept import kept
from wflint.queries.scripts.dialects import powershell_under_bash
from wflint.queries.scripts.environment import (
    is_assigned_on_way,
    is_built_in,
    is_set_by_machines,
    takes_in_variables,
    variants,
)
from wflint.queries.scripts.shells import likely_script
from wflint.scenarios.timeline import Site
from wflint.shell.script import Command, Script
from wflint.shell.words import Variable, all_parts

_POWERSHELL_READS = ("$env:", "${env:")


class Mention(NamedTuple):
    """One read of a variable: by a `frame`'s code, or else by the `env` context. Its offsets are into `text`."""

    name: str
    text: Text
    start: int
    end: int
    site: Site
    frame: Frame | None
    is_optional: bool = False  # it has a fallback, or is tested for being empty
    is_only_logged: bool = False
    is_required: bool = False  # its script stops where it is not set
    is_in_env: bool = False  # an entry of the step's `env` holds it
    is_after_steps: bool = False  # an output of the job holds it, and `site` is the last

    @property
    def may_be_sourced(self) -> bool:
        """Whether its script may take in variables that it does not show."""
        return self.frame is not None and takes_in_variables(self.frame, self.start)


def variable_mentions(dry_run: DryRun, job: Job) -> Iterator[Mention]:
    """Less those that the code itself, the runner or any machine gives a value."""
    sites = dry_run.timeline(job).scope.sites
    for field in job.fields:
        if field.step is not None and field.text.reads("env"):
            yield from _in_context(field, sites[field.step.index])
        elif field.path[2:3] == ("outputs",) and sites and field.text.reads("env"):
            yield from (each._replace(is_after_steps=True) for each in _in_context(field, sites[-1]))
    for site in sites:
        step, written = site.step, as_written(site.step)
        if step.run and "$" in step.run.text:
            yield from _in_own_script(dry_run, site, written.frames[0])
        for run in variants(dry_run, site) if written.leads_on or (written.frames and not step.run) else ():
            for frame in run.resolved.frames:
                if frame.text is not step.run:
                    yield from _in_other_code(site, frame, run.resolved)


def _in_context(field: Field, site: Site) -> Iterator[Mention]:
    text = field.text
    for found in text.reads("env"):
        key, node = found.keys[1] if len(found.keys) == 2 else None, found.node
        if isinstance(key, Literal) and isinstance(name := key.value, str):
            choices = (each for each in text.nodes if isinstance(each, Logical) and each.operator == "||")
            has_fallback = not text.is_condition and any(node in each.children[:-1] for each in choices)
            script = site.step.script if field.path[-1] == "run" else None
            is_logged = script is not None and _is_logged(script, node.start)
            is_optional, is_in_env = has_fallback or name == text.name, field.path[-2] == "env"
            yield Mention(name, text, node.start, node.end, site, None, is_optional, is_logged, False, is_in_env)


def _in_own_script(dry_run: DryRun, site: Site, frame: Frame) -> Iterator[Mention]:
    step, text = site.step, frame.text
    script = step.parsed if frame.is_powershell else step.script
    unbound = unbound_reads(script) if script else []
    if not (script and unbound) or powershell_under_bash(dry_run, step):
        return
    for each, is_optional in unbound if frame.is_powershell or likely_script(dry_run, step) else ():
        yield Mention(each.name, text, each.start, each.end, site, frame, is_optional, _is_logged(script, each.start))


def _in_other_code(site: Site, frame: Frame, resolved: Resolved) -> Iterator[Mention]:
    """A launcher or a container changes the variables. A script's branches may be for other uses than this one."""
    script = frame.script
    if script is None or frame.container or any(each.launcher for each in frame.callers):
        return
    if not (by_command := _needed_reads(script)):
        return
    stops_at, tested = _stops_at_unset(frame), _tested(script) if frame.is_in_other_file else ()
    for command, found in by_command:
        if not frame.is_in_other_file or resolved.program(frame, command).is_certain:
            for each in found:
                is_required = "?" in each.operator or stops_at < each.start
                if (is_required or each.name not in tested) and not is_assigned_on_way(frame, each.name):
                    is_logged = not is_required and _is_logged(script, each.start)
                    yield Mention(
                        each.name, frame.text, each.start, each.end, site, frame, False, is_logged, is_required
                    )


@lru_cache(maxsize=512)
def _needed_reads(script: Script) -> list[tuple[Command, list[Variable]]]:
    """Each command that has unbound reads which the script does not allow to be empty, with those."""
    unbound = {each.start: each for each, is_optional in unbound_reads(script) if not is_optional}
    commands = script.commands if unbound else ()
    reads = ([unbound[each.start] for each in _variables(command) if each.start in unbound] for command in commands)
    return [(command, found) for command, found in zip(commands, reads, strict=True) if found]


def _variables(command: Command) -> list[Variable]:
    parts = all_parts(part for word in command.all_words() if word.literal is None for part in word.parts)
    return [part for part in parts if isinstance(part, Variable)]


def _stops_at_unset(frame: Frame) -> int:
    """The offset from which `set -u` holds to the end."""
    settings = frame.script.named("set") if frame.script else []
    changes = [
        (each, match)
        for each in settings
        if (match := re.search(r"([-+])(\w*u|\w*o nounset)", " ".join(each.literals)))
    ]
    is_on = changes and all(match[1] == "-" and not each.is_conditional for each, match in changes)
    return changes[0][0].end if is_on else len(frame.text.text)


@kept
def _tested(script: Script) -> set[str]:
    """The names that a test or a `case` looks at, which are often switches that may be left unset."""
    names = {each.name for command in script.named("[", "[[", "((", "test") for each in _variables(command)}
    subjects = (part for block in script.blocks if block.kind == "case" for word in block.words for part in word.parts)
    return names | {part.name for part in subjects if isinstance(part, Variable)}


@lru_cache(maxsize=512)
def unbound_reads(script: Script, with_runner: bool = False) -> list[tuple[Variable, bool]]:
    """The reads of what only the workflow can have set, each with whether the script allows for its being empty.

    `with_runner` adds those of what the runner and its machine set.
    """
    text, bound = script.text, script.bindings
    found = [each for each in script.variables if each.name not in bound and each.name.isidentifier()]
    found = [each for each in found if with_runner or not (is_built_in(each.name) or is_set_by_machines(each.name))]
    if script.is_powershell:  # which on Windows minds no case
        known = {name.upper() for name in bound}
        found = [each for each in found if each.name.upper() not in known and not is_built_in(each.name.upper())]
        return [(each, each.name in _tested(script)) for each in found]
    found = [each for each in found if not text[each.start : each.start + 6].lower().startswith(_POWERSHELL_READS)]
    if not found:
        return []
    optional = {each.name for each in found if each.operator.lstrip(":") in ("-", "=", "+")}
    optional |= set(re.findall(r"""-[znv] +["']?\$?\{?(\w+)""", text))
    hidden = set()  # set in a way that the bindings do not show, as in a script that this one passes on
    if any(f"{each.name}=" in text for each in found):
        optional |= set(re.findall(r"""\b(\w+)=["']?(?:\$\{?\1\}?[: ,]|\S{0,200}[:,]\$\{?\1\b)""", text))  # A=$A:b
        hidden.update(re.findall(r"(?m)^(\w+)=", text))
    if any(sign in text for sign in ("for ", "coproc ", "read ", "-p ", "}<", "}>", "((")):
        pattern = r"(?=(?:\bfor|\bcoproc|\bread(?>(?: +-\w+)*)|-p) +(\w+)|\{(\w+)\}[<>]|\(\( *(\w+))"
        hidden.update(map("".join, re.findall(pattern, text)))
    return [(each, each.name in optional) for each in found if text[each.start] == "$" and each.name not in hidden]


def _is_logged(script: Script, at: int) -> bool:
    for command in script.named("echo"):
        if command.start <= at < command.end:
            return not (command.output or command.piped_into or command.inside("substitution"))
    return False
