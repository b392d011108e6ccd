"""Read one command's words through the catalog: its launchers, program, subcommands, options and operands."""

import re
from collections.abc import Container
from itertools import takewhile

from wflint.catalog import entries
from wflint.catalog.entries import UNKNOWN, Entry
from wflint.catalog.interfaces import Interface, interface
from wflint.effects.frames import Frame, Invocation, Option, ending
from wflint.shell.functions import functions
from wflint.shell.script import Command
from wflint.shell.words import Chars, Computed, Part, Variable, Word

_MAX_LAUNCHERS = 16
_COMMON_PARAMETERS = ("-ErrorAction", "-EA", "-WarningAction", "-ErrorVariable", "-OutVariable", "-ProgressAction")
_FUNCTION: Entry = {"never": ["WriteFile", "SetEnv", "UseDevice"], "is_builtin": True}  # its commands are resolved


def read_command(frame: Frame, command: Command, function_names: Container[str]) -> list[Invocation]:
    """Its launchers, outermost first, and then the program that they run."""
    found: list[Invocation] = []
    words = command.words
    while True:
        name, entry = _program(words[0], () if found else function_names) if words else ("", UNKNOWN)
        if frame.is_powershell and not found and entry is not _FUNCTION and (cmdlet := _cmdlet(name, words)):
            name, entry = cmdlet
        invocation = Invocation(frame, command, words, name, entry, found[-1] if found else None)
        found.append(invocation)
        # A computed word before a known program is a launcher or nothing, as in `$SUDO apt-get`.
        if not name and len(words) > 1 and len(words[0].parts) == 1 and _is_program(words[1]):
            words = words[1:]
        elif not name and len(words) > 2 and words[1].literal == "-m" and _runs_module(words):
            words = words[2:]
        elif "parameters" in entry:
            words = _read_parameters(invocation)
        else:
            words = _launched(invocation, _read_arguments(invocation))
        if not words or len(found) > _MAX_LAUNCHERS:
            return found
        invocation.is_opened = bool(name)


def read_once(frame: Frame, command: Command) -> list[Invocation]:
    """As `read_command`, but the same objects each time. They know nothing of what the command leads to."""
    if command not in frame.programs:
        frame.programs[command] = read_command(frame, command, functions(frame.script) if frame.script else ())
    return frame.programs[command]


def _is_program(word: Word) -> bool:
    """`install` is far more often a subcommand, as in `$PIP install`."""
    entry = entries.program(word.literal or "") if word.literal != "install" else UNKNOWN
    return entry is not UNKNOWN and not entry.get("is_builtin") and not entry.get("is_module")


def _runs_module(words: list[Word]) -> bool:
    """As `$PYTHON -m pip` does. In `$PYTEST -m gpu`, it is a marker that follows."""
    is_python = any(isinstance(part, Variable) and re.search("(?i)py(?!test)", part.name) for part in words[0].parts)
    return is_python and entries.program(words[2].literal or "") is not UNKNOWN


def _program(word: Word, function_names: Container[str]) -> tuple[str, Entry]:
    path = ending(word).replace("\\", "/")
    folder, slash, name = path.removesuffix(".exe").rpartition("/")
    if word.literal is None and not slash:
        return "", UNKNOWN
    if not slash and name in function_names:
        return name, _FUNCTION
    entry = entries.program(name)
    # The project's `ci/test` or `./build` only shares its name with a program.
    is_installed = not slash or folder.lower().endswith(("bin", "venv/scripts")) or path[0] == "/"
    return name, entry if is_installed or entry.get("is_in_project") else UNKNOWN


def _cmdlet(name: str, words: list[Word]) -> tuple[str, Entry] | None:
    """Away from Windows, `rm`, `cp` and their kin are programs and no aliases, which options such as `-rf` show."""
    is_program = name.islower() and "-" not in name and any(re.match(r"--|-[a-z]{1,3}$", w.prefix) for w in words)
    return None if not name or is_program or words[0].literal != name else entries.cmdlet(name.lower())


def _read_parameters(invocation: Invocation) -> list[Word]:
    """As PowerShell binds them: in any case, by the start of a name, and else by position."""
    entry, pending = invocation.entry, invocation.words[:0:-1]
    valued = [*entry["parameters"], *entry.get("valued", ()), *entry.get("directory", ()), *_COMMON_PARAMETERS]
    while pending:
        word = pending.pop()
        flag = re.match(r"(-[A-Za-z]+)(:|$)", word.prefix)
        # What follows an interpreter's script belongs to that script.
        if flag is None or ("interprets" in entry and invocation.operands):
            invocation.operands.append(word)
            continue
        known = (*valued, *entry.get("switches", ()))
        name = next((name for name in known if name.lower().startswith(flag[1].lower())), flag[1])
        value = word.after(flag[0]) if flag[2] else None
        is_apart = name in valued and pending and not (value and value.parts)
        invocation.options.append(Option(name, word, pending.pop() if is_apart else value))
    unbound = [name for name in entry["parameters"] if not invocation.has(name)]
    invocation.options += [Option(name, word, word) for name, word in zip(unbound, invocation.operands, strict=False)]
    return []


def _launched(invocation: Invocation, words: list[Word]) -> list[Word]:
    """The command that it runs in place, from what is left of its words. One that it runs elsewhere is `handed`."""
    launch = invocation.entry.get("launches")
    if launch is None:
        # Whatever an unknown program does with `bash -c`, it may well run it somewhere.
        for at, word in enumerate(invocation.words[1:-2], 1) if not invocation.entry and invocation.name else ():
            if word.prefix.rpartition("/")[2] in ("bash", "sh") and invocation.words[at + 1].prefix.startswith("-"):
                invocation.handed = invocation.words[at:]
                break
        return []
    if invocation.has(*launch.get("unless", ())):
        invocation.operands += words
        return []
    if "elsewhere" in launch:
        invocation.handed = words
        return []
    words = list(takewhile(lambda word: word.literal not in launch.get("until", ()), words))
    if words and "fills" in launch:
        marks = [word.literal for word in invocation.values_of(*launch["fills"]) if word.literal] or ["{}"]
        filled = [_with_holes(invocation.frame, word, marks[-1]) for word in words]
        end = words[-1].end
        return filled if filled != words else [*words, Word(end, end, (Computed(end, end),))]
    return words


def _with_holes(frame: Frame, word: Word, mark: str) -> Word:
    """With unknown text for each mark, such as the `{}` of `xargs`."""
    parts: list[Part] = []
    at = word.start
    for part in word.parts:
        if not isinstance(part, Chars) or mark not in part.text:
            parts.append(part)
            continue
        *pieces, last = part.text.split(mark)
        for piece in pieces:
            start = max(at, frame.text.text.find(mark, at, word.end))
            parts += [Chars(piece, part.quoted), Computed(start, at := min(word.end, start + len(mark)))]
        parts.append(Chars(last, part.quoted))
    kept = tuple(part for part in parts if not isinstance(part, Chars) or part.text)
    return word if at == word.start else Word(word.start, word.end, kept)


def _read_arguments(invocation: Invocation) -> list[Word]:
    """Sort its words. Gives those of the command that it launches."""
    words, at = invocation.words, 1
    path: tuple[str, ...] = (invocation.name,)
    has_options = True
    invocation.interface = interface(invocation.name) if invocation.entry else None
    while at < len(words):
        entry, word, at = invocation.entry, words[at], at + 1
        text, launch = word.prefix, entry.get("launches")
        is_option = has_options and text[:1] and text[0] in entry.get("option_marks", "-") and word.literal != "-"
        if not is_option and invocation.interface and not invocation.first_argument:
            _descend(invocation, invocation.interface, word)
        if has_options and word.literal == "--":
            has_options = False
        elif is_option:
            if launch and text in launch.get("option", "").split("|"):
                invocation.options.append(Option(text, word))
                return words[at:]
            if launch and len(flag := launch.get("option", "")) == 2 and text.startswith(flag):
                invocation.options.append(Option(flag, word))
                return [word.after(flag), *words[at:]]  # as in `python -mpip`
            at += _read_option(invocation, word, words[at] if at < len(words) else None)
        elif (
            "commands" in entry
            and not invocation.operands
            and (inner := entries.subcommand((*path, word.literal or "?")))
        ):
            invocation.entry, path = inner, (*path, text)
            invocation.subcommands.append(word)
        elif "commands" in entry and not invocation.operands and _precedes_subcommand(invocation, path, at):
            continue
        elif launch is not None and launch.get("assigns") and "=" in text:
            name = text.partition("=")[0]
            invocation.options.append(Option(f"{name}=", word, word.after(f"{name}=")))
        elif launch is not None and "option" not in launch and len(invocation.operands) >= launch.get("after", 0):
            return words[at - 1 :]
        else:
            invocation.operands.append(word)
            # What follows an interpreter's script belongs to that script.
            has_options = has_options and "interprets" not in entry
    if "commands" in invocation.entry:
        invocation.entry = entries.subcommand((*path, "*" if invocation.operands else "")) or invocation.entry
    return []


def _descend(invocation: Invocation, current: Interface, word: Word) -> None:
    """Take a word that is no option as a subcommand of the generated interface, or else as its first argument."""
    if inner := current.below(word.literal):
        invocation.interface = inner
    else:
        invocation.first_argument = word


def _precedes_subcommand(invocation: Invocation, path: tuple[str, ...], following: int) -> bool:
    """Whether the word before `following` is computed or an unlisted option's value, and a subcommand comes next."""
    words, last = invocation.words, invocation.options[-1] if invocation.options else None
    is_value = last is not None and last.word is words[following - 2] and last.value is None
    if following == len(words) or not (is_value or words[following - 1].literal is None):
        return False
    return entries.subcommand((*path, words[following].literal or "?")) is not None


def _read_option(invocation: Invocation, word: Word, following: Word | None) -> bool:
    """Whether it takes the following word as its value."""
    entry, text, options, known = invocation.entry, word.prefix, invocation.options, invocation.current_interface
    written = (*entry.get("valued", ()), *entry.get("directory", ()))

    def is_valued(flag: str) -> bool:
        kind = known.kind_of(flag) if known else None
        return kind == "valued" or (kind != "switches" and flag in written)

    flag, equals, _ = text.partition("=")
    if equals and (is_valued(flag) or not is_valued(text[:2])):
        options.append(Option(flag, word, word.after(flag + "="), known))
        return False
    if word.literal and is_valued(text):
        options.append(Option(text, word, following, known))
        return True
    if not is_valued(text[:2]):
        options.append(Option(text, word, None, known))
    # Short options may be run together, and the last may have its value attached.
    for at, letter in enumerate(text[1:], 2) if text[:2] != "--" and (len(text) > 2 or word.literal is None) else ():
        if text[0] == "-" and is_valued(f"-{letter}"):
            is_last = at == len(text) and word.literal is not None
            options.append(Option(f"-{letter}", word, following if is_last else word.after(text[:at]), known))
            return is_last
        options.append(Option(f"-{letter}", word, None, known))
    return False
