"""`wflint check`, the default command."""

import sys
from pathlib import Path
from typing import Any

import click

from wflint.cli.output import complain, emit, wants_colour
from wflint.engine import registry
from wflint.engine.library import lint_targets, merged
from wflint.engine.linting import Options
from wflint.engine.targets import absolute, find_targets
from wflint.report import FORMATS, Report, render
from wflint.source.file import MAX_BYTES
from wflint.version import __version__

_EPILOG = """\b
Examples:
  wflint                                  lint the repository around this folder
  wflint .github/workflows/ci.yml         one file, with its repository as context
  wflint --select cache,timeout/missing   only these areas and rules
  wflint --format github --sarif out.sarif

\b
Other commands:
  wflint rules        list the rules
  wflint explain ID   show a rule's manual page

Exit codes: 0 nothing at or above --fail-on, 1 findings, 2 bad usage or config, nothing to lint, or a fault."""

_FILE = click.Path(dir_okay=False, path_type=Path)


def _selectors(_context: click.Context, _parameter: click.Parameter, given: tuple[str, ...]) -> list[str] | None:
    names = [name for text in given for name in text.replace(",", " ").split()]
    for complaint in filter(None, map(registry.complaint_about, names)):
        raise click.BadParameter(complaint)
    return names or None


@click.command("check", epilog=_EPILOG)
@click.argument("paths", nargs=-1, type=click.Path(allow_dash=True, readable=False), metavar="[PATH]...")
@click.option("--format", "format_", type=click.Choice(FORMATS), default="text", show_default=True)
@click.option("-o", "--output", type=_FILE, help="Write the report here, not to standard output.")
@click.option("--sarif", type=_FILE, help="Also write SARIF here.")
@click.option("--config", type=_FILE, help="Use this config, not .github/wflint.yml.")
@click.option("--profile", type=click.Choice(registry.PROFILES), help="strict adds policy rules.")
@click.option("--select", multiple=True, callback=_selectors, metavar="IDS", help="Run only these rules or areas.")
@click.option("--ignore", multiple=True, callback=_selectors, metavar="IDS", help="Leave out these rules or areas.")
@click.option("--fail-on", type=click.Choice(["note", "warning", "error", "never"]), help="[default: warning]")
@click.option("--shellcheck/--no-shellcheck", default=None, help="Run ShellCheck on bash and sh scripts.")
@click.option("--pyflakes/--no-pyflakes", default=None, help="Run pyflakes on Python scripts.")
@click.option("--no-cache", "cache", flag_value=False, default=None, help="Neither read nor write the user's cache.")
@click.option("--stdin-filename", metavar="PATH", help="Where the text of `-` belongs.")
@click.version_option(__version__, "-V", "--version", message="wflint %(version)s")
def command(
    paths: tuple[str, ...],
    format_: str,
    output: Path | None,
    sarif: Path | None,
    config: Path | None,
    stdin_filename: str | None,
    **settings: Any,
) -> int:
    """Lint GitHub Actions workflows and actions.

    PATH is a repository, a folder, a file, or - for standard input.
    """
    if stdin_filename and "-" not in paths:
        raise click.UsageError("--stdin-filename needs `-` among the paths")
    piped = sys.stdin.buffer.read(MAX_BYTES + 1) if "-" in paths else None
    targets = find_targets([path for path in paths if path != "-"], piped, stdin_filename)
    flags = {name.replace("_", "-"): value for name, value in settings.items() if value is not None}
    outcomes = lint_targets(targets, Options(absolute(config) if config else None, flags))
    report = Report(merged(outcomes), outcomes, wants_colour(output), is_from_disk=piped is None)
    emit(render(report, format_), output)
    if sarif is not None:
        emit(render(report, "sarif"), sarif)
    faults = [fault for outcome in outcomes for fault in outcome.faults]
    for fault in faults:
        complain(fault)
    return 2 if faults else int(any(outcome.fails for outcome in outcomes))
