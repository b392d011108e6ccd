"""What import-linter cannot see: circles within a layer, and what a rule's code touches."""

import ast
import re

import grimp
import networkx
import pytest

import wflint.api
from harness import ROOT
from wflint_schemas import catalog_names

RULE_FILES = sorted((ROOT / "rules/wflint_rules").glob("*/[!_]*.py"))
# Programs whose names are also keys of a workflow, an action's runtimes, shells or languages.
OTHER_MEANINGS = {"env", "build", "install", "id", "timeout", "head", "docker", "node", "sh", "bash", "python", "ruby"}
YAML_ATTRIBUTES = {"node", "scalar", "entries", "entry"}


def test_no_modules_import_one_another_in_a_circle():
    imports = grimp.build_graph("wflint", cache_dir=None)
    graph = networkx.DiGraph({module: imports.find_modules_directly_imported_by(module) for module in imports.modules})
    assert [sorted(each) for each in networkx.strongly_connected_components(graph) if len(each) > 1] == []


def test_no_pattern_repeats_a_group_possessively():
    """Python before 3.11.5, as in Debian 12, matches `(?:a|b)*+` wrongly. `(?>(?:a|b)*)` means the same."""
    files = (path for folder in ("lint", "rules") for path in (ROOT / folder).rglob("*.py"))
    assert [path.name for path in files if re.search(r"(?<!\\)\)[*+?]\+", path.read_text(encoding="utf-8"))] == []


def compared_texts(tree):
    """The strings that code compares with or looks up, as against those of its messages."""
    for node in ast.walk(tree):
        is_lookup = isinstance(node, ast.Call) and getattr(node.func, "attr", "") in ("startswith", "named", "using")
        for part in ast.walk(node) if isinstance(node, ast.Compare) or is_lookup else ():
            if isinstance(part, ast.Constant) and isinstance(part.value, str):
                yield part.value


@pytest.mark.parametrize("path", RULE_FILES, ids=lambda path: f"{path.parent.name}/{path.stem}")
def test_a_rule_touches_no_yaml_and_names_no_action_or_program(path):
    tree = ast.parse(path.read_text(encoding="utf-8"))
    assert not {node.attr for node in ast.walk(tree) if isinstance(node, ast.Attribute)} & YAML_ATTRIBUTES
    programs = catalog_names("programs") - OTHER_MEANINGS
    actions = {name.replace("+", "/") for name in catalog_names("actions")}
    assert not set(compared_texts(tree)) & (programs | actions)


def test_the_api_page_names_all_that_rules_can_import():
    page = (ROOT / "docs/api.md").read_text(encoding="utf-8")
    assert [name for name in wflint.api.__all__ if f"`{name}`" not in page] == []
