"""The expressions that GitHub pastes into a step's code before anything parses it."""

from collections.abc import Iterator
from typing import NamedTuple

from wflint.catalog import entries
from wflint.effects.dry_run import DryRun
from wflint.effects.steps import StepRun
from wflint.expr.origins import Hop, Origin
from wflint.expr.syntax import Access, Call, Context, Literal
from wflint.expr.template import Embedded
from wflint.expr.values import Value
from wflint.model.text import Text
from wflint.model.workflow import Step
from wflint.project.project import analysis
from wflint.shell.reading import language_of
from wflint.shell.words import Placeholder
from wflint.source.file import Label, Span


class Paste(NamedTuple):
    """One expression, with each place in the code where it stands."""

    code: Text
    uses: tuple[Embedded, ...]

    @property
    def text(self) -> str:
        return self.code.source_of(self.uses[0])

    @property
    def span(self) -> Span:
        return self.code.span_of(self.uses[0])

    @property
    def repeats(self) -> list[Label]:
        return [self.code.span_of(use).label("pasted here too") for use in self.uses[1:]]

    def value(self, run: StepRun) -> Value:
        return run.place.embedded(self.code, self.uses[0])


def code_texts(step: Step) -> list[Text]:
    if step.run:
        return [step.run]
    return [
        step.inputs[name] for name in entries.action(step.action_name).get("code_inputs", ()) if name in step.inputs
    ]


@analysis
def language(dry_run: DryRun, step: Step) -> str:
    """'posix', 'powershell', 'javascript' or a shell's name; '' unless it is the same in every scenario."""
    if step.run is None:
        return "javascript" if "javascript" in entries.action(step.action_name).get("code_inputs", {}).values() else ""
    names = {language_of(shell) for _, shell in dry_run.ask_step(step, lambda run: run.shell)}
    return names.pop() if len(names) == 1 else ""


def has_pastes(step: Step) -> bool:
    return any(code.expressions for code in code_texts(step))


@analysis
def pastes(dry_run: DryRun, step: Step) -> list[Paste]:
    grouped: dict[tuple[Text, str], list[Embedded]] = {}
    for code in code_texts(step):
        for use in code.expressions:
            if use.tree is not None:
                grouped.setdefault((code, code.source_of(use.tree)), []).append(use)
    return [Paste(code, tuple(uses)) for (code, _), uses in grouped.items()]


def is_other_member(paste: Paste, origin: Origin) -> bool:
    """JSON that a script built carries the origins of all its members. One counts where it was put under that name."""
    tree = paste.uses[0].tree
    if not isinstance(tree, Access) or not isinstance(tree.key, Literal):
        return False
    root = tree.chain()[0]
    if (isinstance(root, Context) and root.name != "matrix") or not any(map(_is_parsed, origin.trail)):
        return False
    lines = (_line_of(hop) for hop in origin.trail if hop.scalar is not paste.code.scalar)
    return not any(str(tree.key.value).lower() in line.lower() for line in lines)


def _line_of(hop: Hop) -> str:
    text = hop.scalar.text
    end = text.find("\n", hop.start)
    return text[text.rfind("\n", 0, hop.start) + 1 : end if end >= 0 else None]


def _is_parsed(hop: Hop) -> bool:
    return hop.scalar.text[max(0, hop.start - 9) : hop.start].lower() == "fromjson("


def stays_data(dry_run: DryRun, step: Step, paste: Paste, may_span_lines: bool) -> Iterator[bool]:
    """For each use, whether the text cannot get out of the place where it stands."""
    reads_json = language(dry_run, step) in ("javascript", "python")
    for use in paste.uses:
        is_json = isinstance(use.tree, Call) and use.tree.name == "tojson"
        if reads_json:
            yield is_json and quote_at(paste.code, use) == ""
        else:
            yield (is_json or not may_span_lines) and _is_in_quoted_heredoc(step, use, is_json)


def _is_in_quoted_heredoc(step: Step, use: Embedded, is_json: bool) -> bool:
    """JSON and a single line cannot end it, unless that line stands alone and is the delimiter."""
    if step.script is None or step.run is None:
        return False
    text = step.run.text
    if not is_json and text[use.start - 1 : use.start] + text[use.end : use.end + 1] == "\n\n":
        return False
    fed = (command.fed_text for command in step.script.named("cat", "tee", "jq"))
    return any(Placeholder(use.start, use.end, "<<'") in word.parts for word in fed if word)


def quote_at(code: Text, use: Embedded) -> str | None:
    """The quote around an expression in JavaScript, Python or PowerShell. None where its line cannot tell."""
    text = code.text
    if text.count("`", 0, use.start) % 2 or any(mark in text for mark in ('"""', "'''", '@"', "@'")):
        return None
    at, quote = text.rfind("\n", 0, use.start) + 1, ""
    skipped = {other.start: other.end for other in code.expressions}
    while at < use.start:
        character = text[at]
        if at not in skipped and (character in "\\`" or text.startswith("$(", at) or (character in "#/" and not quote)):
            return None
        if character in "'\"" and quote in ("", character):
            quote = "" if quote else character
        at = skipped.get(at, at + 1)
    return quote
