"""The programs and files that seem to use a name, though the dry run does not follow the way there."""

import os
import re
from collections.abc import Iterable, Iterator

from wflint.api import Facts, Workflow
from wflint.catalog import entries, github
from wflint.effects.kinds.code import Opaque
from wflint.effects.resolver import as_written
from wflint.effects.texts import name_tokens
from wflint.lsp.names.index import INPUT, Symbol
from wflint.queries.scripts.environment import effects_at, exports_unseen, is_among
from wflint.queries.unseen import telling_words
from wflint.readings import recording
from wflint.scenarios.timeline import Site
from wflint.source.file import Label, SourceFile, Span
from wflint.source.pieced import whole_file

_SETS_VARIABLES = r"GITHUB_ENV|(?i:set_?(?:github_?)?env|export_?variable)"
_NO_CODE = (".md", ".mdx", ".rst", ".adoc", ".txt", ".html", ".ipynb", ".png", ".jpg", ".jpeg", ".gif", ".svg", ".pdf")


def program_named_in(symbol: Symbol) -> str | None:
    """By custom a program takes its settings from variables that start with its name, but not the version to get."""
    first, _, rest = symbol.word.lower().partition("_")
    if not rest or rest.endswith("version") or not telling_words(first):
        return None
    sites = (name.scope for name in symbol.names if isinstance(name.scope, Site))
    steps = {step for site in sites for step in site.timeline.job.steps}
    used = {each.name for step in steps for each in as_written(step).invocations if not each.entry}
    used |= {word for step in steps if step.uses for word in name_tokens(step.uses.repository.partition("/")[2])}
    entry = entries.program(first)
    is_known = bool(entry) and not entry.get("is_builtin")
    is_listed = is_among(symbol.word, [each for each in github.environment()["expanded_by_readers"] if "_*" in each])
    return first if is_known or is_listed or first in used else None


def users_outside(facts: Facts, symbol: Symbol, word: str) -> Iterator[Label]:
    """Only if a step that has the variable runs code which could be the project's. Workflows are in the index."""
    sites = (name.scope for name in symbol.names if isinstance(name.scope, Site))
    if not any(_runs_other_code(facts, site) for site in sites):
        return
    name = re.escape(word)
    # As shells, make, cmd and Dockerfiles spell a read, or as the argument of something with `env` in its name.
    read = re.compile(rf"""(?:\$[({{]?|%|(?i:env)[\w:]*\W{{0,3}}(?:get\W{{1,3}})?|^ARG +)({name})(?!\w)""", re.M)
    own = re.compile(rf"(?m)^\s*(?:export |local )?{name} *:?=(?!.*{name})")
    # As a key of what is handed to a helper, or in the line that is written.
    written = re.compile(rf"""["'`]({name})(?:["'`]\s*[:,\]]|=|<<)""")
    for file in _other_files(facts, word):
        if re.search(_SETS_VARIABLES, file.text):
            spans = (Span(file, *match.span(1)) for match in written.finditer(file.text))
            yield from _unknown(symbol, spans, "seems to set it too")
        if not own.search(file.text):
            spans = (Span(file, *match.span(1)) for match in read.finditer(file.text))
            yield from _unknown(symbol, spans, "seems to read it too")


def dispatchers_outside(facts: Facts, symbol: Symbol) -> Iterator[Label]:
    """Code that names both an input and the file of a workflow that can be started by hand."""
    workflows = (name.scope for name in symbol.names if name.kind == INPUT and isinstance(name.scope, Workflow))
    word = re.compile(rf"(?<![\w$.-])(?<!\$\{{){re.escape(symbol.word)}(?![\w-])")
    for started in (each.file.path.name for each in workflows if "workflow_dispatch" in each.triggers):
        steps = (step for each in facts.repository.mentioning(started, with_actions=True) for step in each.steps)
        texts = [frame.text.scalar for step in steps for frame in as_written(step).frames]
        for text in [*texts, *map(whole_file, _other_files(facts, started))]:
            if started in text.text and re.search("(?i)dispatch|workflow run", text.text):
                spans = (text.span_of(*match.span()) for match in word.finditer(text.text))
                yield from _unknown(symbol, spans, "seems to start the workflow with it")


def _other_files(facts: Facts, text: str) -> Iterator[SourceFile]:
    """The repository's code that holds a text, less its workflows and actions."""
    repository = facts.repository
    indexed = {*repository.workflow_paths, *repository.action_paths}
    for path in (repository.root / each for each in repository.files if not each.endswith(_NO_CODE)):
        if path not in indexed and os.path.isfile(path) and not os.path.islink(path):
            with recording():  # neither the repository nor the record is to keep every file
                file = repository.unsaved.get(path) or SourceFile.read(path)
            if text in file.text and "\0" not in file.text:
                yield file


def _unknown(symbol: Symbol, spans: Iterable[Span], reason: str) -> Iterator[Label]:
    """Those that are neither among the symbol's mentions nor in a comment."""
    known = {(each.span.file.path, each.span.start) for each in symbol.mentions}
    for span in spans:
        is_comment = span.file.line_span(span.line).text.lstrip().startswith(("#", "//"))
        if (span.file.path, span.start) not in known and not is_comment:
            yield span.label(reason)


def _runs_other_code(facts: Facts, site: Site) -> bool:
    return as_written(site.step).leads_on or any(map(exports_unseen, effects_at(facts, site, Opaque)))
