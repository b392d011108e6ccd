"""What an action or a called workflow takes and gives, in one form for both."""

from copy import copy
from typing import NamedTuple

from wflint.catalog.releases import versions
from wflint.model.parts import Declaration
from wflint.model.workflow import Action, Job, Step, Workflow
from wflint.project.project import Project, analysis
from wflint.static.interfaces import interface
from wflint.static.signatures import signature


class Parameter(NamedTuple):
    """An input, a secret or an output. The catalog knows no `default` and no `description`."""

    name: str
    type: str = ""
    is_required: bool = False
    default: str | None = None
    description: str = ""
    is_deprecated: bool = False
    deprecation: str = ""

    @classmethod
    def of(cls, declared: Declaration) -> "Parameter":
        description = declared.text("description")
        default = declared.default.text if declared.default else None
        text = description.text if description else ""
        return cls(declared.name, declared.type or "", declared.is_required, default, text)

    @property
    def traits(self) -> list[str]:
        return [each for each in (self.type, "required" * self.is_required, "deprecated" * self.is_deprecated) if each]


class Used(NamedTuple):
    """By lower-case name. `definition` is None where only the catalog knows it.

    `guessed_from` is the newest release in the catalog, where that stands in for a version that it lacks.
    """

    inputs: dict[str, Parameter]
    secrets: dict[str, Parameter]
    outputs: dict[str, Parameter]
    runtime: str | None
    definition: Workflow | Action | None
    guessed_from: str = ""

    def passed_under(self, key: str | int) -> dict[str, Parameter]:
        return self.inputs if key == "with" else self.secrets if key == "secrets" else {}


@analysis
def used_by(project: Project, user: Job | Step) -> Used | None:
    if isinstance(user, Job):
        called = signature(project, user)
        if called is None:
            return None
        inputs, secrets, outputs = map(parameters, (called.inputs, called.secrets, called.outputs))
        return Used(inputs, secrets, outputs, None, project.calls.callee(user))
    known, guessed_from = interface(project, user), ""
    if known is None and user.uses and not user.uses.is_workflow and (recorded := versions(user.action_name)):
        guessed_from, updated = recorded[-1][1].tag, copy(user)
        updated.uses = user.uses._replace(ref=guessed_from)
        known = interface(project, updated)
    if known is None:
        return None
    action = known.action
    described = parameters(action.inputs) if action else {}
    inputs = {
        key: described.get(key, Parameter(each.name))._replace(
            type="boolean" * each.is_boolean,
            is_required=each.is_required,
            is_deprecated=each.is_deprecated,
            deprecation=each.deprecation,
        )
        for key, each in known.inputs.items()
    }
    outputs = parameters(action.outputs) if action else {key: Parameter(name) for key, name in known.outputs.items()}
    return Used(inputs, {}, outputs, known.runtime, action, guessed_from)


def parameters(declared: dict[str, Declaration]) -> dict[str, Parameter]:
    return {key: Parameter.of(each) for key, each in declared.items()}
