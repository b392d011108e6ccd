"""What each `permissions` block grants, and whether its jobs show a use for that."""

from collections.abc import Iterator
from enum import IntEnum
from typing import NamedTuple

from wflint.catalog import entries, github
from wflint.effects.dry_run import DryRun
from wflint.effects.kinds.code import Install, Opaque
from wflint.effects.kinds.files import Checkout
from wflint.effects.kinds.tokens import OIDC, UseToken
from wflint.effects.steps import StepRun
from wflint.model.parts import Permissions, Trigger
from wflint.model.text import Text
from wflint.model.workflow import Job, Step, Workflow
from wflint.project.project import analysis
from wflint.queries.security.trust import Trust, is_privileged
from wflint.queries.token_use.permissions import level_in, scopes, write_entries, written_for
from wflint.scenarios.memo import gathered
from wflint.scenarios.runs import MAX_CALL_DEPTH, JobRun
from wflint.scenarios.timeline import Site

_ANY = "*"  # every scope but `id-token`, which is not the token's


class Use(IntEnum):
    NONE = 0
    POSSIBLE = 1  # the token goes to code that wflint cannot read
    SEEN = 2


class TokenGrant(NamedTuple):
    """A `permissions` block with the `jobs` that it applies to. For the jobs that none covers, `block` is None."""

    dry_run: DryRun
    block: Permissions | None
    jobs: list[Job]

    @classmethod
    def each(cls, workflow: Workflow, dry_run: DryRun) -> list["TokenGrant"]:
        holders: dict[Permissions | None, list[Job]] = {workflow.permissions: []} if workflow.permissions else {}
        for job in workflow.all_jobs:
            holders.setdefault(written_for(job), []).append(job)
        return [cls(dry_run, *each) for each in holders.items()]

    @property
    def blanket(self) -> Text | None:
        """The `read-all` or `write-all` that stands in place of scopes."""
        return self.block.text_or_whole("") if self.block else None

    @property
    def writes(self) -> list[Text]:
        """The entries that grant a known scope as `write`; each one's `name` is the scope."""
        return write_entries(self.block)

    @property
    def used_scopes(self) -> list[str]:
        """The scopes that a step of its jobs is seen to write with."""
        return [scope for scope in scopes() if any(_use(self.dry_run, job, scope) is Use.SEEN for job in self.jobs)]

    def idle(self, scope: str) -> list[Job]:
        """Its jobs that show no use of a scope, and hand the token to nothing that might have one."""
        return [job for job in self.jobs if _use(self.dry_run, job, scope) is Use.NONE]

    def runs_outside_code(self, job: Job) -> bool:
        """Whether one of its jobs uses a third party's action, or installs packages."""
        owners = {step.uses.owner for step in job.steps if step.uses and step.uses.owner}
        installs = self.dry_run.ask_job(job, lambda run: any(each.invocation for each in Install.in_job(run)))
        return not owners <= set(github.actions()["github_owners"]) or any(found for _, found in installs)

    @property
    def open_triggers(self) -> list[Trigger]:
        """Those by which anyone gets, past no gate, to one of its jobs that checks code out with the full token."""

        def opening(run: JobRun) -> str | None:
            trust = Trust(self.dry_run, run)
            return trust.event if trust.is_exposed and not trust.gates and any(Checkout.in_job(run)) else None

        triggers = self.jobs[0].workflow.triggers
        jobs = self.jobs if any(map(is_privileged, triggers)) else []
        events = {event for job in jobs for _, event in self.dry_run.ask_job(job, opening)}
        return [each for name, each in triggers.items() if name in events]


@analysis
def _use(dry_run: DryRun, job: Job, scope: str, depth: int = 0) -> Use:
    if job.uses is None:
        found = _uses_of_steps(dry_run, job)
        if scope == OIDC or scope in found or _ANY in found:
            return found.get(scope, Use.NONE if scope == OIDC else Use.POSSIBLE)
    elif (callee := dry_run.calls.callee(job)) is None or depth >= MAX_CALL_DEPTH:
        return Use.POSSIBLE
    else:
        blocks = [callee.permissions, *(inner.permissions for inner in callee.all_jobs)]
        uses = {inner: _use(dry_run, inner, scope, depth + 1) for inner in callee.all_jobs}
        if Use.SEEN in uses.values() or any(block and level_in(block, scope) == "write" for block in blocks):
            return Use.SEEN
        if any(use and written_for(inner) is None for inner, use in uses.items()):
            return Use.POSSIBLE
    return Use.POSSIBLE if _hands_out_token(dry_run, job) else Use.NONE


@analysis
def _uses_of_steps(dry_run: DryRun, job: Job) -> dict[str, Use]:
    """A job or a step that is switched off still shows what its scopes are for."""
    runs = dry_run.runs(job) or [run.header(job) for run in dry_run.runs(job.workflow)]
    if not runs:
        return dict.fromkeys((_ANY, OIDC), Use.POSSIBLE)
    sites, possible = dry_run.timeline(job).sites, set[str]()
    for site in sites:
        if not {_ANY, OIDC} <= possible:
            possible.update(gathered(runs, _possible_at, site))
    seen = (scope for site in sites for scope in gathered(runs, _seen_at, site))
    return dict.fromkeys(possible, Use.POSSIBLE) | dict.fromkeys(seen, Use.SEEN)


def _seen_at(run: JobRun, site: Site) -> list[str]:
    return [scope for use in UseToken.each(StepRun(run, site)) for need in use.needs for scope in need.split("|")]


def _possible_at(job_run: JobRun, site: Site) -> Iterator[str]:
    run = StepRun(job_run, site)
    for opaque in Opaque.each(run):
        if "UseToken" in opaque.kinds:
            yield _ANY
            if opaque.entry.get("uses_oidc", not _lists_use(opaque.entry)):
                yield OIDC
    # Through git, any program can push without being handed the token.
    if any("push" in frame.text.text for frame in run.resolved.frames):
        yield "contents"


def _lists_use(entry: entries.Entry) -> bool:
    return any(each["does"] == UseToken.__name__ for each in entry.get("effects", ()))


def _only_reads(step: Step | None) -> bool:
    entry = entries.action(step.action_name if step else "")
    return "UseToken" not in entries.opaque_kinds(entry, is_action=True) and not _lists_use(entry)


@analysis
def _hands_out_token(dry_run: DryRun, job: Job) -> bool:
    fields = [*job.fields, *job.workflow.fields_by_job.get(None, [])]
    for site in dry_run.timeline(job).sites:
        if site.inner is not None and site.inner.action is not None:
            fields += site.inner.action.fields
    ways = (("github", "token"), ("secrets", "github_token"), ("secrets",), ("github",), ("secrets", "?"))
    return any(read.path in ways and not _only_reads(field.step) for field in fields for read in field.text.references)
