"""Find the installed packages that add rules. A run without any pays for a look at `sys.path`, and imports nothing."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from wflint.api import Rule

GROUP = "wflint.rules"


@cache
def installed() -> "tuple[list[Rule], list[str]]":
    """The rules of all plugins, and a message for each plugin or rule that could not be loaded."""
    if not _packages():
        return [], []
    from wflint.engine.plugin_rules import load

    with _only_installed_code():
        return load(_packages(), GROUP)


def identity() -> list[str]:
    """Changes whenever the plugins' code may have, and runs none of it. Empty without plugins.

    It has the size and time of each file in their modules, as an editable install changes under the same version,
    and the versions of all other packages, as a plugin may import any.
    """
    if not _packages():
        return []
    found = sorted(info for folder in _installed_folders() for info in _metadata_in(folder))
    with _only_installed_code():
        files = {file for info in _packages() for file in _files_of(info)}
    for file in sorted(files):
        with suppress(OSError):
            status = os.stat(file)
            found.append(f"{file} {status.st_size} {status.st_mtime_ns} {status.st_ctime_ns}")
    return found


@cache
def _packages() -> list[str]:
    """The metadata folders that name our group. Of two versions of one package, the first on the path counts."""
    by_name: dict[str, str] = {}
    for info in (info for folder in _installed_folders() for info in _metadata_in(folder)):
        by_name.setdefault(os.path.splitext(os.path.basename(info))[0].partition("-")[0].lower(), info)
    return [info for _, info in sorted(by_name.items()) if f"[{GROUP}]" in _text(f"{info}/entry_points.txt")]


def _metadata_in(folder: str) -> list[str]:
    return [os.path.join(folder, name) for name in _names_in(folder) if name.endswith((".dist-info", ".egg-info"))]


def _installed_folders() -> list[str]:
    """`sys.path`, less what a repository could have filled: it gets there as the current or a script's folder."""
    return [folder for folder in sys.path if os.path.isabs(folder) and not _may_be_linted(os.path.normpath(folder))]


def _may_be_linted(folder: str) -> bool:
    # An environment is often kept in a repository, and pyenv and Homebrew keep Python itself in one.
    libraries = (os.path.join(sys.base_prefix, name, "") for name in ("lib", "Lib", sys.platlibdir))
    if os.path.basename(folder) in ("site-packages", "dist-packages") or folder.startswith(tuple(libraries)):
        return False
    folder, inner = os.path.realpath(folder), ""
    with suppress(OSError):
        if os.path.samefile(folder, os.curdir):
            return True
    while folder != inner:
        if any(os.path.exists(os.path.join(folder, mark)) for mark in (".git", ".github")):
            return True
        folder, inner = os.path.dirname(folder), folder
    return False


@contextmanager
def _only_installed_code() -> Iterator[None]:
    """Keep imports to the installed folders, and after them those that editable installs have added."""
    whole, folders = sys.path, _installed_folders()
    added = {
        os.path.normpath(os.path.join(folder, line.rstrip()))
        for folder in folders
        for name in _names_in(folder)
        if name.endswith(".pth")
        for line in _text(os.path.join(folder, name)).splitlines()
    }
    sys.path = list(dict.fromkeys([*folders, *(folder for folder in whole if folder in added)]))
    try:
        yield
    finally:
        sys.path = whole


def _files_of(info: str) -> Iterator[str]:
    """A plugin's entry points and the top-level modules that they name; if it is editable, those beside them too."""
    entry_points = f"{info}/entry_points.txt"
    yield from (entry_points, f"{info}/RECORD")
    for line in _text(entry_points).partition(f"[{GROUP}]")[2].partition("\n[")[0].splitlines():
        for place in _places_of(line.partition("=")[2].partition(":")[0].partition(".")[0].strip()):
            yield from _files_under(place)
            if (parent := os.path.dirname(place)) != os.path.dirname(info):
                for other in (os.path.join(parent, name) for name in _names_in(parent)):
                    if other.endswith(".py") or os.path.isfile(f"{other}/__init__.py"):
                        yield from _files_under(other)


def _places_of(module: str) -> list[str]:
    """The file or the folders of a top-level module. Some editable installs bring a finder of their own."""
    for finder in sys.meta_path if module.isidentifier() else ():
        with suppress(Exception):
            if spec := finder.find_spec(module, None):
                return list(spec.submodule_search_locations or filter(None, [spec.origin]))
    return []


def _files_under(path: str) -> Iterator[str]:
    if not os.path.isdir(path):
        yield path
    for folder, folders, names in os.walk(path):
        folders[:] = [name for name in folders if name != "__pycache__" and not name.startswith(".")]
        yield from (os.path.join(folder, name) for name in names)


def _names_in(folder: str) -> list[str]:
    try:
        return os.listdir(folder)
    except OSError:
        return []


def _text(path: str) -> str:
    try:
        with open(path, "rb", buffering=0) as stream:
            return stream.read().decode(errors="replace")
    except OSError:
        return ""
