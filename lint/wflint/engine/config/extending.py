"""Find the files that a config extends: on disk, in the repository, or in another one."""

import os
import posixpath
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

from wflint import disk
from wflint.engine.config.layers import Layer
from wflint.engine.config.merging import clones_in
from wflint.engine.diagnostic import display_path
from wflint.errors import UsageError
from wflint.model.text import Text
from wflint.model.uses import parse_uses
from wflint.project.remote.remotes import Remotes
from wflint.project.repository import YAML_SUFFIXES, Repository
from wflint.project.settings import Settings
from wflint.source.file import Problem, SourceFile
from wflint.source.nodes import Scalar
from wflint.wording import code

_MAX_FILES = 100
_FROM_ROOT = "the path starts at that repository's root"
_REMOTE = r"([\w-][\w.-]*/[\w.-]+)/([^@\s]+)(?:@([^@\s]+))?"


class _Place(NamedTuple):
    """`tree` is the revision that a file was read from, and None for the disk."""

    file: SourceFile
    tree: Repository | None


class _Missing(Exception):
    """Its arguments are a message and a help."""


class Extender:
    """Reads each file once. A problem with an `extends` is added to the layer that holds it."""

    def __init__(self, repository: Repository, flags: Mapping[str, Any], siblings: Mapping[str, str]) -> None:
        self._repository = repository
        self._flags = flags
        self._siblings = siblings
        self._layers: dict[str, Layer] = {}
        self._open: list[Layer] = []
        self.notices: list[str] = []

    def extend(self, layer: Layer, tree: Repository | None) -> Layer:
        """Fill in its `bases`, and theirs."""
        self._layers[_identity(layer.file)] = layer
        self._open.append(layer)
        for name in layer.texts("extends"):
            try:
                layer.bases.append(self._layer_at(self._find(name.text, _Place(layer.file, tree))))
            except _Missing as missing:
                layer.problems.append(Problem("invalid-value", name.span, *missing.args))
        return self._open.pop()

    def policy(self, written: str) -> Layer:
        """The file that `--policy` names, with its bases. Raises UsageError."""
        try:
            return self._layer_at(self._find(written, _Place(SourceFile(Path.cwd() / "-", ""), None)))
        except _Missing as missing:
            raise UsageError("--policy: " + "; ".join(missing.args)) from None

    def _layer_at(self, place: _Place) -> Layer:
        known = self._layers.get(_identity(place.file))
        if known in self._open:
            names = [display_path(each.file.path) for each in (*self._open[self._open.index(known) :], known)]
            raise _Missing(f"these configs extend each other in a cycle: {' -> '.join(names)}", "remove one `extends`")
        if known is None and len(self._layers) >= _MAX_FILES:
            raise _Missing(f"a config may build on {_MAX_FILES} files at most", "merge some of them")
        return known or self.extend(Layer(place.file), place.tree)

    def _find(self, written: str, origin: _Place) -> _Place:
        if "://" in written:
            raise _Missing("a config is not read from a URL", "write `OWNER/NAME/PATH@REF`, or a path")
        remote = re.fullmatch(_REMOTE, written, re.ASCII)
        # A config may name any path, and errors quote what is read.
        if not (remote[2] if remote else written).endswith(YAML_SUFFIXES) or not written.isprintable():
            raise _Missing(
                f"{code(written)} is no config, as it does not name a `.yml` or `.yaml` file",
                "write a path, or `OWNER/NAME/PATH@REF` for a file in another repository",
            )
        if remote and remote[3]:
            return self._at_revision(written)
        # A clone comes first, or a repository could stand in for it with a folder of that name.
        if remote and (clone := self._clones().get(remote[1].lower())):
            path = Path(os.path.normpath(Path(clone, remote[2])))
            if found := self._read(path, None):
                return found
            raise _Missing(f"the clone of {code(remote[1])} has no file {code(remote[2])}", _FROM_ROOT)
        path = Path(os.path.normpath(origin.file.path.parent / disk.with_home(written)))
        if found := self._read(path, origin.tree):
            return found
        elsewhere = f", or name the clone of {code(remote[1])} in `repositories` or with `--repo`" if remote else ""
        start = "a path starts at the folder of the file that names it" if self._open else "correct the path"
        raise _Missing(f"there is no config at {code(display_path(path))}", start + elsewhere)

    def _read(self, path: Path, tree: Repository | None) -> _Place | None:
        """From the revision that names it, so that each side of a change has its own."""
        if tree is not None and path.is_relative_to(tree.root) and (file := tree.read(tree.relative(path))):
            return _Place(file, tree)
        if tree is not None and not tree.root.is_absolute():
            return None  # another repository's revision cannot name this machine's files
        return _Place(SourceFile.read(path), tree) if disk.is_file(path) else None

    def _clones(self) -> dict[str, str]:
        """Those of the files that lead here. The nearest has the last word, as it knows what it means."""
        written = {name: path for layer in self._open for name, path in layer.values.get("repositories", {}).items()}
        return clones_in(written | self._flags.get("repositories", {}), self._repository.root, self._siblings)[0]

    def _at_revision(self, written: str) -> _Place:
        uses = parse_uses(Text(Scalar(SourceFile(Path(), written), 0, len(written), written, written, "")))
        assert uses is not None
        settings = Settings({**self._flags, "repositories": self._clones()})
        revision = code(f"{uses.repository}@{uses.ref}")
        remotes = Remotes(self._repository, settings)
        tree = remotes.tree(uses)
        # The revision is closed with its server, so all that the file extends is read first.
        try:
            file = tree.files.read(posixpath.normpath(uses.path)) if tree else None
            if tree is not None and file is not None:
                if tree.stands_in_for:
                    self.notices.append(f"the clone lacks {revision}, so {uses.path} was read from its working tree")
                self._layer_at(_Place(file, tree.files))
                return _Place(file, tree.files)
        finally:
            unreached = remotes.close()
        if unreached:
            raise _Missing(unreached[0].partition(", so what")[0], "try again, or name a clone with `--repo`")
        if tree is not None:
            raise _Missing(f"{revision} has no file {code(uses.path)}", _FROM_ROOT)
        if settings.is_online:
            raise _Missing(f"{revision} does not exist", "name a branch, a tag or a full commit id")
        raise _Missing(
            f"{code(uses.repository)} is not at hand, so {code(uses.path)} cannot be read",
            f"name its clone in `repositories` or with `--repo {uses.repository}=PATH`, or pass `--online`",
        )


def _identity(file: SourceFile) -> str:
    return disk.real_path(file.path) if file.path.is_absolute() else str(file.path)
