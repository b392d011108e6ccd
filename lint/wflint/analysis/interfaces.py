"""What an action takes and gives: from its definition where that is at hand, else from the table of its releases."""

from typing import NamedTuple

from wflint.analysis.facts import Facts, analysis
from wflint.analysis.releases import Release, Version, is_moving, release, version
from wflint.model.workflow import Action, Step
from wflint_schemas import table

__all__ = ["Input", "Interface", "Version", "interface", "interface_of", "version"]


class Input(NamedTuple):
    """`is_required`: it must be passed, as it has no default. `deprecation` is the action's own message, if known."""

    name: str
    is_required: bool = False
    is_deprecated: bool = False
    deprecation: str = ""


class Interface(NamedTuple):
    """`inputs` and `outputs` are keyed in lower case; an output's value is its name as written.

    `runtime` is `runs.using` in lower case. `action` is the definition, if one was read.
    `may_be_stale`: this is the table's record of a moving tag, which may have gained inputs and outputs since.
    `has_open_outputs`: the action may set outputs that it does not declare.
    """

    inputs: dict[str, Input]
    outputs: dict[str, str]
    runtime: str | None
    version: Version | None = None
    action: Action | None = None
    may_be_stale: bool = False
    has_open_outputs: bool = False


@analysis
def interface(facts: Facts, step: Step) -> Interface | None:
    """None for an action, or a version of one, that wflint does not know."""
    if step.uses is None:
        return None
    is_dynamic = step.action_name in table("actions")["sets_undeclared_outputs"]
    if action := facts.calls.action(step):
        found = interface_of(action)
        return found._replace(version=version(step.uses), has_open_outputs=is_dynamic or found.has_open_outputs)
    if known := release(step.uses):
        found = recorded_interface(known)
        return found._replace(
            version=version(step.uses),
            may_be_stale=is_moving(step.uses),
            has_open_outputs=is_dynamic or found.has_open_outputs,
        )
    return None


def interface_of(action: Action) -> Interface:
    inputs = {}
    for key, declared in action.inputs.items():
        message = declared.text("deprecationMessage")
        is_required = declared.is_required and declared.default is None
        inputs[key] = Input(declared.name, is_required, message is not None, message.text.strip() if message else "")
    outputs = {key: declared.name for key, declared in action.outputs.items()}
    runtime = action.using.text.lower() if action.using else None
    return Interface(inputs, outputs, runtime, action=action, has_open_outputs=_is_open(runtime, outputs))


def recorded_interface(known: Release) -> Interface:
    names = {key: known.entry.get(key, "").split() for key in ("inputs", "required", "deprecated", "outputs")}
    inputs = {n.lower(): Input(n, n in names["required"], n in names["deprecated"]) for n in names["inputs"]}
    outputs = {name.lower(): name for name in names["outputs"]}
    runtime = known.entry.get("using")
    return Interface(inputs, outputs, runtime, has_open_outputs=_is_open(runtime, outputs))


def _is_open(runtime: str | None, outputs: dict[str, str]) -> bool:
    """Only a composite action must declare its outputs. Another that declares some is taken at its word."""
    return runtime != "composite" and not outputs
