"""`wflint check`, the default command."""

import os
import sys
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

import click

from wflint import disk
from wflint.cli import replay
from wflint.cli.options import FILE, change_options, check_selectors, chosen_change, finish, flags_of, setting_options
from wflint.cli.output import emit, say, wants_colour
from wflint.cli.streams import transcript
from wflint.engine.diagnostic import display_path
from wflint.engine.linting import Options, Outcome, lint_target
from wflint.engine.running import lint_targets, merged, usable_cores, with_siblings
from wflint.engine.targets import Target, absolute, find_targets
from wflint.report import FORMATS, Report, render
from wflint.report.summary import statistics
from wflint.source.file import MAX_BYTES
from wflint.version import __version__

_EPILOG = """\b
Examples:
  wflint                                     lint the repository around this folder
  wflint .github/workflows/ci.yml            one file, with its repository as context
  wflint --since origin/main                 only what this branch breaks or makes worse
  wflint --select cache,timeout/missing      only these rules and areas, strict rules included
  wflint --diff --unsafe-fixes               preview every fix
  wflint --format github --sarif out.sarif   annotate, write SARIF and gate in one CI step
  wflint org/*                               many repositories, with the calls between them

\b
Other commands, each with its own --help:
  wflint plan         what an event would run, and what it may cost
  wflint review       what a change does to CI
  wflint init         write a first config
  wflint config       show the config in force, and where each value comes from
  wflint test         run the examples of your own rules
  wflint rules        list the rules
  wflint explain ID   show a rule's manual page
  wflint server       the language server for editors

Exit codes: 0 nothing at or above --fail-on, 1 findings, 2 bad usage or config, nothing to lint, or a fault."""

_SECONDS_BEFORE_PROGRESS = 1


@click.command("check", epilog=_EPILOG)
@click.argument("paths", nargs=-1, type=click.Path(allow_dash=True, readable=False), metavar="[PATH]...")
@click.option("--format", "format_", type=click.Choice(FORMATS), default="text", show_default=True)
@click.option("-o", "--output", type=FILE, help="Write the report here, not to standard output.")
@click.option("--sarif", type=FILE, help="Also write SARIF here.")
@click.option("--markdown", type=FILE, help="Also write a Markdown summary here.")
@click.option("--statistics", "counts", is_flag=True, help="Count the findings by rule.")
@change_options
@setting_options
@click.option("--broken-callers", is_flag=True, help="For hooks: lint just PATHs, and what a staged deletion breaks.")
@click.option("--fix", is_flag=True, help="Apply the safe fixes.")
@click.option("--unsafe-fixes", is_flag=True, help="With --fix or --diff, also those that may change behaviour.")
@click.option("--diff", is_flag=True, help="Show the fixes and write nothing; exit 1 if there are any.")
@click.option("--prune-baseline", is_flag=True, help="Drop the baseline's entries that no longer apply.")
@click.option("--write-baseline", type=FILE, help="Accept the present findings into this baseline.")
@click.option("--stdin-filename", metavar="PATH", help="Lint standard input as if it were this file.")
@click.version_option(__version__, "-V", "--version", message="wflint %(version)s")
def command(
    paths: tuple[str, ...],
    format_: str,
    output: Path | None,
    sarif: Path | None,
    markdown: Path | None,
    counts: bool,
    since: str | None,
    staged: bool,
    broken_callers: bool,
    config: Path | None,
    fix: bool,
    unsafe_fixes: bool,
    diff: bool,
    prune_baseline: bool,
    write_baseline: Path | None,
    jobs: int | None,
    stdin_filename: str | None,
    **settings: Any,
) -> int:
    """Lint GitHub Actions workflows and actions.

    PATH is a repository, a folder, a file, or - for standard input. The default is the repository around this folder.
    """
    if stdin_filename and "-" not in paths:
        raise click.UsageError("--stdin-filename needs `-` among the paths")
    if unsafe_fixes and not (fix or diff):
        raise click.UsageError("--unsafe-fixes needs --fix or --diff")
    if fix and not diff and "-" in paths:
        raise click.UsageError("standard input cannot be fixed in place; use --diff")
    changes = {"--since": since is not None, "--staged": staged}
    rewrites = {"--write-baseline": write_baseline, "--prune-baseline": prune_baseline}
    _refuse_together(changes | {"--broken-callers": broken_callers}, rewrites)
    _refuse_together(changes, {"--broken-callers": broken_callers})
    _refuse_together({"--staged": staged}, {"--fix": fix, "--diff": diff})
    _refuse_together({"--prune-baseline": prune_baseline}, {"--write-baseline": write_baseline, "--diff": diff})
    _refuse_together({"--no-baseline": settings["no_baseline"]}, {"--prune-baseline": prune_baseline})
    if "-" in paths and sys.stdin is None:
        raise click.UsageError("`-` needs standard input, which is closed")
    piped = sys.stdin.buffer.read(MAX_BYTES + 1) if "-" in paths else None
    targets = find_targets([path for path in paths if path != "-"], piped, stdin_filename)
    if broken_callers and not paths:
        targets = [Target(targets[0].root)]
    flags = flags_of(settings) | ({"baseline": str(absolute(write_baseline))} if write_baseline else {})
    options = Options(
        absolute(config) if config else None,
        flags,
        since=chosen_change(since, staged or broken_callers),
        needs_all=sarif is not None,
        rewrites_baseline=any(rewrites.values()),
    )
    check_selectors(targets, options)
    is_repeatable = piped is None and not (fix or diff or broken_callers or options.rewrites_baseline)
    is_cached = is_repeatable and replay.is_wanted()
    work: Callable[..., Outcome] = lint_target
    if is_cached and len(targets) > 1:
        from wflint.engine.cache.outcomes import lint_or_recall

        work = lint_or_recall
    if options.since:
        from wflint.engine.changes import lint_change, lint_with_broken_callers

        work = lint_with_broken_callers if broken_callers else lint_change
    if fix or diff:
        from wflint.cli.fixing import fix_target

        work = partial(fix_target, with_unsafe=unsafe_fixes, only_shows=diff, lint=work)
    outcomes = lint_targets(targets, options, jobs or usable_cores(), work, lambda done: _progress(done, len(targets)))

    def report(outcomes: list[Outcome]) -> int:
        faults = [fault for outcome in outcomes for fault in outcome.faults]
        whole = Report(merged(outcomes), outcomes, wants_colour(output), piped is None)
        if diff:
            emit("".join(outcome.diff for outcome in outcomes), output, "diff")
        elif options.rewrites_baseline and not faults:
            _rewrite_baselines(write_baseline, outcomes)
        else:
            emit(statistics(whole) if counts and format_ == "text" else render(whole, format_), output, format_)
            if counts and format_ != "text":
                say(statistics(whole))
        if sarif is not None:
            # Code scanning closes every alert that an upload lacks.
            every = [*whole.diagnostics, *(each for outcome in outcomes for each in outcome.standing)]
            emit(render(whole._replace(diagnostics=every), "sarif"), sarif)
        if markdown is not None:
            emit(render(whole, "markdown"), markdown)
        has_summary = format_ != "concise" and not (output or diff or options.rewrites_baseline)
        has_failed = any(outcome.diff if diff else outcome.fails for outcome in outcomes)
        return finish(outcomes, has_failed and not options.rewrites_baseline, has_summary)

    with transcript() as writes:
        code = report(outcomes)
    if is_cached:
        for path in filter(None, (output, sarif, markdown)):
            disk.is_folder(path)  # click refuses one, so the answer depends on it
        if not options.since:
            replay.offer(replay.Answer(writes, code))
        elif not options.needs_all:
            replay.offer(_for_untouched(targets, options, report))
    return code


def _for_untouched(targets: list[Target], options: Options, report: Callable[[list[Outcome]], int]) -> replay.Answer:
    """A change is seldom judged twice, so what is kept is the answer to any later one that touches nothing."""
    from wflint.engine.changes import last_run_key, untouched

    with transcript(is_silent=True) as writes:
        code = report([untouched(target, options) for target in targets])
    shared = with_siblings(options, targets)
    return replay.Answer(
        writes, code, options.since, [(str(each.root), last_run_key(each, shared)) for each in targets]
    )


def _progress(outcomes: Iterator[Outcome], total: int) -> Iterator[Outcome]:
    """A bar on a terminal, once the run has turned out to be long."""
    started = time.monotonic()
    for done, outcome in enumerate(outcomes, 1):
        yield outcome
        if done < total and time.monotonic() - started > _SECONDS_BEFORE_PROGRESS and os.isatty(2):
            with click.progressbar(outcomes, total, "Linting", show_pos=True, file=sys.stderr) as bar:
                bar.update(done)
                yield from bar


def _refuse_together(these: dict[str, Any], those: dict[str, Any]) -> None:
    given = [next((name for name, value in group.items() if value), None) for group in (these, those)]
    if all(given):
        raise click.UsageError(f"{given[0]} cannot be used with {given[1]}")


def _rewrite_baselines(named: Path | None, outcomes: list[Outcome]) -> None:
    """Accept into the named file, or else prune the one that each repository was held against."""
    from wflint.cli.baselines import rewrite_baseline

    files = list(dict.fromkeys(outcome.baseline_file for outcome in outcomes if outcome.baseline_file))
    if not named and not (files and all(map(os.path.isfile, files))):
        raise click.UsageError("--prune-baseline needs a baseline that exists, from --baseline or the config")
    for file in files:
        held = [outcome for outcome in outcomes if outcome.baseline_file == file]
        rewrite_baseline(named or Path(display_path(file)), held, accepts_new=named is not None)
