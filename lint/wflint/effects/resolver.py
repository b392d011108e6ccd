"""Resolve a step into the commands that it runs."""

from collections.abc import Callable
from functools import partial
from typing import cast

from wflint.catalog import entries
from wflint.catalog.entries import EffectEntry
from wflint.effects.action_code import input_frames, starts_container
from wflint.effects.branches import is_dead
from wflint.effects.command_line import read_command
from wflint.effects.containers import container_start
from wflint.effects.flow.base import Flow
from wflint.effects.following import follow, forwarded, leads_on
from wflint.effects.frames import ContainerStart, Frame, Invocation
from wflint.effects.resolved import Resolved, listed_effects
from wflint.model.text import Text
from wflint.model.workflow import Step
from wflint.project.project import Project, analysis
from wflint.scenarios.contexts import Place
from wflint.scenarios.memo import NOT_YET
from wflint.scenarios.runs import JobRun
from wflint.scenarios.timeline import Site
from wflint.shell.exports import toolkit_exports
from wflint.shell.functions import functions, shifts_before, without_first
from wflint.shell.script import Block, Command, Script
from wflint.shell.words import Variable

# Past these, a command is not followed, and so may do anything.
MAX_DEPTH = 12  # frames within one another
MAX_COMMANDS = 4000  # of one step
_MAX_STEPS_BACK = 32
Functions = dict[str, tuple[Frame, Block]]
Opener = Callable[[Flow, Invocation], list[Frame]]
_Reading = tuple[list[Invocation], list[list[EffectEntry]], bool]  # with their effects, and whether the last leads on


@analysis
def _readings(project: Project) -> dict[tuple[Command, bool], _Reading]:
    return {}


def code_of(step: Step) -> Text | None:
    """The step's `run`, or the JavaScript that it hands to an action."""
    if step.run is not None:
        return step.run
    languages = entries.action(step.action_name).get("code_inputs", {})
    return next((step.inputs.get(name) for name, spoken in languages.items() if spoken == "javascript"), None)


def _own_frame(step: Step) -> Frame | None:
    if step.run is None:
        code = code_of(step)
        return Frame(code, None, toolkit_exports(code.text)) if code else None
    return Frame(step.run, step.parsed, step.exports)


class _Walk:
    """Goes through a step's commands in the order in which they run. Without a `flow` it follows none of them."""

    def __init__(self, step: Step, frames: list[Frame], flow: Flow | None = None) -> None:
        self.found = Resolved()
        self._flow = flow
        self._readings = _readings(flow.place.run.dry_run) if flow else {}
        self._wrappings: set[tuple[Frame, Command]] = set()
        self._called: set[tuple[Frame, Block]] = set()
        if step.action_name:
            self.found.add_effects(entries.action(step.action_name).get("effects", []), None)
        for frame in frames:
            self._add_frame(frame, {})

    def _add_frame(self, frame: Frame, known: Functions) -> None:
        """`known` holds the functions of the frame's shell, and gains its own."""
        if frame.text.text or frame.caller is None:
            self.found.frames.append(frame)
        if (script := frame.script) is None:
            return
        own = functions(script)
        known |= {name: (frame, function.block) for name, function in own.items()}
        for command in script.commands:
            if not own or not command.inside("function"):
                self._add_command(frame, command, known, None)
        for name, function in own.items():
            # Another file's function is often a library's, which this step does not use. A trap may name it.
            if not frame.is_in_other_file or any(
                name in word.prefix for each in script.named("trap") for word in each.words
            ):
                self._add_function(frame, function.block, known, None)
        if frame.taken:
            frame.exports = [each for each in frame.exports if not (each.command and frame.is_dead(each.command))]

    def _add_function(self, frame: Frame, block: Block, known: Functions, call: Invocation | None) -> None:
        if frame.script and (frame, block) not in self._called:
            self._called.add((frame, block))
            for command in frame.script.within(block):
                if command.inside("function") is block:
                    self._add_command(frame, command, known, call)

    def _add_command(self, frame: Frame, command: Command, known: Functions, call: Invocation | None) -> None:
        # The step's own frames are shared by all scenarios, so their branches stay open.
        if self._flow and frame.caller and command.blocks and is_dead(self._flow.within(frame), command):
            return
        invocations, effects, may_lead_on = self._read(frame, command, known)
        for each in invocations:
            each.call = call
        self.found.add(invocations, effects)
        last = invocations[-1]
        if len(invocations) == 1 and last.name in known and "/" not in last.words[0].prefix:
            home, block = known[last.name]
            wrapping = _run_of_arguments(home.script, block) if home.script and last.words[1:] else None
            if wrapping and home.script:
                self._follow(last, known, partial(_wrapped, home.script, block, wrapping))
                if last.inner is not None:
                    self._wrappings.add((home, wrapping))
            self._add_function(home, block, known, last)
        elif self._wrappings and (frame, command) in self._wrappings:
            last.inner = []  # what it runs is followed at each call
        elif may_lead_on:
            self._follow(last, known)

    def _read(self, frame: Frame, command: Command, known: Functions) -> _Reading:
        """The words of a script that many steps or scenarios run are sorted once."""
        key = command, bool(known and command.words) and command.words[0].prefix.removesuffix(".exe") in known
        if (first := self._readings.get(key)) is not None:
            again: list[Invocation] = []
            for each in first[0]:
                again.append(each.again(frame, again[-1] if again else None))
            return again, first[1], first[2]
        invocations = read_command(frame, command, known)
        last = invocations[-1]
        effects = [listed_effects(each, each is last) for each in invocations]
        first = self._readings[key] = invocations, effects, leads_on(last)
        return first

    def _follow(self, invocation: Invocation, known: Functions, opener: Opener | None = None) -> None:
        found = self.found
        found.leads_on = True
        callers = invocation.frame.callers
        if self._flow is None:
            return
        if len(callers) >= MAX_DEPTH or len(found.invocations) >= MAX_COMMANDS:
            limit = f"{MAX_DEPTH} scripts deep" if len(callers) >= MAX_DEPTH else f"{MAX_COMMANDS:,} commands"
            self._flow.place.run.dry_run.gaps.record(self._flow.site.step.span, f"what this step runs, past {limit}")
            return
        if invocation.frame.kind != "words" and any(caller.span == invocation.span for caller in callers):
            return  # it has led back to itself
        flow = self._flow.within(invocation.frame)
        frames = opener(flow, invocation) if opener else follow(flow, invocation, self._find_start, found.invocations)
        first = len(found.invocations)
        for frame in frames:
            if frame.container and not frame.container.may_have_any_variable:
                frame.exports = [each for each in frame.exports if each.target in frame.container.environment]
            self._add_frame(frame, known if frame.shell is None and not frame.is_boundary else {})
        if frames and all(frame.script and not frame.is_optional for frame in frames):
            invocation.inner = found.invocations[first:]

    def _find_start(self, name: str) -> ContainerStart | None:
        """The last command so far that starts a container of this name, or the only one if the name is unknown."""
        assert self._flow is not None
        place, flow_type = self._flow.place, type(self._flow)
        earlier = [site for site in self._flow.site.timeline.sites[: place.order] if as_written(site.step).leads_on]
        steps = [(place.at(site), resolve(place.at(site), flow_type)) for site in earlier[-_MAX_STEPS_BACK:]]
        starts = [
            start
            for at, resolved in (*steps, (place, self.found))
            for each in resolved.invocations
            if each.entry.get("container") in ("runs", "creates")
            if at.can_run() and (start := container_start(flow_type(at, each.frame), each))
        ]
        named = [start for start in starts if any(option.value == name for option in start.given("--name"))]
        fitting = named or (starts if "?" in name else [])
        return fitting[0] if len(fitting) == 1 else None


def _run_of_arguments(script: Script, function: Block) -> Command | None:
    """The `"$@"` of a function that retries, times or logs a command."""
    for command in script.within(function):
        parts = command.words[command.program].parts if command.words else ()
        if len(parts) == 1 and isinstance(parts[0], Variable) and parts[0].name in ("@", "*"):
            return command
    return None


def _wrapped(script: Script, function: Block, wrapping: Command, flow: Flow, call: Invocation) -> list[Frame]:
    """The command that such a function is given. A loop around it is a retry, whose first round is sure."""
    if not (words := without_first(call.words[1:], shifts_before(script, wrapping.start))):
        return []
    frame, blocks = forwarded(flow, call, words), wrapping.blocks[wrapping.blocks.index(function) + 1 :]
    ends = (each for each in script.within(function) if each.name in ("exit", "return"))
    passes_failure = any(each.literals not in ([], ["0"]) for each in ends)
    frame.is_optional = any(block.is_choice and block.kind != "loop" for block in blocks)
    frame.is_tested = not passes_failure and any(block.kind in ("condition", "tested") for block in blocks)
    return [frame]


def as_written(step: Step) -> Resolved:
    """What the step's own text shows, which is the same in every scenario."""
    found: Resolved | None = step.resolution
    if found is None:
        frame = _own_frame(step)
        found = step.resolution = _Walk(step, [frame] if frame else input_frames(step)).found
        found.leads_on |= bool(found.frames) and starts_container(step)
    return found


def may_have(step: Step, kind: str) -> bool:
    """A cheap test: false only if the step has no effect of this kind in any scenario."""
    found = as_written(step)
    return found.leads_on or kind in found.effects


def may_export(step: Step) -> bool:
    """A cheap test: false only if the step's code writes none of the runner's files in any scenario."""
    found = as_written(step)
    return found.leads_on or any(frame.exports for frame in found.frames)


def resolve(place: Place, flow_type: type[Flow]) -> Resolved:
    """What the step at a place runs in that scenario, with all the code that its commands lead to."""
    site, run = place.site, place.run
    assert site is not None
    found: Resolved | None = site.resolution
    if found is not None:
        return found
    written = as_written(site.step)
    if not written.leads_on:
        site.resolution = written
    # While a step is being resolved, its own values see only what is written in it.
    if not written.leads_on or site in run.dry_run.resolving:
        return written
    # A probe, so that scenarios which pass other values but run the same commands share what is found in those.
    if not site.varies:
        run.unnoticed(run.probe, _resolution, site, flow_type)
    return site.resolution or run.probe(_resolution, site, flow_type)


def _resolution(run: JobRun, site: Site, flow_type: type[Flow]) -> Resolved:
    if site in run.dry_run.resolving:
        return cast(Resolved, NOT_YET)
    return run.remember((site, "resolved"), _resolve, flow_type(Place(run, site), as_written(site.step).frames[0]))


def may_vary(place: Place, flow_type: type[Flow]) -> bool:
    """Whether other scenarios may resolve the step otherwise. Asking does not tell this one apart from them."""
    assert place.site is not None
    if place.site.resolution is None and not place.site.varies:
        place.run.unnoticed(resolve, place, flow_type)
    return place.site.resolution is None


def _resolve(flow: Flow) -> Resolved:
    site, state = flow.site, flow.place.run.dry_run
    state.resolving.add(site)
    try:
        frames = input_frames(site.step, flow) if starts_container(site.step) else as_written(site.step).frames
        found = _Walk(site.step, frames, flow).found
    finally:
        state.resolving.discard(site)
    if not flow.place.run.probed:
        site.resolution = found
    else:
        site.varies = True
    if site.varies and (same := state.answers.setdefault((site, found.content), found)) is not found:
        return cast(Resolved, same)
    for frame in found.frames:
        if frame.caller and (file := frame.text.scalar.file) is not site.step.node.file:
            state.chains.setdefault(file, []).append((site.timeline.job, frame.text.scalar.span, frame.chain))
    return found
