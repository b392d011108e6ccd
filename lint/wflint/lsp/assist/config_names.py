"""The rules that a config can name, and the places where it does."""

from wflint.engine.config.stack import Stack
from wflint.engine.ruleset import RuleSet
from wflint.model.schema_places import SchemaPlace, node_at
from wflint.project.project import Project
from wflint.source.nodes import Document, KeyPath, entries

_BRINGING_RULES = ("extends", "repositories", "rules")


def names_rules(path: KeyPath) -> bool:
    """Whether the value at this path is a rule's id or an area."""
    match path:
        case ("select" | "ignore" | "enforce", int()) | ("per-file-ignores", str(), int()):
            return True
    return False


def rules_of(project: Project, document: Document) -> RuleSet:
    """With those of plugins and extended files. A mistake voids a config, so its other keys are left out."""
    kept = (entry.span.text for entry in entries(document.root) if entry.key.text in _BRINGING_RULES)
    return Stack(project.repository, document.file.with_text("\n".join(kept) + "\n"), project.repository, {}, {}).rules


def schema_at(document: Document, path: KeyPath, without: str = "") -> SchemaPlace:
    """An entry of `catalog` has a schema of its own."""
    if path[:1] == ("catalog",) and len(path) >= 3:
        return SchemaPlace("catalog", node_at(document.root, path[:3]), path[3:], without)
    return SchemaPlace("config", document.root, path, without)
