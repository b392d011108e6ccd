"""A runner in words."""

from wflint.scenarios.fleet import Machine
from wflint.scenarios.runners import Runner


def summary(machine: Machine | Runner) -> str:
    """Such as `Linux X64, 4 x L4, self-hosted`. Empty where nothing is known."""
    system = " ".join(filter(None, [machine.os, machine.arch]))
    devices = machine.accelerator.display if machine.accelerator.is_present else ""
    host = machine.provider or {True: "GitHub-hosted", False: "self-hosted", None: ""}[machine.is_hosted]
    return ", ".join(filter(None, [system, devices, host]))
