"""`wflint explain ID`."""

from pathlib import Path
from typing import Any

import click

from wflint.cli.options import complete_rule, config_options, finish_listing, rules_here
from wflint.cli.output import emit
from wflint.engine import manual
from wflint.engine.overrides import overridden
from wflint.engine.ruleset import RuleSet
from wflint.report.inert import inert


@click.command("explain")
@click.argument("name", metavar="ID", shell_complete=complete_rule)
@config_options
def command(name: str, config: Path | None, **settings: Any) -> int:
    """Show the manual page of a rule, or of each rule in an area."""
    rules, faults = rules_here(config, settings)
    rules = RuleSet([*rules.added.values(), overridden])
    if complaint := rules.complaint_about(name):
        return finish_listing([*faults, complaint])
    pages = "\n".join(manual.full_page(rules.with_id(id), "#") for id in sorted(rules.expand([name])))
    emit("\n".join(map(inert, pages.split("\n"))))
    return finish_listing(faults)
