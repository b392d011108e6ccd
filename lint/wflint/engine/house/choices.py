"""Try each value that a setting or a person can choose, where the dry run leaves several open.

Only one choice is made at a time, and all else stays unknown, as two values that vary may vary together.
"""

from collections.abc import Iterator

from wflint.api import OriginKind, Value
from wflint.engine.house.evaluation import Read
from wflint.engine.house.readings import Choice, Subject
from wflint.queries.token_use.forks import conditions

_PASSING_ON = (OriginKind.MATRIX, OriginKind.ENV)
_FREE = (OriginKind.VARIABLE, OriginKind.INPUT, OriginKind.OPEN_INPUT)
_FREE_CONTEXTS = ("github.repository", "github.event.inputs.")


def with_each_choice(subject: Subject, doubts: list[Read], reads_runner: bool) -> Iterator[Subject]:
    """The subject on each of its possible runners, and with each written value of a read that has several."""
    run = subject.run
    if reads_runner and run.runner.alternatives:
        asked = [value for each in run.runner.alternatives for value in (*each.labels, each.group) if value]
        if _is_free(subject, asked):
            yield from (subject._replace(choice=runner) for runner in run.runner.alternatives)
    for read in doubts:
        value = read.value
        # In a script, a branch that we cannot see may pick the value. `true` or `false` only says that we cannot tell.
        written = [each for each in value.options if isinstance(each, str | float) and each != ""]
        if len(value.options) > 1 and written and not read.name.startswith("command.") and _is_free(subject, [value]):
            for option in written:
                chosen = Value((option,), value.origins, None, value.written)
                yield subject._replace(choice=Choice(value.options, value.written, chosen))


def _is_free(subject: Subject, values: list[Value]) -> bool:
    """Whether `vars`, an input or the repository's name decides, and no `if` on the way depends on the same.

    A choice by a label, a fork or a script may be the very guard that the rule asks for.
    """
    origins = {(each.kind, each.name) for value in values for each in value.origins if each.kind not in _PASSING_ON}
    origins.discard((OriginKind.CONTEXT, "github.event_name"))
    if not origins or not all(kind in _FREE or name.startswith(_FREE_CONTEXTS) for kind, name in origins):
        return False
    guards = (each for each in conditions(subject.facts, subject.step_run or subject.run) if each.truth is None)
    return origins.isdisjoint((origin.kind, origin.name) for each in guards for origin in each.origins)
