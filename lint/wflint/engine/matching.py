"""Pair today's findings with earlier ones, which come from the old side of a change or from a baseline."""

from collections.abc import Callable, Hashable, Sequence
from typing import NamedTuple

from wflint.api import Severity, Workflow, listing, plural
from wflint.engine.diagnostic import Diagnostic, Traits
from wflint.engine.ruleset import RuleSet
from wflint.project.repository import Repository


class Known(NamedTuple):
    """What is compared of a finding. `path` is from the repository's root."""

    rule: str
    path: str
    severity: str
    places: int
    traits: Traits

    @staticmethod
    def of(diagnostic: Diagnostic) -> "Known":
        assert diagnostic.traits is not None
        path = diagnostic.repository_path
        return Known(diagnostic.rule, path, diagnostic.severity, diagnostic.places, diagnostic.traits)


class Pair(NamedTuple):
    """`earlier` is a position among the earlier findings. `worse` says how the finding has grown, if it has."""

    earlier: int
    worse: str


def worsening(old: Known, new: Known) -> str:
    was, now = old.traits, new.traits
    rise = Severity(new.severity).rank - Severity(old.severity).rank
    if rise:
        return f"it was a {old.severity}" if rise > 0 else ""
    if new.places > old.places:
        return f"it was in {plural(old.places, 'place')}"
    if was.jobs and now.jobs > was.jobs:
        return "it concerned fewer jobs or steps"
    if gained := sorted(set(now.stakes) - set(was.stakes)):
        return f"it now exposes {listing(map(_shown, gained))}"
    if now.devices > was.devices:
        return f"the job held {plural(was.devices, 'accelerator')}, and now holds {now.devices}"
    # A message may name only the first of several things, and the next one once that has gone.
    if was.names is None or now.names is None or new.places < old.places or old.rule != new.rule:
        return ""
    known = {_bare(name) for name in (*was.names, *was.stakes)}
    others = [name for name in now.names if _bare(name) not in known]
    return f"it did not concern {listing(others)}" if others else ""


def _bare(name: str) -> str:
    return name.lower().removeprefix("secrets.")


def _shown(stake: str) -> str:
    return f"secrets.{_bare(stake).upper()}" if stake.startswith("secrets.") else stake


def _are_alike(first: str, second: str) -> bool:
    """Whether two sketches of jobs or files have half of their steps in common."""
    ours, theirs = set(first.split()), set(second.split())
    return 2 * len(ours & theirs) >= min(len(ours), len(theirs)) and (ours == theirs or not ours.isdisjoint(theirs))


class _Matcher:
    def __init__(self, earlier: Sequence[Known], now: Sequence[Known], repository: Repository, rules: RuleSet) -> None:
        self._rules = rules
        self._earlier, self._now = earlier, now
        self._repository = repository
        self._free = dict(enumerate(earlier))
        self.pairs: dict[int, Pair] = {}

    def run(self) -> None:
        """The closest likeness goes first, so that of two copies of a mistake it is the added one that is left."""
        self._pair(lambda each: (each.rule, each.path, each.traits))
        self._pair(lambda each: (*_home(each), each.traits.spot, each.traits.step, each.traits.words))
        self._pair(lambda each: (*_home(each), each.traits.spot, each.traits.words))
        self._pair(lambda each: (*_home(each), each.traits.spot, each.traits.step))
        self._pair(lambda each: (*_home(each), each.traits.spot))
        self._pair(lambda each: (*_home(each), each.traits.words))  # its line was edited
        self._pair(lambda each: (each.rule, each.traits.job, each.traits.spot, each.traits.words), self._was_renamed)
        self._pair(lambda each: (each.rule, each.traits.spot, each.traits.words), self._has_moved)
        self._pair(lambda each: (each.rule, each.traits.spot), self._was_renamed)
        self._pair(lambda each: (each.rule, each.traits.words), self._was_renamed)
        # One finding for many places stands at the first of them, which may have been mended or overtaken.
        self._pair(lambda each: (each.rule, each.path), lambda old, new: _is_many(old) or _is_many(new))
        self._pair(lambda each: each.rule, lambda old, new: _is_many(old) and self._is_file_gone(old))
        self._pair(lambda each: (each.path, each.traits.job, each.traits.spot), self._was_hidden_by)

    def _pair(self, key: Callable[[Known], Hashable], fits: Callable[[Known, Known], bool] | None = None) -> None:
        waiting = [at for at in range(len(self._now)) if at not in self.pairs]
        groups: dict[Hashable, dict[int, Known]] = {}
        for at, old in self._free.items() if waiting else ():
            groups.setdefault(key(old), {})[at] = old
        for may_be_worse in (False, True):
            for at in (at for at in waiting if at not in self.pairs):
                new = self._now[at]
                group = groups.get(key(new), {})
                pairs = (Pair(other, worsening(old, new)) for other, old in group.items() if not fits or fits(old, new))
                if pair := next((each for each in pairs if may_be_worse or not each.worse), None):
                    self.pairs[at] = pair
                    del group[pair.earlier], self._free[pair.earlier]

    def _is_file_gone(self, old: Known) -> bool:
        return self._repository.find(old.path) is None

    def _was_renamed(self, old: Known, new: Known) -> bool:
        """Whether the old finding's file or job is gone, and the new one's has much the same steps."""
        path = self._repository.find(old.path)
        definition = self._repository.definition(path) if path and old.traits.job else None
        jobs = definition.jobs if isinstance(definition, Workflow) else {}
        job = jobs.get(old.traits.job.lower())
        # A job that became a call has left its steps to the called workflow.
        is_gone = path is None or (bool(old.traits.job) and (job is None or bool(job.uses and old.traits.sketch)))
        return is_gone and _are_alike(old.traits.sketch, new.traits.sketch)

    def _has_moved(self, old: Known, new: Known) -> bool:
        return (bool(old.traits.step) and old.traits.step == new.traits.step) or self._was_renamed(old, new)

    def _was_hidden_by(self, old: Known, new: Known) -> bool:
        """Whether the new finding's rule had only kept quiet, as the old finding reported the same cause."""
        return old.rule in self._rules.with_id(new.rule).yields_to


def _home(known: Known) -> tuple[str, str, str]:
    return known.rule, known.path, known.traits.job


def _is_many(known: Known) -> bool:
    return known.places > 1 or known.traits.jobs > 1


def pair_up(earlier: Sequence[Known], now: Sequence[Known], repository: Repository, rules: RuleSet) -> dict[int, Pair]:
    """For each position in `now`, the earlier finding that it continues. `repository` is as it is now."""
    matcher = _Matcher(earlier, now, repository, rules)
    matcher.run()
    return matcher.pairs


def new_or_worse(diagnostics: Sequence[Diagnostic], pairs: dict[int, Pair]) -> list[Diagnostic]:
    return [
        each._replace(worse=pairs[at].worse) if at in pairs else each
        for at, each in enumerate(diagnostics)
        if at not in pairs or pairs[at].worse
    ]
