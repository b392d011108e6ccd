"""Commands that cannot do what they were written for, or that leave something on a lasting machine."""

import re
from collections.abc import Callable, Iterator
from typing import Literal

from wflint.catalog.entries import Entry
from wflint.effects.effect import Effect
from wflint.effects.kinds.code import Install, UseProgram
from wflint.effects.kinds.guards import is_left_running, way_to
from wflint.effects.kinds.usage import LeaveBehind, Misuse, Provide
from wflint.effects.resolved import Resolved
from wflint.effects.resolver import as_written
from wflint.effects.shells import frame_shell
from wflint.effects.steps import StepRun
from wflint.effects.tracked_files import tracked_file
from wflint.expr.origins import OriginKind
from wflint.model.workflow import Step
from wflint.queries.programs.arguments import has_doubtful_words, is_open, option_problems, redirected_requirements
from wflint.queries.programs.history import repository_problems, revision_problems
from wflint.queries.programs.machine import is_named, system_of, unread_before
from wflint.source.file import Problem, Span
from wflint.source.severity import Severity
from wflint.wording import code

_COMPOSE_FILES = ("compose.yaml", "compose.yml", "docker-compose.yml", "docker-compose.yaml")
_Test = Callable[[Step], bool]


def _lists(found: Resolved, effect: str, key: str, *values: str | None) -> bool:
    return any(each.entry.get(key) in values for each in found.effects.get(effect, ()))


_SIGNS: dict[str, Callable[[Resolved], bool]] = {
    "arguments": lambda found: "Misuse" in found.effects or any(map(has_doubtful_words, found.invocations)),
    "redirects": lambda found: "Install" in found.effects and any(each.command.redirects for each in found.invocations),
    "prompts": lambda found: _lists(found, "Misuse", "kind", "prompt"),
    "servers": lambda found: _lists(found, "Misuse", "kind", "endless"),
    "leftovers": lambda found: "LeaveBehind" in found.effects,
    "unfetched": lambda found: _lists(found, "Need", "what", "repository", "revisions", "history"),
}


class CommandFaults:
    """What is wrong with the commands of one step, wherever they are written. Each member gives `Problem`s."""

    def __init__(self, run: StepRun) -> None:
        self._run = run

    @staticmethod
    def only(member: Literal["arguments", "redirects", "prompts", "servers", "leftovers", "unfetched"]) -> _Test:
        """For a rule's `only`: a cheap test that is false only if this member gives nothing for a step."""
        shows = _SIGNS[member]
        return lambda step: (found := as_written(step)).leads_on or shows(found)

    def arguments(self) -> Iterator[Problem]:
        """Arguments that a program refuses, or reads otherwise than they were meant."""
        for invocation in filter(has_doubtful_words, self._run.resolved.invocations):
            use = UseProgram(self._run, {}, invocation)
            if use.frame.is_powershell or _is_posix(use):
                yield from option_problems(use)
        for misuse in self._misuses("refused", "misread"):
            yield _problem(misuse, None if misuse.kind == "refused" and not misuse.is_tolerated else Severity.WARNING)

    def redirects(self) -> Iterator[Problem]:
        """Requirements such as `name>=1` that are not quoted."""
        for install in Install.each(self._run):
            if (invocation := install.invocation) and invocation.command.redirects and _is_posix(install):
                yield from redirected_requirements(UseProgram(self._run, {}, invocation))

    def prompts(self) -> Iterator[Problem]:
        """Commands that want a terminal, an editor or an answer."""
        for misuse in self._misuses("prompt"):
            if not _may_have_terminal(misuse) and not (misuse.unless_fed and _is_fed(misuse)):
                is_sure = misuse.is_certain and not misuse.is_tolerated and not misuse.listed.get("may")
                if is_sure or not misuse.frame.is_in_other_file:
                    yield _problem(misuse, None if is_sure else Severity.WARNING)

    def servers(self) -> Iterator[Problem]:
        """Commands that serve until they are stopped, and hold up what comes after them."""
        run = self._run
        sites = (run.site, *run.site.callers)
        for misuse in self._misuses("endless"):
            way = way_to(misuse.invocation)
            is_cut_short = any(site.step.is_background or site.step.continue_on_error for site in sites) or any(
                is_left_running(each)
                or each.command.piped_into
                or any(_is_deadline(one.entry) for one in each.launchers)
                for each in way
            )
            is_last = run.site is run.site.timeline.sites[-1] and not any(UseProgram.after(misuse))
            if misuse.is_certain and not (is_cut_short or is_last) and _is_posix(misuse) and _has_server(misuse):
                yield _problem(misuse, None)

    def leftovers(self) -> Iterator[Problem]:
        """Logins and settings that stay on a machine which outlives the job."""
        run = self._run
        found = [each for each in LeaveBehind.each(run) if not each.frame.container and "like" not in each.entry]
        if not found or not run.job_run.runner.is_persistent:
            return
        if run.step.node.file in run.job_run.dry_run.calls.foreign:
            return  # another repository's action may have its own way to clean up
        for left in found if run.job_run.job.container is None else ():
            if not is_named(run, left.unless_set) and not _is_cleared(left):
                yield from _leftover(left)

    def missing_checkout(self) -> Iterator[Problem]:
        """A git command that runs before anything is checked out."""
        return (problem for problem in repository_problems(self._run) if problem.kind == "no-checkout")

    def unfetched(self) -> Iterator[Problem]:
        """Git commands that need more than the checkout brought: commits, branches, tags or the repository itself."""
        yield from (problem for problem in repository_problems(self._run) if problem.kind != "no-checkout")
        yield from revision_problems(self._run)

    def _misuses(self, *kinds: str) -> Iterator[Misuse]:
        for each in Misuse.of_kind(self._run, *kinds):
            if each.invocation is None or (each.without and each.invocation.select(each.without)):
                continue
            rests_on_absence = each.without or any(one.startswith("!") for one in each.listed.get("if", ()))
            if ((rests_on_absence or each.is_by_position) and is_open(each.invocation)) or _is_excused(each):
                continue
            if not each.only_in_images or (
                (system := system_of(each)) and system.is_container and not _is_set_up(each)
            ):
                yield each


def _is_excused(misuse: Misuse) -> bool:
    """A program that is only like another may accept more than that one."""
    if misuse.on_system:
        is_direct = misuse.invocation is not None and not misuse.invocation.launchers and not misuse.frame.container
        return not is_direct or misuse.run.job_run.runner.os != misuse.on_system or not misuse.run.must_succeed
    return ("like" in misuse.entry and not misuse.only_in_images) or is_named(misuse.run, misuse.unless_set)


def _is_posix(effect: Effect) -> bool:
    """PowerShell and cmd split words and continue lines in their own ways."""
    shell = frame_shell(effect.run.place, effect.frame)
    return not effect.frame.is_powershell and (shell is None or shell.is_posix)


def _is_deadline(entry: Entry) -> bool:
    return any(each["does"] == "Wait" for each in entry.get("effects", ()))


def _problem(misuse: Misuse, severity: Severity | None) -> Problem:
    return Problem(
        misuse.kind, _place(misuse), f"{code(misuse.title)} {misuse.outcome}", misuse.help, severity=severity
    )


def _place(misuse: Misuse) -> Span:
    invocation = misuse.invocation
    assert invocation is not None
    selector, _, pattern = misuse.at.partition("~")
    words = [option.word for option in invocation.options if option.flag in selector.split("|")]
    words = words or [word for word in invocation.select(selector) if re.search(pattern, word.prefix)]
    return misuse.given(words[0]).span if misuse.at and words else misuse.name_span


def _is_fed(misuse: Misuse) -> bool:
    commands = [each.command for each in way_to(misuse.invocation)]
    return any(each.piped_from or any(one.operator[0] == "<" for one in each.redirects) for each in commands)


def _may_have_terminal(misuse: Misuse) -> bool:
    """Under a shell that makes one, as `script` does."""
    setting = misuse.step.shell_setting
    return bool(setting and re.search("script|tty|expect", setting.text))


def _is_set_up(misuse: Misuse) -> bool:
    """Whether an earlier command of the job may have changed the settings of the system."""
    texts = (each.frame.text.source_of(each.invocation.command) for each in UseProgram.before(misuse))
    return any(unread_before(misuse)) or any("/etc/" in text for text in texts)


def _has_server(misuse: Misuse) -> bool:
    """Services that only run a task end by themselves. One that opens a port or is checked for health does not."""
    if "services" not in misuse.listed:
        return True
    paths = [each.path for each in misuse.services] or [misuse.directory / name for name in _COMPOSE_FILES]
    files = filter(None, (tracked_file(misuse.run.place, path) for path in paths))
    return any(
        re.search(r"(?m)^ +(ports|expose|healthcheck):", each.text) and "profiles:" not in each.text for each in files
    )


def _is_cleared(left: LeaveBehind) -> bool:
    """By a later command, or by an action that runs under a condition and is named for cleaning up."""
    run = left.run.job_run
    if any(left.until in each.what for each in Provide.after(left)):
        return True
    later = (each for each in run.timeline.sites[left.run.site.order + 1 :] if each.step.condition)
    return any(
        each.step.uses and not each.inner and re.search("clean|teardown", each.step.node.span.text.lower())
        for each in later
    )


def _leftover(left: LeaveBehind) -> Iterator[Problem]:
    assert left.invocation is not None
    runner = left.run.job_run.runner
    related = (runner.span.label("outlives the job"),)
    values = (left.given(word).value for word in left.invocation.words[1:] if word.literal is None)
    if left.what == "login" or any(each.from_kind(OriginKind.SECRET) for each in values):
        message = f"{code(left.title)} stores credentials that stay on the machine, where later jobs can use them"
        yield Problem("leftover", left.name_span, message, left.help, related)
    elif not left.frame.is_in_other_file:
        message = f"{code(left.title)} changes a setting for every later job on this machine"
        yield Problem("leftover", left.name_span, message, left.help, related, severity=Severity.NOTE)
