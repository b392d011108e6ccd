"""`wflint rules`."""

import json

import click

from wflint.cli.output import emit
from wflint.engine import manual, registry


@click.command("rules")
@click.option("--format", "format_", type=click.Choice(["text", "json"]), default="text", show_default=True)
def command(format_: str) -> None:
    """List every rule with its severity and profile."""
    rows = [
        {
            "id": rule.id,
            "severity": rule.severity.value,
            "profile": "strict" if rule.is_strict else "default",
            "summary": manual.page(rule).summary,
        }
        for rule in registry.all_rules().values()
    ]
    if format_ == "json":
        emit(json.dumps({"version": 1, "rules": rows}, indent=2) + "\n")
        return
    width = max(len(row["id"]) for row in rows)
    emit("".join(f"{row['id']:{width}}  {row['severity']:7}  {row['profile']:7}  {row['summary']}\n" for row in rows))
