"""What code from elsewhere could take if it turned hostile."""

from collections.abc import Container, Iterator
from typing import NamedTuple

from wflint.analysis.dryrun.forms import is_identifier
from wflint.analysis.dryrun.runs import JobRun
from wflint.analysis.dryrun.steps import StepRun
from wflint.analysis.facts import Facts, analysis
from wflint.analysis.security.secret_values import JOB_TOKEN, stored_secrets
from wflint.analysis.token_use.permissions import token, write_entries
from wflint.model.text import Text
from wflint.model.uses import Uses
from wflint.model.workflow import Definition, Job
from wflint.source.file import Label
from wflint.wording import code
from wflint_schemas import table


class Stake(NamedTuple):
    """`name` is for messages."""

    name: str
    label: Label


def write_token(run: JobRun) -> Stake | None:
    """A token that can change code or releases, or sign in elsewhere. Labels and comments are not worth a warning."""
    block = token(run).block
    if block is not None and block.blanket == "write-all":
        return Stake("a `write-all` token", block.node.span.label("granted here"))
    entry = next((each for each in write_entries(block) if each.name in table("permissions")["powerful"]), None)
    return Stake(f"a token with `{entry.name}: write`", entry.key_span.label("granted here")) if entry else None


def secret_given(run: StepRun) -> Stake | None:
    """A secret in the step's own `with` or `env`."""
    for in_env, texts in ((False, run.step.inputs), (True, run.step.env)):
        for text in texts.values():
            may_hold = any(found.path[0] in ("secrets", "inputs", "env", "steps") for found in text.references)
            if may_hold and (secrets := stored_secrets(run.value(text, in_env))):
                return Stake(_secret(secrets[0].name.removeprefix("secrets.")), text.span.label("given here"))
    return None


@analysis
def secret_in_job(facts: Facts, job: Job) -> Stake | None:
    """The runner holds each secret that a job names for the whole job, where any of its steps can get at it."""
    if job.inherits_secrets:
        return Stake("every secret", job.secrets.key.span.label("passed here")) if job.secrets.key else None
    for field in (*job.fields, *job.workflow.fields_by_job.get(None, [])):
        for found in field.text.reads("secrets"):
            if found.name != JOB_TOKEN and not is_identifier(found.name):
                return Stake(
                    _secret(found.name.removeprefix("secrets.")), field.text.span_of(found.node).label("read here")
                )
    return None


def at_stake(facts: Facts, run: JobRun) -> Stake | None:
    return secret_in_job(facts, run.job) or write_token(run)


def stakes_of(facts: Facts, definition: Definition, chosen: Container[Text]) -> Iterator[tuple[Uses, Stake]]:
    """What each of the chosen `uses` is given, in any scenario."""
    for job in definition.all_jobs:
        if job.uses and job.uses.text in chosen:
            yield from ((job.uses, stake) for _, stake in facts.ask_job(job, lambda run: at_stake(facts, run)) if stake)
        for step in job.steps:
            if step.uses and step.uses.text in chosen:
                answers = facts.ask_step(step, lambda run: secret_given(run) or write_token(run.job_run))
                yield from ((step.uses, stake) for _, stake in answers if stake)


def _secret(name: str) -> str:
    return (
        f"the secret {code(name.upper())}"
        if name.replace("-", "_").isidentifier() and name != "secrets"
        else "a secret"
    )
