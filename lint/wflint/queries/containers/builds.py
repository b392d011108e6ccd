"""One build of an image, with its Dockerfile and its context."""

import posixpath
import re
from collections.abc import Iterator
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple, Self

from wflint.catalog.containers import containers
from wflint.effects.kinds.files import RemoveFile
from wflint.effects.kinds.images import BuildImage, entries_of
from wflint.effects.paths import FilePath
from wflint.effects.resolved import Listed
from wflint.effects.steps import StepRun
from wflint.effects.texts import Line
from wflint.effects.tracked_files import is_in_own_repository, repository_path, text_file
from wflint.project.file_tree import file_tree
from wflint.project.globs import is_glob
from wflint.queries.files.workspace import Workspace
from wflint.queries.manifests.common import is_reached, may_differ
from wflint.queries.producers import Producer
from wflint.queries.scripts.environment import is_among
from wflint.source.file import Label, SourceFile, Span
from wflint.wording import nearest

if TYPE_CHECKING:
    from wflint.project.build_stages import BuildStep
    from wflint.project.dockerfiles import Dockerfile
    from wflint.project.dockerignore import IgnoreList

_COMMIT = FilePath("/<commit>")  # where the files of a Git context are taken to lie
_MAX_NEEDS = 256  # of one kind in one build


class Need(NamedTuple):
    """Something that one side of a build names and the other must have. It is a consumer for `facts.producers`.

    `is_fatal`: the build cannot go on without it.
    """

    wanted: str
    span: Span
    producers: list[Producer]
    is_fatal: bool = True

    def candidates(self) -> list[Producer]:
        return self.producers


def name_span(line: Line, name: str) -> Span:
    """Where an entry spells a name out, or else all of it."""
    at = line.written.find(name)
    return line.text.scalar.span_of(line.start + at, line.start + at + len(name)) if at >= 0 else line.span


def _among(name: str, others: dict[str, Span]) -> list[Producer]:
    if name in others:
        return [Producer("supplies", others[name], name)]
    return [Producer("other", span, other) for other, span in list(others.items())[:_MAX_NEEDS]]


class ImageBuild:
    """A step builds an image from a Dockerfile of the repository, in one scenario.

    `path` is the Dockerfile's, from the repository's root. Only the stages that the target needs count.
    """

    only = BuildImage.only

    def __init__(self, effect: BuildImage, context: FilePath, location: FilePath, file: "Dockerfile") -> None:
        self.effect = effect
        self.context = context
        self.dockerfile = file
        self.path = effect.run.job_run.dry_run.repository.relative(file.file.path)
        self._location = location

    @classmethod
    def each(cls, run: StepRun, _: object = None) -> Iterator[Self]:
        if BuildImage.__name__ not in run.resolved.effects:
            return
        found: list[tuple[Listed, FilePath, FilePath, Dockerfile]] = run.remember(_located, list, _located(run))
        for listed, context, location, file in found:
            yield cls(BuildImage(run, *listed), context, location, file)

    @property
    def label(self) -> Label:
        """The step or command, as the related place of a finding in the Dockerfile."""
        return self.effect.name_span.label("built here")

    @property
    def trail(self) -> list[Label]:
        """The way from the step to the command, where that is in code that the step calls."""
        return self.effect.frame.chain if self.effect.invocation else []

    @property
    def must_succeed(self) -> bool:
        """Whether its failure is not provided for, and no undecided condition may keep this leg from it."""
        effect = self.effect
        return not effect.is_tolerated and (
            is_reached(effect) if effect.run.job_run.job.strategy else effect.is_certain
        )

    @property
    def is_from_commit(self) -> bool:
        """Whether its context is the run's commit, which the builder fetches, rather than a folder of the workspace."""
        return self.context.is_within(_COMMIT)

    @cached_property
    def passed(self) -> dict[str, tuple[Line, str | None]]:
        """Each build argument with its value, if that is known. Under '' is one whose name is not."""
        found: dict[str, tuple[Line, str | None]] = {}
        for line in entries_of(self.effect.arguments):
            name, equals, value = line.known.partition("=")
            if self.effect.invocation or not name.startswith("#"):
                is_plain = re.fullmatch(r"[\w.-]+", name) is not None
                found[name if is_plain else ""] = line, value if equals and "\0" not in value else None
                if not is_plain and name.startswith('"'):
                    break  # a quoted value may go on over the next lines
        return found

    @property
    def arguments(self) -> list[Need]:
        """The build arguments that it is given, each needing an `ARG`. The builder's own are left out."""
        declared, built_in = self.dockerfile.declared("ARG"), containers()["built_in_arguments"]
        free = {name: span for name, span in declared.items() if name not in self.passed}
        return [
            Need(name, name_span(line, name), _among(name, declared if name in declared else free), False)
            for name, (line, _) in self.passed.items()
            if name and not self.dockerfile.has_triggers and not is_among(name.upper(), built_in)
        ]

    def may_want(self, argument: str) -> bool:
        """Whether the Dockerfile reads or otherwise sets this name, or picks its base image by a kindred `ARG`."""
        word, first = re.escape(argument), argument.partition("_")[0]
        bases = " ".join(stage.base.text for stage in self.dockerfile.stages)
        unpassed = (name for name in self.dockerfile.declared("ARG") if name not in self.passed and name in bases)
        if any(name.partition("_")[0] == first for name in unpassed):
            return True
        return re.search(rf"\$\{{?{word}\b|\b{word}=", self.dockerfile.file.text) is not None

    @property
    def target(self) -> Need | None:
        """The stage that it is asked to build, where one is named."""
        given = self.effect.target
        if not given or not (name := given[-1].value.text) or name.lower() in self._replaced:
            return None
        stages = {each.name.text.lower(): each.name.span for each in self.dockerfile.stages if each.name}
        return Need(name, given[-1].span, _among(name.lower(), stages))

    @property
    def _replaced(self) -> set[str]:
        return {line.known.partition("=")[0].lower() for line in entries_of(self.effect.named_contexts)}

    @cached_property
    def steps(self) -> "list[BuildStep]":
        """The instructions that it is sure to carry out."""
        from wflint.project.build_stages import build_steps

        request = self._request
        return build_steps(self.dockerfile, *request) if request else []

    @property
    def bases(self) -> list[tuple[str | None, Span]] | None:
        """The image of each `FROM` that it needs. None is unknown, for one or for all."""
        from wflint.project.build_stages import base_images

        request = self._request
        return base_images(self.dockerfile, *request) if request else None

    @property
    def _request(self) -> tuple[int, dict[str, str | None], set[str]] | None:
        """The stage to build, the arguments and the stages that are replaced, if those are known."""
        name = self.effect.target[-1].value.text if self.effect.target else None if self.effect.is_open else ""
        target = self.dockerfile.stage_named(name) if name else len(self.dockerfile.stages) - 1
        replaced = self._replaced
        if name is None or target is None or name.lower() in replaced or any("\0" in each for each in replaced):
            return None
        values = {name: value for name, (_, value) in self.passed.items()}
        return target, values | ({"": None} if self.effect.is_open else {}), replaced

    @property
    def secrets(self) -> Iterator[Need]:
        """The secrets that it mounts, less those that it is meant to do without."""
        mounts = [(each.instruction, *mount) for each in self.steps for mount in each.instruction.mounts]
        given = self._given_secrets() if mounts else None
        if given is None:
            return
        mounted = {_secret_id(mount) for each in self.dockerfile.instructions for mount, _ in each.mounts}
        spare = {name: span for name, span in given.items() if name not in mounted}
        for instruction, mount, span in mounts[:_MAX_NEEDS]:
            if mount.get("type") == "secret" and (name := _secret_id(mount)) and "$" not in name:
                is_required = mount.get("required", "").lower() in ("true", "1")
                if is_required or _insists_on(instruction.code.text, mount, name) or nearest(name, spare):
                    yield Need(name, span, _among(name, given if name in given else spare), is_required)

    def _given_secrets(self) -> dict[str, Span] | None:
        effect = self.effect
        found = dict.fromkeys(effect.implied_secrets, effect.span)
        for line in entries_of(effect.secrets):
            pattern = r"(?:^|,)id=([^,]*)" if effect.invocation else r'^"?([^=]*)|,\s*([\w.-]+)='
            names = [each[each.lastindex or 0].strip() for each in re.finditer(pattern, line.known)]
            if not names or any("\0" in name for name in names):
                return None
            found |= {name: name_span(line, name) for name in names}
        return None if effect.is_open else found

    @cached_property
    def ignored(self) -> "IgnoreList | None":
        """What its context leaves out. None where that is unknown, as for a Git context."""
        from wflint.project.dockerignore import IgnoreList, ignore_list

        effect = self.effect
        if self.is_from_commit or effect.is_open or _in_repository(effect, self.context) is None:
            return None
        names = effect.entry.get("ignore_files", [".dockerignore"])
        for path in (*(FilePath(self._location + name) for name in names), *(self.context / name for name in names)):
            if _is_there(effect, path) or _may_be_written(effect, path):
                file = _read(effect, path)
                return ignore_list(effect.run.job_run.dry_run, file) if file else None
        return IgnoreList()

    @property
    def files(self) -> Iterator[Need]:
        """What it copies or mounts from its context, by the path there. A glob may match nothing, and so is left out.

        `how` says of a producer that is `elsewhere` whether the file is 'ignored', only in the 'workspace' of a build
        from the commit, or 'outside' the context.
        """
        sources = [source for step in self.steps for source in step.sources if not is_glob(source.text)]
        for text, span in sources[:_MAX_NEEDS]:
            if path := in_context(text):
                yield Need(path, span, list(self._producers(path, text)))

    def _producers(self, path: str, written: str) -> Iterator[Producer]:
        effect, whole = self.effect, self.context / path
        tree, workspace = file_tree(effect.run.job_run.dry_run), Workspace.at(effect)
        if self.is_from_commit:
            inner = _in_repository(effect, whole)
            if inner is None or tree.has(inner) or tree.is_opaque(inner) or ".git" in path.split("/"):
                yield Producer("may")
            elif not (local := workspace.find(inner)).is_certain and (maker := local.first("supplies", "may")):
                yield Producer("elsewhere", maker.span, path, "workspace")
            elif guess := tree.suggest(inner):
                yield from self._guessed(_COMMIT / guess)
            return
        if self.ignored and (line := self.ignored.excluding(path)):
            yield Producer("elsewhere", line, path, "ignored")
        elif whole.in_workspace is None or not (lookup := workspace.find(whole.in_workspace)).is_absent:
            yield Producer("may")
        else:
            yield from lookup.all("unseen")
            for near in (self.context / written, self._location / ".." / written, effect.directory / written):
                if not near.is_within(self.context) and _is_there(effect, near):
                    yield Producer("elsewhere", None, _in_repository(effect, near) or "", "outside")
            if lookup.guess:
                yield from self._guessed(FilePath(whole.removesuffix(lookup.wanted)) / lookup.guess)

    def _guessed(self, path: FilePath) -> Iterator[Producer]:
        if path.is_within(self.context):
            yield Producer("other", None, path[len(self.context) + 1 :], "meant")
        else:
            yield Producer("elsewhere", None, _in_repository(self.effect, path) or "", "outside")


def _located(run: StepRun) -> Iterator[tuple[Listed, FilePath, FilePath, "Dockerfile"]]:
    """Each build whose Dockerfile is at hand, with its context and the place of that file."""
    from wflint.project.dockerfiles import dockerfile

    for effect in BuildImage.each(run):
        # A branch of a script that also runs outside CI may be for other uses.
        if effect.invocation and effect.frame.is_in_other_file and not effect.is_certain:
            continue
        context, locations = sources_of(effect)
        location = next((each for each in locations if _is_there(effect, each)), None)
        file = _read(effect, location) if location else None
        if context and location and file and (parsed := dockerfile(run.job_run.dry_run, file)):
            yield Listed(effect.listed, effect.invocation), context, location, parsed


def in_context(source: str) -> str:
    """A source of `COPY` as a path from the context, out of which `..` and `/` do not lead."""
    return posixpath.normpath(f"/{source}").lstrip("/")


def sources_of(effect: BuildImage) -> tuple[FilePath | None, list[FilePath]]:
    """Its context, and the places where it looks for its Dockerfile. A file is named from a Git context's root."""
    given, file = effect.context, effect.file
    if given is None or re.match(r"-$|\w+://|git@", shown := given.value.display) or (effect.is_open and not file):
        return None, []
    is_fetched = bool(effect.own_commit) and shown.startswith(effect.own_commit)
    context = _COMMIT / shown[len(effect.own_commit) + 1 :].replace("?", "<?>") if is_fetched else given.path
    if file is None or file.value.text == "":
        return context, [context / name for name in effect.entry.get("image_files", ["Dockerfile", "dockerfile"])]
    if "<" in context[len(_COMMIT) :] and is_fetched:
        return context, []
    return context, [context / (file.value.text or "<?>") if is_fetched else file.path]


def _in_repository(effect: BuildImage, path: FilePath) -> str | None:
    if not path.is_within(_COMMIT):
        return repository_path(effect.run.place, path)
    inner = path[len(_COMMIT) + 1 :]
    return inner if "<" not in inner and is_in_own_repository(effect.run.job_run) else None


def _is_there(effect: BuildImage, path: FilePath) -> bool:
    inner = _in_repository(effect, path)
    return inner is not None and file_tree(effect.run.job_run.dry_run).has(inner)


def _may_be_written(effect: BuildImage, path: FilePath) -> bool:
    if path.is_within(_COMMIT):
        return False
    is_removed = any(each.path == path for removal in RemoveFile.before(effect) for each in removal.path)
    return is_removed or may_differ(effect, path / "..", posixpath.basename(path))


def _read(effect: BuildImage, path: FilePath) -> SourceFile | None:
    """None also if the job may have changed it."""
    inner = _in_repository(effect, path)
    return None if inner is None or _may_be_written(effect, path) else text_file(effect.run.job_run.dry_run, inner)


def _secret_id(mount: dict[str, str]) -> str:
    return mount.get("source") or mount.get("src") or mount.get("id") or posixpath.basename(_secret_file(mount))


def _secret_file(mount: dict[str, str]) -> str:
    return mount.get("target") or mount.get("dst") or mount.get("destination", "")


def _insists_on(code: str, mount: dict[str, str], name: str) -> bool:
    """Whether the command names the secret's file, and tests for nothing."""
    path = _secret_file(mount) or f"/run/secrets/{name}"
    return path in code and not re.search(r"\|\||\[ |\b(if|test)\b|2> */dev/null", code)
