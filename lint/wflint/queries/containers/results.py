"""What is made in a container or a builder, stays there, and is looked for outside."""

import posixpath
from collections.abc import Iterator

from wflint.effects.containers import container_start
from wflint.effects.directories import path_of
from wflint.effects.dry_run import DryRun
from wflint.effects.effect import Effect, Operand
from wflint.effects.frames import ContainerStart, Invocation
from wflint.effects.kinds.code import Opaque, UseProgram
from wflint.effects.kinds.devices import RunContainer
from wflint.effects.kinds.files import ReadFile, WriteFile
from wflint.effects.kinds.images import BuildImage, UseBuilder, entries_of
from wflint.effects.kinds.runner_files import WriteRunnerFile
from wflint.effects.kinds.transfers import Upload
from wflint.effects.paths import WORKSPACE
from wflint.effects.steps import steps_of
from wflint.effects.texts import Line
from wflint.model.workflow import Job
from wflint.project.globs import glob
from wflint.queries.containers.steps import starts_container
from wflint.queries.files.changes import file_names
from wflint.queries.files.workspace import Workspace
from wflint.scenarios.runs import JobRun
from wflint.shell.words import Word
from wflint.source.file import Problem, Span
from wflint.wording import code

_KIND = "lost-result"
_INSIDE = "/<container>"
_MAX_READS = 32  # of one job


def check_results(dry_run: DryRun, job: Job) -> Iterator[Problem]:
    if starts_container(dry_run, job):
        yield from dict.fromkeys(each for _, found in dry_run.ask_job(job, _lost) for each in found)


def _lost(run: JobRun) -> list[Problem]:
    if not any(RunContainer.in_job(run)):
        return []
    return [*_runner_files(run), *_files(run), *_images(run)]


def _has_known_mounts(start: ContainerStart) -> bool:
    given = start.given("-v", "--volume", "--mount")
    return not (start.is_open or start.given("--volumes-from")) and len(given) == len(start.mounts)


def _runner_files(run: JobRun) -> Iterator[Problem]:
    """Passing `GITHUB_OUTPUT` passes only the file's name. The file lies outside the workspace."""
    for write in WriteRunnerFile.in_job(run):
        start, target = write.frame.container, write.export.target
        if start and write.frame.kind != "words" and target in start.environment and _has_known_mounts(start):
            is_renamed = any(each.value.startswith(f"{target}=") for each in start.given("-e", "--env"))
            if not is_renamed and all(source.in_workspace is not None for source, _ in start.mounts):
                message = (
                    f"the container has the name in `${target}` but not the file, so this never reaches the runner"
                )
                help = f'mount it with `-v "${target}:${target}"`'
                yield Problem(_KIND, write.span, message, help, (start.span.label("does not mount it"),))


def _files(run: JobRun) -> Iterator[Problem]:
    if not (words := _inner_words(run)):
        return
    reads: list[tuple[Effect, Line | Operand]] = [
        (upload, line)
        for upload in Upload.in_job(run)
        for line in upload.paths
        if not line.written.startswith(("!", "#"))
    ]
    on_runner = (each for each in ReadFile.in_job(run) if not (each.invocation and each.frame.container))
    reads += [(read, file) for read in on_runner if read.is_certain for file in read.files]
    for reader, file in reads[:_MAX_READS]:
        wanted = glob(pattern).folder if (pattern := file.path.in_workspace) else ""
        if wanted and posixpath.basename(wanted) in words and (made := _maker(reader, wanted)):
            message = f"{code(wanted)} is made inside the container and never reaches the runner, where it is needed"
            help = "write it to a folder that is mounted with `-v`, or fetch it with `docker cp`"
            yield Problem(_KIND, made, message, help, (file.span.label("looked for on the runner"),))


def _inner_words(run: JobRun) -> set[str]:
    """Each name in a path that a command in a container is given."""
    programs = (each for step in steps_of(run) for each in step.resolved.invocations if each.frame.container)
    return {name for each in programs for word in _given(each) for name in (word.literal or "").split("/")}


def _given(program: Invocation) -> list[Word]:
    values = (each.value for each in program.options if each.value)
    return [*program.operands, *values, *(each.word for each in program.command.redirects if each.takes_output)]


def _maker(reader: Effect, wanted: str) -> Span | None:
    """Where a command in a container names the file, if nothing could bring it to the workspace."""
    name, workspace = posixpath.basename(wanted), Workspace.at(reader)
    inner = [each for each in UseProgram.before(reader) if each.frame.container and each.invocation.inner is None]
    places = [
        (use, word, path_of(use.flow, word))
        for use in inner
        for word in _given(use.invocation)
        if name in (word.literal or "").split("/")
    ]
    if not places or not all(path.is_within(_INSIDE) for *_, path in places) or not _is_only_source(reader, name):
        return None
    checkout = workspace.checkout_at(wanted)
    if (checkout and not checkout.is_own) or workspace.tracks(wanted) or any(workspace.writers(wanted)):
        return None
    if checkout and reader.run.job_run.dry_run.repository.is_loose:
        return None
    is_placed = not any("<workdir>" in path for *_, path in places)
    is_copied = any(each.sources for each in WriteFile.before(reader))
    for command in RunContainer.before(reader):
        start, whole = container_start(command.flow, command.invocation), WORKSPACE / wanted
        if start is None or not _has_known_mounts(start):
            return None
        for source, _ in start.mounts:
            is_unknown = "<" in source.removeprefix(WORKSPACE) or not source.is_within(WORKSPACE)
            is_around = whole.is_within(source) and (is_copied or not is_placed or source == whole)
            if is_unknown or is_around or source.is_within(whole):
                return None
    use, word, _ = places[0]
    return use.frame.text.span_of(word)


def _is_only_source(reader: Effect, name: str) -> bool:
    """Whether nothing on the runner itself names the file, or builds, tests or runs a script before it is read."""
    for use in UseProgram.before(reader):
        if (
            not use.frame.container
            and "container" not in use.entry
            and not use.invocation.is_opened
            and use.invocation.inner is None
        ):
            is_busy = use.invocation.role in ("build", "test", "script") and not use.entry.get("needs_daemon")
            if is_busy or name in file_names(use.span.text):
                return False
    return not any(
        "Unpack" in each.kinds
        or ("WriteFile" in each.kinds and not (each.entry.get("needs_daemon") or (each.invocation and each.entry)))
        for each in Opaque.before(reader)
        if not (each.invocation and each.frame.container)
    )


def _images(run: JobRun) -> Iterator[Problem]:
    """A builder in a container keeps an image that is neither loaded, pushed nor exported."""
    builder = next((each for each in UseBuilder.in_job(run) if each.is_certain and not each.is_remote), None)
    builds = list(BuildImage.in_job(run)) if builder and run.runner.is_hosted else []
    for build in builds:
        if builder is None or build.order < builder.order or "exporters" not in build.listed or build.is_open:
            continue
        switches = build.listed["exporters"].split("|")
        if any(each.value.text not in ("", "false") for each in build.exporters) or (
            build.invocation and build.invocation.has(*switches)
        ):
            continue
        tags = _tags(build).difference(*(_tags(each) for each in builds if each is not build))
        for use in UseProgram.after(build):
            start = container_start(use.flow, use.invocation) if use.entry.get("container") == "runs" else None
            if start and start.image.removesuffix(":latest") in tags and "/" not in start.image:
                message = f"the image {code(start.image)} stays in the builder, so {code(use.title)} does not find it"
                help = "add `--load`" if build.invocation else "add `load: true`"
                related = (builder.span.label("builds in a container"), use.name_span.label("needs the image"))
                yield Problem(_KIND, build.name_span, message, help, related)
                break
            if not start and "Unpack" in use.invocation.opaque_kinds:
                break


def _tags(build: BuildImage) -> set[str]:
    texts = (line.value.text or "" for line in entries_of(build.tags))
    return {tag.strip().removesuffix(":latest") for text in texts for tag in text.split(",")}
