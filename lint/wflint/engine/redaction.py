"""Keep credentials that are written in a file out of every output."""

import re

from wflint.catalog.security import secrets_table
from wflint.project.kept import kept
from wflint.queries.security.credentials import written_credentials
from wflint.source.nodes import Document

_PIECE = 8  # so many characters in a row identify a token, and are more than a word such as a weak password
_WORD = r"""(?:"([^"$`\r\n]+)"|'((?:(?!\$\{\{)[^'\r\n])+)'|([^\s"'$`|;&<>()\\-][^\s"'$`|;&<>()]*)(?![^\s"'`|;&<>)]))"""
_SAME_COMMAND = r"(?:[^\r\n|;&]|\\\r?\n){0,400}?"
# Where a literal is a password by its place alone: a word that must be in the text, and a pattern that captures it.
_PLACES = (
    ("://", r"""://[^\s/:@]{0,200}:([^\s/$"'`]+)@"""),
    ("://", r"""://([\w-]{20,})(?::[\w-]*)?@"""),
    ("login", rf"\blogin\b{_SAME_COMMAND}\s-p[ \t=]*{_WORD}"),
    ("sshpass", rf"\bsshpass[ \t]+-p[ \t]*{_WORD}"),
    ("--password", rf"--password[ \t=]+{_WORD}"),
    ("--password-stdin", rf"\b(?:echo(?: -n)?|printf(?: \S*%s\S*)?) {_WORD}[ \t]*\|{_SAME_COMMAND}--password-stdin"),
    ("--password-stdin", rf"--password-stdin{_SAME_COMMAND}<<<[ \t]*{_WORD}"),
    ("curl", rf"""\bcurl\b{_SAME_COMMAND}\s(?:-u|--user)[ \t=]*["']?[^\s:]{{0,200}}:([^\s"'$`]+)(?![^\s"'`])"""),
)
_LEAD = 3  # characters before such a password, by which it is known in a message that cuts the command short


def _by_place(text: str) -> list[tuple[int, int]]:
    matches = (match for word, pattern in _PLACES if word in text for match in re.finditer(pattern, text))
    return [match.span(match.lastindex or 0) for match in matches]


def _by_shape(text: str) -> list[tuple[int, int]]:
    """Tokens, whatever stands before them: an escape such as `\\n` or `%3D` ends in a letter."""
    shapes = secrets_table()["token_shapes"]
    patterns = (f"{re.escape(start)}({each['rest']})" for each in shapes for start in each["starts"] if start in text)
    found = (match.span(match.re.groups) for pattern in patterns for match in re.finditer(pattern, text))
    # A long name such as `max_highs_and_lows_of_the_suite` holds a token's prefix by chance.
    return [
        (start, end)
        for start, end in found
        if text[start:end] != text[start:end].lower() or _has_digit(text[start:end])
    ]


@kept
def _suspects(document: Document) -> tuple[list[tuple[int, int]], list[tuple[int, int]]]:
    return _by_shape(document.file.text), _by_place(document.file.text)


def _has_digit(text: str) -> bool:
    return any(map(str.isdigit, text))


def _starred(text: str, stretches: list[tuple[int, int]]) -> str:
    shown = list(text)
    for start, end in stretches:
        shown[start:end] = "*" * (end - start)
    return "".join(shown)


def without_credentials(text: str) -> str:
    """For text that comes from no parsed file, such as an argument: what is a credential on its face is starred out."""
    return _starred(text, _by_shape(text) + _by_place(text))


class Redactor:
    """It hides more than a rule would report, since a star too many costs little."""

    def __init__(self, documents: list[Document]) -> None:
        self._reported, self._suspected = _Credentials(), _Credentials()
        for document in documents:
            text, (by_shape, by_place) = document.file.text, _suspects(document)
            for found in written_credentials(document):
                self._reported.add(text, found.span.start, found.span.end, found.value, found.is_token)
            for start, end in by_shape:
                self._suspected.add(text, start, end, text[start:end], is_token=True)
            for start, end in by_place:
                self._suspected.add_in_place(text, start, end)

    def mask(self, text: str) -> str:
        """`text` with each credential starred out, in any case and even if cut short. Its length is kept."""
        one, other = self._reported.mask(text), self._suspected.mask(text)
        return one if other == text else "".join(a if b != "*" else b for a, b in zip(one, other, strict=True))

    def mask_reported(self, text: str) -> str:
        """As `mask`, for only those that a rule reports. Stored digests are made of this, so it must not grow."""
        return self._reported.mask(text)


class _Credentials:
    def __init__(self) -> None:
        self._lines: dict[str, str] = {}
        self._pieces: set[str] = set()
        self._passwords: set[str] = set()
        self._led: set[tuple[str, str]] = set()

    def add(self, text: str, start: int, end: int, value: str, is_token: bool) -> None:
        self._star_lines(text, start, end)
        value = value.lower()
        if is_token:
            self._pieces |= {value[at : at + _PIECE] for at in range(len(value) - _PIECE + 1)}
        else:
            self._passwords |= {" ".join(each.split()) for each in (value, *value.splitlines())} - {""}

    def add_in_place(self, text: str, start: int, end: int) -> None:
        """One that is often an ordinary word, as in `postgres://postgres:postgres@db`, counts only in its place."""
        self._star_lines(text, start, end)
        lead, value = (
            re.sub(r"\s+", " ", each).lower() for each in (text[max(0, start - 80) : start], text[start:end])
        )
        self._led.add((lead[-_LEAD:], value))
        if len(value) >= _PIECE and not value.isalpha():
            self._passwords.add(value)

    def _star_lines(self, text: str, start: int, end: int) -> None:
        first = max(text.rfind("\n", 0, start), text.rfind("\r", 0, start)) + 1
        for line in re.compile(r"[^\r\n]+").finditer(text, first):
            if line.start() >= end:
                break
            shown = self._lines.get(line[0], line[0])
            left, right = max(0, start - line.start()), min(len(shown), end - line.start())
            self._lines[line[0]] = shown[:left] + re.sub(r"\S", "*", shown[left:right]) + shown[right:]

    def mask(self, text: str) -> str:
        if not self._lines:
            return text
        lowered = "".join(character.lower()[0] for character in text)
        shown = "".join(self._lines.get(line, line) for line in re.split(r"([\r\n])", text))
        stretches = [(at, at + _PIECE) for at in range(len(text)) if lowered[at : at + _PIECE] in self._pieces]
        stretches += [stretch for password in self._passwords for stretch in _places(password, lowered)]
        for lead, value in self._led:
            for match in re.finditer(f"(?<={re.escape(lead)})(?={re.escape(value[0])})", lowered):
                rest = lowered[match.end() :]
                kept = value if rest.startswith(value) else rest.partition("...")[0]
                stretches += [(match.end(), match.end() + len(kept))] if value.startswith(kept) else []
        return _starred(shown, stretches)


def _places(password: str, text: str) -> list[tuple[int, int]]:
    """A short one may be an ordinary word, so it counts only where it is quoted or stands as a password."""
    pattern = re.escape(password)
    if len(password) < _PIECE:
        pattern = rf"""(?:^|(?<=[`'"])|(?<=password: )){pattern}(?![^`'"\s,}}])"""
    found = [match.span() for match in re.finditer(pattern, text)]
    for cut in re.finditer(r"\.\.\.", text):
        sizes = range(min(len(password), cut.start()), 1, -1)
        size = next((size for size in sizes if text.endswith(password[:size], 0, cut.start())), 0)
        found.append((cut.start() - size, cut.start()))
    return found
