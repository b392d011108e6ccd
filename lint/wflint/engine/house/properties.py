"""All that a house rule can read. Evaluation, the check of the config, the manual and completion share this table."""

from collections.abc import Callable, Collection
from typing import NamedTuple

from wflint.api import Value
from wflint.catalog import github
from wflint.catalog.accelerators import accelerators
from wflint.effects.steps import steps_of
from wflint.engine.house import commands, jobs, steps
from wflint.engine.house.readings import ELSEWHERE, UNSET, Subject, as_written, listed
from wflint.queries.token_use.permissions import LEVELS, Token, scopes, token

KINDS = ("workflow", "job", "step", "command")  # a rule for one of these reads it and those before it
# GitHub's own contexts, by the first kind that has them.
CONTEXTS = {
    "workflow": ("github", "inputs", "vars"),
    "job": ("matrix", "needs", "runner", "env"),
    "step": ("steps",),
    "command": (),
}
FUNCTIONS = {
    "all(list, test)": "Whether the test holds for every item.",
    "any(list, test)": "Whether the test holds for some item.",
    "count(list, test)": "The number of items for which it holds. Without a test, of all items.",
    "matches(text, 'pattern')": "Whether a Python regular expression is found in the text. Case counts.",
    "contains(whole, part)": "Whether a list has an item, a mapping a key, or a text a part.",
    "startsWith(text, start)": "Whether the text starts so.",
    "endsWith(text, end)": "Whether the text ends so.",
    "case(test, a, b)": "`a` if the test holds, or else `b`.",
    "format(template, ...)": "The template with `{0}`, `{1}` and so on filled in.",
    "join(list, separator)": "The items as one text.",
    "fromJSON(text)": "The value that the text spells, such as a list for `contains`.",
    "toJSON(value)": "The value as JSON.",
}
Names = Callable[[], Collection[str]]


class Property(NamedTuple):
    """`type` is text, number, boolean, mapping, list, or a list `of jobs`, `of steps` or `of commands`.

    `choices` are all that its text, items or members can be, and `key_names` all that a mapping can have.
    `member` reads one key of a mapping, where that needs less than the whole. `having` gives a list with at least
    the items that equal a text, likewise.
    """

    name: str
    type: str
    meaning: str
    get: Callable[[Subject], Value]
    choices: Names | None = None
    key_names: Names | None = None
    member: Callable[[Subject, str], Value] | None = None
    having: Callable[[Subject, str], Value] | None = None

    @property
    def item_kind(self) -> str | None:
        """Such as 'step', for a list of steps."""
        return self.type[len("list of ") : -1] if self.type.startswith("list of ") else None


def _names(text: str) -> Names:
    return text.split


def event_names() -> Collection[str]:
    return github.events()["events"]


def _job_key(key: str) -> jobs.Getter:
    return lambda s: jobs.under(s, s.job.node, key)


def _container_key(key: str) -> jobs.Getter:
    return jobs.with_steps(lambda s: jobs.under(s, s.job.container.node, key) if s.job.container else UNSET)


def _uses(name: str) -> jobs.Getter:
    return lambda s: steps.of_uses(s.step.step, name)


def _calls(name: str) -> jobs.Getter:
    return lambda s: steps.of_uses(s.job, name)


def _number(number: float | None) -> float | None:
    return None if number is None else float(number)


_LEVELS = _names(" ".join(LEVELS))
_GATES = _names("label author origin merge review environment check")
_CONCURRENCY = _names("group cancel-in-progress queue")
_STRATEGY = _names("matrix fail-fast max-parallel")
_EFFECTS = steps.EFFECTS.keys
_own = jobs.with_steps

# fmt: off
_TABLE = [
    Property("workflow.name", "text", "Its `name`.", lambda s: as_written(s.workflow.name)),
    Property("workflow.run-name", "text", "Its `run-name`.", lambda s: jobs.under(s, s.workflow.node, "run-name")),
    Property("workflow.path", "text", "Its file, such as `.github/workflows/ci.yml`.",
             lambda s: Value.of(s.facts.repository.relative(s.workflow.file.path))),
    Property("workflow.events", "list", "The events under `on`.", jobs.events, event_names),
    Property("workflow.on", "mapping", "Its `on`, as in `workflow.on.push.branches`.", jobs.triggers,
             key_names=event_names),
    Property("workflow.permissions", "mapping", "Its own `permissions`: the level of each scope.",
             lambda s: jobs.permissions(Token(s.workflow.permissions)), _LEVELS, scopes,
             jobs.declared_level),
    Property("workflow.concurrency", "mapping", "Its `concurrency`.",
             lambda s: jobs.concurrency(s, s.workflow.concurrency), key_names=_CONCURRENCY),
    Property("workflow.defaults", "mapping", "Its `defaults`.",
             lambda s: jobs.under(s, s.workflow.node, "defaults"), key_names=_names("run")),
    Property("workflow.env", "mapping", "Its `env`.", lambda s: jobs.settings(s, s.workflow.env)),
    Property("workflow.jobs", "list of jobs", "The jobs that can run, once for each matrix leg.", jobs.legs),

    Property("job.id", "text", "Its key under `jobs`.", lambda s: Value.of(s.job.id)),
    Property("job.name", "text", "Its `name`.", lambda s: jobs.evaluated(s, s.job.name)),
    Property("job.if", "text", "Its `if`, as written.", lambda s: as_written(s.job.condition)),
    Property("job.needs", "list", "The ids under `needs`.", lambda s: listed(map(as_written, s.job.needs))),
    Property("job.uses", "text", "The workflow that it calls, with the ref.", _calls("uses")),
    Property("job.owner", "text", "The owner of that workflow, if it is a remote one.", _calls("owner")),
    Property("job.ref", "text", "What follows its `@`.", _calls("ref")),
    Property("job.pinned", "boolean", "Whether it is local, or named by a commit.", _calls("pinned")),
    Property("job.with", "mapping", "The inputs that it passes to that workflow.",
             lambda s: jobs.settings(s, s.job.inputs)),
    Property("job.runs-on", "text or list", "Its runner's label, a list of several, or else the group.",
             _own(jobs.runs_on)),
    Property("job.labels", "list", "Its runner's labels.", _own(jobs.labels)),
    Property("job.runs-on.labels", "list", "The same.", _own(jobs.labels)),
    Property("job.runs-on.group", "text", "Its runner's group.", _own(lambda s: s.runner.group or UNSET)),
    Property("job.hosted", "boolean", "Whether it runs on one of GitHub's standard images.",
             jobs.of_runner(lambda runner: runner.is_hosted)),
    Property("job.accelerator", "text", "The vendor of its runner's GPUs or other devices, if it has any.",
             _own(jobs.accelerator), lambda: [*accelerators()["vendors"], "other"]),
    Property("job.accelerator-model", "text", "Their model, such as `A100`.",
             jobs.of_runner(lambda runner: "" if runner.accelerator.is_present is False else runner.accelerator.model)),
    Property("job.accelerator-count", "number", "How many there are.",
             jobs.of_runner(lambda runner: _number(runner.accelerator.quantity))),
    Property("job.cost-per-hour", "number", "Its runner's price, where that is known.",
             jobs.of_runner(lambda runner: _number(runner.cost_per_hour))),
    Property("job.timeout-minutes", "number", "Its limit. If that is not set, it compares as GitHub's 360.",
             _own(jobs.timeout)),
    Property("job.continue-on-error", "boolean", "Its `continue-on-error`.",
             lambda s: jobs.switch(s, s.job.continue_on_error)),
    Property("job.permissions", "mapping", "The level of each scope of its token, from the job, workflow or caller.",
             lambda s: jobs.permissions(token(s.run)), _LEVELS, scopes,
             lambda s, scope: jobs.level(token(s.run), scope.lower())),
    Property("job.write-scopes", "list", "The scopes that its token may write.", jobs.writes, scopes),
    Property("job.secrets", "list", "The names of the secrets that it gets, without `GITHUB_TOKEN`. `*` is all.",
             jobs.secrets),
    Property("job.reached-by-forks", "boolean", "Whether a fork's pull request can start it.",
             lambda s: jobs.is_reached_by_forks(s, s.run)),
    Property("job.privileged", "boolean", "Whether an outsider can cause the event, and the run still has secrets.",
             jobs.is_privileged),
    Property("job.behind-label", "boolean", "Whether it waits for a label: itself, by what it needs, or by a caller.",
             lambda s: jobs.is_behind_label(s, s.run)),
    Property("job.gates", "list", "What an outsider must pass on the way to it.",
             lambda s: jobs.gate_kinds(s, s.run), _GATES),
    Property("job.environment", "text", "The name of its `environment`.", _own(jobs.environment)),
    Property("job.environment.name", "text", "The same.", _own(jobs.environment)),
    Property("job.container", "text", "The image of its `container`.", _own(jobs.container)),
    Property("job.container.image", "text", "The same.", _own(jobs.container)),
    Property("job.container.options", "text", "That container's `options`.", _container_key("options")),
    Property("job.container.volumes", "list", "Its `volumes`.", _container_key("volumes")),
    Property("job.container.credentials", "mapping", "Its `credentials`.", _container_key("credentials")),
    Property("job.services", "mapping", "Its `services`.", _own(_job_key("services"))),
    Property("job.images", "list", "The images of its container, its services and its steps.", _own(jobs.images)),
    Property("job.concurrency", "mapping", "Its `concurrency`.",
             lambda s: jobs.concurrency(s, s.job.concurrency), key_names=_CONCURRENCY),
    Property("job.strategy", "mapping", "Its `strategy`.", _job_key("strategy"), key_names=_STRATEGY),
    Property("job.strategy.fail-fast", "boolean", "True unless it is turned off.",
             lambda s: jobs.switch(s, s.job.strategy.text("fail-fast") if s.job.strategy else None, default=True)),
    Property("job.legs", "number", "The size of its matrix, or 1.", jobs.size),
    Property("job.defaults", "mapping", "Its `defaults`.", _own(_job_key("defaults")), key_names=_names("run")),
    Property("job.env", "mapping", "Its `env`, over the workflow's.",
             _own(lambda s: jobs.settings(s, s.job.env, s.workflow.env))),
    Property("job.outputs", "mapping", "Its `outputs`.", _own(_job_key("outputs"))),
    Property("job.steps", "list of steps", "The steps that can run, each composite action followed by its own.",
             _own(lambda s: steps.parts(s, steps_of(s.run)))),
    Property("job.commands", "list of commands", "The commands of those steps.",
             _own(lambda s: listed(jobs.of_steps(s, commands.commands_of)))),
    Property("job.effects", "list", "What those steps do.",
             jobs.effects, _EFFECTS, having=jobs.effects),
    Property("runner.environment", "text", "As `job.hosted`, in GitHub's words.",
             jobs.of_runner(lambda runner: {True: "github-hosted", False: "self-hosted", None: None}[runner.is_hosted]),
             _names("github-hosted self-hosted")),

    Property("step.id", "text", "Its `id`.", lambda s: as_written(s.step.step.id)),
    Property("step.name", "text", "Its `name`.", lambda s: steps.evaluated(s, s.step.step.name)),
    Property("step.if", "text", "Its `if`, as written.", lambda s: as_written(s.step.step.condition)),
    Property("step.uses", "text", "Its `uses`, such as `actions/checkout@v5`.", _uses("uses")),
    Property("step.action", "text", "The same without the ref, such as `actions/checkout`.", _uses("action")),
    Property("step.owner", "text", "The owner of a remote action, such as `actions`.", _uses("owner")),
    Property("step.ref", "text", "What follows the `@`.", _uses("ref")),
    Property("step.pinned", "boolean", "Whether it is local, or named by a commit or a digest.", _uses("pinned")),
    Property("step.with", "mapping", "The inputs that it passes. An action's defaults are not among them.",
             steps.inputs, member=steps.input_),
    Property("step.run", "text", "Its script, as written.", lambda s: as_written(s.step.step.run)),
    Property("step.shell", "text", "The program that runs the script, such as `bash` or `pwsh`.", steps.shell),
    Property("step.working-directory", "text", "Its own, or the default.",
             lambda s: steps.evaluated(s, s.step.step.directory_setting)),
    Property("step.env", "mapping", "Its variables, from every `env` above it and from `GITHUB_ENV`.",
             steps.variables, member=steps.variable),
    Property("step.timeout-minutes", "number",
             "Its limit, or that of the step that uses its action. If that is not set, it compares as the job's.",
             steps.timeout),
    Property("step.continue-on-error", "boolean", "Its `continue-on-error`.", steps.ignores_failure),
    Property("step.secrets", "list", "The names of the secrets in its inputs, script and variables.", steps.secrets),
    Property("step.reached-by-forks", "boolean", "As for the job, with the step's own `if`.",
             lambda s: jobs.is_reached_by_forks(s, s.step)),
    Property("step.behind-label", "boolean", "As for the job, with the step's own `if`.",
             lambda s: jobs.is_behind_label(s, s.step)),
    Property("step.images", "list", "The images that it runs, pulls or builds on, save those that the job has made.",
             lambda s: listed(steps.images(s))),
    Property("step.commands", "list of commands", "What it runs, also in the scripts and make targets that it calls.",
             lambda s: listed(commands.commands_of(s))),
    Property("step.effects", "list", "What it does, by whichever action or program.",
             lambda s: listed(steps.effects(s._replace(invocation=None))), _EFFECTS),
    Property("step.earlier", "list of steps", "The steps that can run before it.",
             lambda s: ELSEWHERE if s.job.action else steps.parts(s, s.step.earlier)),

    Property("command.program", "text", "Without a folder or a version: `/usr/bin/pip3` is `pip`.", commands.program),
    Property("command.subcommand", "text", "Its first operand, such as `install`.", commands.subcommand),
    Property("command.args", "list", "All words after the program, with variables filled in.", commands.args),
    Property("command.operands", "list", "Those that are neither options nor their values.", commands.operands),
    Property("command.options", "list", "Its flags, such as `--index-url`, without their values.", commands.options),
    Property("command.option", "mapping", "The value of each, as in `command.option['--index-url']`.",
             commands.option_values, member=commands.option_value),
    Property("command.line", "text", "The program and its arguments, separated by spaces.", commands.line),
    Property("command.script", "text", "The file that it runs, as in `python ci/test.py` or `./build.sh`.",
             commands.script),
    Property("command.launchers", "list", "The programs that start it, such as `sudo` or `uv`.", commands.launchers),
    Property("command.piped-from", "list", "The programs before it in a pipe, as `curl` in `curl URL | sh`.",
             commands.piped_from),
    Property("command.env", "mapping", "Its variables: the step's, and what the script sets.",
             steps.variables, member=commands.variable),
    Property("command.image", "text", "The image that it runs or pulls.", commands.image),
    Property("command.effects", "list", "What it does.", lambda s: listed(steps.effects(s)), _EFFECTS),
    Property("command.file", "text", "The file that it is written in.", commands.file),
]
# fmt: on
# How the names of those start that depend on the runner.
OF_RUNNER = ("job.runs-on", "job.labels", "job.hosted", "job.accelerator", "job.cost-per-hour", "runner.")
# Likewise for those that read many steps or conditions.
COSTLY = ("job.reached-by", "job.behind-label", "job.gates", "job.images", "job.steps", "job.commands", "job.effects")
PROPERTIES = {each.name: each for each in _TABLE}


def contexts_for(kind: str) -> list[str]:
    """The names with which an expression about this kind of subject may start."""
    return [name for each in KINDS[: KINDS.index(kind) + 1] for name in (each, *CONTEXTS[each])]


def property_at(path: tuple[str, ...]) -> tuple[Property, int] | None:
    """The property with which a lower-case path starts, and how many of its parts name that."""
    for size in (3, 2):
        if len(path) >= size and (found := PROPERTIES.get(".".join(path[:size]))):
            return found, size
    return None
