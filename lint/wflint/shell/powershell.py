"""A light reading of PowerShell and cmd scripts: enough to tell code from strings and comments."""

import re
from collections.abc import Iterator, Sequence
from functools import cached_property, lru_cache
from typing import NamedTuple

from wflint.shell.masking import masked

_POWERSHELL_TEXT = (
    r"""(?s)(?P<comment><\#.*?(?:\#>|\Z)|(?<![^\s;(])\#[^\n]*)|(?P<raw>@'\n.*?(?:\n'@|\Z)|'[^']*+'?|`[^\n])"""
    r"""|@"\n.*?(?:\n"@|\Z)|"(?>(?:[^"`]++|`.)*)"?"""
)
_CMD_TEXT = r"""(?im)(?P<comment>^[ \t]*(?:@?rem\b|::)[^\n]*)|(?P<raw>\^[^\n])|"[^"\n]*"?"""


class Line(NamedTuple):
    """A statement outside all brackets, with the lines that continue it. `code` starts at `start`."""

    start: int
    end: int
    code: str


class WindowsScript:
    """`code` has strings and comments blanked out. `expanded` keeps the strings in which variables are read."""

    def __init__(self, text: str, is_cmd: bool) -> None:
        self.text = text
        self.is_cmd = is_cmd
        self.continuation = "^" if is_cmd else "`"
        self._pattern = _CMD_TEXT if is_cmd else _POWERSHELL_TEXT
        self._is_all_code = not is_cmd and not any(mark in text for mark in "#'\"`")
        self.code = text if self._is_all_code else re.sub(self._pattern, _blank, text)

    @cached_property
    def expanded(self) -> str:
        return self.text if self._is_all_code else re.sub(self._pattern, _blank_unless_expanded, self.text)

    @cached_property
    def lines(self) -> list[Line]:
        found: list[Line] = []
        depth, is_continued = 0, False
        for match in re.finditer(r"\S(?:[^\n]*\S)?", self.code):
            if not depth and not is_continued:
                found.append(Line(*match.span(), match[0]))
            else:
                found[-1] = found[-1]._replace(end=match.end())
            depth = max(0, depth + sum(map(match[0].count, "({")) - sum(map(match[0].count, ")}")))
            is_continued = match[0].endswith((self.continuation, " \\", "|", ",", "&&", "=", " +"))
        return found

    def mentions_of(self, pattern: str) -> Iterator[re.Match[str]]:
        return re.finditer(pattern, self.expanded, re.IGNORECASE)

    @cached_property
    def env_assignments(self) -> list[re.Match[str]]:
        """The first group of each is the variable's name."""
        return list(self.mentions_of(r'\bset[ \t]+"?(\w+)=' if self.is_cmd else r"\$\{?env:(\w+)\}?[ \t]*\+?=(?!=)"))


def _blank(match: re.Match[str]) -> str:
    return (" " if match.lastgroup == "comment" else "_") * len(match[0])


def _blank_unless_expanded(match: re.Match[str]) -> str:
    return _blank(match) if match.lastgroup else re.sub("`.", "__", match[0])


@lru_cache(maxsize=256)
def read_windows_script(text: str, placeholders: Sequence[tuple[int, int]], is_cmd: bool) -> WindowsScript:
    return WindowsScript(masked(text, placeholders), is_cmd)
