"""`wflint test [ID...]`."""

from pathlib import Path
from typing import Any

import click

from wflint.cli.options import config_here, config_options
from wflint.cli.output import emit
from wflint.engine.house.examples import try_examples
from wflint.engine.ruleset import OVERRIDDEN
from wflint.errors import UsageError
from wflint.report.inert import inert
from wflint.wording import code, did_you_mean, nearest, plural


@click.command("test")
@click.argument("names", metavar="[ID]...", nargs=-1)
@config_options
def command(names: tuple[str, ...], config: Path | None, **settings: Any) -> int:
    """Run the examples of the house rules and plugin rules, or of the named rules or areas.

    A bad example must be reported and a good one must not. The exit code is 1 if one comes out otherwise.
    """
    found = config_here(config, settings)
    if found.faults:
        raise UsageError("\n".join(found.faults))
    rules = {id: rule for id, rule in found.rules.added.items() if id != OVERRIDDEN}
    if not rules:
        raise UsageError("there is nothing to test: the config has no `rules`, and no plugin adds any")
    known = {*rules, *(id.partition("/")[0] for id in rules)}
    for name in (name for name in names if name not in known):
        help = did_you_mean(nearest(name, known), "`wflint rules` lists them")
        raise UsageError(f"{code(name)} is no house rule or plugin rule; {help}")

    total = failed = 0
    for id in sorted(id for id in rules if not names or id in names or id.partition("/")[0] in names):
        tried = list(try_examples(rules[id], found.settings))
        wrong = [f"FAIL  {id}: {each.name} {inert(each.complaint)}\n" for each in tried if each.complaint]
        emit("".join(wrong) or (f"ok    {id}\n" if tried else f"-     {id} has no examples\n"))
        total, failed = total + len(tried), failed + len(wrong)
    emit(f"{plural(total, 'example')}, {failed} failed\n")
    return 1 if failed else 0
