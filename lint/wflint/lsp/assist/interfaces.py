"""What an action or a called workflow takes and gives, in one form for both."""

from copy import copy
from typing import NamedTuple

from wflint.catalog.releases import versions
from wflint.effects.dry_run import DryRun
from wflint.model.parts import Declaration
from wflint.model.uses import Uses
from wflint.model.workflow import Action, Job, Step, Workflow
from wflint.project.checkouts import WrittenCheckout, checkout_holding
from wflint.project.project import analysis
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
def used_by(dry_run: DryRun, user: Job | Step) -> Used | None:
    if isinstance(user, Job):
        called = signature(dry_run, user)
        if called is None:
            return None
        inputs, secrets, outputs = map(parameters, (called.inputs, called.secrets, called.outputs))
        return Used(inputs, secrets, outputs, None, dry_run.calls.callee(user))
    known, guessed_from = interface(dry_run, user), ""
    if known is None and (nearest := _nearest(dry_run, user)):
        stand_in = copy(user)
        stand_in.uses = nearest
        known, guessed_from = interface(dry_run, stand_in), nearest.ref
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


def _nearest(dry_run: DryRun, step: Step) -> Uses | None:
    """What most likely has the same interface as an action that is not known. Too weak a ground for a finding."""
    uses = step.uses
    if uses is None or uses.is_workflow:
        return None
    if uses.kind == "local":
        held = checkout_holding(uses.path, ((folder, None) for folder in own_folders(dry_run, step) if folder))
        return uses._replace(kind="self", path=held[1]) if held else None
    recorded = versions(uses.name) if uses.name else []
    return uses._replace(ref=recorded[-1][1].tag) if recorded else None


def own_folders(dry_run: DryRun, step: Step) -> list[str]:
    """Where earlier steps check this repository out in some scenario, as by an input's default."""

    def may_be_own(checkout: WrittenCheckout) -> bool:
        named = checkout.repository
        if named is None or dry_run.calls.is_own(named):
            return True
        values = (value for _, value in dry_run.ask_step(checkout.step, lambda run: run.value(named)))
        return any(text.lower() == dry_run.repository.name for value in values for text in value.texts)

    return [
        each.folder for each in dry_run.calls.checkouts_before(step) if "${{" not in each.folder and may_be_own(each)
    ]


def parameters(declared: dict[str, Declaration]) -> dict[str, Parameter]:
    return {key: Parameter.of(each) for key, each in declared.items()}
