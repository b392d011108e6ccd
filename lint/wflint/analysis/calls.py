"""Who calls whom: reusable workflows and composite actions."""

from wflint.analysis.repository import Repository
from wflint.model.workflow import Action, Job, Step, Workflow


class Calls:
    def __init__(self, repository: Repository) -> None:
        self.repository = repository
        self._callees: dict[Job, Workflow | None] = {}
        self._actions: dict[Step, Action | None] = {}
        self._callers: dict[Workflow, list[Job]] = {}
        self._users: dict[Action, list[Step]] = {}

    def callee(self, job: Job) -> Workflow | None:
        """The workflow that a job calls, if it is at hand and could be parsed."""
        if job.uses is None:
            return None
        if job not in self._callees:
            found = self.repository.workflow_at(job.uses.path) if job.uses.is_local else None
            self._callees[job] = found if found and found.document.root else None
        return self._callees[job]

    def action(self, step: Step) -> Action | None:
        """The definition of the action that a step uses, if it is at hand and could be parsed."""
        if step.uses is None:
            return None
        if step not in self._actions:
            folder = self.action_folder(step)
            found = None if folder is None else self.repository.action_in(folder)
            self._actions[step] = found if found and found.document.root else None
        return self._actions[step]

    def action_folder(self, step: Step) -> str | None:
        """Where in this repository a local action is. `./` means the workspace, so checkouts decide."""
        if step.uses is None or not step.uses.is_local:
            return None
        path = step.uses.path
        if step.uses.kind == "self":
            return path
        checkouts = [other for other in step.job.steps[: step.index] if other.action_name == "actions/checkout"]
        for checkout in sorted(checkouts, key=lambda other: (-len(_checkout_path(other)), -other.index)):
            prefix = _checkout_path(checkout)
            if not prefix or f"{path}/".startswith(f"{prefix}/"):
                return path[len(prefix) :].lstrip("/") if self._is_own(checkout) else None
        return path

    def _is_own(self, checkout: Step) -> bool:
        named = checkout.inputs.get("repository")
        if named is None or named.reads("github"):
            return True
        return named.literal is not None and named.literal.lower() == self.repository.name

    def callers(self, workflow: Workflow) -> list[Job]:
        if workflow not in self._callers:
            candidates = self.repository.mentioning(workflow.file.path.name) if workflow.call else []
            jobs = (job for candidate in candidates for job in candidate.all_jobs)
            self._callers[workflow] = [job for job in jobs if self.callee(job) is workflow]
        return self._callers[workflow]

    def users(self, action: Action) -> list[Step]:
        if action not in self._users:
            folder = self.repository.relative(action.file.path.parent)
            candidates = self.repository.mentioning("/" if folder == "." else f"/{folder}", with_actions=True)
            steps = (step for candidate in candidates for step in candidate.steps)
            self._users[action] = [step for step in steps if self.action(step) is action]
        return self._users[action]


def _checkout_path(checkout: Step) -> str:
    path = checkout.inputs["path"].text if "path" in checkout.inputs else ""
    return "" if path == "." else path.removeprefix("./").strip("/")
