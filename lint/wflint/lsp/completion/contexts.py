"""The contexts and functions at one key of a workflow or an action, and their members."""

import re
from collections.abc import Iterator
from itertools import islice

from wflint.catalog import github
from wflint.effects.dry_run import DryRun
from wflint.expr.origins import OriginKind
from wflint.expr.syntax import reference
from wflint.expr.values import Array, Object, Value
from wflint.lsp.assist.interfaces import Parameter, used_by
from wflint.lsp.assist.places import field_at, places
from wflint.lsp.completion.expressions import function
from wflint.lsp.completion.offer import Offer, of_parameter, offers
from wflint.model.parts import Declaration
from wflint.model.workflow import Action, Field, Job, Step, Workflow
from wflint.scenarios.events import Event
from wflint.shell.exports import ENV, OUTPUT
from wflint.source.nodes import KeyPath, walk
from wflint.static.typecheck.fields import check_field
from wflint.static.typecheck.keys import slot_of
from wflint.static.typecheck.members import finish_index
from wflint.static.typecheck.types import ANY, Type, shape

_MAX_SHOWN = 6


class Contexts:
    def __init__(self, dry_run: DryRun, definition: Workflow | Action, path: KeyPath) -> None:
        self._dry_run = dry_run
        self._definition = definition
        self._field = field_at(definition, path, "null")
        self._job = definition.job if isinstance(definition, Action) else self._field.job
        self.slot = slot_of(self._field)

    def names(self) -> list[Offer]:
        names, keys = self.slot.names, github.expression_keys()
        # These work only at the keys whose scope lists them.
        limited = {word for scope in keys["scopes"].values() for word in scope.split() if word.endswith("()")}
        functions = [name for name in keys["functions"] if f"{name.lower()}()" not in limited - names]
        contexts = [name for name in github.contexts()["names"] if name in names and not self._is_empty(name)]
        return [*offers(contexts, "module", "context"), *map(function, functions), *offers(["true", "false", "null"])]

    def _is_empty(self, context: str) -> bool:
        found = self._type(self._reading(context))
        return found.role in ("inputs", "matrix", "needs", "steps") and not (found.rest or self.members(context))

    def members(self, chain: str) -> list[Offer]:
        field = self._reading(chain)
        if field.text.tree is None or any(read.path[0] not in self.slot.names for read in field.text.references):
            return []
        found = self._type(field)
        found = found.each if found.is_filtered else found
        match found.role:
            case "steps":
                return [Offer(step.id.text, "variable", step.title) for step in self._finished() if step.id]
            case "step-outputs":
                return self._step_outputs(found.subject) or self._read_elsewhere(field)
            case "needs" | "jobs" if isinstance(self._definition, Workflow):
                jobs = (self._definition.jobs[name] for name in found.members)
                return [Offer(job.id, "variable", job.name.text if job.name else "job") for job in jobs]
            case "job-outputs":
                return self._job_outputs(found.subject)
            case "inputs":
                return self._inputs(found)
            case "event-inputs":
                triggers = (event.trigger for event in self._events() if event.name == "workflow_dispatch")
                return [_declared(each) for trigger in triggers if trigger for each in trigger.inputs.values()]
            case "event":
                return self._payload()
            case "secrets" | "vars":
                return self._stored(found.role)
        if found is shape("env"):
            return list(self._variables())
        if chain.lower() == "job.services":
            return offers((each.key.text for each in self._job.services) if self._job else (), "variable", "service")
        if found.role in ("built-in", "payload", "step", "job"):
            return [_typed(name, member) for name, member in found.members.items() if self._has(chain, name)]
        is_open = found is ANY or found.rest is ANY
        return self._data_members(field, found) + (self._read_elsewhere(field) if is_open else [])

    def texts(self, chain: str) -> list[Offer]:
        field = self._reading(chain)
        if field.text.tree is None or field.text.reads("secrets"):
            return []
        listed = self._type(field).values
        values = [value for value in self._values(field) if not value.from_kind(OriginKind.SECRET, OriginKind.MASKED)]
        known = [option for value in values for option in value.options if isinstance(option, str)]
        if listed:
            return offers(sorted(listed, key=lambda text: text not in known), "enummember")
        if chain.lower() == "github.event.action":
            known += [name for event in self._events() if not event.types for name in _activities(event)]
        return offers(known, "enummember")

    def _reading(self, chain: str) -> Field:
        return field_at(self._definition, self._field.path, chain)

    def _type(self, field: Field) -> Type:
        return check_field(self._dry_run, field).types.get(field.text.tree, ANY) if field.text.tree else ANY

    def _values(self, field: Field) -> list[Value]:
        """A step's own `if` is left out, as it may be what is being typed."""
        where = field._replace(path=(*field.step.path, "if")) if field.step else field
        found = (place.value(field.text) for place in places(self._dry_run, where))
        return list(dict.fromkeys(found))

    def _has(self, chain: str, name: str) -> bool:
        """`job.container` and `job.services` are empty in a job without them."""
        job = self._field.job
        if chain.lower() != "job" or job is None or job.action:
            return True
        return bool({"container": job.container or job.services, "services": job.services}.get(name, True))

    def _data_members(self, field: Field, found: Type) -> list[Offer]:
        """Of a matrix or of parsed JSON: those that are written, and those that the dry run finds."""
        matrix = self._job.matrix if self._job else None
        spelt = {key.text.lower(): key.text for _, key, _ in walk(matrix.node) if key} if matrix else {}
        texts: dict[str, dict[str, None]] = {name: {} for name in found.members}
        options = [option for value in self._values(field) for option in value.options]
        for option in options:
            if isinstance(option, Object):
                spelt = option.names | spelt
                for name, member in option.members.items():
                    shown = [] if isinstance(member.only, (Array, Object)) else member.texts
                    texts.setdefault(name, {}).update(dict.fromkeys(filter(None, shown)))
        return [
            Offer(spelt.get(name, name), "field", ", ".join(islice(each, _MAX_SHOWN))) for name, each in texts.items()
        ]

    def _read_elsewhere(self, field: Field) -> list[Offer]:
        """Where only the run will tell the members, those that the job's other expressions read."""
        own = reference(field.text.tree) if field.text.tree else None
        if own is None or self._job is None:
            return []
        size, texts = len(own.path), [each.text for each in self._job.fields if each.path != self._field.path]
        reads = ((text, read) for text in texts for read in text.reads(*own.path) if len(read.path) > size)
        names = [text.source_of(read.keys[size]).strip("'") for text, read in reads if read.path[size] not in "?*"]
        return offers(names, "field", "read elsewhere in this job")

    def _finished(self) -> list[Step]:
        """The steps whose results show here, the latest first."""
        here = self._field.step
        steps = reversed(self._job.steps) if self._job else ()
        return [step for step in steps if here is None or finish_index(self._dry_run, step) < here.index]

    def _exported(self, step: Step, target: str) -> list[str]:
        """The names that a step writes, in its own script or in the code that it runs."""
        names = [export.name for export in step.exports if export.target == target]
        for run, _ in islice(self._dry_run.ask_step(step, lambda run: run.resolved), _MAX_SHOWN):
            names += [export.name for _, export in run.resolved.exports if export.target == target]
        return [name for name in names if name]

    def _step_outputs(self, step: Step) -> list[Offer]:
        used = used_by(self._dry_run, step)
        declared = [of_parameter(each, "field", used.guessed_from) for each in used.outputs.values()] if used else []
        return declared + offers(self._exported(step, OUTPUT), "field", "written by the step")

    def _job_outputs(self, job: Job) -> list[Offer]:
        if used := used_by(self._dry_run, job):
            return [of_parameter(each, "field") for each in used.outputs.values()]
        return [Offer(text.name, "field", text.text) for text in job.outputs.values()]

    def _inputs(self, found: Type) -> list[Offer]:
        owner = self._definition
        tables = [owner.inputs] if isinstance(owner, Action) else [each.inputs for each in owner.triggers.values()]
        declared = {name: each for table in reversed(tables) for name, each in table.items()}
        return [_declared(declared[name]) for name in found.members]

    def _events(self) -> list[Event]:
        """Those of the callers count too. One without a name stands for any."""
        if isinstance(self._definition, Action):
            runs = [place.run.owner for place in places(self._dry_run, self._field)]
        else:
            runs = self._dry_run.runs(self._definition)
        return list(dict.fromkeys(run.event for run in runs))

    def _payload(self) -> list[Offer]:
        table, events = github.events(), self._events()
        names = {event.name for event in events}
        sources: dict[str, list[str]] = {}
        for name, entry in sorted(table["events"].items(), key=lambda pair: pair[0] not in names):
            if name in names or None in names or not names:
                for key in entry["payload"] or ():
                    sources.setdefault(key, []).extend([name] * (name in names))
        known = [Offer(key, "field", f"on {', '.join(each)}" if each else "") for key, each in sources.items()]
        return known + offers(table["payload_of_all"], "field", "on every event")

    def _stored(self, context: str) -> list[Offer]:
        """Without a list in the config, the names that the repository's workflows read are taken to exist."""
        settings, owner = self._dry_run.settings, self._definition
        found, listed = [], settings.variables
        if context == "secrets":
            call, listed = owner.call if isinstance(owner, Workflow) else None, settings.secrets
            found = [_declared(each) for each in call.secrets.values()] if call else []
            found.append(Offer("GITHUB_TOKEN", "variable", "the job's own token"))
            if self._gets_only_declared_secrets():
                return found
        if listed is not None:
            others = offers(sorted(map(str.upper, listed)), "variable", "listed in the config")
        else:
            repository, pattern = self._dry_run.repository, re.compile(rf"{context}(?<![\w./-]{context})\.(\w+)[ )}},]")
            files = [repository.source(path) for path in repository.workflow_paths if path != owner.file.path]
            names = [name.upper() for file in files for name in pattern.findall(file.text)]
            here = (read for each in owner.fields if each.path != self._field.path for read in each.text.reads(context))
            names += [read.path[1].upper() for read in here if len(read.path) > 1]
            others = offers(sorted(set(names)), "variable", "read in this repository")
        taken = {each.label.upper() for each in found}
        return found + [each for each in others if each.label not in taken]

    def _gets_only_declared_secrets(self) -> bool:
        owner = self._definition
        if not isinstance(owner, Workflow) or not owner.call or len(owner.triggers) > 1:
            return False
        inherits = any(job.inherits_secrets for job in self._dry_run.calls.callers(owner))
        return bool(owner.call.secrets) and not inherits and not (self._job and self._job.environment)

    def _variables(self) -> Iterator[Offer]:
        """The nearest first."""
        job, step, path = self._job, self._field.step, self._field.path
        if step and path[len(step.path) :][:1] != ("env",):
            yield from offers(step.env, "variable", "the step's env")
        if job is None:
            return
        if step or path[2:3] in (("outputs",), ("environment",)) or path[0] == "outputs":
            sites = self._dry_run.timeline(job).sites
            end = self._dry_run.timeline(job).scope.sites[step.index].order if step else len(sites)
            for earlier in dict.fromkeys(site.step for site in reversed(sites[:end])):
                yield from offers(self._exported(earlier, ENV), "variable", f"set by {earlier.title}")
        yield from offers(job.env, "variable", "the job's env")
        yield from offers(job.workflow.env, "variable", "the workflow's env")


def _declared(declared: Declaration) -> Offer:
    return of_parameter(Parameter.of(declared), "variable")


def _typed(name: str, member: Type) -> Offer:
    return Offer(name, "field", " | ".join(member.values) or member.kind or "")


def _activities(event: Event) -> list[str]:
    known = github.event(event.name)
    return known["types"] if known else []
