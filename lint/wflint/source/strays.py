"""Text around a workflow that came along when it was pasted: a title above it, or Markdown."""

import re

from wflint.source.file import Problem, SourceFile, Span
from wflint.wording import code

_YAML_LINE = r"\s*(?:%|---|[{\[]|- |\?|[&!]\S*\s*$|(?:[^\s:]+|['\"].*['\"])\s*:(?:\s|$))"
# A key that lost its colon or the space after it, or a conflict marker, is a mistake of another kind.
_DAMAGED_LINE = r"[a-z][\w-]+:(?!//)|(?:name|on) \S|<{7}"
_MAX_TITLE_LINES = 5


def blank_strays(file: SourceFile, text: str) -> tuple[Problem, str] | None:
    """One problem for all such text, and the file with spaces in its place."""
    fences = [Span(file, *match.span()) for match in re.finditer(r"(?m)^```[^\r\n]*", text)]
    strays = _around_fences(file, text, fences) if fences else _titles(file, text)
    if not strays:
        return None
    pieces, at = [], 0
    for span in strays:
        pieces += [text[at : span.start], re.sub(r"[^\r\n]", " ", span.text)]
        at = span.end
    first, *rest = fences[:2] or strays
    what = "this Markdown fence" if fences else f"the stray line {code(first.text)}"
    help = (
        "delete it and all that is not part of the workflow" if fences else "delete it, or make it a comment with `#`"
    )
    message = f"{what} is not YAML, so GitHub refuses the file"
    related = tuple(span.label("nor is this") for span in rest)
    return Problem("yaml", first, message, help, related), "".join([*pieces, text[at:]])


def _around_fences(file: SourceFile, text: str, fences: list[Span]) -> list[Span]:
    only_closes = len(fences) == 1 and re.search(r"(?m)^(?:jobs|runs):", text[: fences[0].start])
    before = [] if only_closes else [Span(file, 0, fences[0].end)]
    return before + [Span(file, fence.start, len(text)) for fence in fences[len(before) :][:1]]


def _titles(file: SourceFile, text: str) -> list[Span]:
    titles: list[Span] = []
    for match in re.finditer(r"[^\r\n]+", text):
        line = match[0]
        if line.isspace() or line.lstrip().startswith("#"):
            continue
        if re.match(_YAML_LINE, line):
            # Above an indented line, it is a key that lost its colon.
            return [] if line[0].isspace() else titles
        if len(titles) == _MAX_TITLE_LINES or re.match(_DAMAGED_LINE, line):
            return []
        titles.append(Span(file, match.end() - len(line.lstrip()), match.end()))
    return []
