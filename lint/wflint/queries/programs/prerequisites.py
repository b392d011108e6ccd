"""What a command needs to have been installed or prepared on its machine."""

import re
from collections.abc import Iterator
from typing import Self

from wflint.catalog.installed import System, add_ons, installed
from wflint.catalog.runners import platforms
from wflint.effects.containers import job_container
from wflint.effects.effect import Effect
from wflint.effects.frames import Invocation
from wflint.effects.kinds.code import Install, Opaque, UseProgram
from wflint.effects.kinds.transfers import CacheRestore
from wflint.effects.kinds.usage import Need, Provide
from wflint.effects.resolver import as_written
from wflint.effects.steps import StepRun
from wflint.model.workflow import Step
from wflint.queries.producers import Producer
from wflint.queries.programs.arguments import is_open
from wflint.queries.programs.machine import is_felt, is_inert, is_named, is_unread, leads_to, system_of, unread_before
from wflint.source.file import Span

_PATH_CHANGE = r"(?<![A-Z_])(GITHUB_)?PATH\b|(?i:env:path)|BASH_ENV|add-path|activate|UV_PROJECT_ENVIRONMENT"
_PREPARING = "(?i)install|update|set-?up|deps|env|init|config|bootstrap|prepare"  # of an unknown program
_PREPARATIONS = ("package lists", "own python", "virtual environment", "identity")
_INSTALLER_PARTS = ("pip", "setuptools", "wheel")  # they bring no other program


class Prerequisite:
    """Something that a command needs of `system`, a hosted image or a well-known container image.

    `what` is 'program', for the one named `wanted`, or one of 'package lists', 'own python' (one that the system does
    not manage), 'virtual environment' and 'identity' (a name and an address for commits).
    """

    def __init__(self, need: Need, system: System, wanted: str) -> None:
        self.what = need.what
        self.wanted = wanted
        self.system = system
        self.title = need.title
        self._need = need

    @staticmethod
    def only(step: Step) -> bool:
        """A cheap test: false only if the step has none in any scenario."""
        return Need.only(step) or any(each.name in add_ons() for each in as_written(step).invocations)

    @classmethod
    def programs(cls, run: StepRun) -> Iterator[Self]:
        """The programs that a step runs from the `PATH`, and that their system does not come with."""
        known = add_ons()
        for each in [each for each in run.resolved.invocations if each.name in known]:
            is_module = each.launcher is not None and "interprets" in each.launcher.entry
            if not is_module and not each.entry.get("is_builtin") and _is_from_path(each):
                need = Need(run, {"what": "program"}, each)
                if (system := system_of(need)) and each.name in system.lacks and _is_binding(need):
                    yield cls(need, system, each.name)

    @classmethod
    def preparations(cls, run: StepRun) -> Iterator[Self]:
        """The other things that its commands need, and that their system does not come with."""
        for need in Need.of(run, *_PREPARATIONS):
            if _may_be_lifted(need):
                continue
            if (system := system_of(need)) and _lacks(system, need) and _is_binding(need):
                yield cls(need, system, need.what)

    @property
    def span(self) -> Span:
        """The program, or for a preparation the program with its subcommands."""
        need = self._need
        return (
            need.given(need.invocation.words[0]).span if need.invocation and self.what == "program" else need.name_span
        )

    @property
    def is_sure(self) -> bool:
        """Hosted images change every week, and a container image with many packages may have those that are named."""
        return self.system.is_container and (self.what != "package lists" or "git" in self.system.lacks)

    @property
    def is_launcher(self) -> bool:
        """Whether the program only starts the rest of its command."""
        return bool(self._need.invocation and self._need.invocation.is_opened and not self._need.invocation.subcommands)

    @property
    def system_span(self) -> Span:
        """Where the container or the machine is chosen."""
        run = self._need.run.job_run
        start = self._need.frame.container or run.job.container
        return start.span if start else run.runner.span

    def candidates(self) -> Iterator[Producer]:
        need = self._need
        if self.what == "program":
            yield from _installers(need, self.wanted)
            return
        yield from (Producer("supplies", each.span) for each in Provide.before(need) if self.what in each.what)
        # One finding is enough for a job: the remedy serves the later commands too.
        earlier = (each for each in Need.before(need) if each.what == self.what and each.applies)
        if any(earlier) or is_named(need.run, need.unless_set) or any(unread_before(need)):
            yield Producer("may")
        if self.what in ("own python", "virtual environment") and _may_change_path(need):
            yield Producer("may")
        unknown = (each for each in UseProgram.before(need) if not each.entry and not leads_to(each, need))
        if any(re.search(_PREPARING, each.span.text) for each in unknown):
            yield Producer("may")
        yield from (Producer("late", each.span) for each in Provide.after(need) if self.what in each.what)


def _lacks(system: System, need: Need) -> bool:
    if need.what == "own python":
        return system.refuses_packages(is_pip=need.title.startswith("pip")) and _is_from_path(need.invocation)
    # macOS and Windows may make up an identity from the account and the host name.
    return need.what == "virtual environment" or system.uses_apt


def _may_be_lifted(need: Need) -> bool:
    """Whether an option that cannot be seen may lift the need."""
    assert need.invocation is not None
    return need.what != "package lists" and is_open(need.invocation)


def _is_from_path(invocation: Invocation | None) -> bool:
    """Whether the shell's own `PATH` finds it: launchers with subcommands, and package scripts, add to that."""
    assert invocation is not None
    if invocation.launcher is None and invocation.frame.caller is None:
        return "/" not in (invocation.words[0].literal or "/")
    way = [invocation, *invocation.frame.callers]
    if any(each.frame.kind == "package" or any(map(_brings_programs, each.launchers)) for each in way):
        return False
    return all("/" not in (each.words[0].literal or "/") for each in (*invocation.launchers, invocation))


def _brings_programs(launcher: Invocation) -> bool:
    """As `uv run`, `npx` and a computed word may."""
    is_installer = any(each["does"] in ("Install", "RunProject") for each in launcher.entry.get("effects", ()))
    return is_installer or bool(launcher.subcommands) or not launcher.name


def _is_binding(need: Need) -> bool:
    """A custom shell may lead into another system or read a profile."""
    setting, shell = need.step.shell_setting, need.run.shell
    if need.step.run and (shell is None or shell.name not in platforms()["native_shells"]):
        return False
    if setting and re.search(r" -\w*[li]|--login", setting.text):
        return False
    return is_felt(need) or (need.what == "identity" and _waits_for_changes(need))


def _waits_for_changes(need: Need) -> bool:
    """Whether it stands behind a question to git, as a commit mostly does, and so fails on the day that matters."""
    assert need.invocation is not None
    caller = need.frame.caller
    if need.is_tolerated or not need.run.must_succeed or need.invocation.command.inside("function"):
        return False
    earlier = (each.invocation for each in UseProgram.each(need.run) if each.order < need.order)
    asks = any(each.frame is need.frame and each.name == need.invocation.name and each.is_tested for each in earlier)
    return asks and (caller is None or caller.is_certain)


def _may_change_path(need: Need) -> bool:
    """By any text of the job up to here. The workflow's and the job's `env` count too."""
    if need.run.env("PATH") is not None or need.run.env("BASH_ENV") is not None:
        return True
    for run in (*need.run.earlier, need.run):
        texts = [run.step.node.span.text, *(frame.text.text for frame in run.resolved.frames)]
        if any(re.search(_PATH_CHANGE, text) for text in texts):
            return True
    return any(each.path and "path" in each.listed for each in CacheRestore.before(need))


def _installers(need: Need, name: str) -> Iterator[Producer]:
    """All that names the program may install it, or test for it, or fail on it first."""
    stem = installed()["comes_with"].get(name, name)
    mention = re.compile(rf"(?<![a-z])({re.escape(name)}|{re.escape(stem)})(?![a-z])")
    for run in need.run.earlier:
        if run.step.uses and mention.search(run.step.node.span.text.lower()):
            yield Producer("may", run.step.span, name)
    installs = {(each.run.site, each.invocation): each for each in Install.before(need)}
    for use in UseProgram.before(need):
        if leads_to(use, need):
            continue
        text = use.frame.text.source_of(use.invocation.command)
        if mention.search(text) or re.search(r"/s?bin\b(?!/(ba)?sh)", text):
            yield Producer("may", use.span, name)
        elif install := installs.get((use.run.site, use.invocation)):
            yield from _installed_by(install, name)
        elif _may_install(use, name):
            yield Producer("may", use.span)
    actions = (each for each in Opaque.before(need) if each.invocation is None and not is_inert(each))
    yield from (Producer("may", each.span) for each in actions)
    start = (need.invocation and need.frame.container) or job_container(need.run.job_run)
    if start and (start.is_open or any(mention.search(each.value) or "bin" in each.value for each in start.options)):
        yield Producer("may", start.span)
    if _may_change_path(need) or need.variable("PATH") is not None:
        yield Producer("may")


def _installed_by(install: Install, name: str) -> Iterator[Producer]:
    assert install.invocation is not None
    manager, literals = add_ons()[name], [each.word and each.word.literal for each in install.packages]
    is_bare = not install.invocation.has("-r", "--requirement", "-e", "--editable")
    if install.is_local:
        if manager == install.manager:
            yield Producer("elsewhere", install.name_span, name, how=install.invocation.name)
    elif not (literals and is_bare and set(literals) <= set(_INSTALLER_PARTS)):
        is_of_language = manager in ("", install.manager) or install.manager == "conda"
        if None in literals or (is_of_language and name not in installed()["named_as_package"]):
            yield Producer("may", install.span)


def _may_install(use: Effect, name: str) -> bool:
    invocation, entry = use.invocation, use.entry
    assert invocation is not None
    if entry.get("installs_programs"):
        is_computed = any(word.literal is None for word in invocation.words)
        return is_computed or name not in installed()["named_as_package"]
    is_harmless = "WriteFile" not in invocation.opaque_kinds or invocation.name in installed()["inert_programs"]
    return is_unread(invocation) or not (is_harmless or entry.get("is_builtin") or entry.get("role") == "quiet")
