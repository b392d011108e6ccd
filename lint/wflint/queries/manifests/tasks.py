"""The make targets, package scripts, extras, dependency groups and tox environments that commands name."""

import posixpath
import re
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple, Self

from wflint.effects.effect import Operand
from wflint.effects.kinds.guards import Fallible
from wflint.effects.kinds.manifests import InstallFolder, SelectName
from wflint.effects.make import Makefile, makefile_of
from wflint.effects.package_scripts import Package, package_of, script_name, script_words
from wflint.effects.paths import FilePath
from wflint.effects.resolver import may_have
from wflint.effects.steps import StepRun
from wflint.effects.tracked_files import files_around, nearest_file, repository_path, text_file, tracked_file
from wflint.expr.values import Value
from wflint.model.workflow import Step
from wflint.project.file_tree import file_tree
from wflint.project.globs import glob
from wflint.project.manifests import Declared, canonical, line_with, table, toml_of
from wflint.project.tox import environments, is_configuration
from wflint.queries.files.workspace import Workspace
from wflint.queries.manifests.common import certainty, is_meant_to_work, is_reached, may_differ, python_project
from wflint.queries.producers import Producer
from wflint.source.file import Span
from wflint.source.severity import Severity
from wflint.wording import code, nearest

# make has rules of its own that build a target from a file with one of these endings.
_SOURCES = "c cc cpp C m o s S f F r p l y w ch sh mod def tex texi texinfo web"
# No well-known program has one of these names.
_USUAL_SCRIPTS = "build test lint format typecheck type-check dev start clean compile coverage docs e2e release"
_TOX_FILES = ("tox.ini", "setup.cfg", "pyproject.toml", "tox.toml")
_PYTHON_FILES = ("pyproject.toml", "setup.cfg", "setup.py")


class _Listing(NamedTuple):
    """What one file defines. `files` are those in `folder` on which that depends."""

    declared: Declared
    folder: FilePath
    files: Sequence[str]
    has: Callable[[str], bool]


class NamedTask:
    """A name that a command looks up in a file of the project. `what` is such as 'target' or 'extra'.

    `definitions` is where that file lists such names, and `outcome` says what happens if this one is not there.
    """

    def __init__(self, effect: Fallible, what: str, wanted: str, span: Span, listing: _Listing) -> None:
        self.what = what
        self.wanted = wanted
        self.span = span
        self.definitions = listing.declared.span
        self.outcome = f"so {code(effect.invocation.name if effect.invocation else effect.title)} fails"
        self._effect, self._listing = effect, listing
        self._is_fatal = True

    @staticmethod
    def only(step: Step) -> bool:
        return may_have(step, SelectName.__name__) or may_have(step, InstallFolder.__name__)

    @classmethod
    def each(cls, run: StepRun, _: object = None) -> Iterator[Self]:
        for invocation in run.resolved.invocations:
            runs = invocation.entry.get("runs_task")
            if runs and not invocation.only_informs:
                use = Fallible(run, {}, invocation)
                yield from cls._targets(use) if runs == "make" else cls._scripts(use) if is_meant_to_work(use) else ()
        for selection in filter(is_meant_to_work, SelectName.each(run)):
            yield from cls._selected(selection)
        for install in filter(is_meant_to_work, InstallFolder.each(run)):
            yield from cls._extras(install)

    @property
    def file(self) -> str:
        """The path of the file that should define it."""
        return self._effect.run.job_run.dry_run.repository.relative(self.definitions.file.path)

    @property
    def severity(self) -> Severity:
        """For its absence: an error if that is sure to fail the job."""
        return certainty(self._effect, self._is_fatal)

    def candidates(self) -> Iterator[Producer]:
        declared, folder, files, has = self._listing
        if has(self.wanted):
            yield Producer("supplies", declared.span, self.wanted)
        elif self.is_tested_for or may_differ(self._effect, folder, *files):
            yield Producer("may")
        else:
            yield from (Producer("other", declared.span, name) for name in declared.names)

    @property
    def is_tested_for(self) -> bool:
        """Whether a condition on the way may look for it first."""
        effect = self._effect
        if is_reached(effect):
            return False
        conditions = [site.step.condition for site in (effect.run.site, *effect.run.site.callers)]
        name = re.compile(rf"(?<![a-z]){re.escape(self.wanted)}(?![a-z])")
        is_repeated = not effect.is_certain and len(name.findall(effect.frame.text.text)) > 1
        return is_repeated or any(each and (each.calls("hashfiles") or name.search(each.text)) for each in conditions)

    def _softened(self, outcome: str | None = None) -> Self:
        self._is_fatal, self.outcome = False, outcome or self.outcome
        return self

    @classmethod
    def _targets(cls, use: Fallible) -> Iterator[Self]:
        assert use.invocation is not None
        makefile = makefile_of(use.flow, use.invocation) if script_words(use.invocation) else None
        if makefile is None or makefile.is_open or not is_meant_to_work(use):
            return
        listing = _Listing(
            Declared([name for name in makefile.rules if name[0] != "."], makefile.file.line_span(1)),
            use.directory,
            [each.path.name for each in makefile.files],
            lambda name: makefile.defines(name) or _is_file_target(use, makefile, name),
        )
        for name, word in makefile.goals:
            if name is not None and (word.literal is not None or is_reached(use)):
                task = cls(use, "target", name, _place(use.given(word), name), listing)
                is_idle = not makefile.defines(name) and (makefile.is_phony(name) or _is_folder(use, name))
                yield task._softened("so `make` does nothing, and succeeds") if is_idle else task

    @classmethod
    def _scripts(cls, use: Fallible) -> Iterator[Self]:
        invocation = use.invocation
        assert invocation is not None
        words, package = script_words(invocation), package_of(use.flow, invocation)
        name = script_name(use.flow, invocation) if package else None
        if not package or not name or not _is_plain_run(use, package) or not re.fullmatch(r"[\w:.@-]+", name):
            return
        scripts = package.scripts
        listing = _Listing(
            Declared(list(scripts), line_with(package.root.file, '"scripts"')),
            package.folder,
            ["package.json"],
            lambda name: name in scripts or _needs_no_script(use, package, name),
        )
        if words[0].literal is not None or is_reached(use):
            task = cls(use, "script", name, _place(use.given(words[0]), name), listing)
            yield task._softened() if use.entry.get("runs_programs") else task

    @classmethod
    def _selected(cls, selection: SelectName) -> Iterator[Self]:
        given: list[tuple[Value, Operand | None]] = [(each.value, each) for each in selection.names]
        fallback = selection.variable(selection.fallback) if selection.fallback and not given else None
        for value, operand in given or ([(fallback, None)] if fallback else []):
            if not (operand and operand.word and operand.word.literal is not None) and not is_reached(selection):
                continue
            for written in re.findall(r"[^\s,]+", value.text or "") if "{" not in (value.text or "") else ():
                file, _, name = written.rpartition(":")
                if name not in selection.built_in and (listing := _listing(selection, file)):
                    span = _place(operand, name) if operand else value.place_of(name) or selection.name_span
                    yield cls(selection, selection.what, name, span, listing)

    @classmethod
    def _extras(cls, install: InstallFolder) -> Iterator[Self]:
        for source, folder, names in installed_folders(install):
            found = python_project(install, folder) if names else None
            if found and (declared := found[1].extras) and (source.written.count("$") == 0 or is_reached(install)):
                for name in names:
                    task = cls(install, "extra", name, _place(source, name), _python_listing(declared, folder))
                    yield task._softened(f"so {code(install.title)} only warns, and installs nothing for it")


def installed_folders(install: InstallFolder) -> Iterator[tuple[Operand, FilePath, list[str]]]:
    """Each folder, with the operand that names it and the extras that it asks for."""
    for source in install.sources:
        match = re.fullmatch(r"(\.\.?|[^\s\[:@?]*/[^\s\[?]*)(?:\[([\w.,\s?-]*)\])?", _shown(source.value))
        if match:
            names = [name for name in re.findall(r"[^\s,]+", match[2] or "") if "?" not in name]
            yield source, install.directory / match[1], names


def _shown(value: Value) -> str:
    return value.display if len(value.options) == 1 else ""


def _place(operand: Operand, name: str) -> Span:
    """Where a name that an operand holds was first written."""
    text, word = operand.text, operand.word
    if text and word and word.literal == name == text.source_of(word) and text.text[word.start - 1 : word.start] == " ":
        return text.span_of(word)  # the usual case needs no pattern
    pattern = re.compile(rf"(?<![\w.]){re.escape(name)}(?![\w.-])")
    if text and word and word.literal is not None and (match := pattern.search(text.text, word.start, word.end)):
        return text.scalar.span_of(*match.span())
    return operand.value.place_of(name) or operand.span


def _is_folder(use: Fallible, name: str) -> bool:
    path = repository_path(use.run.place, use.directory / name)
    return path is not None and file_tree(use.run.job_run.dry_run).is_folder(path)


def _is_file_target(use: Fallible, makefile: Makefile, name: str) -> bool:
    """Whether a file of that name is there, or one from which make knows how to build it."""
    if makefile.is_phony(name):
        return False
    path, workspace = (use.directory / name).in_workspace, Workspace.at(use)
    if (
        path is None
        or "." in posixpath.basename(name)
        or any(each.standing == "supplies" for each in workspace.writers(path))
    ):
        return True
    files = [name, *(f"{name}.{ending}" for ending in _SOURCES.split())]
    tree, inner = (
        file_tree(use.run.job_run.dry_run),
        (repository_path(use.run.place, use.directory / each) for each in files),
    )
    return any(each is None or tree.is_file(each) for each in inner)


def _is_plain_run(use: Fallible, package: Package) -> bool:
    """Whether nothing may make the manager look elsewhere for the script, or do without it."""
    invocation = use.invocation
    assert invocation is not None
    name, own = script_words(invocation)[0], invocation.words[1:]
    own = own[: next((at for at, word in enumerate(own) if word.literal == "--"), None)]
    values = [option.value for option in invocation.options]
    before = invocation.words[invocation.words.index(name) - 1]
    # The word after an option that the catalog does not list may be its value.
    may_be_value = before.prefix.startswith("-") and "=" not in before.prefix and script_words(invocation)[1:]
    if may_be_value or invocation.has("--if-present"):
        return False
    if any(word is not name and word.literal is None and not word.prefix and word not in values for word in own):
        return False
    settings = (file.text for _, file in files_around(use.run.place, package.folder, ".npmrc") if file)
    is_set = use.variable("npm_config_if_present") or use.variable("NPM_CONFIG_IF_PRESENT")
    return not is_set and not any(re.search(r"(?m)^(if-present|workspaces?|recursive) *=", each) for each in settings)


def _needs_no_script(use: Fallible, package: Package, name: str) -> bool:
    """Whether the manager has a default for the name, or may take it for a program or another package's script."""
    if name in ("env", "restart") or (name == "start" and tracked_file(use.run.place, package.folder / "server.js")):
        return True
    if not use.entry.get("runs_programs"):
        return False
    if ":" in name:
        project = use.run.job_run.dry_run
        others = (text_file(project, path) for path in file_tree(project).matching(glob("**/package.json")))
        return bool(use.entry.get("shares_scripts")) and any(f'"{name}"' in each.text for each in others if each)
    assert use.invocation is not None
    if any(name in each for each in package.dependencies(*Package.LISTS)) or _is_folder(use, name):
        return True
    # Without `run`, a word may be any of the manager's own commands.
    is_misspelt = "run" in use.title.split() and nearest(name, package.scripts)
    return name not in _USUAL_SCRIPTS.split() and not is_misspelt


def _python_listing(declared: Declared, folder: FilePath) -> _Listing:
    return _Listing(declared, folder, _PYTHON_FILES, lambda name: canonical(name) in map(canonical, declared.names))


def _listing(selection: SelectName, file: str) -> _Listing | None:
    """`file` is what stands before the name, as in `--group docs/pyproject.toml:build`."""
    if selection.what == "environment":
        return None if file else _tox_listing(selection)
    found = python_project(selection, selection.directory / posixpath.dirname(file), selection.looks_up)
    if found is None:
        return None
    folder, project = found
    if "workspace" in table(project.data, "tool", "uv") and not table(project.data, "project"):
        return None  # it stands for all its members
    declared = project.extras if selection.what == "extra" else project.groups
    if declared and selection.what != "extra" and selection.looks_up:
        # A member of a workspace has the groups of its root too.
        dry_run, around = (
            selection.run.job_run.dry_run,
            files_around(selection.run.place, folder / "..", "pyproject.toml"),
        )
        roots = (toml_of(dry_run, root) for _, root in around if root and "tool.uv.workspace" in root.text)
        declared.names.extend(name for root in roots for name in (*table(root, "dependency-groups"), "dev"))
    return _python_listing(declared, folder) if declared else None


def _tox_listing(selection: SelectName) -> _Listing | None:
    place, path = selection.run.place, selection.file.path if selection.file else selection.directory
    if any(map(selection.variable, selection.entry.get("project_variables", ()))):
        return None
    named = tracked_file(place, path)
    folder = path / ".." if named else path
    files = [named] if named else [tracked_file(place, folder / name) for name in _TOX_FILES]
    file = next((each for each in files if each and is_configuration(each)), None)
    found = environments(place.run.dry_run, file) if file else None
    if file is None or found is None or nearest_file(place, folder, "toxfile.py"):
        return None
    return _Listing(Declared(found.names, found.span), folder, [file.path.name, "tox.ini"], found.accepts)
