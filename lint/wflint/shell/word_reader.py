"""Turn tree-sitter's word nodes into our parts."""

import re
from bisect import bisect_right
from collections.abc import Callable, Iterable, Sequence
from typing import TYPE_CHECKING

from wflint.shell.plain_words import PlainWords
from wflint.shell.script import Command
from wflint.shell.words import Chars, Computed, Part, Placeholder, Substitution, Variable, Word, all_parts

if TYPE_CHECKING:
    from tree_sitter import Node

_ESCAPES = {"": r"\\(?:\n|(.))", '"': r'\\(?:\n|([$`"\\]))', "<<": r"\\(?:\n|([$`\\]))"}
_CONTROLS = {"n": "\n", "t": "\t", "r": "\r"}
_BRACED = r"\$\{([#!]?)(\w+|[@*?$!#-])(?:\[([^\]]*)\])?(:[-=+?]|##|%%|//|\^\^|,,|[-=+?:#%/^,@]|(?=\}))"
_EXPANSIONS = frozenset(
    {"simple_expansion", "expansion", "command_substitution", "process_substitution", "arithmetic_expansion"}
)
_STRUCTURED = _EXPANSIONS | {"string", "translated_string", "raw_string", "ansi_c_string", "brace_expression"}


class WordReader:
    def __init__(
        self,
        text: str,
        masked: str,
        placeholders: Sequence[tuple[int, int]],
        read_commands: "Callable[[Node], list[Command]]",
    ) -> None:
        self.text = text
        self.masked = masked
        self.plain = PlainWords(text, placeholders)
        self.placeholders = placeholders
        self.placeholder_ends = [end for _, end in placeholders]
        self.read_commands = read_commands
        self.repairs: dict[int, str] = {}  # characters that would make the grammar read the script rightly

    def word(self, node: "Node") -> Word:
        start, end = node.start_byte, node.end_byte
        if (plain := self.plain.between(start, end)) and len(plain) == 1 and plain[0].start == start:
            return plain[0]
        return Word(start, end, tuple(self._parts(node, "")))

    def words(self, nodes: "Iterable[Node]") -> list[Word]:
        found: list[Word] = []
        for node in nodes:
            self.add(found, self.word(node))
        return found

    def add(self, words: list[Word], word: Word) -> None:
        """The grammar splits a few words, such as `a==b` and `$x/$y/a/$z`, that the shell does not."""
        if words and self.touches(words[-1].end, word.start):
            words[-1] = self.joined(words[-1], word)
        else:
            words.append(word)

    def joined(self, first: Word, second: Word) -> Word:
        """The split may lie between a `$` and its name."""
        is_dollar = self.text[first.end - 1] == "$" and self.text[first.end - 2 : first.end - 1] not in ("\\", "$")
        is_bare = self.text[second.start] not in "\"'\\"
        name = re.match(r"[A-Za-z_]\w*", second.prefix, re.ASCII) if is_dollar and is_bare else None
        if name is None or not first.parts or not isinstance(last := first.parts[-1], Chars):
            return Word(first.start, second.end, first.parts + second.parts)
        before = (*first.parts[:-1], Chars(last.text[:-1])) if last.text[:-1] else first.parts[:-1]
        variable = Variable(first.end - 1, second.start + name.end(), name[0])
        return Word(first.start, second.end, (*before, variable, *second.after(name[0]).parts))

    def touches(self, end: int, start: int) -> bool:
        return end == start or self.text[end:start] == "\\\n"

    def heredoc(self, body: "Node", is_quoted: bool, strips_tabs: bool) -> Word:
        # The grammar leaves out the blanks that open the body, and takes in those before the delimiter.
        opening = body.start_byte
        while opening and self.text[opening - 1].isspace():
            opening -= 1
        start = self.text.find("\n", opening, body.start_byte) + 1 or body.start_byte
        end = max(start, self.text.rfind("\n", start, body.end_byte) + 1)
        if not is_quoted:  # It also misses an expansion that follows a line's indentation.
            indents = re.compile(r"^[ \t\n]*+(?<=[ \t])(?=\$)", re.MULTILINE).finditer(self.text, start, end)
            self.repairs |= {indent.end() - 1: "_" for indent in indents}
        parts = self._chars(start, end, "<<'") if is_quoted else self._between(body, start, end, "<<")
        if strips_tabs:
            for at, part in enumerate(parts):
                if isinstance(part, Chars):
                    parts[at] = part._replace(
                        text=re.sub(r"(?<=\n)\t+", "", part.text if at else part.text.lstrip("\t"))
                    )
        return Word(start, end, tuple(parts))

    def arithmetic(self, nodes: "Sequence[Node]", start: int, end: int) -> Computed:
        """In arithmetic a bare name reads a variable."""
        inner: list[Part] = []
        stack = list(reversed(nodes))
        while stack:
            node = stack.pop()
            if node.type in _STRUCTURED:
                inner += self._parts(node, "")
            elif node.type in ("variable_name", "word"):
                inner += self._name_or_placeholders(node.start_byte, node.start_byte, node.end_byte, "")
            else:
                stack += reversed(node.children)
        return Computed(start, end, tuple(inner), "arithmetic")

    def _parts(self, node: "Node", quote: str) -> list[Part]:
        kind, start, end = node.type, node.start_byte, node.end_byte
        if kind == "word":
            return self._chars(start, end, quote)
        if kind in ("regex", "extglob_pattern"):
            return self._pattern(start, end, quote)
        if kind in _STRUCTURED:
            # Inside quotes the grammar gives leading blanks to the node that follows them.
            blanks = end - start - len(self.text[start:end].lstrip())
            if blanks:
                return [*self._chars(start, start + blanks, quote), *self._structured(node, start + blanks, quote)]
            return self._structured(node, start, quote)
        return self._between(node, start, end, quote)

    def _pattern(self, at: int, end: int, quote: str) -> list[Part]:
        """The grammar does not look inside the right side of a comparison."""
        parts: list[Part] = []
        quotes = "" if quote else r"""'(?P<single>[^']*)'|"(?P<double>(?:[^"\\]|\\.)*)"|"""
        expansions = r"\\.|\$(?P<name>\w+)|\$\{(?P<braced>\w+)\}|(?P<other>(?:\$[({]|`).*)"
        for match in re.compile(quotes + expansions, re.DOTALL).finditer(self.masked, at, end):
            if (kind := match.lastgroup) is None:
                continue
            parts += self._chars(at, match.start(), quote)
            if kind in ("single", "double"):
                inner = (
                    self._chars(*match.span(kind), "'") if kind == "single" else self._pattern(*match.span(kind), '"')
                )
                parts += inner or [Chars("", True)]
            elif kind == "name":
                parts += self._name_or_placeholders(match.start(), *match.span(kind), quote)
            elif kind == "braced":
                parts.append(Variable(*match.span(), match[kind], bool(quote)))
            else:
                inside = self._chars(*match.span(), quote)
                parts.append(Computed(*match.span(), tuple(part for part in inside if isinstance(part, Placeholder))))
            at = match.end()
        return parts + self._chars(at, end, quote)

    def _structured(self, node: "Node", start: int, quote: str) -> list[Part]:
        kind, end = node.type, node.end_byte
        if kind == "string":
            return self._between(node, start + 1, end - 1, '"') or [Chars("", True)]
        if kind == "raw_string":
            return self._chars(start + 1, end - 1, "'") or [Chars("", True)]
        if kind == "ansi_c_string":
            return self._chars(start + 2, end - 1, "$'")
        if kind == "translated_string":
            return self._between(node, start + 1, end, quote)
        if kind == "simple_expansion":
            return self._name_or_placeholders(start, start + 1, end, quote)
        if kind == "expansion":
            return [self._braced(node, start, quote)]
        if kind == "arithmetic_expansion":
            return [self.arithmetic(node.children, start, end)]
        if kind == "brace_expression":
            return [Computed(start, end, kind="braces")]
        if self.text[start] == "`":  # The grammar takes the gap in `a` `b` for an empty substitution.
            gaps = re.compile(r"`[ \t]+`").finditer(self.text, start + 1, end - 1)
            self.repairs |= {gap.start() + 1: "_" for gap in gaps}
        opening = "`" if self.text[start] == "`" else self.text[start : start + 2]
        return [Substitution(start, end, tuple(self.read_commands(node)), bool(quote), opening)]

    def _name_or_placeholders(self, start: int, name_start: int, end: int, quote: str) -> list[Part]:
        """A placeholder's filler looks like more of the name before it."""
        first, *rest = self._chars(name_start, end, quote) or [Chars("")]
        if not isinstance(first, Chars):
            return [Computed(start, end, (first, *rest))]
        return [Variable(start, name_start + len(first.text), first.text, bool(quote)), *rest]

    def _braced(self, node: "Node", start: int, quote: str) -> Part:
        end = node.end_byte
        match = re.compile(_BRACED).match(self.text, start, end)
        if match is None:
            return Computed(start, end, tuple(self._between(node, start + 2, end - 1, quote)))
        operator = {"#": "length", "!": "indirect"}.get(match[1], match[4])
        operand = self._between(node, match.end(), end - 1, quote)
        if match[3]:
            used = all_parts(self._between(node, *match.span(3), quote))
            operand += [] if operator else [part for part in used if not isinstance(part, Chars)]
        return Variable(start, end, match[2], bool(quote), operator, tuple(operand), match[3])

    def _between(self, node: "Node", at: int, end: int, quote: str) -> list[Part]:
        """The expansions under `node` from `at` to `end`, with the literal text between them."""
        parts: list[Part] = []
        stack = node.named_children[::-1]
        while stack:
            child = stack.pop()
            if child.type not in _STRUCTURED:
                stack += reversed(child.named_children)
            elif at <= child.start_byte and child.end_byte <= end:
                parts += self._chars(at, child.start_byte, quote) + self._parts(child, quote)
                at = child.end_byte
        return parts + self._chars(at, end, quote)

    def _chars(self, at: int, end: int, quote: str) -> list[Part]:
        if at >= end:
            return []
        if not self.placeholders:
            return self._literal(at, end, quote)
        parts: list[Part] = []
        for position in range(bisect_right(self.placeholder_ends, at), len(self.placeholders)):
            first, last = self.placeholders[position]
            if first >= end:
                break
            parts += [*self._literal(at, first, quote), Placeholder(first, last, quote)]
            at = last
        return parts + self._literal(at, end, quote)

    def _literal(self, start: int, end: int, quote: str) -> list[Part]:
        text = self.text[start:end]
        if "\\" in text:
            if quote == "$'":
                text = re.sub(r"""\\([ntr\\'"])""", lambda match: _CONTROLS.get(match[1], match[1]), text)
            elif quote in _ESCAPES:
                text = re.sub(_ESCAPES[quote], r"\1", text)
        return [Chars(text, bool(quote))] if text else []
