"""The toolkit that a command finds, and the commands that compile with it."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from wflint.catalog.toolkits import Release, release_of, toolkits
from wflint.effects.containers import job_container
from wflint.effects.effect import Effect
from wflint.effects.frames import ContainerStart
from wflint.effects.kinds.code import Install, Opaque, UseProgram
from wflint.effects.kinds.manifests import InstallFolder
from wflint.effects.kinds.toolkits import CompileKernels, ConfigureProject, SetUpToolkit
from wflint.effects.paths import FilePath
from wflint.effects.tracked_files import tracked_file
from wflint.expr.values import Value
from wflint.scenarios.runs import JobRun
from wflint.source.file import Label, Span

_LISTED = r"(?:(\d\d?)\.(\d[af]?)|(\d{2,3}[af]?)|(gfx[\da]+))(-real|-virtual|\+PTX|:.*)?"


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
    data = toolkits()
    for use in (*UseProgram.before(effect), effect):
        if use.invocation and use.invocation.role != "quiet" and re.search(data["toolkit_packages"], use.span.text):
            return True
    for each in Opaque.before(effect):
        if each.invocation is None:
            is_other = not SetUpToolkit.each(each.run) and re.search(data["toolkit_actions"], each.title.lower())
            if is_other or not each.step.action_name:
                return True
        elif each.invocation.script_file and (known.bare_flavour or re.search("cuda|rocm", each.span.text)):
            return True
    return any(each.manager == "conda" and not each.packages for each in Install.before(effect))


def compilations(run: JobRun) -> Iterator[Compilation]:
    installs = {each.order: each for each in Install.in_job(run) if each.manager == "python"}
    for use in UseProgram.in_job(run):
        call = use.invocation
        # Even asking for the compiler's version takes a compiler.
        if listed := next(
            (each for each in use.entry.get("effects", ()) if each["does"] == CompileKernels.__name__), None
        ):
            compiler = CompileKernels(use.run, listed, call)
            toolkit = toolkit_at(use)
            toolkit = toolkit if toolkit and toolkit.release.vendor == compiler.vendor else None
            yield Compilation(
                compiler, toolkit, list(_flags(use)), is_direct=True, is_optional=not compiler.is_unguarded
            )
        elif call.role == "build" or use.order in installs or _is_setup_script(use):
            yield from filter(None, [_through_build_tool(use, installs.get(use.order))])


def _is_setup_script(use: UseProgram) -> bool:
    file = use.invocation.script_file
    if file is None or not (file.literal or "").endswith("setup.py"):
        return False
    commands = ("build", "bdist", "install", "develop")
    return any((word.literal or "").startswith(commands) for word in use.invocation.words)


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
    is_for_torch = is_named or (is_own and bool(install or _is_setup_script(use) or use.entry.get("is_module")))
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
    for each in ConfigureProject.each(use.run):
        folder = next(map(each.given, use.invocation.operands), each.folder)
        file = tracked_file(use.run.place, folder.path / each.file) if folder and each.order == use.order else None
        if file:
            yield each, file.text


def _definitions(use: UseProgram) -> Iterator[tuple[str, Value, Span]]:
    """The lists of architectures that are passed to CMake, each with the value and the place that it is in."""
    data = toolkits()
    words = (word for word in use.invocation.words[1:] if word.literal is None or "=" in word.literal)
    given = [(use.flow.word(word), use.given(word).span) for word in words]
    variables = (value for name in data["option_variables"] if (value := use.variable(name)))
    given += [(value, value.place_of(value.display) or use.span) for value in variables]
    pattern = rf"(?:^|-D|define\.)(?:{'|'.join(data['cmake_settings'])})(?::\w+)?=[\"']?([^\s\"']+)"
    for value, span in given:
        if len(value.options) == 1 and (match := re.search(pattern, value.display)):
            yield match[1], value, span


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
    paths: list[FilePath] = [use.given(script).path] if script and _is_setup_script(use) else []
    for install in InstallFolder.each(use.run):
        names = (each.value.display for each in install.sources) if install.order == use.order else ()
        for folder in (use.directory / name.partition("[")[0] for name in names if name.startswith(".")):
            if use.invocation.has("--no-build-isolation") or not tracked_file(place, folder / "pyproject.toml"):
                paths.append(folder / "setup.py")
    files = filter(None, (tracked_file(place, path) for path in paths))
    return next((file.text for file in files if "CUDAExtension(" in file.text), None)
