"""Which environment variables a step can have, in any scenario."""

import re
from collections.abc import Iterator
from fnmatch import fnmatchcase, translate
from functools import cache, cached_property

from wflint.analysis.dryrun.timeline import Site, Timeline
from wflint.analysis.facts import Facts, analysis
from wflint.analysis.scripts.programs import is_self_contained
from wflint.model.text import Table
from wflint.model.workflow import Definition, Step
from wflint.shell.exports import ENV
from wflint_schemas import table


@cache
def _names(key: str) -> re.Pattern[str]:
    return re.compile("|".join(map(translate, table("environment")[key])))


def is_listed(key: str, name: str) -> bool:
    """Whether a name matches a list of the table `environment`."""
    return _names(key).match(name) is not None


def is_built_in(name: str) -> bool:
    """Whether the runner or any machine sets it. Such variables are not in the `env` context."""
    return name in _built_in()


@cache
def _built_in() -> frozenset[str]:
    return frozenset(table("environment")["set_by_runner"] + table("environment")["set_by_every_machine"])


def exported_by(step: Step) -> list[str] | None:
    """Patterns for the variables that the step's action sets. None where it may set any."""
    known, name = table("environment"), step.action_name
    if name in known["opaque_actions"]:
        script = step.inputs.get("script")
        return None if script is None or re.search(r"exportVariable|require\(|import\(|GITHUB_ENV", script.text) else []
    by_action: dict[str, list[str]] = known["exported_by_actions"]
    return by_action.get(name, by_action.get(name.partition("/")[0] + "/*"))


def runs_unknown_code(step: Step) -> bool:
    """Whether its script starts something that may write to the runner's files."""
    if step.script is None:
        return True
    functions = {block.name for block in step.script.blocks if block.kind == "function"}
    return not all(is_self_contained(command) or command.name in functions for command in step.script.commands)


def env_tables(definition: Definition) -> Iterator[Table]:
    jobs = definition.all_jobs
    if jobs:
        yield jobs[0].workflow.env
    for job in jobs:
        yield job.env
        yield from (container.env for container in (job.container, *job.services) if container)
        yield from (step.env for step in job.steps)


class Environment:
    """Of one timeline. Every step that may set a variable is taken to do so, whatever its `if`."""

    def __init__(self, timeline: Timeline) -> None:
        self.timeline = timeline

    def tables(self, site: Site) -> list[Table]:
        """The `env` keys that reach a step's process, nearest first."""
        job = self.timeline.job
        shared = [job.env, job.workflow.env, *([job.container.env] if job.container else [])]
        return [*(each.step.env for each in (site, *site.callers)), *shared]

    def writer_before(self, order: int, name: str | None) -> Site | None:
        writers = self.timeline.env_writers(name)
        return writers[0] if writers and writers[0].order < order else None

    def has(self, site: Site, name: str, sees_step_env: bool = True) -> bool:
        """Whether `env` or an earlier script sets the name, or may."""
        is_declared = any(name in names or names.is_open for names in self.tables(site)[0 if sees_step_env else 1 :])
        return is_declared or self.writer_before(site.order, name) is not None

    def has_unnamed_writes(self, site: Site) -> bool:
        return self.writer_before(site.order, None) is not None

    @cached_property
    def _actions(self) -> list[tuple[int, list[str] | None]]:
        return [(s.order, exported_by(s.step)) for s in self.timeline.sites if s.step.uses and s.inner is None]

    @cached_property
    def _patterns(self) -> dict[str, int]:
        return {pattern: order for order, patterns in reversed(self._actions) for pattern in patterns or ()}

    def action_exports(self, order: int, name: str) -> bool:
        return any(first < order and fnmatchcase(name, pattern) for pattern, first in self._patterns.items())

    @cached_property
    def opaque_orders(self) -> list[int]:
        """Where something runs that may set any variable."""
        scripts = (
            site.order
            for site in self.timeline.sites
            if site.step.run
            and (runs_unknown_code(site.step) or any(e.target == ENV and e.name is None for e in site.step.exports))
        )
        return sorted([*scripts, *(order for order, patterns in self._actions if patterns is None)])

    def is_opaque_before(self, site: Site) -> bool:
        return bool(self.opaque_orders) and self.opaque_orders[0] < site.order


@analysis
def environment(facts: Facts, timeline: Timeline) -> Environment:
    return Environment(timeline)


def own_site(facts: Facts, step: Step) -> Site:
    return facts.dry_run.timeline(step.job).frame.sites[step.index]


def is_provided(facts: Facts, step: Step, name: str) -> bool:
    """Whether the workflow or the runner is seen to set a variable for a step."""
    site = own_site(facts, step)
    known = environment(facts, site.timeline)
    is_declared = any(name in names for names in known.tables(site))
    return is_declared or is_built_in(name) or known.writer_before(site.order, name) is not None
