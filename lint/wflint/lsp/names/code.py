"""Where the code that a step runs reads or sets one variable."""

import re

from wflint.effects.frames import Frame
from wflint.effects.resolved import Resolved
from wflint.lsp.names.index import Index, Name
from wflint.queries.scripts.environment import takes_in_variables
from wflint.shell.script import Command, Script
from wflint.source.file import Span

# What stands before the name in JavaScript and Python, and in PowerShell and cmd, which mind no case.
_FOREIGN_READ = r"""(?:process\.env(?:\.|\[["'])|\b(?:environ(?:\[|\.get\()|getenv\()\s*["']|\bprintenv +)$"""
_WINDOWS_READ = r"(?i)\$\{?env:$"
_PRINTERS = ("echo", "printf", "write-host", "write-output", "write-error", "write-warning")
_EDITABLE = ("step", "inline", "words", "script", "sourced")


def add_code(index: Index, name: Name, resolved: Resolved, is_set: bool) -> None:
    """Each occurrence of the word is the variable, surely something else, or an obstacle."""
    understood: set[Span] = set()
    doubtful: list[tuple[Span, bool]] = []
    for frame in resolved.frames:
        text = frame.text
        for match in re.finditer(rf"(?i)(?<!\w){re.escape(index.word)}(?!\w)", text.text):
            span = text.scalar.span_of(*match.span())
            if span.text != match[0] or any(each.start <= match.start() < each.end for each in text.expressions):
                continue
            role = _role(frame, match, index.word, is_set)
            if role in ("read", "set") and frame.kind in _EDITABLE and frame.container is None:
                index.add(name, span, is_definition=role == "set")
                understood.add(span)
            elif role != "other":
                doubtful.append((span, role == "given"))
    # `NAME=value program` is the program's own affair, unless code that we follow reads it, or may hand it back.
    is_read_further = any(index.word in frame.text.text for frame in resolved.frames if frame.caller)
    is_read_further |= any(takes_in_variables(frame, len(frame.text.text)) for frame in resolved.frames)
    for span, is_given in doubtful:
        if span not in understood and (is_read_further or not is_given):
            index.block(name, span, "may pass it by name to another program")


def _role(frame: Frame, match: re.Match[str], word: str, is_set: bool) -> str:
    """'read', 'set', 'given' to one program, 'other' for a word that is no variable, or '' if it is unknown."""
    text, script, at = match.string, frame.script, match.start()
    before, after = text[text.rfind("\n", 0, at) + 1 : at], text[match.end() : match.end() + 2]
    if any(start <= at < end for start, end in script.comments) if script else re.match(r"\s*(#|//)", before):
        return "other"
    if re.search(_WINDOWS_READ, before) or (before.endswith("%") and after.startswith("%")):
        return "read" if is_set or match[0] == word else "other"
    if match[0] != word:
        return "other"
    if re.search(_FOREIGN_READ, before):
        return "read"
    has_sigil = re.search(r"\$(\{[#!]?)?$", before) is not None
    is_written = (each.name == word and each.start <= at < each.end for each in frame.exports if not each.command)
    if after.startswith(("=", "<<")) and not has_sigil and any(is_written):
        return "other"
    if script is None:
        if frame.exports and re.search(r"""(setOutput|exportVariable)\(\s*['"`]$""", before):
            return "other"
        if frame.text.name == "script":  # JavaScript, in which `${NAME}` is its own
            return "" if "process.env" in text else "other"
        return "read" if has_sigil else ""
    if script.is_powershell and has_sigil:
        return "other"  # a variable of the script's own
    is_bare = not has_sigil and not (before.endswith(("-", "/", ".")) and not before.endswith(":-"))
    for read in script.variables:
        if read.name == word and text.find(word, read.start) == at:
            return "read"
    if re.search(r'\w\["?\$\{?$', before):
        return "read"  # in a subscript, which the parser leaves as text
    if has_sigil and any(each.start <= at < each.end for each in script.named("trap")):
        return "read"
    if not is_bare:
        return "" if has_sigil else "other"
    return _bare_role(frame, script, word, at, after)


def _bare_role(frame: Frame, script: Script, word: str, at: int, after: str) -> str:
    """For the word without `$` in a shell script."""
    for binding in script.bindings.get(word, ()):
        if binding.loop and re.fullmatch(r"(for|select)\s+", script.text[binding.loop.header : at]):
            return "set"
        if binding.assignment and binding.assignment.start == at:
            return "set"
    command = min((each for each in script.commands if _holds(each, at)), key=lambda c: c.end - c.start, default=None)
    if command is None:
        return ""
    if any(each.start == at for each in command.assignments):
        return "set" if command.name in ("", "export", "local", "declare", "readonly", "typeset") else "given"
    is_argument = any(each.start == at and each.prefix.partition("=")[0] == word for each in command.arguments)
    if is_argument and any(each.command is command for each in script.bindings.get(word, ())):
        return "set"
    if is_argument and command.name in ("[", "[[", "test") and script.text[:at].rstrip().endswith("-v"):
        return "read"
    is_printed = command.name.lower() in _PRINTERS
    if not after.startswith(("=", "<<")):
        return "other" if is_printed or after.startswith(("-", "/")) else ""
    is_exported = any(each.command in (command, command.piped_into) for each in frame.exports if each.command)
    return "other" if is_exported or (is_printed and not (command.output or command.piped_into)) else "given"


def _holds(command: Command, at: int) -> bool:
    fed = command.fed_text
    return command.start <= at < command.end or (fed is not None and fed.start <= at < fed.end)
