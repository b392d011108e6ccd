"""What a step runs, with the effects that the catalog lists for it."""

from collections.abc import Hashable
from functools import cached_property
from typing import NamedTuple

from wflint.catalog.entries import EffectEntry
from wflint.effects.command_line import read_once
from wflint.effects.frames import Frame, Invocation, file_name
from wflint.shell.exports import Export
from wflint.shell.script import Command
from wflint.shell.words import Word

_REDIRECTION: EffectEntry = {"does": "WriteFile", "path": ">", "is_printed": True}
_NEW_CONTAINER: EffectEntry = {"does": "RunContainer"}
_OWN_SCRIPT: EffectEntry = {"does": "RunProject", "file": True}


class Listed(NamedTuple):
    """An effect as the catalog lists it, before a scenario says whether it applies. An action's has no invocation."""

    entry: EffectEntry
    invocation: Invocation | None


class Resolved:
    """What a step runs, in order. `frames` start with the step's own code, and `effects` are by kind."""

    def __init__(self) -> None:
        self.frames: list[Frame] = []
        self.invocations: list[Invocation] = []
        self.effects: dict[str, list[Listed]] = {}
        self.leads_on = False  # some command may start code that only a scenario can find
        self._programs: dict[tuple[Frame, Command], Invocation] = {}

    @property
    def content(self) -> Hashable:
        """Equal for two resolutions of one step that run the same commands in the same frames."""
        return len(self.invocations), *(frame.content for frame in self.frames)

    def program(self, frame: Frame, command: Command) -> Invocation:
        """What a command runs, past its launchers."""
        return self._programs.get((frame, command)) or read_once(frame, command)[-1]

    @cached_property
    def exports_elsewhere(self) -> bool:
        """Whether code that a command leads to writes one of the runner's files."""
        return any(frame.caller and frame.exports for frame in self.frames)

    @cached_property
    def exports(self) -> list[tuple[Frame, Export]]:
        """In order. Where a runner's file is only named inside code that is followed, that code speaks for it."""
        inline = [
            each.text.span for each in self.frames if each.kind == "inline" and each.script and not each.container
        ]

        def is_followed(frame: Frame, export: Export) -> bool:
            own, span = frame.text.span, frame.text.span_of(export)
            inner = (each for each in inline if each.file is span.file and (each != own or frame.kind != "inline"))
            return any(own.start <= each.start <= span.start and span.end <= each.end <= own.end for each in inner)

        found = ((frame, export) for frame in self.frames for export in frame.exports)
        return [(frame, export) for frame, export in found if export.command or not is_followed(frame, export)]

    @cached_property
    def writes(self) -> dict[str, list[tuple[Listed, Word]]]:
        """Each `WriteFile` with its target, in order, by the `file_name` of what it may make."""
        found: dict[str, list[tuple[Listed, Word]]] = {}
        for listed in self.effects.get("WriteFile", ()):
            entry, invocation = listed
            sources = invocation.select(entry["sources"]) if invocation and "sources" in entry else []
            for target in invocation.select(entry["path"]) if invocation else ():
                for name in dict.fromkeys(map(file_name, (target, *sources))):
                    if name not in ("", "null") and not name.startswith("GITHUB_"):
                        found.setdefault(name, []).append((listed, target))
        return found

    def add(self, invocations: list[Invocation], effects: list[list[EffectEntry]]) -> None:
        """A command's launchers and its program, with what `listed_effects` gives for each."""
        for invocation, listed in zip(invocations, effects, strict=True):
            invocation.index = len(self.invocations)
            self.invocations.append(invocation)
            if listed:
                self.add_effects(listed, invocation)
        self._programs[invocation.frame, invocation.command] = invocation

    def add_effects(self, listed: list[EffectEntry], invocation: Invocation | None) -> None:
        for entry in listed:
            self.effects.setdefault(entry["does"], []).append(Listed(entry, invocation))


def listed_effects(invocation: Invocation, is_last: bool) -> list[EffectEntry]:
    """Those that its words allow in some scenario. The last program of a command also has those of the command."""
    entry, output = invocation.entry, invocation.command.output
    found: list[EffectEntry] = []
    if ("effects" in entry or "container" in entry) and not invocation.only_informs:
        for effect in entry.get("effects", ()):
            options = (each for each in effect.get("if", ()) if "=" not in each and "~" not in each)
            if "if" not in effect or all(_may_hold(each, invocation) for each in options):
                found.append(effect)
        if entry.get("container") in ("runs", "creates"):
            found.append(_NEW_CONTAINER)
    if is_last and output and output.operator != ">&":
        found.append(_REDIRECTION)
    if is_last and _runs_own_script(invocation):
        found.append(_OWN_SCRIPT)
    return found


def _may_hold(condition: str, invocation: Invocation) -> bool:
    """For a condition that an option is or is not given. A switch with a value, as `--dry-run=$DRY`, may be off."""
    flags = condition.lstrip("!").split("|")
    if condition[0] != "!":
        return invocation.has(*flags)
    valued = invocation.entry.get("valued", ())
    return all(each.value and each.flag not in valued for each in invocation.options if each.flag in flags)


def _runs_own_script(invocation: Invocation) -> bool:
    """Whether it runs a file by a relative path, other than an installed program or an environment's `activate`."""
    word = invocation.script_file
    if word is None or (word is invocation.words[0] and invocation.entry and "is_in_project" not in invocation.entry):
        return False
    return bool(word.prefix) and not word.prefix.startswith(("/", "~")) and not word.prefix.endswith("activate")
