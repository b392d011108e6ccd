"""What the workspace holds at one moment of a job run, and who put it there.

Paths are relative to the workspace, which is ''.
"""

import posixpath
from collections.abc import Iterator
from enum import StrEnum
from functools import cached_property
from typing import cast

from wflint.catalog.entries import OpaqueKind
from wflint.effects.dry_run import DryRun
from wflint.effects.effect import Effect
from wflint.effects.frames import Invocation
from wflint.effects.kinds.files import Checkout
from wflint.effects.steps import StepRun
from wflint.project.checkouts import checkout_holding
from wflint.project.file_tree import file_tree
from wflint.project.globs import glob, is_glob
from wflint.queries.files.changes import Change, changes, file_names, mentions, parents, unnamed_changes
from wflint.queries.files.checkouts import WorkingCopy, checkouts_from, is_within, plain_checkout, working_copies
from wflint.queries.producers import Producer, Supply
from wflint.queries.reusable.call_graph import jobs_before
from wflint.scenarios.runners import Runner


class Presence(StrEnum):
    TRACKED = "tracked"  # in a checkout of this repository
    NOT_TRACKED = "not tracked"  # this repository is checked out there, and has no such file
    NOT_CHECKED_OUT = "not checked out"  # nothing is checked out there
    LEFT_OUT = "left out"  # in this repository, but outside the sparse checkout
    UNKNOWN = "unknown"


class Workspace:
    """The files that a job has at one moment. Get one with `Workspace.at`."""

    def __init__(self, run: StepRun, invocation: Invocation | None) -> None:
        self.run = run
        self._invocation = invocation

    @classmethod
    def at(cls, moment: StepRun | Effect) -> "Workspace":
        """When a step starts, or just before the command or action that has an effect."""
        return cls(moment, None) if isinstance(moment, StepRun) else cls(moment.run, moment.invocation)

    @cached_property
    def checkouts(self) -> list[WorkingCopy]:
        """Those that may precede this moment, in order."""
        return working_copies(self.run)

    @property
    def has_checkout(self) -> bool:
        """Whether, in every scenario, a whole repository is checked out at the workspace's root."""
        site = plain_checkout(self.run.job_run)
        return site is not None and site.order < self.run.site.order

    @property
    def later_checkout(self) -> Checkout | None:
        """The first that is still to come."""
        return next(iter(checkouts_from(self.run.job_run, self.run.site.order + 1)), None)

    def checkout_at(self, path: str) -> WorkingCopy | None:
        """The checkout that a path lies in: the innermost, and of those the last."""
        found = checkout_holding(path, ((each.folder, each) for each in self.checkouts if each.folder is not None))
        return found[0] if found else None

    @property
    def starts_empty(self) -> bool:
        """A machine that is kept between jobs keeps its workspace too. An image's own files lie outside it."""
        job_run = self.run.job_run
        has_mounts = (container := job_run.job.container) is not None and bool(container.volumes or container.options)
        return job_run.job.action is None and not has_mounts and job_run.runner.is_hosted is True

    @property
    def may_be_handed_on(self) -> bool:
        """Whether files may be there on purpose: by a mount, on a lasting machine, or from an earlier job."""
        job_run = self.run.job_run
        job, dry_run = job_run.job, cast(DryRun, job_run.dry_run)
        if job.container and (job.container.volumes or "-v" in job.container.node.span.text):
            return True
        own = job_run.runner
        earlier = (each for run in (*job_run.workflow_run.chain, job_run) for each in jobs_before(dry_run, run.job))
        others = (run.runner for each in earlier if each.uses is None for run in dry_run.runs(each))
        is_shared = any(not other.is_hosted and _may_be_one(own, other) for other in others)
        return is_shared or own.is_persistent or own.is_unknown

    def find(self, pattern: str) -> "Lookup":
        """Whether a file, a folder or a match of a glob is there."""
        return Lookup(self, pattern)

    def tracks(self, pattern: str) -> bool:
        """Whether a checkout of this repository brings it. That needs no look at what the steps write."""
        return self.locate(pattern)[2] is Presence.TRACKED

    def locate(self, pattern: str) -> tuple[WorkingCopy | None, str, Presence]:
        """The checkout that it would lie in, its path from that one's root, and what the checkouts alone show."""
        dry_run, checkout = self.run.job_run.dry_run, self.checkout_at(glob(pattern).folder)
        if checkout is None:
            return None, pattern, Presence.NOT_CHECKED_OUT
        tree, path = file_tree(dry_run), pattern[len(checkout.folder or "") :].lstrip("/")
        if not checkout.is_own or not dry_run.repository.knows_files:
            return checkout, path, Presence.UNKNOWN
        if tree.has(path) or (is_glob(path) and tree.has_match(glob(path))):
            return checkout, path, Presence.LEFT_OUT if checkout.leaves_out(path, tree) else Presence.TRACKED
        return checkout, path, Presence.NOT_TRACKED

    def may_have(self, kind: OpaqueKind) -> Change | None:
        """The first earlier program or action that may `WriteFile`, `Unpack` or `Replace` files without naming them."""
        run = self.run.job_run
        return self._earlier(run.remember(unnamed_changes, unnamed_changes, run).get(kind))

    def is_mentioned(self, name: str) -> Change | None:
        """The first earlier command or input that has this file name, and so may have written the file."""
        run = self.run.job_run
        callers = self._invocation.frame.callers if self._invocation else []
        own = self._invocation.name_span if self._invocation and callers else None

        def is_other(change: Change) -> bool:
            """Than what starts the command, or holds its text, as an array or an input may."""
            span = change.span
            holds_it = own is not None and span.file is own.file and span.start <= own.start < span.end
            fed = change.invocation.command.fed_text if change.invocation else None
            if own and change.invocation and fed:
                body = change.invocation.frame.text.span_of(fed)
                holds_it = holds_it or (body.file is own.file and body.start <= own.start < body.end)
            return change.invocation not in callers and not holds_it

        others = (filter(is_other, run.remember((mentions, word), mentions, run, word)) for word in file_names(name))
        return next(filter(None, (self._earlier(next(each, None)) for each in others)), None)

    def writers(self, path: str) -> Iterator[Producer]:
        """The earlier writes, downloads and restores that make a path, or fill a folder around it."""
        known = changes(self.run.job_run)
        if made := self._earlier(known.written.get(path)) or self._earlier(known.holding.get(path)):
            yield Producer("supplies", made.span, path)
        around = (self._earlier(known.written.get(folder)) for folder in parents(path)[1:])
        yield from (Producer("may", each.span) for each in around if each)

    def _earlier(self, change: Change | None) -> Change | None:
        now = self.run.site.order, self._invocation.index if self._invocation else -1
        return change if change and change.order < now else None


def _may_be_one(one: Runner, other: Runner) -> bool:
    return "?" in one.display + other.display or not set(one.names).isdisjoint(other.names)


class Lookup(Supply):
    """The producers of a file, a folder or the matches of a glob.

    `checkout` is the one that it would lie in, and `path` is from that checkout's root.
    """

    def __init__(self, workspace: Workspace, pattern: str) -> None:
        self.wanted = pattern
        self._workspace = workspace
        self._tree = file_tree(workspace.run.job_run.dry_run)
        self.checkout, self.path, self._presence = workspace.locate(pattern)
        super().__init__(self)
        # At once, so that the caller's probes cover the answer.
        self.is_absent = self.is_missing

    @property
    def presence(self) -> Presence:
        """'tracked', or why it is absent: 'not tracked', 'not checked out' or 'left out'. Else 'unknown'."""
        return self._presence if self.is_absent or self.is_tracked else Presence.UNKNOWN

    @property
    def is_tracked(self) -> bool:
        """Whether a checkout of this repository brings it."""
        return self._presence is Presence.TRACKED

    @property
    def is_certain(self) -> bool:
        """Whether it is tracked, or absent though no program ran that could have made it."""
        return self.is_tracked or (self.is_absent and self.excuse is None)

    @property
    def is_early(self) -> bool:
        """Whether it is absent because nothing at all is checked out."""
        return self.is_absent and not self._workspace.checkouts

    @property
    def where(self) -> str:
        """Ends a sentence such as "there is no such file"."""
        if self._presence is Presence.NOT_TRACKED:
            return "in the repository"
        return "in the sparse checkout" if self._presence is Presence.LEFT_OUT else "in the workspace"

    @property
    def guess(self) -> str | None:
        """What was likely meant by one that is absent, as a path from the workspace."""
        return self.nearest.name if self.is_absent and self.nearest else None

    def candidates(self) -> Iterator[Producer]:
        workspace, checkout, tree = self._workspace, self.checkout, self._tree
        if checkout and self._presence in (Presence.TRACKED, Presence.UNKNOWN):
            yield Producer("supplies" if self.is_tracked else "may", checkout.span, self.wanted)
            return
        yield from self._out_of_sight()
        yield from self._written()
        if program := workspace.may_have("WriteFile"):
            is_built = self._presence is Presence.NOT_TRACKED and tree.is_ignored(self.path.replace("*", "x"))
            yield Producer("may" if is_built else "unseen", program.span)
        if checkout is None:
            yield from (Producer("late", each.span) for each in [workspace.later_checkout] if each)
            own = next((each for each in workspace.checkouts if each.is_own and each.folder), None)
            if own and tree.has_match(glob(self.path)):
                yield Producer("other", own.span, f"{own.folder}/{self.path}", "meant")
        elif self._presence is Presence.LEFT_OUT:
            yield Producer("elsewhere", checkout.sparse.span if checkout.sparse else None, self.wanted)
        elif guess := tree.suggest(self.path):
            yield Producer("other", checkout.span, posixpath.join(checkout.folder or "", guess), "meant")

    def _out_of_sight(self) -> Iterator[Producer]:
        """What the machine kept, submodules, links and other checkouts."""
        workspace, checkout, pattern = self._workspace, self.checkout, glob(self.path)
        if checkout is None:
            # A checkout that comes later shows that the step is too early, whatever the machine kept.
            is_bare = workspace.starts_empty or (not workspace.checkouts and workspace.later_checkout is not None)
            if workspace.run.job_run.job.action is not None:
                yield Producer("may")
            elif not is_bare:
                is_left_over = self._tree.has(self.path) and not workspace.checkouts and not workspace.may_be_handed_on
                yield Producer("unseen" if is_left_over else "may")
        elif self._presence is Presence.NOT_TRACKED:
            is_hidden = self._tree.is_opaque(pattern.folder) or is_within(self.path, ".git")
            if is_hidden or (
                self._tree.may_hide_match(pattern) and (checkout.has_submodules or workspace.may_have("WriteFile"))
            ):
                yield Producer("may", checkout.span)
        top, start = (checkout.folder or "") if checkout else "", glob(self.wanted).folder
        for other in workspace.checkouts:
            is_rival = other.folder == top and (not other.is_own or self._presence is Presence.LEFT_OUT)
            is_below = other.folder != top and is_within(other.folder or "", start)
            if other is not checkout and (other.folder is None or is_rival or is_below):
                yield Producer("may", other.span)

    def _written(self) -> Iterator[Producer]:
        workspace, pattern = self._workspace, self.wanted
        is_untracked = self._presence is Presence.NOT_TRACKED
        existing = self._tree.known_part(glob(self.path).folder) if is_untracked else ""
        names = [name for name in self.path[len(existing) :].split("/") if name and not is_glob(name)]
        # To name a folder of the repository is to read from it, not to make one of its files.
        is_awaited = not workspace.checkouts and self._tree.is_file(self.path)
        mentioned = map(workspace.is_mentioned, dict.fromkeys([*names[: not is_awaited], *names[-1:]]))
        yield from (Producer("may", each.span) for each in mentioned if each)
        for writer in workspace.writers(glob(pattern).folder):
            yield writer._replace(standing="may") if is_glob(pattern) else writer
        # An archive seldom adds to a folder that is tracked.
        if unnamed := workspace.may_have("Replace" if existing and "**" not in pattern else "Unpack"):
            yield Producer("may", unnamed.span)
