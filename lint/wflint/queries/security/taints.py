"""Does this source reach that sink?"""

from collections.abc import Callable, Hashable, Sequence
from typing import Generic, TypeVar

from wflint.effects.dry_run import DryRun
from wflint.effects.steps import StepRun
from wflint.model.workflow import Step
from wflint.project.project import analysis
from wflint.queries.security.move_to_env import holding_variable, move_to_env
from wflint.queries.security.outlets import Outlet, Prefilter, Sink, Source
from wflint.queries.security.sinks import FINDERS, Finder
from wflint.queries.trails import trail
from wflint.scenarios.memo import distinct
from wflint.scenarios.runs import JobRun
from wflint.scenarios.timeline import Site
from wflint.source.edits import Fix
from wflint.source.file import Label
from wflint.wording import code

S = TypeVar("S", bound=Source)
RunTest = Callable[[StepRun], object]


class Taint(Generic[S]):
    """A `source` reaches a `sink` at `span`, in the scenario `run` and in those like it.

    `title` is what takes the value, for messages: the program that evaluates it, the runner's file, the option or
    input of a build, or 'artifact' or 'cache'. `checkout` is the step whose token is uploaded.
    """

    def __init__(self, source: S, outlet: Outlet, run: StepRun, dry_run: DryRun) -> None:
        self.source = source
        self.run = run
        self.sink, self.span, _, self.title, self.checkout, self._paste = outlet
        self._dry_run = dry_run

    def trail(self, message: str) -> list[Label]:
        """The way from the source to here, where it ends in this message."""
        return trail(self.source.origin, self.span.label(message), self.source.entry_label)

    @property
    def written(self) -> str:
        """The text that reaches the sink, as the workflow spells it."""
        return self._paste.text if self._paste else self.span.text

    @property
    def repeats(self) -> list[Label]:
        """The other places where the same expression is pasted into the same code."""
        return self._paste.repeats if self._paste else []

    @property
    def remedy(self) -> str:
        """The help for a pasted expression."""
        if name := self._paste and holding_variable(self.run.step, self._paste):
            return f"it is in the environment already: read the variable {code(name)} in quotes, without `${{{{ }}}}`"
        return "pass it in the step's `env` and read the variable in quotes"

    def move_to_env(self, *others: "Taint[S]") -> Fix | None:
        """The fix that hands this pasted expression, and others of its step, over in `env`."""
        return move_to_env(self._dry_run, self.run.step, [each._paste for each in (self, *others) if each._paste])


def taints(dry_run: DryRun, step: Step, source: type[S], sinks: Sequence[Sink], when: RunTest | None) -> list[Taint[S]]:
    if not _prefilter(dry_run, source).admits(step):
        return []
    highest: dict[Hashable, Taint[S]] = {}
    for sink in sinks:
        finder = FINDERS[sink]
        for taint in _reaching(dry_run, step, source, finder, when) if finder.only(step) else ():
            if taint.sink != sink:
                continue
            group, rank = taint.source.precedence
            if rank > highest.setdefault(key := (taint.span, sink, group), taint).source.precedence[1]:
                highest[key] = taint
    if not highest:
        return []
    return sorted(highest.values(), key=lambda taint: (taint.span.file is not step.span.file, taint.span.start))


@analysis
def _prefilter(dry_run: DryRun, source: type[Source]) -> Prefilter:
    return source.prefilter(dry_run)


@analysis
def _reaching(dry_run: DryRun, step: Step, source: type[S], finder: Finder, when: RunTest | None) -> list[Taint[S]]:
    """Several rules ask about one sink, and one finder may serve several sinks."""
    prefilter, reaching = _prefilter(dry_run, source), []

    def ask(run: JobRun, site: Site) -> list[Taint[S]]:
        here = StepRun(run, site)
        outlets = finder.find(here, prefilter, dry_run)
        found = [Taint(each, outlet, here, dry_run) for outlet in outlets for each in source.at(outlet, here, dry_run)]
        return found if found and (when is None or when(here)) else []

    for site in dry_run.sites(step):
        for count, (_, found) in enumerate(distinct(dry_run.reaching(site), ask, site)):
            if count == finder.max_scenarios and not when:
                dry_run.gaps.record(step.span, f"where values go in this step, past {count} scenarios that differ")
                break
            reaching += found
    return reaching
