"""docs/zizmor.md and data/zizmor.json say the same, and name only rules that exist."""

import re

from harness import ROOT
from wflint.engine.registry import all_rules
from wflint_schemas import table

PAGE = (ROOT / "docs/zizmor.md").read_text(encoding="utf-8")
ROWS = re.findall(r"(?m)^\| `([a-z-]+)` \| (.*?) \|(.*)\|$", PAGE)


def test_the_page_and_the_table_agree():
    on_page = [(audit, re.findall("`(.*?)`", ids)) for audit, ids, _ in ROWS]
    assert sorted(on_page) == sorted(table("zizmor")["audits"].items())


def test_every_id_exists_and_is_marked_by_its_profile():
    marked = {id: bool(mark) for _, ids, _ in ROWS for id, mark in re.findall("`(.*?)`( †)?", ids)}
    rules = all_rules()
    assert marked == {id: rules[id].is_strict for id in marked if id in rules}


def test_an_audit_that_is_left_out_has_a_reason():
    reasons = [reason.strip() for _, ids, reason in ROWS if ids == "none"]
    assert reasons
    assert all(reasons)
