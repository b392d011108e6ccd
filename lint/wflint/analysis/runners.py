"""What machine a job runs on."""

import re
from typing import TYPE_CHECKING, NamedTuple

from wflint.expr.values import Array, Object, Value, display
from wflint_schemas import table

if TYPE_CHECKING:
    from wflint.analysis.dryrun.runs import JobRun


class Runner(NamedTuple):
    """`os` and `arch` are spelt as `runner.os` and `runner.arch` are. None is unknown."""

    labels: tuple[Value, ...] = ()
    group: Value | None = None
    os: str | None = None
    arch: str | None = None
    is_hosted: bool | None = None


def resolve_runner(run: "JobRun") -> Runner:
    if run.job.runs_on is None:
        return Runner()
    target, group = run.value_of(run.job.runs_on.node), None
    if isinstance(mapping := target.only, Object):
        target, group = mapping.members.get("labels", Value.of(Array([]))), mapping.members.get("group")
    labels = tuple(only.items) if isinstance(only := target.only, Array) else (target,)
    facts = table("runners")
    hosted = facts["hosted"].get((labels[0].text or "").lower()) if len(labels) == 1 and group is None else None
    if hosted:
        return Runner(labels, group, hosted["os"], hosted["arch"], True)
    return Runner(labels, group, _by_token(labels, facts["os_tokens"]), _by_token(labels, facts["arch_tokens"]))


def _by_token(labels: tuple[Value, ...], meanings: dict[str, str]) -> str | None:
    for label in labels:
        found = {
            next((meanings[token] for token in re.split(r"[-./=]", display(option).lower()) if token in meanings), None)
            for option in label.options
        }
        if len(found) == 1 and None not in found:
            return found.pop()
    return None
