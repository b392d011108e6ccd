"""Test reports that an upload was meant to keep, and does not."""

import posixpath
from collections.abc import Iterator

from wflint.effects.dry_run import DryRun
from wflint.effects.effect import Operand
from wflint.effects.kinds.code import UseProgram
from wflint.effects.kinds.reports import WriteReport
from wflint.effects.kinds.transfers import Upload
from wflint.effects.texts import Line
from wflint.model.workflow import Job
from wflint.project.globs import glob, is_glob
from wflint.queries.files.workspace import Workspace
from wflint.scenarios.runs import JobRun
from wflint.source.file import Problem
from wflint.wording import code, nearest


def check_reports(dry_run: DryRun, job: Job) -> Iterator[Problem]:
    if any(step.uses and Upload.only(step) for step in job.steps):
        yield from dict.fromkeys(each for _, found in dry_run.ask_job(job, _lost) for each in found)


def _lost(run: JobRun) -> list[Problem]:
    found: list[Problem] = []
    for test in WriteReport.in_job(run):
        lines = [(upload, line) for upload in Upload.after(test) for line in upload.paths if line.written[:1] != "!"]
        for report in test.paths if all("<" not in (line.path.in_workspace or "") for _, line in lines) else ():
            if (path := report.path.in_workspace) and "<" not in path:
                taking = [upload for upload, line in lines if _takes(line, path)]
                found += _after_failure(test, path, taking) if taking else _misnamed(test, report, path, lines)
    return found


def _takes(line: Line, path: str) -> bool:
    pattern = line.path.in_workspace
    return pattern is not None and (pattern in ("", ".") or glob(pattern).matches(path))


def _after_failure(test: WriteReport, path: str, uploads: list[Upload]) -> Iterator[Problem]:
    conditions = (site.step.condition for each in uploads for site in (each.run.site, *each.run.site.callers))
    is_kept = any(condition and condition.has_status_function for condition in conditions)
    if not is_kept and test.ends_step_on_failure and not test.is_tolerated and not _is_read_otherwise(test, path):
        message = f"the report {code(path)} is uploaded only when the tests pass, and lost when they fail"
        related = (test.name_span.label("writes it, and ends the job by failing"),)
        yield Problem("report-on-success", uploads[0].span, message, "add `if: ${{ !cancelled() }}`", related)


def _is_read_otherwise(test: WriteReport, path: str) -> bool:
    """Whether a step that also runs after a failure names the report."""
    later = (site.step for site in test.run.job_run.timeline.sites if site.order > test.run.site.order)
    name = posixpath.basename(path)
    return any(step.condition and step.condition.has_status_function and name in step.source for step in later)


def _misnamed(test: WriteReport, report: Operand, path: str, lines: list[tuple[Upload, Line]]) -> Iterator[Problem]:
    """An upload asks for nearly the report's path, and nothing else in the job speaks of what it asks for."""
    name, stem = posixpath.basename(path), path.partition("/")[0]
    others = [use.span.text for use in UseProgram.in_job(test.run.job_run) if use.order != test.order]
    others = [text for text in others if text != test.span.text and not text.startswith("mkdir")]
    if any(name in text or stem in text for text in others):
        return
    for upload, line in lines:
        wanted = line.path.in_workspace or ""
        last = posixpath.basename(wanted)
        is_same_kind = posixpath.splitext(last)[1] == posixpath.splitext(name)[1] != ""
        is_near = is_same_kind or nearest(wanted, [posixpath.dirname(path)])
        fixed = (glob(wanted).folder if is_glob(last) else last) or last
        is_named = any(fixed in text for text in others) or (last != name and fixed in test.span.text.split())
        is_alone = len(lines) == 1 and "cov" not in wanted
        is_meant = last == name or nearest(wanted, [path, posixpath.dirname(path)]) or is_alone
        if is_near and is_meant and not is_named and not Workspace.at(upload).tracks(wanted):
            message = f"this uploads {code(wanted)}, but the tests write their report to {code(path)}"
            related = (report.span.label("written here"),)
            yield Problem("report-elsewhere", line.span, message, "use the same path in both places", related)
            return
