"""Name the cause of broken YAML in a person's terms and, where it is certain, repair it so that linting goes on.

A repair keeps the text's length, so every offset still points into the real file.
"""

import re

from wflint.source.builder import negation_as_tag
from wflint.source.file import Problem, SourceFile, Span
from wflint.source.nodes import Document, Scalar, walk
from wflint.wording import code

_ODD_SPACES = "\u00a0\u2000-\u200b\u202f\u205f\u3000"
_CURLY = "\u2018\u2019\u201c\u201d"
_YAML_LINE = r"\s*(?:#|$|%|---|[{\[]|- |\?|[&!]\S*\s*$|(?:[^\s:]+|['\"].*['\"])\s*:(?:\s|$))"
_CONFLICT = r"(?m)^(?:<{7}|>{7})(?: .*)?\r?$"
_MAX_TITLE_LINES = 5


class ParseFailure(Exception):
    def __init__(self, error: Exception) -> None:
        mark, context_mark = getattr(error, "problem_mark", None), getattr(error, "context_mark", None)
        self.offset: int = mark.index if mark else 0
        self.context_offset: int = context_mark.index if context_mark else self.offset
        self.reason = str(getattr(error, "problem", None) or error)
        self.context = str(getattr(error, "context", None) or "")


def _replaced(text: str, span: Span, new: str) -> str:
    return text[: span.start] + new + text[span.end :]


def stray_lines(file: SourceFile, text: str) -> tuple[str, list[Problem]]:
    """Blank out a title above the workflow and Markdown fences around it."""
    strays: list[Span] = []
    for match in re.finditer(r"[^\r\n]+", text):
        if re.match(_YAML_LINE, match[0]):
            if match[0].strip() and not match[0].lstrip().startswith("#"):
                break
        elif len(strays) == _MAX_TITLE_LINES or re.match(_CONFLICT, match[0]) or match[0][0].isspace():
            return text, []
        else:
            strays.append(Span(file, *match.span()))
    else:
        return text, []
    if strays and match[0][0].isspace():
        return text, []  # the stray line is a key that lost its colon
    if "```" in text and (closing := re.search(r"(?m)^```[ \t]*(?=\s*\Z)", text)):
        strays.append(Span(file, *closing.span()))
    if not strays:
        return text, []
    for span in strays:
        text = _replaced(text, span, " " * len(span.text))
    what = "the Markdown fence" if strays[0].text.startswith("```") else "the stray line"
    message = f"{what} {code(strays[0].text)} is not YAML, so GitHub refuses the file"
    related = tuple(span.label("nor is this") for span in strays[1:])
    return text, [Problem("yaml", strays[0], message, "delete it, or make it a comment with `#`", related)]


def diagnose(file: SourceFile, text: str, failure: ParseFailure) -> tuple[Problem, str | None]:
    """The problem behind a parse error, and the repaired text if there is one."""
    if marker := re.search(_CONFLICT, text):
        span = file.line_span(file.position(marker.start())[0])
        message = "a merge conflict marker was left in the file, so it is not valid YAML"
        return Problem("yaml", span, message, "resolve the conflict and remove its markers"), None
    offset = min(failure.offset, len(text))
    number = file.position(offset)[0]
    line = file.line_span(number)
    if odd := re.search(rf"(?m)(?:^[ -]*|:)([{_ODD_SPACES}])", text[: line.end]):
        return _odd_space(Span(file, *odd.span(1))), re.sub(f"[{_ODD_SPACES}]", " ", text)
    if tab := re.match(r" *(\t)", line.text):
        span = Span(file, line.start + tab.start(1), line.start + tab.end(1))
        message = "this line is indented with a tab, which YAML forbids, so GitHub refuses the file"
        return Problem("yaml", span, message, "indent with spaces"), None
    if negated := re.search(r"\bif:\s+(![^!\s].*?|! .*?)(?:\s+#.*|\s*)$", text[line.start : line.end]):
        span = Span(file, line.start + negated.start(1), line.start + negated.end(1))
        return negation_as_tag(span), None
    if "flow" in failure.context and (bare := _expression_around(file, offset)):
        message = f"{code(bare.text)} is unquoted inside `[ ]` or `{{ }}`, where its braces are YAML syntax"
        return Problem("yaml", bare, f"{message}, so GitHub refuses the file", "put the value in double quotes"), None
    if curly := re.search(rf"(?:[:\-,\[]\s*)([{_CURLY}])", line.text):
        return _curly_quote(Span(file, line.start + curly.start(1), line.start + curly.end(1))), None
    return _plain_words(file, offset, failure), None


def _expression_around(file: SourceFile, offset: int) -> Span | None:
    start = file.text.rfind("${{", 0, offset + 3)
    end = file.text.find("}}", start) + 2
    return Span(file, start, end) if 0 <= start <= offset < end else None


def _odd_space(span: Span) -> Problem:
    message = f"a no-break or other special space (U+{ord(span.text):04X}) stands where YAML needs an ordinary one"
    return Problem("yaml", span, f"{message}, so GitHub misreads the file", "retype the spaces on this line")


def _curly_quote(span: Span) -> Problem:
    message = f"the curly quote {span.text} is not a YAML quote, so it becomes part of the value"
    return Problem("yaml", span, message, "use a straight quote: ' or \"")


def _plain_words(file: SourceFile, offset: int, failure: ParseFailure) -> Problem:
    reason, context = failure.reason, failure.context
    if "mapping values are not allowed" in reason:
        message = "a `: ` stands in the middle of an unquoted value"
        help = "quote the value, or put the key on a line of its own at the right indentation"
    elif "quoted scalar" in context and ("end of stream" in reason or "document separator" in reason):
        offset, message, help = failure.context_offset, "this quote is never closed", "add the closing quote"
    elif "escape" in reason:
        message, help = "a backslash in double quotes starts an unknown escape", "double it, or use single quotes"
    elif "could not find expected ':'" in reason:
        offset, message = failure.context_offset, "this line is neither `key: value` nor part of the value above"
        help = "add the colon and a space, or indent the line to continue the value"
    elif "flow" in context:
        offset, message = failure.context_offset, "this `[` or `{` is not closed where YAML expects it"
        help = "add the missing bracket or comma, or quote the value"
    elif "cannot start any token" in reason or "alias" in context:
        message, help = f"a value cannot start with {code(file.text[offset : offset + 1])}", "quote the value"
    elif "block" in context or "document start" in reason:
        message = "this does not line up with the keys or list items above it"
        help = "check the indentation, a missing `- `, and text after a closing quote"
    else:
        message, help = " ".join(filter(None, [reason, context])), "correct the YAML here"
    line = file.line_span(file.position(offset)[0])
    return Problem("yaml", Span(file, offset, max(offset, line.end)), f"invalid YAML: {message}", help)


def misread_characters(document: Document) -> list[Problem]:
    """Word-processor characters that parse, but not as they look."""
    file = document.file
    if file.text.isascii() or document.root is None or not re.search(f"[{_ODD_SPACES}{_CURLY}]", file.text):
        return []
    problems: dict[str, Problem] = {}
    for path, key, node in walk(document.root):
        if key is not None and not key.style and (odd := re.search(f"^[{_ODD_SPACES}]|:[{_ODD_SPACES}]", key.text)):
            problems.setdefault("space", _odd_space(key.span_of(odd.end() - 1, odd.end())))
        is_prose = path[-1:] in (("name",), ("description",), ("run-name",), ("run",))
        if isinstance(node, Scalar) and not node.style and not is_prose:
            if odd := re.match(rf"[\w-]+:[{_ODD_SPACES}]", node.text):
                problems.setdefault("space", _odd_space(node.span_of(odd.end() - 1, odd.end())))
            elif re.fullmatch(f"[{_CURLY}]\\S*[{_CURLY}]", node.text):
                problems[str(node.start)] = _curly_quote(node.span_of(0, 1))
    return list(problems.values())
