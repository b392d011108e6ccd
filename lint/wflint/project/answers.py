"""Put a run's questions to a revision of a repository. One that gives the same answers has the same findings."""

from collections.abc import Iterable
from functools import cached_property

from wflint.project.file_tree import FileTree
from wflint.project.globs import Glob
from wflint.project.repository import Repository
from wflint.project.revision import Revision
from wflint.readings import digest

Question = tuple[str, str]
ANY_DELETION = ("any_deletion", "")  # among the questions, it says that the loss of any file may be a finding


class _Answers:
    def __init__(self, repository: Repository, by_id: bool) -> None:
        self._repository = repository
        self._revision = repository if by_id and isinstance(repository, Revision) else None

    @cached_property
    def _tree(self) -> FileTree:
        return FileTree(self._repository)

    def to(self, question: str, argument: str) -> object:
        repository = self._repository
        match question:
            case "text" if self._revision and (entry := self._revision.entry_at(argument)):
                return entry.id
            case "is_ignored" if self._revision:
                return [(name, self._revision.entries[name]) for name in self._revision.ignore_files(argument)]
            case "text":
                path = repository.find(argument)
                file = repository.source(path) if path else None
                return file and (file.text, file.encoding, file.mark, file.undecodable_at, file.is_too_large)
            case "find" | "is_folder" | "is_executable" | "is_ignored":
                return getattr(repository, question)(argument)
            case "workflow_paths" | "action_paths" | "files":
                return sorted(getattr(repository, question))
            case "tree.is_file" | "tree.is_folder" | "tree.under" | "tree.suggest" | "tree.passes_filter":
                return getattr(self._tree, question.removeprefix("tree."))(argument)
            case "tree.has_sources":
                return self._tree.has_sources
            case "tree.has_match" | "tree.matching":
                pattern = Glob(argument[1:], with_descendants=argument[0] == "+")
                is_test = question == "tree.has_match"
                return self._tree.has_match(pattern) if is_test else list(self._tree.matching(pattern))
        raise ValueError(f"no way to answer {question!r}")


def digest_of_answers(repository: Repository, questions: Iterable[Question], by_id: bool = False) -> str:
    """With `by_id`, git's id of a file stands for what is in it, which is quicker, but no working tree can compare."""
    answers = _Answers(repository, by_id)
    spelt = "\n".join(repr(answers.to(*question)) for question in sorted({*questions} - {ANY_DELETION}))
    return digest(spelt.encode(errors="backslashreplace"))
