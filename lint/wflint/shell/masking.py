"""Stand-ins for a script's text that the grammar can take. They keep its length, so offsets hold for both."""

import re
from collections.abc import Callable, Mapping, Sequence

# Valid bash that the grammar rejects, each with a spelling of the same shape that it accepts.
_RESPELLINGS: tuple[tuple[str, str | Callable[[re.Match[str]], str]], ...] = (
    (r"(\$\{\w+[%#/^,:=+?-])([^{}$`\"'\n]+)\}", lambda match: match[1] + "_" * len(match[2]) + "}"),  # ${x%]}
    (r"(\$\{\w+):(?![-=+?])", r"\1-"),  # ${x:$i:1}
    (r"(\(\([^()\n]{0,200}?\b\d+)#", r"\1+"),  # $((10#$x))
    (r"(\(\([^()\n]{0,200}?\})\$\{(\w+)\}", r"\1+ \2 "),  # $((${a}${b}))
    (r"(?<![^\s;&|(!])\[(?=[ \t])", "_"),  # [ \( a \) ], read as any other command
    (r"<>", "< "),
    (r"(?<= )==(?=[;\n])", "__"),
    (r"(\bfor[ \t]+\w+)[ \t](?=[ \t]*do\b)", r"\1;"),
    (
        r"""(?m)^([ \t]*\w+=(?:[^\s"'(]|"[^"\n]*"|'[^'\n]*'|\([^\n]*\))*+) (?= *\d?>[>&]? *[^\s;]+ *(?:$|;|\|\|))""",
        r"\1;",  # a=1 >f
    ),
    (r"(?<=\)) (?=\}(?:\s|$))", ";"),  # { (a) }
)


def masked(text: str, placeholders: Sequence[tuple[int, int]]) -> str:
    """ASCII, with a word for each placeholder. Some code points crash the grammar's scanner."""
    pieces, at = [], 0
    for start, end in placeholders:
        pieces += [text[at:start], "_" * (end - start)]
        at = end
    joined = "".join([*pieces, text[at:]])
    return joined if joined.isascii() and "\0" not in joined else re.sub(r"[^\x01-\x7f]", "_", joined)


def without_escapes(text: str) -> str:
    """The grammar misreads many escapes. Those that may be no escapes, or that quote a heredoc, stay."""
    if "\\" not in text:
        return text
    return re.sub(r"(<<-?[ \t]*\\)|\\[^\n'`]", lambda match: match[1] or ",,", text)


def repaired(text: str, repairs: Mapping[int, str]) -> str:
    return "".join([repairs.get(at, char) for at, char in enumerate(text)]) if repairs else text


def simplified(text: str) -> str:
    """For a second try. Only the tree comes from this text; words are read from the original."""
    for pattern, replacement in _RESPELLINGS:
        text = re.sub(pattern, replacement, text)
    return text
