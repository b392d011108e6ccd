"""The files that a job writes, and the checkouts that it makes, which end up in an artifact or a cache."""

import re
from collections.abc import Iterator
from fnmatch import fnmatchcase
from typing import NamedTuple

from wflint.catalog.releases import version
from wflint.effects.dry_run import DryRun
from wflint.effects.effect import Effect
from wflint.effects.kinds.files import Checkout, RemoveFile, WriteFile
from wflint.effects.kinds.transfers import CacheSave, Upload
from wflint.effects.paths import spell
from wflint.effects.steps import StepRun
from wflint.expr.origins import Origin, OriginKind
from wflint.expr.values import UNKNOWN_TEXT
from wflint.model.workflow import Step
from wflint.queries.security.outlets import Outlet, Prefilter
from wflint.queries.security.secret_values import JOB_TOKEN
from wflint.queries.security.trust import security_of
from wflint.source.file import Span


class _Archive(NamedTuple):
    """What an upload or a cache packs. `until` is the order of the first step that has not run by then."""

    kind: str
    span: Span
    included: list[str]
    excluded: list[str]
    takes_hidden: bool
    until: int

    def takes(self, path: str, maker: Effect) -> bool:
        """Whether the patterns match a file, and it is still there."""

        def covers(pattern: str) -> bool:
            if fnmatchcase(path, pattern + "/*"):
                return True
            if "**" in pattern:
                return fnmatchcase(path, pattern.replace("**/", "*"))
            return fnmatchcase(path, pattern) and path.count("/") == pattern.count("/")

        def hides(pattern: str) -> bool:
            return not self.takes_hidden and "/." in path[len(pattern.partition("*")[0].rstrip("/")) :]

        if not any(covers(each) and not hides(each) for each in self.included) or any(map(covers, self.excluded)):
            return False
        removals = RemoveFile.in_job(maker.run.job_run, maker.run.site.order, self.until)
        return not any(may_remove(each, path, maker) for each in removals)


def may_remove(removal: RemoveFile, path: str, maker: Effect) -> bool:
    """What is unknown of the removed path may be anything, and a function may be called at any time."""
    if removal.order < maker.order and not (removal.invocation and removal.invocation.command.inside("function")):
        return False
    patterns = (re.sub(r"<(?!github\.workspace>).*?>|\{.*?\}", "*", each.path) for each in removal.path)
    return any(fnmatchcase(path, pattern) or fnmatchcase(path, pattern + "/*") for pattern in patterns)


def may_upload(step: Step) -> bool:
    return step.uses is not None and (Upload.only(step) or CacheSave.only(step))


def _archives(run: StepRun) -> Iterator[_Archive]:
    effects: list[Upload | CacheSave] = [*Upload.each(run), *CacheSave.each(run)]
    for effect in effects:
        if (given := effect.path) is None:
            continue
        lines = filter(None, map(str.strip, spell(given.value).split("\n")))
        patterns = [(line.startswith("!"), effect.directory / line.lstrip("!")) for line in lines]
        yield _Archive(
            "cache" if isinstance(effect, CacheSave) else "artifact",
            given.span,
            [pattern for is_excluded, pattern in patterns if not is_excluded],
            [pattern for is_excluded, pattern in patterns if is_excluded],
            isinstance(effect, CacheSave) or _takes_hidden(effect),
            len(run.site.timeline.sites) if isinstance(effect, CacheSave) and effect.is_at_end else run.site.order,
        )


def _takes_hidden(upload: Upload) -> bool:
    numbers = version(upload.step.uses) if upload.step.uses else None
    is_old = numbers is not None and list(numbers) < upload.hides_from[: len(numbers)]
    return upload.hidden_files is not None and (is_old or bool(upload.hidden_files.is_on))


def _writes(run: StepRun, prefilter: Prefilter) -> list[WriteFile]:
    """Those whose commands may be given the source."""
    writes = WriteFile.each(run)
    commands = {(each.frame, each.command) for each in prefilter.takers(run)} if writes else set()
    return [each for each in writes if each.invocation and (each.frame, each.invocation.command) in commands]


def uploaded_files(run: StepRun, prefilter: Prefilter, _: DryRun) -> Iterator[Outlet]:
    sites = (site for site in run.site.timeline.sites if prefilter.admits(site.step) and WriteFile.only(site.step))
    steps = (StepRun(run.job_run, site) for site in sites)
    writes = [write for step in steps for write in _writes(step, prefilter) if step.can_run]
    for archive in _archives(run) if writes else ():
        for write in writes:
            for path, value in write.contents if write.run.site.order < archive.until else ():
                if archive.takes(path, write):
                    yield Outlet("uploaded file", archive.span, value, archive.kind)


def uploaded_checkouts(run: StepRun, *_: object) -> Iterator[Outlet]:
    sites = (site for site in Checkout.sites(run.job_run) if keeps_token_in_workspace(site.step))
    steps = (StepRun(run.job_run, site) for site in sites)
    checkouts = [each for step in steps if step.can_run for each in Checkout.each(step)]
    for archive in _archives(run) if checkouts else ():
        for checkout in checkouts if archive.takes_hidden else ():
            is_there = checkout.run.site.order < archive.until and checkout.keeps_token and checkout.keeps_token.is_on
            if is_there and archive.takes(checkout.folder / ".git/config", checkout):
                given = checkout.token.value.origins if checkout.token else ()
                token = UNKNOWN_TEXT.with_origins((*given, Origin(OriginKind.SECRET, JOB_TOKEN)))
                yield Outlet("uploaded checkout", archive.span, token, archive.kind, checkout.step)


def keeps_token_in_workspace(step: Step) -> bool:
    numbers = version(step.uses) if step.uses else None
    return numbers is not None and list(numbers) < security_of(step).get("token_in_workspace_before", [])
