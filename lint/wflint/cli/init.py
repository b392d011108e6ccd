"""`wflint init`."""

from collections.abc import Iterator
from pathlib import Path

import click

from wflint.api.facts import Facts
from wflint.cli.output import emit
from wflint.engine.config import CONFIG_FILES
from wflint.engine.diagnostic import display_path
from wflint.engine.linting import Options, open_target
from wflint.engine.saving import write_atomically
from wflint.engine.targets import Target, absolute, repository_around
from wflint.errors import UsageError
from wflint.report.inert import inert
from wflint.scenarios.runners import Runner
from wflint.source.edits import NewValue, render
from wflint.source.file import SourceFile
from wflint.wording import plural

_HEAD = """\
# wflint's config. Every key is optional.

# `strict` adds policy: pin every action, a timeout and permissions on every job.
profile: default

# Rules or areas to leave out; `wflint rules` lists them.
# ignore: [style]

# Findings accepted for now; write the file with `wflint --write-baseline .github/wflint-baseline.json`.
# baseline: .github/wflint-baseline.json
"""
_RUNNERS = """
# The custom runners in use, with what their labels suggest. Correct what is wrong, and fill in what is missing:
# os, arch, accelerator, model, count, ephemeral, cost-per-hour. A label that is not listed here is reported.
runners:
"""
_SNIPPETS = """
To lint on each commit, add to .pre-commit-config.yaml:

  - repo: https://github.com/OWNER/wflint
    rev: main
    hooks:
      - id: wflint-changes

To gate in CI, add to a job, after its checkout:

      - uses: OWNER/wflint@main

OWNER is where your copy of wflint lives.
"""


@click.command("init")
@click.argument("folder", default=".", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--force", is_flag=True, help="Replace an existing config.")
def command(folder: Path, force: bool) -> None:
    """Write .github/wflint.yml, with the custom runners that the workflows use."""
    root = repository_around(absolute(folder))
    if root is None:
        raise UsageError(f"{folder} is not in a repository")
    path = next((root / name for name in CONFIG_FILES if (root / name).exists()), root / CONFIG_FILES[0])
    if path.exists() and not force:
        raise UsageError(f"{display_path(path)} exists and was left alone; --force replaces it")
    target = Target(root)
    target.unsaved[path] = SourceFile(path, "")  # the old config has no say in the new one
    runners = _custom_runners(open_target(target, Options())[0])
    lines = [f"  {render(label)}: {render(facts)}\n" for label, facts in sorted(runners.items())]
    try:
        path.parent.mkdir(exist_ok=True)
        write_atomically(path, "".join([_HEAD, *([_RUNNERS, *lines] if lines else [])]).encode())
    except OSError as error:
        raise UsageError(f"cannot write {display_path(path)}: {error.strerror}") from None
    wrote = f"Wrote {inert(display_path(path))} with {plural(len(runners), 'custom runner label')}.\n"
    emit(wrote + _SNIPPETS)


def _custom_runners(facts: Facts) -> dict[str, dict[str, NewValue]]:
    """For each label or group, what holds for every runner that is asked for by it."""
    found: dict[str, dict[str, NewValue]] = {}
    for runner in _runners(facts):
        described = _described(runner)
        for name in runner.names:
            glob = name.lower().replace("[", "[[]").replace("?", "*")
            if glob.strip("*") and glob != "self-hosted" and glob.isprintable():
                earlier = found.get(glob, described)
                found[glob] = {key: value for key, value in earlier.items() if described.get(key) == value}
    return found


def _runners(facts: Facts) -> Iterator[Runner]:
    for workflow in facts.repository.workflows:
        for job in workflow.all_jobs:
            for _, runner in facts.ask_job(job, lambda run: run.runner):
                yield from (each for each in runner.possible if not each.is_hosted and each.image is None)


def _described(runner: Runner) -> dict[str, NewValue]:
    device = runner.accelerator
    described: dict[str, NewValue | None] = {
        "os": runner.os and runner.os.lower(),
        "arch": runner.arch and runner.arch.lower(),
        "accelerator": {True: device.vendor or "other", False: "none", None: None}[device.is_present],
        "model": device.model,
        "count": device.quantity if device.is_present else None,
        "ephemeral": runner.is_ephemeral,
    }
    return {key: value for key, value in described.items() if value is not None}
