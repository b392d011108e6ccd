"""Report what enforced rules find, whatever the repository says, and each attempt to hide it.

A rule may rest on any setting. So where the repository's settings differ from those of the enforcing config, the
enforced rules run once more under these, and what either run finds is reported.
"""

from collections.abc import Hashable, Iterator
from typing import Any

from wflint.api import Facts, Severity, Span
from wflint.engine.attempts import Attempts, reaches, unread
from wflint.engine.checking import Reported, Result, one_for_each_cause
from wflint.engine.config.effective import Config, Mandate
from wflint.engine.diagnostic import Diagnostic
from wflint.engine.examining import Examination
from wflint.engine.overrides import Override, Refusal, overridden
from wflint.project.repository import Repository
from wflint.source.file import Label

# These choose among the findings, or say how to run. Every other key is a setting that may bear on what a rule finds.
_CHOOSING = (
    *("select", "ignore", "severity", "per-file-ignores", "exclude", "fail-on", "min-severity", "baseline"),
    *("rules", "enforce", "policy"),
)
_UNSET: dict[str, Any] = {"profile": "default", "known-labels": []}
_MAX_RELATED = 5


class Enforcer:
    """`faults` and `notices` are those of the further runs. `only` narrows the rules, as for `find_all`."""

    def __init__(self, examination: Examination, only: frozenset[str] | None, with_traits: bool) -> None:
        self._main = examination
        self._only = only
        self._with_traits = with_traits
        self.faults: list[str] = []
        self.notices: list[str] = []

    def enforce(self, shown: list[Diagnostic]) -> list[Diagnostic]:
        """`shown` is what the repository's own config would report."""
        config, bound = self._main.config, dict[Hashable, Diagnostic]()
        self._main.facts.followed |= {layer.file: layer.document for layer in config.layers}
        self._main.facts.followed |= {each.file: each for each in config.peers.documents}
        for mandate in config.mandates:
            for each in self._findings_under(mandate, shown):
                severity = Severity(each.severity)
                raised = severity if each.rule == overridden.id else config.severities.get(each.rule, severity)
                earlier = bound.get(_key(each))
                must_fail = reaches(severity, mandate.config.fail_on) or bool(earlier and earlier.must_fail)
                each = each._replace(severity=_gravest(severity, raised).value, enforced_by=mandate.name)
                kept = earlier if earlier and _rank(earlier) >= _rank(each) else each
                bound[_key(each)] = kept._replace(must_fail=must_fail)
        others = (each for each in shown if _key(each) not in bound)
        return sorted([*others, *bound.values()], key=lambda each: each.order)

    def _findings_under(self, mandate: Mandate, shown: list[Diagnostic]) -> list[Diagnostic]:
        main, attempts = self._main, Attempts(self._main, mandate)
        refusals = _Refusals(mandate)
        found = _bound(main, mandate)
        for reported in found:
            severity = mandate.config.severities.get(reported.rule.id, reported.severity)
            for override in attempts.against(reported, severity):
                refusals.add(override, {reported.rule.id}, severity, reported.span.label("is reported all the same"))
        for override, ids in attempts.outright() if main.target.is_whole else ():
            refusals.add(override, set(ids), Severity.ERROR)
        for span in self._unread(mandate, shown):
            refusals.add(unread(span), set(mandate.ids), Severity.ERROR)
        diagnostics = main.present(found, mandate.config.severities, self._with_traits)

        settings = _differing(main.config, mandate.config)
        is_redefined = any(main.config.rules.with_id(id) is not mandate.config.rules.with_id(id) for id in mandate.ids)
        if settings or is_redefined:
            strictly = self._rerun(mandate, mandate.ids, {})
            excused = _missing_from(diagnostics, strictly)
            for key, hidden in self._blame(mandate, settings, excused):
                for override, each in ((override, each) for override in attempts.setting(key) for each in hidden):
                    refusals.add(override, {each.rule}, Severity(each.severity), self._label(each))
            places = set(map(_place, excused))
            diagnostics = [each for each in diagnostics if _place(each) not in places]
            diagnostics += [each for each in strictly if _place(each) in places]
        return diagnostics + main.present(refusals.reported(main.facts), {}, self._with_traits)

    def _unread(self, mandate: Mandate, shown: list[Diagnostic]) -> Iterator[Span]:
        """The files that no rule could look into, where the repository also hides the reason."""
        repository = self._main.facts.repository
        fails = self._main.config.fail_on != "never" and not self._main.config.baseline
        explained = {each.repository_path for each in shown if each.severity == "error" and fails}
        for definition in self._main.asked:
            path = repository.relative(definition.file.path)
            is_unread = definition.document.root is None and any(
                p.kind != "empty" for p in definition.document.problems
            )
            if is_unread and path not in explained and not mandate.config.excludes(path):
                yield definition.file.line_span(1)

    def _blame(
        self, mandate: Mandate, settings: list[str], excused: list[Diagnostic]
    ) -> Iterator[tuple[str, list[Diagnostic]]]:
        """The findings that each setting excuses. One that no setting excuses alone is laid to them all."""
        rest = excused
        for key in settings if excused and len(settings) > 1 else ():
            ids = frozenset(each.rule for each in excused)
            hidden = _missing_from(self._rerun(mandate, ids, {key: self._main.config.values.get(key)}), excused)
            rest = [each for each in rest if each not in hidden]
            yield key, hidden
        yield from ((key, rest) for key in settings)

    def _rerun(self, mandate: Mandate, ids: frozenset[str], changed: dict[str, Any]) -> list[Diagnostic]:
        """Under the enforcing config, with `changed` laid over it."""
        main, own = self._main, mandate.config
        values = {key: value for key, value in {**own.values, **changed}.items() if value is not None}
        # With no rule enabled, no comment is called stale. That is for the main run, which has all the rules.
        config = Config({**values, "ignore": ["strict"]}, own.rules, own.layers, own.peers)
        try:
            facts = Facts(_twin(main.facts.repository), config.settings)
            facts.before = main.facts.before and Facts(_twin(main.facts.before.repository), config.settings)
            again = Examination(facts, config, main.target, ids if self._only is None else ids & self._only, main.jobs)
            self.faults += again.faults
            self.notices += again.unreached
            main.facts.gaps |= facts.gaps
            return again.present(_bound(again, mandate), own.severities, self._with_traits)
        finally:
            main.facts.use_catalog()

    def _label(self, diagnostic: Diagnostic) -> Label | None:
        file = self._main.facts.repository.read(diagnostic.repository_path)
        if file is None:
            return None
        start, end = file.offset_of(*diagnostic.location[1:3]), file.offset_of(*diagnostic.location[3:5])
        return Span(file, start, end).label("is reported all the same")


class _Refusals:
    """One for each override, however many findings it would hide."""

    def __init__(self, mandate: Mandate) -> None:
        self._mandate = mandate
        self._by_override: dict[Override, Refusal] = {}

    def add(self, override: Override, ids: set[str], severity: Severity, label: Label | None = None) -> None:
        old = self._by_override.get(override) or Refusal(override, (), self._mandate.name, severity, [])
        related = [*old.related, label][:_MAX_RELATED] if label else old.related
        self._by_override[override] = old._replace(
            ids=ids.union(old.ids), severity=_gravest(old.severity, severity), related=related
        )

    def reported(self, facts: Facts) -> list[Reported]:
        enforce = self._mandate.layer.entry("enforce")
        assert enforce is not None
        return [
            Reported(overridden, finding, each.override.span, each.severity)
            for each in self._by_override.values()
            for finding in overridden.check(
                each._replace(related=[*each.related, enforce.span.label("enforced")]), facts
            )
        ]


def _bound(examination: Examination, mandate: Mandate) -> list[Reported]:
    """What the enforcing config shows of its rules' findings. None gives way to a rule that could be suppressed."""
    own, is_covered = mandate.config, examination.covered_by(mandate.config)
    found = [each for result in examination.results for each in result.found if each.rule.id in mandate.ids]
    least = own.min_severity or Severity.NOTE
    return [
        each
        for each in one_for_each_cause([Result(found, [])])
        if is_covered(each) and own.severities.get(each.rule.id, each.severity).rank >= least.rank
    ]


def _differing(config: Config, own: Config) -> list[str]:
    def value(of: Config, key: str) -> Any:
        found = of.values.get(key, _UNSET.get(key))
        return None if found is False else found

    keys = sorted({*config.values, *own.values}.difference(_CHOOSING))
    return [key for key in keys if value(config, key) != value(own, key)]


def _twin(repository: Repository) -> Repository:
    """A parsed step remembers what the catalog said of it, so another config needs files of its own."""
    twin = repository.twin()
    twin.is_loose = repository.is_loose
    for path, file in repository.unsaved.items():
        twin.replace(path, file)
    return twin


def _missing_from(found: list[Diagnostic], expected: list[Diagnostic]) -> list[Diagnostic]:
    """Those of `expected` that are not found, or are found less grave or in fewer places."""

    def weights(diagnostics: list[Diagnostic]) -> dict[Hashable, tuple[int, int]]:
        by_place: dict[Hashable, tuple[int, int]] = {}
        for each in diagnostics:
            rank, places = by_place.get(_place(each), (0, 0))
            by_place[_place(each)] = max(rank, _rank(each)), places + each.places
        return by_place

    has, needs = weights(found), weights(expected)
    return [each for each in expected if has.get(_place(each), (-1, 0)) < needs[_place(each)]]


def _place(diagnostic: Diagnostic) -> Hashable:
    return diagnostic.rule, diagnostic.location[:5]


def _key(diagnostic: Diagnostic) -> Hashable:
    return _place(diagnostic), diagnostic.message


def _rank(diagnostic: Diagnostic) -> int:
    return Severity(diagnostic.severity).rank


def _gravest(*severities: Severity) -> Severity:
    return max(severities, key=lambda each: each.rank)
