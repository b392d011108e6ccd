"""Who calls whom: reusable workflows and composite actions, here and in other repositories."""

from collections.abc import Iterable
from typing import TypeVar

from wflint.model.text import Text
from wflint.model.uses import Uses
from wflint.model.workflow import Action, Job, Step, Workflow
from wflint.project.checkouts import WrittenCheckout, checkout_holding, written_checkout
from wflint.project.gaps import Gaps
from wflint.project.remote.remotes import Remotes, Tree
from wflint.project.repository import Repository
from wflint.project.settings import Settings
from wflint.source.file import SourceFile

_D = TypeVar("_D", Workflow, Action)
_MAX_FOREIGN = 500


class Calls:
    """`foreign` holds the definitions that were read through a remote reference, by file, with their trees."""

    def __init__(self, repository: Repository, settings: Settings, gaps: Gaps) -> None:
        self.gaps = gaps
        self.repository = repository
        self.remotes = Remotes(repository, settings)
        self.foreign: dict[SourceFile, tuple[Workflow | Action, Tree]] = {}
        self._home = Tree(repository)
        self._callees: dict[Job, Workflow | None] = {}
        self._actions: dict[Step, Action | None] = {}
        self._checkouts: dict[Job, list[WrittenCheckout]] = {}
        self._callers: dict[Workflow, list[Job]] = {}
        self._users: dict[Action, list[Step]] = {}

    def _tree(self, uses: Uses) -> Tree | None:
        """A local reference means the repository of the file that it is written in."""
        if uses.is_local:
            file = uses.text.scalar.file
            return self.foreign[file][1] if file in self.foreign else self._home
        if len(self.foreign) >= _MAX_FOREIGN:
            self.gaps.record(uses.text.span, f"what this uses, as {_MAX_FOREIGN} files of other repositories were read")
            return None
        return self.remotes.tree(uses)

    def _parsed(self, found: _D | None, tree: Tree) -> _D | None:
        if found is None or found.document.root is None:
            return None
        if tree is not self._home:
            self.foreign.setdefault(found.file, (found, tree))
        return found

    def callee(self, job: Job) -> Workflow | None:
        """The workflow that a job calls, if it is at hand and could be parsed."""
        if job.uses is None:
            return None
        if job not in self._callees:
            tree = self._tree(job.uses)
            self._callees[job] = self._parsed(tree.files.workflow_at(job.uses.path), tree) if tree else None
        return self._callees[job]

    def action(self, step: Step) -> Action | None:
        """The definition of the action that a step uses, if it is at hand and could be parsed."""
        if step.uses is None:
            return None
        if step not in self._actions:
            tree, folder = self._tree(step.uses), step.uses.path
            if step.uses.kind == "local":
                in_workspace = self.action_folder(step)
                tree, folder = (None, "") if in_workspace is None else (self._home, in_workspace)
            self._actions[step] = self._parsed(tree.files.action_in(folder), tree) if tree else None
        return self._actions[step]

    def action_folder(self, step: Step) -> str | None:
        """Where in this repository a local action is. `./` means the workspace, so checkouts decide."""
        if step.uses is None or not step.uses.is_local or step.node.file in self.foreign:
            return None
        path = step.uses.path
        if step.uses.kind == "self":
            return path
        earlier = ((each.folder, each) for each in self.checkouts_before(step))
        checkout, inner = checkout_holding(path, earlier) or (None, path)
        return inner if checkout is None or self.is_own(checkout.repository) else None

    def checkouts_before(self, step: Step) -> list[WrittenCheckout]:
        if step.job not in self._checkouts:
            self._checkouts[step.job] = list(filter(None, map(written_checkout, step.job.steps)))
        return [each for each in self._checkouts[step.job] if each.step.index < step.index]

    def is_own(self, named: Text | None) -> bool:
        """Whether the `repository` of a checkout, as it is written, names this one."""
        if named is None or named.reads("github"):
            return True
        return named.literal is not None and named.literal.lower() == self.repository.name

    def used_by(self, definitions: Iterable[Workflow | Action]) -> list[Workflow | Action]:
        """All that these call or use, directly or not."""
        level = list(definitions)
        seen, found = set(level), []
        while level:
            jobs = [job for definition in level for job in definition.all_jobs]
            steps = [step for job in jobs for step in job.steps]
            self.remotes.prefetch(filter(None, [*(job.uses for job in jobs), *(step.uses for step in steps)]))
            used: list[Workflow | Action | None] = [*map(self.callee, jobs), *map(self.action, steps)]
            level = [each for each in dict.fromkeys(used) if each is not None and each not in seen]
            seen.update(level)
            found += level
        return found

    def using(self, definitions: Iterable[Workflow | Action]) -> list[Workflow | Action]:
        """All in this repository that calls or uses these, directly or not."""
        pending = list(definitions)
        seen, found = set(pending), []
        while pending:
            used = pending.pop()
            jobs = self.callers(used) if isinstance(used, Workflow) else [step.job for step in self.users(used)]
            fresh = [each for each in dict.fromkeys(job.action or job.workflow for job in jobs) if each not in seen]
            seen.update(fresh)
            pending += fresh
            found += fresh
        return found

    def callers(self, workflow: Workflow) -> list[Job]:
        if workflow.file in self.foreign:
            return [job for job, callee in self._callees.items() if callee is workflow]
        if workflow not in self._callers:
            candidates = self.repository.mentioning(workflow.file.path.name) if workflow.call else []
            jobs = (job for candidate in candidates for job in candidate.all_jobs if job.uses and job.uses.is_local)
            self._callers[workflow] = [job for job in jobs if self.callee(job) is workflow]
        return self._callers[workflow]

    def users(self, action: Action) -> list[Step]:
        if action.file in self.foreign:
            return [step for step, used in self._actions.items() if used is action]
        if action not in self._users:
            folder = self.repository.relative(action.file.path.parent)
            candidates = self.repository.mentioning("/" if folder == "." else f"/{folder}", with_actions=True)
            steps = (step for candidate in candidates for step in candidate.steps if step.uses and step.uses.is_local)
            self._users[action] = [step for step in steps if self.action(step) is action]
        return self._users[action]
