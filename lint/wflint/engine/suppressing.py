"""Drop the findings that comments suppress, and note which comments did nothing."""

from collections.abc import Iterator, Sequence

from wflint.api import Definition, Span
from wflint.engine.checking import Reported
from wflint.engine.config import Config
from wflint.project.suppressions import Selector, Suppression, find_suppressions
from wflint.source.file import SourceFile
from wflint.source.nodes import Document


class Suppressor:
    def __init__(self, definitions: Sequence[Definition], config: Config) -> None:
        self._rules = config.rules
        self._needs_reasons = config.settings.requires_suppression_reasons
        self.by_file: dict[SourceFile, list[Suppression]] = {
            definition.file: find_suppressions(definition.document) for definition in definitions
        }
        self._by_peers = {each.file: list(config.peers.ignores(each, self._needs_reasons)) for each in definitions}
        self._used: set[Selector] = set()

    def suppresses(self, reported: Reported) -> bool:
        return bool(self.suppressing(reported))

    def suppressing(self, reported: Reported) -> list[Span]:
        """The comments, and the lines of another linter's config, that set a finding aside."""
        span = reported.span
        if span.file not in self.by_file:  # a script, or another file that a step leads into
            self.by_file[span.file] = find_suppressions(Document(span.file))
        matching = [
            (comment, selector)
            for comment in self.by_file.get(span.file, ())
            if comment.covers.start <= span.start <= comment.covers.end
            for selector in comment.selectors
            if reported.rule.id in (self._rules.selected_by(selector.name) or ())
        ]
        self._used.update(selector for _, selector in matching)
        ours = [selector.span for comment, selector in matching if not self._needs_reasons or comment.reason]
        return [*ours, *self._ignored_by_peers(reported)]

    def _ignored_by_peers(self, reported: Reported) -> Iterator[Span]:
        """Another linter reports the same mistake at another place, which is among our evidence."""
        spans = [reported.span, *(label.span for label in (*reported.finding.related, *reported.finding.trail))]
        return (
            place
            for span in spans
            for place, covered, ids in self._by_peers.get(span.file, ())
            if reported.rule.id in ids and covered.contains(span)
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
