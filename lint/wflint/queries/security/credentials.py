"""Credentials that are written out in a file. Tokens are found in the raw text, so it need not parse."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from wflint.catalog import entries
from wflint.catalog.security import secrets_table
from wflint.model.workflow import Definition
from wflint.project.kept import kept
from wflint.source.file import Problem, SourceFile, Span
from wflint.source.nodes import Document, Node, Scalar, walk
from wflint.source.severity import Severity

# The end of a word, and not that of an escape such as `\n` or `%3D`.
_INSIDE_WORD = r"[^\W_](?<!\\[nrt])(?<!%[0-9A-Fa-f]{2})(?<!\\x[0-9A-Fa-f]{2})(?<!\\u[0-9A-Fa-f]{4})\Z"


class Written(NamedTuple):
    """`span` and `value` leave out a token's public prefix. `kind` is for messages."""

    span: Span
    value: str
    kind: str
    is_token: bool

    @property
    def is_placeholder(self) -> bool:
        return self.is_token and (len(set(self.value.lower())) < 8 or "example" in self.value.lower())


@kept
def written_credentials(document: Document) -> list[Written]:
    file = document.file
    found = list(_tokens(file))
    if "password" in file.text.lower():
        passwords = _parsed_passwords(document.root) if document.root else ()
        found += passwords
        # A duplicate key or a parse error keeps text out of the tree, but not out of an excerpt.
        if document.root is None or document.problems:
            found += [each for each in _raw_passwords(file) if not any(each.span.overlaps(o.span) for o in found)]
    return found


def check_credentials(_: object, definition: Definition) -> Iterator[Problem]:
    found = [each for each in written_credentials(definition.document) if not each.is_placeholder]
    for each in found:
        if each.is_token or not any(other.is_token and each.span.overlaps(other.span) for other in found):
            yield Problem(
                "hardcoded-credential",
                each.span,
                f"{each.kind} is written out here, so everyone who can read the repository has it",
                "revoke it, store the new one as a secret, and read it with `${{ secrets.NAME }}`",
                severity=None if each.is_token else Severity.WARNING,
            )


def _tokens(file: SourceFile) -> Iterator[Written]:
    for shape in secrets_table()["token_shapes"]:
        for start in (start for start in shape["starts"] if start in file.text):
            for match in re.finditer(f"{re.escape(start)}({shape['rest']})", file.text):
                first, last = match.span(match.re.groups)
                if not re.search(_INSIDE_WORD, file.text[max(0, match.start() - 6) : match.start()]):
                    yield Written(Span(file, first, last), file.text[first:last], shape["kind"], True)


def _parsed_passwords(root: Node) -> Iterator[Written]:
    for path, key, node in walk(root):
        uses = node.get("uses")
        action = entries.action(uses.text.partition("@")[0].lower()) if isinstance(uses, Scalar) else entries.UNKNOWN
        if name := action.get("security", {}).get("password"):
            yield from _password(node.get("with", name))
        elif key and key.text.lower() == "password" and str(path[-2:-1] and path[-2]).lower() == "credentials":
            yield from _password(node)


def _password(node: Node | None) -> Iterator[Written]:
    if isinstance(node, Scalar) and node.value is not None and node.text.strip() and "{{" not in node.text:
        yield Written(node.span_of(0, len(node.text.rstrip())), node.text, "a registry password", False)


def _raw_passwords(file: SourceFile) -> Iterator[Written]:
    pattern = (
        r"""(?i)\bpassword['"]?[ \t]*:[ \t]*(?:"([^"\r\n]+)|'([^'\r\n]+)|([^\s#|>][^\r\n]*?)(?=[ \t]+#|\s*$|[\r\n]))"""
    )
    for match in re.finditer(pattern, file.text):
        group, before = match.lastindex or 0, file.text[max(0, match.start() - 400) : match.start()].lower()
        if "{{" not in match[group] and ("credentials" in before or "login" in before):
            yield Written(Span(file, *match.span(group)), match[group], "a registry password", False)
