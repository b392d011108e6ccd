"""What is being typed at an offset, told from the text before it."""

import re
from typing import NamedTuple

from wflint.lsp.assist.layout import read_layout
from wflint.source.nodes import KeyPath

_NEXT = "_"  # stands for the character that is about to be typed
_QUOTED = r""""(?>(?:[^"\\]++|\\.)*)(?P<double>")?|'(?>(?:[^']++|'')*)(?P<single>')?"""
_PLAIN = r"(?>(?:\$\{\{(?>(?:(?!\}\}).)*)(?:\}\})?|[^\s,\[\]{}:]|:(?=[^\s,\[\]{}])|\s++(?=[^#,\[\]{}:]))+)"
FLOW_TOKEN = re.compile(rf"(?P<comment>#[^\r\n]*)|[,\[\]{{}}:]|{_QUOTED}|(?=\S){_PLAIN}", re.DOTALL)


class Cursor(NamedTuple):
    """`path` leads to the node being written: the mapping, if that is a key. On a line of its own it may be either.

    `typed` is the scalar's source up to `offset`, without its opening quote. `style` is as in a `Scalar`.
    `beside` holds the keys or items before it, if it is in a flow collection.
    """

    path: KeyPath
    offset: int
    typed: str
    style: str
    may_be_key: bool
    may_be_value: bool
    beside: tuple[str, ...] = ()


def cursor_at(text: str, offset: int) -> Cursor | None:
    """None in a comment, after a finished value, and between two levels of indentation."""
    text = text[:offset] + _NEXT
    found = read_layout(text)
    last = found[-1] if found else None
    if last is None or last.end < len(text) or last.value == last.end or not last.is_aligned:
        return None
    source = text[last.value :]
    if source[0] in "[{":
        return _in_flow(last.path, offset, source)
    style = source[0] if source[0] in "\"'|>" else ""
    if style in ("'", '"'):
        if _is_closed(re.match(_QUOTED, source, re.DOTALL)):
            return None
    elif style:
        if not re.search(r"[\r\n]", source):
            return None
    elif re.search(r"\s#", source):
        return None
    return Cursor(last.path, offset, source[len(style) : -1], style, not last.has_key, True)


def _is_closed(quoted: re.Match[str] | None) -> bool:
    return bool(quoted and (quoted["double"] or quoted["single"]))


def _in_flow(path: KeyPath, offset: int, source: str) -> Cursor | None:
    parts: list[str | int | None] = []  # for each open collection; None while a mapping waits for a key
    seen: list[list[str]] = []
    for token in FLOW_TOKEN.finditer(source):
        word = token[0]
        if word in ("[", "{"):
            parts.append(0 if word == "[" else None)
            seen.append([])
        elif not parts:
            break
        elif word in ("]", "}"):
            del parts[-1], seen[-1]
        elif word == ",":
            parts[-1] = parts[-1] + 1 if isinstance(parts[-1], int) else None
        elif word == ":":
            parts[-1] = seen[-1][-1] if parts[-1] is None and seen[-1] else parts[-1]
        elif token["comment"]:
            continue
        elif token.end() == len(source):
            style, is_key = word[0] if word[0] in "\"'" else "", parts[-1] is None
            inner = (*path, *(part for part in parts if part is not None))
            return Cursor(inner, offset, word[len(style) : -1], style, is_key, not is_key, tuple(seen[-1]))
        elif not isinstance(parts[-1], str):
            seen[-1].append(word.strip("\"'"))
    return None
