"""Turn an entry under `rules` in the config into a rule."""

import re
from collections.abc import Collection, Iterable
from typing import Any

from wflint.api import Facts, Finding, Job, Problem, Rule, Severity, Step, Text, Workflow, code, listing, nearest, rule
from wflint.api.findings import Check
from wflint.engine.house.judging import Judge, Terms
from wflint.engine.house.properties import KINDS
from wflint.engine.house.vetting import Vetter
from wflint.expr.template import find_condition
from wflint.source.nodes import Mapping, Node, Scalar, Sequence, entries
from wflint.wording import did_you_mean

KEYS = {
    "for": "What is judged.",
    "where": "Picks what is judged. Without it, everything is.",
    "require": "What must hold. `false` forbids all that `where` picks.",
    "message": "What a finding says. It may hold `${{ }}`.",
    "help": "What to do about a finding. It may hold `${{ }}`.",
    "severity": "Of its findings; `warning` by default.",
    "proof": "With `true`, a `require` that cannot be worked out is reported too.",
    "description": "The page that `wflint explain` shows. Its first paragraph is the summary.",
    "examples": "`bad` and `good` ones, for `wflint test`.",
}
_ID = re.compile(r"house/[a-z0-9]+(?:-[a-z0-9]+)*")
_SEVERITIES = [each.value for each in Severity]


def compile_rule(key: Scalar, body: Node) -> tuple[Rule | None, list[Problem]]:
    """The rule, or else all that is wrong with it. The `__doc__` of its `check` is its manual page."""
    reader = _Reader(key, body)
    if reader.problems:
        return None, reader.problems
    kind = reader.choice("for", KINDS)
    severity = reader.choice("severity", _SEVERITIES) or "warning"
    wants_proof = (reader.choice("proof", ("true", "false")) or "false") == "true"
    where, require = reader.condition("where"), reader.condition("require")
    message, help, description = reader.text("message"), reader.text("help"), reader.text("description")
    examples = reader.examples()
    bound = {"item"}
    for text in filter(None, (where, require, message, help)) if kind else ():
        vetter = Vetter(text, kind or "")
        reader.problems += vetter.problems(() if text is where or text is require else bound)
        bound |= vetter.bound if text is require else set()
    if reader.problems or kind is None or require is None:
        return None, reader.problems

    prose = description.text.strip() if description else ""
    summary = " ".join(prose.partition("\n\n")[0].split()) or _summary(key, message)
    usual = summary.removesuffix(".") if prose else f"this {kind} breaks a house rule"
    terms = Terms(kind, where, require, message, help, usual, wants_proof)
    page = [summary, prose.partition("\n\n")[2], _definition(terms), *examples]
    return _as_rule(key.text, Severity(severity), terms, "\n\n".join(filter(None, page)) + "\n"), []


def _as_rule(id: str, severity: Severity, terms: Terms, page: str) -> Rule:
    judge = Judge(terms)
    subject = {"workflow": Workflow, "job": Job}.get(terms.kind, Step)
    method: Check = getattr(judge, subject.__name__.lower())

    def check(whole: Any, facts: Facts) -> Iterable[Finding]:
        return method(whole, facts)

    check.__doc__, check.__annotations__["whole"] = page, subject
    return rule(id, severity, only=judge.concerns if subject is Step else None)(check)


def _summary(key: Scalar, message: Text | None) -> str:
    """Of a rule that has no description."""
    if message and not message.expressions:
        return " ".join(message.text.split())
    return key.text.partition("/")[2].replace("-", " ")


def _definition(terms: Terms) -> str:
    where = f" where {code(terms.where.text, 2000)}" if terms.where else ""
    if terms.require.text == "false":
        return f"This house rule forbids every {terms.kind}{where}."
    proof = " It also reports where that cannot be worked out." if terms.wants_proof else ""
    return f"Of every {terms.kind}{where}, this house rule requires {code(terms.require.text, 2000)}.{proof}"


class _Reader:
    """Reads the keys of one rule, and gathers what is wrong with them."""

    def __init__(self, key: Scalar, body: Node) -> None:
        self.problems: list[Problem] = []
        self._body = body
        if not _ID.fullmatch(key.text):
            name = "-".join(re.findall("[a-z0-9]+", key.text.rpartition("/")[2].lower())) or "NAME"
            self._complain(key, f"{code(key.text)} is no id for a house rule", f"write {code('house/' + name)}")
        if not isinstance(body, Mapping):
            self._complain(key, f"{code(key.text)} must be a mapping", "give it `for` and `require`")
            return
        self._check_keys(body, KEYS, "a house rule")
        for missing in (name for name in ("for", "require") if name not in body.entries and not self.problems):
            help = (
                f"add `for`: {listing(KINDS, 'or')}" if missing == "for" else "add what must hold, or `require: false`"
            )
            self._complain(key, f"{code(key.text)} has no {code(missing)}", help)

    def _complain(self, node: Node, message: str, help: str) -> None:
        self.problems.append(Problem("house-rule", node.span, message, help))

    def _check_keys(self, node: Node, known: Collection[str], owner: str) -> None:
        for key, _, _ in entries(node):
            if key.text not in known:
                help = did_you_mean(nearest(key.text, known), f"it takes {listing(known, limit=len(known))}")
                self._complain(key, f"{owner} has no key {code(key.text)}", help)

    def text(self, name: str) -> Text | None:
        entry = self._body.entry(name)
        if entry is None:
            return None
        if isinstance(entry.value, Scalar) and entry.value.value is not None and entry.value.text.strip():
            return Text(entry.value, entry.key, is_plain=name == "description")
        self._complain(entry.key, f"{code(name)} must be text", "put it in quotes if it starts with `!`, `[` or `{`")
        return None

    def choice(self, name: str, choices: Collection[str]) -> str | None:
        text = self.text(name)
        if text and text.text.lower() not in choices:
            help = did_you_mean(nearest(text.text, choices), f"write {listing(choices, 'or')}")
            self._complain(text.scalar, f"{code(name)} cannot be {code(text.text)}", help)
            return None
        return text.text.lower() if text else None

    def condition(self, name: str) -> Text | None:
        """One expression, with or without `${{ }}` around it."""
        text = self.text(name)
        if text is None:
            return None
        if re.match(r"\s*:\s*!\s", text.scalar.file.text[text.key_span.end : text.scalar.end]):
            self._complain(text.scalar, "YAML drops the leading `!`, as it is a tag", "put the whole value in quotes")
        if isinstance(text.scalar.value, bool):
            text.text = text.text.lower()
        first, *others = text.expressions = find_condition(text.text)
        if others or (text.text[: first.start] + text.text[first.end :]).strip():
            self._complain(text.scalar, f"{code(name)} must be one expression", "leave out `${{` and `}}`")
            return None
        return text

    def examples(self) -> list[str]:
        """As the blocks of a manual page."""
        entry = self._body.entry("examples")
        if entry is None:
            return []
        if not isinstance(entry.value, Mapping):
            self._complain(entry.key, "`examples` must be a mapping", "put them under `bad` and `good`")
        self._check_keys(entry.value, ("bad", "good"), "`examples`")
        blocks = []
        for key, value, _ in entries(entry.value):
            for node in value.items if isinstance(value, Sequence) else [value]:
                if isinstance(node, Scalar) and node.text.strip():
                    blocks.append(f"```yaml {key.text}\n{node.text.rstrip()}\n```")
                else:
                    self._complain(node, "an example must be text", "write it as a block, after `|`")
        return blocks
