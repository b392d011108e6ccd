"""Tell a variable that lost its definition from one that unseen code sets.

A rename leaves two loose ends: a name that is read and never set, and one that is set and never read.
"""

import re
from collections.abc import Iterator

from wflint.catalog import entries
from wflint.catalog.conditions import conditions
from wflint.effects.dry_run import DryRun
from wflint.effects.texts import name_tokens
from wflint.model.workflow import Job
from wflint.project.project import analysis
from wflint.queries.producers import Producer
from wflint.queries.scripts.environment import Environment, is_set_by_machines
from wflint.queries.scripts.reads import Mention
from wflint.queries.unseen import is_akin, is_in_house, scripts_named, seems_to_name
from wflint.scenarios.timeline import Site
from wflint.source.file import Span

_EXPORTS = r"(?i)(?:github|gha?|set|write|add|append)[._-]?env|env[._-]?file|export[(_v]"


def renamed_to(dry_run: DryRun, known: Environment, read: Mention, is_hosted: bool) -> Producer | None:
    """An unused variable in reach of a read, if nothing before the read shows a sign of setting the name itself."""
    site = read.site
    unused = next((each for each in _in_reach(known, site) if _is_unused(dry_run, site, each[0])), None)
    if unused is None or _machine_may_set(read, is_hosted) or _steps_seem_to_set(dry_run, known, read):
        return None
    # Both loose ends in one step outweigh code that merely could know the name.
    if unused[0] not in site.step.env and _own_code_is_unseen(dry_run, known, site):
        return None
    return Producer("other", unused[1], unused[0], "unused")


def _in_reach(known: Environment, site: Site) -> Iterator[tuple[str, Span]]:
    yield from ((name, text.key_span) for table in known.tables(site) for name, text in table.items())
    writes = ((name, known.write_before(site, name)) for name in known.writes if name)
    yield from ((name, write.span) for name, write in writes if write)


@analysis
def _tools(dry_run: DryRun, job: Job) -> set[str]:
    """The words of what a job runs, and of what it runs in."""
    texts = [job.container.image if job.container else None]
    for step in (site.step for site in dry_run.timeline(job).sites):
        texts += [step.uses and step.uses.text]
    commands = (command.name for step in job.steps if step.script for command in step.script.commands)
    return {word for text in (*(text.text for text in texts if text), *commands) for word in name_tokens(text)}


def _is_unused(dry_run: DryRun, site: Site, name: str) -> bool:
    """Whether nothing reads it by name, and it is not spelt like a setting that a program looks for by itself."""
    job, words = site.timeline.job, name_tokens(name)
    if not words or is_set_by_machines(name) or entries.program(words[0]) or name.startswith(("PYTHON", "GO")):
        return False
    if words[0] in _tools(dry_run, job) or not {words[0], words[-1]}.isdisjoint(conditions()["tool_words"]):
        return False
    steps = [each.step for each in site.timeline.sites]
    files = {step.span.file for step in steps}
    # With the name first, the search skips ahead to it.
    mention = re.compile(rf"{re.escape(name)}(?<![\w-]{re.escape(name)})(?![\w-]|: |=|<<)")
    if any(mention.search(file.text) for file in files):
        return False
    return not any(text and name in text for step in steps for text in scripts_named(dry_run, step))


def _machine_may_set(read: Mention, is_hosted: bool) -> bool:
    """Whether the name starts with a word of the runner's labels or, for a script, of its container's image."""
    job = read.site.timeline.job
    machine = [job.runs_on.node.span.text] if job.runs_on and not is_hosted else []
    if read.frame and job.container:
        is_computed = "${{" in job.container.node.span.text
        machine += [part.node.span.text for part in (job.container, job.matrix if is_computed else None) if part]
    return is_akin("".join(name_tokens(read.name)[:1]), machine)


def _steps_seem_to_set(dry_run: DryRun, known: Environment, read: Mention) -> bool:
    for action in (each.step for each in known.unknown_actions if each.order < read.site.order):
        is_exporter = not set(name_tokens(action.action_name)).isdisjoint(conditions()["exporting_words"])
        if is_exporter or seems_to_name(action, read.name):
            return True
    return any(text and read.name in text and re.search(_EXPORTS, text) for text in _scripts_before(dry_run, read.site))


def _own_code_is_unseen(dry_run: DryRun, known: Environment, site: Site) -> bool:
    actions = (each.step.uses for each in known.unknown_actions if each.order < site.order)
    return any(uses and is_in_house(dry_run, uses) for uses in actions) or None in _scripts_before(dry_run, site)


def _scripts_before(dry_run: DryRun, site: Site) -> list[str | None]:
    return [text for each in site.timeline.sites[: site.order] for text in scripts_named(dry_run, each.step)]
