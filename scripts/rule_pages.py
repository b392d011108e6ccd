"""Write `docs/rules.md` and `docs/rules/<area>.md` from the rules' docstrings. `--check` only compares."""

import sys
from itertools import groupby
from pathlib import Path

from wflint.engine import manual, registry

DOCS = Path(__file__).parent.parent / "docs"
NOTICE = "<!-- Generated from the rules' docstrings by scripts/rule_pages.py. -->\n\n"
INTRODUCTION = """# Rules

`wflint explain ID` prints a rule's page. The severity is the usual one: cost and reach can raise or lower it.
Rules marked strict run with `--profile strict`, or when selected by id or area.
Besides these there are [house rules](house-rules.md), the rules of [plugins](plugins.md), and `policy/overridden`,
which reports an attempt to set an [enforced rule](policy.md#enforcing-rules) aside.
"""


def pages() -> dict[Path, str]:
    found, index = {}, [NOTICE + INTRODUCTION]
    for area, group in groupby(registry.all_rules().values(), key=lambda rule: rule.id.partition("/")[0]):
        rules = list(group)
        found[DOCS / "rules" / f"{area}.md"] = "\n".join(
            [f"{NOTICE}# `{area}` rules\n", *(manual.full_page(rule, "##") for rule in rules)]
        )
        index += [f"## {area}\n", "| Rule | Severity | Finds |", "|---|---|---|"]
        for rule in rules:
            link = f"[{rule.id}](rules/{area}.md#{rule.id.replace('/', '')})"
            summary = manual.page(rule).summary.replace("|", "\\|")
            index.append(f"| {link} | {rule.severity}{', strict' if rule.is_strict else ''} | {summary} |")
        index.append("")
    return found | {DOCS / "rules.md": "\n".join(index)}


def main() -> int:
    wanted = pages()
    present = {path: path.read_text(encoding="utf-8") for path in [*DOCS.glob("rules/*.md"), *DOCS.glob("rules.md")]}
    if "--check" in sys.argv:
        if present != wanted:
            print("the rule pages are stale: run `make docs`", file=sys.stderr)
        return int(present != wanted)
    (DOCS / "rules").mkdir(parents=True, exist_ok=True)
    for path in present.keys() - wanted.keys():
        path.unlink()
    for path, text in wanted.items():
        path.write_text(text, encoding="utf-8", newline="\n")
    return 0


if __name__ == "__main__":
    sys.exit(main())
