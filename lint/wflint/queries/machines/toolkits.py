"""The toolkit that a command finds, and the commands that compile with it."""

import re
import sys
from collections.abc import Iterator
from typing import NamedTuple

from wflint.catalog.entries import EffectEntry
from wflint.catalog.toolkits import Release, release_of, toolkits
from wflint.effects.containers import job_container
from wflint.effects.effect import Effect
from wflint.effects.frames import ContainerStart, Invocation
from wflint.effects.kinds.code import Install, Opaque, UseProgram
from wflint.effects.kinds.manifests import InstallFolder
from wflint.effects.kinds.toolkits import CompileKernels, ConfigureProject, SetUpToolkit
from wflint.effects.paths import FilePath
from wflint.effects.resolved import Resolved
from wflint.effects.steps import StepRun, steps_of
from wflint.effects.tracked_files import tracked_file
from wflint.expr.values import Value
from wflint.project.kept import kept
from wflint.scenarios.runs import JobRun
from wflint.shell.words import Word
from wflint.source.file import Label, Span

_LISTED = r"(?:(\d\d?)\.(\d[af]?)|(\d{2,3}[af]?)|(gfx[\da]+))(-real|-virtual|\+PTX|:.*)?"
Order = tuple[int, int]  # of an effect
_NEVER: Order = sys.maxsize, 0


class Toolkit(NamedTuple):
    """`source` names the image or the action. `bare_flavour` is the image's flavour, if that has no compiler."""

    release: Release
    source: str
    span: Span
    bare_flavour: str | None = None
    framework: str | None = None

    @property
    def label(self) -> Label:
        """Points at where it comes from."""
        return self.span.label(f"brings {self.release.display}")


class Target(NamedTuple):
    """An architecture to compile for, such as `90a` or `gfx942`. With PTX, later NVIDIA devices run the code too."""

    architecture: str
    written: str
    span: Span
    has_ptx: bool

    def runs_on(self, device: str) -> bool:
        """Whether a device of this architecture may run what is compiled for it."""
        own = self.architecture.rstrip("af")
        if not (own.isdecimal() and device.isdecimal()):
            return self.architecture == device
        if self.architecture.endswith("a"):
            return own == device
        return int(own) <= int(device) and (self.has_ptx or own[:-1] == device[:-1])


class Compilation(NamedTuple):
    """A command that compiles kernels. `is_direct`: it is the compiler itself. `is_extension`: it builds on PyTorch.

    `is_whole` says that it has no targets but `targets`, and `is_optional` that it may do without a compiler.
    """

    command: Effect
    toolkit: Toolkit | None
    targets: list[Target]
    is_whole: bool = False
    is_direct: bool = False
    is_extension: bool = False
    is_optional: bool = False


def container_of(effect: Effect) -> ContainerStart | None:
    return (effect.frame.container if effect.invocation else None) or job_container(effect.run.job_run)


def image_toolkit(start: ContainerStart | None, run: JobRun) -> Toolkit | None:
    for image in toolkits()["images"] if start else ():
        if start and (match := re.search(image["pattern"], start.image)):
            bare = re.search(image["without_compiler"], start.image) if "without_compiler" in image else None
            own = run.job.container
            span = own.image.span if own and own.image and start.span == own.span else start.span
            release = release_of(image["vendor"], match[1] or "")
            return Toolkit(release, start.image, span, bare[1] if bare else None, image.get("framework"))
    return None


def toolkit_at(effect: Effect) -> Toolkit | None:
    """None where it is unknown, or something may have brought or picked another."""
    start = container_of(effect)
    setups = [] if effect.frame.container else list(SetUpToolkit.before(effect))
    found = image_toolkit(start, effect.run.job_run)
    if setups:
        last, version = setups[-1], setups[-1].version
        release = release_of(last.vendor, (version and version.value.text) or "")
        is_sure = not found and (len(setups) == 1 or not last.step.condition)
        found = Toolkit(release, last.title, version.span if version else last.span) if is_sure else None
    if found is None or (start and any("cuda" in each.value for each in start.given("-v", "--volume", "--mount"))):
        return None
    data = toolkits()
    picked = (value for name in data["toolkit_variables"] if (value := effect.variable(name)))
    if any(not f"{value.text}/".startswith(data["default_folder"] + "/") for value in picked):
        return None
    return None if _may_bring_another(effect, found) else found


def _may_bring_another(effect: Effect, known: Toolkit) -> bool:
    run = effect.run.job_run
    other, script = run.remember(_first_providers, _first_providers, run)
    is_own_command = effect.invocation in _naming_packages(effect.run.resolved)
    return is_own_command or other < effect.order or (bool(known.bare_flavour) and script < effect.order)


def _first_providers(run: JobRun) -> tuple[Order, Order]:
    """When a job first does something that may bring a toolkit, and when it first runs a script that is not read."""
    orders = [each.order for each in Install.in_job(run) if each.manager == "conda" and not each.packages]
    for step in steps_of(run):
        orders += [(step.site.order, each.index) for each in _naming_packages(step.resolved)]
    scripts = []
    for each in Opaque.in_job(run):
        if each.invocation is None:
            is_other = not SetUpToolkit.each(each.run) and re.search(toolkits()["toolkit_actions"], each.title.lower())
            orders += [each.order] if is_other or not each.step.action_name else []
        elif each.invocation.script_file:
            scripts.append(each.order)
            orders += [each.order] if re.search("cuda|rocm", each.span.text) else []
    return min(orders, default=_NEVER), min(scripts, default=_NEVER)


@kept
def _naming_packages(resolved: Resolved) -> set[Invocation]:
    """The commands that name a package of a toolkit."""
    pattern = re.compile(toolkits()["toolkit_packages"])
    return {each for each in resolved.invocations if each.role != "quiet" and pattern.search(each.span.text)}


def compilations(run: JobRun) -> Iterator[Compilation]:
    for step in (StepRun(run, site) for site in UseProgram.sites(run)):
        if (step.site.resolution or step.can_run) and _may_compile(step.resolved) and step.can_run:
            # What is remembered may come from another scenario, so its command is made this one's.
            for each in step.remember(_compilations_of, list[Compilation], _compilations_of(step)):
                yield each._replace(command=type(each.command)(step, each.command.listed, each.command.invocation))


@kept
def _may_compile(resolved: Resolved) -> list[Invocation]:
    installs = {invocation for _, invocation in resolved.effects.get(Install.__name__, ())}
    return [
        each
        for each in resolved.invocations
        if each.words and (_compiler_entry(each) or each.role == "build" or each in installs or _is_setup_script(each))
    ]


def _compiler_entry(call: Invocation) -> EffectEntry | None:
    """Whatever its conditions, as even asking for the compiler's version takes a compiler."""
    if "effects" not in call.entry:
        return None
    return next((each for each in call.entry["effects"] if each["does"] == CompileKernels.__name__), None)


def _compilations_of(run: StepRun) -> Iterator[Compilation]:
    installs = {each.invocation: each for each in Install.each(run) if each.manager == "python"}
    for call in _may_compile(run.resolved):
        use = UseProgram(run, {}, call)
        if listed := _compiler_entry(call):
            compiler = CompileKernels(run, listed, call)
            toolkit = toolkit_at(use)
            toolkit = toolkit if toolkit and toolkit.release.vendor == compiler.vendor else None
            yield Compilation(
                compiler, toolkit, list(_flags(use)), is_direct=True, is_optional=not compiler.is_unguarded
            )
        elif call.role == "build" or call in installs or _is_setup_script(call):
            yield from filter(None, [_through_build_tool(use, installs.get(call))])


def _is_setup_script(call: Invocation) -> bool:
    file = call.script_file
    if file is None or not (file.literal or "").endswith("setup.py"):
        return False
    commands = ("build", "bdist", "install", "develop")
    return any((word.literal or "").startswith(commands) for word in call.words)


def _flags(use: UseProgram) -> Iterator[Target]:
    for word in use.invocation.words[1:]:
        value = use.flow.word(word)
        pattern = r"(?:^|arch=|code=\[?|architecture=|,)((?:sm|compute)_(\d{2,3}[af]?)|(gfx[\da]+))(?![\w./?-])"
        for match in re.finditer(pattern, value.display) if len(value.options) == 1 else ():
            yield Target(match[2] or match[3], match[1], use.given(word).span, True)


def _through_build_tool(use: UseProgram, install: Install | None) -> Compilation | None:
    data, setup = toolkits(), _extension_setup(use)
    packages = [each.value.display for each in install.packages] if install else []
    is_named = any(re.match(data["compiled_packages"], name) for name in packages)
    is_own = not install or any(name.startswith(".") for name in packages) or use.invocation.has("-e", "--editable")
    is_for_torch = is_named or (
        is_own and bool(install or _is_setup_script(use.invocation) or use.entry.get("is_module"))
    )
    lists = list(_definitions(use))
    variables = [
        *(data["extension_settings"] if is_for_torch else ()),
        *(["CUDAARCHS"] if is_own and not lists else ()),
    ]
    is_defined = bool(lists) or _is_kernel_project(use)
    for name in variables:
        if (value := use.variable(name)) and value.text:
            lists.append((value.text, value, value.place_of(value.text) or use.span))
    if not (lists or setup or is_named or is_defined):
        return None
    entries = [(entry, value, span) for text, value, span in lists for entry in re.split(r"[\s;,\\]+", text) if entry]
    targets = [target for each in entries if (target := _target(*each))]
    is_extension = is_named or bool(setup)
    insists = is_named or is_defined or bool(setup and not re.search("CUDA_HOME|is_available|environ|getenv", setup))
    return Compilation(
        use,
        toolkit_at(use),
        targets,
        is_whole=0 < len(targets) == len(entries) and not is_named,
        is_extension=is_extension,
        is_optional=use.is_tolerated or not (insists or (is_extension and targets)),
    )


def may_build_own_kernels(run: JobRun) -> bool:
    """Whether a job sets up a project that can compile kernels, and that does not build on PyTorch."""
    projects = (found for use in UseProgram.in_job(run) for found in _configured(use))
    return any(
        each.may_have_kernels and re.search(each.may_have_kernels, text) and "torch" not in text.lower()
        for each, text in projects
    )


def _is_kernel_project(use: UseProgram) -> bool:
    return any(re.search(each.needs_kernels, text) for each, text in _configured(use))


def _configured(use: UseProgram) -> Iterator[tuple[ConfigureProject, str]]:
    """Each project that a command sets up, with the text of its file."""
    for listed in use.run.resolved.effects.get(ConfigureProject.__name__, ()):
        if listed.invocation is not use.invocation or (each := ConfigureProject(use.run, *listed)).applies is False:
            continue
        folder = next(map(each.given, use.invocation.operands), each.folder)
        if folder and (file := tracked_file(use.run.place, folder.path / each.file)):
            yield each, file.text


def _definitions(use: UseProgram) -> Iterator[tuple[str, Value, Span]]:
    """The lists of architectures that are passed to CMake, each with the value and the place that it is in."""
    data = toolkits()
    words = (word for word in use.invocation.words[1:] if word.literal is None or "=" in word.literal)
    given: list[tuple[Value, Word | None]] = [(use.flow.word(word), word) for word in words]
    given += [(value, None) for name in data["option_variables"] if (value := use.variable(name))]
    pattern = rf"(?:^|-D|define\.)(?:{'|'.join(data['cmake_settings'])})(?::\w+)?=[\"']?([^\s\"']+)"
    for value, word in given:
        if len(value.options) == 1 and "=" in value.display and (match := re.search(pattern, value.display)):
            yield match[1], value, use.given(word).span if word else value.place_of(value.display) or use.span


def _target(entry: str, value: Value, span: Span) -> Target | None:
    if not (match := re.fullmatch(_LISTED, entry)):
        return None
    at = re.search(rf"(?<![\w.]){re.escape(entry)}(?![\w.])", span.text)
    place = Span(span.file, span.start + at.start(), span.start + at.end()) if at else value.place_of(entry) or span
    # CMake adds PTX unless it is told not to, and PyTorch only if it is told to.
    has_ptx = match[5] != "-real" if match[3] else match[5] == "+PTX"
    return Target(match[3] or match[4] or match[1] + match[2], entry, place, has_ptx)


def _extension_setup(use: UseProgram) -> str | None:
    """The text of the `setup.py` that a command runs, if that builds a CUDA extension with the installed PyTorch."""
    place, script = use.run.place, use.invocation.script_file
    paths: list[FilePath] = [use.given(script).path] if script and _is_setup_script(use.invocation) else []
    for install in InstallFolder.each(use.run):
        names = (each.value.display for each in install.sources) if install.order == use.order else ()
        for folder in (use.directory / name.partition("[")[0] for name in names if name.startswith(".")):
            if use.invocation.has("--no-build-isolation") or not tracked_file(place, folder / "pyproject.toml"):
                paths.append(folder / "setup.py")
    files = filter(None, (tracked_file(place, path) for path in paths))
    return next((file.text for file in files if "CUDAExtension(" in file.text), None)
