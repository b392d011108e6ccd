"""Near misses of the options and variables that hand devices to a job."""

import re
from collections.abc import Iterator
from functools import lru_cache

from wflint.catalog.accelerators import gpu_use
from wflint.catalog.interfaces import interface
from wflint.effects.dry_run import DryRun
from wflint.effects.frames import ContainerOption
from wflint.model.workflow import Job
from wflint.queries.containers.steps import starts_container
from wflint.queries.machines.containers import StartedContainer
from wflint.scenarios.runs import JobRun
from wflint.source.file import Problem
from wflint.wording import code, did_you_mean, nearest

_KIND = "misspelt-device-setting"
_FLAGS = ("--gpus", "--device", "--runtime", "--shm-size", "--ipc", "--group-add", "--privileged")


def check_device_settings(dry_run: DryRun, job: Job) -> Iterator[Problem]:
    tables = (job.workflow.env, job.env, *([job.container.env] if job.container else []), *(s.env for s in job.steps))
    for name, text in (each for table in tables for each in table.items()):
        if (meant := _meant_variable(name)) and job.workflow.source.count(name) == job.workflow.source.count(
            f"{name}:"
        ):
            message = f"nothing reads {code(name)}, so it picks no devices"
            yield Problem(_KIND, text.key_span, message, did_you_mean(meant), replacement=meant)
    if any(each and each.options for each in (job.container, *job.services)) or starts_container(dry_run, job):
        yield from dict.fromkeys(each for _, found in dry_run.ask_job(job, _options) for each in found)


def _meant_variable(name: str) -> str | None:
    """Other vendors have variables of the same form, so only the words after the vendor's may differ."""
    known, vendor = gpu_use()["visibility_variables"], name.upper().partition("_")[0]
    if name in known or "_V" not in name.upper():
        return None
    return nearest(name, [each for each in known if each.startswith(f"{vendor}_") and abs(len(each) - len(name)) < 2])


def _options(run: JobRun) -> list[Problem]:
    options = (option for each in StartedContainer.each(run) for option in each.start.options if option.is_literal)
    return [problem for option in options if (problem := _misspelt(option))]


def _misspelt(option: ContainerOption) -> Problem | None:
    flag, value, runtimes = option.flag, option.value.strip("\"'"), gpu_use()["runtimes"]
    if flag == "--gpus" and not re.search(r"^(?:all|-?\d+)(?:,|$)|[=?$]", value):
        wrong, help = f"{flag} {value}".strip(), "write `all`, a count, or `device=` and an index"
    elif flag == "--runtime" and value not in runtimes and "-" not in value and (meant := nearest(value, runtimes)):
        wrong, help = f"{flag} {value}", did_you_mean(meant)
    elif flag.startswith("--") and flag not in _FLAGS and (meant := _meant_flag(flag)) and not _is_known(flag):
        wrong, help = flag, did_you_mean(meant)
    else:
        return None
    return Problem(_KIND, option.span, f"Docker does not know {code(wrong)}, and refuses to start the container", help)


@lru_cache(maxsize=256)
def _meant_flag(flag: str) -> str | None:
    return nearest(flag, _FLAGS)


def _is_known(flag: str) -> bool:
    docker = interface("docker")
    run = docker and docker.below("run")
    return run is None or flag in run.options
