import re

from harness import ROOT
from wflint.engine.registry import all_rules


def test_every_check_maps_to_rules_that_exist():
    table = (ROOT / "docs/actionlint.md").read_text(encoding="utf-8").partition("\n## ")[0]
    rows = [line for line in table.splitlines() if line.startswith("| ")][1:]
    named = [re.findall(r"`([a-z]+/[a-z-]+)`", row) for row in rows]
    assert rows
    assert all(named)
    assert {id for ids in named for id in ids} - set(all_rules()) == set()
