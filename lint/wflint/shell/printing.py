"""What `echo`, `printf`, `cat` and `tee` print, as parts."""

import re
from collections.abc import Iterable

from wflint.shell.script import Command
from wflint.shell.words import Chars, Computed, Part, Substitution, Word

_NEWLINE, _SPACE = Chars("\n"), Chars(" ")


def printed(command: Command) -> list[Part] | None:
    """None for any other program."""
    name, arguments = command.name, command.arguments
    if name == "echo":
        return _echo(arguments)
    if name == "printf" and len(arguments) == 1 and arguments[0].literal is None:
        return _with_line_breaks(arguments[0].parts)
    if name == "printf" and arguments and arguments[0].literal not in (None, "-v"):
        return formatted(arguments[1:] if arguments[0].literal == "--" else arguments)
    if name == "tee" or (name == "cat" and command.literals in ([], ["-"])):
        return standard_input(command)
    return None


def output_of(command: Command) -> list[Part]:
    parts = printed(command)
    return [Substitution(command.start, command.end, (command,)), _NEWLINE] if parts is None else parts


def standard_input(command: Command) -> list[Part] | None:
    if (text := command.fed_text) is not None:
        is_string = any(redirect.operator == "<<<" for redirect in command.redirects)
        return [*text.parts, _NEWLINE] if is_string else list(text.parts)
    return [part for source in command.piped_from for part in output_of(source)] if command.piped_from else None


def _echo(arguments: list[Word]) -> list[Part]:
    flags = ""
    while arguments and arguments[0].prefix[:1] == "-" and re.fullmatch("-[neE]+", arguments[0].literal or ""):
        flags, arguments = flags + arguments[0].prefix, arguments[1:]
    parts = [part for word in arguments for part in (_SPACE, *word.parts)][1:]
    if "e" in flags:
        parts = _with_line_breaks(parts)
    return parts if "n" in flags else [*parts, _NEWLINE]


def _with_line_breaks(parts: Iterable[Part]) -> list[Part]:
    return [Chars(part.text.replace("\\n", "\n")) if isinstance(part, Chars) else part for part in parts]


def formatted(arguments: list[Word]) -> list[Part] | None:
    """What `printf` makes of its format and values."""
    if not arguments or arguments[0].literal is None:
        return None
    pieces = re.split(r"(%[-+ #0-9.]*[a-zA-Z%])", arguments[0].prefix.replace("\\n", "\n"))
    pending = arguments[:0:-1]
    parts: list[Part] = []
    while True:
        left = len(pending)
        for position, piece in enumerate(pieces):
            if position % 2 == 0 or piece == "%%":
                parts.append(Chars("%" if position % 2 else piece))
            elif pending:
                word = pending.pop()
                kind = "quoted" if piece == "%q" else "other" if piece.endswith("s") else "arithmetic"
                is_plain = piece in ("%s", "%b") or (piece == "%d" and word.literal is not None)
                parts += word.parts if is_plain else [Computed(word.start, word.end, word.parts, kind)]
        if len(pending) in (0, left):
            return parts
