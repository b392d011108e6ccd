"""Read words that hold only text, quotes, `$name` and `${{ }}` straight from the script.

Most words are of this kind, and a pattern reads them several times faster than a walk of their nodes.
"""

import re
from collections.abc import Sequence
from functools import cache, lru_cache

from wflint.shell.masking import filled
from wflint.shell.words import Chars, Part, Placeholder, Variable, Word

_OPENING, _FILLER = "\0", "\1"  # of a placeholder
_BARE = r"""[^\s;&|()<>\\'"`${\x00]"""
_VARIABLE = r"\$(?:[A-Za-z_][A-Za-z0-9_]*+|\{[A-Za-z_][A-Za-z0-9_]*+\})"
_WORD = rf"""(?>(?:{_BARE}++|{_VARIABLE}|\x00|"(?>(?:[^"\\`$]++|{_VARIABLE})*)"|'[^']*+')+)"""
_TEXT, _PLACEHOLDER = 1, 2  # groups of the pattern for pieces; later ones hold a name, and a quote has none
_EMPTY = Chars("", True)


@cache
def _patterns() -> tuple[re.Pattern[str], re.Pattern[str]]:
    """For a word with the gap before it, and for the pieces of a word that matches that."""
    gap = r"(?>(?:\\\n)*)(?>(?:[ \t]++(?>(?:\\\n)*))*)(?!#)"
    pieces = r"""([^"'$\x00]+)|(\x00\x01*)|\$([A-Za-z0-9_]+)|\$\{([A-Za-z0-9_]+)\}|."""
    return re.compile(rf"{gap}(?:({_BARE}++)(?![^ \t])|({_WORD})(?![^ \t]))"), re.compile(pieces)


@lru_cache(maxsize=4096)
def _bare(text: str) -> tuple[Part, ...]:
    return (Chars(text),)


class PlainWords:
    def __init__(self, text: str, placeholders: Sequence[tuple[int, int]]) -> None:
        is_usable = _OPENING not in text and _FILLER not in text
        self._text = filled(text, placeholders, _OPENING, _FILLER) if is_usable else ""
        self._word, self._piece = _patterns()

    def between(self, at: int, end: int) -> list[Word] | None:
        """None unless the whole stretch is such words, on one line or on continued ones."""
        text, match_word, words = self._text, self._word.match, []
        while at < end:
            if (match := match_word(text, at, end)) is None:
                return None
            if bare := match[1]:
                start, at = match.span(1)
                words.append(Word(start, at, _bare(bare)))
            else:
                start, at = match.span(2)
                words.append(Word(start, at, self._parts(start, at)))
        return words

    def _parts(self, start: int, end: int) -> tuple[Part, ...]:
        parts: list[Part] = []
        quote, literal, opened = "", "", -1
        for match in self._piece.finditer(self._text, start, end):
            kind = match.lastindex
            if kind == _TEXT or (
                quote and kind != _PLACEHOLDER and (match[0] != quote if kind is None else quote == "'")
            ):
                literal += match[0]
                continue
            if literal:
                parts.append(Chars(literal, bool(quote)))
                literal = ""
            if kind == _PLACEHOLDER:
                parts.append(Placeholder(*match.span(), quote))
            elif kind:
                parts.append(Variable(*match.span(), match[kind], bool(quote)))
            elif quote:
                parts += [_EMPTY] if match.start() == opened else []
                quote = ""
            else:
                quote, opened = match[0], match.end()
        return (*parts, Chars(literal)) if literal else tuple(parts)
