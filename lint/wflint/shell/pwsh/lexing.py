"""Where PowerShell's strings, brackets, arguments and commands end."""

import re
from collections.abc import Sequence

from wflint.shell.masking import filled

OPENING, FILLER = "\x01", "\x02"  # of a placeholder
VARIABLE = r"\$(?:\{[^}\n]*\}|(?:\w+:(?!:))?\w+|[?$^])"
_CLOSING = {"(": ")", "{": "}", "[": "]"}
_PLAIN = str.maketrans("\u2018\u2019\u201c\u201d\u2013\u2014\r\ufeff\xa0\0\1\2", "''\"\"--   ___")
_RAW = re.compile(r"(?s)'(?>(?:[^']++|'')*)'|@'[ \t]*(?=\n).*?\n'@|@\"[ \t]*(?=\n).*?\n\"@")
_IN_STRING = re.compile(r'(?s)`.|""|"|\$\(')
_IN_BRACKETS = re.compile(r"""(?s)`.|<#|(?<![^\s;({])#|@['"](?=[ \t]*\n)|['"(){}]""")
_BARE = re.compile(r"""(?>(?:[^\s;|&(){}'"`@]++|@(?!['"][ \t]*\n)|`[^\n]|(?<=>)&)+)""")
COMMENT = re.compile(r"(?s)<#.*?(?:#>|\Z)|#[^\n]*")
GAP = re.compile(r"(?s)(?>(?:[^\S\n]|`\n|<#.*?(?:#>|\Z))*)")
REDIRECTION = re.compile(r"([1-6*]?)(>&[12]|>>?)")


class Unreadable(Exception):
    pass


def normalised(text: str, placeholders: Sequence[tuple[int, int]]) -> str:
    """Of the same length, with placeholders marked, and one spelling for what PowerShell takes in several."""
    return filled(text.replace("`\r\n", "`\n ").translate(_PLAIN), placeholders, OPENING, FILLER)


def starts_string(text: str, at: int) -> bool:
    return text.startswith(("'", '"', "@'", '@"'), at)


def string_end(text: str, at: int) -> int:
    if raw := _RAW.match(text, at):
        return raw.end()
    if text[at] == '"':
        at += 1
        while match := _IN_STRING.search(text, at):
            if match[0] == '"':
                return match.end()
            at = bracket_end(text, match.start() + 1) if match[0] == "$(" else match.end()
    raise Unreadable


def bracket_end(text: str, at: int) -> int:
    """For a round or a curly one."""
    expected = []
    while match := _IN_BRACKETS.search(text, at):
        mark, at = match[0], match.end()
        if mark in _CLOSING:
            expected.append(_CLOSING[mark])
        elif mark in (")", "}"):
            if expected.pop() != mark:
                break
            if not expected:
                return at
        elif starts_string(mark, 0):
            at = string_end(text, match.start())
        elif comment := COMMENT.match(text, match.start()):
            at = comment.end()
    raise Unreadable


def argument_end(text: str, start: int) -> int:
    """A quoted argument ends with its quote, and one in brackets with its members. Any other runs to a gap."""
    if redirection := REDIRECTION.match(text, start):
        return redirection.end()
    at, is_closed = start, starts_string(text, start) or text[start] in "({"
    while at < len(text):
        if is_closed and at > start and not text.startswith((".", "[", ","), at) and text[at - 1] in "'\")}@":
            break
        if starts_string(text, at):
            at = string_end(text, at)
        elif text[at] in "({" and (at == start or text[at - 1] in "$@,:" or text[start] in "$(\"'"):
            at = bracket_end(text, at)
        elif bare := _BARE.match(text, at):
            at = bare.end()
        else:
            break
    return at


def arguments(text: str, at: int, end: int) -> list[tuple[int, int]]:
    """The start and end of each word of the command at `at`, from a leading `&` on."""
    found = [(at, at := at + 1)] if text[at] == "&" else []
    is_continued = False
    while (at := gap_end(text, at)) < end:
        if is_continued and text[at] == "\n":
            at += 1
            continue
        if text[at] == "#" or (stop := min(end, argument_end(text, at))) == at:
            break
        if text[at:stop] == "--%":  # the rest of the line is handed on as it is
            stop = end if (found_at := text.find("\n", at, end)) < 0 else found_at
        found.append((found.pop()[0] if is_continued else at, stop))
        at, is_continued = stop, text[stop - 1] == ","
    return found


def gap_end(text: str, at: int) -> int:
    match = GAP.match(text, at)
    return match.end() if match else at
