"""SARIF 2.1.0, for GitHub code scanning and for editors."""

import json
import os
import re
from contextlib import suppress
from itertools import groupby
from pathlib import Path
from typing import Any
from urllib.parse import quote

import sarif_om as sarif

from wflint import disk
from wflint.api import Severity
from wflint.engine import manual, registry
from wflint.engine.diagnostic import Diagnostic, Location, ProposedFix, Unanalysed
from wflint.engine.redaction import without_credentials
from wflint.report import Report
from wflint.report.inert import inert, inert_json
from wflint.report.line_hash import LineHashes
from wflint.source.file import MAX_BYTES
from wflint.version import __version__

_SCHEMA = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"
# Code scanning rejects a file that goes over any of these.
_MAX_RESULTS, _MAX_LOCATIONS, _MAX_DESCRIPTION = 25_000, 400, 1024
_SECURITY_SEVERITY = {"error": "8.0", "warning": "5.0", "note": "2.0"}


def render(report: Report) -> str:
    gravest = sorted(report.diagnostics, key=lambda each: -Severity(each.severity).rank)[:_MAX_RESULTS]
    # Where repositories have different rules under one id, the last by name describes it.
    outcomes = sorted(report.outcomes, key=lambda outcome: outcome.root)
    described = [*map(manual.description, registry.all_rules().values())]
    rules = {rule.id: rule for rule in described + [rule for outcome in outcomes for rule in outcome.added_rules]}
    writer = _Writer(report, list(rules))
    results = [writer.result(each) for each in sorted(gravest, key=lambda each: each.order)]
    notices = [("error", fault) for outcome in outcomes for fault in outcome.faults]
    succeeded = not notices
    notices += dict.fromkeys(("warning", notice) for outcome in outcomes for notice in outcome.notices)
    if dropped := len(report.diagnostics) - len(gravest):
        notices.append(("warning", f"{dropped} findings of the lowest severities were left out to fit code scanning"))
    driver = sarif.ToolComponent(
        name="wflint",
        version=__version__,
        semantic_version=__version__,
        rules=list(map(_descriptor, rules.values())),
    )
    notifications = [
        sarif.Notification(level=level, message=_message(without_credentials(text))) for level, text in notices
    ]
    notifications += [writer.notification(each, outcome.root) for outcome in outcomes for each in outcome.unanalysed]
    run = sarif.Run(
        tool=sarif.Tool(driver=driver),
        results=results,
        column_kind="unicodeCodePoints",
        original_uri_base_ids={
            name: sarif.ArtifactLocation(uri=root.as_uri().rstrip("/") + "/") for root, name in writer.bases.items()
        },
        invocations=[sarif.Invocation(execution_successful=succeeded, tool_execution_notifications=notifications)],
    )
    return (
        inert_json(json.dumps(sarif.SarifLog(schema_uri=_SCHEMA, version="2.1.0", runs=[run]), default=_plain)) + "\n"
    )


def _plain(item: Any) -> dict[str, Any]:
    """A sarif-om object under the schema's names. Defaults are dropped, but for levels, which readers look for."""
    return {
        field.metadata["schema_property_name"]: value
        for field in item.__attrs_attrs__
        if (value := getattr(item, field.name)) is not None
        and not hasattr(field.default, "factory")
        and (value != field.default or field.name == "level")
    }


def _escaped(text: str, is_in_link: bool = False) -> str:
    """In a message, `[text](target)` is a link and `{0}` a placeholder. A brace is written twice, as CodeQL does.

    Viewers show a backslash outside a link, so brackets get one there only if they could be taken for a link.
    """
    text = inert(text).replace("{", "{{").replace("}", "}}")
    return re.sub(r"([\\\[\]])", r"\\\1", text) if is_in_link or "](" in text else text


def _message(text: str) -> Any:
    return sarif.Message(text=_escaped(text))


def _descriptor(rule: manual.Description) -> Any:
    page = rule.page
    properties: dict[str, object] = {
        "tags": [rule.id.partition("/")[0], *(["security"] if rule.is_security else [])],
        "precision": "high",
        "problem.severity": "recommendation" if rule.severity is Severity.NOTE else rule.severity.value,
    }
    if rule.is_security:
        properties["security-severity"] = _SECURITY_SEVERITY[rule.severity]
    whole = f"{page.summary}\n\n{page.markdown}"
    return sarif.ReportingDescriptor(
        id=rule.id,
        name="".join(word.capitalize() for word in re.split("[/-]", rule.id)),
        deprecated_ids=list(rule.aliases) or None,
        short_description=sarif.MultiformatMessageString(text=page.summary[:_MAX_DESCRIPTION]),
        full_description=sarif.MultiformatMessageString(text=f"{page.summary} {page.description}"[:_MAX_DESCRIPTION]),
        help=sarif.MultiformatMessageString(text=whole, markdown=whole),
        default_configuration=sarif.ReportingConfiguration(level=rule.severity.value),
        properties=properties,
    )


class _Writer:
    """URIs are relative to each repository's root, which code scanning wants; the base ids let editors find it."""

    def __init__(self, report: Report, rule_ids: list[str]) -> None:
        self.is_from_disk = report.is_from_disk
        self.rule_index = {id: position for position, id in enumerate(rule_ids)}
        roots = sorted({Path(disk.real_path(outcome.root)) for outcome in report.outcomes})
        self.bases = {root: f"SRCROOT{position or ''}" for position, root in enumerate(roots)}
        self._hashes: dict[str, LineHashes] = {}
        self._artifacts: dict[tuple[str, str], Any] = {}

    def result(self, diagnostic: Diagnostic) -> Any:
        root = diagnostic.root
        # A viewer cannot open another repository's files, so those places are only named.
        evidence = [place for place in diagnostic.evidence if not place.is_foreign][:_MAX_LOCATIONS]
        trail = [place for place in diagnostic.trail if not place.is_foreign][:_MAX_LOCATIONS]
        # Code scanning shows a related location only where the message links to it.
        labels = [_escaped(place.message or "here", is_in_link=True) for place in evidence]
        links = [f"[{label}]({number})" for number, label in enumerate(labels, 1)]
        lines = [_escaped(diagnostic.message), f"Help: {_escaped(diagnostic.help)}"]
        lines += [_escaped(f"{at.path}:{at.line}: {at.message}") for at in diagnostic.evidence if at.is_foreign]
        steps = [sarif.ThreadFlowLocation(location=self._location(at, root)) for at in trail]
        return sarif.Result(
            rule_id=diagnostic.rule,
            rule_index=self.rule_index[diagnostic.rule],
            level=diagnostic.severity,
            message=sarif.Message(text="\n".join(lines + ([f"See: {', '.join(links)}"] if links else []))),
            locations=[self._location(diagnostic.location, root)],
            related_locations=[self._location(place, root, number) for number, place in enumerate(evidence, 1)] or None,
            code_flows=[sarif.CodeFlow(thread_flows=[sarif.ThreadFlow(locations=steps)])] if steps else None,
            partial_fingerprints=self._fingerprints(diagnostic),
            fixes=[self._fix(diagnostic.fix, root)] if diagnostic.fix else None,
        )

    def notification(self, gap: Unanalysed, root: Path) -> Any:
        # Not through `_artifact`, which would follow a link out of the repository.
        uri = quote(os.fsencode(Path(os.path.relpath(gap.path, root)).as_posix()))
        physical = sarif.PhysicalLocation(
            artifact_location=sarif.ArtifactLocation(uri=uri, uri_base_id=self.bases[Path(disk.real_path(root))]),
            region=sarif.Region(start_line=gap.line) if gap.line else None,
        )
        message = _message(f"not analysed: {gap.place}: {gap.message}")
        return sarif.Notification(
            level="warning", message=message, locations=[sarif.Location(physical_location=physical)]
        )

    def _fingerprints(self, diagnostic: Diagnostic) -> dict[str, str]:
        path, found = diagnostic.path, {"wflint/v1": diagnostic.fingerprint}
        if path not in self._hashes and self.is_from_disk and disk.is_file(path):
            with suppress(OSError):
                self._hashes[path] = LineHashes(disk.read(path)[:MAX_BYTES])
        line_hash = self._hashes[path].of(diagnostic.line) if path in self._hashes else None
        return found | {"primaryLocationLineHash": line_hash} if line_hash else found

    def _artifact(self, path: str, root: str) -> Any:
        if (path, root) not in self._artifacts:
            base = Path(disk.real_path(root))
            uri = quote(os.fsencode(Path(os.path.relpath(disk.real_path(path), base)).as_posix()))
            self._artifacts[path, root] = sarif.ArtifactLocation(uri=uri, uri_base_id=self.bases[base])
        return self._artifacts[path, root]

    def _location(self, place: Location, root: str, number: int = -1) -> Any:
        physical = sarif.PhysicalLocation(artifact_location=self._artifact(place.path, root), region=_region(place))
        message = _message(place.message) if place.message else None
        return sarif.Location(id=number, physical_location=physical, message=message)

    def _fix(self, fix: ProposedFix, root: str) -> Any:
        changes = [
            sarif.ArtifactChange(
                artifact_location=self._artifact(path, root),
                replacements=[
                    sarif.Replacement(deleted_region=_region(place), inserted_content=sarif.ArtifactContent(text=text))
                    for place, text in edits
                ],
            )
            for path, edits in groupby(sorted(fix.edits), key=lambda edit: edit.location.path)
        ]
        return sarif.Fix(description=_message(fix.title), artifact_changes=changes, properties={"safe": fix.is_safe})


def _region(place: Location) -> Any:
    return sarif.Region(
        start_line=place.line, start_column=place.column, end_line=place.end_line, end_column=place.end_column
    )
