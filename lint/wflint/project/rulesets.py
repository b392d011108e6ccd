"""The checks that a repository's committed settings require on its default branch."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from wflint.catalog.workspace import workspace_words
from wflint.project.file_tree import file_tree
from wflint.project.globs import glob
from wflint.project.project import Project, analysis
from wflint.source.file import SourceFile, Span
from wflint.source.loader import load
from wflint.source.nodes import Mapping, Node, Scalar, entries, items

_KEY = "required_status_checks"
_SETTINGS = (".asf.yaml", ".github/settings.yml", ".github/settings.yaml")
_EXPORTS = (".github/**/*.json", "rulesets/*.json", "*ruleset*.json")
_NOT_EXPORTS = r"(?i)template|example|sample|fixture|(?:^|/)package\.json$"
_MAX_FILES = 64
_MAX_SIZE = 200_000  # bytes
_MAX_DEPTH = 12


class Requirement(NamedTuple):
    """`app` is the id or the name of the app that must report it, and '' where any may."""

    name: str
    span: Span
    app: str


def may_hold_requirements(path: str) -> bool:
    """Whether this file is opened in the search for them."""
    is_export = any(glob(pattern, False).matches(path) for pattern in _EXPORTS)
    return path in _SETTINGS or (is_export and not re.search(_NOT_EXPORTS, path))


@analysis
def requirements(project: Project) -> list[Requirement]:
    repository, tree = project.repository, file_tree(project)
    exports = (path for pattern in _EXPORTS for path in tree.matching(glob(pattern, False)))
    paths = [*_SETTINGS, *filter(may_hold_requirements, exports)]
    files = filter(None, (repository.read(path, _MAX_SIZE) for path in list(dict.fromkeys(paths))[:_MAX_FILES]))
    return [each for file in files if _KEY in file.text for each in parse_requirements(file, repository.name)]


def parse_requirements(file: SourceFile, repository: str | None) -> list[Requirement]:
    """Of a ruleset as GitHub exports it, or the settings of Probot or the Apache Software Foundation."""
    root = load(file).root
    return list(dict.fromkeys(_within(root, repository, 0))) if root else []


def _within(node: Node, repository: str | None, depth: int) -> Iterator[Requirement]:
    if depth > _MAX_DEPTH or not _is_in_force(node, repository):
        return
    children = items(node)
    for key, value, _ in entries(node):
        if key.text == _KEY:
            listed = (*items(value), *items(value.get("contexts")), *items(value.get("checks")))
            yield from filter(None, map(_requirement, listed))
        elif key.text == "protected_branches":
            children = [*children, *(each.value for each in entries(value) if _is_default(each.key.text))]
        else:
            children = [*children, value]
    yield from (each for child in children for each in _within(child, repository, depth + 1))


def _text(node: Node, *keys: str) -> str:
    return next((found.text for key in keys if isinstance(found := node.get(key), Scalar)), "")


def _is_in_force(node: Node, repository: str | None) -> bool:
    """Another branch or repository has workflows of its own."""
    if not isinstance(node, Mapping):
        return True
    if _text(node, "enforcement") in ("disabled", "evaluate") or _text(node, "target", "type") in ("tag", "push"):
        return False
    source = _text(node, "source").lower()
    if _text(node, "source_type") not in ("", "Repository") or (source and repository and source != repository):
        return False
    if node.get("protection"):
        return _is_default(_text(node, "name"))
    branches = items(node.get("conditions", "ref_name", "include") or node.get("branches", "includes"))
    return not branches or any(isinstance(each, Scalar) and _is_default(each.text) for each in branches)


def _is_default(branch: str) -> bool:
    return branch in ("~DEFAULT_BRANCH", "~ALL", "default") or branch in workspace_words()["default_refs"]


def _requirement(node: Node) -> Requirement | None:
    name = node.get("context") or node.get("name") or node
    app = _text(node, "integration_id", "app_id", "app_slug", "app")
    if not isinstance(name, Scalar) or not name.text.strip():
        return None
    return Requirement(name.text, name.span, "" if app in ("-1", "null", "~") else app)
