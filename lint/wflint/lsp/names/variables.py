"""Environment variables. Each step has its own name for one, tied to the others' by what sets it for them all."""

import re
from collections.abc import Hashable, Iterable

from wflint.api import Action, Field, Job, Text, Workflow
from wflint.effects.kinds.runner_files import ReadEnv, SetEnv
from wflint.lsp.names.code import add_code
from wflint.lsp.names.index import VARIABLE, Index, Name
from wflint.lsp.names.reads import add_read, key_span
from wflint.lsp.names.writes import COMPUTED, name_spans
from wflint.queries.scripts.environment import effects_at, variants
from wflint.scenarios.timeline import Site, StepScope
from wflint.shell.reading import POSIX, POWERSHELL
from wflint.source.file import Span
from wflint.source.nodes import Node, Scalar, walk


def add_variables(index: Index, definition: Workflow | Action) -> None:
    for job in definition.all_jobs:
        timeline = index.facts.timeline(job)
        files = {definition.file, *(site.step.node.file for site in timeline.sites)}
        if any(index.is_in(file.text) for file in files):
            _Job(index, job).add_steps(timeline.scope)


class _Job:
    """Goes through the steps of a job, and of its composite actions, in order."""

    def __init__(self, index: Index, job: Job) -> None:
        self._index = index
        self._job = job
        tables = [job.env, job.workflow.env, *([job.container.env] if job.container else [])]
        self._definitions = [Text(text.key).span for each in tables if (text := each.get(index.word)) and text.key]
        self._open = [each.key.span for each in tables if each.is_open and each.key]
        self._unplaced: list[Span] = []
        callers = index.facts.calls.callers(job.workflow)
        nodes = [job.node.get(key) for key in ("env", "strategy", "container", "defaults")]
        self._around = [*nodes, job.workflow.env.node, *(caller.inputs.node for caller in callers)]

    def _name(self, scope: Hashable, sites: Iterable[Site]) -> tuple[Name, bool]:
        """The variable as seen under the `env` of these steps, nearest first, and whether anything sets it there."""
        index, name = self._index, self._index.name(VARIABLE, scope)
        for env in (site.step.env for site in sites):
            if env.is_open and env.key:
                index.block(name, env.key.span, "computes the names that it sets")
            if (text := env.get(index.word)) and text.key:
                index.add(name, Text(text.key).span, is_definition=True)
                return name, True
        for span in self._definitions:
            index.add(name, span, is_definition=True)
        for span in self._open:
            index.block(name, span, "computes the names that it sets")
        for span in self._unplaced:
            index.block(name, span, COMPUTED)
        return name, bool(self._definitions or self._unplaced)

    def add_steps(self, scope: StepScope) -> None:
        fields = scope.action.fields if scope.action else scope.job.fields
        for site in scope.sites:
            self._add_step(site, [each for each in fields if each.step is site.step])
            if site.inner:
                self.add_steps(site.inner)
        name, is_set = self._name(scope, [scope.caller, *scope.caller.callers] if scope.caller else [])
        self._add_reads(name, is_set, [each for each in fields if each.step is None])
        if scope.caller is None:
            self._block_texts(name, self._around)

    def _add_step(self, site: Site, fields: list[Field]) -> None:
        index, facts, step = self._index, self._index.facts, site.step
        name, is_set = self._name(site, [site, *site.callers])
        # The entries of a step's `env` do not see one another.
        outer = self._name((site, "env"), site.callers) if index.word in step.env else (name, is_set)
        self._add_reads(*outer, [each for each in fields if each.path[-2:-1] == ("env",)])
        self._add_reads(name, is_set, [each for each in fields if each.path[-2:-1] != ("env",)])
        if is_set or index.is_in(step.source):
            runs = variants(facts, site)
            for run in runs:
                add_code(index, name, run.resolved, is_set)
            code = [frame.text.span for run in runs for frame in run.resolved.frames if frame.caller is None]
            self._block_texts(name, [step.inputs.node, step.env.node, step.node.get("shell")], code)
            for need in effects_at(facts, site, ReadEnv):
                if index.word in need.names:
                    index.block(name, need.name_span, "reads it by this name")
        for write in effects_at(facts, site, SetEnv):
            if write.name == index.word:
                spans = name_spans(write)
                self._definitions += spans
                self._unplaced += [] if spans else [write.span]

    def _add_reads(self, name: Name, is_set: bool, fields: list[Field]) -> None:
        """The `env` context minds the case of a name, except on Windows."""
        index, language = self._index, self._job.default_language
        for field in fields:
            for read in field.text.reads("env"):
                span = key_span(field.text, read, 1) if read.path[1:2] == (index.key,) else None
                if span is None or span.text == index.word or (is_set and language == POWERSHELL):
                    add_read(index, field, read, ("env",), name)
                elif is_set and language != POSIX:
                    index.block(name, span, "reads it only on Windows, as the letter case differs")

    def _block_texts(self, name: Name, nodes: list[Node | None], code: Iterable[Span] = ()) -> None:
        """A value may name a variable for some program to expand or pass on, as `$NAME` or in a list of names."""
        word = re.escape(self._index.word)
        pattern = rf"(?:\$\{{?|\$env:|%){word}(?!\w)"
        pattern += rf"|(?<![^\s,]){word}(?![^\s,])" if self._index.word.isupper() else ""
        for _, _, node in (each for root in nodes if root for each in walk(root)):
            if isinstance(node, Scalar) and not any(map(node.span.overlaps, code)):
                text = Text(node)
                for match in re.finditer(pattern, node.text):
                    if not any(each.start <= match.start() < each.end for each in text.expressions):
                        self._index.block(name, node.span_of(*match.span()), "may name it for a program to read")
