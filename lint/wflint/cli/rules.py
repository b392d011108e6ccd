"""`wflint rules`."""

import json
from pathlib import Path
from typing import Any

import click

from wflint.cli.options import config_options, finish_listing, rules_here
from wflint.cli.output import emit
from wflint.engine import manual
from wflint.report.inert import inert, inert_json


@click.command("rules")
@click.option("--format", "format_", type=click.Choice(["text", "json"]), default="text", show_default=True)
@config_options
def command(format_: str, config: Path | None, **settings: Any) -> int:
    """List every rule with its severity and profile, house rules and those of plugins too."""
    rules, faults = rules_here(config, settings)
    rows = [
        {
            "id": rule.id,
            "severity": rule.severity.value,
            "profile": "strict" if rule.is_strict else "default",
            "summary": manual.page(rule).summary,
        }
        for rule in rules.all.values()
    ]
    if format_ == "json":
        emit(inert_json(json.dumps({"version": 1, "rules": rows}, indent=2)) + "\n")
        return finish_listing(faults)
    width = max(len(row["id"]) for row in rows)
    emit(
        "".join(
            f"{row['id']:{width}}  {row['severity']:7}  {row['profile']:7}  {inert(row['summary'])}\n" for row in rows
        )
    )
    return finish_listing(faults)
