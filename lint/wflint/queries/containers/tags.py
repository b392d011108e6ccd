"""An image that a job builds under one name and runs under another."""

import re
from collections.abc import Iterator

from wflint.catalog.runners import is_plain_image
from wflint.effects.dry_run import DryRun
from wflint.effects.flow.script_flow import ScriptFlow
from wflint.effects.kinds.code import Opaque, UseProgram
from wflint.effects.kinds.devices import RunContainer
from wflint.effects.kinds.images import BuildImage, entries_of
from wflint.effects.kinds.transfers import Publish
from wflint.effects.texts import Line
from wflint.model.workflow import Job
from wflint.queries.containers.steps import starts_container
from wflint.queries.machines.containers import StartedContainer
from wflint.scenarios.runs import JobRun
from wflint.source.file import Problem
from wflint.wording import code, nearest


def check_tags(dry_run: DryRun, job: Job) -> Iterator[Problem]:
    if starts_container(dry_run, job):
        yield from dict.fromkeys(each for _, found in dry_run.ask_job(job, _unbuilt) for each in found)


def _parts(image: str) -> tuple[str, str]:
    """The name and the tag."""
    name, colon, tag = image.strip().removeprefix("docker.io/").removeprefix("library/").rpartition(":")
    return (name, tag) if colon and "/" not in tag else (name + colon + tag, "latest")


def _may_be(line: Line, built: tuple[str, str], wanted: tuple[str, str]) -> bool:
    if "?" in built[0]:
        return True
    is_unique = re.search(r"(?i)sha\b|run_id|run_number", line.written) and wanted[1] == "latest"
    return built[0] == wanted[0] and (built[1] == wanted[1] or ("?" in built[1] + wanted[1] and not is_unique))


def _unbuilt(run: JobRun) -> list[Problem]:
    started = [(each.command, each.start) for each in StartedContainer.each(run) if each.command]
    found = []
    for command, start in started:
        wanted, builds = _parts(start.image), list(BuildImage.before(command))
        if not builds or "?" in wanted[0] or start.is_open or "@" in start.image:
            continue
        lines = [line for build in builds for line in entries_of(build.tags)]
        tags = [(line, _parts(tag)) for line in lines for tag in line.value.display.split(",")]
        is_unsure = any(each.is_open or not each.tags for each in builds) or any(
            len(e.value.options) > 1 for e in lines
        )
        if is_unsure or any(_may_be(line, tag, wanted) for line, tag in tags):
            continue
        # What is built and then used under its own name was not meant here.
        unused = [(line, tag) for line, tag in tags if not any(_may_be(line, tag, _parts(s.image)) for _, s in started)]
        is_local = "/" not in wanted[0] and not is_plain_image(start.image)
        near = (each for each in unused if each[1][0] == wanted[0] or (is_local and nearest(wanted[0], each[1][:1])))
        if (meant := next(near, None)) and not _may_get_image(command, wanted[0], is_local):
            message = (
                f"this runs {code(start.image)}, but the job built {code(':'.join(meant[1]))}, "
                "so it finds no image or an old one"
            )
            related = (meant[0].span.label("built under this name"),)
            found.append(Problem("unbuilt-image", start.span, message, "use the same name in both places", related))
    return found


def is_made_in_job(command: RunContainer | BuildImage, image: str) -> bool:
    """Whether the job may have built, named or loaded the image before it needs it, so that no registry is asked."""
    lines = [line for build in BuildImage.before(command) for line in entries_of(build.tags)]
    names = [tag for line in lines for tag in line.value.display.split(",")]
    program = command.invocation.name if command.invocation else None
    for run in (*command.run.earlier, command.run):
        for each in run.resolved.invocations:
            is_same_tool = each.name == program if program else "needs_daemon" in each.entry
            if not is_same_tool or (run.site.order, each.index) >= command.order:
                continue
            given = [*each.subcommands, *each.operands]
            verbs = {word.literal for word in given[:2]}
            if "load" in verbs:
                return True
            if verbs & {"commit", "tag", "import"}:
                names.append(ScriptFlow(run.place, each.frame).word(given[-1]).display)
    return any(name in ("?", _parts(image)[0]) for name, _ in map(_parts, names))


def _may_get_image(command: RunContainer, name: str, is_local: bool) -> bool:
    """Whether the image may be pulled, loaded or tagged first, or what the job builds is only for publishing."""
    if not is_local and any(Publish.in_job(command.run.job_run)):
        return True
    for use in UseProgram.before(command):
        words = [use.flow.word(word).display for word in use.invocation.operands]
        is_own = "container" in use.entry or any(each.order == use.order for each in BuildImage.each(use.run))
        if (
            use.invocation.name == command.invocation.name
            and not is_own
            and (not words or any(name in w or "?" in w for w in words))
        ):
            return True
    return any(each.invocation and each.invocation.script_file for each in Opaque.before(command))
