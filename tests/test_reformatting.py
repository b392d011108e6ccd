"""Quoting, flow style, key order, comments and anchors do not change which rules fire."""

import pytest

from harness import examples_in, lay, lint_path
from reformatting import LAYOUTS, reformatted
from wflint.api import Suppression
from wflint.engine.manual import docstring
from wflint.engine.registry import all_rules
from wflint.source.file import SourceFile
from wflint.source.loader import load

ABOUT_LAYOUT = {
    *("syntax/unused-anchor", "syntax/anchor-name", "syntax/merge-key"),
    *("shell/joined-commands", "style/unexplained-permission"),
}
RULES = [
    rule
    for rule in all_rules().values()
    if rule.subject is not Suppression and not rule.needs and rule.id not in ABOUT_LAYOUT
]


@pytest.mark.parametrize("rule", RULES, ids=lambda rule: rule.id)
def test_the_same_rules_fire(rule, tmp_path):
    def fired():
        return {each.rule for each in lint_path(tmp_path, select=["default", rule.id])}

    lay(tmp_path, next(example for example in examples_in(docstring(rule)) if example.kind == "bad").text)
    expected = fired()
    documents = [load(SourceFile.read(path)) for path in tmp_path.rglob("*.yml")]
    for layout in LAYOUTS:
        for document in documents:
            if not document.problems:
                document.file.path.write_text(reformatted(document.root, layout), encoding="utf-8")
        assert fired() == expected, layout
