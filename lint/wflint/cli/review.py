"""`wflint review`."""

from pathlib import Path
from typing import Any

import click

from wflint.cli.options import FILE, change_options, check_selectors, chosen_change, finish, flags_of, setting_options
from wflint.cli.output import emit, wants_colour
from wflint.engine.linting import Options
from wflint.engine.reviewing import review_target
from wflint.engine.running import usable_cores
from wflint.engine.targets import absolute, find_targets
from wflint.errors import UsageError
from wflint.report.review import FORMATS, ReviewReport, render

_EPILOG = """\b
Examples:
  wflint review --since origin/main                      what this branch does to CI
  wflint review --staged                                 what the next commit does
  wflint review --since origin/main --format markdown    for a pull request's comment

Exit codes: 0 no new finding at or above --fail-on, 1 new findings, 2 bad usage or config, or a fault."""


@click.command("review", epilog=_EPILOG)
@click.argument("path", required=False, type=click.Path(readable=False))
@change_options
@click.option("--format", "format_", type=click.Choice(FORMATS), default="text", show_default=True)
@click.option("-o", "--output", type=FILE, help="Write the review here, not to standard output.")
@click.option("--all", "shows_all", is_flag=True, help="Shorten no list in the text.")
@setting_options
def command(
    path: str | None,
    since: str | None,
    staged: bool,
    format_: str,
    output: Path | None,
    shows_all: bool,
    config: Path | None,
    jobs: int | None,
    **settings: Any,
) -> int:
    """Show what a change does to CI under every event, and then its new findings.

    PATH is a repository. Without --since, the change is what has not been committed.
    """
    targets = find_targets([path] if path else [])
    if len(targets) != 1 or not targets[0].is_whole:
        raise UsageError("a review is of one whole repository; name its folder")
    change = chosen_change("HEAD" if since is None and not staged else since, staged)
    options = Options(
        absolute(config) if config else None, flags_of(settings), jobs=jobs or usable_cores(), since=change
    )
    check_selectors(targets, options)
    review = review_target(targets[0], options)
    emit(render(ReviewReport(review, wants_colour(output), shows_all), format_), output, format_)
    return finish([review.outcome], review.outcome.fails)
