"""A parsed script: a flat list of commands, each knowing the constructs that it stands in."""

from functools import cached_property
from operator import attrgetter
from typing import NamedTuple

from wflint.shell.words import CONDITIONAL_KINDS, Assignment, Block, Command, Part, Redirect, Variable, all_parts

__all__ = ["CONDITIONAL_KINDS", "Assignment", "Binding", "Block", "Command", "Redirect", "Script", "mark_early_exits"]

_DECLARING = ("export", "local", "declare", "readonly", "typeset")


class Binding(NamedTuple):
    """A variable gets a value at the offset `at`: by `assignment`, as a `loop` variable, or from `read` and its kin."""

    name: str
    at: int
    command: Command | None
    blocks: tuple[Block, ...]
    assignment: Assignment | None = None
    loop: Block | None = None


def _names_set_by(command: Command) -> list[str]:
    if command.name in ("read", "mapfile", "readarray", "getopts", "unset"):
        return [text for text in command.literals if text.isidentifier()]
    if command.name == "printf":
        return [word.prefix for word in command.option_values("-v")]
    if command.name == "let" or command.name in _DECLARING:
        names = (word.prefix.partition("=")[0].rstrip("+-") for word in command.arguments)
        return [name for name in names if name.isidentifier()]
    if command.name == "((":
        return [part.name for part in all_parts(command.words[1].parts) if isinstance(part, Variable)]
    return []


class Script:
    """`commands` are in the order in which they would run. `comments` are start and end offsets."""

    def __init__(self, text: str, is_powershell: bool = False) -> None:
        self.text = text
        self.is_powershell = is_powershell
        self.commands: list[Command] = []
        self.blocks: list[Block] = []
        self.comments: list[tuple[int, int]] = []
        self.has_stray_bracket = False  # as in `echo (a)`, which the grammar lets pass

    @cached_property
    def by_name(self) -> dict[str, list[Command]]:
        found: dict[str, list[Command]] = {}
        for command in self.commands:
            found.setdefault(command.name, []).append(command)
        return found

    def named(self, *names: str) -> list[Command]:
        by_name = self.by_name
        if by_name.keys().isdisjoint(names):
            return []
        found = [command for name in names if name in by_name for command in by_name[name]]
        return sorted(found, key=attrgetter("start"))

    @cached_property
    def moves(self) -> list[Command]:
        """The commands that change its directory."""
        return self.named("cd", "pushd", "popd")

    @cached_property
    def repeated_blocks(self) -> list[Block]:
        """Its loops and functions, whose commands may run more than once."""
        return [block for block in self.blocks if block.kind in ("loop", "function")]

    def within(self, block: Block) -> list[Command]:
        return self._by_block.get(block, [])

    @cached_property
    def _by_block(self) -> dict[Block, list[Command]]:
        found: dict[Block, list[Command]] = {}
        for command in self.commands:
            for block in command.blocks:
                found.setdefault(block, []).append(command)
        return found

    @cached_property
    def bindings(self) -> dict[str, list[Binding]]:
        """For each variable, what sets it, in source order."""
        found = [Binding(b.name, b.start, None, (b,), loop=b) for b in self.blocks if b.kind == "loop" and b.name]
        has_defaults = ":=" in self.text
        for command in self.commands:
            # `X=1 program` sets X for that program alone.
            if not command.words or command.name in _DECLARING:
                found += [Binding(a.name, a.end, command, command.blocks, a) for a in command.assignments if a.words]
            for name in _names_set_by(command):
                found.append(Binding(name, command.end, command, command.blocks))
            if has_defaults:
                parts = (part for word in command.words for part in all_parts(word.parts))
                defaulted = (part.name for part in parts if isinstance(part, Variable) and part.operator == ":=")
                found += [Binding(name, command.end, command, command.blocks) for name in defaulted]
        by_name: dict[str, list[Binding]] = {}
        for binding in sorted(found, key=lambda binding: binding.at):
            by_name.setdefault(binding.name, []).append(binding)
        return by_name

    @cached_property
    def parts(self) -> list[Part]:
        """Every part of every word in which something is expanded."""
        words = {word.start: word for command in self.commands for word in command.all_words() if word.literal is None}
        words |= {word.start: word for block in self.blocks for word in block.words if word.literal is None}
        return all_parts([part for word in words.values() for part in word.parts])

    @cached_property
    def variables(self) -> list[Variable]:
        """Every read of a variable."""
        return [part for part in self.parts if isinstance(part, Variable)]


def mark_early_exits(script: Script) -> Script:
    """Once all commands have their names."""
    may_have_ended = False
    for command in script.commands:
        command.follows_exit = may_have_ended
        may_have_ended = may_have_ended or command.exits_well
    return script
