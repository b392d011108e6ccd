"""Parse the text between `${{` and `}}`. Which names exist is the type checker's business."""

import math
import re

from wflint.expr.syntax import Access, Call, Comparison, Context, Expr, Literal, Logical, Not, Star
from wflint.source.nodes import Primitive
from wflint.source.scalars import parse_number
from wflint.wording import code

MAX_DEPTH = 50
MAX_LENGTH = 21_000

_WORD_END = r"\s()\[\],!<>=&|"
_TOKEN = re.compile(
    rf"\s*('(?>(?:[^']++|'')*)'?|[!=<>]=|&&|\|\||[()\[\],!<>*]|[-+0-9][^{_WORD_END}]*|\.|[=&|]?[^{_WORD_END}.]+|\S)"
)
_FRACTION = re.compile(rf"\.[^{_WORD_END}]*")
_NAME = re.compile(r"[A-Za-z_][\w-]*", re.ASCII)
_KEYWORDS: dict[str, Primitive] = {"null": None, "true": True, "false": False, "NaN": math.nan}
_INFINITIES = {"Infinity": math.inf, "+Infinity": math.inf, "-Infinity": -math.inf}
_LEVELS = {"||": 0, "&&": 1, "==": 2, "!=": 2, "<": 3, "<=": 3, ">": 3, ">=": 3}
_HINTS = {
    '"': "strings in expressions take single quotes",
    "\u2018": "use straight single quotes",
    "\u201c": "use straight single quotes",
    "=": "compare with `==`",
    "&": "write `&&`",
    "|": "write `||`",
    "$": "an expression is already open here: drop the inner `${{ }}` or `$`",
    "}": "close the expression with `}}`",
    "?": "there is no `? :`; use `case(test, a, b)`",
    "#": "an expression cannot hold a comment",
    **dict.fromkeys("+-*/%", "expressions have no arithmetic; compute it in a script, or join text with `format()`"),
}


class ExpressionError(Exception):
    def __init__(self, message: str, start: int, end: int, help: str = "", is_limit: bool = False) -> None:
        super().__init__(message)
        self.is_limit = is_limit  # well formed, perhaps, but too large
        self.message = message
        self.start = start
        self.end = end
        self.help = help or "correct the expression"


def text_to_number(text: str) -> float | None:
    return _INFINITIES.get(text) or parse_number(text)


def parse(text: str, start: int = 0, end: int | None = None) -> Expr:
    """Raises ExpressionError. Blank text is null."""
    end = len(text) if end is None else end
    if end - start > MAX_LENGTH:
        message = f"the expression is longer than {MAX_LENGTH:,} characters"
        raise ExpressionError(message, start, end, "split it over several steps", is_limit=True)
    parser = _Parser(text, start, end)
    if not parser.token:
        return Literal(start, end, None)
    tree = parser.binary(0)
    if parser.token:
        raise parser.unexpected()
    if tree.depth > MAX_DEPTH:
        raise parser.too_deep()
    return tree


class _Parser:
    def __init__(self, text: str, start: int, limit: int) -> None:
        self.text = text
        self.first = start
        self.limit = limit
        self.nesting = 0
        self.token = ""
        self.start = self.end = self.previous_end = start
        self.advance()

    def advance(self) -> None:
        self.previous_end = self.end
        match = _TOKEN.match(self.text, self.end, self.limit)
        self.token = match[1] if match else ""
        if match:
            self.start, self.end = match.span(1)

    def unexpected(self) -> ExpressionError:
        if not self.token:
            message = f"the expression ends too early, after {code(self.text[self.start : self.end])}"
            return ExpressionError(message, self.start, self.end, "add the missing operand or closing bracket")
        words = {"and": "write `&&`", "or": "write `||`"}
        help = words.get(self.token.lower()) or _HINTS.get(self.token[0], "")
        return ExpressionError(f"unexpected {code(self.token)} in the expression", self.start, self.end, help)

    def too_deep(self) -> ExpressionError:
        message = f"the expression nests more than {MAX_DEPTH} levels deep"
        return ExpressionError(message, self.first, self.limit, "split it over several steps", is_limit=True)

    def expect(self, token: str) -> None:
        if self.token != token:
            raise self.unexpected()
        self.advance()

    def binary(self, level: int) -> Expr:
        """Operands joined by operators of this level or a tighter one."""
        start = self.start
        left = self.unary()
        while (own := _LEVELS.get(operator := self.token, -1)) >= level:
            self.advance()
            operands = [left, self.binary(own + 1)]
            kind = Logical if operator in ("&&", "||") else Comparison
            while kind is Logical and self.token == operator:
                self.advance()
                operands.append(self.binary(own + 1))
            left = kind(start, self.previous_end, operator, *operands)
        return left

    def unary(self) -> Expr:
        self.nesting += 1
        if self.nesting > 2 * MAX_DEPTH:
            raise self.too_deep()
        start = self.start
        node: Expr
        if self.token == "!":
            self.advance()
            operand = self.unary()
            node = Not(start, self.previous_end, operand)
        else:
            node = self.accesses(self.primary())
        self.nesting -= 1
        return node

    def accesses(self, node: Expr) -> Expr:
        while self.token in (".", "["):
            is_dot = self.token == "."
            self.advance()
            key: Expr
            if self.token == "*" or (is_dot and _NAME.fullmatch(self.token)):
                key = Star(self.start, self.end) if self.token == "*" else Literal(self.start, self.end, self.token)
                self.advance()
            elif is_dot:
                raise self.unexpected()
            else:
                key = self.binary(0)
            if not is_dot:
                self.expect("]")
            node = Access(self.previous_end, node, key)
        return node

    def primary(self) -> Expr:
        if self.token == "." and (fraction := _FRACTION.match(self.text, self.start, self.limit)):
            self.token, self.end = fraction[0], fraction.end()
        token, start, end = self.token, self.start, self.end
        if token == "(":
            self.advance()
            inner = self.binary(0)
            self.expect(")")
            return inner
        value: Primitive
        if token.startswith("'"):
            if token.count("'") % 2:
                raise ExpressionError("this string is never closed", start, end, "add the closing `'`")
            value = token[1:-1].replace("''", "'")
        elif token in _KEYWORDS:
            value = _KEYWORDS[token]
        elif (value := text_to_number(token)) is None:
            return self.name()
        self.advance()
        if self.token in (".", "["):
            raise self.unexpected()
        return Literal(start, end, value)

    def name(self) -> Expr:
        name, start, end = self.token.lower(), self.start, self.end
        if not _NAME.fullmatch(name):
            raise self.unexpected()
        self.advance()
        if self.token != "(":
            return Context(start, end, name)
        self.advance()
        arguments: list[Expr] = []
        while self.token != ")":
            if arguments:
                self.expect(",")
            arguments.append(self.binary(0))
        self.advance()
        return Call(start, self.previous_end, name, arguments)
