"""A plan as one page that needs no other file and runs no script."""

from collections.abc import Iterable, Sequence
from importlib.resources import files
from pathlib import Path

from wflint.engine.diagnostic import Diagnostic, display_path
from wflint.plan.model import Plan, PlannedJob, PlannedWorkflow
from wflint.report.plan import PlanReport, phrases
from wflint.report.plan.drawing import draw, escape, worst

_MAX_OPEN_ROWS = 40  # a longer table starts folded
_MAX_OPEN_OPTIONS = 6
_POLICY = "default-src 'none'; style-src 'unsafe-inline'"
_LEGEND = {
    "always": "runs",
    "maybe": "may run",
    "never": "skipped",
    "accelerator": "holds an accelerator",
    "longest": "on the longest path",
}


class _Findings:
    def __init__(self, diagnostics: Sequence[Diagnostic]) -> None:
        self._root = Path(diagnostics[0].root) if diagnostics else Path()
        self._by_file: dict[str, list[Diagnostic]] = {}
        for diagnostic in diagnostics:
            self._by_file.setdefault(diagnostic.path, []).append(diagnostic)
        self._by_path: dict[str, list[Diagnostic]] = {}

    def in_file(self, path: str) -> list[Diagnostic]:
        if path not in self._by_path:
            self._by_path[path] = self._by_file.get(display_path(self._root / path), [])
        return self._by_path[path]

    def of_job(self, job: PlannedJob) -> list[Diagnostic]:
        return [each for each in self.in_file(job.path) if job.line <= each.line <= job.end_line]

    def of_workflow(self, workflow: PlannedWorkflow) -> list[Diagnostic]:
        """Those of its file and of the files that it calls."""
        paths = dict.fromkeys([workflow.path, *(job.path for job in workflow.jobs)])
        return [each for path in paths for each in self.in_file(path)]


def render(report: PlanReport) -> str:
    findings = _Findings(report.diagnostics)
    tabs = [_tab(plan, number, findings) for number, plan in enumerate([report.plan, *report.others])]
    return "\n".join([page_head(phrases.question(report.plan)), '<main class="tabs">', *tabs, "</main>", "</html>\n"])


def _tab(plan: Plan, number: int, findings: _Findings) -> str:
    """The style sheet shows the plan whose radio button is checked."""
    prefix = f"e{number}w" if number else "w"
    sections = [_section(workflow, f"{prefix}{at}", findings) for at, workflow in enumerate(plan.workflows)]
    if not sections:
        parts = ["<p>No workflow starts on this event.</p>"]
    elif len(sections) == 1:  # the graph comes early, to be in sight in an editor's panel
        parts = [_cards(plan), *sections, _notes(plan)]
    else:
        parts = [_cards(plan), _overview(plan, prefix, findings), _notes(plan), *sections]
    return "\n".join(
        [
            f'<input type="radio" name="event" id="e{number}"{" checked" * (number == 0)}>',
            f'<label for="e{number}">{escape(plan.event)}</label>',
            f'<div class="tab"><h1>{escape(phrases.question(plan))}</h1>',
            *parts,
            "</div>",
        ]
    )


def page_head(title: str, more_style: str = "") -> str:
    style = files("wflint.report.plan").joinpath("page.css").read_text(encoding="utf-8") + more_style
    return "\n".join(
        [
            '<!doctype html>\n<html lang="en">\n<meta charset="utf-8">',
            f'<meta http-equiv="Content-Security-Policy" content="{_POLICY}">',
            '<meta name="viewport" content="width=device-width, initial-scale=1">',
            f"<title>{escape(title)}</title>",
            f"<style>\n{style}</style>",
        ]
    )


def table(headings: Iterable[str], rows: Iterable[str]) -> str:
    head = "".join(f"<th>{heading}</th>" for heading in headings)
    return (
        f'<div class="scroll"><table><thead><tr>{head}</tr></thead><tbody>\n'
        + "\n".join(rows)
        + "\n</tbody></table></div>"
    )


def _cells(texts: Iterable[str]) -> str:
    return "".join(f"<td{' class=unknown' * (text == phrases.UNKNOWN)}>{escape(text)}</td>" for text in texts)


def _badge(found: list[Diagnostic]) -> str:
    return f'<span class="badge {worst(found)}">{len(found):,}</span>' if found else ""


def _cards(plan: Plan) -> str:
    totals = phrases.totals(plan, plan.has_prices)
    figures = {"Jobs": phrases.tally(run for workflow in plan.workflows for run in workflow.runs), **totals}
    cards = "".join(f"<div><dt>{name}</dt><dd>{escape(text)}</dd></div>" for name, text in figures.items())
    return f'<p class="quiet">{phrases.TOTALS}.</p>\n<dl class="cards">{cards}</dl>'


def _overview(plan: Plan, prefix: str, findings: _Findings) -> str:
    rows = []
    for number, workflow in enumerate(plan.workflows):
        own = phrases.totals(workflow, plan.has_prices, is_short=True).values()
        cells = _cells([workflow.reach.value, phrases.tally(workflow.runs), *own])
        link = f'<td><a href="#{prefix}{number}">{escape(workflow.name)}</a></td>'
        badge = f"<td>{_badge(findings.of_workflow(workflow))}</td>"
        rows.append(f'<tr class="{workflow.reach.name.lower()}">{link}{cells}{badge}</tr>')
    return table(["Workflow", "Status", "Jobs", *phrases.totals(plan, plan.has_prices), "Findings"], rows)


def _notes(plan: Plan) -> str:
    """What would decide the rest of the plan, and the legend."""
    options = [f"<tr>{_cells(pair)}</tr>" for pair in phrases.undecided(plan).items()]
    legend = "".join(f'<li><span class="key {name}"></span>{text}</li>' for name, text in _LEGEND.items())
    marks = "".join(f'<li><span class="badge {name}">n</span>{name}s</li>' for name in ("error", "warning", "note"))
    return "\n".join(
        [
            _folded(f"Undecided: {len(options):,}", ["Option", "Waiting on it"], options, _MAX_OPEN_OPTIONS)
            if options
            else "",
            f'<ul class="legend">{legend}{marks}</ul>',
        ]
    )


def _section(workflow: PlannedWorkflow, anchor: str, findings: _Findings) -> str:
    parts = [
        f'<section id="{anchor}"><h2>{escape(workflow.name)}</h2>',
        f'<p class="quiet">{escape(workflow.path)} &middot; {escape(phrases.status(workflow))}</p>',
    ]
    found = findings.of_workflow(workflow)
    marks = {job.id: findings.of_job(job) for job in workflow.jobs}
    finding_anchors = {each.fingerprint: f"{anchor}f{position}" for position, each in enumerate(found)}
    row_anchors = {job.id: f"{anchor}j{position}" for position, job in enumerate(workflow.jobs)}
    if workflow.jobs:
        links = {id: finding_anchors[marks[id][0].fingerprint] if marks[id] else row for id, row in row_anchors.items()}
        parts += _graphs(workflow, anchor, links, marks)
        rows = [row for job in workflow.jobs for row in _job_rows(job, row_anchors[job.id])]
        parts.append(_folded(f"Jobs: {phrases.tally(workflow.runs)}", [*phrases.COLUMNS, "Note"], rows))
    if found:
        rows = [_finding_row(each, finding_anchors[each.fingerprint]) for each in found]
        parts.append(_folded(f"Findings: {len(found):,}", ["Severity", "Place", "Rule", "Message"], rows))
    return "\n".join([*parts, "</section>"])


def _graphs(
    workflow: PlannedWorkflow, anchor: str, links: dict[str, str], marks: dict[str, list[Diagnostic]]
) -> list[str]:
    """With calls, one graph has each as a box, and a checkbox swaps it for the whole."""
    whole = f'<div class="scroll graph">{draw(workflow, links, marks)}</div>'
    inside: dict[str, list[PlannedJob]] = {}
    for job in workflow.jobs:
        inside.setdefault(job.id.partition("/")[0], []).append(job)
    if len(inside) == len(workflow.jobs):
        return [whole]
    calls = tuple(
        jobs[0]._replace(
            after=tuple(dict.fromkeys(id.partition("/")[0] for id in jobs[0].after)),
            runs=tuple(run for job in jobs for run in job.runs),
        )
        for jobs in inside.values()
    )
    found = {
        id: list({each.fingerprint: each for job in jobs for each in marks[job.id]}.values())
        for id, jobs in inside.items()
    }
    return [
        f'<input type="checkbox" class="unfold" id="{anchor}u"><label for="{anchor}u">Unfold called workflows</label>',
        f'<div class="scroll graph">{draw(workflow._replace(jobs=calls), links, found)}</div>',
        whole,
    ]


def _folded(summary: str, headings: list[str], rows: list[str], most_open: int = _MAX_OPEN_ROWS) -> str:
    state = " open" if len(rows) <= most_open else ""
    return f"<details{state}><summary>{summary}</summary>{table(headings, rows)}</details>"


def _job_rows(job: PlannedJob, anchor: str) -> list[str]:
    rows = [(run.reach, [*phrases.cells(run), phrases.why(run)]) for run in job.runs]
    rows = rows or [(job.reach, [job.id, job.reach.value, "", "", "", "", f"calls {job.calls}"])]
    return [
        f'<tr class="{reach.name.lower()}"{f" id={anchor}" * (position == 0)}>{_cells(texts)}</tr>'
        for position, (reach, texts) in enumerate(rows)
    ]


def _finding_row(diagnostic: Diagnostic, anchor: str) -> str:
    badge = f'<td><span class="badge {diagnostic.severity}">{diagnostic.severity}</span></td>'
    place = f"{diagnostic.path.rpartition('/')[2]}:{diagnostic.line}"
    message = f'<td>{escape(diagnostic.message)}<div class="quiet">{escape(diagnostic.help)}</div></td>'
    return f"<tr id={anchor}>{badge}{_cells([place, diagnostic.rule])}{message}</tr>"
