"""What the commands share: their options, and how they end."""

import re
from collections.abc import Callable, Mapping
from functools import reduce
from pathlib import Path
from typing import Any

import click

from wflint import disk, readings
from wflint.api import Rule
from wflint.cli.output import complain
from wflint.engine import registry
from wflint.engine.config import Config, load_config
from wflint.engine.linting import Options, Outcome
from wflint.engine.plugins import installed
from wflint.engine.ruleset import RuleSet
from wflint.engine.targets import Target, absolute, repository_around
from wflint.errors import UsageError
from wflint.project.change import Since
from wflint.project.repository import Repository
from wflint.report.summary import unanalysed_lines

FILE = click.Path(dir_okay=False, readable=False, path_type=Path)
_Command = Callable[..., Any]


def _selectors(_context: click.Context, _parameter: click.Parameter, given: tuple[str, ...]) -> list[str] | None:
    names = [name for text in given for name in text.replace(",", " ").split()]
    plugins, faults = installed()
    for name in names:
        if not (faults or _needs_config(name)) and (complaint := RuleSet(plugins).complaint_about(name)):
            raise click.BadParameter(complaint)
    return names or None


def _needs_config(name: str) -> bool:
    return name.partition("/")[0] in ("house", "policy")


def check_selectors(targets: list[Target], options: Options) -> None:
    """Each house rule in `--select` and `--ignore` must be known in one of the repositories at least."""
    given = {name: flag for flag in ("ignore", "select") for name in options.flags.get(flag, ()) if _needs_config(name)}
    # To look into a piped config would use it up.
    if not given or (options.config and disk.is_stream(options.config)):
        return
    siblings = {name: str(target.root) for target in reversed(targets) if (name := target.open().name)}
    added: list[Rule] = []
    for target in targets:
        try:
            added += load_config(target.open(), options.config, options.flags, siblings).rules.added.values()
        except UsageError:
            return  # the run reports it, and that config may have had the rule
        if all(map(RuleSet(added).selected_by, given)):
            return
    for name, flag in given.items():
        if complaint := RuleSet(added).complaint_about(name):
            raise click.BadParameter(complaint, param_hint=f"'--{flag}'")


def config_here(config: Path | None, settings: Mapping[str, Any]) -> Config:
    """The config of the repository around the current folder, or of none. Raises UsageError."""
    root = repository_around(Path.cwd())
    repository = Repository(root or Path.cwd(), is_loose=root is None)
    return load_config(repository, absolute(config) if config else None, flags_of(dict(settings)), {})


def rules_here(config: Path | None, settings: Mapping[str, Any]) -> tuple[RuleSet, list[str]]:
    """With what kept any from being loaded. A broken config is no reason to withhold the manual."""
    try:
        loaded = config_here(config, settings)
    except UsageError as error:
        plugins, faults = installed()
        return RuleSet(plugins), [str(error), *faults]
    return loaded.rules, loaded.faults


def complete_rule(_context: click.Context, _parameter: click.Parameter, start: str) -> list[str]:
    ids = rules_here(None, {})[0].all
    return [name for name in dict.fromkeys([*(id.partition("/")[0] for id in ids), *ids]) if name.startswith(start)]


def _clones(_context: click.Context, _parameter: click.Parameter, given: tuple[str, ...]) -> dict[str, str] | None:
    clones = {}
    for text in given:
        match = re.fullmatch(r"([\w.-]+/[\w.-]+)=(.+)", text)
        if match is None or not disk.is_folder(disk.with_home(match[2])):
            raise click.BadParameter(f"{text!r} is not OWNER/NAME=PATH with a folder that exists")
        clones[match[1]] = str(absolute(disk.with_home(match[2])))
    return clones or None


_REPO_OPTION = click.option(
    "--repo",
    "repositories",
    multiple=True,
    callback=_clones,
    metavar="OWNER/NAME=PATH",
    help="Read another repository from this local clone.",
)
_IDS: dict[str, Any] = {"multiple": True, "callback": _selectors, "shell_complete": complete_rule, "metavar": "IDS"}


def _together(*options: Callable[[_Command], _Command]) -> Callable[[_Command], _Command]:
    return lambda command: reduce(lambda inner, option: option(inner), reversed(options), command)


change_options = _together(
    click.option(
        "--since", metavar="REF", help="Report only what is new or worse since the merge base of REF and HEAD."
    ),
    click.option("--staged", is_flag=True, help="The same for what is staged, against HEAD or --since."),
)
config_options = _together(
    click.option("--config", type=FILE, help="Use this config, not .github/wflint.yml."),
    click.option("--policy", metavar="FILE", help="Impose this config, as if the repository's own extended it."),
    _REPO_OPTION,
    click.option(
        "--online", is_flag=True, default=None, help="Fetch other repositories' workflows and actions with git."
    ),
)
setting_options = _together(
    config_options,
    click.option("--profile", type=click.Choice(registry.PROFILES), help="Which rules run; strict adds policy rules."),
    click.option("--select", **_IDS, help="Run only these rules or areas. An area includes its strict rules."),
    click.option("--ignore", **_IDS, help="Leave out these rules or areas."),
    click.option(
        "--fail-on",
        type=click.Choice(["note", "warning", "error", "never"]),
        help="The lowest severity that gives exit code 1.  [default: warning]",
    ),
    click.option(
        "--min-severity",
        type=click.Choice(["note", "warning", "error"]),
        help="Leave out what is below this. With note, the text shows each note in full.",
    ),
    click.option("--baseline", type=FILE, help="Report only findings that this file does not hold."),
    click.option("--no-baseline", is_flag=True, help="Report what the config's baseline holds, too."),
    click.option("--shellcheck/--no-shellcheck", default=None, help="Run ShellCheck on bash and sh scripts."),
    click.option("--pyflakes/--no-pyflakes", default=None, help="Run pyflakes on Python scripts."),
    click.option(
        "--working-trees", is_flag=True, default=None, help="Check calls against the clones' files as they are."
    ),
    click.option(
        "--online-timeout",
        type=click.FloatRange(0, 3600, True),
        metavar="SECONDS",
        help="How long to wait for the server.  [default: 30]",
    ),
    click.option(
        "--no-cache", "cache", flag_value=False, default=None, help="Neither read nor write the user's cache."
    ),
    click.option("-j", "--jobs", type=click.IntRange(1), metavar="N", help="Processes to use.  [default: all cores]"),
)


def flags_of(settings: dict[str, Any]) -> dict[str, Any]:
    """The options that were given, under the config's key names."""
    flags = {name.replace("_", "-"): value for name, value in settings.items() if value is not None}
    if flags.pop("no-baseline", False):
        flags["baseline"] = None
    elif "baseline" in flags:
        flags["baseline"] = str(absolute(flags["baseline"]))
    if flags.get("policy") == "":
        raise click.UsageError("--policy needs a file")
    return flags


def chosen_change(since: str | None, staged: bool) -> Since | None:
    """Where pre-commit names a range of commits, as it does for a push, that is what is being committed."""
    if since == "":
        raise click.UsageError("--since needs a branch, a tag or a commit")
    first, last = (readings.variable(f"PRE_COMMIT_{end}_REF") for end in ("FROM", "TO"))
    if staged and first and last:
        return Since(since or first, to=last)
    return Since(since or "HEAD", staged) if since or staged else None


def finish(outcomes: list[Outcome], has_failed: bool, has_summary: bool = False) -> int:
    """Say the notices and faults, and what was not analysed unless the report has. Returns the exit code."""
    for line in () if has_summary else unanalysed_lines(outcomes):
        complain(line)
    faults = [fault for outcome in outcomes for fault in outcome.faults]
    for line in dict.fromkeys([*(notice for outcome in outcomes for notice in outcome.notices), *faults]):
        complain(line)
    return 2 if faults else int(has_failed)


def finish_listing(faults: list[str]) -> int:
    """Say why rules may be missing from what was shown. Returns the exit code."""
    for fault in faults:
        complain(fault)
    return 2 if faults else 0
