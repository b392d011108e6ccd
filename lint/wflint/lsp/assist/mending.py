"""Read a file that does not parse, by blanking what is unfinished. All else keeps its offsets."""

import re
from pathlib import Path

from wflint.catalog import github
from wflint.lsp.assist.cursor import FLOW_TOKEN
from wflint.lsp.assist.layout import Written, read_layout
from wflint.model.workflow import Action, Workflow
from wflint.project.project import Project, analysis
from wflint.source.file import SourceFile
from wflint.source.lines import QUOTED
from wflint.source.loader import load
from wflint.source.nodes import Document, Mapping
from wflint.source.severity import Severity

_MAX_PASSES = 5
_COMMENT = r"\s#[^\r\n]*+"


def is_sound(document: Document) -> bool:
    """Whether it was read as it is written, and not by a guess at a mistake."""
    faults = (each for each in document.problems if each.kind == "yaml" and each.severity in (None, Severity.ERROR))
    return isinstance(document.root, Mapping) and not any(faults)


@analysis
def readable_definition(project: Project, path: Path) -> Workflow | Action:
    definition = project.repository.definition(path)
    if is_sound(definition.document):
        return definition
    document = mended(definition.file)
    is_action = isinstance(definition, Action)
    return Action(document) if is_action else Workflow(document, github.events()["events"].keys())


def readable_document(file: SourceFile) -> Document:
    document = load(file)
    return document if is_sound(document) else mended(file)


def mended(file: SourceFile) -> Document:
    layout, characters = read_layout(file.text), list(file.text)
    holders = {each.path[:size] for each in layout for size in range(len(each.path))}

    def blank(start: int, end: int) -> None:
        characters[start:end] = re.sub(r"[^\r\n]", " ", file.text[start:end])

    for each in layout:
        if not each.is_aligned or (not each.has_key and each.path in holders):
            blank(each.start, each.end)
        elif not _is_finished(file.text, each):
            cut, closers = _closed_early(file.text[each.value : each.end])
            blank(each.value + cut, each.end)
            characters[each.value + cut : each.value + cut + len(closers)] = closers
    for _ in range(_MAX_PASSES):
        document = load(file.with_text("".join(characters)))
        if document.root is not None or not document.problems:
            break
        line = file.line_span(document.problems[-1].span.line)
        blank(line.start, line.end)
    return document


def _closed_early(value: str) -> tuple[int, str]:
    """How much of an open flow collection to keep, and the brackets that close it in the room that is left."""
    closers, found = "", (0, "")
    for token in FLOW_TOKEN.finditer(value) if value[0] in "[{" else ():
        word = token[0]
        closers = {"[": "]" + closers, "{": "}" + closers, "]": closers[1:], "}": closers[1:]}.get(word, closers)
        if not closers or word.startswith("${{"):
            break
        at = token.start() if word == "," else token.end()
        if word in ("[", "{", ",") and re.fullmatch(rf"[^\r\n]{{{len(closers)}}}", value[at : at + len(closers)]):
            found = at, closers
    return found


def _is_finished(text: str, written: Written) -> bool:
    value = text[written.value : written.end]
    if value[:1] in ("", "|", ">"):
        return True
    if value[0] in "\"'":
        return re.fullmatch(rf"(?:{QUOTED})(?:\s*?{_COMMENT})*\s*", value, re.DOTALL) is not None
    if value[0] in "[{":
        bare = re.sub(f"{QUOTED}|{_COMMENT}", "", value, flags=re.DOTALL).rstrip()
        is_balanced = bare.count("[") == bare.count("]") and bare.count("{") == bare.count("}")
        return is_balanced and bare[-1] in "]}" and not re.search(r"\$\{\{", bare)
    if value[0] == "*":
        return re.search(rf"&{re.escape(value.split()[0][1:])}\s", text[: written.value]) is not None
    return value[0] not in "@`%,]}" and not re.search(r":(?:\s|$)", re.sub(_COMMENT, "", value))
