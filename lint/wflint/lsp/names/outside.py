"""The files of a repository that seem to read a variable, though the dry run does not follow the way there."""

import re
from collections.abc import Iterator

from wflint.api import Facts
from wflint.effects.kinds.code import Opaque
from wflint.effects.resolver import as_written
from wflint.lsp.names.index import Symbol
from wflint.queries.scripts.environment import effects_at, exports_unseen
from wflint.scenarios.timeline import Site
from wflint.source.file import Label, SourceFile, Span

_NO_CODE = (".md", ".mdx", ".rst", ".adoc", ".txt", ".html", ".ipynb", ".png", ".jpg", ".jpeg", ".gif", ".svg", ".pdf")


def readers_outside(facts: Facts, symbol: Symbol, word: str) -> Iterator[Label]:
    """Only if a step that has the variable runs code which could be the project's. Workflows are in the index."""
    sites = (name.scope for name in symbol.names if isinstance(name.scope, Site))
    if not any(_runs_other_code(facts, site) for site in sites):
        return
    repository, name = facts.repository, re.escape(word)
    indexed = {*repository.workflow_paths, *repository.action_paths}
    known = {(each.span.file.path, each.span.start) for each in symbol.mentions}
    # As shells, make, cmd and Dockerfiles spell a read, or as the argument of something with `env` in its name.
    read = re.compile(rf"""(?:\$[({{]?|%|(?i:env)[\w:]*\W{{0,3}}(?:get\W{{1,3}})?|^ARG +)({name})(?!\w)""", re.M)
    own = re.compile(rf"(?m)^\s*(?:export |local )?{name} *:?=(?!.*{name})")
    for path in (repository.root / each for each in repository.files if not each.endswith(_NO_CODE)):
        if path in indexed or not path.is_file():
            continue
        # Not through the repository, which would keep every file.
        file = repository.unsaved.get(path) or SourceFile.read(path)
        if word in file.text and "\0" not in file.text and not own.search(file.text):
            for match in read.finditer(file.text):
                span = Span(file, *match.span(1))
                is_comment = file.line_span(span.line).text.lstrip().startswith(("#", "//"))
                if (path, span.start) not in known and not is_comment:
                    yield span.label("seems to read it too")


def _runs_other_code(facts: Facts, site: Site) -> bool:
    return as_written(site.step).leads_on or any(map(exports_unseen, effects_at(facts, site, Opaque)))
