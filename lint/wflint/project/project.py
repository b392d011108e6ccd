"""One repository with its settings, and the memory of what has been worked out about it."""

from __future__ import annotations

from collections.abc import Callable, Hashable
from functools import wraps
from typing import TYPE_CHECKING, Any, Concatenate, ParamSpec, TypeVar

from wflint.project.gaps import Gaps

# The cache reaches `analysis` through the file tree, before anything that parses is imported.
if TYPE_CHECKING:
    from wflint.model.workflow import Action, Workflow
    from wflint.project.job_graph import JobGraph
    from wflint.project.repository import Repository
    from wflint.project.settings import Settings
    from wflint.source.file import SourceFile
    from wflint.source.nodes import Document

_P = ParamSpec("_P")
_T = TypeVar("_T")
_J = TypeVar("_J", bound="Project")
_UNANSWERED = object()


class Project:
    """`linted` holds the files that rules run on; the rest of the repository is context."""

    def __init__(self, repository: Repository, settings: Settings) -> None:
        from wflint.project.calls import Calls

        self.repository = repository
        self.settings = settings
        self.gaps = Gaps()
        self.calls = Calls(repository, settings, self.gaps)
        self.linted: list[Workflow | Action] = []
        self.followed: dict[SourceFile, Document] = {}  # the files other than YAML that findings point into
        self.cores = 1  # that the run may use
        self.answers: dict[Hashable, Any] = {}
        self._graphs: dict[Workflow, JobGraph] = {}
        self.use_catalog()

    def use_catalog(self) -> None:
        """Make the catalog answer for this config. Call it again before going on after work on another project."""
        from wflint.catalog import private

        repository, entries = self.repository, self.settings.catalog
        private.use(entries)
        # A parsed step remembers what it does, and an editor keeps the repository while its config changes.
        if repository.catalog not in (None, entries):
            for path in [definition.file.path for definition in repository.loaded]:
                repository.replace(path, repository.unsaved.get(path))
        repository.catalog = entries

    @property
    def documents(self) -> list[Document]:
        """All that has been parsed so far, here and in other repositories."""
        read = [*self.repository.loaded, *(definition for definition, _ in self.calls.foreign.values())]
        return [definition.document for definition in read] + list(self.followed.values())

    def graph(self, workflow: Workflow) -> JobGraph:
        if workflow not in self._graphs:
            from wflint.project.job_graph import JobGraph

            self._graphs[workflow] = JobGraph(workflow)
        return self._graphs[workflow]


def analysis(compute: Callable[Concatenate[_J, _P], _T]) -> Callable[Concatenate[_J, _P], _T]:
    """Work out `compute(project, *arguments)` once. For what depends on one scenario, use the run's `remember`."""

    @wraps(compute)
    def cached(project: _J, /, *arguments: _P.args, **options: _P.kwargs) -> _T:
        key = (compute, arguments, *options.items()) if options else (compute, arguments)
        answer: _T = project.answers.get(key, _UNANSWERED)
        if answer is _UNANSWERED:
            answer = project.answers[key] = compute(project, *arguments, **options)
        return answer

    return cached
