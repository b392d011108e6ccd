"""Step over bash's tokens, quotes and heredocs, for `grammar.py`."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple, NoReturn

_MAX_NESTING = 60
_QUOTE_NAMES = {'"': "double quote", "'": "single quote", "`": "backtick"}


class Flaw(NamedTuple):
    """With `is_heredoc`, the shell goes on, but takes the rest of the script for text."""

    start: int
    end: int
    message: str
    help: str
    is_heredoc: bool = False


class Malformed(Exception):
    def __init__(self, flaw: Flaw) -> None:
        self.flaw = flaw


class Unsure(Exception):
    """Shells or their versions differ here."""


class Scanner:
    def __init__(self, text: str) -> None:
        self.text = text
        self.at = 0
        self.substitutions = 0
        self.missed_delimiter: Flaw | None = None
        self.runaway_quote: Flaw | None = None  # the likely cause of an error further down
        self._depth = 0
        self._heredocs: list[tuple[str, bool]] = []
        self._token = re.compile(
            r"(?>(?:[ \t]|\\\n)*)(?:#[^\n]*)?(;;&|;;|;&|&&|\|\||\|&|&>|[;&|()<>\n]|(?:[^ \t\n;&|()<>\\]|\\.)*)"
        )
        self._redirection = re.compile(r"(?:\d+|\{\w+\})?(<<<|<<-|<<|<>|<&|>&|>>|>\||&>>|&>|<(?!\()|>(?!\())")
        self._plain = re.compile(r"""[^ \t\n;&|()<>\\'"`$]*""")
        self._special = re.compile(r"""[()\\'"`$}]""")

    def substitution(self, start: int) -> None:
        """Read the commands after a `$(` that stands at `start`, and the `)`."""
        raise NotImplementedError

    @contextmanager
    def nested(self) -> Iterator[None]:
        self._depth += 1
        if self._depth > _MAX_NESTING:
            raise Unsure
        yield
        self._depth -= 1

    def peek(self) -> str:
        """Move to the next token and give it; of a word with quotes, only the start. '' is the end."""
        match = self._token.match(self.text, self.at)
        assert match is not None
        self.at = match.start(1)
        return match[1] or self.text[self.at : self.at + 1]

    def take(self, *tokens: str) -> bool:
        token = self.peek()
        if token in tokens:
            self.at += len(token)
        return token in tokens

    def redirection(self) -> str:
        self.peek()
        match = self._redirection.match(self.text, self.at)
        self.at = match.end() if match else self.at
        return match[1] if match else ""

    def skip_lines(self) -> None:
        while self.take("\n"):
            pending, self._heredocs = self._heredocs, []
            for delimiter, strips_tabs in pending:
                self._heredoc(delimiter, strips_tabs)

    def expect_heredoc(self, word: str, strips_tabs: bool) -> None:
        if "$" in word or "____" in word:
            raise Unsure
        self._heredocs.append((re.sub(r"""['"\\]""", "", word), strips_tabs))

    def _heredoc(self, delimiter: str, strips_tabs: bool) -> None:
        name, indent = re.escape(delimiter), r"\t*" if strips_tabs else ""
        ending = r"(?=$|[ \t]*\))" if self.substitutions else "$"
        if end := re.compile(f"^{indent}{name}{ending}", re.MULTILINE).search(self.text, self.at):
            self.at = end.end()
            return
        if near := re.compile(rf"^[ \t]*({name})[ \t]*$", re.MULTILINE).search(self.text, self.at):
            message = f"blanks beside this `{delimiter}` keep it from ending the heredoc"
            help = "put it alone on its line, indented like the script's least indented line"
            self.missed_delimiter = Flaw(*near.span(1), message, help, is_heredoc=True)
        self.at = len(self.text)

    def word(self, is_pattern: bool = False) -> bool:
        """Step over a word, if one comes next. `is_pattern` is for what follows `=~`."""
        self.peek()
        text, start = self.text, self.at
        while match := self._plain.match(text, self.at):
            self.at = match.end()
            char = text[self.at : self.at + 1]
            if text.startswith(("<(", ">("), self.at):
                self.at += 2
                self.substitution(self.at - 2)
            elif char == "(" and (is_pattern or match[0].endswith(tuple("?*+@!"))):
                self._bracketed("(", ")")  # `extglob` may be on
            elif char == "(" and re.fullmatch(r"\w+(\[.*\])?\+?=", text[start : self.at]):
                self._array()
            elif char == "(" and re.match(r"\w+\[", text[start : self.at]):
                raise Unsure
            elif char == "|" and is_pattern:
                self.at += 1
            elif not self._quoted(char):
                break
        return self.at > start

    def _array(self) -> None:
        start = self.at
        self.at += 1
        with self.nested():
            self.skip_lines()
            while self.word():
                self.skip_lines()
        if not self.take(")"):
            self._unclosed(start, "(", ")")

    def arithmetic(self) -> bool:
        """Step over `(( ))`, unless it turns out to open two subshells."""
        start = self.at
        self.at += 1
        if self.text.startswith("(", self.at):
            self._bracketed("(", ")")
            if self.text.startswith(")", self.at):
                self.at += 1
                return True
            if "((" in self.text[start + 2 : self.at]:
                raise Unsure  # each level would be read twice
        self.at = start
        return False

    def _quoted(self, char: str, in_string: bool = False) -> bool:
        """Step over the escape, quotation or expansion that this character opens."""
        text, start = self.text, self.at
        if char == "\\":
            self.at = min(len(text), start + 2)
        elif char == "'":
            self._until(start, r"[^']*+'")
        elif char == "`":
            self._until(start, r"(?s)(?>(?:[^`\\]++|\\.)*)`")
        elif char == '"':
            self._string()
        elif char == "$":
            self._dollar(in_string)
        else:
            return False
        return True

    def _dollar(self, in_string: bool) -> None:
        self.at += 1
        following = self.text[self.at : self.at + 1]
        if following == "(" and not self.arithmetic():
            self.at += 1
            self.substitution(self.at - 2)
        elif following == "{":
            self._bracketed("${", "}", in_string)
        elif following == "'" and not in_string:
            self._until(self.at, r"(?s)(?>(?:[^'\\]++|\\.)*)'")
        elif following == "[":
            raise Unsure
        elif following == "$":
            self.at += 1

    def _until(self, start: int, rest: str) -> None:
        match = re.compile(rest).match(self.text, start + 1)
        if match is None:
            raise Malformed(self._open_quote(start))
        self.at = match.end()
        self._note_runaway(start)

    def _string(self) -> None:
        start = self.at
        self.at += 1
        with self.nested():
            while match := self._special.search(self.text, self.at):
                self.at = match.start()
                if match[0] == '"':
                    self.at += 1
                    return self._note_runaway(start)
                if match[0] == "'" or not self._quoted(match[0], in_string=True):
                    self.at += 1
        raise Malformed(self._open_quote(start))

    def _note_runaway(self, start: int) -> None:
        """A quotation of several lines that closes just where one would open has swallowed them."""
        if self.runaway_quote is None and "\n" in self.text[start : self.at]:
            before, after = self.text[self.at - 2], self.text[self.at : self.at + 1]
            opens_line = self.text[start + 1] == "\n" and self.text[start - 1 : start] in " ="
            if before in " =" and after.strip() and after not in ";&|)<>\"'" and not opens_line:
                self.runaway_quote = self._open_quote(start)

    def _open_quote(self, start: int) -> Flaw:
        name = _QUOTE_NAMES[self.text[start]]
        return Flaw(start, start + 1, f"this {name} has no partner", f"add the missing {name}, or remove this one")

    def _bracketed(self, opening: str, closing: str, in_string: bool = False) -> None:
        start = self.at + 1 - len(opening)
        self.at += 1
        with self.nested():
            while match := self._special.search(self.text, self.at):
                self.at, char = match.start(), match[0]
                if char == closing:
                    self.at += 1
                    return
                if char == "'" and in_string:
                    raise Unsure
                if char == opening:
                    self._bracketed(opening, closing)
                    continue
                try:
                    if not self._quoted(char, in_string):
                        self.at += 1
                except Malformed:
                    if closing in self.text[start:].partition("\n")[0]:
                        raise
                    break
        self._unclosed(start, opening, closing)

    def _unclosed(self, start: int, opening: str, closing: str) -> NoReturn:
        raise Malformed(Flaw(start, start + len(opening), f"this `{opening}` has no `{closing}`", f"add `{closing}`"))
