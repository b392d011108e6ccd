"""Where the effects of a step put values, in its own code and in all that this leads to."""

import re
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import NamedTuple

from wflint.catalog.security import trust_table
from wflint.effects.dry_run import DryRun
from wflint.effects.effect import Effect
from wflint.effects.frames import Frame, file_name
from wflint.effects.kinds.code import RunScript, UseProgram
from wflint.effects.kinds.runner_files import WriteRunnerFile
from wflint.effects.kinds.text import Print, RunCode
from wflint.effects.resolver import as_written
from wflint.effects.shells import frame_shell
from wflint.effects.steps import StepRun
from wflint.expr.origins import Origin, OriginKind
from wflint.expr.values import Unknown, Value
from wflint.model.text import Stretch
from wflint.model.workflow import Job, Step
from wflint.project.project import analysis
from wflint.queries.security.authors import may_span_lines
from wflint.queries.security.interpolation import has_pastes, pastes
from wflint.queries.security.outlets import Outlet, Prefilter, Sink
from wflint.queries.security.secret_reach import resolutions
from wflint.queries.security.secret_values import is_unmasked, secrets_in
from wflint.queries.security.trust import security_of
from wflint.queries.security.uploads import may_upload, uploaded_checkouts, uploaded_files
from wflint.shell.dialect import Shell
from wflint.shell.exports import ENV, OUTPUT, PATH, SUMMARY
from wflint.shell.guards import masks
from wflint.shell.printing import printed
from wflint.shell.words import Chars, Placeholder, Substitution, Variable, Word

_BUILD_OPTION = "--build-arg"
_HIDDEN = (OriginKind.SECRET, OriginKind.MASKED, OriginKind.ACTION_OUTPUT)
# The first scenarios are the workflow's own events, in which every secret is passed. Later ones differ in other text.
_FIRST_SCENARIOS = 256


class Finder(NamedTuple):
    """How to find the outlets of one sink. `only` is a cheap test: false only if a step has none."""

    find: Callable[[StepRun, Prefilter, DryRun], Iterable[Outlet]]
    only: Callable[[Step], object]
    max_scenarios: int | None = None


def _takers(run: StepRun, prefilter: Prefilter) -> list[UseProgram]:
    """One for each command that may be given the source, be it only an assignment."""
    return [UseProgram(run, {}, each) for each in prefilter.takers(run)]


def _is_shown(effect: Effect) -> bool:
    """After a mask of something that is not one variable, any form of a value may be hidden."""
    for each in (effect.invocation, *effect.frame.callers) if effect.invocation else ():
        for mask in masks(each.frame.script) if each.frame.script else ():
            if mask.command.end <= each.command.start and (not mask.variable or mask.command.inside("loop")):
                return False
    return True


def _log(run: StepRun, prefilter: Prefilter, _: DryRun) -> Iterator[Outlet]:
    shown = filter(_is_shown, Print.among(run, prefilter.takers(run)))
    return (Outlet("log", each.span, each.value) for each in shown)


def _trace(run: StepRun, prefilter: Prefilter, _: DryRun) -> Iterator[Outlet]:
    shells: dict[Frame, Shell] = {}
    takers = set(prefilter.takers(run))
    for program in run.resolved.invocations if takers else ():
        if program not in takers and (program.name != "set" or program.is_opened):
            continue
        use, frame, command = UseProgram(run, {}, program), program.frame, program.command
        if frame not in shells:
            shells[frame] = frame_shell(run.place, frame) or Shell("")
        if program.name == "set":
            shells[frame] = shells[frame].after_set(command.literals)
        # A command that is handed on as words was traced where they are written.
        if shells[frame].xtrace and frame.kind != "words" and program in takers and _is_shown(use):
            for word in (*command.words, *(word for each in command.assignments for word in each.words)):
                if prefilter.may_hold(use, word.parts):
                    yield Outlet("trace", frame.text.span_of(word), use.flow.word(word))


def _header(run: StepRun, *_: object) -> Iterator[Outlet]:
    """What a script masks is a credential by its author's word, whatever its origin."""
    for script in RunScript.each(run):
        masked = (part for mask in masks(script.frame.script) for part in mask.parts) if script.frame.script else ()
        for part in (part for part in masked if isinstance(part, (Placeholder, Variable))):
            value = script.flow.part(part)
            carried = [origin for origin in value.origins if origin.carried]
            shown = next((origin for origin in carried if _is_in_header(run, origin)), None)
            if shown and not any(origin.kind in _HIDDEN for origin in carried):
                credential = shown._replace(kind=OriginKind.CREDENTIAL)
                yield Outlet("header", script.frame.text.span_of(part), value.with_origins((credential,)))


def _is_in_header(run: StepRun, origin: Origin) -> bool:
    """An action's caller may pass a secret, and what the step's code makes itself is not in the header."""
    if origin.kind is OriginKind.OPEN_INPUT:
        return run.job_run.job.action is None
    if origin.kind is OriginKind.CONTEXT:
        return origin.name.startswith("github.event.") and origin.trail[0].text.lower().startswith("github.event.")
    own = (frame.text.scalar for frame in run.resolved.frames)
    return origin.kind is OriginKind.CREDENTIAL and all(origin.trail[0].scalar is not each for each in own)


def _runner_file(sink: Sink, target: str, run: StepRun, prefilter: Prefilter, dry_run: DryRun) -> Iterator[Outlet]:
    for write in WriteRunnerFile.each(run):
        if write.export.target != target or not prefilter.may_hold(write, write.export.value.parts):
            continue
        output = (run.step.id.text.lower(), write.name.lower()) if run.step.id and write.name else None
        if target != OUTPUT or output in _outputs_read(dry_run, run.step.job):
            value = write.value
            # These files are read when the step has ended, so a mask anywhere in it is in time.
            if any("add-mask" in frame.text.text for frame in run.resolved.frames):
                hidden = list(filter(is_unmasked, secrets_in(value)))
                value = value.with_origins(tuple(origin for origin in value.origins if origin not in hidden))
            yield Outlet(sink, write.span, value, target)


@analysis
def _outputs_read(dry_run: DryRun, job: Job) -> set[tuple[str, ...]]:
    """The step and the name of each output that a step reads, other than in its condition."""
    reads = (read for f in job.fields if f.step and not f.text.is_condition for read in f.text.reads("steps"))
    return {(read.path[1], read.path[3]) for read in reads if len(read.path) > 3 and read.path[2] == "outputs"}


def computed_env_writes(run: StepRun) -> list[WriteRunnerFile]:
    """The writes to `GITHUB_ENV` and `GITHUB_PATH` whose text is not all written out."""
    writes = WriteRunnerFile.each(run)
    return [each for each in writes if each.export.target in (ENV, PATH) and each.export.value.literal is None]


def _loader(run: StepRun, *_: object) -> Iterator[Outlet]:
    for write in computed_env_writes(run):
        export, value = write.export, write.value
        if export.target != PATH and export.name not in trust_table()["loader_variables"]:
            # A random delimiter, like the toolkit's, keeps every line inside the one value.
            is_toolkit = run.step.run is None and export.command is None
            is_fenced = is_toolkit or (export.delimiter is not None and export.delimiter.literal is None)
            leading = write.flow.parts(export.value.parts[:1]).origins if export.name is None else ()
            names = {origin.name for origin in leading if origin.carried}
            steering = (o for o in value.origins if o.name in names or (may_span_lines(o) and not is_fenced))
            value = value.with_origins(tuple(steering))
        yield Outlet("loader", write.span, value, export.target)


def _arguments(run: StepRun, prefilter: Prefilter, _: DryRun) -> Iterator[Outlet]:
    """A builtin has no process whose command line others could list, and a launcher's `NAME=value` is soon gone."""
    for use in _takers(run, prefilter):
        program = use.invocation
        assigned = [option.word for each in program.launchers for option in each.options if option.flag.endswith("=")]
        for word in program.command.words[1:] if not program.entry.get("is_builtin") else ():
            if prefilter.may_hold(use, word.parts) and not _is_pipe(word) and word not in assigned:
                value = use.flow.word(word)
                is_url = re.search(r"://[^/\s]*\?[^/\s]*@", value.display)
                yield Outlet("url" if is_url else "argument", use.frame.text.span_of(word), value)


def _is_pipe(word: Word) -> bool:
    return any(isinstance(part, Substitution) and part.kind in ("<(", ">(") for part in word.parts)


def _build_arguments(run: StepRun, prefilter: Prefilter, _: DryRun) -> Iterator[Outlet]:
    """Also where a script first gathers them in an array or a string."""
    if text := run.step.inputs.get(security_of(run.step).get("build_arguments", "")):
        for each in text.expressions:
            yield Outlet("build argument", text.span_of(each), run.place.embedded(text, each), text.name)
    has_option = any(_BUILD_OPTION in frame.text.text for frame in run.resolved.frames)
    for use in _takers(run, prefilter) if has_option else ():
        command = use.invocation.command
        if printed(command) is None:
            for words in (command.words, *(each.words for each in command.assignments)):
                for place, value in _after_build_option(use, words, prefilter):
                    yield Outlet("build argument", use.frame.text.span_of(place), value, _BUILD_OPTION)


def _after_build_option(use: Effect, words: Iterable[Word], prefilter: Prefilter) -> Iterator[tuple[Stretch, Value]]:
    seen = ""
    for word in words:
        if word.literal and word.literal.isidentifier() and seen.endswith(_BUILD_OPTION):
            # Without a value, the builder takes it from the environment.
            yield word, use.flow.variable(word.literal, word.start)
        seen = seen[-200:] + " "
        for part in word.parts:
            is_value = re.search(rf"{_BUILD_OPTION}[\s=]+\S*$", seen)
            if is_value and not isinstance(part, Chars) and prefilter.may_hold(use, [part]):
                yield part, use.flow.part(part)
            seen += part.text if isinstance(part, Chars) else "?"


def _login(run: StepRun, prefilter: Prefilter, _: DryRun) -> Iterator[Outlet]:
    """Only a value that is one secret and nothing else, as any other may have a fallback."""
    inputs = filter(None, map(run.step.inputs.get, security_of(run.step).get("needs_secret", ())))
    given = [(text.span, run.value(text)) for text in inputs]
    for use in _takers(run, prefilter):
        is_sure = use.invocation.is_certain and not use.invocation.command.inside("tested") and not use.is_tolerated
        for selector in use.entry.get("security", {}).get("needs_secret", ()) if is_sure else ():
            fed = use.flow.input(use.invocation.command) if selector == "<" else None
            given += [(use.span, each) for each in ([fed] if fed else [o.value for o in use.operands(selector)])]
    for span, value in given:
        secrets = tuple(origin for origin in value.from_kind(OriginKind.SECRET) if origin.carried)
        is_bare = len(value.options) == 1 and (isinstance(value.only, Unknown) or value.display == "?\n")
        if is_bare and len(secrets) == 1:
            yield Outlet("login", span, value.with_origins(secrets))


def _evaluated_code(run: StepRun, prefilter: Prefilter, dry_run: DryRun) -> Iterator[Outlet]:
    for each in RunCode.each(run):
        file, expanded = each.evaluation.file, each.evaluation.expanded
        if file_name(file) in _written_files(dry_run, run.step.job) if file else expanded:
            yield Outlet("evaluated code", each.span, each.value, each.evaluation.program)


@analysis
def _written_files(dry_run: DryRun, job: Job) -> set[str]:
    """The names of the files that the job's scripts may write."""
    return {name for step in job.steps for resolved in resolutions(dry_run, step) for name in resolved.writes}


def _pasted_code(run: StepRun, prefilter: Prefilter, dry_run: DryRun) -> Iterator[Outlet]:
    for paste in pastes(dry_run, run.step):
        if prefilter.may_paste(run.step, paste.uses[0]):
            yield Outlet("pasted code", paste.span, paste.value(run), paste=paste)


def _may_mask(step: Step) -> bool:
    written = as_written(step)
    return written.leads_on or any(frame.script and masks(frame.script) for frame in written.frames)


def _has_code_or(key: str) -> Callable[[Step], bool]:
    return lambda step: key in security_of(step) or RunScript.only(step)


FINDERS: dict[Sink, Finder] = {
    "log": Finder(_log, Print.only, _FIRST_SCENARIOS),
    "trace": Finder(_trace, RunScript.only, _FIRST_SCENARIOS),
    "header": Finder(_header, _may_mask),
    "summary": Finder(partial(_runner_file, "summary", SUMMARY), WriteRunnerFile.only, _FIRST_SCENARIOS),
    "env": Finder(partial(_runner_file, "env", ENV), WriteRunnerFile.only, _FIRST_SCENARIOS),
    "loader": Finder(_loader, WriteRunnerFile.only),
    "output": Finder(partial(_runner_file, "output", OUTPUT), WriteRunnerFile.only, _FIRST_SCENARIOS),
    "argument": Finder(_arguments, UseProgram.only, _FIRST_SCENARIOS),
    "url": Finder(_arguments, UseProgram.only, _FIRST_SCENARIOS),
    "build argument": Finder(_build_arguments, _has_code_or("build_arguments")),
    "login": Finder(_login, _has_code_or("needs_secret")),
    "uploaded file": Finder(uploaded_files, may_upload),
    "uploaded checkout": Finder(uploaded_checkouts, may_upload),
    "evaluated code": Finder(_evaluated_code, RunCode.only),
    "pasted code": Finder(_pasted_code, has_pastes),
}
