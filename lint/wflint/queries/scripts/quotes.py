"""Quotes that were meant to nest, and that close the string around them instead."""

import re
from collections.abc import Iterator

from wflint.effects.texts import outside_expressions
from wflint.model.text import Text
from wflint.queries.scripts.writes import prints_object
from wflint.shell.script import Command, Script
from wflint.shell.words import Placeholder, Substitution, Word
from wflint.source.file import Problem
from wflint.source.severity import Severity
from wflint.wording import code

# A string, the plain text that follows it directly, and a quote of the same kind that looks like a closing one.
_NESTED = (
    r"""(?s)[\w=-]*+(?:"(?P<double>(?>(?:[^"\\]++|\\.)*))"(?P<in_double>\w[^"'$`\\\n;|&<>\0]*+)(?<! )"|"""
    r"""'(?P<single>[^']*+)'(?P<in_single>\w[^"'$`\\\n;|&<>\0]*+)(?<! )')"""
)


def early_quotes(run: Text, script: Script) -> Iterator[Problem]:
    """The first in each command, other than one that only prints to the log."""
    for command in script.commands if '"' in script.text or "'" in script.text else ():
        is_logged = command.name in ("echo", "printf") and not (command.output or command.piped_into)
        for word in command.all_words() if not is_logged or command.inside("substitution") else ():
            if (word.literal is None or len(word.parts) > 1) and (problem := _in_word(run, script, command, word)):
                yield problem
                break


def _in_word(run: Text, script: Script, command: Command, word: Word) -> Problem | None:
    if word is command.fed_text or any(isinstance(part, Substitution) for part in word.parts):
        return None
    # GitHub's own reader takes JSON with bare keys, and its files are checked for values of several lines.
    is_for_runner = command.output is not None and "GITHUB_" in run.source_of(command.output.word)
    for part in () if is_for_runner else word.parts:
        if isinstance(part, Placeholder) and part.quote == '"' and (source := prints_object(run, part.start)):
            message = f'the first `"` in the text of {code(source, 40)} closes this string, so the JSON is broken'
            help = "pass it through `env`, and read the variable"
            return Problem("syntax-error", run.span_of(part), message, help, severity=Severity.WARNING)
    if not re.search(r"""["']\w""", script.text[word.start + 1 : word.end]):
        return None
    match = re.compile(_NESTED).match(outside_expressions(run), word.start, command.end)
    if match is None:
        return None
    kind = "double" if match["in_double"] else "single"
    outer, inner = match[kind], match[f"in_{kind}"]
    is_code = re.search(r"[(\[{][^)\]}]*\Z", outer) and re.search(r"[(\[{,:=] ?\Z", outer)
    if " " in inner and re.search(r"[\s(\[{,:=]\Z", outer):
        outcome = "the argument is split at the next blank"
    elif is_code and not (is_for_runner and script.text.startswith(":", match.end()) and _has_no_more(script, word)):
        outcome = f"{code(inner, 30)} loses its quotes"
    else:
        return None
    help = "escape the inner quotes as `\\\"`, or use `'` for one pair" if kind == "double" else 'use `"` for one pair'
    span = run.scalar.span_of(match.end(kind), match.end())
    message = f"this quote closes the string around it, so {outcome}"
    return Problem("syntax-error", span, message, help, severity=Severity.WARNING)


def _has_no_more(script: Script, word: Word) -> bool:
    """Whether the only quotes inside a word are around keys."""
    return not re.search(r'[:,\[] ?"\w[^"]*"(?!:)', script.text[word.start : word.end])
