"""A word of a script, as the parts that the shell expands and joins."""

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from wflint.shell.script import Command


class Chars(NamedTuple):
    """Literal text, with quotes and escapes resolved."""

    text: str
    quoted: bool = False


class Placeholder(NamedTuple):
    """A `${{ }}`. `quote` is what surrounds it: '', `'`, `"`, `$'`, `<<` or `<<'`."""

    start: int
    end: int
    quote: str = ""


class Variable(NamedTuple):
    """`$name`, or `${name<operator><operand>}`. The operator of `${#name}` is 'length', of `${!name}` 'indirect'."""

    start: int
    end: int
    name: str
    quoted: bool = False
    operator: str = ""
    operand: "tuple[Part, ...]" = ()
    subscript: str | None = None


class Substitution(NamedTuple):
    """What `commands` print. `kind` is `$(`, a backtick, `<(` or `>(`."""

    start: int
    end: int
    commands: "tuple[Command, ...]"
    quoted: bool = False
    kind: str = "$("


class Computed(NamedTuple):
    """Text that is not worked out, made from `inner`.

    `kind` is 'arithmetic', 'braces', 'quoted' (by `printf %q`), 'foreign' (code in another language) or 'other'.
    """

    start: int
    end: int
    inner: "tuple[Part, ...]" = ()
    kind: str = "other"


Part = Chars | Placeholder | Variable | Substitution | Computed


class Word(NamedTuple):
    start: int
    end: int
    parts: tuple[Part, ...]

    @property
    def literal(self) -> str | None:
        """The word's text, if nothing in it is expanded."""
        text = ""
        for part in self.parts:
            if not isinstance(part, Chars):
                return None
            text += part.text
        return text

    @property
    def prefix(self) -> str:
        """The literal text before the first expansion."""
        text = ""
        for part in self.parts:
            if not isinstance(part, Chars):
                break
            text += part.text
        return text

    def after(self, prefix: str) -> "Word":
        """The rest of a word that starts with this literal text, such as the value of `--flag=value`."""
        parts, left = list(self.parts), len(prefix)
        while left and isinstance(first := parts[0], Chars):
            parts[:1] = [Chars(first.text[left:], first.quoted)] if len(first.text) > left else []
            left = max(0, left - len(first.text))
        return Word(self.start, self.end, tuple(parts))


def all_parts(parts: Iterable[Part]) -> Iterator[Part]:
    """With those inside `${ }` and arithmetic. A substitution's commands are commands of the script."""
    for part in parts:
        yield part
        if isinstance(part, Variable):
            yield from all_parts(part.operand)
        elif isinstance(part, Computed):
            yield from all_parts(part.inner)
