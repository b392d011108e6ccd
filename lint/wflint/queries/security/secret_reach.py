"""Which words of a job's scripts may hold a secret, judged by names alone. It errs towards yes."""

from collections.abc import Iterable

from wflint.catalog import entries
from wflint.catalog.flows import flows
from wflint.effects.dry_run import DryRun
from wflint.effects.effect import Effect
from wflint.effects.flow.forms import is_identifier
from wflint.effects.frames import Frame, Invocation, file_name
from wflint.effects.resolved import Resolved
from wflint.effects.resolver import as_written, code_of
from wflint.effects.steps import StepRun
from wflint.expr.syntax import Reference, references
from wflint.expr.template import Embedded
from wflint.model.text import Table, Text
from wflint.model.workflow import Action, Job, Step
from wflint.project.kept import kept
from wflint.project.project import analysis
from wflint.queries.security.outlets import Prefilter
from wflint.shell.exports import ENV, OUTPUT, Export
from wflint.shell.functions import functions
from wflint.shell.guards import masks
from wflint.shell.script import Command, Script
from wflint.shell.words import Computed, Part, Placeholder, Substitution, Variable, Word, all_parts

_MAX_PASSES = 4
_POSITIONAL = frozenset("123456789@*")


@analysis
def resolutions(dry_run: DryRun, step: Step) -> list[Resolved]:
    """All that a step runs in any scenario."""
    if not (written := as_written(step)).leads_on:
        return [written]
    return list(dict.fromkeys(resolved for _, resolved in dry_run.ask_step(step, lambda run: run.resolved)))


class _Holders:
    """The variables, expressions and commands of one frame that may hold a secret."""

    def __init__(self, variables: set[str], expressions: set[int], files: set[str]) -> None:
        self.variables = variables
        self.expressions = expressions  # by where they start
        self.files = files
        self.commands: set[Command] = set()

    def may_hold(self, parts: Iterable[Part]) -> bool:
        return any(map(self._may_hold, all_parts(parts)))

    def _may_hold(self, part: Part) -> bool:
        if isinstance(part, Variable):
            return part.name in self.variables or part.name == "BASH_REMATCH"
        if isinstance(part, Substitution):
            return not self.commands.isdisjoint(part.commands)
        if isinstance(part, Placeholder):
            return part.start in self.expressions
        return isinstance(part, Computed) and part.kind == "foreign"

    def _takes(self, word: Word) -> bool:
        is_named = word.prefix in self.variables  # as by `printenv` or `--build-arg`
        return is_named or self.may_hold(word.parts) or (bool(self.files) and file_name(word) in self.files)

    def spread(self, script: Script, written: list[tuple[str, Command]]) -> None:
        """Follow the secrets through a script, whose commands write files of these names."""
        self.variables |= {mask.variable for mask in masks(script) if mask.variable}
        for _ in range(_MAX_PASSES):
            known = len(self.variables) + len(self.files)
            for command in script.commands:
                if not self.commands.isdisjoint(command.piped_from) or any(map(self._takes, command.all_words())):
                    self.commands.add(command)
                    self.variables |= {each.name for each in command.assignments}
            for function in functions(script).values():
                if not self.commands.isdisjoint(function.calls):
                    self.variables |= _POSITIONAL
                if not self.commands.isdisjoint(function.printing):
                    self.commands.update(function.calls)
            for name, bindings in script.bindings.items():
                if any(
                    b.command in self.commands or (b.loop and any(map(self._takes, b.loop.words))) for b in bindings
                ):
                    self.variables.add(name)
            self.files |= {name for name, command in written if command in self.commands}
            if known == len(self.variables) + len(self.files):
                break

    def passed_by(self, command: Command) -> set[str]:
        """The variables of the code that a command starts: those it inherits, its arguments and any `NAME=value`."""
        if command not in self.commands:
            return self.variables - _POSITIONAL
        named = (name for word in command.words if self.may_hold(word.parts) for name in word.prefix.split("="))
        return self.variables | _POSITIONAL | set(filter(str.isidentifier, named))


class _Names:
    """What may hold a secret so far in a job: variables, and references such as `steps.login` in lower case."""

    def __init__(self) -> None:
        self.variables = set(map(str.upper, flows()["credential_variables"]))
        self.references: set[tuple[str, ...]] = {("github", "token")}
        self.files: set[str] = set()
        self.by_step: dict[Step, set[str]] = {}  # the variables that each starts with
        self.holders: dict[Step, dict[Frame, _Holders]] = {}  # for the frames that may touch a secret

    def is_held(self, read: Reference, variables: set[str]) -> bool:
        if read.path[0] == "env":
            return any(name.lower() == read.path[-1] for name in variables)
        return not is_identifier(read.name) if read.path[0] == "secrets" else read.path[:2] in self.references

    def is_in(self, text: Text) -> bool:
        return bool(text.expressions) and any(self.is_held(read, self.variables) for read in text.references)

    def given(self, *tables: Table) -> set[str]:
        return {name for each in tables for name, text in each.items() if self.is_in(text)}

    def is_pasted(self, use: Embedded, variables: set[str]) -> bool:
        return use.tree is not None and any(self.is_held(read, variables) for read in references(use.tree))

    def follow(self, step: Step, resolved: Resolved, frame: Frame) -> None:
        """Take in a frame, after the one that started it."""
        known, variables, caller = self.holders.get(step, {}), self.by_step[step], frame.caller
        if caller and caller.frame in known:
            variables = known[caller.frame].passed_by(caller.command)
        if frame.is_boundary and frame.container:
            variables = variables | set(frame.container.environment)  # also those given when it was started
        pasted = {use.start for use in frame.text.expressions if self.is_pasted(use, variables)}
        pasted |= {at for at, (outer, part) in frame.pasted.items() if outer in known and known[outer].may_hold([part])}
        makers = _credential_makers(resolved).get(frame, set())
        if pasted or makers or any(name in frame.text.text for name in (*variables, *self.files, "::add-mask::")):
            holders = self.holders.setdefault(step, {})[frame] = _Holders(set(variables), pasted, self.files)
            holders.commands |= makers
            if frame.script is not None:
                writes = ((name, by) for name, made in resolved.writes.items() for (_, by), _ in made)
                holders.spread(frame.script, [(name, by.command) for name, by in writes if by])
            for export in frame.exports:
                if holders.may_hold(export.value.parts):
                    self.add_export(step, export)

    def add_export(self, step: Step, export: Export) -> None:
        if export.target == ENV and export.name:
            self.variables.add(export.name)
        elif export.target == OUTPUT and step.id:
            self.references.add(("steps", step.id.text.lower()))


@kept
def _credential_makers(resolved: Resolved) -> dict[Frame, set[Command]]:
    found: dict[Frame, set[Command]] = {}
    for each in resolved.invocations:
        if "prints" in each.entry and any(printed.get("is_credential") for printed in each.entry["prints"]):
            found.setdefault(each.frame, set()).add(each.command)
    return found


def may_be_secret(dry_run: DryRun, job: Job, text: Text) -> bool:
    """Whether a text in one of the job's steps may give a secret. A workflow's inputs cannot hold one."""
    for read in text.references if text.expressions else ():
        context = read.path[0]
        if context == "secrets" and not is_identifier(read.name):
            return True
        if context in ("env", "steps", "inputs") and (
            job.action or (context != "inputs" and has_secrets(dry_run, job))
        ):
            return True
    return False


@analysis
def has_secrets(dry_run: DryRun, job: Job) -> bool:
    """Whether any value in a workflow's job may be a secret, a credential or masked."""
    fields = (*job.fields, *job.workflow.fields_by_job.get(None, ()))
    if any(read.path[0] == "secrets" or read.name == "github.token" for f in fields for read in f.text.references):
        return True
    for step in job.steps:
        if "outputs" in entries.action(step.action_name) or (step.uses and dry_run.calls.action(step)):
            return True
        if (code := code_of(step)) and "setSecret" in code.text:
            return True
    return bool(_names_in(dry_run, job).holders)


def _passed_to(dry_run: DryRun, action: Action, names: _Names) -> None:
    """What may be a secret where the action is used."""
    for user in dry_run.calls.users(action):
        names.variables |= names.given(user.job.workflow.env, user.job.env, user.env)
        for name, text in user.inputs.items():
            if may_be_secret(dry_run, user.job, text) or names.is_in(text):
                names.references.add(("inputs", name))
    names.references |= {
        ("inputs", n) for n, each in action.inputs.items() if each.default and names.is_in(each.default)
    }


@analysis
def _names_in(dry_run: DryRun, job: Job) -> _Names:
    names = _Names()
    names.variables |= names.given(job.workflow.env, job.env, *([job.container.env] if job.container else []))
    if job.action:
        _passed_to(dry_run, job.action, names)
    for step in job.steps:
        names.by_step[step] = names.variables | names.given(step.env)
        for resolved in resolutions(dry_run, step):
            # An action's script in another language masks in ways that are not followed.
            for frame in (frame for frame in resolved.frames if frame.script or step.run):
                names.follow(step, resolved, frame)
        if (
            step.uses
            and step.id
            and ("outputs" in entries.action(step.action_name) or names.given(step.inputs, step.env))
        ):
            names.references.add(("steps", step.id.text.lower()))
    return names


class SecretPrefilter(Prefilter):
    def __init__(self, dry_run: DryRun) -> None:
        self._dry_run = dry_run

    def admits(self, step: Step) -> bool:
        return step.run is None or step in _names_in(self._dry_run, step.job).holders

    def _holders(self, step: Step) -> dict[Frame, _Holders]:
        return _names_in(self._dry_run, step.job).holders.get(step, {})

    def may_hold(self, effect: Effect, parts: Iterable[Part]) -> bool:
        holders = self._holders(effect.step).get(effect.frame)
        return holders is not None and holders.may_hold(parts)

    def takers(self, run: StepRun) -> list[Invocation]:
        holders = self._holders(run.step)
        programs = super().takers(run) if holders else []
        return [each for each in programs if each.frame in holders and each.command in holders[each.frame].commands]

    def may_paste(self, step: Step, use: Embedded) -> bool:
        names = _names_in(self._dry_run, step.job)
        return names.is_pasted(use, names.by_step[step])
