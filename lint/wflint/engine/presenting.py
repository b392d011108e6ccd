"""Turn what rules found into diagnostics: positions, excerpts and fingerprints."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping

from wflint import readings
from wflint.api import Facts, Fix, Label, Severity, Span
from wflint.engine.checking import Reported
from wflint.engine.diagnostic import Diagnostic, Location, ProposedFix, Replacement, display_path
from wflint.engine.fingerprints import fingerprint, identity
from wflint.engine.redaction import Redactor
from wflint.source.file import SourceFile
from wflint.source.nodes import Document


class Presenter:
    def __init__(
        self,
        facts: Facts,
        severities: Mapping[str, Severity],
        may_edit: Callable[[SourceFile], bool],
        with_traits: bool = False,
    ) -> None:
        self._may_edit = may_edit
        self.repository = facts.repository
        self.foreign = facts.calls.foreign
        self.severities = severities
        self.documents: dict[SourceFile, Document] = {each.file: each for each in facts.documents}
        self.redactor = Redactor(list(self.documents.values()))
        readings.withhold(self.redactor.mask)
        self._paths: dict[SourceFile, str] = {}
        self._seen: Counter[str] = Counter()
        self._describer = None
        if with_traits:
            from wflint.engine.traits import Describer

            self._describer = Describer(facts, self.redactor)

    def present(self, found: Iterable[Reported]) -> list[Diagnostic]:
        ordered = sorted(found, key=lambda each: (each.span.start, each.rule.id, each.finding.message))
        return sorted(map(self._diagnostic, ordered), key=lambda diagnostic: diagnostic.order)

    def _diagnostic(self, reported: Reported) -> Diagnostic:
        rule, finding, span, severity = reported
        return Diagnostic(
            rule=rule.id,
            severity=self.severities.get(rule.id, severity).value,
            message=self.redactor.mask(finding.message),
            help=self.redactor.mask(finding.help),
            location=self._location(span, finding.span.message if isinstance(finding.span, Label) else ""),
            related=tuple(self._location(*label) for label in finding.related),
            trail=tuple(self._location(*label) for label in finding.trail),
            fingerprint=self._fingerprint(rule.id, span),
            fix=self._fix(finding.fix) if finding.fix else None,
            root=str(self.repository.root),
            places=finding.places,
            traits=self._describer.traits(reported) if self._describer else None,
            former_fingerprints=tuple(self._fingerprint(id, span) for id in rule.aliases),
        )

    def _location(self, span: Span, message: str = "") -> Location:
        file, mask = span.file, self.redactor.mask
        if file not in self._paths:
            self._paths[file] = display_path(file.path)
        start, end = file.position(span.start), file.position(span.end)
        # A shared config may lie outside the repository.
        is_foreign = file in self.foreign or self.repository.relative(file.path) == file.path.as_posix()
        return Location(self._paths[file], *start, *end, mask(message), mask(file.line_span(start[0]).text), is_foreign)

    def _fix(self, fix: Fix) -> ProposedFix | None:
        """None where it would change a file that it must not, or an aliased node, or would repeat a credential."""
        for span, text in fix.edits:
            document = self.documents.get(span.file) if self._may_edit(span.file) else None
            if document is None or document.is_shared(span) or self.redactor.mask(text) != text:
                return None
        edits = tuple(Replacement(self._location(span), text) for span, text in fix.edits)
        return ProposedFix(self.redactor.mask(fix.title), fix.is_safe, edits)

    def _fingerprint(self, rule_id: str, span: Span) -> str:
        document = self.documents.get(span.file)
        keys = [entry.key.text for entry in document.entries_at(span.start)] if document else []
        path = self.repository.relative(span.file.path)
        known = identity(rule_id, path, keys, self.redactor.mask_reported(span.text))
        self._seen[known] += 1
        return fingerprint(known, self._seen[known])
