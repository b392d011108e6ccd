"""`wflint check`, the default command."""

import re
import sys
import time
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

import click

from wflint.cli.output import complain, emit, wants_colour
from wflint.engine import baseline, registry
from wflint.engine.linting import Options, Outcome, lint_target
from wflint.engine.running import Work, lint_targets, merged, usable_cores
from wflint.engine.saving import write_atomically
from wflint.engine.targets import absolute, find_targets
from wflint.errors import UsageError
from wflint.report import FORMATS, Report, render
from wflint.report.summary import statistics
from wflint.source.file import MAX_BYTES
from wflint.version import __version__
from wflint.wording import plural

_EPILOG = """\b
Examples:
  wflint                                     lint the repository around this folder
  wflint .github/workflows/ci.yml            one file, with its repository as context
  wflint --select cache,timeout/missing      only these areas and rules
  wflint --diff --unsafe-fixes               preview every fix
  wflint --format github --sarif out.sarif   annotate, write SARIF and gate in one CI step
  wflint org/*                               many repositories, with the calls between them

\b
Other commands, each with its own --help:
  wflint plan         what an event would run, and what it may cost
  wflint init         write a first config
  wflint rules        list the rules
  wflint explain ID   show a rule's manual page
  wflint server       the language server for editors

Exit codes: 0 nothing at or above --fail-on, 1 findings, 2 bad usage or config, nothing to lint, or a fault."""

_FILE = click.Path(dir_okay=False, readable=False, path_type=Path)
_SECONDS_BEFORE_PROGRESS = 1


def _selectors(_context: click.Context, _parameter: click.Parameter, given: tuple[str, ...]) -> list[str] | None:
    names = [name for text in given for name in text.replace(",", " ").split()]
    for complaint in filter(None, map(registry.complaint_about, names)):
        raise click.BadParameter(complaint)
    return names or None


def _complete_rule(_context: click.Context, _parameter: click.Parameter, start: str) -> list[str]:
    return [name for name in (*registry.AREAS, *registry.all_rules()) if name.startswith(start)]


def _clones(_context: click.Context, _parameter: click.Parameter, given: tuple[str, ...]) -> dict[str, str] | None:
    clones = {}
    for text in given:
        match = re.fullmatch(r"([\w.-]+/[\w.-]+)=(.+)", text)
        if match is None or not Path(match[2]).expanduser().is_dir():
            raise click.BadParameter(f"{text!r} is not OWNER/NAME=PATH with a folder that exists")
        clones[match[1]] = str(absolute(Path(match[2]).expanduser()))
    return clones or None


_IDS: dict[str, Any] = {"multiple": True, "callback": _selectors, "shell_complete": _complete_rule, "metavar": "IDS"}


@click.command("check", epilog=_EPILOG)
@click.argument("paths", nargs=-1, type=click.Path(allow_dash=True, readable=False), metavar="[PATH]...")
@click.option("--format", "format_", type=click.Choice(FORMATS), default="text", show_default=True)
@click.option("-o", "--output", type=_FILE, help="Write the report here, not to standard output.")
@click.option("--sarif", type=_FILE, help="Also write SARIF here.")
@click.option("--markdown", type=_FILE, help="Also write a Markdown summary here.")
@click.option("--statistics", "counts", is_flag=True, help="Count the findings by rule.")
@click.option("--config", type=_FILE, help="Use this config, not .github/wflint.yml.")
@click.option("--profile", type=click.Choice(registry.PROFILES), help="strict adds policy rules.")
@click.option("--select", **_IDS, help="Run only these rules or areas.")
@click.option("--ignore", **_IDS, help="Leave out these rules or areas.")
@click.option("--fail-on", type=click.Choice(["note", "warning", "error", "never"]), help="[default: warning]")
@click.option("--fix", is_flag=True, help="Apply the safe fixes.")
@click.option("--unsafe-fixes", is_flag=True, help="With --fix or --diff, also those that may change behaviour.")
@click.option("--diff", is_flag=True, help="Show the fixes and write nothing; exit 1 if there are any.")
@click.option("--baseline", type=_FILE, help="Report only findings that this file does not hold.")
@click.option("--write-baseline", type=_FILE, help="Accept the present findings into this file.")
@click.option("--shellcheck/--no-shellcheck", default=None, help="Run ShellCheck on bash and sh scripts.")
@click.option("--pyflakes/--no-pyflakes", default=None, help="Run pyflakes on Python scripts.")
@click.option(
    "--repo", "repositories", multiple=True, callback=_clones, metavar="OWNER/NAME=PATH", help="A remote's local clone."
)
@click.option("--working-trees", is_flag=True, default=None, help="Check calls against the clones' files as they are.")
@click.option("--online", is_flag=True, default=None, help="Fetch other repositories' workflows and actions with git.")
@click.option("--online-timeout", type=click.FloatRange(0, 3600, True), metavar="SECONDS", help="[default: 30]")
@click.option("--no-cache", "cache", flag_value=False, default=None, help="Neither read nor write the user's cache.")
@click.option("-j", "--jobs", type=click.IntRange(1), metavar="N", help="Processes to use.  [default: all cores]")
@click.option("--stdin-filename", metavar="PATH", help="Where the text of `-` belongs.")
@click.version_option(__version__, "-V", "--version", message="wflint %(version)s")
def command(
    paths: tuple[str, ...],
    format_: str,
    output: Path | None,
    sarif: Path | None,
    markdown: Path | None,
    counts: bool,
    config: Path | None,
    fix: bool,
    unsafe_fixes: bool,
    diff: bool,
    write_baseline: Path | None,
    jobs: int | None,
    stdin_filename: str | None,
    **settings: Any,
) -> int:
    """Lint GitHub Actions workflows and actions.

    PATH is a repository, a folder, a file, or - for standard input.
    """
    if stdin_filename and "-" not in paths:
        raise click.UsageError("--stdin-filename needs `-` among the paths")
    if unsafe_fixes and not (fix or diff):
        raise click.UsageError("--unsafe-fixes needs --fix or --diff")
    if fix and not diff and "-" in paths:
        raise click.UsageError("standard input cannot be fixed in place; use --diff")
    piped = sys.stdin.buffer.read(MAX_BYTES + 1) if "-" in paths else None
    targets = find_targets([path for path in paths if path != "-"], piped, stdin_filename)
    flags = {name.replace("_", "-"): value for name, value in settings.items() if value is not None}
    if write_baseline or "baseline" in flags:
        flags["baseline"] = None if write_baseline else str(absolute(flags["baseline"]))
    work: Work = lint_target
    if fix or diff:
        from wflint.cli.fixing import fix_target

        work = partial(fix_target, with_unsafe=unsafe_fixes, only_shows=diff)
    options = Options(absolute(config) if config else None, flags)
    outcomes = lint_targets(targets, options, jobs or usable_cores(), work, lambda done: _progress(done, len(targets)))

    faults = [fault for outcome in outcomes for fault in outcome.faults]
    report = Report(merged(outcomes), outcomes, wants_colour(output), is_from_disk=piped is None)
    if diff:
        emit("".join(outcome.diff for outcome in outcomes), output)
    elif write_baseline and not faults:
        _write_baseline(write_baseline, outcomes)
    else:
        emit(statistics(report) if counts and format_ == "text" else render(report, format_), output)
        if counts and format_ != "text":
            click.echo(statistics(report), err=True, nl=False)
    for extra, path in (("sarif", sarif), ("markdown", markdown)):
        if path is not None:
            emit(render(report, extra), path)
    for line in dict.fromkeys([*(notice for outcome in outcomes for notice in outcome.notices), *faults]):
        complain(line)
    if faults:
        return 2
    return 0 if write_baseline else int(any(outcome.diff if diff else outcome.fails for outcome in outcomes))


def _progress(outcomes: Iterator[Outcome], total: int) -> Iterator[Outcome]:
    """A bar on a terminal, once the run has turned out to be long."""
    started = time.monotonic()
    for done, outcome in enumerate(outcomes, 1):
        yield outcome
        if done < total and time.monotonic() - started > _SECONDS_BEFORE_PROGRESS and sys.stderr.isatty():
            with click.progressbar(outcomes, total, "Linting", show_pos=True, file=sys.stderr) as bar:
                bar.update(done)
                yield from bar


def _write_baseline(path: Path, outcomes: list[Outcome]) -> None:
    old = baseline.read_baseline(path) if path.is_file() and path.stat().st_size else []
    entries = baseline.updated(old, [(outcome.scope, list(outcome.diagnostics)) for outcome in outcomes])
    try:
        write_atomically(path, baseline.render(entries).encode())
    except OSError as error:
        raise UsageError(f"cannot write {path}: {error.strerror}") from None
    emit(f"The baseline {path} holds {plural(len(entries), 'finding')}.\n")
