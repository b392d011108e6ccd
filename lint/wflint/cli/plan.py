"""`wflint plan`."""

import posixpath
import re
from pathlib import Path
from typing import Any

import click

from wflint.cli.options import config_options, flags_of
from wflint.cli.output import complain, emit, wants_colour
from wflint.engine.linting import Options
from wflint.engine.planning import changed_since, lint_planned, plan_other_events, plan_target
from wflint.engine.targets import absolute, find_targets
from wflint.errors import UsageError
from wflint.plan.question import Given, settable_path
from wflint.report.plan import FORMATS, PlanReport, render

_EPILOG = """\b
Examples:
  wflint plan --ref main                           what a push to main starts
  wflint plan --event pull_request --changed docs/index.md --label gpu
  wflint plan --event pull_request --since origin/main --job test
  wflint plan --event pull_request --format html -o plan.html
  wflint plan .github/workflows/nightly.yml --input gpus=8

Exit codes: 0 a plan was made, 2 bad usage or config, nothing to plan, or a fault."""

_FILE = click.Path(dir_okay=False, path_type=Path)


def _inputs(_context: click.Context, _parameter: click.Parameter, given: tuple[str, ...]) -> dict[str, str]:
    pairs = [text.partition("=") for text in given]
    if not all(name and sign for name, sign, _ in pairs):
        raise click.BadParameter("write it as NAME=VALUE")
    return {name.lower(): value for name, _, value in pairs}


def _values(_context: click.Context, _parameter: click.Parameter, given: tuple[str, ...]) -> list[tuple[str, str]]:
    pairs = [re.fullmatch(r"([^=]+)=(?!=)(.*)", text, re.DOTALL) for text in given]
    if not all(pairs):
        raise click.BadParameter("write it as EXPRESSION=VALUE, such as vars.GPUS=8")
    return [(pair[1], pair[2]) for pair in pairs if pair]


def _paths(_context: click.Context, _parameter: click.Parameter, given: tuple[str, ...]) -> list[str]:
    paths = [posixpath.normpath(text.replace("\\", "/")) for text in given]
    if any(path == "." or path.partition("/")[0] in ("", "..") for path in paths):
        raise click.BadParameter("name a file by its path from the repository's root")
    return paths


@click.command("plan", epilog=_EPILOG)
@click.argument("path", required=False, type=click.Path(readable=False))
@click.option("--event", metavar="EVENT", help="The event to plan.  [default: push]")
@click.option("--ref", metavar="REF", help="A branch, or refs/tags/NAME. For a pull request, its base branch.")
@click.option(
    "--input",
    "inputs",
    multiple=True,
    callback=_inputs,
    metavar="NAME=VALUE",
    help="An input of a manual run or a call.",
)
@click.option("--changed", multiple=True, callback=_paths, metavar="PATH", help="A file that the change modifies.")
@click.option("--since", metavar="REF", help="Take the changed files from git: all that differ from REF.")
@click.option("--label", "labels", multiple=True, metavar="NAME", help="A label of the pull request; '' for none.")
@click.option("--type", "activity", metavar="ACTIVITY", help="The event's activity type, such as labeled.")
@click.option(
    "--set",
    "values",
    multiple=True,
    callback=_values,
    metavar="EXPRESSION=VALUE",
    help="The value of a variable, an output or a field of the event.",
)
@click.option("--job", metavar="ID", help="Explain this job.")
@click.option("--format", "format_", type=click.Choice(FORMATS), default="table", show_default=True)
@click.option("-o", "--output", type=_FILE, help="Write the plan here, not to standard output.")
@config_options
def command(
    path: str | None,
    event: str | None,
    ref: str | None,
    inputs: dict[str, str],
    changed: list[str],
    since: str | None,
    labels: tuple[str, ...],
    activity: str | None,
    values: list[tuple[str, str]],
    job: str | None,
    format_: str,
    output: Path | None,
    config: Path | None,
    **settings: Any,
) -> int:
    """Show what an event would run, and what it costs at worst.

    PATH is a repository or one workflow.
    """
    targets = find_targets([path] if path else [])
    if len(targets) != 1:
        raise UsageError("name one repository or one workflow" if targets else "nothing to plan: no workflow was found")
    options = Options(absolute(config) if config else None, flags_of(settings))
    if job is not None and format_ not in ("table", "json"):
        raise UsageError("`--job` goes with the formats `table` and `json`")
    edits = {**(changed_since(targets[0], since) if since else {}), **dict.fromkeys(changed, "modified")}
    given = Given(
        edits if since or changed else None,
        tuple(filter(None, labels)) if labels else None,
        activity or None,
        {settable_path(name): value for name, value in values},
    )
    plan = plan_target(targets[0], options, event, ref or None, inputs, given, job)
    others = plan_other_events(targets[0], options, plan, given) if format_ == "html" else []
    outcome = lint_planned(targets[0], options, plan, *others) if format_ == "html" else None
    emit(
        render(PlanReport(plan, outcome.diagnostics if outcome else [], wants_colour(output), others), format_),
        output,
        format_,
    )
    faults = outcome.faults if outcome else []
    for fault in faults:
        complain(fault)
    return 2 if faults else 0
