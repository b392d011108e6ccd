"""Find the text in a repository and its configs that works against one `enforce`."""

from collections.abc import Iterator

from wflint.api import Severity, Span, code
from wflint.engine.checking import Reported
from wflint.engine.config.effective import Mandate, path_matches
from wflint.engine.config.layers import Layer, scalars
from wflint.engine.examining import Examination
from wflint.engine.overrides import Override
from wflint.source.nodes import Entry, Scalar

_REMOVE = "remove it; an exception belongs in the enforcing config"
_MEND = "mend the finding; an exception belongs in the enforcing config"


def reaches(severity: Severity, level: str) -> bool:
    """Whether a finding fails the run under this `fail-on`."""
    return level != "never" and severity.rank >= Severity(level).rank


class Attempts:
    def __init__(self, examination: Examination, mandate: Mandate) -> None:
        self._examination = examination
        self._config = examination.config
        self._mandate = mandate
        self._layers = [layer for layer in self._config.layers if layer not in mandate.config.layers]
        self._names = set(mandate.layer.values["enforce"])

    def outright(self) -> Iterator[tuple[Override, frozenset[str]]]:
        """What names an enforced rule, whether or not that has a finding. Each comes with the rules that it touches."""
        own = self._mandate.config
        for layer in self._layers:
            for glob, name in _ignored(layer):
                # To repeat one of the enforcing config's own exceptions is no attempt.
                granted = own.values.get("per-file-ignores", {}).get(glob, ()) if glob else ()
                if self._is_named(name.text) and (ids := self._touched(name.text) - own.rules.expand(granted)):
                    yield _ignoring(glob, name), ids
            for entry in layer.entries("severity"):
                ids = self._touched(entry.key.text) if self._is_named(entry.key.text) else frozenset()
                usual = {id: own.severities.get(id, own.rules.with_id(id).severity) for id in ids}
                if lowered := frozenset(id for id in ids if self._lowers(entry, id, usual[id])):
                    yield _lowering(entry), lowered
            for name, _, _ in layer.entries("rules"):
                id = name.text
                if id in self._mandate.ids and layer.values["rules"][id] != own.values["rules"][id]:
                    yield (
                        Override(name.span, "`rules` cannot redefine", "give your rule another id"),
                        frozenset([id]),
                    )

    def against(self, reported: Reported, severity: Severity) -> Iterator[Override]:
        """What would hide or lower a finding that the enforcing config gives this severity."""
        id, config = reported.rule.id, self._config
        for comment in self._examination.suppressor.suppressing(reported):
            yield Override(comment, "this cannot suppress", _REMOVE)
        yield from (Override(span, "this cannot disable", _MEND) for span, ids in config.peers.disabled if id in ids)
        for layer in self._layers:
            yield from self._in_layer(layer, reported, severity)
        shown_as = max(severity, config.severities.get(id, severity), key=lambda each: each.rank)
        if config.min_severity and shown_as.rank < config.min_severity.rank:
            yield from self._last("min-severity", "`min-severity` cannot hide")
        if reaches(severity, self._mandate.config.fail_on) and not reaches(shown_as, config.fail_on):
            yield from self._last("fail-on", "`fail-on` cannot let a run pass despite")
        # Nobody need select a strict rule that only `enforce` turns on.
        is_expected = id in self._mandate.config.chosen or not reported.rule.is_strict
        if is_expected and id not in config.selected:
            key = "select" if config.values.get("select") else "profile"
            yield from self._last(key, f"{code(key)} cannot leave out")
        if shown_as is not Severity.ERROR and (mark := self._examination.generated.mark(reported.span.file)):
            yield Override(mark, "marking a file as generated cannot hide", _MEND)

    def setting(self, key: str) -> Iterator[Override]:
        """Each place where a setting is given another value than the enforcing config has."""
        entries = filter(None, (layer.entry(key) for layer in self._layers))
        for span in [entry.key.span for entry in entries] or self._config.peers.places.get(key, []):
            yield Override(span, f"{code(span.text)} cannot excuse what breaks", _MEND)

    def _in_layer(self, layer: Layer, reported: Reported, severity: Severity) -> Iterator[Override]:
        id, relative = reported.rule.id, self._examination.facts.repository.relative
        path = relative(reported.span.file.path)
        for glob, name in _ignored(layer):
            if id in self._touched(name.text) and (glob is None or path_matches(path, glob)):
                yield _ignoring(glob, name)
        for entry in layer.entries("severity"):
            if id in self._touched(entry.key.text) and self._lowers(entry, id, severity):
                yield _lowering(entry)
        if layer.texts("exclude") and not self._examination.covered_by(self._config)(reported):
            # A finding in a script is left out with the workflow that leads there.
            labels = () if self._config.excludes(path) else (*reported.finding.related, *reported.finding.trail)
            paths = {path, *(relative(label.span.file.path) for label in labels)}
            for excluded in layer.texts("exclude"):
                if any(path_matches(each, excluded.text) for each in paths):
                    yield Override(excluded.span, "`exclude` cannot hide", _MEND)

    def _is_named(self, name: str) -> bool:
        """An area of which only some rules are enforced may be set aside for the sake of the others."""
        return "/" in name or name in self._names

    def _touched(self, name: str) -> frozenset[str]:
        return self._config.rules.expand([name]) & self._mandate.ids

    def _lowers(self, entry: Entry, id: str, usual: Severity) -> bool:
        level = Severity(scalars(entry.value)[0].text)
        return level is self._config.severities[id] and level.rank < usual.rank

    def _last(self, key: str, attempt: str) -> Iterator[Override]:
        """The place that gave a key its value, unless a flag or the enforcing config did."""
        for layer in reversed(self._config.layers):
            if entry := layer.entry(key):
                if layer in self._layers and layer.values[key] == self._config.values.get(key):
                    yield Override(entry.span, attempt, _MEND)
                return


def _ignored(layer: Layer) -> Iterator[tuple[str | None, Scalar]]:
    """The names that a file ignores, each after its glob if it has one."""
    yield from ((None, name) for name in layer.texts("ignore"))
    for glob, names, _ in layer.entries("per-file-ignores"):
        yield from ((glob.text, name) for name in scalars(names))


def _ignoring(glob: str | None, name: Scalar) -> Override:
    key = "ignore" if glob is None else "per-file-ignores"
    return Override(name.span, f"{code(key)} cannot leave out", _REMOVE)


def _lowering(entry: Entry) -> Override:
    return Override(entry.span, "`severity` cannot lower", _REMOVE)


def unread(span: Span) -> Override:
    return Override(span, "this file cannot be read, and so escapes", "mend the file; `--select syntax` shows how")
