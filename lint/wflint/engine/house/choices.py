"""Try each value that a setting or a person can choose, where the dry run leaves several open.

Only one choice is made at a time, and all else stays unknown, as two values that vary may vary together.
"""

from collections.abc import Iterator

from wflint.api import OriginKind, Value
from wflint.engine.house.evaluation import Read
from wflint.engine.house.readings import Choice, Subject, place_of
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
        # In a script, a branch that we cannot see may pick the value.
        if (written := _written(value)) and not read.name.startswith("command.") and _is_free(subject, [value]):
            yield from (subject._replace(choice=_chosen(value, each)) for each in written)


def one_by_one(read: Read) -> list[Read]:
    """For a read that breaks a rule whichever of its values it has: one for each, if they are written apart."""
    written = _written(read.value)
    if len(written) < len(read.value.options) or len(set(map(place_of, written))) < len(written):
        return [read]
    return [
        Read(read.name, each, read.subject._replace(choice=_chosen(read.value, each)), read.is_item) for each in written
    ]


def _chosen(value: Value, option: Value) -> Choice:
    return Choice(value.options, value.written, option)


def _written(value: Value) -> list[Value]:
    """Each text and number of a value that has several. `true` or `false` only says that we cannot tell."""
    options = value.options if len(value.options) > 1 else ()
    return [
        Value((each,), value.origins, None, value.written)
        for each in options
        if isinstance(each, str | float) and each != ""
    ]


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
