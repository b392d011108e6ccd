"""What a step needs of its machine: a system, a Docker daemon, a build of Python or an architecture."""

import re
from collections.abc import Iterator
from typing import Self

from wflint.catalog import entries
from wflint.catalog.runners import meanings, platforms, tokens_of
from wflint.effects.dry_run import DryRun
from wflint.effects.effect import Fact, operand
from wflint.effects.frames import Invocation
from wflint.effects.kinds.code import UseProgram
from wflint.effects.kinds.guards import Fallible
from wflint.effects.kinds.images import BuildImage, UseBuilder
from wflint.effects.kinds.transfers import Download
from wflint.effects.resolved import Resolved
from wflint.effects.resolver import as_written, may_have
from wflint.effects.shells import frame_shell
from wflint.effects.steps import StepRun
from wflint.model.workflow import Job, Step
from wflint.project.kept import kept
from wflint.scenarios.runs import JobRun
from wflint.source.file import Problem, Span
from wflint.source.severity import Severity
from wflint.wording import code

_KEYS = frozenset({"systems", "needs_daemon", "installs_python"})


class Requirement(Fallible):
    """What an action, a shell or a command needs of the job's machine.

    A command in a container that the step starts needs nothing of it.
    """

    systems = Fact[list[str]]([])  # the only ones that will do, if it is bound to some
    needs_daemon = Fact(False)  # of Docker
    python = operand()  # the versions, one a line, that GitHub must have built for the image
    architecture = operand()  # of those builds, if not the machine's

    @classmethod
    def only(cls, step: Step) -> bool:
        if step.run is not None and (setting := step.shell_setting) and setting.text not in ("bash", "pwsh"):
            return True
        if step.action_name and not _KEYS.isdisjoint(entries.action(step.action_name)):
            return True
        return may_have(step, cls.__name__) or bool(_demanding(as_written(step)))

    @classmethod
    def each(cls, run: StepRun, _: object = None) -> list[Self]:
        step, found = run.step, []
        if step.action_name and not _KEYS.isdisjoint(entry := entries.action(step.action_name)):
            inputs = entry.get("installs_python", {})
            given = {"python": inputs.get("version"), "architecture": inputs.get("architecture")}
            need = cls(run, {**entry, **given, "name": step.action_name, "if": entry.get("systems_if", [])})
            found += [need] if need.applies else []
        elif (
            step.run and (setting := step.shell_setting) and (name := run.value(setting).text) in platforms()["shells"]
        ):
            found.append(
                cls(run, {"systems": platforms()["shells"][name], "name": f"shell: {name}", "at": setting.span})
            )
        for each in _demanding(run.resolved):
            if not each.frame.container:
                found.append(cls(run, _edit_in_place(run, each) if each.name == "sed" else each.entry, each))
        return found

    @property
    def title(self) -> str:
        """For messages: such as `apt-get` or `shell: cmd`."""
        return str(self.listed.get("name") or (self.invocation and self.invocation.name))

    @property
    def span(self) -> Span:
        """The program, option, shell or action that has the need."""
        own: Span | None = self.listed.get("at")
        return own or (self.frame.text.span_of(self.invocation.words[0]) if self.invocation else self.step.span)

    @property
    def is_binding(self) -> bool:
        """Whether the job fails where the need is not met."""
        if self.invocation:
            # A custom shell may lead into WSL or a virtual machine.
            if self.step.run and ((own := self.run.shell) is None or own.name not in platforms()["native_shells"]):
                return False
            if self.variable("DOCKER_HOST") if self.needs_daemon else self._is_installed(self.invocation.name):
                return False
        elif self.needs_daemon and BuildImage.each(self.run) and any(e.is_remote for e in UseBuilder.before(self)):
            return False
        # A script that is also run elsewhere may well go on without what it cannot find.
        is_felt = self.ends_step_on_failure if self.invocation and self.frame.is_in_other_file else self.is_unguarded
        return is_felt and self.run.must_succeed

    def _is_installed(self, program: str) -> bool:
        """Whether the job has brought a program to this system itself, as `brew install dpkg` does."""
        installs = (each for each in UseProgram.before(self) if each.entry.get("installs_programs"))
        return any(package.value.text == program for each in installs for package in each.operands(":"))


@kept
def _demanding(resolved: Resolved) -> list[Invocation]:
    return list(filter(_is_demanding, resolved.invocations))


def _is_demanding(invocation: Invocation) -> bool:
    if invocation.name == "sed":
        return len(invocation.words) > 3 and invocation.words[1].literal == "-i"
    return not invocation.entry.keys().isdisjoint(_KEYS)


def _edit_in_place(run: StepRun, sed: Invocation) -> dict[str, object]:
    """The `-i` of macOS takes the next word for a suffix, and that of GNU takes an empty word for the script."""
    word, span, shell = sed.words[2], sed.frame.text.span_of(sed.words[1]), frame_shell(run.place, sed.frame)
    if shell is None or not shell.is_posix:
        return {}
    if word.literal == "":
        return {"name": "sed -i ''", "at": span, "systems": ["macOS"]}
    is_gnu = word.prefix[:1] not in ("", "-", ".") and _has_stock_macos_tools(run.job_run)
    return {"name": "sed -i", "at": span, "systems": ["Linux", "Windows"]} if is_gnu else {}


def _has_stock_macos_tools(run: JobRun) -> bool:
    def may_install_others() -> bool:
        files = {run.job.node.file, *(site.step.node.file for site in run.timeline.sites)}
        return any(sign in file.text for file in files for sign in platforms()["gnu_tool_words"])

    is_stock = run.runner.is_hosted is True and run.runner.os == "macOS"
    return is_stock and not run.remember("GNU tools", may_install_others)


def check_architecture(dry_run: DryRun, job: Job) -> Iterator[Problem]:
    """A job named for a test on another architecture than its machine's downloads and runs a build for that one."""
    words = re.findall("[a-z0-9]+", f"{job.id} {job.name.text if job.name else ''}".lower())
    if set(words).isdisjoint(platforms()["test_words"]) or "chmod" not in (source := job.node.span.text.lower()):
        return
    if not any(word in source for word in platforms()["emulation_words"]):
        yield from (problem for _, problem in dry_run.ask_job(job, _foreign_binary) if problem)


def _foreign_binary(run: JobRun) -> Problem | None:
    job, runner, found = run.job, run.runner, None
    named = meanings([f"{job.id} {run.value(job.name).display if job.name else ''}".lower()], "arch_tokens")
    if runner.arch not in ("X64", "ARM64") or len(named) != 1 or runner.arch in named:
        return None
    for name in filter(None, (download.name for download in Download.in_job(run))):
        text = name.value.display.lower()
        architectures = meanings([text], "arch_tokens")
        if runner.arch in architectures:
            return None
        if architectures == named and meanings(tokens_of(text), "os_tokens") <= {runner.os}:
            found = found or name
    if found is None:
        return None
    arch = min(named)
    return Problem(
        "foreign-binary",
        runner.span,
        f"job {code(job.id)} tests a build for {arch}, but {code(runner.display)} is {runner.arch}",
        f"run it on an {arch} machine",
        (found.span.label(f"built for {arch}"),),
        severity=Severity.NOTE if runner.arch == "ARM64" and runner.os != "Linux" else None,
    )
