"""Syntax that belongs to another shell than the one that runs it."""

import re
from collections.abc import Callable, Iterator

from wflint.catalog.scripts import scripts
from wflint.effects.dry_run import DryRun
from wflint.expr.syntax import Literal
from wflint.model.workflow import Step
from wflint.project.project import analysis
from wflint.queries.scripts.shells import Mark, posix_shell, shells
from wflint.shell.grammar import CLOSING_WORDS, find_flaw
from wflint.shell.powershell import WindowsScript
from wflint.shell.scanner import Flaw
from wflint.shell.script import CONDITIONAL_KINDS, Command, Script
from wflint.shell.words import Computed, Substitution, Variable

_BASH_COMMANDS = ("((", "declare", "typeset", "mapfile", "readarray", "pushd", "popd", "shopt")
_BUSYBOX_COMMANDS = ("[[", "source", "let")
_BASH_VARIABLES = ("PIPESTATUS", "BASH_REMATCH", "BASH_SOURCE", "OSTYPE", "SECONDS")
_STATEMENT = r"(?m)(?:^|[;&{])[ \t]*"
# Each starts with text that every match has.
_BASH_ON_WINDOWS = (
    ("export", _STATEMENT + r"(export)[ \t]+\w+=", "`export`"),
    ("source", _STATEMENT + r"(source)[ \t]+[^\s=]", "`source`"),
    ("set", _STATEMENT + r"(set[ \t]+-[euxo]+)\b", "`set` with options"),
    ("[", _STATEMENT + r"(if[ \t]+(?:![ \t]+)?\[\[?)[ \t]", "`if [ ]`"),
    ("for", _STATEMENT + r"(for[ \t]+\w+[ \t]+in)[ \t]", "`for ... in`"),
    ("<<", r"[ \t](<<-?)[ \t]*\w+", "a heredoc"),
)


def bashisms(script: Script, is_busybox: bool = False) -> list[Mark]:
    """What dash lacks, or else what BusyBox's ash lacks too, in source order."""
    found = {mark for command in script.commands for mark in _not_in_ash(command)}
    for part in script.parts:
        if isinstance(part, Computed) and part.kind == "braces":
            found.add(Mark(part.start, part.end, "brace expansion"))
        elif isinstance(part, Variable):
            if part.subscript is not None:
                found.add(Mark(part.start, part.end, "an array"))
            elif part.name in _BASH_VARIABLES and part.name not in script.bindings:
                found.add(Mark(part.start, part.end, f"`${part.name}`"))
            elif part.operator in ("indirect", "^", "^^", ",", ",,", "@", *(() if is_busybox else ("/", "//", ":"))):
                found.add(Mark(part.start, part.end, "this kind of `${ }`"))
        elif isinstance(part, Substitution) and part.kind in ("<(", ">(") and not is_busybox:
            found.add(Mark(part.start, part.start + 2, "process substitution"))
    for block in script.blocks:
        if block.keyword == "for((":
            found.add(Mark(block.header, block.header + 3, "`for (( ))`"))
        elif block.keyword == "function" and not is_busybox:
            found.add(Mark(block.header, block.header + len("function"), "the keyword `function`"))
    if not is_busybox:
        found.update(mark for command in script.commands for mark in _not_in_dash(command))
    return sorted(found)


def outside_branches(script: Script, marks: list[Mark]) -> list[Mark]:
    branches = [block for block in script.blocks if block.kind in CONDITIONAL_KINDS]
    return [mark for mark in marks[:50] if not any(block.contains(mark.start) for block in branches)]


def _named(command: Command) -> Mark:
    word = command.words[command.program]
    return Mark(word.start, word.end, f"`{command.name}`")


def _not_in_ash(command: Command) -> Iterator[Mark]:
    if command.name in _BASH_COMMANDS:
        yield _named(command)
    for assignment in command.assignments:
        if assignment.is_array or assignment.appends:
            yield Mark(assignment.start, assignment.end, "an array" if assignment.is_array else "`+=`")
    for redirect in command.redirects:
        if redirect.operator == "<<<":
            yield Mark(redirect.start, redirect.start + 3, "`<<<`")


def _not_in_dash(command: Command) -> Iterator[Mark]:
    if command.name in _BUSYBOX_COMMANDS:
        yield _named(command)
    for word in command.arguments if command.name in ("[", "test", "set") else ():
        if word.literal == ("pipefail" if command.name == "set" else "=="):
            yield Mark(word.start, word.end, "`pipefail`" if command.name == "set" else "`==` in a test")
    for redirect in command.redirects:
        if redirect.operator.startswith("&>"):
            yield Mark(redirect.start, redirect.start + 2, "`&>`")


def bash_on_windows(script: WindowsScript, is_windows: Callable[[], bool]) -> list[Mark]:
    """What bash takes and PowerShell or cmd does not, in source order."""
    code = script.code
    likely = ((pattern, what) for sign, pattern, what in _BASH_ON_WINDOWS if sign in code)
    found = [Mark(*match.span(1), what) for pattern, what in likely for match in re.finditer(pattern, code)]
    continuing = r"(?m)^(?![ \t]*(?:cd|pushd|dir|ls)[ \t]+\\$).*[ \t](\\)$(?=\n[ \t]*\S)"
    for match in re.finditer(continuing, code) if "\\\n" in code else ():
        found.append(Mark(*match.span(1), "a `\\` that continues a line", script.continuation))
    for line in script.lines if "=" in code else ():
        if assignment := re.match(r"[A-Za-z_]\w*=", line.code):
            found.append(Mark(line.start, line.start + assignment.end(), "an assignment of this form"))
    # Elsewhere `rm` is the real program, and the device exists.
    is_likely = not script.is_cmd and ("-rf" in code or "-fr" in code or "/dev/null" in code)
    unix = list(re.finditer(_STATEMENT + r"(rm[ \t]+-(?:rf|fr))\b|>[ \t]*(/dev/null)", code)) if is_likely else []
    if unix and is_windows():
        found += [Mark(*match.span(match.lastindex or 0), f"`{match[match.lastindex or 0]}`") for match in unix]
    return sorted(found, key=lambda mark: mark.start)


@analysis
def powershell_under_bash(dry_run: DryRun, step: Step) -> Mark | None:
    """The first sign that a script which bash runs was written for PowerShell."""
    if step.run is None:
        return None
    text = step.run.text
    signs = list(re.finditer(r"\$\{?[Ee][Nn][Vv]:[A-Za-z_]\w*\}?", text)) if "env:" in text.lower() else []
    if "-" in text and re.search("-[A-Z][a-z]", text):
        verbs = scripts()["powershell_verbs"]
        signs += [match for match in re.finditer(r"([A-Z][A-Za-z]+)-[A-Z][a-z]\w*", text) if match[1] in verbs]
    if not signs or posix_shell(dry_run, step) is None:
        return None
    if (script := step.script) is not None:
        tables = (step.env, step.job.env, step.job.workflow.env, script.bindings)
        starts = {read.start for read in script.variables if not any(read.name in names for names in tables)}
        starts |= {command.start for command in script.commands}
        signs = [sign for sign in signs if sign.start() in starts]
    elif re.search(r"(?i)pwsh|powershell|<<", text) or find_flaw(text, step.placeholders) is None:
        return None
    first = min(signs, key=lambda sign: sign.start(), default=None)
    return first and Mark(*first.span(), f"`{first[0]}`")


@analysis
def syntax_flaw(dry_run: DryRun, step: Step) -> Flaw | None:
    """None also where an expression may supply what is missing, or the script is PowerShell's."""
    if step.run is None or not any(shell and shell.is_posix for shell in shells(dry_run, step)):
        return None
    if step.script is not None and not _may_hide_flaw(step.script):
        return None
    flaw = find_flaw(step.run.text, step.placeholders)
    if flaw is None or posix_shell(dry_run, step) is None or powershell_under_bash(dry_run, step):
        return None
    pasted = (node.value for node in step.run.nodes if isinstance(node, Literal) and isinstance(node.value, str))
    is_syntax = any(text.count('"') % 2 or text.count("'") % 2 or re.search(r"[\\;]|\bfi\b", text) for text in pasted)
    return None if is_syntax or any(embedded.error for embedded in step.run.expressions) else flaw


def _may_hide_flaw(script: Script) -> bool:
    """The errors that tree-sitter lets pass: a stray keyword, bracket or `;;`, an empty body, a heredoc left open."""
    text = script.text
    if (
        script.has_stray_bracket
        or not CLOSING_WORDS.isdisjoint(script.by_name)
        or (";;" in text and "esac" not in text)
    ):
        return True
    delimiters = set(re.findall(r"<<-? *\W?(\w+)", text)) if "<<" in text else set()
    if ">\n" in text or (
        delimiters and any(line.strip() in delimiters and line != line.strip() for line in text.split("\n"))
    ):
        return True
    has_bodies = any(block.kind in ("branch", "loop", "group") for block in script.blocks)
    empty_body = r"(?:then|else|do|\{)\s++(?>(?:#.*+\s++)*)(?:fi|else|elif|done|\})"
    return has_bodies and re.search(empty_body, text) is not None


def variables_in_bash_form(script: WindowsScript, is_env: Callable[[str], bool]) -> Iterator[Mark]:
    """`$NAME` for an environment variable. `what` is the name."""
    text = script.expanded
    reads = [match for match in script.mentions_of(r"\$(?:(\w++)(?!:\w)|\{(\w+)\})") if is_env(match[1] or match[2])]
    unseen = r"(?im)^[ \t]*\.[ \t]|\b(?:set|new)-variable|invoke-expression|\biex\b|\bparam[ \t]*\("
    if not reads or re.search(unseen, text):
        return
    own = {match[1].lower() for match in script.mentions_of(r"\$(?:global:|script:)?(\w+)\}?[ \t]*(?:\+?=|,|in\b)")}
    for match in reads:
        name = match[1] or match[2]
        line = text[text.rfind("\n", 0, match.start()) + 1 : match.start()]
        if script.is_cmd and re.search(r"(?i)sh\b|wsl|powershell|make\b", line):
            continue
        if name.lower() not in own and name.lower() not in ("home", "pwd"):
            right = f"%{name}%" if script.is_cmd else f"$env:{name}" if match[1] else f"${{env:{name}}}"
            yield Mark(*match.span(), name, right)


def variables_in_cmd_form(text: str, is_env: Callable[[str], bool]) -> Iterator[Mark]:
    """`%NAME%`, in a script that hands nothing to cmd and has no template to fill in."""
    found = [match for match in re.finditer(r"%(\w{3,})%", text) if is_env(match[1])] if "%" in text else []
    if found and not re.search(r"(?i)\bcmd\b|\.bat\b|\bsed\b|replace|\breg\b|setx|ExpandEnv", text):
        yield from (Mark(*match.span(), match[1]) for match in found)


def is_harmless_read(dry_run: DryRun, step: Step, script: WindowsScript, mark: Mark) -> bool:
    """Whether the variable is only logged, or is empty anyway wherever the shell is not bash."""
    text = script.code
    start = text.rfind("\n", 0, mark.start) + 1
    if re.compile(r"(?i)[ \t]*(?:echo|write-\w+) [^|>;&\n]*(?:\n|$)").match(text, start):
        return True
    if (declared := step.env.get(mark.what)) is None:
        return False
    runs = (run for run in dry_run.runs(step) if not (run.shell and run.shell.is_posix))
    return all(run.value(declared).text == "" for run in runs)
