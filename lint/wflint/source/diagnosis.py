"""Name the cause of broken YAML in a person's terms, at the line to change, which is often above the parser's own."""

import re
from itertools import islice

from wflint.source.failure import Diagnosis, ParseFailure
from wflint.source.file import Label, Problem, SourceFile, Span
from wflint.source.indentation import Parses, misplaced_line, undashed_line
from wflint.source.lines import QUOTED, Line
from wflint.source.lookalikes import CURLY, ODD_SPACES, curly_quote, odd_space, with_plain_spaces
from wflint.source.strays import blank_strays
from wflint.source.unquoted import bad_start, needs_quotes
from wflint.wording import code, plural


def diagnose(file: SourceFile, text: str, failure: ParseFailure, parses: Parses) -> Diagnosis:
    if strays := blank_strays(file, text):
        return Diagnosis(*strays)
    # These errors are noticed only once the parser has moved on.
    is_late = "could not find expected ':'" in failure.reason or "flow" in failure.context or "alias" in failure.context
    offset = min(failure.offset, len(text))
    line = Line(file, text, file.position(min(failure.context_offset, len(text)) if is_late else offset)[0])
    if found := _foreign_character(line, offset):
        return found
    if problem := _open_quote(line, offset, failure):
        return Diagnosis(problem)
    if found := _unquoted_value(line, offset, failure):
        following = next(line.below(), None)
        goes_on = following is not None and following.indent > line.column
        return found._replace(problem=found.problem._replace(replacement=None)) if goes_on else found
    return Diagnosis(_lost_character(line, failure) or _layout(line, failure, parses))


def _invalid(span: Span, message: str, help: str, *related: Label) -> Problem:
    return Problem("yaml", span, f"{message}, so GitHub refuses the file", help, related)


def _foreign_character(line: Line, offset: int) -> Diagnosis | None:
    file, text = line.file, line.source
    if marker := re.search(r"(?m)^(?:[<>]{7}(?: [^\r\n]*)?|={7})(?=\r?$)", text):
        message = "a merge conflict marker was left in the file"
        return Diagnosis(_invalid(Span(file, *marker.span()), message, "resolve the conflict and remove its markers"))
    last = Line(file, text, file.position(offset)[0])
    for near in (line, last, *islice(line.above(), 2)):
        if odd := re.match(rf"[ -]*+(?:[\w-]++: *+)?([{ODD_SPACES}])", text[near.start : near.span.end + 1]):
            span = Span(file, near.start + odd.start(1), near.start + odd.end(1))
            return Diagnosis(odd_space(span), with_plain_spaces(text))
    for near in (line, last):
        if near.text[near.indent : near.indent + 1] == "\t":
            span = Span(file, near.span.start, near.span.start + 1)
            return Diagnosis(_invalid(span, "this line is indented with a tab, which YAML forbids", "use spaces"))
    if curly := re.search(rf"(?:^|[,\[] *+)([{CURLY}])", line.value):
        start = line.value_span.start + curly.start(1)
        return Diagnosis(curly_quote(Span(file, start, start + 1)))
    if control := re.match("[\x00-\x08\x0e-\x1f]+", line.span.text):
        message = f"the control character U+{ord(control[0][0]):04X} stands outside any value"
        return Diagnosis(_invalid(line.span, message, "delete it"))
    return None


def _unquoted_value(line: Line, offset: int, failure: ParseFailure) -> Diagnosis | None:
    file, value, span = line.file, line.value, line.value_span
    start = line.source.rfind("${{", 0, offset + 3)
    end = line.source.find("}}", start) + 2
    if "flow" in failure.context and 0 <= start <= offset < end and "\n" not in line.source[start:end]:
        bare = Span(file, start, end)
        problem = needs_quotes(bare, f"{code(bare.text)} is unquoted inside `[ ]` or `{{ }}`, where braces are syntax")
        is_whole = re.search(r"(?:[\[,]|:\s)\s*$", line.source[max(0, start - 200) : start])
        is_whole = is_whole and re.match(r"\s*[,\]}]", line.source[end : end + 200])
        return Diagnosis(problem if is_whole else problem._replace(replacement=None), as_text=bare)
    if not value or not (line.key or line.is_item) or offset < span.start:
        return None
    if value[0] in "!*@`%":
        return Diagnosis(bad_start(span, line.key), as_text=span)
    if offset > span.end:
        return None
    if "alias" in failure.context and line.source[failure.context_offset] == "*":
        star = Span(file, failure.context_offset, failure.context_offset + 1)
        return Diagnosis(bad_start(star, None), as_text=star)
    if value[0] in "[{" and "flow" not in failure.context and "scalar" not in failure.context:
        return Diagnosis(bad_start(span, line.key), as_text=span)
    if value[0] in "|>":
        return Diagnosis(_invalid(span, f"text follows the `{value[0]}` of a block", "move it to the next line"))
    if (quoted := re.match(QUOTED, value)) and offset >= span.start + quoted.end():
        problem = needs_quotes(span, "the value goes on after its closing quote")
        if value[-1] == value[0] and not value[quoted.end() :][:1].isspace():
            help = "write a quote inside as `''`" if value[0] == "'" else 'write a quote inside as `\\"`'
            problem = problem._replace(help=help, replacement=None)
        return Diagnosis(problem, as_text=span)
    if "mapping values are not allowed" in failure.reason and line.key and value[0] not in "'\"":
        if value.endswith(":"):
            help = "if its last word is a key, move that to a line of its own; if not, quote the value"
            return Diagnosis(_invalid(span, "an unquoted value ends with a colon", help))
        return Diagnosis(needs_quotes(span, "an unquoted value holds `: `, which YAML reads as a key"), as_text=span)
    return None


def _open_quote(line: Line, offset: int, failure: ParseFailure) -> Problem | None:
    file, start = line.file, None
    if "escape" in failure.reason:
        at = max(line.source.rfind("\\", 0, offset + 1), 0)
        message = "a backslash in double quotes starts an unknown escape"
        return _invalid(Span(file, at, min(at + 2, len(file.text))), message, "double it, or use single quotes")
    if "quoted scalar" in failure.context:
        start = failure.context_offset
    # An open quote runs on to the next one, and the parser trips over what follows that.
    for above in line.above() if start is None else ():
        if above.value[:1] in ("'", '"') and (quoted := re.compile(QUOTED).match(line.source, above.value_span.start)):
            if line.start < quoted.end() <= offset:
                start = above.value_span.start
            break
    if start is None:
        return None
    span = Span(file, start, file.line_span(file.position(start)[0]).end)
    return _invalid(span, "this quote is never closed", "add the closing quote")


def _lost_character(line: Line, failure: ParseFailure) -> Problem | None:
    """A space, colon or dash that is missing on this line or above."""
    suspects = [line]
    for above in islice(line.above(), 1) if line.key else ():
        if "mapping values are not allowed" in failure.reason or (above.is_item and above.column == line.indent):
            suspects.insert(0, above)
    if header := _block_header(line):
        message = f"this line is indented too little to be part of the `{header.value[0]}` block above"
        help = "indent every line of the block at least as far as its first, and further than its key"
        return _invalid(line.span, message, help, header.value_span.label("the block starts here"))
    for suspect in suspects:
        if re.match(r"-[A-Za-z][\w-]*:", suspect.span.text):
            return _invalid(suspect.span, "the dash lacks the space after it", "write `- `")
        if not suspect.key and re.match(r"[\w-]+:\S", suspect.value):
            return _invalid(suspect.span, "the colon lacks the space after it", "write `key: value`")
        if not suspect.key and (suspect is not line or "could not find expected ':'" in failure.reason):
            message = "this line is neither `key: value` nor part of the value above"
            return _invalid(suspect.span, message, "add the colon, or indent the line to continue the value")
    return None


def _block_header(line: Line) -> Line | None:
    """The `key: |` that a line without a key has fallen out of."""
    least = None
    for above in () if line.key or line.is_item else line.above():
        if re.fullmatch(r"[|>][-+0-9]*", above.value) and (least is None or least > above.column):
            return above
        least = above.indent if least is None else min(least, above.indent)
    return None


def _layout(line: Line, failure: ParseFailure, parses: Parses) -> Problem:
    if "flow" in failure.context:
        span = Span(line.file, failure.context_offset, max(failure.context_offset, line.span.end))
        help = "add the missing bracket or comma, or quote the value"
        return _invalid(span, "this `[` or `{` is not closed where YAML expects it", help)
    is_stray_key = "mapping values are not allowed" in failure.reason
    if is_stray_key and not line.key:
        message = "this line continues an unquoted value but holds `: `, which YAML reads as a key"
        return _invalid(line.span, message, "quote the whole value, or make it a `>-` block")
    if not is_stray_key and "block" not in failure.context + failure.reason and "document start" not in failure.reason:
        reason = " ".join(filter(None, [failure.reason, failure.context]))
        return _invalid(line.span, f"this is not valid YAML ({reason})", "correct or quote it")
    conflict = line.span.label("YAML gives up here")
    if first := undashed_line(line):
        return _invalid(first.span, "the list's first entry lacks its dash", "start it with `- `", conflict)
    message = "this does not line up with the keys or list items around it"
    if found := misplaced_line(line, parses):
        culprit, shift = found
        help = f"{'indent' if shift > 0 else 'outdent'} it, probably by {plural(abs(shift), 'space')}"
        return _invalid(culprit.span, message, help, *([] if culprit is line else [conflict]))
    return _invalid(line.span, message, "check the indentation, and that each list item starts with `- `")
