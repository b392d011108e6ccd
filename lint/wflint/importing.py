"""Import wflint's own modules with less ceremony.

There are hundreds, most of them small, and the standard search and path handling are a tenth of a short run. Whatever
is unusual, such as a package, or bytecode that is missing or stale, goes the standard way.
"""

import marshal
import os
import sys
from collections.abc import Sequence
from importlib.machinery import BuiltinImporter, ModuleSpec, SourceFileLoader
from importlib.util import MAGIC_NUMBER
from types import CodeType

_OWN = ("wflint.", "wflint_rules.")
_IS_USUAL = not (sys.pycache_prefix or sys.flags.optimize)


class Loader(SourceFileLoader):
    """Raises OSError where the folder has no such module."""

    def __init__(self, name: str, folder: str) -> None:
        stem = name.rpartition(".")[2]
        super().__init__(name, f"{folder}{os.sep}{stem}.py")
        self.bytecode = f"{folder}{os.sep}__pycache__{os.sep}{stem}.{sys.implementation.cache_tag}.pyc"
        source = os.stat(self.path)
        # As PEP 552 lays it out: no flags, then the source's time and size.
        stamp = (source.st_size & 0xFFFFFFFF) << 64 | (int(source.st_mtime) & 0xFFFFFFFF) << 32
        self._header = MAGIC_NUMBER + stamp.to_bytes(12, "little")

    def get_code(self, fullname: str) -> CodeType | None:
        try:
            with open(self.bytecode, "rb", buffering=0) as stream:
                data = stream.readall()
        except OSError:
            data = b""
        if not (_IS_USUAL and data.startswith(self._header)):
            return super().get_code(fullname)
        code: CodeType = marshal.loads(memoryview(data)[len(self._header) :])
        return code


class Finder:
    """For `sys.meta_path`."""

    @staticmethod
    def find_spec(name: str, path: Sequence[str] | None, target: object = None) -> ModuleSpec | None:
        if not path or not name.startswith(_OWN):
            return None
        try:
            loader = Loader(name, path[0])
        except OSError:
            return None
        spec = ModuleSpec(name, loader, origin=loader.path)
        spec.has_location, spec.cached = True, loader.bytecode
        return spec


def install_finder() -> None:
    """Ahead of Python's own finders, and behind any hook that was put before those."""
    at = next((at for at, each in enumerate(sys.meta_path) if each is BuiltinImporter), 0)
    sys.meta_path.insert(at, Finder)
