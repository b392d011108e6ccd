"""What shapes the contents of a cache: the machine, toolchains, matrix values, inputs, versions and lock files."""

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

from wflint.catalog.caches import caches
from wflint.effects.dry_run import DryRun
from wflint.effects.kinds.code import Opaque, RunScript
from wflint.effects.kinds.transfers import CacheSave
from wflint.effects.steps import StepRun
from wflint.effects.texts import name_tokens
from wflint.expr.syntax import Reference
from wflint.expr.values import UNKNOWN, Value
from wflint.model.text import Text
from wflint.project.project import analysis
from wflint.queries.caches.contents import Contents
from wflint.queries.caches.entries import Cache
from wflint.queries.caches.steps import is_cache, texts_of
from wflint.queries.files.workspace import Workspace
from wflint.scenarios.contexts import Place
from wflint.scenarios.timeline import Site, Timeline
from wflint.source.file import Span

IngredientKind = Literal["platform", "interpreter", "matrix", "inputs", "version", "lock file", "time"]


class Ingredient(NamedTuple):
    """Something that shapes what a cache holds, in the scenario `run` of the cache step.

    `name` is the user's for it, and `span` is where it is chosen or used. Two of one kind make different files if
    any of their `parts` are known to differ. `expression` would put it into the key, where the key can read it.
    """

    kind: IngredientKind
    name: str
    span: Span
    run: StepRun
    value: Value = UNKNOWN
    parts: tuple[str | None, ...] = ()
    expression: str = ""

    def differences(self, other: "Ingredient") -> list[int]:
        """The positions of the parts that are known to differ."""
        pairs = enumerate(zip(self.parts, other.parts, strict=False))
        return [at for at, (one, two) in pairs if one is not None and two is not None and one != two]


def platform(run: StepRun) -> Ingredient:
    job, runner = run.job_run.job, run.job_run.runner
    parts = (runner.os, runner.arch)
    return Ingredient("platform", " ".join(filter(None, parts)), (job.runs_on or job).span, run, parts=parts)


def asks_for_architecture(run: StepRun) -> bool:
    """Whether a step picks what it fetches or builds by the machine's architecture."""
    return any(
        re.search(r"uname -m|runner\.arch|RUNNER_ARCH|print-architecture", each.text) for each in texts_of(run.step)
    )


def _is_setup(site: Site) -> bool:
    return "setup" in site.step.action_name


def interpreter(run: StepRun, held: list[Contents]) -> Ingredient | None:
    """The release, written out in the job, of the interpreter that installed packages are for."""
    known = caches()["interpreter_inputs"]
    names = {known[each.manager] for each in held if each.kind == "installed" and each.manager in known}
    steps = (site.step for site in run.site.timeline.sites if _is_setup(site)) if names else ()
    found = [step.inputs[name] for step in steps for name in names if name in step.inputs]
    if len(found) != 1 or not (text := found[0]).text.replace(".", "").isdigit():
        return None
    return Ingredient("interpreter", text.name, text.span, run, Value.of(text.text), tuple(text.text.split(".")[:2]))


class Choice(NamedTuple):
    """A read of `matrix` or `inputs`, at a step or else among the job's own keys."""

    site: Site | None
    text: Text
    reference: Reference

    @property
    def picks_toolchain(self) -> bool:
        """By its own name, or by that of the key or the option that it is the value of."""
        before = self.text.text[: self.reference.node.start].rpartition("\n")[2]
        option = re.search(r"""\s--([\w-]+)[ =]["']?\$\{\{ *\Z""", before)
        names = (self.reference.path[-1], self.text.name if self.text.tree else option[1] if option else "")
        return any(map(names_toolchain, names))

    def made_in(self, run: StepRun) -> Ingredient | None:
        """In one scenario of the cache step. None where the step that reads it is skipped."""
        place, node = Place(run.job_run, self.site), self.reference.node
        if not place.can_run():
            return None
        value, name = place.expression(self.text, node), self.text.source_of(node)
        kind: IngredientKind = "matrix" if self.reference.path[0] == "matrix" else "inputs"
        is_in_reach = (self.site.scope if self.site else run.site.timeline.scope) is run.site.scope
        return Ingredient(kind, name, self.text.span_of(node), run, value, (value.text,), name if is_in_reach else "")


def _choices_in(site: Site | None, *texts: Text) -> list[Choice]:
    reads = ((text, each) for text in texts if text.expressions for each in text.references)
    return [Choice(site, text, each) for text, each in reads if each.path[0] in ("matrix", "inputs") and each.path[1:]]


def names_toolchain(name: str) -> bool:
    words, tokens = caches(), set(name_tokens(name))
    return not tokens.isdisjoint(words["toolchain_words"]) and tokens.isdisjoint(words["not_toolchain_words"])


@analysis
def _toolchain_choices(dry_run: DryRun, timeline: Timeline) -> list[Choice]:
    """What picks a compiler, an interpreter, an image or a target anywhere in a job."""
    job = timeline.job
    found = _choices_in(None, *job.env.values(), *job.workflow.env.values())
    for site in timeline.sites:
        is_report = not set(name_tokens(site.step.action_name)).isdisjoint(caches()["reporting_words"])
        if not is_cache(site.step) and site.inner is None and not is_report:
            found += _choices_in(site, *texts_of(site.step))
    images = _choices_in(None, job.container.image) if job.container and job.container.image else []
    return images + [each for each in found if each.picks_toolchain]


@analysis
def script_choices(dry_run: DryRun, timeline: Timeline) -> list[Choice]:
    """All that the scripts of a job read."""
    return [each for site in timeline.sites if site.step.run for each in _choices_in(site, *texts_of(site.step))]


def _bears_on(choice: Choice, held: list[Contents]) -> bool:
    """An interpreter's version shapes only its own packages."""
    interpreters = caches()["interpreter_words"]
    names = f"{choice.text.name if choice.text.tree else ''} {choice.reference.path[-1]}"
    named = {interpreters[token] for token in name_tokens(names) if token in interpreters}
    return not named or any(each.manager in named for each in held)


def choices(dry_run: DryRun, run: StepRun) -> list[Choice]:
    """The reads of `matrix` and `inputs` that shape what a step saves."""
    job, toolchain = run.job_run.job, _toolchain_choices(dry_run, run.site.timeline)
    if not is_cache(run.step):
        words = [word for save in CacheSave.each(run) for word in save.shaped_by]
        named = (each for each in toolchain if any(word in each.reference.path[-1] for word in words))
        # Installing a target is not yet building for it.
        return [each for each in named if each.site is None or _may_build(StepRun(run.job_run, each.site))]
    cache = Cache(run, dry_run)
    held, fillers = cache.contents, cache.filling.steps
    toolchain = [each for each in toolchain if _bears_on(each, held)]
    if not fillers:
        return [each for each in toolchain if each.site is None or cache.restores or each.site.order < run.site.order]
    # Only what the filling steps read counts, with the tools that packages are installed for.
    variables = {name for filler in fillers for name, _ in _variables(filler)} | {*caches()["compiler_variables"]}
    found = [each for filler in fillers for each in _choices_in(filler.site, *texts_of(filler.step))]
    found += _choices_in(None, *(env[name] for env in (job.env, job.workflow.env) for name in env if name in variables))
    is_installed = any(each.kind == "installed" for each in held)
    return found + [each for each in toolchain if is_installed and (each.site is None or _is_setup(each.site))]


def _may_build(run: StepRun) -> bool:
    return any("WriteFile" in each.kinds for each in Opaque.each(run))


def _variables(run: StepRun) -> Iterator[tuple[str, Span]]:
    """The environment variables that a step reads, in an expression or in the code that it runs."""
    for text in texts_of(run.step):
        for each in text.reads("env"):
            if len(each.path) == 2:
                yield text.source_of(each.keys[1]).strip("'"), text.span_of(each.node)
    for frame in (each.frame for each in RunScript.each(run)):
        for variable in frame.script.variables if frame.script else ():
            if frame.script and variable.name not in frame.script.bindings:
                yield variable.name, frame.text.span_of(variable)


def names_version(name: str) -> bool:
    tokens = [] if name[-1:].isdigit() else name_tokens(name)  # `SHA256` is a checksum
    return len(tokens) > 0 and tokens[0] not in ("github", "runner") and tokens[-1] in caches()["version_words"]


def versions(cache: Cache, fillers: list[StepRun]) -> Iterator[Ingredient]:
    """The variables with a version that some steps read. One that comes from a file or the machine has no parts."""
    for filler in fillers:
        for name, span in (each for each in _variables(filler) if names_version(each[0])):
            value, expression = filler.env(name), f"env.{name}" if cache.run.env(name) else ""
            parts = () if value is None else (value.text,)
            yield Ingredient("version", name, span, cache.run, value or UNKNOWN, parts, expression)


def lock_files(cache: Cache) -> Iterator[Ingredient]:
    """The files of the repository that the cached packages are installed from, by an install that a hit skips."""
    managers = {each.manager for each in cache.contents if each.kind == "installed"}
    for install in (each for each in cache.filling.skipped_installs if each.manager in managers):
        listed = [install.directory / name for name in install.lock_files]
        for file in listed or [each.path for each in install.operands("-r|--requirement")]:
            if (path := file.in_workspace) and Workspace.at(install).tracks(path):
                expression = "" if "'" in path else f"hashFiles('{path}')"
                yield Ingredient("lock file", path, install.span, cache.run, expression=expression)
