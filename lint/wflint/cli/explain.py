"""`wflint explain ID`."""

import click

from wflint.cli.output import emit
from wflint.engine import manual, registry
from wflint.errors import UsageError


def _complete(_context: click.Context, _parameter: click.Parameter, start: str) -> list[str]:
    return [id for id in registry.all_rules() if id.startswith(start)]


@click.command("explain")
@click.argument("name", metavar="ID", shell_complete=_complete)
def command(name: str) -> None:
    """Show the manual page of a rule, or of each rule in an area."""
    if complaint := registry.complaint_about(name):
        raise UsageError(complaint)
    emit("\n".join(manual.full_page(registry.all_rules()[id], "#") for id in sorted(registry.expand([name]))))
