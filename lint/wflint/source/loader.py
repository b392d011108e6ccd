"""Parse a file into a Document. Nothing here raises: what goes wrong becomes a problem of the document."""

import os
import re
from collections.abc import Iterator
from typing import Any

from ruamel.yaml import YAML
from ruamel.yaml.error import YAMLError

from wflint.source.builder import Refused, TreeBuilder
from wflint.source.diagnosis import ParseFailure, diagnose, misread_characters, stray_lines
from wflint.source.file import MAX_BYTES, Problem, SourceFile, Span
from wflint.source.nodes import Document, Mapping, Scalar

try:
    from ruamel.yaml.cyaml import CParser as _CParser  # type: ignore[attr-defined]
except ImportError:
    _CParser = None

_MAX_REPAIRS = 5
# GitHub takes these as text, but ruamel.yaml rejects them or reads them as line breaks.
_MISHANDLED = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\u2028\u2029\ufeff\ufffe\uffff\ud800-\udfff]")
_INDENTATION_OR_TAB = re.compile(r"(^[ \t]*(?=\S))|\t", re.MULTILINE)


def load(file: SourceFile) -> Document:
    document = Document(file)
    if problem := _unreadable(file):
        document.problems.append(problem)
        return document
    text, restore = _hide_mishandled(file.text)
    text, problems = stray_lines(file, text)
    for _ in range(_MAX_REPAIRS):
        try:
            document = _parse(file, text, restore)
            break
        except Refused as refusal:
            problems.append(refusal.problem)
            break
        except ParseFailure as failure:
            problem, repaired = diagnose(file, text, failure)
            # After a repair, an error with no known cause may be the repair's own doing.
            if repaired is not None or not problems:
                problems.append(problem)
            if repaired is None:
                break
            text = repaired
    document.problems[:0] = problems
    if file.undecodable_at is not None:
        span = Span(file, file.undecodable_at, file.undecodable_at + 1)
        message = f"the file is not valid {file.encoding.upper()}, so this character is lost"
        document.problems.append(Problem("encoding", span, message, "save the file as UTF-8"))
    if isinstance(document.root, Mapping):
        document.problems += misread_characters(document)
    elif not problems and _is_blank(document):
        document.root = None
        document.problems.append(_nothing_to_read(file))
    return document


def _unreadable(file: SourceFile) -> Problem | None:
    start = Span(file, 0, 0)
    if file.read_error:
        return Problem("yaml", start, f"the file cannot be read: {file.read_error}", "check its permissions or link")
    if file.is_too_large:
        message = f"the file is larger than {MAX_BYTES // 1_000_000} MB, which neither wflint nor GitHub reads"
        return Problem("limit", start, message, "split it, or move long scripts to files of their own")
    return None


def _is_blank(document: Document) -> bool:
    root = document.root
    return root is None or (isinstance(root, Scalar) and not root.text)


def _nothing_to_read(file: SourceFile) -> Problem:
    what = "every line of the file is commented out" if "#" in file.text else "the file is empty"
    help = "delete the file, or rename it so that it does not end in `.yml` or `.yaml`"
    return Problem("empty", file.line_span(1), f"{what}, and GitHub reports it as invalid", help)


def _hide_mishandled(text: str) -> tuple[str, dict[int, str]]:
    """Swap such characters for private-use ones, and say how to swap them back."""
    found = sorted(set(_MISHANDLED.findall(text)))
    if not found:
        return text, {}
    present = set(text)
    spare = (point for point in range(0xF0000, 0xFFFFE) if chr(point) not in present)
    restore = dict(zip(spare, found, strict=False))
    return text.translate({ord(character): point for point, character in restore.items()}), restore


def _parse(file: SourceFile, text: str, restore: dict[int, str]) -> Document:
    """Each parser rejects some valid YAML that the other reads, and both reject some tabs that only separate."""
    failure = None
    for events in _attempts(text):
        document = Document(file)
        try:
            TreeBuilder(document, restore).build(events)
            return document
        # ruamel.yaml lets the last three escape on malformed directives and escapes.
        except (YAMLError, AssertionError, ValueError, OverflowError) as error:
            failure = ParseFailure(error)
    assert failure is not None
    raise failure


def _attempts(text: str) -> Iterator[Iterator[Any]]:
    if _CParser is not None and not os.environ.get("WFLINT_PURE_YAML"):
        yield _c_events(text)
    yield YAML(typ="safe", pure=True).parse(text)
    if "\t" in text:
        yield YAML(typ="safe", pure=True).parse(_INDENTATION_OR_TAB.sub(_space_unless_indentation, text))


def _space_unless_indentation(match: re.Match[str]) -> str:
    return " " if match[1] is None else match[1]


def _c_events(text: str) -> Iterator[Any]:
    yield from iter(_CParser(text).get_event, None)
