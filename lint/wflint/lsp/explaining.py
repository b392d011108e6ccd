"""The requests for hover, completion and the plan."""

from pathlib import Path
from typing import Any

from lsprotocol import types

from wflint.api import Workflow
from wflint.engine import manual
from wflint.engine.linting import Options
from wflint.engine.planning import lint_planned, plan_target
from wflint.engine.targets import is_lintable
from wflint.errors import UsageError
from wflint.lsp.completion import complete
from wflint.lsp.hover import hover
from wflint.lsp.session import Session
from wflint.report.plan import PlanReport, render
from wflint.source.file import Span

# After these the editor asks unbidden: a property, an index or a string, an operand, a path or a ref.
TRIGGER_CHARACTERS = [".", "[", "'", " ", "/", "@"]
_KINDS = {kind.name.lower(): kind for kind in types.CompletionItemKind}


def _markdown(text: str) -> types.MarkupContent:
    return types.MarkupContent(types.MarkupKind.Markdown, text)


def _is_served(session: Session, path: Path) -> bool:
    return session.bench.is_definition(path) or session.bench.is_config(path)


def on_hover(session: Session, params: types.HoverParams) -> types.Hover | None:
    """What the dry run knows of the place, then the page of each rule that reports it."""
    path, offset = session.places.cursor(params.text_document, params.position)
    rules = {each.rule for each in session.findings_in(path, offset, offset)}
    bench = session.bench
    known = hover(bench.facts(path), path, offset, bench.is_config(path)) if _is_served(session, path) else None
    pages = [known[0]] if known else []
    if rules and (config := bench.checkout(path).config):
        pages += [manual.full_page(rule, "###") for id, rule in config.rules.all.items() if id in rules]
    content = _markdown("\n\n---\n\n".join(pages))
    return types.Hover(content, session.places.range(known[1]) if known else None) if pages else None


def on_completion(session: Session, params: types.CompletionParams) -> list[types.CompletionItem]:
    """Answered from the text as it is, without waiting for its findings."""
    path, offset = session.places.cursor(params.text_document, params.position)
    if not _is_served(session, path):
        return []
    file = session.bench.source(path)
    # Enter after `key: ` is meant to start a nested block, and would take the first item of a list that came unbidden.
    if params.context and params.context.trigger_character == " " and file.text.endswith(": ", 0, offset):
        return []
    return [
        types.CompletionItem(
            each.label,
            kind=_KINDS[each.kind],
            detail=each.detail or None,
            documentation=_markdown(each.documentation) if each.documentation else None,
            sort_text=f"{rank:05}",
            filter_text=each.text,
            text_edit=types.TextEdit(session.places.range(Span(file, each.start, each.end)), each.text),
        )
        for rank, each in enumerate(complete(session.bench.facts(path), path, offset, session.bench.is_config(path)))
    ]


def on_plan(session: Session, params: Any) -> dict[str, Any] | None:
    """`wflint/plan`: what an event runs of one workflow, as a table and as a page, and the events that it takes.

    None for a file that is no workflow.
    """
    uri, event = getattr(getattr(params, "textDocument", None), "uri", None), getattr(params, "event", None)
    if not isinstance(uri, str) or not isinstance(event, str | None):
        raise UsageError("`wflint/plan` takes `textDocument` with its `uri`, and may take the name of an `event`")
    path = session.places.path(uri)
    workflow = session.bench.repository(path).definition(path)
    if not isinstance(workflow, Workflow) or not is_lintable(workflow.file):
        return None
    if not workflow.triggers:
        reason = workflow.file.read_error or next((each.message for each in workflow.document.problems), None)
        raise UsageError(f"nothing to plan in {path.name}: {reason or 'it has no `on`'}")
    target = session.bench.checkout(path).target(path)
    plan = plan_target(target, Options(), event or None, None, {})
    report = PlanReport(plan, lint_planned(target, Options(), plan).diagnostics)
    views = {"text": render(report, "table"), "html": render(report, "html")}
    return {**views, "event": plan.event, "events": list(workflow.triggers)}
