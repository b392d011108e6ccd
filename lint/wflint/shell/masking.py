"""Stand-ins for a script's text that the grammar can take. They keep its length, so offsets hold for both."""

import re
from collections.abc import Callable, Mapping, Sequence

# Valid bash that the grammar rejects, each with a spelling of the same shape that it accepts.
# The first item is text that every match has, which spares most patterns their compiling.
_RESPELLINGS: tuple[tuple[str, str, str | Callable[[re.Match[str]], str]], ...] = (
    # ${x%]}
    ("${", r"(\$\{\w+[%#/^,:=+?-])([^{}$`\"'\n]+)\}", lambda match: match[1] + "_" * len(match[2]) + "}"),
    ("${", r"(\$\{\w+):(?![-=+?])", r"\1-"),  # ${x:$i:1}
    ("((", r"(\(\([^()\n]{0,200}?\b\d+)#", r"\1+"),  # $((10#$x))
    ("((", r"(\(\([^()\n]{0,200}?\})\$\{(\w+)\}", r"\1+ \2 "),  # $((${a}${b}))
    ("[", r"(?<![^\s;&|(!])\[(?=[ \t])", "_"),  # [ \( a \) ], read as any other command
    ("<>", r"<>", "< "),
    ("==", r"(?<= )==(?=[;\n])", "__"),
    ("for", r"(\bfor[ \t]+\w+)[ \t](?=[ \t]*do\b)", r"\1;"),
    (
        ">",
        r"""(?m)^([ \t]*\w+=(?>(?:[^\s"'(]|"[^"\n]*"|'[^'\n]*'|\([^\n]*\))*)) (?= *\d?>[>&]? *[^\s;]+ *(?:$|;|\|\|))""",
        r"\1;",  # a=1 >f
    ),
    (") }", r"(?<=\)) (?=\}(?:\s|$))", ";"),  # { (a) }
)


def filled(text: str, placeholders: Sequence[tuple[int, int]], first: str = "_", rest: str = "_") -> str:
    """With a filler for each placeholder."""
    if not placeholders:
        return text
    pieces, at = [], 0
    for start, end in placeholders:
        pieces += [text[at:start], first, rest * (end - start - 1)]
        at = end
    return "".join([*pieces, text[at:]])


def masked(text: str, placeholders: Sequence[tuple[int, int]]) -> str:
    """ASCII, with a word for each placeholder. Some code points crash the grammar's scanner."""
    joined = filled(text, placeholders)
    return joined if joined.isascii() and "\0" not in joined else re.sub(r"[^\x01-\x7f]", "_", joined)


def without_escapes(text: str) -> str:
    """The grammar misreads many escapes. Those that may be no escapes, or that quote a heredoc, stay."""
    if "\\" not in text:
        return text
    return re.sub(r"(<<-?[ \t]*\\)|\\[^\n'`]", lambda match: match[1] or ",,", text)


def repaired(text: str, repairs: Mapping[int, str]) -> str:
    if not repairs:
        return text
    chars = list(text)
    for at, char in repairs.items():
        chars[at] = char
    return "".join(chars)


def simplified(text: str) -> str:
    """For a second try. Only the tree comes from this text; words are read from the original."""
    for sign, pattern, replacement in _RESPELLINGS:
        if sign in text:
            text = re.sub(pattern, replacement, text)
    return text
