"""The JSON report. Fields may be added, but never renamed or removed."""

import json

from wflint.engine.diagnostic import Diagnostic, Location, ProposedFix
from wflint.report import Report
from wflint.report.inert import inert_json


def render(report: Report) -> str:
    findings = ",".join("\n  " + json.dumps(finding_fields(each)) for each in report.diagnostics)
    gaps = [each._asdict() for outcome in report.outcomes for each in outcome.unanalysed]
    rest = f', "not_analysed": {json.dumps(gaps)}' if gaps else ""
    return inert_json(f'{{"version": 1, "findings": [{findings}\n]{rest}}}\n')


def _place(location: Location) -> dict[str, object]:
    return dict(zip(("path", "line", "column", "end_line", "end_column"), location, strict=False))


def finding_fields(diagnostic: Diagnostic) -> dict[str, object]:
    return {
        "rule": diagnostic.rule,
        "severity": diagnostic.severity,
        "message": diagnostic.message,
        "help": diagnostic.help,
        **_place(diagnostic.location),
        "related": [{"message": place.message, **_place(place)} for place in diagnostic.evidence],
        "fingerprint": diagnostic.fingerprint,
        "fix": _fix(diagnostic.fix) if diagnostic.fix else None,
        **({"worse": diagnostic.worse} if diagnostic.worse else {}),
        **({"enforced_by": diagnostic.enforced_by} if diagnostic.enforced_by else {}),
    }


def _fix(fix: ProposedFix) -> dict[str, object]:
    edits = [{**_place(edit.location), "text": edit.text} for edit in fix.edits]
    return {"title": fix.title, "safe": fix.is_safe, "edits": edits}
