"""The properties of a step that take more than a line to read."""

from collections.abc import Iterable, Iterator

from wflint.api import Install, Job, Origin, OriginKind, Span, Step, StepRun, Text, Timeout, Upload, Value
from wflint.effects import resolver
from wflint.effects.effect import Effect
from wflint.effects.kinds.code import Fetch
from wflint.effects.kinds.devices import RunContainer, UseDevice
from wflint.effects.kinds.files import Checkout
from wflint.effects.kinds.images import BuildImage
from wflint.effects.kinds.transfers import CacheRestore, CacheSave, Download, Publish
from wflint.engine.house import commands
from wflint.engine.house.readings import (
    ELSEWHERE,
    MORE,
    UNSET,
    Part,
    Placed,
    Subject,
    Unset,
    as_setting,
    as_written,
    listed,
    mapped,
    placed,
)
from wflint.expr.values import FALSE, UNKNOWN, Unknown
from wflint.model.text import Table
from wflint.queries.containers.builds import ImageBuild
from wflint.queries.containers.tags import is_made_in_job
from wflint.queries.security.secret_values import Secret

EFFECTS: dict[str, type[Effect]] = {
    "checkout": Checkout,
    "install": Install,
    "fetch": Fetch,
    "publish": Publish,
    "upload-artifact": Upload,
    "download-artifact": Download,
    "save-cache": CacheSave,
    "restore-cache": CacheRestore,
    "build-image": BuildImage,
    "run-container": RunContainer,
    "use-accelerator": UseDevice,
}


def of_uses(user: Step | Job, name: str) -> Value:
    """`uses`, `action`, `owner`, `ref` or `pinned`, which no scenario changes."""
    uses = user.uses
    if uses is None:
        return UNSET
    if name == "uses":
        return as_written(uses.text)
    if name == "action":
        return Placed(uses.title, lambda: uses.text.span)
    if name == "pinned":
        is_pinned = uses.is_local or uses.is_commit or (uses.kind == "docker" and "@sha256:" in uses.path)
        return Placed(is_pinned, lambda: uses.ref_span if uses.ref else uses.text.span)
    if uses.kind != "remote":
        return UNSET
    return Placed(uses.ref, lambda: uses.ref_span) if name == "ref" else Placed(uses.owner, lambda: uses.text.span)


def parts(subject: Subject, runs: Iterable[StepRun]) -> Value:
    return listed(Part(Subject(subject.facts, subject.run, run), run.step.title) for run in runs)


def evaluated(subject: Subject, text: Text | None) -> Value:
    return subject.step.value(text) if text else UNSET


def _outermost(run: StepRun) -> StepRun:
    """The job's own step, which is or uses this one."""
    return StepRun(run.job_run, (run.site, *run.site.callers)[-1])


def timeout(subject: Subject) -> Value:
    if subject.job.action:
        return ELSEWHERE
    own = Timeout.of_step(subject.step)
    if own and own.value:
        return own.value
    minutes = Timeout.of_job(subject.run).asked
    return Unset(lambda: _outermost(subject.step).step.span, UNKNOWN if minutes is None else Value.of(float(minutes)))


def ignores_failure(subject: Subject) -> Value:
    text = subject.step.step.continue_on_error
    return as_setting(subject.step.value(text)) if text else FALSE


def shell(subject: Subject) -> Value:
    step = subject.step.step
    if step.run is None:
        return UNSET
    found, setting = subject.step.shell, step.shell_setting
    return Placed(found.name, lambda: setting.span if setting else None) if found else UNKNOWN


def input_(subject: Subject, name: str) -> Value:
    value = subject.step.input(name.lower())
    return UNKNOWN if value is None and subject.step.step.inputs.is_open else as_setting(value)


def inputs(subject: Subject) -> Value:
    table = subject.step.step.inputs
    return UNKNOWN if table.is_open else mapped({text.name: input_(subject, name) for name, text in table.items()})


def variable(subject: Subject, name: str) -> Value:
    value = subject.step.env(name)
    return ELSEWHERE if value is None and subject.job.action else as_setting(value)


def _env_tables(subject: Subject) -> list[Table]:
    """Nearest first."""
    site = subject.step.site
    return [*(each.step.env for each in (site, *site.callers)), subject.job.env, subject.workflow.env]


def variables(subject: Subject) -> Value:
    tables = _env_tables(subject)
    if any(table.is_open for table in tables):
        return UNKNOWN
    return mapped({name: variable(subject, name) for table in tables for name in table})


def secret_names(values: Iterable[Value]) -> Value:
    """The stored secrets whose text these values hold, each at the last place that names a secret."""
    found: dict[str, Value] = {}
    for origin in (origin for value in values for origin in value.deep_origins):
        if origin.carried and origin.kind is OriginKind.SECRET and Secret(origin).outlives_job:
            found.setdefault(origin.name, _secret(origin))
    return listed(found.values())


def _secret(origin: Origin) -> Value:
    def locate() -> Span | None:
        hops = [hop for hop in origin.trail if hop.text.lower().startswith("secrets")] or origin.trail
        return hops[-1].span if hops else None

    name = origin.name.partition(".")[2].upper()
    return Placed("*" if name in ("", "?") else name, locate)


def secrets(subject: Subject) -> Value:
    run, step = subject.step, subject.step.step
    own = [run.value(text) for text in (step.run, *step.inputs.values()) if text and text.expressions]
    names = dict.fromkeys(name for table in _env_tables(subject) for name, text in table.items() if text.expressions)
    return secret_names([*own, *filter(None, map(run.env, names))])


def effects(subject: Subject, kinds: dict[str, type[Effect]] = EFFECTS) -> Iterator[Value]:
    """Of the step or, if the subject is one, of a command."""
    present = subject.step.resolved.effects
    for name, kind in kinds.items() if present else ():
        for effect in kind.each(subject.step) if kind.__name__ in present else ():
            if subject.invocation in (None, effect.invocation):
                yield _effect(name, effect)


def _effect(name: str, effect: Effect) -> Value:
    return Placed(name, lambda: effect.name_span) if effect.applies else Value((name, ""))


def may_have_images(step: Step) -> bool:
    """A cheap test: false only if `images` gives none in any scenario."""
    written = resolver.as_written(step)
    if written.leads_on or RunContainer.__name__ in written.effects or BuildImage.__name__ in written.effects:
        return True
    return bool(step.uses and step.uses.kind == "docker") or any(map(commands.pulls_image, written.invocations))


def images(subject: Subject) -> Iterator[Value]:
    run, uses = subject.step, subject.step.step.uses
    if uses and uses.kind == "docker":
        yield Placed(uses.path, lambda: uses.text.span)
    resolved = run.resolved
    for effect in RunContainer.each(run) if RunContainer.__name__ in resolved.effects else ():
        image = commands.image(subject._replace(invocation=effect.invocation))
        if image.truth is not False and not is_made_in_job(effect, image.display):
            yield image
    if BuildImage.__name__ in resolved.effects:
        yield from _bases(run)
    for each in filter(commands.pulls_image, resolved.invocations):
        yield commands.image(subject._replace(invocation=each))


def _bases(run: StepRun) -> Iterator[Value]:
    """The images that the step's builds take from a registry."""
    read = [(build.effect, bases) for build in ImageBuild.each(run) if (bases := build.bases) is not None]
    for effect, bases in read:
        for name, span in bases:
            if name is None or not is_made_in_job(effect, name):
                yield placed(Unknown("string") if name is None else name, span)
    if len(read) < len(BuildImage.each(run)):
        yield MORE
