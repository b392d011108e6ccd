"""Values that need quotes, because YAML takes one of their characters for syntax."""

import json

from wflint.source.file import Problem, Span
from wflint.wording import code

_READ_AS = {"!": "a tag", "*": "an alias", "&": "an anchor", "[": "a list", "{": "a mapping"}


def needs_quotes(span: Span, cause: str) -> Problem:
    quoted = json.dumps(span.text, ensure_ascii=False)
    message = f"{cause}, so GitHub refuses the file"
    return Problem("yaml", span, message, "put the whole value in quotes", replacement=quoted)


def bad_start(span: Span, key: str | None) -> Problem:
    """A value whose first character YAML reads as syntax."""
    first = span.text[0]
    if first in _READ_AS:
        cause = f"YAML reads the leading `{first}` of {code(span.text)} as the start of {_READ_AS[first]}"
    else:
        cause = f"an unquoted value cannot start with {first!r}"
    problem = needs_quotes(span, cause)
    if first == "!" and key == "if" and "${{" not in span.text:
        wrapped = f"${{{{ {span.text} }}}}"
        return problem._replace(help=f"write {code(wrapped)}, or quote the value", replacement=wrapped)
    return problem
