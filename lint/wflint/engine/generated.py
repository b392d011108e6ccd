"""Tell the files that a program writes, where an edit would be lost."""

import posixpath
import re
from functools import cache
from typing import Literal

from wflint.project.globs import Glob
from wflint.project.repository import Repository
from wflint.source.file import SourceFile, Span

_HEADER = r"(?:[ \t]*(?:#[^\r\n]*|---)?(?:\r\n|\r|\n))*"
_MARK = r"DO NOT EDIT|@generated\b|(?i:\bthis (?:file|workflow) (?:is|was|has been) auto(?:matically)?[ -]?generated)"
_BAN = r"(?i)\b(?:do not|don't|never|must not|should not) (?:be )?(?:\w+ly |hand[ -])?(?:edit|modif|change)"


class Generated:
    """`file in generated`, by the file's header, by `.gitattributes`, or by the source that lies beside it."""

    def __init__(self, repository: Repository) -> None:
        self._repository = repository
        self.mark = cache(self._mark)

    def __contains__(self, file: SourceFile) -> bool:
        return self.mark(file) is not None

    def _mark(self, file: SourceFile) -> Span | None:
        """The line that makes a file count as generated."""
        name = self._repository.relative(file.path)
        if (declared := self._attribute(name)) is not None:
            return declared or None
        stem, is_lock, _ = name.rpartition(".lock.")
        return _own_mark(file) or (file.line_span(1) if is_lock and self._repository.find(f"{stem}.md") else None)

    def _attribute(self, name: str) -> Span | Literal[False] | None:
        """The last word of git's attribute files on `linguist-generated`, from the root down: the line that sets it."""
        parts = name.split("/")
        declared: Span | Literal[False] | None = None
        for depth in range(len(parts)):
            file = self._repository.read(posixpath.join(*parts[:depth], ".gitattributes"))
            if file is None or "linguist-generated" not in file.text:
                continue
            for line in map(file.line_span, range(1, len(file.line_starts) + 1)):
                found = re.match(r"\s*([^#\s]\S*)\s(?:.*\s)?([-!]?)linguist-generated(=\S*)?(?!\S)", line.text)
                if found and Glob(found[1], False).matches("/".join(parts[depth:]) if "/" in found[1] else parts[-1]):
                    declared = None if found[2] == "!" else not found[2] and found[3] != "=false" and line
        return declared


def _own_mark(file: SourceFile) -> Span | None:
    """A file that was only started by a generator says "generated" too, but does not forbid edits."""
    header = match[0] if (match := re.match(_HEADER, file.text)) else ""
    mark = re.search(_MARK, header) or (re.search(_BAN, header) if "generated" in header.lower() else None)
    return file.line_span(file.position(mark.start())[0]) if mark else None
