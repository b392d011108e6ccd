"""The fix that takes an expression out of a step's code and hands it over in `env`."""

import re
from collections.abc import Sequence
from itertools import takewhile

from wflint.effects.dry_run import DryRun
from wflint.effects.kinds.text import evaluation_by
from wflint.effects.resolver import as_written
from wflint.expr.syntax import references
from wflint.expr.template import Embedded
from wflint.expr.values import display
from wflint.model.workflow import Job, Step
from wflint.project.kept import kept
from wflint.project.project import analysis
from wflint.queries.security.interpolation import Paste, language, quote_at
from wflint.shell.exports import ENV
from wflint.shell.script import Command
from wflint.shell.words import Placeholder, Word
from wflint.source.edits import Edit, Fix, NewValue, replace_in
from wflint.source.nodes import Scalar

Replacement = tuple[int, int, str]
_ONE_WORD = r"secrets\.[\w-]+|github\.[\w.]*(token|ref|ref_name|head_branch|tag_name)"


def move_to_env(dry_run: DryRun, step: Step, moved: Sequence[Paste]) -> Fix | None:
    """For those of the expressions that have a sure spelling in each of their places.

    It is never safe: a caller elsewhere may pass text that is meant to be expanded, such as `$HOME`.
    """
    spoken = language(dry_run, step)
    entries: dict[str, NewValue] = {}
    replacements: list[Replacement] = []
    for paste in moved if spoken and not step.env.is_open else ():
        name, is_new = _variable(dry_run, step, paste, entries)
        spelt = [_spell(spoken, step, paste, use, name) for use in paste.uses] if name else [None]
        if all(spelt) and not _is_meant_as_code(dry_run, step, paste):
            replacements += filter(None, spelt)
            entries |= {name: paste.text} if is_new else {}
    if not replacements:
        return None
    edits = _edits(moved[0].code.scalar, sorted(replacements))
    if entries:
        edits.append(add_to_env(step, entries))
    return Fix.unsafe("pass the value in `env`", *edits)


def _is_meant_as_code(dry_run: DryRun, step: Step, paste: Paste) -> bool:
    """Whether a default or a caller gives it text that the shell is to expand or unquote."""
    options = (option for _, value in dry_run.ask_step(step, paste.value) for option in value.options)
    return any(mark in display(option) for option in options for mark in "$`\"'\\")


def add_to_env(step: Step, entries: dict[str, NewValue]) -> Edit | None:
    """A new `env` goes above the script or the inputs."""
    above = list(takewhile(lambda key: key not in ("run", "with"), step.keys))
    return step.add(entries, under="env", after=above[-1] if above else None)


@analysis
def _exported_names(dry_run: DryRun, job: Job) -> set[str]:
    return {each.name.upper() for step in job.steps for each in step.exports if each.name and each.target == ENV}


def holding_variable(step: Step, paste: Paste) -> str | None:
    """A variable in which the step's code can read the pasted value already."""
    tree, script = paste.uses[0].tree, step.script
    source = paste.code.source_of(tree) if tree else ""
    held = [name for name, text in step.env.items() if text.tree and text.source_of(text.tree) == source]
    held += [source[4:]] if re.fullmatch(r"env\.\w+", source) else []
    return next((name for name in held if name.isidentifier() and not (script and name in script.bindings)), None)


def _variable(dry_run: DryRun, step: Step, paste: Paste, entries: dict[str, NewValue]) -> tuple[str, bool]:
    """A name that holds the value, or '' if there is none, and whether it has to be added."""
    tree = paste.uses[0].tree
    assert tree is not None
    if name := holding_variable(step, paste):
        return name, False
    # The entries of one `env` do not see one another.
    own = {name.lower() for name in step.env}
    if any(each.path[0] == "env" and (len(each.path) < 2 or each.path[1] in own) for each in references(tree)):
        return "", False
    read = next(references(tree), None)
    words = [word for word in read.path if word not in ("github", "event", "outputs", "steps", "needs")] if read else []
    words = words[1:] if words[:1] == ["secrets"] else ["input", *words[1:]] if words[:1] == ["inputs"] else words
    name = re.sub(r"[^A-Z0-9]+", "_", "_".join(words[-2:]).upper()).strip("_")
    if "_" not in name or not name.isidentifier() or name.startswith(("GITHUB_", "RUNNER_")):
        name = f"GIVEN_{name or 'VALUE'}"
    taken = {each.upper() for each in (*step.env, *step.job.env, *step.job.workflow.env, *entries)}
    taken |= _exported_names(dry_run, step.job)
    taken |= set(re.findall(r"\w+", re.sub(r"\$\{\{.*?\}\}", "", paste.code.text)))
    while name in taken:
        name += "_VALUE"
    return name, True


def _spell(spoken: str, step: Step, paste: Paste, use: Embedded, name: str) -> Replacement | None:
    text, start, end = paste.code.text, use.start, use.end
    if spoken == "posix":
        return _spell_posix(step, paste, use, name)
    quote = quote_at(paste.code, use)
    if not quote:
        return None
    if spoken == "powershell" and quote == '"':
        return start, end, f"${{env:{name}}}"
    # Only a whole string can be swapped for a variable, and not one with a prefix such as `f` or `r`.
    if (
        text[start - 1] != quote
        or text[end : end + 1] != quote
        or re.match(r"[\w'\"]", text[max(0, start - 2) : start - 1])
    ):
        return None
    if spoken == "python" and re.match(r"(#.*\n|\n|(import|from) .*\n)*?import (.*, )?os(,.*)?\n", text):
        return start - 1, end + 1, f'os.environ["{name}"]'
    spelling = {"javascript": f"process.env.{name}", "powershell": f'"${{env:{name}}}"'}.get(spoken)
    return (start - 1, end + 1, spelling) if spelling else None


def _spell_posix(step: Step, paste: Paste, use: Embedded, name: str) -> Replacement | None:
    text, start, end, variable = paste.code.text, use.start, use.end, f"${{{name}}}"
    found = _places(step).get(use.start)
    if found is None or text[start - 1 : start] in ("\\", "$"):
        return None
    command, word, part = found
    if command and any(word is each for each in command.words[: command.program + 1]):
        return None
    if part.quote in ('"', "<<"):
        return start, end, variable
    if part.quote == "'":
        opens, closes = text[start - 1] == "'", text[end] == "'"
        return start - opens, end + closes, "'" * (not opens) + f'"{variable}"' + "'" * (not closes)
    if part.quote or command is None:
        return None
    # A bare expression may be meant as several words, or none, or as a pattern.
    is_value = any(word in each.words and not each.is_array for each in command.assignments)
    is_one_word = use.tree is not None and re.fullmatch(_ONE_WORD, paste.code.source_of(use.tree))
    is_joined = len(word.parts) > 1 and word.prefix.endswith(("=", "/", ":", "@"))
    return (start, end, f'"{variable}"') if (is_value or is_one_word or is_joined) and command.name != "[[" else None


@kept
def _places(step: Step) -> dict[int, tuple[Command | None, Word, Placeholder]]:
    """The expressions that a variable can stand for, by where they start.

    Not those in a comment, arithmetic or `${ }`, nor in code for another interpreter, which would get the text pasted.
    """
    if (script := step.script) is None:
        return {}
    words: list[tuple[Command | None, Word]] = [(None, word) for block in script.blocks for word in block.words]
    words += [(command, word) for command in script.commands for word in command.all_words()]
    evaluations = filter(None, map(evaluation_by, as_written(step).invocations))
    evaluated = {part for each in evaluations for part in each.parts if isinstance(part, Placeholder)}
    return {
        part.start: (command, word, part)
        for command, word in words
        for part in word.parts
        if isinstance(part, Placeholder) and part not in evaluated
    }


def _edits(scalar: Scalar, replacements: list[Replacement]) -> list[Edit | None]:
    if scalar.style:
        return [replace_in(scalar, *each) for each in replacements]
    # A plain scalar may need quotes, which only one edit of the whole can decide.
    pieces, at = [], replacements[0][0]
    for start, end, new in replacements:
        pieces += [scalar.text[at:start], new]
        at = end
    return [replace_in(scalar, replacements[0][0], at, "".join(pieces))]
