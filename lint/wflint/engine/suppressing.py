"""Drop the findings that comments suppress, and note which comments did nothing."""

from collections.abc import Sequence

from wflint.api import Definition
from wflint.engine.checking import Reported
from wflint.engine.migration import PeerConfig
from wflint.engine.ruleset import RuleSet
from wflint.project.suppressions import Selector, Suppression, find_suppressions
from wflint.source.file import SourceFile
from wflint.source.nodes import Document


class Suppressor:
    def __init__(self, definitions: Sequence[Definition], peers: PeerConfig, rules: RuleSet) -> None:
        self._rules = rules
        self.by_file: dict[SourceFile, list[Suppression]] = {
            definition.file: find_suppressions(definition.document) for definition in definitions
        }
        self._by_peers = {definition.file: list(peers.ignores(definition)) for definition in definitions}
        self._used: set[Selector] = set()

    def suppresses(self, reported: Reported) -> bool:
        span = reported.span
        if span.file not in self.by_file:  # a script, or another file that a step leads into
            self.by_file[span.file] = find_suppressions(Document(span.file))
        matching = [
            selector
            for comment in self.by_file.get(span.file, ())
            if comment.covers.start <= span.start <= comment.covers.end
            for selector in comment.selectors
            if reported.rule.id in (self._rules.selected_by(selector.name) or ())
        ]
        self._used.update(matching)
        return bool(matching) or self._is_ignored_by_peer(reported)

    def _is_ignored_by_peer(self, reported: Reported) -> bool:
        """Another linter reports the same mistake at another place, which is among our evidence."""
        spans = [reported.span, *(label.span for label in (*reported.finding.related, *reported.finding.trail))]
        return any(
            reported.rule.id in ids and covered.contains(span)
            for span in spans
            for covered, ids in self._by_peers.get(span.file, ())
        )

    def judged(self, file: SourceFile, ran: frozenset[str]) -> list[Suppression]:
        """A file's comments, with what is wrong with each. A selector is stale only if all that it names ran."""
        for comment in self.by_file[file]:
            for selector in comment.selectors:
                ids = self._rules.selected_by(selector.name)
                if ids is None:
                    comment.unknown[selector] = self._rules.probably_meant(selector.name)
                elif selector not in self._used and ids <= ran:
                    comment.stale.append(selector)
        return self.by_file[file]
