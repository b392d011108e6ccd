"""Rename a thing everywhere, or say why that would change what the workflows do."""

import re
from collections import Counter
from collections.abc import Iterator

from wflint.api import Facts, code
from wflint.engine.generated import Generated
from wflint.engine.linting import Options, lint_target
from wflint.engine.redaction import Redactor
from wflint.engine.targets import Target
from wflint.errors import UsageError
from wflint.lsp.names.index import ARTIFACT, MATRIX_KEY, SECRET, SETTING, VARIABLE, Symbol
from wflint.lsp.names.lookup import index_of
from wflint.lsp.names.outside import dispatchers_outside, program_named_in, users_outside
from wflint.project.repository import YAML_SUFFIXES
from wflint.queries.scripts.environment import is_built_in, is_set_by_machines
from wflint.source.edits import apply_edits, can_be_plain
from wflint.source.file import Edit, Label, SourceFile, Span
from wflint.source.nodes import Scalar

_ID = r"(?!__)[A-Za-z_][\w-]{0,99}", "start with a letter or one `_`, and use at most 100 letters, digits, `-` and `_`"
_IDENTIFIER = r"[A-Za-z_]\w*", "start with a letter or `_`, and use only letters, digits and `_`"
_FORMS = {
    VARIABLE: _IDENTIFIER,
    ARTIFACT: (r"""[^"':<>|*?\\/$]+""", "leave out quotes and `: < > | * ? \\ / $`"),
}


def check_renamable(facts: Facts, symbol: Symbol) -> None:
    """Raises UsageError if no new name would do."""
    if obstacle := next(_obstacles(facts, symbol), None):
        raise _refusal(facts, symbol, f"{_place(facts, obstacle.span)} {obstacle.message}")


def rename_edits(facts: Facts, symbol: Symbol, new: str) -> list[Edit]:
    """Raises UsageError."""
    check_renamable(facts, symbol)
    kinds = {name.kind for name in symbol.names}
    for kind in sorted(kinds):
        if fault := _fault(kind, new):
            raise _refusal(facts, symbol, f"{code(new)} is no valid name; {fault}")
    for span, _ in symbol.mentions if "-" in new else ():
        if span.file.text.endswith(("payload.inputs.", "payload?.inputs?.", "payload.inputs?."), 0, span.start):
            raise _refusal(facts, symbol, f"{_place(facts, span)} reads it in JavaScript, where a name takes no `-`")
    own = {each.span for each in symbol.mentions}
    index = index_of(facts, facts.repository.definition(symbol.span.file.path), new, symbol.kind == ARTIFACT)
    for kind, scope, _ in symbol.names:
        for other in index.mentions.get(index.name(kind, scope), ()):
            if other.span not in own:
                raise _refusal(facts, symbol, f"{code(new)} is already in use at {_place(facts, other.span)}")
    if VARIABLE in kinds and (user := next(users_outside(facts, symbol, new), None)):
        raise _refusal(facts, symbol, f"{code(new)} is already in use at {_place(facts, user.span)}")
    return [Edit(each.span, new) for each in symbol.mentions]


def rename(facts: Facts, symbol: Symbol, new: str) -> list[Edit]:
    """As `rename_edits`, and tried out: the rules know of programs that take a name from their surroundings."""
    edits = rename_edits(facts, symbol, new)
    files = list(dict.fromkeys(edit.span.file for edit in edits))
    after = [file.with_text(apply_edits(file.text, (e for e in edits if e.span.file is file))) for file in files]
    known = Counter(rule for rule, _ in _findings(facts, files))
    for rule, message in _findings(facts, after):
        known[rule] -= 1
        if known[rule] < 0:
            raise _refusal(facts, symbol, f"it would bring a new finding of {code(rule)}: {message}")
    return edits


def _findings(facts: Facts, files: list[SourceFile]) -> list[tuple[str, str]]:
    """The errors and warnings of these texts. A baseline knows findings by their text, so it is left out."""
    repository = facts.repository
    target = Target(repository.root, repository.is_loose)
    target.files = [file.path for file in files if file.path.suffix in YAML_SUFFIXES]
    target.unsaved = {**repository.unsaved, **{file.path: file for file in files}}
    outcome = lint_target(target, Options(flags={"baseline": None}))
    return [(each.rule, each.message) for each in outcome.diagnostics if each.severity != "note"]


def _fault(kind: str, new: str) -> str | None:
    pattern, advice = _FORMS.get(kind, _ID)
    if not re.fullmatch(pattern, new, re.ASCII):
        return advice
    if not can_be_plain(new, in_flow=True):
        return "YAML would not read it as plain text"
    if kind == MATRIX_KEY and new.lower() in ("include", "exclude"):
        return "it has a meaning of its own in a matrix"
    if kind in (SECRET, VARIABLE) and new.upper().startswith("GITHUB_"):
        return "names that start so are GitHub's"
    if kind == VARIABLE and (is_built_in(new) or (is_set_by_machines(new) and not new.endswith(("_PATH", "_FLAGS")))):
        return "the runner or its shell sets it"
    return None


def _obstacles(facts: Facts, symbol: Symbol) -> Iterator[Label]:
    """The most telling first."""
    span, word = symbol.span, symbol.word
    yield from symbol.obstacles
    if symbol.kind == SETTING:
        yield span.label("takes it from the variables that are stored on GitHub")
    if not symbol.definitions:
        yield span.label("uses it, but nothing in this repository is seen to define it")
    yield from _in_text(facts, symbol)
    yield from dispatchers_outside(facts, symbol)
    if any(name.kind == VARIABLE for name in symbol.names):
        if is_built_in(word) or is_set_by_machines(word):
            yield span.label("names it like a variable that the runner or its programs know")
        if program := program_named_in(symbol):
            yield span.label(f"names it like a setting of {code(program)}, which may read it by this name")
        if all(each.is_definition for each in symbol.mentions):
            yield span.label("sets it and nothing in sight reads it, so some program probably does, by this name")
        yield from users_outside(facts, symbol, word)


def _in_text(facts: Facts, symbol: Symbol) -> Iterator[Label]:
    """What the way in which the files are written stands against."""
    repository, generated, word = facts.repository, Generated(facts.repository), symbol.word.lower()
    files = {each.span.file for each in symbol.mentions}
    for span, _ in symbol.mentions:
        if span.text.lower() != word:
            yield span.label("spells it in another way")
        if span.file in generated:
            yield span.label("is in a generated file")
        if span.file.undecodable_at is not None:
            yield span.label("is in a file that cannot be decoded")
    used_as = {file.path.parent.name if file.path.stem == "action" else file.path.name for file in files}
    for definition in repository.loaded:
        file, document = definition.file, definition.document
        if word not in file.text.lower():
            continue
        if document.root is None and (file in files or any(name in file.text for name in used_as)):
            yield Label(document.problems[0].span, "does not parse, and may use it")
        for field in definition.fields if file in files else ():
            for each in field.text.expressions:
                if each.error and word in field.text.source_of(each).lower():
                    yield field.text.span_of(each).label("does not parse, and may use it")
        for anchor in document.anchors:
            if isinstance(anchor.node, Scalar) and anchor.aliases and anchor.node.text.lower() == word:
                is_own = any(anchor.node.span.contains(each.span) for each in symbol.mentions)
                yield from [anchor.aliases[0].label("repeats it by an alias")] if is_own else []


def _place(facts: Facts, span: Span) -> str:
    return f"{facts.repository.relative(span.file.path)}:{span.line}"


def _refusal(facts: Facts, symbol: Symbol, reason: str) -> UsageError:
    message = f"the {symbol.kind} {code(symbol.span.text)} cannot be renamed: {reason}"
    return UsageError(Redactor(facts.documents).mask(message))
