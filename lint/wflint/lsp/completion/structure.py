"""The keys and values that a workflow or an action takes at one place."""

from wflint.catalog import github
from wflint.effects.dry_run import DryRun
from wflint.lsp.assist.interfaces import Parameter, used_by
from wflint.lsp.assist.places import job_at, step_at
from wflint.lsp.completion import repository_names
from wflint.lsp.completion.contexts import Contexts
from wflint.lsp.completion.offer import Offer, not_listed, of_parameter, offers, schema_keys
from wflint.model.schema_places import SchemaPlace, node_at
from wflint.model.text import texts_of
from wflint.model.workflow import Action, Job, Step, Workflow
from wflint.source.nodes import KeyPath, Mapping, Scalar, entries, items

_SHELLS = ("bash", "sh", "pwsh", "powershell", "cmd", "python")


class DefinitionPlace:
    def __init__(self, dry_run: DryRun, definition: Workflow | Action, path: KeyPath) -> None:
        self._dry_run = dry_run
        self._definition = definition
        self._path = path
        self._schema_name = "action" if isinstance(definition, Action) else "workflow"
        self._job = job_at(definition, path)
        self._step = step_at(definition, path)
        self._node = node_at(definition.node, path)
        self._owner = self._step or (None if isinstance(definition, Action) else self._job)
        self._inner = path[len(self._owner.path) :] if self._owner else path
        self.has_keys = isinstance(self._node, Mapping)
        is_hook = path in (("runs", "pre-if"), ("runs", "post-if"))
        self.is_condition = is_hook or (self._owner is not None and self._inner in (("if",), ("snapshot", "if")))

    def expressions(self) -> Contexts | None:
        contexts = Contexts(self._dry_run, self._definition, self._path)
        return contexts if contexts.slot.names else None

    def _schema(self, without: str = "") -> SchemaPlace:
        return SchemaPlace(self._schema_name, self._definition.node, self._path, without)

    def keys(self, replaced: str) -> list[Offer]:
        written = {entry.key.text.lower() for entry in entries(self._node)} - {replaced.lower()}
        found = self._named_keys(written)
        if found is None:
            place = self._schema(replaced)
            found = schema_keys(place, place.definitions)
        return [each for each in found if each.label.lower() not in written]

    def _named_keys(self, written: set[str]) -> list[Offer] | None:
        """Those that the schema leaves to the data or to another file."""
        match self._owner, self._inner:
            case (None, ("on",)) if isinstance(self._definition, Workflow):
                return [Offer(name, "event", takes_block=True) for name in github.events()["events"]]
            case (None, ("on", str(name))) if name not in ("workflow_call", "workflow_dispatch"):
                event = github.event(name)
                has_types = event and (event["types"] or event.get("has_custom_types"))
                # A filter and its `-ignore` exclude each other.
                taken = {key.removesuffix("-ignore") for key in written}
                filters = [key for key in github.filters(name) if key.removesuffix("-ignore") not in taken]
                return offers(["types"] * bool(has_types) + filters, "property")
            case (None | Job(), ("permissions",)) if isinstance(self._definition, Workflow):
                scopes = github.permissions()["scopes"]
                return [Offer(scope, "property", " | ".join(levels)) for scope, levels in scopes.items()]
            case (Job() | Step() as user, ("with" | "secrets" as key,)):
                if (used := used_by(self._dry_run, user)) is None:
                    return []
                ordered = sorted(used.passed_under(key).values(), key=lambda p: (p.is_deprecated, not p.is_required))
                return [of_parameter(each, "property", used.guessed_from) for each in ordered]
            case (Job() as job, ("strategy", "matrix", "include" | "exclude" as key, int())) if job.matrix:
                names = [name for name in job.matrix.keys if name not in ("include", "exclude")]
                rows = items(job.matrix.node.get("include")) if key == "include" else []
                added = [entry.key.text for row in rows for entry in entries(row)]
                return offers(names, "property", "axis") + offers(added, "property", "in another entry")
        return None

    def values(self, typed: str, replaced: str) -> list[Offer]:
        is_item = bool(self._path) and isinstance(self._path[-1], int)
        inner = self._inner[:-1] if is_item else self._inner
        found = self._named_values(inner, typed, is_item) or offers(self._schema().values, "enummember")
        return not_listed(found, node_at(self._definition.node, self._path[:-1]), replaced) if is_item else found

    def _named_values(self, inner: KeyPath, typed: str, is_item: bool) -> list[Offer]:
        dry_run, definition = self._dry_run, self._definition
        match self._owner, inner:
            case (Step() | Job() as user, ("uses",)):
                return repository_names.usable(dry_run, definition, user, typed)
            case (Step(), ("shell",)) | (_, ("defaults", "run", "shell")):
                return offers(_SHELLS, "enummember")
            case (Step() | Job() as user, ("with", str(name))):
                used = used_by(dry_run, user)
                is_switch = used and used.inputs.get(name.lower(), Parameter("")).type == "boolean"
                return offers(["true", "false"] if is_switch else [], "enummember")
            case (Step() as step, ("wait" | "cancel",)):
                started = (each for each in step.job.steps[: step.index] if each.is_background)
                return [Offer(each.id.text, "reference", each.title) for each in started if each.id]
            case (Job() as job, ("needs",)):
                return self._needable(job)
            case (Job() as job, ("runs-on",) | ("runs-on", "labels")):
                return repository_names.labels(dry_run, job)
            case (Job() as job, ("runs-on", "group")):
                return repository_names.labels(dry_run, job, of_groups=True)
            case (Job() as job, ("strategy", "matrix", *rest)):
                return self._cells(job, tuple(rest), is_item)
            case (None | Job(), ("permissions",)):
                return offers(github.permissions()["blankets"], "enummember")
            case (None | Job(), ("permissions", str(scope))):
                return offers(github.permissions()["scopes"].get(scope, ()), "enummember")
            case (None, ("on",)):
                return offers((name for name in github.events()["events"] if name != "schedule"), "event")
            case (None, ("on", str(name), "types")) if event := github.event(name):
                return offers(event["types"], "enummember")
            case (None, ("on", "workflow_run", "workflows")):
                return repository_names.workflow_names(dry_run, definition)
            case (None, ("on", _, "inputs", _, "default")) if declared := node_at(definition.node, inner[:-1]):
                kind = declared.get("type")
                is_switch = isinstance(kind, Scalar) and kind.text == "boolean"
                options = (text.text for text in texts_of(declared.entry("options")))
                return offers(["true", "false"] if is_switch else options, "enummember")
            case (None, ("runs", "using")):
                runtimes = github.actions()["runtimes"]
                return offers([runtimes["node"], *runtimes["others"]], "enummember")
            case (None, ("branding", "color" | "icon" as key)):
                return offers(github.branding()["color" if key == "color" else "icon"], "enummember")
        return []

    def _needable(self, job: Job) -> list[Offer]:
        """The jobs that do not wait for this one."""
        graph, behind, pending = self._dry_run.graph(job.workflow), {job}, [job]
        while pending:
            fresh = set(graph.dependants[pending.pop()]) - behind
            behind |= fresh
            pending += fresh
        jobs = (each for each in job.workflow.all_jobs if each not in behind)
        return [Offer(each.id, "reference", each.name.text if each.name else "job") for each in jobs]

    def _cells(self, job: Job, path: KeyPath, is_item: bool) -> list[Offer]:
        """An `exclude` names values of an axis, and a key that `runs-on` reads takes labels."""
        if not path or job.matrix is None:
            return []
        is_row = path[0] in ("include", "exclude")
        names = tuple(part.lower() for part in path[is_row:] if isinstance(part, str))
        cells = texts_of(job.matrix.node.entry(str(path[2]))) if is_row and len(path) == 3 else []
        found = offers((each.text for each in cells if not each.expressions), "value", "of the axis")
        fields = (field for field in job.fields if field.path[2:3] == ("runs-on",) and "group" not in field.path[3:])
        is_label = any(field.text.reads("matrix", *names)[:1] and field.text.tree for field in fields)
        if names and is_label and path[0] != "exclude" and (is_row or is_item or len(path) > 1):
            found += repository_names.labels(self._dry_run, job)
        return found
