"""Files that look like workflows or actions, and that a run over the repository does not lint."""

import posixpath
from collections.abc import Iterator

from wflint import disk
from wflint.engine.targets import looks_like_workflow
from wflint.project.file_tree import file_tree
from wflint.project.gaps import Gap
from wflint.project.project import Project
from wflint.project.repository import ACTION_FILES, WORKFLOWS, YAML_SUFFIXES, Repository


def skipped_files(project: Project) -> Iterator[Gap]:
    repository, tree = project.repository, file_tree(project)
    links = [name for name in (".github", WORKFLOWS) if tree.is_file(name) or disk.is_link(repository.root / name)]
    if links and not repository.workflow_paths:
        yield Gap(repository.root / links[0], 0, "it is no folder of this repository, so no workflow was read")
    for name in [*tree.under(".github"), *filter(tree.is_file, ACTION_FILES)]:
        if name.lower().rstrip().endswith(YAML_SUFFIXES) and (why := _why_skipped(repository, name)):
            yield Gap(repository.root / name, 0, why)


def _why_skipped(repository: Repository, name: str) -> str | None:
    folder, last = posixpath.split(name)
    if last in ACTION_FILES or (folder == WORKFLOWS and name.endswith(YAML_SUFFIXES)):
        if repository.find(name):
            return None
        if not repository.lacks(name) and not disk.is_link(repository.root / name):
            return "the checkout is sparse, and leaves this file out"
        return "it is a link that leads out of the repository, or to no file"
    if folder == WORKFLOWS:
        why = "only a name that ends in `.yml` or `.yaml`, in lower case, is read as a workflow"
    elif folder == ".github" or f"{folder.lower()}/".startswith((f"{WORKFLOWS}/", ".github/workflow/")):
        why = f"GitHub reads workflows only at the top of `{WORKFLOWS}/`"
    else:
        return None
    file = repository.read(name)
    return f"{why}; name the file to lint it" if file and looks_like_workflow(file) else None
