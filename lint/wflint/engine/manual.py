"""A rule's manual page, which is the docstring of a built-in rule's module, or of another's `check`."""

import re
import sys
from typing import NamedTuple

from wflint.api import Rule, Severity

# In a bad example, `# finding: text` marks what the rule reports. The tests check it; readers see a plainer comment.
MARKER = re.compile(
    r"[ \t]*# (finding|note|warning|error): (.*?)(?: => (.*?))?(?=[ \t]+# (?:finding|note|warning|error): |$)", re.M
)
EXAMPLE = re.compile(r"^```yaml (bad|good|fixed)([^\n]*)\n(.*?)^```$", re.MULTILINE | re.DOTALL)


class Page(NamedTuple):
    summary: str
    description: str  # the prose, without the summary
    markdown: str  # all but the summary


class Description(NamedTuple):
    """What a report says about a rule. Unlike the rule, it can pass between processes."""

    id: str
    severity: Severity
    is_security: bool
    aliases: tuple[str, ...]
    page: Page


def description(rule: Rule) -> Description:
    return Description(rule.id, rule.severity, rule.is_security, rule.aliases, page(rule))


def docstring(rule: Rule) -> str:
    module = rule.check.__module__
    return (sys.modules[module] if module.startswith("wflint_rules.") else rule.check).__doc__ or ""


def page(rule: Rule) -> Page:
    summary, _, body = docstring(rule).strip().partition("\n\n")
    prose = " ".join(EXAMPLE.sub("", body).split())
    return Page(
        " ".join(summary.split()) or rule.id, prose, re.sub(r"\n{3,}", "\n\n", EXAMPLE.sub(_for_readers, body)).strip()
    )


def _for_readers(example: re.Match[str]) -> str:
    text = re.sub("(  # reported)+", "  # reported", MARKER.sub("  # reported", example[3]))
    return f"\n{example[1].capitalize()}:\n\n```yaml\n{text}```\n"


def full_page(rule: Rule, heading: str) -> str:
    """As Markdown, under a heading of this level."""
    summary, _, body = page(rule)
    profile = "strict" if rule.is_strict else "default"
    return f"{heading} {rule.id}\n\n{summary}\n\nSeverity: {rule.severity}. Profile: {profile}.\n\n{body}\n"
