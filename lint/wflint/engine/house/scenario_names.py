"""Say in which scenarios a finding holds, where that is only some."""

from collections.abc import Callable

from wflint.api import JobRun, Label, code, listing
from wflint.scenarios.timeline import Site
from wflint.static.matrix import Leg

_MAX_NAMED = 3
Judged = tuple[JobRun, Site | None, bool]  # with whether the finding holds there
_Aspect = Callable[[JobRun, Site | None], str | None]


def scenario_name(judged: list[Judged]) -> str:
    """Such as "on `push`, with `matrix.os` as `gpu`". Each part rules out some of the others that are left."""
    holding = [(run, site) for run, site, holds in judged if holds]
    # An action that stands alone, of which little can be told, is no scenario to set a finding off against.
    others = [(run, site) for run, site, holds in judged if not holds and not run.job.action]
    keys = dict.fromkeys(key for run, _ in holding for key in run.own_leg.values)
    aspects: list[tuple[str, _Aspect]] = [
        ("on", _event),
        ("when called by", _caller),
        *((f"with {code('matrix.' + key)} as", _cell(key)) for key in keys),
    ]
    if any(_caller(*each) for each in holding):
        aspects[:2] = aspects[1::-1]
    parts: list[str] = []
    for phrase, aspect in aspects:
        values = dict.fromkeys(aspect(*each) for each in holding)
        left = [each for each in others if aspect(*each) in values]
        if None not in values and len(left) < len(others):
            is_second_cell = bool(parts) and parts[-1].startswith("with") and phrase.startswith("with")
            start = f"{parts.pop()} and{phrase.removeprefix('with')}" if is_second_cell else phrase
            parts.append(f"{start} {listing(filter(None, values), 'or', _MAX_NAMED)}")
            others = left
    return ", ".join(parts)


def ways_in(judged: list[Judged]) -> list[Label]:
    """The first calls that lead to the finding. They tie one in a shared file to those who cause it."""
    holding = [(run, site) for run, site, holds in judged if holds]
    if any(_caller(*each) is None for each in holding):
        return []
    callers = [run.owner.chain[0].job.span for run, _ in holding if run.owner.chain]
    callers += [site.callers[-1].step.span for _, site in holding if site and site.callers]
    return [span.label("called from here") for span in dict.fromkeys(callers)][:_MAX_NAMED]


def _event(run: JobRun, _: Site | None) -> str | None:
    return run.owner.event.name


def _caller(run: JobRun, site: Site | None) -> str | None:
    """The job that uses the step's action, or that calls the job's workflow."""
    job = run.job if site and site.scope.caller else run.owner.caller.job if run.owner.caller else None
    return f"{job.node.file.path.name}: {job.id}" if job and not job.action else None


def _cell(key: str) -> _Aspect:
    return lambda run, _: Leg({key: run.own_leg.get(key)}).label.removeprefix(f"{key}: ") or None
