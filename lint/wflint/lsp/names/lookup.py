"""Find what is named at a place."""

import re
from pathlib import Path

from wflint.api import Action, Facts, Workflow
from wflint.lsp.names.artifacts import add_artifacts, written_names
from wflint.lsp.names.index import VARIABLE, Index, Symbol
from wflint.lsp.names.keys import add_keys
from wflint.lsp.names.reads import add_reads
from wflint.lsp.names.variables import add_variables
from wflint.lsp.names.writes import add_outputs
from wflint.source.file import Span

_WORDS = (r"[\w-]+", r"\w+", r"(?<=\\n)[\w-]+")


def index_of(facts: Facts, start: Workflow | Action, word: str, is_artifact: bool = False) -> Index:
    index = Index(facts, start, word)
    if is_artifact:
        add_artifacts(index)
        return index
    for definition in index.files:
        add_keys(index, definition)
        add_reads(index, definition)
        add_outputs(index, definition)
        add_variables(index, definition)
    return index


def symbol_at(facts: Facts, path: Path, offset: int) -> Symbol | None:
    definition = facts.repository.definition(path)
    file = definition.file
    cursor, line = Span(file, offset, offset), file.line_span(file.position(offset)[0])
    # In `$NAME-suffix` and `${a:-NAME}` a hyphen ends the name, and in `'\nname='` an escape comes before it.
    found = (re.compile(each).finditer(file.text, line.start, line.end) for each in _WORDS)
    for word in dict.fromkeys(match[0] for each in found for match in each if match.start() <= offset <= match.end()):
        symbol = index_of(facts, definition, word).symbol_at(cursor)
        # On Windows a variable may be read in another letter case than it is set in.
        is_unset = symbol and symbol.kind == VARIABLE and not symbol.definitions
        for other in sorted({*re.findall(rf"(?i)\b{word}\b", file.text)} - {word}) if is_unset else ():
            if (meant := index_of(facts, definition, other).symbol_at(cursor)) and meant.definitions:
                return meant
        if symbol:
            return symbol
    for text in (text for step in definition.steps for text in written_names(step)):
        if text.text and text.span.contains(cursor):
            return index_of(facts, definition, text.text, is_artifact=True).symbol_at(cursor)
    return None
