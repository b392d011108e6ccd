"""Tell what an unfinished expression wants next: a name, a member, or the text that something is compared with."""

import re

from wflint.expr.template import BODY
from wflint.lsp.assist.cursor import Cursor
from wflint.lsp.completion.offer import Expressions, Offer

_NAME = r"[A-Za-z_][\w-]*"
_SIGNATURES = {
    "contains": "search, item",
    "startsWith": "text, start",
    "endsWith": "text, end",
    "format": "template, value, ...",
    "join": "list, separator",
    "toJSON": "value",
    "fromJSON": "text",
    "case": "test, value, ..., default",
    "hashFiles": "pattern, ...",
}


def function(name: str) -> Offer:
    return Offer(name, "function", f"{name}({_SIGNATURES.get(name, '')})")


def typed_expression(cursor: Cursor, is_condition: bool) -> str | None:
    """The expression up to the cursor, if the cursor is in one."""
    text = cursor.typed.replace("''", "'") if cursor.style == "'" else cursor.typed
    if "${{" not in text:
        if cursor.style in ("|", ">"):
            text = re.sub(r"^[^\r\n]*", "", text)
        return text if is_condition else None
    at = 0
    while (start := text.find("${{", at)) >= 0:
        closed = BODY.match(text, start + 3)
        if closed is None:
            return text.rpartition("${{")[2]  # an earlier one may be open too
        at = closed.end()
    return None


def expression_offers(source: str, expressions: Expressions | None) -> tuple[str, list[Offer]]:
    """The word that is being typed, and what may stand in its place."""
    if expressions is None:
        return "", []
    if source.count("'") % 2:
        before, _, word = source.rpartition("'")
        before = before.rstrip()
        if before.endswith("["):
            found = expressions.members(_chain(before[:-1]))
        elif searched := re.search(r"(?i)contains\(\s*([\w.*-]+)\s*,$", before):
            found = expressions.texts(searched[1])
        else:
            found = expressions.texts(_chain(before[:-2].rstrip())) if before.endswith(("==", "!=")) else []
        return word, [each for each in found if "'" not in each.label and "\n" not in word]
    word = _tail(r"[\w-]*", source)
    before = source.removesuffix(word)
    if before.endswith("."):
        return word, [each for each in expressions.members(_chain(before[:-1])) if re.fullmatch(_NAME, each.label)]
    wants_operand = not before.strip() or before.rstrip()[-1] in "(,[!=<>&|"
    return word, expressions.names() if wants_operand and not word[:1].isdigit() else []


def _tail(pattern: str, text: str) -> str:
    """The longest end of the text that a run of characters matches."""
    match = re.match(pattern, text[::-1])
    return match[0][::-1] if match else ""


def _chain(source: str) -> str:
    """The read or call with which the source ends, such as `fromJSON(a.b)[0].c`."""
    depth, is_quoted = 0, False
    for at in range(len(source) - 1, -1, -1):
        character = source[at]
        if character == "'" and depth:
            is_quoted = not is_quoted
        elif is_quoted:
            continue
        elif character in ")]":
            depth += 1
        elif character in "([" and depth:
            depth -= 1
        elif not depth and not (character.isalnum() or character in "_-.*"):
            return source[at + 1 :]
    return source
