"""Find the syntax errors that bash is sure to report.

tree-sitter's verdict will not do: it rejects some valid scripts, accepts a stray `fi`, and cannot say what is wrong.
This recogniser builds nothing, and accepts whatever it is in doubt about.
"""

import re
from collections.abc import Sequence
from typing import NoReturn

from wflint.shell.masking import masked
from wflint.shell.scanner import Flaw, Malformed, Scanner, Unsure

CLOSING_WORDS = frozenset({"then", "elif", "else", "fi", "do", "done", "esac", "}", "in", "]]"})
_ARM_ENDS = (";;", ";&", ";;&")
_CONTINUING = ("&&", "||", "|")


def find_flaw(text: str, placeholders: Sequence[tuple[int, int]] = ()) -> Flaw | None:
    """The first syntax error, or a heredoc whose delimiter is written but does not end it."""
    parser = _Recogniser(masked(text, placeholders) + "\n")
    try:
        parser.commands()
        if parser.peek():
            parser.unexpected()
    except Malformed as error:
        return parser.missed_delimiter or parser.runaway_quote or error.flaw
    except (Unsure, RecursionError):
        return None
    return parser.missed_delimiter


class _Recogniser(Scanner):
    def substitution(self, start: int) -> None:
        opening = self.text[start : self.at]
        self.substitutions += 1
        self.commands()
        self.close(")", opening, start)
        self.substitutions -= 1

    def unexpected(self) -> NoReturn:
        token = self.peek()
        if token in ("", "\n"):
            end = len(self.text[: self.at].rstrip())
            start = end - len(self.text[:end].rsplit(None, 1)[-1])
            raise Malformed(Flaw(start, end, "nothing follows where more is needed", "finish the command"))
        if token in _CONTINUING and not self.text[: self.at].rpartition("\n")[2].strip():
            help = f"end the line before with `\\`, or move the `{token}` there"
            raise Malformed(Flaw(self.at, self.at + len(token), f"a line starts with `{token}`", help))
        help = "quote it if it is meant as text" if token in "()" else "check what comes before it"
        raise Malformed(Flaw(self.at, self.at + len(token), f"`{token[:30]}` is not expected here", help))

    def close(self, wanted: str, opening: str, start: int) -> None:
        if not self.take(wanted):
            help = f"add `{wanted}`" + ("" if wanted == ")" else ", on a line of its own or after a `;`")
            if (token := self.peek()) and token not in CLOSING_WORDS:
                self.unexpected()
            raise Malformed(Flaw(start, start + len(opening), f"this `{opening}` has no `{wanted}`", help))

    def commands(self) -> int:
        """Read a list, and say how many commands it has."""
        count = 0
        with self.nested():
            while True:
                self.skip_lines()
                token = self.peek()
                if token in ("", ")", *_ARM_ENDS) or token in CLOSING_WORDS:
                    return count
                self.command()
                while self.take("&&", "||", "|", "|&"):
                    self.skip_lines()
                    self.command()
                count += 1
                if not self.take(";", "&") and self.peek() != "\n":
                    return count

    def body(self, opening: str) -> None:
        start = self.at - len(opening)
        if not self.commands() and self.peek():
            raise Malformed(
                Flaw(start, start + len(opening), f"no command follows this `{opening}`", "add one, or `:`")
            )

    def command(self) -> None:
        while self.take("!", "time"):
            self.take("-p")
            if self.peek() in ("", "\n", ";", ")"):
                return
        token, start = self.peek(), self.at
        if token == "coproc":
            raise Unsure
        if token in CLOSING_WORDS:
            self.unexpected()
        if self.text.startswith("((", start) and self.arithmetic():
            pass
        elif self.take("(", "{"):
            self.body(token)
            self.close(")" if token == "(" else "}", token, start)
        elif self.take("if"):
            self.conditional(start)
        elif self.take("while", "until", "for", "select"):
            self.loop(token, start)
        elif self.take("case"):
            self.case(start)
        elif self.take("[["):
            self.test(start)
        elif self.take("function"):
            self.needed_word()
            return self.function()
        else:
            return self.simple()
        while self.redirect():
            pass

    def needed_word(self) -> None:
        if not self.word():
            self.unexpected()

    def conditional(self, start: int) -> None:
        keyword, at = "if", start
        while True:
            self.body(keyword)
            self.close("then", keyword, at)
            self.body("then")
            if not self.take("elif"):
                break
            keyword, at = "elif", self.at - 4
        if self.take("else"):
            self.body("else")
        self.close("fi", "if", start)

    def loop(self, keyword: str, start: int) -> None:
        if keyword in ("while", "until"):
            self.body(keyword)
        else:
            if self.peek() == "(":
                if self.text.startswith("((", self.at) and not self.arithmetic():
                    raise Unsure
            else:
                self.needed_word()
                self.skip_lines()
                if self.take("in"):
                    while self.word():
                        pass
            self.take(";")
            self.skip_lines()
            if self.peek() == "{":
                return self.command()
            if self.peek() not in ("do", "(", ")"):
                raise Malformed(Flaw(start, start + len(keyword), f"this `{keyword}` has no `do`", "add `; do`"))
        self.close("do", keyword, start)
        self.body("do")
        self.close("done", keyword, start)

    def case(self, start: int) -> None:
        self.needed_word()
        self.skip_lines()
        self.close("in", "case", start)
        self.skip_lines()
        while self.peek() not in ("esac", ""):
            self.take("(")
            self.needed_word()
            while self.take("|"):
                self.needed_word()
            if not self.take(")"):
                self.unexpected()
            self.commands()
            if not self.take(*_ARM_ENDS):
                break
            self.skip_lines()
        self.close("esac", "case", start)

    def test(self, start: int) -> None:
        while not self.take("]]"):
            if self.take("=~"):
                self.word(is_pattern=True)
            elif self.peek() in ("", ";"):
                raise Malformed(Flaw(start, start + 2, "this `[[` has no `]]`", "add `]]`, with a space before it"))
            elif self.peek() == "\n":
                self.skip_lines()
            elif not self.word():
                self.at += 1

    def function(self) -> None:
        before = self.at
        if not (self.take("(") and self.take(")")):
            self.at = before
        self.skip_lines()
        with self.nested():
            self.command()

    def simple(self) -> None:
        count = 0
        while self.redirect() or self.word():
            count += 1
        if count == 1 and self.peek() == "(" and re.compile(r"\([ \t]*\)").match(self.text, self.at):
            self.function()
        elif not count:
            self.unexpected()

    def redirect(self) -> bool:
        operator = self.redirection()
        if operator:
            self.peek()
            start = self.at
            self.needed_word()
            if operator in ("<<", "<<-"):
                self.expect_heredoc(self.text[start : self.at], operator == "<<-")
        return bool(operator)
