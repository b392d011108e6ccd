"""What an action takes and gives: from its definition where that is at hand, else from the catalog."""

from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from wflint.catalog import entries
from wflint.catalog.releases import ABBREVIATED, ANY, is_moving, may_have_moved, release, releases
from wflint.catalog.upkeep import upkeep
from wflint.expr.syntax import Comparison, Logical, Not
from wflint.model.text import Text
from wflint.model.workflow import Action, Step
from wflint.project.project import Project, analysis
from wflint.source.file import Problem
from wflint.wording import code


class Input(NamedTuple):
    """`is_required`: it must be passed, as it has no default. `deprecation` is the action's own message, if known.

    `is_boolean`: its default or the source shows it to be a switch. `is_strict`: the action reads it with the
    toolkit's `getBooleanInput`, which fails on anything but `true` and `false`.
    """

    name: str
    is_required: bool = False
    is_deprecated: bool = False
    deprecation: str = ""
    is_boolean: bool = False
    is_strict: bool = False

    def fits(self, value: Text) -> bool:
        """Whether a fix may give it this value. A switch takes only what is surely `true` or `false`."""
        if not self.is_boolean:
            return True
        return isinstance(value.tree, (Comparison, Not)) or (value.literal or "").lower() in ("true", "false")


class Interface(NamedTuple):
    """`inputs` and `outputs` are keyed in lower case; an output's value is its name as written.

    `runtime` is `runs.using` in lower case. `action` is the definition, if one was read.
    `may_be_stale`: this is the table's record of a moving tag, which may have gained inputs and outputs since.
    `follows_newest`: that tag is the one under which new releases appear.
    `has_open_outputs`: the action may set outputs that it does not declare.
    `may_set_others`: its source, which could rule that out, is unread or computes the names of outputs.
    `other_inputs`: those that its source reads without declaring them; `*` for all that it is given.
    """

    inputs: dict[str, Input]
    outputs: dict[str, str]
    runtime: str | None
    action: Action | None = None
    may_be_stale: bool = False
    follows_newest: bool = False
    has_open_outputs: bool = False
    may_set_others: bool = False
    other_inputs: frozenset[str] = frozenset()


@analysis
def interface(project: Project, step: Step) -> Interface | None:
    """None for an action, or a version of one, that wflint does not know."""
    if step.uses is None:
        return None
    if action := project.calls.action(step):
        found = interface_of(action)
    elif (described := entries.action(step.action_name).get("interface")) is not None:
        found = _described_interface(described)
    elif not step.uses.is_workflow and (known := release(step.uses)):
        found = _recorded_interface(step.action_name, known.commit)
        found = found._replace(may_be_stale=is_moving(step.uses), follows_newest=may_have_moved(step.uses))
    else:
        return None
    return found._replace(has_open_outputs=True) if upkeep(step.action_name).get("sets_undeclared_outputs") else found


def interface_of(action: Action) -> Interface:
    inputs = {}
    for key, declared in action.inputs.items():
        message = declared.text("deprecationMessage")
        is_required = declared.is_required and declared.default is None
        is_boolean = declared.default is not None and declared.default.text.lower() in ("true", "false")
        deprecation = message.text.strip() if message else ""
        inputs[key] = Input(declared.name, is_required, message is not None, deprecation, is_boolean)
    outputs = {key: declared.name for key, declared in action.outputs.items()}
    runtime = action.using.text.lower() if action.using else None
    return Interface(inputs, outputs, runtime, action=action, has_open_outputs=_is_open(runtime, outputs))


def _described_interface(described: entries.ActionInterface) -> Interface:
    lists = [described.get("required", []), described.get("deprecated", [])]
    lists += [described.get("booleans", []), described.get("strict", [])]
    required, deprecated, booleans, strict = ({name.lower() for name in names} for names in lists)
    names = {name.lower(): name for names in (*lists, described.get("inputs", [])) for name in names}
    return Interface(
        {
            key: Input(name, key in required, key in deprecated, "", key in booleans | strict, key in strict)
            for key, name in names.items()
        },
        {name.lower(): name for name in described.get("outputs", ())},
        described.get("using", "").lower() or None,
        has_open_outputs="outputs" not in described,
        other_inputs=frozenset(() if "inputs" in described else [ANY]),
    )


@cache
def _recorded_interface(action: str, commit: str) -> Interface:
    known = releases(action)[commit[:ABBREVIATED]]
    required, deprecated, booleans, strict = map(known.words, ("required", "deprecated", "booleans", "strict"))
    inputs = {
        name.lower(): Input(name, name in required, name in deprecated, "", name in booleans, name in strict)
        for name in known.words("inputs")
    }
    outputs, others = {name.lower(): name for name in known.words("outputs")}, known.words("other_outputs")
    runtime = known.entry.get("using")
    return Interface(
        inputs,
        outputs | {name.lower(): name for name in others if name != ANY},
        runtime,
        has_open_outputs=_is_open(runtime, outputs),
        may_set_others=ANY in others and upkeep(action).get("sets_undeclared_outputs", True),
        other_inputs=frozenset(map(str.lower, known.words("other_inputs"))),
    )


def _is_open(runtime: str | None, outputs: dict[str, str]) -> bool:
    """Only a composite action must declare its outputs. Another that declares some is taken at its word."""
    return runtime != "composite" and not outputs


def inputs_read(action: Action, plainly: bool = False) -> set[str] | None:
    """The inputs that a composite action's expressions read; None if they may read any.

    `plainly` leaves out an input that the action tests somewhere, which shows that it expects it to be empty at times.
    """
    read, tested = set(), set()
    for field in action.fields:
        text = field.text
        if any(embedded.tree is None for embedded in text.expressions):
            return None
        tests = [
            child for node in text.nodes if isinstance(node, (Logical, Comparison, Not)) for child in node.children
        ]
        for found in text.reads("inputs"):
            if len(found.path) < 2 or found.path[1] in ("*", "?"):
                return None
            read.add(found.path[1])
            if text.is_condition or found.node in tests:
                tested.add(found.path[1])
    return read - tested if plainly else read


def check_inputs_read(project: Project, action: Action) -> Iterator[Problem]:
    read = inputs_read(action)
    for key, declared in action.inputs.items():
        if read is None or key in read or declared.text("deprecationMessage"):
            continue
        passed = [step.inputs[key] for step in project.calls.users(action) if key in step.inputs]
        message = f"this action never reads its input {code(declared.name)}"
        message += ", so what is passed for it has no effect" if passed else ""
        help = f"read it as {code('${{ inputs.' + declared.name + ' }}')}, or remove it"
        yield Problem(
            "unused-action-input",
            declared.span,
            message,
            help,
            tuple(text.key_span.label("passed here") for text in passed),
        )
