"""What can be written at one place of a workflow, an action or the config, even if the file does not parse."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from wflint.api import Facts
from wflint.expr.values import to_text
from wflint.lsp.assist.cursor import Cursor, cursor_at
from wflint.lsp.assist.mending import readable_definition, readable_document
from wflint.lsp.assist.places import is_assisted, is_config
from wflint.lsp.assist.showing import Writer, discreet
from wflint.lsp.completion.config import ConfigPlace
from wflint.lsp.completion.expressions import expression_offers, typed_expression
from wflint.lsp.completion.offer import Offer, Vocabulary
from wflint.lsp.completion.structure import DefinitionPlace
from wflint.source.nodes import Document
from wflint.source.scalars import parse_number

_Found = tuple[Offer, str, int, int]  # with the text to insert, and what that replaces
_NAME, _VALUE = re.compile(r"[\w-]*"), re.compile(r"""[^\s,\]}"']*""")


class Completion(NamedTuple):
    """`text` replaces `start` to `end`. `kind` is one of the protocol's, and only `documentation` is Markdown."""

    label: str
    kind: str
    detail: str
    text: str
    start: int
    end: int
    documentation: str = ""


def complete(facts: Facts, path: Path, offset: int, as_config: bool = False) -> list[Completion]:
    """The likeliest first. The editor narrows them down by what has been typed."""
    file = facts.repository.source(path)
    cursor = cursor_at(file.text, offset) if is_assisted(file, as_config) else None
    if cursor is None:
        return []
    dry_run = discreet(facts)
    place: Vocabulary
    document: Document
    if as_config or is_config(path):
        document = readable_document(file)
        place = ConfigPlace(dry_run, document, cursor)
    else:
        definition = readable_definition(facts, path)
        document, place = definition.document, DefinitionPlace(dry_run, definition, cursor.path)
    found = list(_in_expression(place, cursor, file.text) or _in_structure(place, cursor, file.text))
    writer = Writer(dry_run, file, document)
    completions: dict[str, Completion] = {}
    for (label, kind, detail, about, _), text, start, end in found:
        if label and text not in completions and writer.line(label, len(label)) == label:
            about = about and writer.prose(about)
            completions[text] = Completion(label, kind, detail and writer.line(detail), text, start, end, about)
    return list(completions.values())


def _end_of(word: re.Pattern[str], text: str, offset: int) -> int:
    match = word.match(text, offset)
    return match.end() if match else offset


def _in_expression(place: Vocabulary, cursor: Cursor, text: str) -> Iterator[_Found] | None:
    """None outside an expression."""
    source = typed_expression(cursor, place.is_condition)
    if source is None:
        return None
    word, offers = expression_offers(source, place.expressions())
    start, is_text = cursor.offset - len(word), source.count("'") % 2
    end = _end_of(_VALUE if is_text else _NAME, text, cursor.offset)
    is_called = text.startswith("(", end)
    return ((each, each.label + _brackets(each) * (not is_called), start, end) for each in offers)


def _brackets(offer: Offer) -> str:
    return "" if offer.kind != "function" else "()" if offer.detail.endswith("()") else "("


def _in_structure(place: Vocabulary, cursor: Cursor, text: str) -> Iterator[_Found]:
    if cursor.style in ("|", ">") or re.search(r"[\r\n]|^\$\{|:$", cursor.typed):
        return
    start, end = cursor.offset - len(cursor.typed), _end_of(_VALUE, text, cursor.offset)
    key_end = start + len(text[start:end].partition(":")[0])
    has_colon = re.compile(r"""["']?[ \t]*:(?:\s|$)""").match(text, key_end) is not None
    keys: list[Offer] = []
    if cursor.may_be_key and key_end >= cursor.offset:
        keys = place.keys(text[start:key_end] if has_colon else "")
        for key in (each for each in keys if each.label not in cursor.beside):
            # In a flow mapping, where a key cannot be a value too, the value follows on the same line.
            colon = "" if has_colon or cursor.style else ":" if key.takes_block and cursor.may_be_value else ": "
            yield key, _quoted(key.label, cursor) + colon, start, key_end
    if cursor.may_be_value and not (cursor.may_be_key and (keys or has_colon or place.has_keys)):
        new = (each for each in place.values(cursor.typed, text[start:end]) if each.label not in cursor.beside)
        yield from ((each, _quoted(each.label, cursor), start, end) for each in new)


def _quoted(text: str, cursor: Cursor) -> str:
    """So that YAML reads it back as it is."""
    if cursor.style == '"':
        return text.replace("\\", "\\\\").replace('"', '\\"')
    is_misread = (number := parse_number(text)) is not None and to_text(number) != text
    if not cursor.style and not is_misread and re.fullmatch(r"[\w./$][\w./$@=+() -]*", text):
        return text
    inner = text.replace("'", "''")
    return inner if cursor.style else f"'{inner}'"
