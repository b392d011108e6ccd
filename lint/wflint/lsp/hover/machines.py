"""The machine behind a label, and its devices."""

from wflint.lsp.assist.machines import summary
from wflint.lsp.assist.showing import Writer, bullets, paragraphs
from wflint.model.workflow import Job
from wflint.queries.machines.runner_labels import RunnerLabel
from wflint.queries.timing.timeouts import in_words, runner_ceiling
from wflint.scenarios.runners import Runner
from wflint.source.nodes import Scalar

_MAX_MACHINES = 12


def of_job(writer: Writer, job: Job) -> str:
    """Every machine that the job may get."""
    dry_run = writer.dry_run
    # A job that never runs still asks for a machine.
    runs = dry_run.runs(job) or [leg for run in dry_run.runs(job.workflow)[:1] for leg in run.legs(job)]
    machines = {each.display: each for run in runs for each in run.runner.possible if not each.is_unknown}
    return _described(writer, list(machines.values()))


def of_label(writer: Writer, jobs: list[Job], offset: int, scalar: Scalar) -> str:
    """Of text in a matrix, a default or a call, if it ends up in the `runs-on` of these jobs or of those they call."""
    dry_run = writer.dry_run
    callees = [callee for job in jobs if (callee := dry_run.calls.callee(job))]
    called = [job for each in (*callees, *dry_run.calls.used_by(callees)) for job in each.all_jobs]
    machines: dict[str, Runner] = {}
    for job in (each for each in (*jobs, *called) if each.runs_on and "${{" in each.runs_on.node.span.text):
        for label in (label for _, found in dry_run.ask_job(job, RunnerLabel.each) for label in found):
            hops = [origin.trail[0] for origin in label.value.origins if origin.trail]
            is_piece = scalar.text in label.text and any(hop.scalar is scalar for hop in hops)
            if is_piece or (label.span.file is scalar.file and label.span.start <= offset < label.span.end):
                machines[label.runner.display] = label.runner
    return _described(writer, list(machines.values()))


def _described(writer: Writer, machines: list[Runner]) -> str:
    if len(machines) < 2:
        return paragraphs(*(_in_full(writer, each) for each in machines))
    lines = [_in_short(writer, each) for each in machines[:_MAX_MACHINES]]
    return paragraphs("Machines:", bullets(lines, len(machines)))


def _in_short(writer: Writer, runner: Runner) -> str:
    return f"{writer.code(runner.display)}: {writer.prose(summary(runner)) or 'its labels do not tell'}"


def _in_full(writer: Writer, runner: Runner) -> str:
    devices, image = runner.accelerator, runner.image
    shown = devices.display
    if devices.is_present:
        shown += f" ({devices.noun})" if devices.model and devices.vendor != "tpu" else ""
        shown += "" if devices.quantity else ", several" if devices.is_multiple else ", number unknown"
    host = runner.provider or {True: "GitHub", False: "self-hosted", None: ""}[runner.is_hosted]
    life = {True: "a fresh machine for each job", False: "kept between jobs", None: ""}[runner.is_ephemeral]
    facts = {
        "System": " ".join(filter(None, [runner.os, runner.arch])) or "unknown",
        "Accelerators": shown,
        "Host": ", ".join(filter(None, [host, life])),
        "Longest job": in_words(runner_ceiling(runner)) if runner.is_hosted is not None else "",
        "Cost per hour": "" if runner.cost_per_hour is None else f"{runner.cost_per_hour:,.2f}",
    }
    if image and image.retires:
        successor = f"; use `{image.successor}`" if image.successor else ""
        facts["Retired" if image.is_retired else "Retires"] = image.retires + successor
    is_vague = runner.os is None or devices.is_present is None or (devices.is_present and not devices.quantity)
    return paragraphs(
        f"**{writer.code(runner.display)}**",
        bullets([f"{name}: {writer.prose(text)}" for name, text in facts.items() if text]),
        "`runners` in the config can say what the labels do not." if is_vague else "",
    )
