"""The edits that suppress a finding from the editor."""

from wflint.source.edits import Edit
from wflint.source.file import Span
from wflint.source.nodes import Document


def suppress_here(document: Document, rule_id: str, offset: int) -> Edit:
    """A comment above the key that holds the finding. Inside a value it could change that value."""
    file = document.file
    entries = document.entries_at(offset)
    line = file.line_span(file.position(entries[-1].key.start if entries else offset)[0])
    indent = line.text[: len(line.text) - len(line.text.lstrip(" "))]
    return Edit(Span(file, line.start, line.start), f"{indent}# wflint: ignore[{rule_id}]{file.newline}")


def suppress_in_file(document: Document, rule_id: str) -> Edit:
    return Edit(Span(document.file, 0, 0), f"# wflint: ignore-file[{rule_id}]{document.file.newline}")
