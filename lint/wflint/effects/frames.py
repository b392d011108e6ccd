"""Resolved commands, and the frames that they run in. Neither belongs to one scenario."""

import re
from collections.abc import Hashable, Iterable, Mapping
from functools import cached_property, lru_cache
from itertools import takewhile
from typing import NamedTuple

from wflint.catalog.entries import Entry, OpaqueKind, opaque_kinds
from wflint.catalog.interfaces import Interface
from wflint.effects.paths import WORKSPACE, FilePath
from wflint.expr.values import Value
from wflint.model.text import Text
from wflint.shell.dialect import Shell
from wflint.shell.exports import Export
from wflint.shell.script import Block, Command, Script
from wflint.shell.words import Chars, Part, Variable, Word
from wflint.source.file import Label, Span
from wflint.source.pieced import Pieced

_ROLES = ("test", "build", "script", "other", "quiet")
_SCRIPT_SUFFIXES = (".sh", ".bash", ".py", ".js", ".rb", ".pl", ".ps1", ".bat")


class ContainerOption(NamedTuple):
    """`span` covers the flag and its value. `is_literal`: they are written there just so. `word` is the value's."""

    flag: str
    value: str
    span: Span
    is_literal: bool
    word: Word | None = None


class ContainerStart(NamedTuple):
    """How a container is started. `?` stands for unknown text, and `is_open` says that there may be more options.

    `mounts` pair a path on the runner with one inside. In `environment`, None is a variable that is named but unset.
    """

    span: Span
    image: str
    options: list[ContainerOption]
    is_open: bool
    command: tuple[Word, ...] = ()
    mounts: tuple[tuple[FilePath, str], ...] = ()
    workdir: str | None = None
    environment: Mapping[str, Value | None] = {}

    def given(self, *flags: str) -> list[ContainerOption]:
        return [option for option in self.options if option.flag in flags]

    def switch(self, *flags: str) -> ContainerOption | None:
        """The option that turns a switch on, unless a later one turns it off."""
        return next((option for option in self.given(*flags)[-1:] if option.value in ("", "true")), None)

    @property
    def content(self) -> Hashable:
        options = tuple(option[:4] for option in self.options)
        return self.span, self.image, options, self.is_open, self.mounts, self.workdir, _contents(self.environment)

    @property
    def may_have_any_variable(self) -> bool:
        return self.is_open or bool(self.given("--env-file")) or any("?" in name for name in self.environment)

    def entering(self, start: "ContainerStart | None") -> "ContainerStart":
        """These options of an `exec`, on top of those that the container was started with, if that is known."""
        if start is None:
            return self._replace(image="?", is_open=True)
        return start._replace(
            options=start.options + self.options,
            is_open=start.is_open or self.is_open,
            workdir=self.workdir or start.workdir,
            environment={**start.environment, **self.environment},
        )

    def on_runner(self, path: str) -> FilePath:
        """The runner's path for an absolute one inside. What no mount shows there lies under `/<container>`."""
        inside = FilePath("/") / path
        for source, target in sorted(self.mounts, key=lambda mount: -len(mount[1])):
            if inside.is_within(folder := FilePath("/") / target):
                return source / inside[len(folder) :].lstrip("/")
        return FilePath(f"/<container>{inside}")


def _contents(variables: Mapping[str, Value | None]) -> Hashable:
    return tuple((name, value and value.content) for name, value in variables.items())


def elsewhere(span: Span, folder: FilePath | None = None) -> ContainerStart:
    """A container, a virtual machine or a host of which nothing is known, but that it may work in a folder of ours."""
    return ContainerStart(span, "?", [], True, mounts=((WORKSPACE, WORKSPACE),) if folder else (), workdir=folder)


class Frame:
    """A piece of code that a step runs, and what started it. Offsets in `script` and `exports` are into `text`.

    | `kind` | the code is |
    |---|---|
    | step | a step's `run`, or an input that its action runs; it has no `caller` |
    | inline | an argument or the input of a shell, or of `eval` |
    | words | a command whose program was computed, or that is handed to a container |
    | script, sourced | a file of the repository, at `path` |
    | recipe, package | a line of a make target, or a script of `package.json` |

    `script` is None where the code could not be read as commands. `shell` is None where it is the caller's or the
    step's: ask `frame_shell`.
    """

    def __init__(
        self,
        text: Text,
        script: Script | None,
        exports: list[Export],
        caller: "Invocation | None" = None,
        shell: Shell | None = None,
        kind: str = "step",
    ) -> None:
        self.text = text
        self.script = script
        self.exports = exports
        self.caller = caller
        self.shell = shell
        self.kind = kind
        self.path: FilePath | None = None
        self.folder: FilePath | None = None  # where it starts, if not where its caller works
        self.arguments: list[Word] = []  # `$1` and so on, as words of the caller's frame
        self.pasted: dict[int, tuple[Frame, Part]] = {}  # what its placeholders stand for, by where they start
        self.variables: Mapping[str, Value] = {}  # set for it by what started it
        self.container: ContainerStart | None = caller.frame.container if caller else None  # other than the job's
        self.is_boundary = False  # it is the first frame in that container
        self.is_optional = False  # its caller may run other code in its place
        self.is_tested = False  # its caller ignores its failure
        self.taken: dict[Block, bool | None] = {}  # of its branches, as far as its caller's values decide them
        self.programs: dict[Command, list[Invocation]] = {}  # each command as written, for `read_once`

    def enter(self, container: ContainerStart) -> None:
        """Make it run in a container, where only what is passed in can be seen."""
        self.container, self.is_boundary = container, True
        self.folder = (
            container.on_runner(container.workdir) if container.workdir else FilePath("/<container>/<workdir>")
        )

    @property
    def content(self) -> Hashable:
        """All that a scenario can decide about it. The rest follows from its caller and its code."""
        scalar = self.text.scalar
        return (
            (self.caller and self.caller.index, self.kind, self.shell, self.path, self.folder),
            (self.script, scalar.content if isinstance(scalar, Pieced) else scalar),
            (self.is_optional, self.is_tested, *self.taken.items()),
            self.container.content if self.is_boundary and self.container else None,
            _contents(self.variables),
        )

    @property
    def is_powershell(self) -> bool:
        return self.script is not None and self.script.is_powershell

    @property
    def callers(self) -> list["Invocation"]:
        """The commands that led here, innermost first."""
        return [self.caller, *self.caller.frame.callers] if self.caller else []

    @property
    def is_certain(self) -> bool:
        """Whether it starts whenever the step runs and nothing fails."""
        return not self.is_optional and (self.caller is None or self.caller.is_certain)

    @property
    def is_in_other_file(self) -> bool:
        """Whether it is, or is reached through, code that the workflow does not hold, and that also runs outside CI."""
        return self.kind not in ("step", "inline", "words") or bool(self.caller and self.caller.frame.is_in_other_file)

    def is_dead(self, command: Command) -> bool:
        """Whether it stands in a branch that is not taken."""
        return bool(self.taken) and any(self.taken.get(block) is False for block in command.blocks)

    def may_skip(self, command: Command, blocks: Iterable[Block]) -> bool:
        """Whether the code may pass over a command though nothing fails, by an `exit` or one of these blocks."""
        assert self.script is not None
        exits = self.script.named("exit") if command.follows_exit else ()
        if any(each.exits_well and each.start < command.start and not self.is_dead(each) for each in exits):
            return True
        choices = (block for block in blocks if block.is_choice and not self.taken.get(block))
        return any(not block.has_items or self.script.named("break", "continue") for block in choices)

    @property
    def chain(self) -> list[Label]:
        """The way from the step to here. It is empty for the step's own code."""
        return [caller.span.label("runs it") for caller in reversed(self.callers)]


class Option(NamedTuple):
    """`word` is where the flag is written. `value` is None for a switch. `interface` is the one that reads it."""

    flag: str
    word: Word
    value: Word | None = None
    interface: Interface | None = None


class Invocation:
    """One program being run. A launcher and what it launches are two, with the same `command`.

    `words` start at the program. `name` is its name without a folder, or '' where it is computed or there is none.
    `entry` is the catalog's for the program with its `subcommands`, which are not among `operands`.
    """

    def __init__(
        self, frame: Frame, command: Command, words: list[Word], name: str, entry: Entry, launcher: "Invocation | None"
    ) -> None:
        self.frame = frame
        self.command = command
        self.words = words
        self.name = name
        self.entry = entry
        self.launcher = launcher
        self.subcommands: list[Word] = []
        self.options: list[Option] = []
        self.operands: list[Word] = []
        self.interface: Interface | None = None  # of the deepest subcommand that was generated from the real program
        self.first_argument: Word | None = None  # the first word past that subcommand that is no option
        self.index = 0  # among those of its step
        self.is_opened = False  # it is a launcher, and what it launches speaks for itself
        self.handed: list[Word] | None = None  # the command that it has run somewhere else
        self.inner: list[Invocation] | None = None  # the commands of the code that it runs, where all that is known
        self.call: Invocation | None = None  # of the function that it stands in

    def again(self, frame: Frame, launcher: "Invocation | None") -> "Invocation":
        """The same words in another frame of the same code, with nothing yet of what they lead to."""
        other = Invocation(frame, self.command, self.words, self.name, self.entry, launcher)
        other.subcommands, other.options, other.operands = self.subcommands, self.options, self.operands
        other.interface, other.first_argument = self.interface, self.first_argument
        other.is_opened, other.handed = self.is_opened, self.handed
        other.script_file, other.inline_code = self.script_file, self.inline_code
        return other

    @property
    def span(self) -> Span:
        """The whole command, with any launcher."""
        return self.frame.text.span_of(self.command)

    @property
    def name_span(self) -> Span:
        """From the program to its last subcommand."""
        if not self.words:
            return self.span
        return self.frame.text.scalar.span_of(self.words[0].start, (self.subcommands or self.words[:1])[-1].end)

    @property
    def title(self) -> str:
        """Such as `uv pip install`."""
        return " ".join([self.name, *(word.prefix for word in self.subcommands)])

    @property
    def launchers(self) -> list["Invocation"]:
        """Outermost first."""
        return [*self.launcher.launchers, self.launcher] if self.launcher else []

    @property
    def is_certain(self) -> bool:
        """Whether it runs whenever the step does and nothing fails."""
        command, call = self.command, self.call
        blocks = takewhile(lambda block: not call or block.kind != "function", reversed(command.blocks))
        is_skipped = (command.follows_exit or command.blocks) and self.frame.may_skip(command, blocks)
        is_sure = not any(each.entry.get("launches", {}).get("may") for each in self.launchers)
        return is_sure and not is_skipped and not self.frame.is_dead(command) and (call or self.frame).is_certain

    @property
    def is_tested(self) -> bool:
        """Whether a script handles its failure, or a caller's, with `if`, `while` or `||`."""
        if self.frame.is_tested or any(b.kind == "condition" or b.keyword == "||" for b in self.command.blocks):
            return True
        caller = self.call or self.frame.caller
        return caller is not None and caller.is_tested

    @property
    def current_interface(self) -> Interface | None:
        """`interface`, unless the options past `first_argument` are for an unknown subcommand or another program."""
        known = self.interface
        return None if known and self.first_argument and (known.passes_on or known.subcommands) else known

    def has(self, *flags: str) -> bool:
        return bool(self.options) and any(option.flag in flags for option in self.options)

    def values_of(self, *flags: str) -> list[Word]:
        """The values given to these options, in order."""
        return [option.value for option in self.options if option.value and option.flag in flags]

    @property
    def only_informs(self) -> bool:
        """Whether it just prints its help or its version."""
        return bool(self.options) and (self.has("--help") if self.operands else self.has("--help", "--version"))

    def select(self, selector: str) -> list[Word]:
        """The words that a catalog entry means: by flags, by an index or slice of the operands, or `>` for the file
        that its output goes to. Alternatives are apart by `|`.
        """
        flags, places = _read_selector(selector)
        found = self.values_of(*flags) if self.options else []
        for place in places:
            if place:
                found += self.operands[place]
            elif self.command.output:
                found.append(self.command.output.word)
        return found

    @cached_property
    def inline_code(self) -> Word | None:
        """The code that an interpreter is given on its command line, as after `bash -c`."""
        if "code_options" in self.entry:
            return next(iter(self.values_of(*self.entry["code_options"])), None)
        pattern = self.entry.get("interprets", {}).get("option")
        for word, following in zip(self.words[1:], self.words[2:], strict=False) if pattern else ():
            if pattern and re.fullmatch(pattern, word.prefix):
                return following
            if self.operands and word is self.operands[0]:
                break
        return None

    @cached_property
    def script_file(self) -> Word | None:
        """The file that it runs: an interpreter's operand, or the program itself where a path or a suffix shows one."""
        if not self.words or self.command.words[0].prefix in ("[", "[[", "(("):
            return None
        if "interprets" in self.entry:
            has_file = (
                self.operands
                and not self.inline_code
                and not self.has(self.entry.get("launches", {}).get("option", ""))
                and not self.has(self.entry["interprets"].get("input_option", ""))
            )
            return self.operands[0] if has_file and self.operands[0].literal != "-" else None
        first = self.words[0]
        is_path = any(isinstance(part, Chars) and "/" in part.text for part in first.parts)
        is_path = is_path or (self.frame.is_powershell and "\\" in ending(first))
        return first if is_path or (self.launcher and ending(first).endswith(_SCRIPT_SUFFIXES)) else None

    @cached_property
    def role(self) -> str:
        """'test' gives a verdict on the code, 'build' makes something, 'script' is the project's own, 'quiet' is not
        run for its exit code, and the rest is 'other'. A launcher is 'quiet', as what it launches has the role.
        """
        if not self.words or self.only_informs or self.is_opened:
            return "quiet"
        if "role" in self.entry:
            return self.entry["role"]
        if self.inner and not self.script_file:
            return min((each.role for each in self.inner), key=_ROLES.index)
        file = ending(self.script_file or self.words[0]).replace("\\", "/").rpartition("/")[2]
        if not file.endswith(_SCRIPT_SUFFIXES):
            return "other"
        return "test" if re.fullmatch(r"(run[-_]?)?tests?\.\w+", file) else "script"

    @cached_property
    def opaque_kinds(self) -> frozenset[OpaqueKind]:
        """What it may do beyond its listed effects."""
        if not self.words or self.only_informs:
            return frozenset()
        is_known = self.is_opened or (self.inner is not None and "container" not in self.entry and self.handed is None)
        return frozenset(self.entry.get("may", ())) if is_known else opaque_kinds(self.entry)


@lru_cache(maxsize=1024)
def _read_selector(selector: str) -> tuple[list[str], list[slice | None]]:
    """Its flags, and its places among the operands, with None for `>`."""
    choices = selector.split("|")
    places: list[slice | None] = []
    for choice in choices:
        if choice == ">":
            places.append(None)
        elif choice and (match := re.fullmatch(r"(-?\d+)?(:)?(-?\d+)?", choice)):
            first, last = (int(number) if number else None for number in match.group(1, 3))
            places.append(slice(first, last if match[2] else ((first or 0) + 1 or None)))
    return choices, places


def ending(word: Word) -> str:
    """The literal text after a word's last expansion."""
    if word.literal is not None:
        return word.literal
    return word.parts[-1].text if isinstance(word.parts[-1], Chars) else ""


def file_name(word: Word) -> str:
    """What two words for one file mostly share: the end of the name, or the variable that holds it."""
    last = word.parts[-1] if word.parts else None
    if isinstance(last, Chars):
        return last.text.replace("\\", "/").rpartition("/")[2]
    return last.name if isinstance(last, Variable) else ""
