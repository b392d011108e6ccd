"""The containers that a job starts, and the devices that each is given."""

import re
from collections.abc import Iterator
from typing import NamedTuple, Self

from wflint.catalog.accelerators import device_noun, gpu_use
from wflint.catalog.runners import is_plain_image
from wflint.effects.containers import container_start, job_container, service_containers
from wflint.effects.dry_run import DryRun
from wflint.effects.effect import Effect
from wflint.effects.frames import ContainerOption, ContainerStart
from wflint.effects.kinds.code import Opaque, RunScript, UseProgram
from wflint.effects.kinds.devices import RunContainer, UseDevice
from wflint.model.workflow import Job, Workflow
from wflint.project.project import analysis
from wflint.queries.machines.light_work import light_work
from wflint.queries.machines.selections import Selection, by_option, job_variables
from wflint.queries.machines.toolkits import image_toolkit
from wflint.scenarios.runs import JobRun
from wflint.source.file import Span

_DEVICE_FLAGS = (
    "--gpus",
    "--device",
    "--runtime",
    "--env-file",
    "--device-cgroup-rule",
    "--volumes-from",
)
_MOUNT_FLAGS = ("-v", "--volume", "--mount")


class DeviceNeed(NamedTuple):
    """`vendor` is None where several would do. `is_option`: a container is given the device, else a program uses it."""

    what: str
    span: Span
    vendor: str | None
    is_option: bool

    @property
    def noun(self) -> str:
        """What is needed, such as `AMD GPU`."""
        return device_noun(self.vendor)


class Peer(NamedTuple):
    """A job with another container that is given the GPU on the same runner. `span` is that option."""

    job: Job
    span: Span
    has_same_image: bool
    is_privileged: bool


class StartedContainer(NamedTuple):
    """A container on a job's machine, with its parsed options in `start`.

    `command` is None for the job's own and for a service.
    """

    run: JobRun
    start: ContainerStart
    command: RunContainer | None
    is_service: bool = False

    @classmethod
    def each(cls, run: JobRun, _: object = None) -> Iterator[Self]:
        if own := job_container(run):
            yield cls(run, own, None)
        yield from (cls(run, start, None, True) for start in service_containers(run))
        for command in RunContainer.in_job(run):
            if not command.frame.container and (start := container_start(command.flow, command.invocation)):
                yield cls(run, start, command)

    @staticmethod
    def only(job: Job) -> bool:
        """A cheap test: false only if the job starts none."""
        return bool(job.container or job.services) or any(
            RunContainer.only(s) or (s.uses and not s.action_name) for s in job.steps
        )

    def holds(self, effect: Effect) -> bool:
        """Whether an effect's command runs in this container."""
        around = effect.frame.container
        return around.span == self.start.span if around else self.command is None and not self.is_service

    @property
    def uses(self) -> list[UseDevice]:
        """The programs that work on a device in it."""
        return list(filter(self.holds, UseDevice.in_job(self.run)))

    @property
    def work(self) -> Span | None:
        """The first command in it that may use a device, unless the whole job is one that needs none."""
        commands = (each for each in Opaque.in_job(self.run) if each.invocation and self.holds(each))
        found = [each for each in commands if "UseDevice" in each.kinds and not each.entry.get("is_builtin")]
        # A job that starts its own containers may well build in one without devices, and test in another.
        found = [each for each in found if each.entry.get("role") == "test"] or ([] if self.command else found)
        return found[0].name_span if found and not light_work(self.run) else None

    @property
    def has_plain_image(self) -> bool:
        """Whether its image is an official one of a system or language, and so asks for no device by itself."""
        return is_plain_image(self.start.image)

    @property
    def needs(self) -> list[DeviceNeed]:
        """The options without whose device it cannot start."""
        data, found = gpu_use(), []
        for flag, value, span, *_ in self.start.options:
            vendors: list[str | None] = []
            if flag == "--gpus" and value not in ("0", "?"):
                vendors = [None]
            elif flag == "--runtime" and value in data["runtimes"]:
                vendors = [data["runtimes"][value]]
            elif flag == "--device":
                vendors = [vendor for path, vendor in data["device_paths"].items() if value.startswith(path)]
            found += [DeviceNeed(f"{flag} {value}", span, vendor, True) for vendor in vendors]
        return found

    @property
    def selections(self) -> list[Selection]:
        """The devices that its `--gpus` picks."""
        return [each for option in self.start.given("--gpus") for each in by_option(option)]

    @property
    def forgotten_device(self) -> tuple[str, ContainerOption] | None:
        """A device file that its image's toolkit needs and it lacks, with the option that gives it another of them."""
        start, image = self.start, image_toolkit(self.start, self.run)
        paths = gpu_use()["paired_devices"].get(image.release.vendor, []) if image else []
        given = start.given("--device")
        others = start.given(*(flag for flag in _DEVICE_FLAGS if flag != "--device"), "--privileged")
        is_mounted = any(re.search(r"/dev(?!/shm)|\?", each.value) for each in start.given(*_MOUNT_FLAGS))
        if start.is_open or others or is_mounted or not all(each.value.startswith("/dev/") for each in given):
            return None
        found = {path: next((each for each in given if each.value.startswith(path)), None) for path in paths}
        lacking = [path for path, option in found.items() if option is None]
        return next(((lacking[0], option) for option in found.values() if option and lacking), None)

    @property
    def is_privileged(self) -> bool:
        """Whether it sees all of the host's device files. That brings in none of NVIDIA's driver libraries."""
        return bool(self.start.given("--privileged"))

    @property
    def is_meant_for_device(self) -> bool:
        """Whether its image's name, or a variable that picks devices, says that it is to work on one."""
        image = _image(self.run.job, self.start)
        picks = [self.run.value(text).text for text in job_variables(self.run.job).values()]
        return bool(picks or re.search("gpu|cuda|nvidia", image.lower())) and not {"", "-1"}.intersection(picks)

    @property
    def is_given_nothing(self) -> bool:
        """Whether nothing in its options or its variables could hand it a device, `--privileged` aside."""
        start = self.start
        names = [option.value.partition("=")[0] for option in start.given("-e", "--env")]
        return not (
            start.is_open
            or start.given(*_DEVICE_FLAGS)
            or any(name == "?" or name.endswith("_VISIBLE_DEVICES") for name in names)
            or any(re.search(r"/dev(?!/shm)|nvidia|^\?$", mount.value) for mount in start.given(*_MOUNT_FLAGS))
            or (self.command is None and "NVIDIA_VISIBLE_DEVICES" in job_variables(self.run.job))
        )

    @property
    def relies_on_default_shared_memory(self) -> bool:
        """Whether it has Docker's 64 MB of `/dev/shm`, and the job neither enlarges that nor keeps NCCL out of it."""
        start, job = self.start, self.run.job
        mounts = (mount.value for mount in start.given(*_MOUNT_FLAGS, "--tmpfs"))
        if (
            start.is_open
            or start.given("--shm-size", "--ipc")
            or any(re.search(r"/dev/shm|/dev:|^\?$", m) for m in mounts)
        ):
            return False
        texts = [job.node.span.text, *job.workflow.env, *(code.frame.text.text for code in RunScript.in_job(self.run))]
        return not any("NCCL_SHM_DISABLE" in text or "remount" in text for text in texts)

    def lost_limits(self) -> Iterator[tuple[str, Span, ContainerOption]]:
        """Each variable with which the host keeps it to some devices, where a script unsets it, and its source."""
        names = gpu_use()["visibility_variables"].keys() - job_variables(self.run.job).keys()
        reported = set()  # one for each step
        for use in UseProgram.in_job(self.run) if self.start.given("-e", "--env", "--env-file") else ():
            for word in use.invocation.operands if use.invocation.name == "unset" and self.holds(use) else ():
                name, script = word.prefix, use.frame.script
                passed = [option for option in self.start.given("-e", "--env") if option.value == name]
                is_set_again = script and any(binding.assignment for binding in script.bindings.get(name, ()))
                if word.literal in names and use.step not in reported and not is_set_again and not use.run.env(name):
                    for source in [*passed, *self.start.given("--env-file")][:1]:
                        reported.add(use.step)
                        yield name, use.frame.text.span_of(word), source

    def peers(self, dry_run: DryRun) -> list[Peer]:
        """The other containers that are passed `--gpus` on this job's runner."""
        job = self.run.job
        passing = _passing(dry_run, job.workflow if not dry_run.repository.knows_files else None)
        return [
            Peer(
                other,
                span,
                _image(other, start) == _image(job, self.start),
                bool(start.given("--privileged")),
            )
            for other, start, span in passing.get(_key(self.run), ())
            if other is not job or start.span != self.start.span
        ]


def _image(job: Job, start: ContainerStart) -> str:
    own = job.container
    return own.image.text if "?" in start.image and own and own.image and own.span == start.span else start.image


def _key(run: JobRun) -> str:
    """An unknown runner is taken for the same where it is asked for in the same words."""
    runner = run.runner
    if runner.is_unknown and runner.asked_at:
        return runner.asked_at.text.lower()
    # RunsOn's `tag` and `extras` do not change the kind of machine.
    return re.sub(r", (?:tag|extras)=[^,]*", "", runner.display.lower())


def _gpus_option(container: StartedContainer) -> Span | None:
    """Where it is passed `--gpus`, if only on the legs that an expression of unknown value picks."""
    if given := container.start.given("--gpus"):
        return given[0].span
    own = container.run.job.container if container.command is None else None
    return (
        own.options.span if own and own.options and container.start.is_open and "--gpus" in own.options.text else None
    )


def _passed(run: JobRun) -> list[tuple[str, ContainerStart, Span]]:
    """A service with the GPU is no sign that others need it: they may be its clients."""
    containers = (each for each in StartedContainer.each(run) if not each.is_service)
    return [(_key(run), each.start, span) for each in containers if (span := _gpus_option(each))]


@analysis
def _passing(dry_run: DryRun, only: Workflow | None) -> dict[str, list[tuple[Job, ContainerStart, Span]]]:
    """By runner, the jobs that pass `--gpus`: of one workflow, or else of the repository."""
    found: dict[str, list[tuple[Job, ContainerStart, Span]]] = {}
    for definition in [only] if only else dry_run.repository.mentioning("--gpus"):
        for job in definition.all_jobs:
            if "--gpus" in job.source:
                for key, start, span in (each for _, passed in dry_run.ask_job(job, _passed) for each in passed):
                    found.setdefault(key, []).append((job, start, span))
    return found
