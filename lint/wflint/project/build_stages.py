"""The instructions that one build of a Dockerfile is sure to carry out, with the variables that each sees."""

import re
from collections.abc import Collection, Iterator, Mapping
from typing import NamedTuple

from wflint.project.dockerfiles import Dockerfile, Instruction, Token
from wflint.source.file import Span

Variables = Mapping[str, str | None]  # None is a value that is unknown
_MAX_VARIABLES = 512
_MAX_LENGTH = 4096


class BuildStep(NamedTuple):
    """`is_shipped`: its layer is part of the image. `is_scope_known`: it is known which stages its own is built on."""

    instruction: Instruction
    variables: Variables
    is_shipped: bool
    is_scope_known: bool

    @property
    def sources(self) -> Iterator[Token]:
        """The paths and globs that it takes from the build context, as far as they are known."""
        instruction = self.instruction
        written = instruction.words[:-1] if instruction.keyword in ("COPY", "ADD") else []
        for mount, span in instruction.mounts:
            if mount.get("type", "bind") == "bind" and "from" not in mount:
                written.append(Token(mount.get("source") or mount.get("src", "."), span))
        for text, span in () if instruction.flag("from") else written:
            if (path := expand(text, self.variables)) and not re.search(r"^<<|://|^[\w.-]+@.*:", path):
                yield Token(path, span)


def expand(text: str, variables: Variables) -> str | None:
    """A word with its variables put in. None if one is unknown, or the word needs more of a shell than that."""
    pieces = re.split(r"\$(\w+)|\$\{(\w+)(?::-([^${}]*))?\}", text.replace('"', ""))
    found = pieces[0]
    for at in range(1, len(pieces), 4):
        bare, braced, fallback, following = pieces[at : at + 4]
        if (value := variables.get(bare or braced)) is None or len(found) > _MAX_LENGTH:
            return None
        found += (value or fallback or "") + following
    return None if re.search(r"[$\\'`]", found) else found


class _Stages(NamedTuple):
    shared: dict[str, str | None]  # the variables from before the first `FROM`
    parents: list[int | None]  # the stage that each is built on
    needed: list[int]


def _stages(file: Dockerfile, target: int, arguments: Variables, replaced: Collection[str]) -> _Stages:
    shared: dict[str, str | None] = {}
    for instruction in file.preamble:
        shared = _after(instruction, shared, arguments, {})

    def stage_of(text: str, before: int) -> int | None:
        name = expand(text, shared) or ""
        found = int(name) if name.isdecimal() and len(name) < 4 else file.stage_named(name)
        return found if found is not None and found < before and name.lower() not in replaced else None

    parents = [stage_of(stage.base.text, at) for at, stage in enumerate(file.stages)]
    needed, pending = set(), [target]
    while pending:
        if (at := pending.pop()) not in needed:
            needed.add(at)
            instructions = file.stages[at].instructions
            names = {name.text for each in instructions for name in each.flag("from")}
            names |= {mount["from"] for each in instructions for mount, _ in each.mounts if "from" in mount}
            others = (parents[at], *(stage_of(name, len(parents)) for name in names))
            pending += [each for each in others if each is not None]
    return _Stages(shared, parents, sorted(needed))


def base_images(
    file: Dockerfile, target: int, arguments: Variables, replaced: Collection[str]
) -> list[tuple[str | None, Span]]:
    """What each `FROM` of a build names, if that is no stage. None is unknown. The parameters are `build_steps`'s."""
    shared, parents, needed = _stages(file, target, arguments, replaced)
    bases = (file.stages[at].base for at in needed if parents[at] is None)
    named = ((expand(text, shared), span) for text, span in bases)
    return [(None if (name or "").lower() in replaced else name, span) for name, span in named if name != "scratch"]


def build_steps(file: Dockerfile, target: int, arguments: Variables, replaced: Collection[str]) -> list[BuildStep]:
    """In the file's order. `arguments` are those that are passed, and a `replaced` stage is not built."""
    shared, parents, needed = _stages(file, target, arguments, replaced)
    shipped = [target]
    while (parent := parents[shipped[-1]]) is not None:
        shipped.append(parent)
    found, ends = [], dict[int | None, tuple[dict[str, str | None], bool]]()
    for at in needed:
        is_base_known = expand(file.stages[at].base.text, shared) is not None
        variables, is_known = ends.get(parents[at], ({}, is_base_known and not file.has_triggers))
        for instruction in file.stages[at].instructions:
            variables = _after(instruction, variables, arguments, shared)
            found.append(BuildStep(instruction, variables, at in shipped, is_known and len(variables) < _MAX_VARIABLES))
        ends[at] = variables, is_known
    return found


def _after(
    instruction: Instruction, variables: dict[str, str | None], arguments: Variables, shared: Variables
) -> dict[str, str | None]:
    new: dict[str, str | None] = {}
    for (name, _), written in instruction.assignments:
        if instruction.keyword == "ARG" and (name in arguments or "" in arguments):
            new[name] = arguments.get(name)  # under '' is an argument whose name is unknown
        elif name in variables or len(variables) + len(new) < _MAX_VARIABLES:
            new[name] = shared.get(name) if written is None else expand(written, variables)
    return variables | new if new else variables
